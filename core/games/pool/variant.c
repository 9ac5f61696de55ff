#include "games/pool/variant.h"

#include <inttypes.h>

#include "nimber/state.h"

typedef enum rule { ALLOW, RESULT } rule;

/* What a rule is told. Only `allow` has a pick, and an item of 0 is none. */
typedef struct arguments {
    uint64_t total, picks, pick, last;
} arguments;

static nimber_status call_rule(const nimber_pool_spec *spec, rule which, arguments given,
                               nimber_call *call, nb_standing *standing) {
    int64_t total = (int64_t)given.total, picks = (int64_t)given.picks, last = (int64_t)given.last;
    bool is_so = false;
    nimber_outcome outcome = NIMBER_LOSS;
    nimber_status status;
    if (which == ALLOW)
        status = spec->allow ? spec->allow(spec->data, total, picks, call, &is_so)
                             : spec->allow_pick(spec->data, total, picks, (int64_t)given.pick,
                                                spec->ignores_last ? 0 : last, call, &is_so);
    else
        status = spec->result
                     ? spec->result(spec->data, total, picks, call, &is_so, &outcome)
                     : spec->result_after(spec->data, total, picks, last, call, &is_so, &outcome);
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

static nimber_status ask(const nb_pool *pool, rule which, arguments given, nimber_call *call,
                         nb_standing *standing) {
    const nimber_pool_spec *spec = &pool->spec;
    *standing = NB_OPEN;
    if (which == ALLOW ? !nb_spec_has_allow(spec) : !nb_spec_has_result(spec)) return NIMBER_OK;
    if (given.total > INT64_MAX)
        return nb_fail_limit(pool->context, NIMBER_LIMIT_SIZE,
                             "the total of a pool with rules must fit in a 64-bit integer");
    if (which == ALLOW ? !spec->allow : !spec->result)
        return call_rule(spec, which, given, call, standing);
    uint8_t bytes[1 + 2 * NB_INTEGER_BYTES] = {(uint8_t)which};
    size_t size = 1 + nb_encode_integer(bytes + 1, (int64_t)given.total);
    size += nb_encode_integer(bytes + size, (int64_t)given.picks);
    uint64_t answer = nb_memo_find(pool->answers, (nimber_bytes){bytes, size});
    if (answer != 0) {
        *standing = (nb_standing)(answer - 1);
        return NIMBER_OK;
    }
    NB_TRY(call_rule(spec, which, given, call, standing));
    return nb_memo_set(pool->answers, (nimber_bytes){bytes, size}, (uint64_t)*standing + 1);
}

/* Of the position that the tally and so many more picks make, the last of them being `last`. */
static arguments arguments_at(const nb_tally *tally, uint64_t sum, uint64_t picks, size_t last) {
    return (arguments){.total = nb_capped_sum(tally->total, sum),
                       .picks = tally->taken + picks,
                       .last = last > 0 ? nb_pool_kind(tally->pool, last - 1).item : 0};
}

nimber_status nb_variant_allows(const nb_tally *tally, nb_step step, nimber_call *call,
                                bool *allowed) {
    NB_ASSERT(!tally->pool->exact || step.sum <= tally->distance);
    arguments given = arguments_at(tally, step.sum, step.picks, step.last);
    given.pick = nb_pool_kind(tally->pool, step.kind).item;
    nb_standing standing = NB_FORBIDDEN;
    if (nb_pool_is_movers(tally->pool, step.kind, given.picks - 1))
        NB_TRY(ask(tally->pool, ALLOW, given, call, &standing));
    *allowed = standing == NB_OPEN;
    return NIMBER_OK;
}

nimber_status nb_standing_if_allowed(const nb_tally *tally, nb_step step, nimber_call *call,
                                     nb_standing *standing) {
    arguments given = arguments_at(tally, step.sum, step.picks, step.kind + 1);
    NB_TRY(ask(tally->pool, RESULT, given, call, standing));
    if (*standing == NB_OPEN && step.sum >= tally->distance) *standing = NB_AT_TARGET;
    return NIMBER_OK;
}

nimber_status nb_standing_after(const nb_tally *tally, nb_step step, nimber_call *call,
                                nb_standing *standing) {
    bool allowed;
    *standing = NB_FORBIDDEN;
    NB_TRY(nb_variant_allows(tally, step, call, &allowed));
    return allowed ? nb_standing_if_allowed(tally, step, call, standing) : NIMBER_OK;
}

static nimber_status ask_result(const nb_tally *tally, nimber_call *call, nb_standing *standing) {
    return ask(tally->pool, RESULT, arguments_at(tally, 0, 0, tally->last), call, standing);
}

nimber_status nb_variant_has_ended(const nb_tally *tally, nimber_call *call, bool *has_ended) {
    nb_standing standing;
    nimber_status status = ask_result(tally, call, &standing);
    *has_ended = standing != NB_OPEN;
    return status;
}

nimber_status nb_variant_result(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                                nimber_outcome *outcome) {
    nb_tally tally;
    NB_TRY(nb_tally_read(self, key, &tally));
    nb_standing standing;
    nimber_status status = ask_result(&tally, call, &standing);
    nb_tally_free(&tally);
    *ended = standing != NB_OPEN;
    if (*ended) *outcome = (nimber_outcome)(standing - NB_LOST);
    return status;
}
