#include "binding/checks/audit.h"

#include <limits.h>
#include <math.h>

#include "binding/checks/leap.h"
#include "binding/checks/turns.h"

/* The allowances. The first covers a thousand states of a typical rule, in about 20 ms. */
enum { FIRST_FUEL = 3000000, PURITY_FUEL = 150000, LATER_FUEL = 300000, TURN_FUEL = 500000 };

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
                          .counterexample.context = nb_audit_context(audit)};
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
        status = nb_refuse(
            &audit->refusals, judge->failed, NIMBER_RULE, "the %s%s of %s is wrong: %s%s",
            judge->culprit, judge->failed & NB_MEASURES ? " rule" : "",
            nimber_game_title(audit->meter.game), nimber_buffer_text(&r->judge.counterexample),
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
                                      unsigned tests) {
    enum { LEAST_MARGIN = 16, MOST_MARGIN = 1024, GROWTH = 8 };
    nimber_buffer near = {.context = nb_audit_context(audit)};
    nimber_status status = NIMBER_OK;
    bool goes_on = true;
    for (int64_t margin = LEAST_MARGIN; margin <= MOST_MARGIN && goes_on; margin *= GROWTH) {
        nb_buffer_reset(&near);
        nimber_buffer_append(&near, key.data, key.size);
        goes_on = false;
        if (near.status == NIMBER_OK) status = nb_leap(&audit->twin, &near, margin, &goes_on);
        recover_from_undoing(audit);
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
    if (*is_settled || r->judge.failed || tests == NB_PURITY) return NIMBER_OK;
    bool has_given_up = walk.has_given_up;
    NB_TRY(walk_after_leaps(audit, &walk, key, tests));
    if (!has_given_up || r->judge.failed) return NIMBER_OK;
    /* The walk may now meet the states that those from the leaps have been through. */
    walk.patience = FIRST_FUEL;
    NB_TRY(nb_walk_from(&walk, key, tests));
    *is_settled = walk.has_judged_root;
    return NIMBER_OK;
}

/* Checks that the time limit has cut short are made up for in a later query. But until they have
   passed, no fact may reach a store. */
static nimber_status check_first(nb_audit *audit, unsigned tests, nimber_bytes key,
                                 nimber_bytes argument, nimber_call *call, bool *is_settled) {
    int64_t *account = tests == NB_PURITY ? &audit->purity_fuel : &audit->first_fuel;
    if (tests != NB_PURITY && tests & ~audit->granted) audit->first_fuel = FIRST_FUEL;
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
        NB_TRY(check_first(audit, NB_PURITY, reliance->key, (nimber_bytes){0}, call, &is_settled));
    if (tests != 0) {
        NB_TRY(check_first(audit, tests, reliance->key, (nimber_bytes){0}, call, &is_settled));
        if (!is_settled) audit->relied_on = tests;
        if (!is_settled) nb_samples_offer(&audit->samples, tests, reliance->key, (nimber_bytes){0});
    }
    nb_sample_next_calls(audit);
    audit->has_searched = true;
    return NIMBER_OK;
}

nimber_status nb_audit_closed_form(nb_audit *audit, unsigned tests, nimber_bytes key,
                                   nimber_bytes argument, nimber_call *call) {
    if (audit->is_trusted || audit->meter.is_on) return NIMBER_OK;
    bool is_settled;
    NB_TRY(nimber_pass_failure(call, nb_repeat_refusal(&audit->refusals, tests)));
    NB_TRY(nimber_pass_failure(call, check_first(audit, tests, key, argument, call, &is_settled)));
    nb_earn(audit, 1);
    if (!is_settled || argument.size > 0) nb_samples_offer(&audit->samples, tests, key, argument);
    return NIMBER_OK;
}

/* --- The later checks ------------------------------------------------------------------------- */

static nimber_status check_turns(nb_audit *audit, nimber_bytes key, nimber_call *call) {
    enum { LEAST_CHARGE = TURN_FUEL / 256 };
    checking r;
    if (!begin_round(&r, audit, call, &audit->turn_fuel, TURN_FUEL)) return NIMBER_OK;
    nimber_buffer words = {.context = nb_audit_context(audit)};
    nimber_status status = end_round(&r, nb_find_turn(&audit->twin, key, &words));
    audit->turn_fuel -= LEAST_CHARGE;
    if (status == NIMBER_OK && words.size > 0)
        status = nb_refuse(
            &audit->refusals, audit->adding.size > 0 ? NB_TURNS : 0, NIMBER_UNSUPPORTED,
            "the state of %s seems to hold whose turn it is: %s with every move, and decides which "
            "moves there are. In a sum each part would keep a turn of its own. Set partisan = true "
            "if the players have different moves, or partisan = false to allow the sum",
            nimber_game_title(audit->meter.game), nimber_buffer_text(&words));
    nimber_buffer_free(&words);
    return status;
}

/* Each sample gets a share of what is left. */
static nimber_status judge_samples(checking *r) {
    enum { LEAST_FUEL = 50000, SHARES = 8 };
    nb_meter *meter = &r->audit->meter;
    const nimber_buffer *kept = &r->audit->samples.kept;
    int64_t left = r->fuel;
    nimber_status status = NIMBER_OK;
    for (size_t i = 0; i < NB_COUNT(nb_sample, *kept) && left > 0 && status == NIMBER_OK; i++) {
        const nb_sample *sample = &NB_ITEMS(nb_sample, *kept)[i];
        if (r->judge.failed || r->audit->is_impure || meter->has_undone) break;
        if (sample->tests == NB_TURNS || sample->key.size == 0) continue;
        left -= meter->fuel = left / SHARES > LEAST_FUEL ? left / SHARES : LEAST_FUEL;
        r->judge.argument = nimber_buffer_bytes(&sample->argument);
        r->judge.oracle.limits.no_shortcuts = !(sample->tests & NB_CLOSED_FORMS);
        status = nb_stop_among(
            kept->context, nb_judge_state(&r->judge, nb_buffer_bytes(&sample->key), sample->tests));
        left += meter->fuel;
    }
    meter->fuel = left;
    return status;
}

/* The game's own memo has most of the values. If it gains facts about states that the rules made up
   and have then lost, it is spoilt. */
static nimber_status check_samples(nb_audit *audit, nimber_call *call, bool *is_spoilt) {
    nimber_game *game = nimber_call_game(call);
    checking r;
    if (!begin_round(&r, audit, call, &audit->later_fuel, audit->later_fuel)) return NIMBER_OK;
    uint64_t known = nimber_game_stats(game).positions;
    r.judge.is_local = true;
    r.judge.oracle.game = game;
    nimber_status status = judge_samples(&r);
    *is_spoilt = audit->meter.has_undone && nimber_game_stats(game).positions != known;
    if (r.judge.failed & (NB_MEASURES | NB_CLAIMED_OUTCOME | NB_CLAIMED_GRUNDY))
        audit->refusals.taints_stores = true;
    return end_round(&r, status);
}

static nimber_status check_later(nb_audit *audit, nimber_call *call, bool *is_spoilt) {
    nimber_bytes in_sum = audit->adding;
    bool has_values = false;
    for (size_t i = 0; i < NB_COUNT(nb_sample, audit->samples.kept); i++) {
        const nb_sample *sample = &NB_ITEMS(nb_sample, audit->samples.kept)[i];
        has_values |= sample->tests != NB_TURNS;
        if (sample->tests == NB_TURNS && in_sum.size == 0) in_sum = nb_buffer_bytes(&sample->key);
    }
    nimber_status status = in_sum.size > 0 ? check_turns(audit, in_sum, call) : NIMBER_OK;
    if (status == NIMBER_OK && has_values) status = check_samples(audit, call, is_spoilt);
    return status == NIMBER_LIMIT ? NIMBER_OK : status;
}

/* Forgets all but the refusals. */
static void clear_game(nb_audit *audit, nimber_game *game) {
    nb_refusals refusals = audit->refusals;
    bool is_impure = audit->is_impure;
    audit->refusals.all = (nimber_buffer){.context = nb_audit_context(audit)};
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
    nb_samples_drop(&audit->samples);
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
    if (audit->turn_fuel <= 0 && nb_repeat_refusal(&audit->refusals, NB_TURNS) == NIMBER_OK)
        return NIMBER_OK;
    nimber_position *position;
    NB_TRY(nimber_position_of_key(nimber_call_game(call), key, &position));
    audit->adding = key;
    nimber_status status = nimber_limits_in_force(position, NULL, &(nimber_limits){0});
    audit->adding = (nimber_bytes){0};
    nimber_position_release(position);
    return status == NIMBER_CANCELLED ? status : nb_repeat_refusal(&audit->refusals, NB_TURNS);
}

/* --- Setting up ------------------------------------------------------------------------------- */

/* A rule that clears its own game during a check must not free what the check is using. */
void nb_audit_clear(nb_audit *audit) {
    if (audit->meter.is_on) return;
    nimber_buffer empty = {.context = audit->samples.kept.context};
    forget_twin(audit);
    nb_samples_drop(&audit->samples);
    nb_probes_free(&audit->probes);
    nimber_buffer_free(&audit->refusals.all);
    *audit = (nb_audit){.meter = audit->meter,
                        .is_trusted = audit->is_trusted,
                        .may_hold_turn = audit->may_hold_turn,
                        .has_loses = audit->has_loses,
                        .refusals.all = empty,
                        .purity_fuel = PURITY_FUEL,
                        .later_fuel = LATER_FUEL,
                        .turn_fuel = audit->may_hold_turn ? TURN_FUEL : 0,
                        .visits.slots = empty,
                        .samples.kept = empty,
                        .adding = audit->adding};
    nb_start_sampling(audit);
}

void nb_audit_init(nb_audit *audit, nb_lua_host *host, nimber_rules *rules) {
    audit->meter.host = host;
    audit->samples.kept.context = audit->visits.slots.context = host->context;
    audit->refusals.all.context = host->context;
    audit->may_hold_turn &= !audit->is_trusted;
    nb_audit_clear(audit);
    rules->review = review_query;
    rules->restore = nb_restore_refusal;
    rules->audit = audit->is_trusted ? NULL : audit_query;
    rules->admit_to_sum = audit->may_hold_turn ? admit_to_sum : NULL;
}
