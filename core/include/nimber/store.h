/* Results that outlive the process. A game with a store hands it what was costly to find. */
#ifndef NIMBER_STORE_H
#define NIMBER_STORE_H

#include "rules.h"

typedef struct nimber_store {
    void *data;
    /* Copies the record. It may be called from several threads at once. */
    nimber_status (*save)(void *data, const nimber_record *record);
} nimber_store;

/* For a family's shortcuts, from any thread. `restore` gets the records back in a later run. */
NIMBER_API bool nimber_is_saving(const nimber_call *call);
NIMBER_API nimber_status nimber_save(const nimber_call *call, const nimber_record *record);

#endif
