/* The public arithmetic of values. Each function is a small query. */
#include "values/partisan/arithmetic.h"

static nimber_context *context_of(const nimber_value_table *table) {
    return table ? table->context : NULL;
}

static nimber_status check(const nimber_value_table *table, nimber_value value) {
    if (value >= NB_ZERO && value < NB_COUNT(nb_canonical, table->forms)) return NIMBER_OK;
    return nb_fail(table->context, NIMBER_ARGUMENT, "%u is no value in the table", value);
}

/* Most of these take too few steps to be worth a call of the progress function. */
static nimber_status enter(nimber_value_table *table, nb_query *query) {
    enum { STEPS_UNCHECKED = 256 };
    NB_TRY(nb_table_enter(table, query));
    nb_query_begin(query, table->context, NULL);
    query->countdown = STEPS_UNCHECKED;
    return NIMBER_OK;
}

static nimber_status leave(nimber_value_table *table) {
    nb_query_end(table->query);
    return nb_table_leave(table);
}

nimber_status nimber_value_of_simple(nimber_value_table *table, nimber_simple_value simple,
                                     nimber_value *value) {
    NB_REQUIRE(context_of(table), value);
    if (simple.star < 0) return nb_fail(table->context, NIMBER_ARGUMENT, "a nimber is negative");
    nb_query query;
    NB_TRY(enter(table, &query));
    *value = nb_simple(table, simple);
    return leave(table);
}

nimber_status nimber_value_of_options(nimber_value_table *table, const nimber_value *options,
                                      size_t lefts, size_t rights, nimber_value *value) {
    NB_REQUIRE(context_of(table), value);
    if (lefts + rights > 0) NB_REQUIRE(table->context, options);
    for (size_t i = 0; i < lefts + rights; i++) NB_TRY(check(table, options[i]));
    nb_query query;
    NB_TRY(enter(table, &query));
    for (size_t i = 0; i < lefts + rights; i++)
        nb_push_value(table, &table->given[i >= lefts], options[i]);
    *value = nb_simplify(table);
    return leave(table);
}

nimber_status nimber_value_add(nimber_value_table *table, nimber_value a, nimber_value b,
                               nimber_value *sum) {
    NB_REQUIRE(context_of(table), sum);
    NB_TRY(check(table, a));
    NB_TRY(check(table, b));
    nb_query query;
    NB_TRY(enter(table, &query));
    *sum = nb_value_sum(table, a, b);
    return leave(table);
}

nimber_status nimber_value_negate(nimber_value_table *table, nimber_value value,
                                  nimber_value *negative) {
    NB_REQUIRE(context_of(table), negative);
    NB_TRY(check(table, value));
    nb_query query;
    NB_TRY(enter(table, &query));
    *negative = nb_value_negative(table, value);
    return leave(table);
}

nimber_status nimber_value_at_most(nimber_value_table *table, nimber_value a, nimber_value b,
                                   bool *is_at_most) {
    NB_REQUIRE(context_of(table), is_at_most);
    NB_TRY(check(table, a));
    NB_TRY(check(table, b));
    nb_query query;
    NB_TRY(enter(table, &query));
    *is_at_most = nb_at_most(table, a, b);
    return leave(table);
}

/* An integer has one option, a step nearer to 0. A fraction's are its two neighbours. */
static void list_options_of_number(nimber_value_table *table, nimber_dyadic number,
                                   nimber_player player, nimber_buffer *options) {
    bool is_left = player == NIMBER_LEFT;
    if (number.fraction == 0 && (is_left ? number.whole <= 0 : number.whole >= 0)) return;
    nimber_dyadic step = {number.fraction == 0, number.fraction & -number.fraction};
    number = nb_dyadic_sum(number, is_left ? nb_dyadic_negative(step) : step);
    nb_push_value(table, options, nb_simple(table, (nimber_simple_value){number, 0, 0}));
}

nimber_status nimber_value_options(nimber_value_table *table, nimber_value value,
                                   nimber_player player, nimber_buffer *options) {
    NB_REQUIRE(context_of(table), options);
    NB_TRY(check(table, value));
    if ((unsigned)player > NIMBER_RIGHT)
        return nb_fail(table->context, NIMBER_ARGUMENT, "%d is no player", player);
    nb_query query;
    NB_TRY(enter(table, &query));
    if (nb_is_number(nb_canonical_of(table, value)))
        list_options_of_number(table, nb_canonical_of(table, value)->stops[0], player, options);
    for (size_t i = 0; i < nb_option_count(table, value, player) && nb_table_poll(table); i++)
        nb_push_value(table, options, nb_option_of(table, value, player, i));
    return leave(table);
}

nimber_status nimber_value_describe(nimber_value_table *table, nimber_value value,
                                    nimber_value_facts *facts) {
    NB_REQUIRE(context_of(table), facts);
    NB_TRY(check(table, value));
    const nb_canonical *form = nb_canonical_of(table, value);
    *facts = (nimber_value_facts){{form->stops[0], form->stops[1]},
                                  form->is_simple,
                                  form->is_simple ? form->ups : 0,
                                  form->is_simple ? form->star : 0,
                                  form->is_all_small};
    return NIMBER_OK;
}
