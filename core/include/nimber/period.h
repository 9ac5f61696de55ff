/* The period of the Grundy values of a game whose states are the integers from 0 up. */
#ifndef NIMBER_PERIOD_H
#define NIMBER_PERIOD_H

#include "game.h"

/* Looks at the heaps 0..heaps, or stops sooner with a proof. NIMBER_DEFAULT_HEAPS leaves it to the
   game how far to look. Without a proof, a period is one that the whole second half of those values
   keeps to. Finding none is no failure: period->length is then 0. `limits` may be null. */
NIMBER_API nimber_status nimber_find_period(nimber_game *game, int64_t heaps,
                                            const nimber_limits *limits, nimber_period *period);

#endif
