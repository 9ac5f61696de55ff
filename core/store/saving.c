#include "store/saving.h"

#include "memo/memos.h"
#include "store/kinds.h"
#include "store/loading.h"
#include "store/memo_blocks.h"
#include "store/spot_check.h"
#include "store/topics.h"
#include "values/grundy.h"
#include "values/kinds.h"

/* Seconds to wait after saving a fact; more in a long search, so that a week's facts still load in
   seconds. The longer the wait that has built up, the costlier a fact must be to be saved anyway.
 */
#define SECONDS_PER_FACT 2e-3
#define SECONDS_PER_FACT_AND_SECOND 2e-5
#define FACTS_PER_DOUBLING 2

#define RUN_SECONDS 1.0
enum { SHORTEST_RUN = 16, LONGEST_RUN = 4096, MOST_SIDE_ANSWERS = 1024 };
enum { LONG_SEARCH_POSITIONS = 4000 };

/* Spot checks start from the 1st, 2nd, 4th, 8th... position that a search finishes, which are near
   the game's end, and from as many of the answers, which are near its start. */
static nimber_status count_for_spot_checks(nb_query *query, nb_part part, uint64_t *count) {
    uint64_t before = (*count)++;
    if (!part.game->store.spot_check || (before & *count) != 0) return NIMBER_OK;
    return nb_save_spot_check(query, part);
}

nimber_status nb_note_answer(nb_query *query, nb_part part) {
    return count_for_spot_checks(query, part, &nb_store_state_of(part.game)->answers);
}

/* --- Runs of values ------------------------------------------------------------------------- */

static bool is_long(const nb_run *run) {
    return run->streak >= SHORTEST_RUN;
}

/* The run may go on afterwards. */
static nimber_status save_run(const nimber_game *game, nb_run *run) {
    nimber_status status = is_long(run) && run->count > 0 ? nb_save_run(game, run) : NIMBER_OK;
    run->first = (int64_t)((uint64_t)run->first + run->count);
    run->count = 0;
    nb_buffer_reset(&run->values);
    return status;
}

/* Sets *covered if a run will save the fact. */
static nimber_status extend_run(nb_run *run, double now, const nb_finding *finding, bool *covered) {
    const nb_kind *kind = finding->kind;
    nb_part part = finding->position;
    int64_t state;
    if ((kind != &nb_grundy_kind && kind != &nb_misere_grundy_kind) ||
        !nb_is_exact(finding->fact) || part.game->rules.state_of_key ||
        !nb_state_integer(part.key, &state) || state < 0)
        return NIMBER_OK;
    if (kind != run->kind || (uint64_t)state != (uint64_t)run->first + run->count) {
        NB_TRY(save_run(part.game, run));
        run->kind = kind;
        run->first = state;
        run->streak = 0;
    }
    if (run->count++ == 0) run->started = now;
    run->streak++;
    nimber_write_integer(&run->values, (int64_t)nb_value_of(finding->fact));
    *covered = is_long(run);
    bool is_due = state % LONGEST_RUN == LONGEST_RUN - 1 || now - run->started > RUN_SECONDS;
    return is_due && *covered ? save_run(part.game, run) : run->values.status;
}

nimber_status nb_save_pending(nimber_game *game) {
    nb_store_state *state = nb_store_state_of(game);
    NB_TRY(save_run(game, &state->run));
    return nb_save_open_blocks(game, state);
}

/* --- Facts found on the way ----------------------------------------------------------------- */

/* Threads that race here save a fact too many, which does no harm. */
static bool can_afford(nb_store_state *state, double now, uint64_t work) {
    double until = atomic_load_explicit(&state->facts_wait_until, memory_order_relaxed);
    double wait = SECONDS_PER_FACT + SECONDS_PER_FACT_AND_SECOND * (now - state->loaded_at);
    int doublings = 63 - __builtin_clzll(work | 1);
    if (until - now > wait * FACTS_PER_DOUBLING * doublings) return false;
    atomic_store_explicit(&state->facts_wait_until, (until > now ? until : now) + wait,
                          memory_order_relaxed);
    return true;
}

static nimber_status save_on_the_way(nb_query *query, nb_store_state *state,
                                     const nb_finding *finding) {
    nb_part part = finding->position;
    bool is_key = !finding->members, covered = false;
    bool is_long_search = query->positions >= LONG_SEARCH_POSITIONS;
    if (is_key && query->thread == 0) {
        if (is_long_search && !state->has_loaded_blocks) {
            NB_TRY(nb_load_blocks(query, part.game));
            state->has_loaded_blocks = true;
        }
        NB_TRY(count_for_spot_checks(query, part, &state->findings));
        NB_TRY(extend_run(&state->run, query->checked_at, finding, &covered));
    }
    if (covered) return NIMBER_OK;
    if (is_key && is_long_search) NB_TRY(nb_add_to_block(query, state, finding));
    return can_afford(state, query->checked_at, finding->work) ? nb_save_fact(finding) : NIMBER_OK;
}

/* --- Answers -------------------------------------------------------------------------------- */

/* A query may have millions of side answers. The costly ones were saved on the way. */
static bool is_wanted(const nb_query *query, nb_store_state *state, const nb_finding *finding) {
    if (finding->role == NB_MAIN_ANSWER) return true;
    if (finding->role == NB_LISTED_VALUE &&
        (query->positions == 0 || is_long(&state->run) ||
         finding->position.game->rules.flags & NIMBER_DIRECT_VALUES))
        return false;
    if (state->side_answers == MOST_SIDE_ANSWERS) return false;
    state->side_answers++;
    return true;
}

static nimber_status save_answer(nb_query *query, const nb_finding *finding) {
    nb_part part = finding->position;
    if (finding->members) {
        nb_parts_only(finding->members, part.key, &part);
        NB_TRY(nb_note_answer(query, part));
        return nb_save_fact(finding);
    }
    nb_memo *stored = nb_memo_of(part.game, finding->kind, NB_OF_STORED);
    if (!stored) return NIMBER_LIMIT;
    if (nb_memo_find(stored, part.key) == finding->fact) return NIMBER_OK;
    NB_TRY(nb_note_answer(query, part));
    NB_TRY(nb_save_fact(finding));
    return nb_memo_set(stored, part.key, finding->fact);
}

static nimber_status require_plain(const nb_finding *finding) {
    nb_part part = finding->position;
    if (!finding->members) return nb_require_plain(part.game, part.key);
    for (nimber_bytes rest = part.key; nb_parts_next(finding->members, &rest, &part);)
        if (part.game == finding->position.game) NB_TRY(nb_require_plain(part.game, part.key));
    return NIMBER_OK;
}

nimber_status nb_save_finding(nb_query *query, const nb_finding *finding) {
    nb_store_state *state = nb_store_state_of(finding->position.game);
    if (!nb_stored_kind_of(finding->kind)) return NIMBER_OK;
    NB_TRY(require_plain(finding));
    if (finding->role == NB_ON_THE_WAY) return save_on_the_way(query, state, finding);
    return is_wanted(query, state, finding) ? save_answer(query, finding) : NIMBER_OK;
}
