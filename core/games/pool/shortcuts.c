#include "games/pool/shortcuts.h"

#include "games/pool/endless.h"
#include "games/pool/moves.h"
#include "games/pool/plan.h"
#include "games/pool/records.h"
#include "games/pool/theorems.h"
#include "games/pool/variant.h"
#include "rules/call.h"

typedef struct inquiry {
    nb_pool *pool;
    const nimber_question *question;
    nimber_call *call;
    uint64_t
        *value; /* for the answer; if null, the picks that lead to question->value are emitted */
    nb_tally tally;
    nb_pool_problem problem;
    nb_verdict verdict; /* on a packing; undecided if the problem has the answer */
} inquiry;

/* Fills in the problem's answer, or declines where the search is the better method. The sweep lives
   in the question's task, where it waits during a pause, and where the engine frees it. */
static nimber_status sweep(inquiry *asked) {
    nimber_task *task = asked->question->task;
    if (!task->state) {
        nb_plan plan;
        NB_TRY(nb_pool_plan(&asked->problem, &plan));
        if (!plan.sweep) return NIMBER_DECLINED;
        *task = (nimber_task){plan.sweep, nb_sweep_free, asked->value ? plan.head_start : 0};
        if (task->head_start > 0) return NIMBER_PAUSED;
    }
    return nb_sweep_run(task->state, asked->call->query, asked->problem.values);
}

static nimber_status emit_picks(inquiry *asked, bool (*wanted)(void *data, uint64_t item)) {
    return nb_pool_emit_picks(&asked->tally, wanted, asked, asked->call);
}

/* --- Who wins a plain pool -------------------------------------------------------------------- */

static bool reaches_target(void *data, uint64_t item) {
    const inquiry *asked = data;
    return item >= asked->tally.distance;
}

static bool wins_packing(void *data, uint64_t item) {
    const inquiry *asked = data;
    item = nb_packed_item(&asked->problem, item);
    if (asked->verdict == NB_UNDECIDED) return nb_value_after(&asked->problem, item) == 0;
    return item > 0 && asked->verdict == NB_EVERY_PICK_WINS;
}

static bool is_lost(const inquiry *asked) {
    if (asked->verdict != NB_UNDECIDED) return asked->verdict == NB_NO_PICK_WINS;
    for (size_t kind = 0; kind < asked->problem.supply.count; kind++)
        if (asked->problem.values[kind] == 0) return false;
    return true;
}

static nimber_status answer_by_packing(inquiry *asked) {
    nb_pool_problem *packing = &asked->problem;
    if (asked->value) *asked->value = NIMBER_OTHER_VALUE;
    if (!nb_problem_of_packing(&asked->tally, asked->question->misere, asked->call, packing))
        return asked->value ? NIMBER_OK : emit_picks(asked, reaches_target);
    asked->verdict = nb_packing_verdict(packing);
    if (!asked->value && asked->verdict == NB_SOME_PICK_WINS) asked->verdict = NB_UNDECIDED;
    if (asked->verdict == NB_UNDECIDED && !nb_picks_find(asked->pool, packing)) {
        NB_TRY(sweep(asked));
        NB_TRY(nb_picks_add(asked->pool, packing));
    }
    if (!is_lost(asked)) return asked->value ? NIMBER_OK : emit_picks(asked, wins_packing);
    if (asked->value) *asked->value = 0;
    return NIMBER_OK;
}

/* --- Grundy values, and who wins a variant ---------------------------------------------------- */

/* Whether what is known of the position answers the question. */
static bool recall(const inquiry *asked, nimber_bytes key, uint64_t *value) {
    return nb_known_find(asked->pool, asked->question->misere, key, value) &&
           (*value != NIMBER_OTHER_VALUE || asked->question->value == 0);
}

static bool leads_to_value(void *data, uint64_t item) {
    inquiry *asked = data;
    size_t kind = nb_pool_find(asked->pool, (int64_t)item, asked->tally.taken);
    nimber_bytes after = nb_tally_after(&asked->tally, kind);
    uint64_t value;
    return recall(asked, after, &value) && value == asked->question->value;
}

static nimber_status recall_options(inquiry *asked, bool *are_known) {
    *are_known = true;
    for (size_t kind = 0; kind < nb_pool_kinds_allowed(&asked->tally) && *are_known; kind++) {
        bool is_legal;
        uint64_t value;
        NB_TRY(nb_pool_may_pick(&asked->tally, kind, asked->call, &is_legal));
        *are_known = !is_legal || recall(asked, nb_tally_after(&asked->tally, kind), &value);
    }
    return NIMBER_OK;
}

/* Keeps the values that the sweep has found for the options, and the one that follows from them. */
static nimber_status record_values(inquiry *asked) {
    bool misere = asked->question->misere;
    bool has_any = false, has_draw = false, has_value[NB_MOST_KINDS + 2] = {0};
    for (size_t kind = 0; kind < nb_pool_kinds_allowed(&asked->tally); kind++) {
        bool is_legal;
        NB_TRY(nb_pool_may_pick(&asked->tally, kind, asked->call, &is_legal));
        if (!is_legal) continue;
        uint64_t value = nb_value_after(&asked->problem, nb_pool_kind(asked->pool, kind).item);
        NB_TRY(nb_known_add(asked->pool, misere, nb_tally_after(&asked->tally, kind), value,
                            asked->call));
        has_any = true;
        has_draw |= value == NIMBER_DRAWN_VALUE;
        if (value <= NB_MOST_KINDS) has_value[value] = true;
    }
    uint64_t own = !has_any && misere;
    while (has_value[own]) own++;
    if (has_value[0] && !asked->problem.wants_values) own = NIMBER_OTHER_VALUE;
    if (!has_value[0] && has_draw) own = NIMBER_DRAWN_VALUE;
    if (asked->value) *asked->value = own;
    return nb_known_add(asked->pool, misere, asked->question->parts[0], own, asked->call);
}

/* The search tries the largest pick first, and might never get to one that wins at once. */
static nimber_status find_final_pick(const inquiry *asked, bool *wins) {
    const nb_tally *tally = &asked->tally;
    for (size_t kind = 0; kind < nb_pool_kinds_allowed(tally) && !*wins; kind++) {
        if (nb_tally_left(tally, kind) == 0) continue;
        nb_standing standing;
        NB_TRY(nb_poll(asked->call->query));
        NB_TRY(nb_standing_after(tally, nb_first_step(tally, kind), asked->call, &standing));
        *wins = standing == NB_LOST || (standing == NB_AT_TARGET && !asked->question->misere);
    }
    if (*wins) *asked->value = NIMBER_OTHER_VALUE;
    return NIMBER_OK;
}

static nimber_status answer_by_values(inquiry *asked) {
    bool has_ended, is_known = false;
    NB_TRY(nb_variant_has_ended(&asked->tally, asked->call, &has_ended));
    if (has_ended) return NIMBER_DECLINED;
    if (!asked->value)
        NB_TRY(recall_options(asked, &is_known));
    else if (asked->question->value == 0)
        NB_TRY(find_final_pick(asked, &is_known));
    if (!is_known) {
        nb_problem_of_position(&asked->tally, asked->question, asked->call, &asked->problem);
        NB_TRY(sweep(asked));
        NB_TRY(record_values(asked));
    }
    return asked->value ? NIMBER_OK : emit_picks(asked, leads_to_value);
}

/* --- Unlimited copies ------------------------------------------------------------------------- */

static bool has_period(inquiry *asked) {
    const nb_pool *pool = asked->pool;
    if (!pool->is_endless || nb_pool_is_variant(pool) || pool->count == 0) return false;
    if (nb_endless_is_known(pool, asked->question->misere, asked->tally.distance)) return true;
    nb_problem_of_position(&asked->tally, asked->question, asked->call, &asked->problem);
    return nb_period_pays(&asked->problem);
}

static bool leads_to_endless_value(void *data, uint64_t item) {
    const inquiry *asked = data;
    uint64_t after = asked->tally.distance - nb_least(item, asked->tally.distance);
    return nb_endless_value(asked->pool, asked->question->misere, after) == asked->question->value;
}

static nimber_status answer_by_period(inquiry *asked) {
    bool misere = asked->question->misere;
    NB_TRY(nb_endless_reach(asked->pool, misere, asked->tally.distance, asked->call));
    if (!asked->value) return emit_picks(asked, leads_to_endless_value);
    *asked->value = nb_endless_value(asked->pool, misere, asked->tally.distance);
    return NIMBER_OK;
}

/* --- Any question ----------------------------------------------------------------------------- */

static nimber_status answer(inquiry *asked) {
    if (asked->tally.distance == 0) return NIMBER_DECLINED;
    if (asked->value && recall(asked, asked->question->parts[0], asked->value)) return NIMBER_OK;
    if (has_period(asked)) return answer_by_period(asked);
    bool is_packing = asked->question->value == 0 && !nb_pool_is_variant(asked->pool);
    return is_packing ? answer_by_packing(asked) : answer_by_values(asked);
}

nimber_status nb_pool_evaluate(void *self, const nimber_question *question, nimber_call *call,
                               uint64_t *value) {
    if (question->count != 1) return NIMBER_DECLINED;
    inquiry asked = {self, question, call, value};
    NB_TRY(nb_tally_read(self, question->parts[0], &asked.tally));
    nimber_status status = answer(&asked);
    nb_tally_free(&asked.tally);
    return status;
}

nimber_status nb_pool_moves_to_value(void *self, const nimber_question *question,
                                     nimber_call *call) {
    return nb_pool_evaluate(self, question, call, NULL);
}
