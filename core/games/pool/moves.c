#include "games/pool/moves.h"

#include "games/pool/variant.h"
#include "nimber/state.h"
#include "rules/call.h"

size_t nb_pool_kinds_allowed(const nb_tally *tally) {
    if (tally->distance == 0) return 0;
    return tally->pool->exact ? nb_pool_kinds_up_to(tally->pool, tally->distance)
                              : tally->pool->count;
}

nimber_status nb_pool_may_pick(const nb_tally *tally, size_t kind, nimber_call *call,
                               bool *is_legal) {
    const nb_pool *pool = tally->pool;
    *is_legal = nb_pool_is_movers(pool, kind, tally->taken) && nb_tally_left(tally, kind) > 0;
    if (!*is_legal || !nb_spec_has_allow(&pool->spec)) return NIMBER_OK;
    NB_TRY(nimber_poll(call));
    return nb_variant_allows(tally, nb_first_step(tally, kind), call, is_legal);
}

/* Returns true once no more are needed. */
static bool emit_pick(nb_tally *tally, size_t kind, nimber_call *call) {
    uint8_t label[NB_INTEGER_BYTES];
    size_t size = nb_encode_integer(label, (int64_t)nb_pool_kind(tally->pool, kind).item);
    nimber_bytes key = nb_tally_after(tally, kind);
    return nimber_emit_option(call, &(nimber_option){&key, 1, {label, size}, 0});
}

nimber_status nb_pool_emit_picks(nb_tally *tally, bool (*wanted)(void *data, uint64_t item),
                                 void *data, nimber_call *call) {
    const nb_pool *pool = tally->pool;
    size_t allowed = nb_pool_kinds_allowed(tally), places = pool->order ? pool->count : allowed;
    for (size_t place = 0; place < places; place++) {
        size_t kind = place, bit = pool->owner_bit;
        if (pool->order) kind = (size_t)pool->order[place >> bit] << bit | (place & bit);
        bool is_legal = false;
        if (kind < allowed) NB_TRY(nb_pool_may_pick(tally, kind, call, &is_legal));
        if (!is_legal || (wanted && !wanted(data, nb_pool_kind(pool, kind).item))) continue;
        if (emit_pick(tally, kind, call)) break;
    }
    return NIMBER_OK;
}

/* Only the picks of the packing can win, unless one reaches the target; see problem.h. */
static size_t kinds_that_may_win(const nb_tally *tally) {
    const nb_pool *pool = tally->pool;
    if (pool->exact || nb_pool_is_variant(pool)) return nb_pool_kinds_allowed(tally);
    uint64_t reserve = nb_tally_largest(tally, 0);
    return reserve < tally->distance ? nb_pool_kinds_up_to(pool, tally->distance - 1 - reserve)
                                     : nb_pool_kinds_allowed(tally);
}

/* A search needs only the game tree. So large picks come first, because they leave the smallest
   trees, and in a plain pool all the picks that reach the target are one option. */
static nimber_status emit_options(nb_tally *tally, nimber_call *call) {
    const nb_pool *pool = tally->pool;
    size_t kind = call->wants_winning ? kinds_that_may_win(tally) : nb_pool_kinds_allowed(tally);
    while (kind-- > 0) {
        bool is_legal;
        NB_TRY(nb_pool_may_pick(tally, kind, call, &is_legal));
        if (!is_legal) continue;
        bool ends = nb_pool_kind(pool, kind).item >= tally->distance && !nb_pool_is_variant(pool);
        nimber_bytes key =
            ends ? (nimber_bytes){(const uint8_t *)"", 0} : nb_tally_merged_after(tally, kind);
        if (nimber_emit(call, key.data, key.size)) break;
        if (ends) kind = nb_pool_kinds_up_to(pool, tally->distance - 1);
    }
    return NIMBER_OK;
}

nimber_status nb_pool_moves(void *self, nimber_bytes key, nimber_call *call) {
    nb_tally tally;
    NB_TRY(nb_tally_read(self, key, &tally));
    nimber_status status = nimber_wants_labels(call) ? nb_pool_emit_picks(&tally, NULL, NULL, call)
                                                     : emit_options(&tally, call);
    nb_tally_free(&tally);
    return status;
}

nimber_status nb_pool_moves_with_label(void *self, nimber_bytes key, nimber_bytes label,
                                       nimber_call *call) {
    int64_t item;
    if (!nb_read_integer(&label, &item)) return NIMBER_OK;
    nb_tally tally;
    NB_TRY(nb_tally_read(self, key, &tally));
    size_t kind = nb_pool_find(self, item, tally.taken);
    bool is_legal = false;
    nimber_status status = NIMBER_OK;
    if (kind < nb_pool_kinds_allowed(&tally))
        status = nb_pool_may_pick(&tally, kind, call, &is_legal);
    if (status == NIMBER_OK && is_legal) emit_pick(&tally, kind, call);
    nb_tally_free(&tally);
    return status;
}
