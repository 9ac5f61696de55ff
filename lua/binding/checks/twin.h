/* A game's plain twin has its `moves` and `result` and nothing that saves work, so the engine finds
   the true values in it. It also lists what any of the game's rules gives, as moves of its own. */
#ifndef NB_LUA_TWIN_H
#define NB_LUA_TWIN_H

#include "binding/checks/meter.h"
#include "binding/game.h"

enum { NB_MOST_LISTED = 2048 };

typedef struct nb_listing {
    nb_lua_rule rule; /* NB_RULE_GRUNDY stands for `loses` too */
    size_t most;      /* options, or 0 for NB_MOST_LISTED */
    uint64_t value;   /* for the closed forms: the one asked about, and then the one given */
    nimber_bytes label;

    nimber_moves moves;
    bool is_cut, is_declined;
} nb_listing;

typedef struct nb_twin {
    nimber_game *game;
    const nimber_game *original;
    nb_meter *meter; /* may be null */
    nimber_limits limits;
    nb_listing *listing; /* the one that is being made */
} nb_twin;

/* The original must outlive the twin, which stays where it is. */
nimber_status nb_twin_open(nb_twin *twin, const nimber_game *original, nb_meter *meter,
                           const nimber_limits *limits);
void nb_twin_close(nb_twin *twin);

/* The caller frees the moves, after a failure too. */
nimber_status nb_list(nb_twin *twin, nimber_bytes key, nb_listing *listing);

/* Replaces what `key` holds with the key of one part, which is empty for `over`. */
nimber_status nb_key_of_part(const nimber_position *position, size_t index, nimber_buffer *key);

/* Append a state, or the states of a position's parts, for a message. */
void nb_print_state(nimber_buffer *text, nimber_bytes state);
void nb_print_parts(nimber_buffer *text, const nimber_position *position);

static inline bool nb_same_bytes(nimber_bytes a, nimber_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

#endif
