/* How threads on one position keep out of each other's way (Weill's ABDADA). The first option of a
   position often decides it, so they search that one together. After it, a thread leaves an option
   that another is in for last. */
#ifndef NB_SHARING_H
#define NB_SHARING_H

#include "solve/frame.h"

/* Before the top frame's next option is opened. True if it has been put behind the others. */
bool nb_defer_or_enter(nb_depth_first *search);

void nb_leave_busy(nb_depth_first *search, const nimber_words *position);

#endif
