#include "binding/checks/calls.h"

#include <limits.h>

#include "binding/checks/turns.h"

/* A call costs at least NB_CALL_FUEL, so the later checks take at most 0.5% of the time. */
enum { CALLS_PER_FUEL = 2 };

/* The first calls of a rule are all repeated. Then the gaps widen to a mean of WIDEST_GAP. */
enum { FIRST_CALLS = 12, CALLS_PER_QUERY = 4, SPARE_CALLS = 64, WIDEST_GAP = 512 };

static nimber_status refuse_impure(nb_audit *audit, nb_lua_rule rule, nimber_bytes witness,
                                   bool is_by_chance) {
    nimber_buffer state = {.context = nb_audit_context(audit)};
    nb_print_state(&state, witness);
    audit->is_impure = true;
    audit->refusals.taints_stores = audit->has_searched;
    audit->meter.fuel = 0;
    for (size_t i = 0; i < NB_RULE_RESULT; i++) audit->of_rule[i].countdown = 0;
    nimber_status status =
        is_by_chance
            ? nb_refuse(&audit->refusals, 0, NIMBER_UNSUPPORTED,
                        "chance is not supported: the %s rule of %s uses math.random, and gives "
                        "different answers for the state %s. It may only shuffle the order of its "
                        "moves",
                        nb_lua_rule_name(rule), nimber_game_title(audit->meter.game),
                        nimber_buffer_text(&state))
            : nb_refuse(&audit->refusals, 0, NIMBER_UNSUPPORTED,
                        "the %s rule of %s is not pure: it gives different answers for the state "
                        "%s. All that it depends on, such as whose turn it is, must be in the "
                        "state, and not in a counter, a clock or a variable that play changes",
                        nb_lua_rule_name(rule), nimber_game_title(audit->meter.game),
                        nimber_buffer_text(&state));
    nimber_buffer_free(&state);
    return status;
}

/* The first few calls are run often enough to catch a coin. After that the many calls do it. */
static nimber_status check_chance(nb_audit *audit, const nb_ask *asked, nimber_call *call) {
    enum { EARLY_CALLS = 256, MANY_RUNS = 64, FEW_RUNS = 2, MOST_OPTIONS = 1 << 20 };
    bool is_early = audit->random_calls < EARLY_CALLS;
    nimber_bytes witness = {0};
    audit->random_calls += is_early;
    NB_TRY(nb_compare_runs(asked, call, is_early ? MANY_RUNS : FEW_RUNS, MOST_OPTIONS, &witness));
    return witness.size > 0 ? refuse_impure(audit, asked->rule, witness, true) : NIMBER_OK;
}

static nimber_status check_purity(nb_audit *audit, const nb_ask *asked, nimber_call *call,
                                  const nb_answer *answer) {
    enum { EARLY_CALLS = 8, MANY_TIMES = 4, MANY_OPTIONS = 64 };
    if (nb_has_repeated(&audit->probes, asked, answer)) return NIMBER_OK;
    nb_sampling *sampling = &audit->of_rule[asked->rule - NB_RULE_MOVES];
    bool is_early = sampling->repeated++ < EARLY_CALLS && answer->count < MANY_OPTIONS;
    /* Where calls are as costly as this, a long search makes few, so the gaps widen sooner. */
    if (answer->count >= MANY_OPTIONS) {
        sampling->in_a_row /= 2;
        sampling->calls += answer->count;
    }
    nimber_bytes witness = {0};
    NB_TRY(nb_repeat(asked, call, answer, is_early ? MANY_TIMES : 1, &witness));
    if (witness.size == 0) NB_TRY(nb_probe(&audit->probes, asked, call, answer, &witness));
    return witness.size > 0 ? refuse_impure(audit, asked->rule, witness, false) : NIMBER_OK;
}

static nimber_status run_and_repeat(nb_audit *audit, const nb_ask *asked, nimber_call *call,
                                    bool is_repeated) {
    nb_lua_host *host = audit->meter.host;
    uint64_t chance = *host->chance;
    nb_answer answer = {0};
    NB_TRY(is_repeated ? nb_observe(asked, call, &answer)
                       : nimber_pass_failure(call, asked->run(asked->runner, asked, call)));
    if (chance != *host->chance) NB_TRY(check_chance(audit, asked, call));
    if (!is_repeated) return NIMBER_OK;
    NB_TRY(check_purity(audit, asked, call, &answer));
    host->has_cause = false; /* of an error in a repetition, which has been passed over */
    if (audit->meter.is_on) return NIMBER_OK;
    bool is_reduction = asked->rule == NB_RULE_NORMALIZE || asked->rule == NB_RULE_SPLIT;
    if (is_reduction && audit->relied_on && !nb_is_same_state(asked, &answer))
        nb_samples_offer(&audit->samples, audit->relied_on, asked->key, (nimber_bytes){0});
    if (answer.has_sum && !audit->has_met_sum && nb_has_fields(asked->key))
        nb_samples_offer(&audit->samples, NB_TURNS, asked->key, (nimber_bytes){0});
    audit->has_met_sum |= answer.has_sum;
    return NIMBER_OK;
}

void nb_earn(nb_audit *audit, int calls) {
    audit->later_fuel += (calls + CALLS_PER_FUEL - 1) / CALLS_PER_FUEL;
    audit->spare_calls += calls;
}

void nb_start_sampling(nb_audit *audit) {
    audit->spare_calls = (int64_t)SPARE_CALLS * 2 * WIDEST_GAP;
    for (size_t i = 0; i < NB_RULE_RESULT; i++)
        audit->of_rule[i] = (nb_sampling){.countdown = 1, .gap = 1, .in_a_row = FIRST_CALLS - 1};
}

static void schedule(nb_audit *audit, nb_sampling *sampling) {
    enum { CALLS_PER_WIDENING = 4 };
    sampling->calls += (uint64_t)sampling->gap;
    nb_earn(audit, sampling->gap);
    uint64_t mean = sampling->calls / CALLS_PER_WIDENING;
    sampling->gap = 1;
    if (sampling->in_a_row > 0)
        sampling->in_a_row--;
    else
        sampling->gap +=
            (int)nb_draw_below(&audit->seed, 2 * (mean < WIDEST_GAP ? mean : WIDEST_GAP) + 1);
    sampling->countdown = audit->is_trusted ? INT_MAX : sampling->gap;
}

void nb_sample_next_calls(nb_audit *audit) {
    for (size_t i = 0; i < NB_RULE_RESULT && audit->spare_calls > 0; i++) {
        nb_sampling *sampling = &audit->of_rule[i];
        if (sampling->in_a_row > 0) continue;
        audit->spare_calls -= (int64_t)CALLS_PER_QUERY * 2 * WIDEST_GAP;
        sampling->gap -= sampling->countdown - 1;
        sampling->countdown = 1;
        sampling->in_a_row = CALLS_PER_QUERY - 1;
    }
}

static nimber_status run_due_call(nb_audit *audit, const nb_ask *asked, nimber_call *call) {
    enum { FIRST_CALLS_IN_CHECKS = 64 };
    nb_sampling *sampling = &audit->of_rule[asked->rule - NB_RULE_MOVES];
    sampling->countdown = 0;
    if (audit->is_impure) {
        nimber_status status = nb_repeat_refusal(&audit->refusals, 0);
        return status != NIMBER_OK ? status : nimber_fail(call, NIMBER_RULE, "a rule is not pure");
    }
    if (!audit->meter.is_on) {
        schedule(audit, sampling);
        return run_and_repeat(audit, asked, call, !audit->is_trusted);
    }
    bool is_repeated = sampling->repeated_in_checks < FIRST_CALLS_IN_CHECKS;
    sampling->repeated_in_checks += is_repeated;
    NB_TRY(nb_meter_enter(&audit->meter, call));
    nimber_status status =
        nimber_pass_failure(call, run_and_repeat(audit, asked, call, is_repeated));
    return nb_meter_leave(&audit->meter, call, status);
}

static nimber_status with_key(nb_audit *audit, nb_ask asked, nimber_call *call,
                              nimber_status (*action)(nb_audit *, const nb_ask *, nimber_call *)) {
    nimber_buffer key = {.context = nb_audit_context(audit)};
    if (asked.key.size == 0) {
        nimber_write_words(&key, nimber_batch_of(call)->state);
        asked.key = nb_buffer_bytes(&key);
    }
    nimber_status status = key.status == NIMBER_OK ? action(audit, &asked, call) : key.status;
    if (key.data) nimber_buffer_free(&key);
    return nimber_pass_failure(call, status);
}

nimber_status nb_audit_call(nb_audit *audit, nb_ask asked, nimber_call *call) {
    return with_key(audit, asked, call, run_due_call);
}

nimber_status nb_audit_chance(nb_audit *audit, nb_ask asked, nimber_call *call) {
    return with_key(audit, asked, call, check_chance);
}
