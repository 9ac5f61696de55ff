/* From a heap of 10^18 no walk gets to the end of play. Where a move can be made again and again,
   though, the state after very many of them can be worked out. */
#ifndef NB_LUA_LEAP_H
#define NB_LUA_LEAP_H

#include "binding/checks/twin.h"

/* Replaces the state in `key` with one from which each such move can be made only about `margin`
   more times, and sets *has_leapt if there was any. Fails only if the query has been stopped. */
nimber_status nb_leap(nb_twin *twin, nimber_buffer *key, int64_t margin, bool *has_leapt);

#endif
