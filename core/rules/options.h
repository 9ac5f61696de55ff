/* Options, collected in a list. */
#ifndef NB_OPTIONS_H
#define NB_OPTIONS_H

#include "rules/ask.h"

/* What a listed move comes to, with its position and the copy that a host makes of both. */
#define NB_BYTES_PER_MOVE 512.0

typedef struct nb_option {
    nimber_bytes list; /* of at least one part, which take the place of the one that is moved in */
    nimber_bytes label;
    int64_t points;
    size_t part; /* the index of that one */
    bool again;
} nb_option;

/* An option as a list holds it: its part list, and then its label, lie at `at` in a buffer. */
typedef struct nb_listed {
    size_t at;
    uint32_t list_size, label_size;
    int64_t points;
    uint32_t part;
    bool again;
} nb_listed;

typedef struct nb_options {
    nimber_call call;
    bool labelled;
    size_t most;             /* the list is cut after so many options; 0 for no limit */
    nimber_bytes only_label; /* if not empty, other options are left out */
    size_t part;             /* the index that new options get */
    bool cut;
    nimber_buffer entries, bytes;
} nb_options;

nb_options nb_options_new(nimber_context *context, bool labelled);
void nb_options_free(nb_options *options);
void nb_options_reset(nb_options *options);

/* Copies an option, which must not be one of the list's own, to its end. */
nimber_status nb_options_add(nb_options *options, nb_option option);

/* Empties the list and returns a call that fills it, for a shortcut. */
nimber_call *nb_options_open(nb_options *options, nb_query *query, const nimber_game *game);

/* The options that `moves` gives, whatever `result` says: of one part, or of every part of a list.
   After a failure, those that were found by then are there. */
nimber_status nb_options_of_rule(nb_options *options, nb_query *query, nb_part part);
nimber_status nb_options_of_list(nb_options *options, nb_query *query, const nb_members *members,
                                 nimber_bytes list);

/* The options that a player has: none once the game has ended. */
nimber_status nb_options_legal(nb_options *options, nb_query *query, nb_part part);

static inline size_t nb_options_count(const nb_options *options) {
    return NB_COUNT(nb_listed, options->entries);
}

static inline nb_listed *nb_listed_at(const nb_options *options, size_t index) {
    return NB_ITEMS(nb_listed, options->entries) + index;
}

static inline nb_option nb_option_in(const nimber_buffer *bytes, const nb_listed *listed) {
    const uint8_t *list = bytes->data + listed->at;
    return (nb_option){{list, listed->list_size},
                       {list + listed->list_size, listed->label_size},
                       listed->points,
                       listed->part,
                       listed->again};
}

static inline nb_option nb_options_at(const nb_options *options, size_t index) {
    return nb_option_in(&options->bytes, nb_listed_at(options, index));
}

#endif
