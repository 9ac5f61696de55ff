/* The mistakes that have been found in a game's rules. They stand until the game is cleared, so a
   question that has been refused once is never answered by luck. */
#ifndef NB_LUA_REFUSALS_H
#define NB_LUA_REFUSALS_H

#include "binding/host.h"

typedef struct nb_refusals {
    nimber_buffer all;
    bool is_new;        /* the latest has come up in the running query */
    bool taints_stores; /* false facts may have been saved before it did */
} nb_refusals;

/* From now on a query that needs all these tests is refused, with 0 every query. The format is that
   of printf. Returns the status. */
nimber_status nb_refuse(nb_refusals *refusals, unsigned tests, nimber_status status,
                        const char *format, ...) NIMBER_PRINTF(4, 5);

/* Reports the latest refusal that such a query meets, if there is one. */
nimber_status nb_repeat_refusal(const nb_refusals *refusals, unsigned tests);

/* Leaves the latest refusal in the game's store, so that later runs take no facts from it. */
void nb_save_refusal(const nb_refusals *refusals, const nimber_call *call);

/* The `restore` of the rules interface. */
nimber_status nb_restore_refusal(void *self, const nimber_record *record, nimber_call *call);

#endif
