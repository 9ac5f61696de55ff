#include "engine/store.h"

bool nimber_is_saving(const nimber_call *call) {
    return call->game->store.save != NULL;
}

nimber_status nimber_save(const nimber_call *call, const nimber_record *record) {
    const nimber_store *store = &call->game->store;
    return store->save ? store->save(store->data, record) : NIMBER_OK;
}

nimber_status nb_store_offer(nb_search *search, uint64_t fact) {
    (void)search;
    (void)fact;
    return NIMBER_OK;
}
