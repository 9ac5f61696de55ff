/* The canonical form of a game whose options are canonical. If a number fits between the options,
   the game is the simplest such number. Otherwise dominated options are dropped, and reversible
   ones bypassed. */
#include "values/partisan/arithmetic.h"

static bool is_as_good(nimber_value_table *table, nimber_player player, nimber_value a,
                       nimber_value b) {
    return player == NIMBER_LEFT ? nb_at_most(table, b, a) : nb_at_most(table, a, b);
}

/* Keeps the option unless a kept one dominates it, and drops those that it dominates. *checked
   counts some of the first, and goes on counting those of them that stay. */
static void offer(nimber_value_table *table, nimber_player player, nimber_value option,
                  size_t *checked) {
    nimber_buffer *list = &table->kept[player];
    nimber_value *kept = NB_ITEMS(nimber_value, *list);
    size_t count = NB_COUNT(nimber_value, *list), staying = 0, were_checked = *checked;
    if (!nb_table_poll(table)) return;
    for (size_t i = 0; i < count; i++)
        if (kept[i] == option) return;
    for (size_t i = 0; i < count; i++)
        if (is_as_good(table, player, kept[i], option)) return;
    for (size_t i = 0; i < count; i++)
        if (!is_as_good(table, player, option, kept[i]))
            kept[staying++] = kept[i];
        else if (i < were_checked)
            --*checked;
    list->size = staying * sizeof *kept;
    nb_push_value(table, list, option);
}

static bool has_better_stops(const nb_canonical *a, const nb_canonical *b, nimber_player player) {
    nimber_player first = nb_opponent(player);
    int side = nb_dyadic_equal(a->stops[first], b->stops[first]) ? player : first;
    return player == NIMBER_LEFT ? nb_dyadic_less(b->stops[side], a->stops[side])
                                 : nb_dyadic_less(a->stops[side], b->stops[side]);
}

/* With the best stops first, few options are ever compared but with those that stay. The order
   only saves time, so a long list is sorted no further than its start. */
static void put_best_first(const nimber_value_table *table, nimber_player player) {
    enum { MOST_SORTED = 256 };
    nimber_value *given = NB_ITEMS(nimber_value, table->given[player]);
    for (size_t i = 1; i < NB_COUNT(nimber_value, table->given[player]) && i < MOST_SORTED; i++) {
        nimber_value option = given[i];
        const nb_canonical *form = nb_canonical_of(table, option);
        size_t at = i;
        for (; at > 0 && has_better_stops(form, nb_canonical_of(table, given[at - 1]), player);
             at--)
            given[at] = given[at - 1];
        given[at] = option;
    }
}

/* The opponent's answer to the option that leaves the opponent no worse off than in the trial, or
   else the trial. */
static nimber_value reversal_of(nimber_value_table *table, nimber_player player,
                                nimber_value option) {
    nimber_player opponent = nb_opponent(player);
    for (size_t i = 0, count = nb_option_count(table, option, opponent); i < count; i++) {
        nimber_value reply = nb_option_of(table, option, opponent, i);
        if (is_as_good(table, opponent, reply, NB_TRIAL)) return reply;
    }
    return NB_TRIAL;
}

/* Numbers need no options here: in a game that is no number, one that is reversible is dominated,
   and so is the option that a reversal through one would bring. */
static void bypass(nimber_value_table *table, nimber_player player) {
    nimber_buffer *list = &table->kept[player];
    for (size_t checked = 0; checked < NB_COUNT(nimber_value, *list) && nb_table_poll(table);) {
        nimber_value *kept = NB_ITEMS(nimber_value, *list);
        nimber_value reply = reversal_of(table, player, kept[checked]);
        if (reply == NB_TRIAL) {
            checked++;
            continue;
        }
        list->size -= sizeof *kept;
        kept[checked] = kept[NB_COUNT(nimber_value, *list)];
        for (size_t i = 0, count = nb_option_count(table, reply, player); i < count; i++)
            offer(table, player, nb_option_of(table, reply, player, i), &checked);
    }
}

/* --- Numbers ---------------------------------------------------------------------------------- */

/* The furthest number on the player's side that none of the player's options is as good as. */
static nimber_dyadic end_of_gap(nimber_value_table *table, nimber_player player,
                                nimber_dyadic stop) {
    size_t count = NB_COUNT(nimber_value, table->kept[player]);
    if (count == 0) return stop;
    nimber_value number = nb_simple(table, (nimber_simple_value){stop, 0, 0});
    nimber_dyadic step = {0, 1};
    for (size_t i = 0; i < count; i++)
        if (is_as_good(table, player, NB_ITEMS(nimber_value, table->kept[player])[i], number))
            return nb_dyadic_sum(stop, player == NIMBER_LEFT ? step : nb_dyadic_negative(step));
    return stop;
}

static bool find_number(nimber_value_table *table, const nb_canonical *game,
                        nimber_simple_value *found) {
    if (nb_dyadic_less(game->stops[NIMBER_RIGHT], game->stops[NIMBER_LEFT])) return false;
    nimber_dyadic low = end_of_gap(table, NIMBER_LEFT, game->stops[NIMBER_LEFT]);
    nimber_dyadic high = end_of_gap(table, NIMBER_RIGHT, game->stops[NIMBER_RIGHT]);
    if (nb_dyadic_less(high, low)) return false;
    *found = (nimber_simple_value){nb_simplest(low, high), 0, 0};
    return true;
}

/* --- Ups and nimbers -------------------------------------------------------------------------- */

static const nb_canonical *kept_form(const nimber_value_table *table, nimber_player player,
                                     size_t index) {
    return nb_canonical_of(table, NB_ITEMS(nimber_value, table->kept[player])[index]);
}

/* n if the player's options are the number plus each nimber below *n, and else 0. */
static int64_t nimbers_of(const nimber_value_table *table, nimber_player player,
                          nimber_dyadic number) {
    size_t count = NB_COUNT(nimber_value, table->kept[player]);
    for (size_t i = 0; i < count; i++) {
        const nb_canonical *option = kept_form(table, player, i);
        if (!option->is_simple || !nb_dyadic_equal(option->stops[0], number) || option->ups != 0 ||
            (uint64_t)option->star >= count)
            return 0;
    }
    return (int64_t)count;
}

/* The reverse of nb_simple_option. */
static bool find_simple(const nimber_value_table *table, nimber_dyadic number,
                        nimber_simple_value *found) {
    int64_t nimbers[] = {nimbers_of(table, NIMBER_LEFT, number),
                         nimbers_of(table, NIMBER_RIGHT, number)};
    *found = (nimber_simple_value){number, 0, nimbers[NIMBER_LEFT]};
    if (nimbers[NIMBER_LEFT] == nimbers[NIMBER_RIGHT]) return found->star > 0;
    for (nimber_player player = NIMBER_LEFT; player <= NIMBER_RIGHT; player++) {
        nimber_player opponent = nb_opponent(player);
        int64_t up = player == NIMBER_LEFT ? 1 : -1;
        if (NB_COUNT(nimber_value, table->kept[opponent]) != 1) continue;
        const nb_canonical *reply = kept_form(table, opponent, 0);
        if (!reply->is_simple || !nb_dyadic_equal(reply->stops[0], number)) continue;
        *found = (nimber_simple_value){number, reply->ups + up, reply->star ^ 1};
        if (nimbers[player] == 2 ? nimbers[opponent] == 1
                                 : nimbers[player] == 1 && reply->ups * up >= 0)
            return true;
    }
    return false;
}

/* --- The whole -------------------------------------------------------------------------------- */

static void begin_trial(nimber_value_table *table, const nb_canonical *game) {
    *nb_canonical_of(table, NB_TRIAL) = *game;
    if (++table->trial_serial <= INT32_MAX) return;
    table->trial_serial = 1;
    for (nimber_value value = 0; value < NB_COUNT(nb_canonical, table->forms); value++)
        for (int i = 0; i < 2; i++) nb_canonical_of(table, value)->against_trial[i] = 0;
}

nimber_value nb_simplify(nimber_value_table *table) {
    for (nimber_player player = NIMBER_LEFT; player <= NIMBER_RIGHT; player++) {
        nimber_buffer *given = &table->given[player];
        table->kept[player].size = 0;
        put_best_first(table, player);
        for (size_t i = 0; i < NB_COUNT(nimber_value, *given); i++)
            offer(table, player, NB_ITEMS(nimber_value, *given)[i], &(size_t){0});
        given->size = 0;
    }
    /* Comparing adds only simple forms, so the trial's options stay the last in the table. */
    size_t options = table->options.size;
    nb_canonical game = nb_list_form(table, table->kept);
    nimber_simple_value simple = {0};
    bool is_simple = table->status != NIMBER_OK || find_number(table, &game, &simple);
    if (!is_simple) {
        begin_trial(table, &game);
        bypass(table, NIMBER_LEFT);
        bypass(table, NIMBER_RIGHT);
        is_simple = find_simple(table, game.stops[NIMBER_LEFT], &simple);
    }
    table->options.size = options;
    return is_simple ? nb_simple(table, simple) : nb_compound(table, table->kept);
}
