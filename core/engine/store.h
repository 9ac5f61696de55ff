/* Where the engine meets a game's store. See nimber/store.h. */
#ifndef NB_STORE_H
#define NB_STORE_H

#include "engine/search.h"

/* The top frame, whose game has a store, is about to close with this fact. */
nimber_status nb_store_offer(nb_search *search, uint64_t fact);

#endif
