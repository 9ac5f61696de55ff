#include "binding/checks/audit.h"

#include <limits.h>
#include <math.h>

#include "binding/checks/leap.h"
#include "binding/checks/turns.h"

/* Tests beside those of the judge. */
enum { PURITY = 1 << (NB_TEST_BITS - 2), TURNS = 1 << (NB_TEST_BITS - 1) };

/* The allowances. The first covers a thousand states of a typical rule, in about 10 ms. */
enum { FIRST_FUEL = 3000000, PURITY_FUEL = 150000, LATER_FUEL = 500000, TURN_FUEL = 500000 };

/* A call costs at least NB_CALL_FUEL, so this is at most 1% of it. */
enum { FUEL_EARNED_PER_CALL = 1 };

/* The first calls of a rule are all repeated. Then the gaps widen to a mean of WIDEST_GAP. */
enum { FIRST_CALLS = 12, CALLS_PER_QUERY = 4, SPARE_CALLS = 64, WIDEST_GAP = 256 };

enum { MOST_SAMPLES = 64, KEPT_SAMPLES = 8, LONGEST_SAMPLE = 1 << 16 };

typedef struct sample {
    unsigned tests;
    nimber_buffer key, argument;
} sample;

static nimber_context *context_of(const nb_audit *audit) {
    return audit->meter.host->context;
}

static const char *title_of(const nb_audit *audit) {
    return nimber_game_title(audit->meter.game);
}

/* A fixed sequence, which keeps a sample from falling in step with a pattern in the game. */
static uint64_t draw_below(nb_audit *audit, uint64_t bound) {
    audit->seed = audit->seed * 1664525U + 1013904223U;
    return (audit->seed >> 8) % bound;
}

/* --- States to judge after the search --------------------------------------------------------- */

static void drop_samples(nb_audit *audit) {
    for (size_t i = 0; i < NB_COUNT(sample, audit->samples); i++) {
        nimber_buffer_free(&NB_ITEMS(sample, audit->samples)[i].key);
        nimber_buffer_free(&NB_ITEMS(sample, audit->samples)[i].argument);
    }
    nimber_buffer_free(&audit->samples);
    audit->offered = 0;
}

/* The first few are kept, and each of the others has the same chance of a place. */
static void offer(nb_audit *audit, unsigned tests, nimber_bytes key, nimber_bytes argument) {
    if (key.size > LONGEST_SAMPLE) return;
    uint64_t place = audit->offered++;
    if (place >= MOST_SAMPLES) place = KEPT_SAMPLES + draw_below(audit, place + 1 - KEPT_SAMPLES);
    if (place >= MOST_SAMPLES) return;
    nimber_buffer empty = {.context = context_of(audit)};
    if (place == NB_COUNT(sample, audit->samples))
        nimber_buffer_append(&audit->samples, &(sample){0, empty, empty}, sizeof(sample));
    if (place >= NB_COUNT(sample, audit->samples)) return;
    sample *kept = &NB_ITEMS(sample, audit->samples)[place];
    kept->tests = tests;
    kept->key.size = kept->argument.size = 0;
    nimber_buffer_append(&kept->key, key.data, key.size);
    if (argument.size > 0) nimber_buffer_append(&kept->argument, argument.data, argument.size);
}

/* --- Purity ----------------------------------------------------------------------------------- */

static nimber_status refuse_impure(nb_audit *audit, nb_lua_rule rule, nimber_bytes witness,
                                   bool is_by_chance) {
    nimber_buffer state = {.context = context_of(audit)};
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
                        nb_lua_rule_name(rule), title_of(audit), nimber_buffer_text(&state))
            : nb_refuse(&audit->refusals, 0, NIMBER_UNSUPPORTED,
                        "the %s rule of %s is not pure: it gives different answers for the state "
                        "%s. All that it depends on, such as whose turn it is, must be in the "
                        "state, and not in a counter, a clock or a variable that play changes",
                        nb_lua_rule_name(rule), title_of(audit), nimber_buffer_text(&state));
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
    /* Where calls are as costly as this, even a long search makes few of them. */
    if (answer->count >= MANY_OPTIONS) sampling->in_a_row /= 2;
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
        offer(audit, audit->relied_on, asked->key, (nimber_bytes){0});
    if (answer.has_sum && !audit->has_met_sum && nb_has_fields(asked->key))
        offer(audit, TURNS, asked->key, (nimber_bytes){0});
    audit->has_met_sum |= answer.has_sum;
    return NIMBER_OK;
}

static void earn(nb_audit *audit, int calls) {
    audit->later_fuel += (int64_t)calls * FUEL_EARNED_PER_CALL;
    audit->spare_calls += calls;
}

static void schedule(nb_audit *audit, nb_sampling *sampling) {
    enum { CALLS_PER_WIDENING = 4 };
    sampling->calls += (uint64_t)sampling->gap;
    earn(audit, sampling->gap);
    uint64_t mean = sampling->calls / CALLS_PER_WIDENING;
    sampling->gap = 1;
    if (sampling->in_a_row > 0)
        sampling->in_a_row--;
    else
        sampling->gap += (int)draw_below(audit, 2 * (mean < WIDEST_GAP ? mean : WIDEST_GAP) + 1);
    sampling->countdown = audit->is_trusted ? INT_MAX : sampling->gap;
}

/* Each query gets its first calls repeated too, as far as the calls so far can pay for that. */
static void start_a_run_of_calls(nb_audit *audit) {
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
    nimber_buffer key = {.context = context_of(audit)};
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

/* --- A round of checks ------------------------------------------------------------------------ */

typedef struct checking {
    nb_audit *audit;
    nimber_call *call;
    int64_t *account;
    int64_t fuel;
    double started;
    int countdowns[NB_RULE_RESULT];
    nb_judge judge;
} checking;

static bool go_on(void *data, const nimber_progress *progress) {
    (void)data;
    (void)progress;
    return true;
}

/* The limits in seconds and on memory of the query itself still hold within these. */
static const nimber_limits inner_limits = {.seconds = INFINITY,
                                           .memory = SIZE_MAX,
                                           .positions = UINT64_MAX,
                                           .depth = NIMBER_DEFAULT_DEPTH,
                                           .threads = 1,
                                           .no_shortcuts = true,
                                           .progress = go_on};

static void forget_twin(nb_audit *audit) {
    nb_twin_close(&audit->twin);
    nb_visits_free(&audit->visits);
}

/* During a round every call is due. */
static bool begin_round(checking *r, nb_audit *audit, nimber_call *call, int64_t *account,
                        int64_t fuel) {
    if (*account <= 0 || audit->is_out_of_time) return false;
    if (!audit->twin.game &&
        nb_twin_open(&audit->twin, audit->meter.game, &audit->meter, &inner_limits) != NIMBER_OK)
        return false;
    *r = (checking){audit, call, account, fuel, nimber_now()};
    r->judge = (nb_judge){.twin = &audit->twin,
                          .oracle = {NULL, &audit->meter, inner_limits},
                          .has_loses = audit->has_loses,
                          .counterexample.context = context_of(audit)};
    for (size_t i = 0; i < NB_RULE_RESULT; i++) {
        r->countdowns[i] = audit->of_rule[i].countdown;
        audit->of_rule[i].countdown = 0;
    }
    nb_meter_start(&audit->meter, fuel);
    return true;
}

/* States that the rules made up may have gone with what they wrote. */
static void recover_from_undoing(nb_audit *audit) {
    if (!audit->meter.has_undone) return;
    nimber_game_clear(audit->twin.game);
    nb_visits_free(&audit->visits);
    nb_probes_free(&audit->probes);
    audit->meter.has_undone = false;
}

/* The time is not the query's, so checks that have used up its limit leave it all of that. */
static nimber_status end_round(checking *r, nimber_status status) {
    nb_audit *audit = r->audit;
    const nb_judge *judge = &r->judge;
    recover_from_undoing(audit);
    *r->account -= r->fuel - nb_meter_stop(&audit->meter);
    for (size_t i = 0; i < NB_RULE_RESULT && !audit->is_impure; i++)
        audit->of_rule[i].countdown = r->countdowns[i];
    nimber_call_excuse(r->call, nimber_now() - r->started);
    audit->meter.host->has_cause &= status == NIMBER_CANCELLED;
    audit->is_out_of_time = status == NIMBER_LIMIT;
    if (audit->is_impure)
        status = nb_repeat_refusal(&audit->refusals, 0);
    else if (judge->failed)
        status =
            nb_refuse(&audit->refusals, judge->failed, NIMBER_RULE, "the %s%s of %s is wrong: %s%s",
                      judge->culprit, judge->failed & NB_MEASURES ? " rule" : "", title_of(audit),
                      nimber_buffer_text(&r->judge.counterexample),
                      judge->is_local ? ". That goes by the values of its options, so the "
                                        "mistake may also lie further on"
                                      : "");
    nimber_buffer_free(&r->judge.counterexample);
    if (audit->first_fuel <= 0 || audit->is_out_of_time) forget_twin(audit);
    return status;
}

/* --- The first checks ------------------------------------------------------------------------- */

/* Walks from ever larger states that lie between the position and the end of play. */
static nimber_status walk_after_leaps(nb_audit *audit, nb_walk *walk, nimber_bytes key,
                                      unsigned tests, bool *has_leapt) {
    enum { LEAST_MARGIN = 16, MOST_MARGIN = 1024, GROWTH = 8 };
    nimber_buffer near = {.context = context_of(audit)};
    nimber_status status = NIMBER_OK;
    bool goes_on = true;
    for (int64_t margin = LEAST_MARGIN; margin <= MOST_MARGIN && goes_on; margin *= GROWTH) {
        nimber_buffer_reset(&near);
        nimber_buffer_append(&near, key.data, key.size);
        goes_on = false;
        if (near.status == NIMBER_OK) status = nb_leap(&audit->twin, &near, margin, &goes_on);
        recover_from_undoing(audit);
        *has_leapt |= goes_on;
        if (goes_on && status == NIMBER_OK)
            status = nb_walk_from(walk, nb_buffer_bytes(&near), tests);
        goes_on &= status == NIMBER_OK && !walk->judge->failed;
    }
    nimber_buffer_free(&near);
    return status;
}

static nimber_status walk_from(checking *r, nimber_bytes key, unsigned tests, bool *is_settled) {
    enum { PATIENCE = FIRST_FUEL / 8 };
    nb_audit *audit = r->audit;
    nb_walk walk = {&r->judge, &audit->visits, PATIENCE};
    NB_TRY(nb_walk_from(&walk, key, tests));
    *is_settled = walk.has_judged_root;
    if (*is_settled || r->judge.failed || tests == PURITY) return NIMBER_OK;
    bool has_given_up = walk.has_given_up;
    bool has_leapt = false;
    NB_TRY(walk_after_leaps(audit, &walk, key, tests, &has_leapt));
    if (!has_given_up || r->judge.failed) return NIMBER_OK;
    /* The walk may now meet the states that those from the leaps have been through. */
    if (!has_leapt) walk.patience = FIRST_FUEL;
    NB_TRY(nb_walk_from(&walk, key, tests));
    *is_settled = walk.has_judged_root;
    return NIMBER_OK;
}

/* Checks that the time limit has cut short are made up for in a later query. But until they have
   passed, no fact may reach a store. */
static nimber_status check_first(nb_audit *audit, unsigned tests, nimber_bytes key,
                                 nimber_bytes argument, nimber_call *call, bool *is_settled) {
    int64_t *account = tests == PURITY ? &audit->purity_fuel : &audit->first_fuel;
    if (tests != PURITY && tests & ~audit->granted) audit->first_fuel = FIRST_FUEL;
    audit->granted |= tests;
    checking r;
    *is_settled = nb_is_visited(&audit->visits, key, tests);
    if (*is_settled || !begin_round(&r, audit, call, account, *account)) return NIMBER_OK;
    r.judge.argument = argument;
    nimber_status status = end_round(&r, walk_from(&r, key, tests, is_settled));
    return status == NIMBER_LIMIT && !nimber_is_saving(call) ? NIMBER_OK : status;
}

static nimber_status audit_query(void *self, const nimber_reliance *reliance, nimber_call *call) {
    nb_audit *audit = self;
    if (audit->meter.is_on) return NIMBER_OK;
    const nimber_rules *rules = nimber_game_rules(audit->meter.game, NULL);
    unsigned tests =
        rules->normalize || rules->split ? nb_measures_relied_on(audit->meter.game, reliance) : 0;
    bool is_settled;
    NB_TRY(nb_repeat_refusal(&audit->refusals, tests));
    if (nimber_is_saving(call))
        NB_TRY(check_first(audit, PURITY, reliance->key, (nimber_bytes){0}, call, &is_settled));
    if (tests != 0) {
        NB_TRY(check_first(audit, tests, reliance->key, (nimber_bytes){0}, call, &is_settled));
        if (!is_settled) audit->relied_on = tests;
        if (!is_settled) offer(audit, tests, reliance->key, (nimber_bytes){0});
    }
    start_a_run_of_calls(audit);
    audit->has_searched = true;
    return NIMBER_OK;
}

nimber_status nb_audit_closed_form(nb_audit *audit, unsigned tests, nimber_bytes key,
                                   nimber_bytes argument, nimber_call *call) {
    if (audit->is_trusted || audit->meter.is_on) return NIMBER_OK;
    bool is_settled;
    NB_TRY(nimber_pass_failure(call, nb_repeat_refusal(&audit->refusals, tests)));
    NB_TRY(nimber_pass_failure(call, check_first(audit, tests, key, argument, call, &is_settled)));
    earn(audit, 1);
    if (!is_settled || argument.size > 0) offer(audit, tests, key, argument);
    return NIMBER_OK;
}

/* --- The later checks ------------------------------------------------------------------------- */

static nimber_status check_turns(nb_audit *audit, nimber_bytes key, nimber_call *call) {
    enum { LEAST_CHARGE = TURN_FUEL / 256 };
    checking r;
    if (!begin_round(&r, audit, call, &audit->turn_fuel, TURN_FUEL)) return NIMBER_OK;
    nimber_buffer words = {.context = context_of(audit)};
    nimber_status status = end_round(&r, nb_find_turn(&audit->twin, key, &words));
    audit->turn_fuel -= LEAST_CHARGE;
    if (status == NIMBER_OK && words.size > 0)
        status = nb_refuse(
            &audit->refusals, audit->adding.size > 0 ? TURNS : 0, NIMBER_UNSUPPORTED,
            "the state of %s seems to hold whose turn it is: %s with every move, and decides which "
            "moves there are. In a sum each part would keep a turn of its own. Set partisan = true "
            "if the players have different moves, or partisan = false to allow the sum",
            title_of(audit), nimber_buffer_text(&words));
    nimber_buffer_free(&words);
    return status;
}

/* The game's own memo has most of the values. If it gains facts about states that the rules made up
   and have then lost, it must go. */
static nimber_status check_sample(nb_audit *audit, const sample *kept, nimber_call *call,
                                  bool *is_spoilt) {
    enum { LEAST_FUEL = 50000, SHARES = 8 };
    nimber_game *game = nimber_call_game(call);
    int64_t fuel = audit->later_fuel / SHARES;
    checking r;
    if (!begin_round(&r, audit, call, &audit->later_fuel, fuel > LEAST_FUEL ? fuel : LEAST_FUEL))
        return NIMBER_OK;
    uint64_t known = nimber_game_stats(game).positions;
    r.judge.is_local = true;
    r.judge.argument = nimber_buffer_bytes(&kept->argument);
    r.judge.oracle.game = game;
    r.judge.oracle.limits.no_shortcuts = !(kept->tests & NB_CLOSED_FORMS);
    nimber_status status = nb_judge_state(&r.judge, nb_buffer_bytes(&kept->key), kept->tests);
    *is_spoilt |= audit->meter.has_undone && nimber_game_stats(game).positions != known;
    if (r.judge.failed & (NB_MEASURES | NB_CLAIMED_OUTCOME | NB_CLAIMED_GRUNDY))
        audit->refusals.taints_stores = true;
    return end_round(&r, nb_stop_among(context_of(audit), status));
}

static nimber_status check_later(nb_audit *audit, nimber_call *call, bool *is_spoilt) {
    nimber_status status = NIMBER_OK;
    if (audit->adding.size > 0) status = check_turns(audit, audit->adding, call);
    for (size_t i = 0; i < NB_COUNT(sample, audit->samples) && status == NIMBER_OK; i++) {
        const sample *kept = &NB_ITEMS(sample, audit->samples)[i];
        if (kept->key.size == 0) continue;
        status = kept->tests == TURNS ? check_turns(audit, nb_buffer_bytes(&kept->key), call)
                                      : check_sample(audit, kept, call, is_spoilt);
    }
    return status == NIMBER_LIMIT ? NIMBER_OK : status;
}

/* Forgets all but the refusals. */
static void clear_game(nb_audit *audit, nimber_game *game) {
    nb_refusals refusals = audit->refusals;
    bool is_impure = audit->is_impure;
    audit->refusals.all = (nimber_buffer){.context = context_of(audit)};
    nimber_game_clear(game);
    audit->refusals = (nb_refusals){refusals.all};
    audit->is_impure = is_impure;
}

static nimber_status review_query(void *self, nimber_status status, nimber_call *call) {
    nb_audit *audit = self;
    if (audit->meter.is_on) return status;
    bool is_spoilt = false;
    if (status == NIMBER_OK && !audit->refusals.is_new)
        status = check_later(audit, call, &is_spoilt);
    audit->is_out_of_time = false;
    if (status == NIMBER_PAUSED && !audit->refusals.is_new) return status;
    if (audit->offered > 0) drop_samples(audit);
    audit->relied_on = 0;
    audit->has_met_sum = audit->turn_fuel <= 0;
    bool is_refused = audit->refusals.is_new;
    if (audit->refusals.taints_stores) nb_save_refusal(&audit->refusals, call);
    /* To refuse a sum casts no doubt on what is known of the game. */
    if (is_spoilt || (is_refused && (audit->adding.size == 0 || audit->is_impure)))
        clear_game(audit, nimber_call_game(call));
    audit->refusals.is_new = false;
    nimber_status latest = is_refused ? nb_repeat_refusal(&audit->refusals, UINT_MAX) : NIMBER_OK;
    return latest != NIMBER_OK ? latest : status;
}

/* Rules run only within a query about their game, so this asks the least of them, and the check
   comes in its review. Any other failure of that query is left for a real one to meet. */
static nimber_status admit_to_sum(void *self, nimber_bytes key, nimber_call *call) {
    nb_audit *audit = self;
    if (!nb_has_fields(key) || audit->meter.is_on || audit->adding.size > 0) return NIMBER_OK;
    if (audit->turn_fuel <= 0 && nb_repeat_refusal(&audit->refusals, TURNS) == NIMBER_OK)
        return NIMBER_OK;
    nimber_position *position;
    NB_TRY(nimber_position_of_key(nimber_call_game(call), key, &position));
    audit->adding = key;
    nimber_status status = nimber_limits_in_force(position, NULL, &(nimber_limits){0});
    audit->adding = (nimber_bytes){0};
    nimber_position_release(position);
    return status == NIMBER_CANCELLED ? status : nb_repeat_refusal(&audit->refusals, TURNS);
}

/* --- Setting up ------------------------------------------------------------------------------- */

/* A rule that clears its own game during a check must not free what the check is using. */
void nb_audit_clear(nb_audit *audit) {
    if (audit->meter.is_on) return;
    nimber_buffer empty = {.context = audit->samples.context};
    forget_twin(audit);
    drop_samples(audit);
    nb_probes_free(&audit->probes);
    nimber_buffer_free(&audit->refusals.all);
    *audit = (nb_audit){.meter = audit->meter,
                        .is_trusted = audit->is_trusted,
                        .may_hold_turn = audit->may_hold_turn,
                        .has_loses = audit->has_loses,
                        .refusals.all = empty,
                        .spare_calls = (int64_t)SPARE_CALLS * 2 * WIDEST_GAP,
                        .purity_fuel = PURITY_FUEL,
                        .later_fuel = LATER_FUEL,
                        .turn_fuel = audit->may_hold_turn ? TURN_FUEL : 0,
                        .visits.slots = empty,
                        .samples = empty,
                        .adding = audit->adding};
    for (size_t i = 0; i < NB_RULE_RESULT; i++)
        audit->of_rule[i] = (nb_sampling){.countdown = 1, .gap = 1, .in_a_row = FIRST_CALLS - 1};
}

void nb_audit_init(nb_audit *audit, nb_lua_host *host, nimber_rules *rules) {
    audit->meter.host = host;
    audit->samples.context = audit->visits.slots.context = host->context;
    audit->refusals.all.context = host->context;
    audit->may_hold_turn &= !audit->is_trusted;
    nb_audit_clear(audit);
    rules->review = review_query;
    rules->restore = nb_restore_refusal;
    rules->audit = audit->is_trusted ? NULL : audit_query;
    rules->admit_to_sum = audit->may_hold_turn ? admit_to_sum : NULL;
}
