#include "queries/theory/quotient.h"

#include <inttypes.h>

#include "base/codec.h"
#include "theory/arrays.h"
#include "theory/followers.h"
#include "theory/repetition.h"

struct nimber_quotient {
    nimber_context *context;
    nb_monoid monoid;
    nimber_game *heap_game; /* if the components are its heaps; it holds a reference */
    nb_followers followers; /* otherwise */
    nimber_buffer listed;   /* uint16_t: the element of each heap or given position */
    nimber_period period;
};

static nimber_quotient *new_quotient(nimber_context *context) {
    nimber_quotient *made = nb_allocate(context, sizeof *made);
    if (made)
        *made = (nimber_quotient){context, nb_monoid_new(context), NULL, nb_followers_new(context),
                                  .listed.context = context};
    return made;
}

void nimber_quotient_free(nimber_quotient *quotient) {
    if (!quotient) return;
    nb_monoid_free(&quotient->monoid);
    nb_followers_free(&quotient->followers);
    nimber_buffer_free(&quotient->listed);
    nimber_game_release(quotient->heap_game);
    nimber_free(quotient->context, quotient, sizeof *quotient);
}

nimber_status nb_check_order(nimber_context *context, size_t *most_order) {
    if (*most_order == 0) *most_order = NIMBER_DEFAULT_ORDER;
    if (*most_order <= NIMBER_MAX_ORDER) return NIMBER_OK;
    return nb_fail(context, NIMBER_ARGUMENT, "order must be at most %d, not %zu", NIMBER_MAX_ORDER,
                   *most_order);
}

static nimber_period pattern_of(const nimber_buffer *elements) {
    return nb_find_pattern(
        (nb_terms){elements->data, NB_COUNT(uint16_t, *elements), sizeof(uint16_t)});
}

nimber_status nb_quotient_of_monoid(nimber_game *game, const nb_monoid *monoid,
                                    nimber_quotient **quotient) {
    nimber_quotient *made = new_quotient(game->context);
    if (!made) return NIMBER_LIMIT;
    made->heap_game = nimber_game_retain(game);
    made->period = monoid->period.proved ? monoid->period : pattern_of(&monoid->components);
    nimber_status status = nb_monoid_copy(monoid, &made->monoid);
    if (status == NIMBER_OK)
        status = nb_push(&made->listed, monoid->components.data, monoid->components.size);
    if (status == NIMBER_OK)
        *quotient = made;
    else
        nimber_quotient_free(made);
    return status;
}

/* --- Through the rules ------------------------------------------------------------------------ */

typedef struct construction {
    nimber_quotient *made;
    nb_builder builder;
    nb_sums sums;
    nimber_buffer list, sum;
    nimber_buffer covered; /* a sum list of the positions that are done */
} construction;

static construction begin(nb_solver *solver, size_t most_order) {
    nimber_buffer empty = {.context = solver->context};
    construction c = {new_quotient(solver->context),
                      nb_builder_new(solver->context),
                      nb_sums_new(&solver->query, &solver->members),
                      empty,
                      empty,
                      empty};
    nb_builder_begin(&c.builder, &solver->query, most_order, UINT64_MAX);
    return c;
}

static nimber_status list_no_moves(void *data, size_t component, nimber_buffer *options) {
    (void)data, (void)component, (void)options;
    return NIMBER_OK;
}

/* Adds the position in c->list. */
static nimber_status cover(construction *c) {
    NB_TRY(c->list.status);
    nb_followers *followers = &c->made->followers;
    nb_components components = nb_followers_components(followers);
    NB_TRY(nb_followers_add(followers, &c->sums, nb_buffer_bytes(&c->list), &c->sum));
    while (nb_monoid_count(&c->builder.monoid) < nb_followers_count(followers))
        NB_TRY(nb_builder_extend(&c->builder, &components));
    NB_TRY(nb_reserve(&c->covered, sizeof(uint32_t) + c->sum.size));
    NB_TRY(nb_push32(&c->covered, (uint32_t)NB_COUNT(uint32_t, c->sum)));
    return nb_push(&c->covered, c->sum.data, c->sum.size);
}

static uint16_t product_of(const nb_monoid *monoid, const uint32_t *components, size_t count) {
    uint16_t product = 0;
    for (size_t i = 0; i < count; i++)
        product = nb_times(monoid, product, nb_element_of(monoid, components[i]));
    return product;
}

/* Without any follower, a component that has no move gives the monoid its one element. */
static nimber_status list_elements(construction *c) {
    if (nb_monoid_order(&c->builder.monoid) == 0) {
        nb_builder fresh = nb_builder_new(c->list.context);
        nb_builder_begin(&fresh, c->sums.query, 1, UINT64_MAX);
        nb_builder_free(&c->builder);
        c->builder = fresh;
        NB_TRY(nb_builder_extend(&c->builder, &(nb_components){.list = list_no_moves}));
    }
    c->made->monoid = c->builder.monoid;
    c->builder.monoid = nb_monoid_new(c->list.context);
    nb_builder_free(&c->builder);
    const uint32_t *sums = NB_ITEMS(uint32_t, c->covered);
    for (size_t at = 0; at < NB_COUNT(uint32_t, c->covered); at += 1 + sums[at])
        NB_TRY(nb_push16(&c->made->listed, product_of(&c->made->monoid, sums + at + 1, sums[at])));
    return NIMBER_OK;
}

/* Hands over the quotient of what was covered, if it is wanted, and frees the rest. */
static nimber_status finish(construction *c, nimber_status status, nimber_quotient **quotient) {
    nimber_status listed =
        quotient && c->made && c->covered.size > 0 ? list_elements(c) : NIMBER_LIMIT;
    if (listed == NIMBER_OK)
        *quotient = c->made;
    else
        nimber_quotient_free(c->made);
    nb_builder_free(&c->builder);
    nb_sums_free(&c->sums);
    nimber_buffer_free(&c->list);
    nimber_buffer_free(&c->sum);
    nimber_buffer_free(&c->covered);
    return status != NIMBER_OK ? status : listed;
}

static nimber_status cover_state(construction *c, nb_solver *solver, int64_t state) {
    uint8_t bytes[NB_INTEGER_BYTES];
    nb_buffer_reset(&solver->keys);
    NB_TRY(nb_poll(&solver->query));
    NB_TRY(nimber_game_key(solver->game, (nimber_bytes){bytes, nb_encode_integer(bytes, state)},
                           &solver->keys));
    NB_TRY(nb_audit_part(solver, (nb_part){solver->game, nb_buffer_bytes(&solver->keys)},
                         NIMBER_BY_FORM));
    nb_buffer_reset(&c->list);
    nb_parts_append(&c->list, solver->game, nb_buffer_bytes(&solver->keys));
    return cover(c);
}

nimber_status nb_quotient_of_states(nb_solver *solver, int64_t heaps, size_t most_order,
                                    nimber_quotient **quotient) {
    construction c = begin(solver, most_order);
    nimber_status status = c.made ? NIMBER_OK : NIMBER_LIMIT;
    for (uint64_t heap = 0; status == NIMBER_OK && heap <= (uint64_t)heaps; heap++) {
        solver->query.fraction = (double)heap / ((double)heaps + 1);
        status = cover_state(&c, solver, (int64_t)heap);
    }
    status = finish(&c, status, quotient);
    if (*quotient) (*quotient)->period = pattern_of(&(*quotient)->listed);
    return status;
}

typedef struct request {
    const nimber_position *const *positions;
    size_t count, most_order;
    nimber_quotient **quotient;
} request;

static nimber_status positions_job(nb_solver *solver, void *data) {
    const request *r = data;
    for (size_t i = 0; i < solver->members.count; i++)
        NB_TRY(nimber_require_values(solver->members.games[i], "misere theory"));
    NB_TRY(nb_audit(solver, NIMBER_BY_FORM));
    construction c = begin(solver, r->most_order);
    nimber_status status = c.made ? NIMBER_OK : NIMBER_LIMIT;
    for (size_t i = 0; i < r->count && status == NIMBER_OK; i++) {
        nb_buffer_reset(&c.list);
        for (size_t j = 0; j < nimber_position_count(r->positions[i]); j++) {
            nb_part part = nb_position_at(r->positions[i], j);
            nb_parts_append(&c.list, part.game, part.key);
        }
        status = cover(&c);
    }
    return finish(&c, status, status == NIMBER_OK ? r->quotient : NULL);
}

/* One position that has all their games, so that one query can ask about them all. */
static nimber_status add_all(const request *r, nimber_position **whole) {
    for (size_t i = 0; i < r->count; i++) {
        nimber_position *next, *before = *whole;
        NB_REQUIRE(nb_position_context(r->positions[0]), r->positions[i]);
        NB_TRY(nimber_require_values(nimber_position_game(r->positions[i]), "misere theory"));
        NB_TRY(nimber_position_misere(r->positions[i], &next));
        nimber_status status = before ? nimber_position_add(before, next, whole) : NIMBER_OK;
        if (!before) *whole = nimber_position_retain(next);
        nimber_position_release(next);
        NB_TRY(status);
        nimber_position_release(before);
    }
    return NIMBER_OK;
}

nimber_status nimber_quotient_new(const nimber_position *const *positions, size_t count,
                                  size_t most_order, const nimber_limits *limits,
                                  nimber_quotient **quotient) {
    nimber_context *context = positions && count > 0 ? nb_position_context(*positions) : NULL;
    NB_REQUIRE(context, quotient);
    NB_TRY(nb_check_order(context, &most_order));
    request r = {positions, count, most_order, quotient};
    nimber_position *whole = NULL;
    *quotient = NULL;
    nimber_status status = add_all(&r, &whole);
    if (status == NIMBER_OK) status = nb_solve(whole, limits, positions_job, &r);
    nimber_position_release(whole);
    if (status == NIMBER_OK) return status;
    nimber_quotient_free(*quotient);
    *quotient = NULL;
    return status;
}

/* --- Reading a quotient ----------------------------------------------------------------------- */

nimber_quotient_facts nimber_quotient_describe(const nimber_quotient *quotient) {
    if (!quotient) return (nimber_quotient_facts){0};
    return (nimber_quotient_facts){nb_monoid_order(&quotient->monoid),
                                   NB_COUNT(uint32_t, quotient->monoid.generators),
                                   NB_COUNT(uint16_t, quotient->listed), quotient->period};
}

size_t nimber_quotient_heap(const nimber_quotient *quotient, size_t index) {
    if (index >= nimber_quotient_describe(quotient).heaps) return SIZE_MAX;
    return NB_ITEMS(uint16_t, quotient->listed)[index];
}

size_t nimber_quotient_generator(const nimber_quotient *quotient, size_t index) {
    if (index >= nimber_quotient_describe(quotient).generators) return SIZE_MAX;
    return nb_generator_at(&quotient->monoid, index);
}

size_t nimber_quotient_product(const nimber_quotient *quotient, size_t a, size_t b) {
    size_t order = nimber_quotient_describe(quotient).order;
    return a < order && b < order ? nb_times(&quotient->monoid, a, b) : SIZE_MAX;
}

bool nimber_quotient_is_losing(const nimber_quotient *quotient, size_t element) {
    return element < nimber_quotient_describe(quotient).order &&
           nb_is_losing(&quotient->monoid, element);
}

typedef struct lookup {
    const nimber_quotient *quotient;
    size_t *element;
} lookup;

static nimber_status multiply_heaps(nb_solver *solver, const lookup *l) {
    const nb_monoid *monoid = &l->quotient->monoid;
    for (size_t i = 0; i < nb_solver_count(solver); i++) {
        nb_part part = nb_solver_part(solver, i);
        int64_t heap = 0;
        if (part.key.size == 0) continue;
        if (part.game != l->quotient->heap_game)
            return nb_fail(solver->context, NIMBER_ARGUMENT,
                           "part %zu is of another game than the quotient", i + 1);
        nb_state_integer(part.key, &heap);
        if (!nb_monoid_covers(monoid, heap))
            return nb_fail(solver->context, NIMBER_ARGUMENT,
                           "the quotient covers the heaps up to %zu, but not heap %" PRId64,
                           nb_monoid_count(monoid) - 1, heap);
        *l->element = nb_times(monoid, *l->element, nb_element_of(monoid, heap));
    }
    return NIMBER_OK;
}

static nimber_status element_job(nb_solver *solver, void *data) {
    const lookup *l = data;
    const nb_monoid *monoid = &l->quotient->monoid;
    *l->element = 0;
    if (l->quotient->heap_game) return multiply_heaps(solver, l);
    for (size_t i = 0; i < solver->members.count; i++)
        NB_TRY(nimber_require_values(solver->members.games[i], "misere theory"));
    nb_sums sums = nb_sums_new(&solver->query, &solver->members);
    bool is_covered = false;
    nimber_status status =
        nb_followers_find(&l->quotient->followers, &sums, nb_buffer_bytes(&solver->list),
                          &solver->scratch, &is_covered);
    nb_sums_free(&sums);
    NB_TRY(status);
    const uint32_t *sum = NB_ITEMS(uint32_t, solver->scratch);
    size_t count = NB_COUNT(uint32_t, solver->scratch);
    for (size_t i = 0; i < count && is_covered; i++) is_covered = nb_monoid_covers(monoid, sum[i]);
    if (is_covered) *l->element = product_of(monoid, sum, count);
    if (is_covered) return NIMBER_OK;
    return nb_fail(solver->context, NIMBER_ARGUMENT,
                   "the quotient does not cover this position: a part follows from none of those "
                   "that it was made from, or its game has been cleared since");
}

nimber_status nimber_quotient_element(const nimber_quotient *quotient,
                                      const nimber_position *position, const nimber_limits *limits,
                                      size_t *element) {
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, quotient);
    NB_REQUIRE(context, element);
    if (quotient->context != context)
        return nb_fail(context, NIMBER_ARGUMENT, "the quotient belongs to another context");
    return nb_solve(position, limits, element_job, &(lookup){quotient, element});
}
