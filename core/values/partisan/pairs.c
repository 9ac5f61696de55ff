#include "values/partisan/pairs.h"

static nimber_status grow(nimber_context *context, nb_pairs *pairs) {
    enum { FIRST_CAPACITY = 64 };
    nb_pairs grown = {NULL, pairs->slots ? 2 * pairs->capacity : FIRST_CAPACITY, pairs->count};
    grown.slots = nb_allocate_zeroed(context, grown.capacity, sizeof(nb_pair));
    if (!grown.slots) return NIMBER_LIMIT;
    for (size_t i = 0; pairs->slots && i < pairs->capacity; i++) {
        nb_pair pair = pairs->slots[i];
        if (pair.answer) *nb_pair_slot(&grown, pair.a, pair.b) = pair;
    }
    nb_pairs_free(context, pairs);
    *pairs = grown;
    return NIMBER_OK;
}

nimber_status nb_pairs_put(nimber_context *context, nb_pairs *pairs, nb_pair pair) {
    if (!pairs->slots || pairs->count >= pairs->capacity / 8 * 5) NB_TRY(grow(context, pairs));
    nb_pair *slot = nb_pair_slot(pairs, pair.a, pair.b);
    pairs->count += slot->answer == 0;
    *slot = pair;
    return NIMBER_OK;
}

void nb_pairs_free(nimber_context *context, nb_pairs *pairs) {
    nimber_free(context, pairs->slots, pairs->capacity * sizeof(nb_pair));
    *pairs = (nb_pairs){0};
}
