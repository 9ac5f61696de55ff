/* What a book asks of its host while another process holds the file's lock. It asks only on the
   host's own thread. This header does not need SQLite. */
#ifndef NB_WAITING_H
#define NB_WAITING_H

#include "nimber/context.h"

typedef struct nb_book_host {
    void *data;
    /* NIMBER_OK to go on after so many seconds; else NIMBER_LIMIT or NIMBER_CANCELLED, and why. */
    nimber_status (*check)(void *data, double waited, const char **reason);
    /* The time limit of the running query, which may be infinite. */
    double (*query_seconds)(void *data);
    /* Whether the host's latest failure was a cancellation. */
    bool (*was_cancelled)(void *data);
} nb_book_host;

#endif
