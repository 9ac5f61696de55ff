/* G + H = { GL + H, G + HL | GR + H, G + HR }, and -G = { -GR | -GL }. Both are built from the
   bottom up, and remembered. */
#include "values/partisan/arithmetic.h"

/* a + b, or -a where b is NEGATE. */
typedef struct term {
    nimber_value a, b;
} term;

enum { NEGATE = NB_TRIAL, UNKNOWN = NB_TRIAL };

static term term_of(nimber_value a, nimber_value b) {
    return a < b ? (term){b, a} : (term){a, b};
}

static nimber_value recall(nimber_value_table *table, term asked) {
    if (asked.b == NB_ZERO) return asked.a;
    const nb_canonical *a = nb_canonical_of(table, asked.a), *b = nb_canonical_of(table, asked.b);
    if (a->is_simple && asked.b == NEGATE)
        return nb_simple(table,
                         (nimber_simple_value){nb_dyadic_negative(a->stops[0]), -a->ups, a->star});
    if (a->is_simple && b->is_simple)
        return nb_simple(table, (nimber_simple_value){nb_dyadic_sum(a->stops[0], b->stops[0]),
                                                      a->ups + b->ups, a->star ^ b->star});
    return nb_pairs_get(&table->sums, asked.a, asked.b);
}

/* Gives the player the options that a move in `moved` leads to. Those that are not yet known go on
   the stack. */
static void gather(nimber_value_table *table, nimber_player player, nimber_value moved,
                   nimber_value other) {
    nimber_player mover = other == NEGATE ? nb_opponent(player) : player;
    for (size_t i = 0, count = nb_option_count(table, moved, mover); i < count; i++) {
        term option = term_of(nb_option_of(table, moved, mover, i), other);
        nimber_value known = recall(table, option);
        if (known != UNKNOWN)
            nb_push_value(table, &table->given[player], known);
        else
            nimber_buffer_append(&table->adding, &option, sizeof option);
    }
    nb_table_ok(table, table->adding.status);
}

/* Negating a canonical form, or adding a number to it, leaves nothing to simplify. */
static bool stays_canonical(const nimber_value_table *table, term asked) {
    return asked.b == NEGATE || nb_is_number(nb_canonical_of(table, asked.a)) ||
           nb_is_number(nb_canonical_of(table, asked.b));
}

static nimber_value evaluate(nimber_value_table *table, term whole) {
    nimber_value value = recall(table, whole);
    if (value != UNKNOWN) return value;
    nimber_buffer *stack = &table->adding;
    stack->size = 0;
    nimber_buffer_append(stack, &whole, sizeof whole);
    while (nb_table_ok(table, stack->status) && stack->size > 0 && nb_table_poll(table)) {
        size_t size = stack->size;
        term top = NB_ITEMS(term, *stack)[size / sizeof top - 1];
        if (recall(table, top) != UNKNOWN) {
            stack->size -= sizeof top;
            continue;
        }
        for (nimber_player player = NIMBER_LEFT; player <= NIMBER_RIGHT; player++) {
            table->given[player].size = 0;
            gather(table, player, top.a, top.b);
            if (top.b != NEGATE) gather(table, player, top.b, top.a);
        }
        if (stack->size > size) continue;
        value = stays_canonical(table, top) ? nb_compound(table, table->given) : nb_simplify(table);
        if (table->status != NIMBER_OK) break;
        table->status = nb_pairs_put(table->context, &table->sums, (nb_pair){top.a, top.b, value});
        stack->size -= sizeof top;
    }
    table->given[NIMBER_LEFT].size = table->given[NIMBER_RIGHT].size = 0;
    return table->status == NIMBER_OK ? value : NB_ZERO;
}

nimber_value nb_value_sum(nimber_value_table *table, nimber_value a, nimber_value b) {
    return evaluate(table, term_of(a, b));
}

nimber_value nb_value_negative(nimber_value_table *table, nimber_value value) {
    return evaluate(table, term_of(value, NEGATE));
}
