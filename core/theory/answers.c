/* The outcome of a misère sum of any games, from the followers of its parts: by the genus if they
   are all tame, and otherwise by their quotient. */
#include "nimber/misere.h"
#include "queries/theory.h"
#include "theory/arrays.h"
#include "theory/followers.h"

enum { WORK_PER_OPTION = 500 };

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

static nimber_status decide_by_quotient(theory *t, nb_query *query, uint64_t work, bool *loses) {
    const nb_monoid *monoid = &t->builder.monoid;
    nb_components components = nb_followers_components(&t->followers);
    const uint32_t *sum = NB_ITEMS(uint32_t, t->sum);
    size_t count = NB_COUNT(uint32_t, t->sum), element = 0;
    nb_builder_begin(&t->builder, query, NIMBER_DEFAULT_ORDER, t->builder.diagram.work + work);
    for (size_t i = 0; i < count; i++)
        while (!nb_monoid_covers(monoid, sum[i])) {
            if (work == 0 || t->has_no_quotient) return NIMBER_DECLINED;
            nimber_status status = nb_builder_extend(&t->builder, &components);
            t->has_no_quotient = status == NIMBER_LIMIT && nb_is_too_large(query->context);
            NB_TRY(status);
        }
    for (size_t i = 0; i < count; i++)
        element = nb_times(monoid, element, nb_element_of(monoid, sum[i]));
    *loses = nb_is_losing(monoid, element);
    return NIMBER_OK;
}

static nimber_status decide_with(theory *t, nb_solver *solver, nimber_bytes list, uint64_t work,
                                 bool *loses) {
    nb_sums sums = nb_sums_new(&solver->query, &solver->members);
    nimber_status status =
        work == 0 ? nb_followers_find(&t->followers, &sums, list, &t->sum)
                  : nb_followers_add(&t->followers, &sums, list, work / WORK_PER_OPTION, &t->sum);
    nb_sums_free(&sums);
    NB_TRY(status);
    while (NB_COUNT(tame_genus, t->genera) < nb_followers_count(&t->followers))
        NB_TRY(add_genus(t, NB_COUNT(tame_genus, t->genera)));
    tame_genus genus = genus_of_sum(t, NB_ITEMS(uint32_t, t->sum), NB_COUNT(uint32_t, t->sum));
    *loses = misere_value(genus) == 0;
    return genus.is_wild ? decide_by_quotient(t, &solver->query, work, loses) : NIMBER_OK;
}

static nimber_status decide(nb_solver *solver, nimber_bytes list, uint64_t work, bool *loses) {
    nimber_game *game = solver->members.games[0];
    theory *t = nb_game_cache(game, &theory_type);
    if (!t && work == 0) return NIMBER_DECLINED;
    if (!t) {
        if (!(t = nb_game_add_cache(game, &theory_type))) return NIMBER_LIMIT;
        t->followers = nb_followers_new(game->context);
        t->builder = nb_builder_new(game->context);
        t->genera.context = t->marks.context = t->sum.context = game->context;
    }
    nimber_status status = decide_with(t, solver, list, work, loses);
    if (status == NIMBER_LIMIT && game->context->limit == NIMBER_LIMIT_MEMORY)
        nb_game_drop_caches(game, &theory_type);
    return status;
}

void nimber_use_misere_theory(nimber_context *context) {
    static const nb_theory misere_theory = {decide};
    if (context) context->misere_theory = &misere_theory;
}
