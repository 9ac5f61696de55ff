/* The queries that work on any game whose states are heaps, and know more about a code's. */
#include <inttypes.h>

#include "games/heap/game.h"
#include "games/heap/moves.h"
#include "games/heap/saltus.h"
#include "queries/theory/quotient.h"
#include "queries/theory/sequences.h"
#include "theory/arrays.h"

enum {
    FIRST_HEAPS = 64,           /* an arithmetic period is sought here, and after each doubling */
    ARITHMETIC_HEAPS = 1 << 12, /* by default up to here, */
    MOST_STEPS = 1 << 20,       /* and never among more heaps than this */
    QUOTIENT_HEAPS = 100,       /* the default where no theorem applies, */
    PERIOD_HEAPS = 1 << 16      /* and where one does */
};

/* Null unless the solver's game is of this family, and may use its shortcuts. */
static nb_heap_game *heap_game_of(const nb_solver *solver) {
    bool is_native = solver->game->rules.moves == nb_heap_moves;
    return is_native && !solver->query.limits.no_shortcuts ? solver->game->self : NULL;
}

/* --- Arithmetic periods ----------------------------------------------------------------------- */

typedef struct period_request {
    int64_t heaps;
    nimber_period *period;
    nimber_buffer values, steps;
} period_request;

/* An arithmetic period of the values is a plain one of the steps between them. */
static nimber_status find_saltus(nb_solver *solver, period_request *r) {
    int64_t last = r->period->heaps;
    r->values.size = r->steps.size = 0;
    NB_TRY(nb_find_values(solver, last, &r->values));
    const int64_t *values = NB_ITEMS(int64_t, r->values);
    for (int64_t heap = 0; heap < last; heap++)
        NB_TRY(nb_push(&r->steps, &(int64_t){values[heap + 1] - values[heap]}, sizeof heap));
    nimber_period seen = nb_find_pattern((nb_terms){r->steps.data, (size_t)last, sizeof last});
    if (seen.length == 0 || values[seen.start + seen.length] <= values[seen.start])
        return NIMBER_OK;
    *r->period = (nimber_period){seen.start, seen.length, false, last,
                                 values[seen.start + seen.length] - values[seen.start]};
    return NIMBER_OK;
}

static nimber_status look_at(nb_solver *solver, period_request *r, int64_t heaps) {
    *r->period = (nimber_period){0};
    NB_TRY(nb_find_period(solver, heaps, r->period));
    return r->period->length > 0 || r->period->heaps > MOST_STEPS ? NIMBER_OK
                                                                  : find_saltus(solver, r);
}

static nimber_status period_job(nb_solver *solver, void *data) {
    period_request *r = data;
    const nb_heap_game *game = heap_game_of(solver);
    if (!game || !game->sequence.rule.is_hexadecimal || solver->misere)
        return look_at(solver, r, r->heaps);
    int64_t last = r->heaps == NIMBER_DEFAULT_HEAPS ? ARITHMETIC_HEAPS : r->heaps;
    nimber_period tried = {0};
    for (int64_t heaps = FIRST_HEAPS;; heaps *= 2) {
        NB_TRY(look_at(solver, r, heaps < last ? heaps : last));
        if (r->period->saltus > 0 &&
            (r->period->start != tried.start || r->period->length != tried.length)) {
            NB_TRY(nb_prove_saltus(&game->sequence.rule, NB_ITEMS(int64_t, r->values),
                                   NB_COUNT(int64_t, r->values), &solver->query, r->period));
            tried = *r->period;
        }
        if (r->period->proved || heaps >= last) return NIMBER_OK;
    }
}

nimber_status nimber_find_arithmetic_period(nimber_game *game, int64_t heaps,
                                            const nimber_limits *limits, nimber_period *period) {
    nimber_context *context = nimber_game_context(game);
    NB_REQUIRE(context, period);
    NB_TRY(nb_check_heaps(context, heaps));
    period_request r = {heaps, period, {.context = context}, {.context = context}};
    nimber_status status = nb_solve_game(game, limits, period_job, &r);
    nimber_buffer_free(&r.values);
    nimber_buffer_free(&r.steps);
    return status;
}

/* --- Quotients -------------------------------------------------------------------------------- */

typedef struct quotient_request {
    int64_t heaps;
    size_t most_order;
    nimber_quotient **quotient;
    nb_quotients *built; /* for a code: the game's own, or `fresh` */
    nb_quotients fresh;
} quotient_request;

/* Gives the caller what was reached. This comes after the query, whose memory may be used up. */
static nimber_status hand_over(nimber_game *game, quotient_request *r) {
    const nb_monoid *reached = nb_quotients_best(r->built);
    nimber_status status = nb_monoid_count(reached) > 0
                               ? nb_quotient_of_monoid(game, reached, r->quotient)
                               : NIMBER_OK;
    nb_quotients_clear(&r->fresh);
    return status;
}

static nimber_status quotient_of_rule(nb_solver *solver, nb_quotients *own, int64_t heaps,
                                      quotient_request *r) {
    /* The game's own may have gone past the heap, and then tells more positions apart. */
    r->fresh = nb_quotients_new(own->rule);
    bool is_past = nb_monoid_count(nb_quotients_best(own)) > (uint64_t)heaps + 1;
    r->built = is_past ? &r->fresh : own;
    nimber_call call = nb_call_of(solver->game, &solver->query);
    return nb_call_finish(&call,
                          nb_quotients_extend(r->built, heaps, r->most_order, UINT64_MAX, &call));
}

static nimber_status quotient_job(nb_solver *solver, void *data) {
    quotient_request *r = data;
    NB_TRY(nimber_require_values(solver->game, "misere theory"));
    nb_heap_game *game = heap_game_of(solver);
    int64_t heaps = r->heaps;
    if (heaps == NIMBER_DEFAULT_HEAPS)
        heaps = game && nb_has_theorem(&game->sequence.rule) ? PERIOD_HEAPS : QUOTIENT_HEAPS;
    return game ? quotient_of_rule(solver, &game->quotients, heaps, r)
                : nb_quotient_of_states(solver, heaps, r->most_order, r->quotient);
}

nimber_status nimber_find_quotient(nimber_game *game, int64_t heaps, size_t most_order,
                                   const nimber_limits *limits, nimber_quotient **quotient) {
    nimber_context *context = nimber_game_context(game);
    NB_REQUIRE(context, quotient);
    *quotient = NULL;
    NB_TRY(nb_check_heaps(context, heaps));
    NB_TRY(nb_check_order(context, &most_order));
    quotient_request r = {heaps, most_order, quotient};
    nimber_status status = nb_solve_game(game, limits, quotient_job, &r);
    if (r.built) NB_TRY(hand_over(game, &r));
    if (status != NIMBER_LIMIT || !*quotient) return status;
    nimber_quotient_facts reached = nimber_quotient_describe(*quotient);
    return nb_fail_limit(context, context->limit,
                         "%s; the heaps up to %zu have a quotient of order %zu", context->message,
                         reached.heaps - 1, reached.order);
}
