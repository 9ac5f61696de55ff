/* The method that finds the outcome of a misère sum of any games from the followers of its parts:
   by the genus if they are all tame, and otherwise by their quotient. */
#include "nimber/misere.h"

#include "solve/method.h"
#include "theory/arrays.h"
#include "theory/followers.h"
#include "values/kinds.h"

enum {
    SMALL_SEARCH = 1 << 12, /* a search that takes less work never meets the theory */
    /* A few seconds, after which the search has all the turns, and may start its threads. */
    PATIENCE = 1 << 23,
    /* One part gains only if it falls apart, which the search of a single part may not mind. */
    PATIENCE_WITH_ONE_PART = 1 << 17
};

/* A tame game plays in every sum as some Nim heaps do. It is fickle if those are all 0 or 1. */
typedef struct tame_genus {
    uint32_t value;
    bool is_firm, is_wild;
} tame_genus;

/* Kept by the first of a query's games. A part list names its games by ids that are never used
   again, so what is here about another game cannot go stale. */
typedef struct theory {
    nb_cache cache;
    nb_followers followers;
    nb_builder builder;
    nimber_buffer genera, marks, sum;
    bool has_no_quotient;
} theory;

static void free_theory(nb_cache *cache) {
    theory *t = (theory *)cache;
    nb_followers_free(&t->followers);
    nb_builder_free(&t->builder);
    nimber_buffer_free(&t->genera);
    nimber_buffer_free(&t->marks);
    nimber_buffer_free(&t->sum);
}

static void add_usage(const nb_cache *cache, nimber_stats *stats) {
    const theory *t = (const theory *)cache;
    stats->positions += nb_followers_count(&t->followers);
    stats->bytes += nb_followers_bytes(&t->followers) + nb_builder_bytes(&t->builder) +
                    t->genera.capacity + t->marks.capacity + t->sum.capacity;
}

static const nb_cache_type theory_type = {sizeof(theory), free_theory, add_usage};

static tame_genus genus_of_sum(const theory *t, const uint32_t *components, size_t count) {
    tame_genus sum = {0};
    for (size_t i = 0; i < count; i++) {
        tame_genus part = NB_ITEMS(tame_genus, t->genera)[components[i]];
        sum = (tame_genus){sum.value ^ part.value, sum.is_firm || part.is_firm,
                           sum.is_wild || part.is_wild};
    }
    return sum;
}

static uint32_t misere_value(tame_genus genus) {
    return genus.is_firm ? genus.value : genus.value ^ 1;
}

static nimber_status add_genus(theory *t, size_t component) {
    enum { NORMAL = 1, MISERE = 2 };
    const uint32_t *end, *sum = nb_followers_options(&t->followers, component, &end);
    NB_TRY(nb_set_zeros(&t->marks, (size_t)(end - sum) + 1));
    uint8_t *marks = t->marks.data;
    tame_genus found = {0};
    for (; sum < end; sum += 1 + *sum) {
        tame_genus option = genus_of_sum(t, sum + 1, *sum);
        found.is_wild |= option.is_wild;
        if (option.value < t->marks.size) marks[option.value] |= NORMAL;
        if (misere_value(option) < t->marks.size) marks[misere_value(option)] |= MISERE;
    }
    uint32_t misere = 0;
    while (marks[found.value] & NORMAL) found.value++;
    while (marks[misere] & MISERE) misere++;
    found.is_firm = misere == found.value;
    found.is_wild |= !found.is_firm && misere + found.value != 1;
    return nb_push(&t->genera, &found, sizeof found);
}

static nimber_status decide_by_quotient(theory *t, nb_query *query, bool *loses) {
    const nb_monoid *monoid = &t->builder.monoid;
    nb_components components = nb_followers_components(&t->followers);
    const uint32_t *sum = NB_ITEMS(uint32_t, t->sum);
    size_t count = NB_COUNT(uint32_t, t->sum), element = 0;
    nb_builder_begin(&t->builder, query, NIMBER_DEFAULT_ORDER, UINT64_MAX);
    for (size_t i = 0; i < count; i++)
        while (!nb_monoid_covers(monoid, sum[i])) {
            if (t->has_no_quotient) return NIMBER_DECLINED;
            nimber_status status = nb_builder_extend(&t->builder, &components);
            t->has_no_quotient = nb_is_too_large(query->context, status);
            NB_TRY(status);
            if (query->pause_due) return NIMBER_PAUSED;
        }
    for (size_t i = 0; i < count; i++)
        element = nb_times(monoid, element, nb_element_of(monoid, sum[i]));
    *loses = nb_is_losing(monoid, element);
    return NIMBER_OK;
}

/* --- The method ------------------------------------------------------------------------------- */

typedef struct attempt {
    nb_sums sums;
    nb_exploration exploration;
} attempt;

static nb_role suits(const nb_problem *problem) {
    const nimber_game *game = problem->part.game;
    /* A family with a shortcut for this has tried its own theory. */
    bool has_shortcut = problem->members->count == 1 && game->rules.evaluate &&
                        (problem->parts == 1 || game->rules.flags & NIMBER_DIRECT_VALUES);
    return problem->kind == &nb_misere_outcome_kind && nimber_game_has_values(game) &&
                   !has_shortcut && !problem->query->limits.no_shortcuts
               ? NB_EXTRA
               : NB_UNSUITED;
}

static double share(const nb_problem *problem) {
    return problem->survey.work >= SMALL_SEARCH ||
           nb_game_cache(problem->members->games[0], &theory_type);
}

static nimber_status start(void *state, nb_problem *problem) {
    attempt *self = state;
    if (!self->sums.query) self->sums = nb_sums_new(problem->query, problem->members);
    return nb_exploration_start(&self->exploration, &self->sums, problem->list);
}

static nimber_status decide(attempt *self, theory *t, nb_problem *problem) {
    NB_TRY(nb_explore(&self->exploration, &t->followers, SMALL_SEARCH + problem->survey.work,
                      &t->sum));
    while (NB_COUNT(tame_genus, t->genera) < nb_followers_count(&t->followers))
        NB_TRY(add_genus(t, NB_COUNT(tame_genus, t->genera)));
    tame_genus genus = genus_of_sum(t, NB_ITEMS(uint32_t, t->sum), NB_COUNT(uint32_t, t->sum));
    bool loses = misere_value(genus) == 0;
    if (genus.is_wild) NB_TRY(decide_by_quotient(t, problem->query, &loses));
    problem->fact = problem->kind->of_result[loses ? NIMBER_LOSS : NIMBER_WIN];
    return NIMBER_OK;
}

static nimber_status run(void *state, nb_problem *problem) {
    nimber_game *game = problem->members->games[0];
    /* Half of the work is the search's. */
    if (problem->survey.work / 2 > (problem->parts > 1 ? PATIENCE : PATIENCE_WITH_ONE_PART))
        return NIMBER_DECLINED;
    theory *t = nb_game_cache(game, &theory_type);
    if (!t) {
        if (!(t = nb_game_add_cache(game, &theory_type))) return NIMBER_LIMIT;
        t->followers = nb_followers_new(game->context);
        t->builder = nb_builder_new(game->context);
        t->genera.context = t->marks.context = t->sum.context = game->context;
    }
    nimber_status status = decide(state, t, problem);
    if (nb_limit_of(game->context, status) == NIMBER_LIMIT_MEMORY)
        nb_game_drop_caches(game, &theory_type);
    return status;
}

static void free_attempt(void *state) {
    attempt *self = state;
    nb_exploration_free(&self->exploration);
    nb_sums_free(&self->sums);
}

const nb_method nb_misere_method = {.size = sizeof(attempt),
                                    .suits = suits,
                                    .share = share,
                                    .start = start,
                                    .run = run,
                                    .free = free_attempt};
