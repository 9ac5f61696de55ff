#include "values/partisan/table.h"

#include <string.h>

/* --- Keeping each form once ------------------------------------------------------------------- */

static const nimber_value *options_in(const nimber_value_table *table, const nb_canonical *form) {
    return NB_ITEMS(nimber_value, table->options) + form->first;
}

static size_t count_both(const nb_canonical *form) {
    return (size_t)form->counts[NIMBER_LEFT] + form->counts[NIMBER_RIGHT];
}

static bool is_same(const nimber_value_table *table, const nb_canonical *a, const nb_canonical *b) {
    if (a->hash != b->hash || a->is_simple != b->is_simple) return false;
    if (a->is_simple)
        return nb_dyadic_equal(a->stops[0], b->stops[0]) && a->ups == b->ups && a->star == b->star;
    return a->counts[0] == b->counts[0] && a->counts[1] == b->counts[1] &&
           !memcmp(options_in(table, a), options_in(table, b),
                   count_both(a) * sizeof(nimber_value));
}

static uint64_t stir(uint64_t hash, uint64_t word) {
    hash = nb_mix(hash ^ word);
    return hash ^ hash >> 32;
}

static bool grow(nimber_value_table *table) {
    enum { FIRST_CAPACITY = 64, MOST_FORMS = 1 << 30 };
    size_t capacity = table->slots ? 2 * table->capacity : FIRST_CAPACITY;
    if (capacity / 2 > MOST_FORMS)
        return nb_table_ok(table, nb_fail_limit(table->context, NIMBER_LIMIT_SIZE,
                                                "there are more than the limit of 2^30 values"));
    nimber_value *slots = nb_allocate_zeroed(table->context, capacity, sizeof *slots);
    if (!slots) return nb_table_ok(table, NIMBER_LIMIT);
    for (nimber_value value = NB_ZERO; value < NB_COUNT(nb_canonical, table->forms); value++) {
        size_t at = nb_canonical_of(table, value)->hash & (capacity - 1);
        while (slots[at]) at = (at + 1) & (capacity - 1);
        slots[at] = value;
    }
    nimber_free(table->context, table->slots, table->capacity * sizeof *slots);
    table->slots = slots;
    table->capacity = capacity;
    return true;
}

static nimber_value intern(nimber_value_table *table, const nb_canonical *form) {
    size_t count = NB_COUNT(nb_canonical, table->forms);
    if (table->status != NIMBER_OK || (2 * count > table->capacity && !grow(table))) return NB_ZERO;
    size_t mask = table->capacity - 1, at = form->hash & mask;
    for (; table->slots[at]; at = (at + 1) & mask)
        if (is_same(table, nb_canonical_of(table, table->slots[at]), form)) return table->slots[at];
    nimber_buffer_append(&table->forms, form, sizeof *form);
    if (!nb_table_ok(table, table->forms.status)) return NB_ZERO;
    return table->slots[at] = (nimber_value)count;
}

/* --- Simple forms ----------------------------------------------------------------------------- */

nimber_value nb_simple(nimber_value_table *table, nimber_simple_value simple) {
    nimber_dyadic number = simple.number;
    bool fits = nb_dyadic_fits(number) && nb_dyadic_fits((nimber_dyadic){simple.ups, 0});
    if (!fits && table->status == NIMBER_OK)
        table->status = nb_fail_limit(table->context, NIMBER_LIMIT_SIZE,
                                      "a number does not fit: it must lie between -2^62 and 2^62, "
                                      "with a denominator of at most 2^62");
    uint64_t hash = stir(stir(1, (uint64_t)number.whole), number.fraction);
    nb_canonical form = {
        .stops = {number, number},
        .hash = (uint32_t)stir(stir(hash, (uint64_t)simple.ups), (uint64_t)simple.star),
        .is_simple = true,
        .is_all_small = number.whole == 0 && number.fraction == 0};
    form.ups = simple.ups;
    form.star = simple.star;
    return intern(table, &form);
}

/* Beside a number, *n is {0, *, ... | 0, *, ...}, ^* is {0, * | 0}, and any other n ups and *m are
   {0 | n - 1 ups and *m and *}. */

static int64_t ups_for(int64_t ups, nimber_player player) {
    return player == NIMBER_LEFT ? ups : -ups;
}

size_t nb_simple_option_count(nimber_value_table *table, const nb_canonical *form,
                              nimber_player player) {
    if (form->ups != 0) return ups_for(form->ups, player) == 1 && form->star == 1 ? 2 : 1;
    if (form->star <= NIMBER_MAX_VALUE_OPTIONS) return (size_t)form->star;
    if (table->status == NIMBER_OK)
        table->status = nb_fail_limit(table->context, NIMBER_LIMIT_SIZE,
                                      "this needs the options of a nimber above the limit of *%d",
                                      NIMBER_MAX_VALUE_OPTIONS);
    return 0;
}

nimber_value nb_simple_option(nimber_value_table *table, nimber_simple_value simple,
                              nimber_player player, size_t index) {
    if (ups_for(simple.ups, player) >= 0)
        return nb_simple(table, (nimber_simple_value){simple.number, 0, (int64_t)index});
    simple.ups += ups_for(1, player);
    simple.star ^= 1;
    return nb_simple(table, simple);
}

/* --- Other forms ------------------------------------------------------------------------------ */

/* An order that depends on the forms alone, and not on when they were made. */
static bool comes_before(const nimber_value_table *table, nimber_value first, nimber_value second) {
    for (;;) {
        const nb_canonical *a = nb_canonical_of(table, first), *b = nb_canonical_of(table, second);
        if (a->is_simple != b->is_simple) return a->is_simple;
        for (int i = 0; i < 2; i++)
            if (!nb_dyadic_equal(a->stops[i], b->stops[i]))
                return nb_dyadic_less(b->stops[i], a->stops[i]);
        if (a->is_simple && a->ups == b->ups) return a->star < b->star;
        if (a->is_simple) return nb_zigzag(-a->ups) < nb_zigzag(-b->ups);
        for (int i = 0; i < 2; i++)
            if (a->counts[i] != b->counts[i]) return a->counts[i] < b->counts[i];
        const nimber_value *of_a = options_in(table, a), *of_b = options_in(table, b);
        while (*of_a == *of_b) of_a++, of_b++;
        first = *of_a;
        second = *of_b;
    }
}

/* By insertion: it has taken as many comparisons to show that no option is dominated. */
static void sort(const nimber_value_table *table, nimber_buffer *list) {
    nimber_value *values = NB_ITEMS(nimber_value, *list);
    for (size_t i = 1; i < NB_COUNT(nimber_value, *list); i++) {
        nimber_value value = values[i];
        size_t at = i;
        for (; at > 0 && comes_before(table, value, values[at - 1]); at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

nb_canonical nb_list_form(nimber_value_table *table, const nimber_buffer lists[2]) {
    nb_canonical form = {.stops = {{-INT64_MAX, 0}, {INT64_MAX, 0}}, .is_all_small = true};
    form.first = NB_COUNT(nimber_value, table->options);
    uint64_t hash = lists[NIMBER_LEFT].size;
    for (nimber_player player = NIMBER_LEFT; player <= NIMBER_RIGHT; player++) {
        form.counts[player] = (uint32_t)NB_COUNT(nimber_value, lists[player]);
        for (size_t i = 0; i < form.counts[player]; i++) {
            nimber_value value = NB_ITEMS(nimber_value, lists[player])[i];
            const nb_canonical *option = nb_canonical_of(table, value);
            nimber_dyadic stop = option->stops[nb_opponent(player)];
            if (nb_dyadic_less(form.stops[player], stop) == (player == NIMBER_LEFT))
                form.stops[player] = stop;
            form.is_all_small &= option->is_all_small;
            hash = stir(hash, value);
            nb_push_value(table, &table->options, value);
        }
    }
    form.hash = (uint32_t)hash;
    return form;
}

nimber_value nb_compound(nimber_value_table *table, nimber_buffer lists[2]) {
    if (table->status != NIMBER_OK) return NB_ZERO;
    sort(table, &lists[NIMBER_LEFT]);
    sort(table, &lists[NIMBER_RIGHT]);
    size_t forms = table->forms.size, options = table->options.size;
    nb_canonical form = nb_list_form(table, lists);
    nimber_value value = intern(table, &form);
    if (table->forms.size == forms) table->options.size = options;
    return value;
}

/* --- The table's life ------------------------------------------------------------------------- */

#define BUFFERS_OF(table)                                                                          \
    {                                                                                              \
        &(table)->forms, &(table)->options, &(table)->comparing, &(table)->adding, (table)->given, \
            (table)->given + 1, (table)->kept, (table)->kept + 1, NULL                             \
    }

nimber_status nb_table_enter(nimber_value_table *table, nb_query *query) {
    if (table->is_entered)
        return nb_fail(table->context, NIMBER_UNSUPPORTED,
                       "a progress function cannot compute with partisan values");
    table->is_entered = true;
    table->query = query;
    table->given[NIMBER_LEFT].size = table->given[NIMBER_RIGHT].size = 0;
    return NIMBER_OK;
}

/* The forms outlast a failure. The caches go, in case it was for lack of memory. */
nimber_status nb_table_leave(nimber_value_table *table) {
    nimber_status status = table->status;
    table->is_entered = false;
    if (status == NIMBER_OK) return status;
    nimber_buffer *buffers[] = BUFFERS_OF(table);
    for (size_t i = 0; buffers[i]; i++) buffers[i]->status = NIMBER_OK;
    nb_pairs_free(table->context, &table->comparisons);
    nb_pairs_free(table->context, &table->sums);
    table->status = NIMBER_OK;
    return status;
}

nimber_status nimber_value_table_open(nimber_context *context, nimber_value_table **table) {
    NB_REQUIRE(context, table);
    if (context->value_table) {
        (*table = context->value_table)->references++;
        return NIMBER_OK;
    }
    nimber_value_table *made = nb_allocate_zeroed(context, 1, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    made->context = context;
    made->references = 1;
    nimber_buffer *buffers[] = BUFFERS_OF(made);
    for (size_t i = 0; buffers[i]; i++) buffers[i]->context = context;
    nimber_buffer_append(&made->forms, &(nb_canonical){0}, sizeof(nb_canonical));
    if (nb_table_ok(made, made->forms.status)) nb_simple(made, (nimber_simple_value){0});
    nimber_status status = made->status;
    if (status == NIMBER_OK)
        *table = context->value_table = made;
    else
        nimber_value_table_release(made);
    return status;
}

void nimber_value_table_release(nimber_value_table *table) {
    if (!table || --table->references > 0) return;
    nimber_context *context = table->context;
    context->value_table = NULL;
    nimber_buffer *buffers[] = BUFFERS_OF(table);
    for (size_t i = 0; buffers[i]; i++) nimber_buffer_free(buffers[i]);
    nb_pairs_free(context, &table->comparisons);
    nb_pairs_free(context, &table->sums);
    nimber_free(context, table->slots, table->capacity * sizeof *table->slots);
    nimber_free(context, table, sizeof *table);
}

typedef struct holding {
    nb_cache cache;
    nimber_value_table *table;
} holding;

static void let_go(nb_cache *cache) {
    nimber_value_table_release(((holding *)cache)->table);
}

nimber_status nb_hold_table(nimber_game *game) {
    static const nb_cache_type type = {sizeof(holding), let_go, NULL};
    holding *held = nb_game_cache(game, &type);
    if (!held && !(held = nb_game_add_cache(game, &type))) return NIMBER_LIMIT;
    return held->table ? NIMBER_OK : nimber_value_table_open(game->context, &held->table);
}
