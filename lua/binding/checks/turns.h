/* Noticing a state that holds whose turn it is: a field with two values, which every move flips and
   which decides what moves there are. In a sum each part would keep a turn of its own. */
#ifndef NB_LUA_TURNS_H
#define NB_LUA_TURNS_H

#include "binding/checks/twin.h"

/* Only a table has fields. */
static inline bool nb_has_fields(nimber_bytes key) {
    return key.size > 0 && key.data[0] >= NB_TAG_ARRAY;
}

/* Appends words about such a field, if play from the state shows one. Fails only if the query has
   been stopped. */
nimber_status nb_find_turn(nb_twin *twin, nimber_bytes key, nimber_buffer *words);

#endif
