/* The table of canonical forms. A simple form, which is a number plus ups plus a nimber, is held as
   those three, and its options are made when they are asked for. Any other lists its options.

   Work on the table lies between nb_table_enter and nb_table_leave. The first failure is kept, and
   from then on the functions give answers that mean nothing, and store none of them. Nothing
   recurses, since a form may be nested millions deep. */
#ifndef NB_PARTISAN_TABLE_H
#define NB_PARTISAN_TABLE_H

#include "base/query.h"
#include "rules/game.h"
#include "values/partisan/dyadic.h"
#include "values/partisan/pairs.h"

enum {
    NB_TRIAL, /* the game that is being simplified, which is no value yet */
    NB_ZERO
};

typedef struct nb_canonical {
    nimber_dyadic stops[2];
    union {
        struct {
            int64_t ups, star;
        };
        struct {
            size_t first; /* in the table's options, with Left's before Right's */
            uint32_t counts[2];
        };
    };
    uint32_t hash;
    bool is_simple, is_all_small;
    /* Whether it is at least, and at most, a trial: | the trial's serial | the answer | */
    uint32_t against_trial[2];
} nb_canonical;

struct nimber_value_table {
    nimber_context *context;
    size_t references;
    nimber_buffer forms, options;
    nimber_value *slots; /* a hash table of the forms, with 0 for a gap */
    size_t capacity;
    nb_pairs comparisons, sums;
    uint32_t trial_serial;

    bool is_entered;
    nb_query *query; /* may be null */
    nimber_status status;
    nimber_buffer comparing, adding; /* the stacks of those two */
    nimber_buffer given[2];          /* by player, the options for nb_simplify */
    nimber_buffer kept[2];           /* and those that it keeps */
};

/* Makes the game hold its context's table, as it must while its memo has values. */
nimber_status nb_hold_table(nimber_game *game);

/* Entering fails inside other work on the table, which a progress function could attempt. */
nimber_status nb_table_enter(nimber_value_table *table, nb_query *query);
nimber_status nb_table_leave(nimber_value_table *table);

/* Notes a status, and says whether all is still well. */
static inline bool nb_table_ok(nimber_value_table *table, nimber_status status) {
    if (table->status == NIMBER_OK) table->status = status;
    return table->status == NIMBER_OK;
}

static inline bool nb_table_poll(nimber_value_table *table) {
    return table->status == NIMBER_OK &&
           (!table->query || nb_table_ok(table, nb_poll(table->query)));
}

/* It lasts until a form is added. */
static inline nb_canonical *nb_canonical_of(const nimber_value_table *table, nimber_value value) {
    return NB_ITEMS(nb_canonical, table->forms) + value;
}

static inline nimber_simple_value nb_simple_of(const nb_canonical *form) {
    return (nimber_simple_value){form->stops[0], form->ups, form->star};
}

static inline bool nb_is_number(const nb_canonical *form) {
    return form->is_simple && form->ups == 0 && form->star == 0;
}

static inline void nb_push_value(nimber_value_table *table, nimber_buffer *list,
                                 nimber_value value) {
    nimber_value *end = nb_buffer_extend(list, sizeof value);
    if (end) *end = value;
    nb_table_ok(table, list->status);
}

nimber_value nb_simple(nimber_value_table *table, nimber_simple_value simple);

/* Adds the options in `lists`, by player, to the table's, and gives a form that has them. */
nb_canonical nb_list_form(nimber_value_table *table, const nimber_buffer lists[2]);

/* The value whose canonical form has these options, and is not simple. They get sorted. */
nimber_value nb_compound(nimber_value_table *table, nimber_buffer lists[2]);

size_t nb_simple_option_count(nimber_value_table *table, const nb_canonical *form,
                              nimber_player player);
nimber_value nb_simple_option(nimber_value_table *table, nimber_simple_value simple,
                              nimber_player player, size_t index);

/* A number counts as having no options, since no one need move in one beside any other game. */
static inline size_t nb_option_count(nimber_value_table *table, nimber_value value,
                                     nimber_player player) {
    const nb_canonical *form = nb_canonical_of(table, value);
    return form->is_simple ? nb_simple_option_count(table, form, player) : form->counts[player];
}

static inline nimber_value nb_option_of(nimber_value_table *table, nimber_value value,
                                        nimber_player player, size_t index) {
    const nb_canonical *form = nb_canonical_of(table, value);
    if (form->is_simple) return nb_simple_option(table, nb_simple_of(form), player, index);
    size_t first = form->first + (player == NIMBER_RIGHT ? form->counts[NIMBER_LEFT] : 0);
    return NB_ITEMS(nimber_value, table->options)[first + index];
}

static inline nimber_player nb_opponent(nimber_player player) {
    return player == NIMBER_LEFT ? NIMBER_RIGHT : NIMBER_LEFT;
}

#endif
