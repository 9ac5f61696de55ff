/* Listing the options of a search's top frame. */
#ifndef NB_EXPAND_H
#define NB_EXPAND_H

#include "engine/search.h"

/* An option that waits on the stack. */
typedef struct nb_pending {
    nb_form form;
    nimber_game *game; /* of a key */
    nimber_bytes bytes;
    int64_t points;
    size_t end; /* where the next one starts */
} nb_pending;

/* Runs the rules on search->key, which must hold the top frame's key. */
nimber_status nb_expand(nb_search *search);

nimber_status nb_pending_push(nb_search *search, nb_form form, nimber_bytes bytes, int64_t points);

/* The top frame's next option. Its bytes move when the stack grows. */
nb_pending nb_pending_next(const nb_search *search);

#endif
