#include "games/pool/variant.h"

#include <inttypes.h>

#include "nimber/state.h"

typedef enum rule { ALLOW, RESULT } rule;

static nimber_status call_rule(const nimber_pool_spec *variant, rule which, int64_t total,
                               int64_t picks, nimber_call *call, nb_standing *standing) {
    bool is_so = false;
    nimber_outcome outcome = NIMBER_LOSS;
    nimber_status status =
        which == ALLOW ? variant->allow(variant->data, total, picks, call, &is_so)
                       : variant->result(variant->data, total, picks, call, &is_so, &outcome);
    NB_TRY(nimber_call_status(call));
    /* Passed on, "declined" or "paused" would be taken for the sweep's own word. */
    if (status != NIMBER_OK)
        return nimber_fail(
            call, status == NIMBER_DECLINED || status == NIMBER_PAUSED ? NIMBER_RULE : status,
            "%s returned \"%s\" at the total %" PRId64, which == ALLOW ? "allow" : "result",
            nimber_status_name(status), total);
    if ((unsigned)outcome > NIMBER_WIN)
        return nimber_fail(call, NIMBER_RULE,
                           "result gave %d, which is no outcome, at the total %" PRId64, outcome,
                           total);
    if (which == ALLOW)
        *standing = is_so ? NB_OPEN : NB_FORBIDDEN;
    else
        *standing = is_so ? (nb_standing)(NB_LOST + outcome) : NB_OPEN;
    return NIMBER_OK;
}

static nimber_status ask(const nb_pool *pool, rule which, uint64_t total, uint64_t picks,
                         nimber_call *call, nb_standing *standing) {
    *standing = NB_OPEN;
    if (which == ALLOW ? !pool->spec.allow : !pool->spec.result) return NIMBER_OK;
    if (total > INT64_MAX)
        return nb_fail_limit(pool->context, NIMBER_LIMIT_SIZE,
                             "the total of a pool with rules must fit in a 64-bit integer");
    uint8_t bytes[1 + 2 * NB_INTEGER_BYTES] = {(uint8_t)which};
    size_t size = 1 + nb_encode_integer(bytes + 1, (int64_t)total);
    size += nb_encode_integer(bytes + size, (int64_t)picks);
    uint64_t answer = nb_memo_find(pool->answers, (nimber_bytes){bytes, size});
    if (answer != 0) {
        *standing = (nb_standing)(answer - 1);
        return NIMBER_OK;
    }
    NB_TRY(call_rule(&pool->spec, which, (int64_t)total, (int64_t)picks, call, standing));
    return nb_memo_set(pool->answers, (nimber_bytes){bytes, size}, (uint64_t)*standing + 1);
}

nimber_status nb_variant_allows(const nb_pool *pool, uint64_t total, uint64_t picks,
                                nimber_call *call, bool *allowed) {
    nb_standing standing;
    nimber_status status = ask(pool, ALLOW, total, picks, call, &standing);
    *allowed = standing == NB_OPEN;
    return status;
}

nimber_status nb_standing_after(const nb_tally *tally, uint64_t sum, uint64_t picks,
                                nimber_call *call, nb_standing *standing) {
    NB_ASSERT(!tally->pool->exact || sum <= tally->distance);
    uint64_t total = nb_capped_sum(tally->total, sum);
    NB_TRY(ask(tally->pool, ALLOW, total, tally->taken + picks, call, standing));
    if (*standing == NB_OPEN)
        NB_TRY(ask(tally->pool, RESULT, total, tally->taken + picks, call, standing));
    if (*standing == NB_OPEN && sum >= tally->distance) *standing = NB_AT_TARGET;
    return NIMBER_OK;
}

nimber_status nb_variant_has_ended(const nb_tally *tally, nimber_call *call, bool *has_ended) {
    nb_standing standing;
    nimber_status status = ask(tally->pool, RESULT, tally->total, tally->taken, call, &standing);
    *has_ended = standing != NB_OPEN;
    return status;
}

nimber_status nb_variant_result(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                                nimber_outcome *outcome) {
    nb_tally tally;
    NB_TRY(nb_tally_read(self, key, &tally));
    nb_standing standing;
    nimber_status status = ask(self, RESULT, tally.total, tally.taken, call, &standing);
    nb_tally_free(&tally);
    *ended = standing != NB_OPEN;
    if (*ended) *outcome = (nimber_outcome)(standing - NB_LOST);
    return status;
}
