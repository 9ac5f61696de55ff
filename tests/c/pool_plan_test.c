/* The cost model's choice of method, and the count of work. */
#include "check.h"
#include "games/pool/plan.h"
#include "nimber.h"
#include "rules/call.h"

static nimber_context *context;

typedef enum method { SUBSETS, TOTALS, SEARCH, REFUSED } method;

/* The sweep by totals has a layer for each total, and the other a layer for each number of picks.
 */
static method method_of(const nb_sweep *sweep) {
    return !sweep ? SEARCH : sweep->layer_count == sweep->horizon + 1 ? TOTALS : SUBSETS;
}

/* For who wins the start. */
static method choose(nimber_pool_spec spec, nimber_limits limits, uint64_t *head_start) {
    nimber_game *game;
    if (!CHECK_EQUAL(nimber_pool_new(context, &spec, &game), NIMBER_OK)) return REFUSED;
    nb_query query;
    if (limits.memory == 0) limits.memory = (size_t)1 << 31;
    nb_query_begin(&query, context, &limits);
    nimber_call call = nb_call_of(game, &query);
    nb_tally start = {.pool = game->self, .distance = (uint64_t)spec.target};
    nb_pool_problem problem;
    if (spec.allow)
        nb_problem_of_position(&start, &(nimber_question){0}, &call, &problem);
    else
        CHECK(nb_problem_of_packing(&start, false, &call, &problem));
    nb_plan plan;
    method chosen = nb_pool_plan(&problem, &plan) == NIMBER_OK ? method_of(plan.sweep) : REFUSED;
    if (head_start) *head_start = plan.head_start;
    nb_sweep_free(plan.sweep);
    nb_query_end(&query);
    nimber_game_release(game);
    return chosen;
}

static method plain(size_t count, int64_t target, int64_t copies) {
    return choose((nimber_pool_spec){NULL, count, target, copies}, (nimber_limits){0}, NULL);
}

static void the_cheapest_method_that_fits_is_taken(void) {
    CHECK_EQUAL(plain(20, 150, 1), SUBSETS);
    CHECK_EQUAL(plain(34, 440, 1), SUBSETS);
    CHECK_EQUAL(plain(45, 240, 1), TOTALS);
    CHECK_EQUAL(plain(10, 150, 4), TOTALS);
    CHECK_EQUAL(plain(1000, 2100, 1), SEARCH);
    CHECK_EQUAL(plain(20, 4000, 5000), SEARCH);
    CHECK_EQUAL(plain(45, 700, 1), REFUSED);
    CHECK_EQUAL(plain(300, 20000, 4), REFUSED);
    CHECK_EQUAL(nimber_context_bytes(context), 0);
}

static void large_items_rule_out_the_sweep_by_totals(void) {
    int64_t items[70];
    for (int64_t i = 0; i < 70; i++) items[i] = (i + 1) * 1000003 + i * i;
    CHECK_EQUAL(choose((nimber_pool_spec){items, 32, 300000000}, (nimber_limits){0}, NULL),
                SUBSETS);
    CHECK_EQUAL(choose((nimber_pool_spec){items, 70, 150000000}, (nimber_limits){0}, NULL), SEARCH);
}

static void limits_change_the_choice(void) {
    nimber_pool_spec hard = {.count = 36, .target = 490}, brief = {.count = 45, .target = 240};
    CHECK_EQUAL(choose(hard, (nimber_limits){.memory = 100 << 20}, NULL), REFUSED);
    CHECK_EQUAL(choose(hard, (nimber_limits){.positions = 1000}, NULL), SUBSETS);
    CHECK_EQUAL(choose(brief, (nimber_limits){.memory = 100 << 20}, NULL), SEARCH);
    CHECK_EQUAL(choose(brief, (nimber_limits){.positions = 1000}, NULL), SEARCH);
}

static void only_a_short_game_gives_the_search_a_head_start(void) {
    uint64_t head_start = 0;
    choose((nimber_pool_spec){.count = 45, .target = 240}, (nimber_limits){0}, &head_start);
    CHECK(head_start > 1000);
    choose((nimber_pool_spec){.count = 34, .target = 440}, (nimber_limits){0}, &head_start);
    CHECK_EQUAL(head_start, 0);
}

static nimber_status allow_even_steps(void *data, int64_t total, int64_t picks, nimber_call *call,
                                      bool *allowed) {
    (void)data, (void)call;
    *allowed = (total + picks) % 2 == 0 || total % 3 == 0;
    return NIMBER_OK;
}

/* Few lines of play need not mean few positions, since lines meet again. */
static void a_strict_rule_does_not_lose_the_sweep(void) {
    nimber_pool_spec spec = {.count = 30, .target = 330, .allow = allow_even_steps};
    CHECK_EQUAL(choose(spec, (nimber_limits){0}, NULL), TOTALS);
    spec.count = 50;
    spec.target = 900;
    CHECK_EQUAL(choose(spec, (nimber_limits){0}, NULL), REFUSED);
}

/* With turns of work and no clock, a sweep pauses, and counts what it would have in one go. */
static void a_sweep_pauses_when_its_turn_is_over(void) {
    for (int64_t copies = 1; copies <= 2; copies++) {
        nimber_pool_spec spec = {NULL, copies == 1 ? 26 : 14, 150, copies, .exact = true};
        nimber_game *game;
        REQUIRE(nimber_pool_new(context, &spec, &game) == NIMBER_OK);
        uint64_t positions[2], turns = 0;
        for (size_t in_turns = 0; in_turns < 2; in_turns++) {
            nb_query query;
            nb_query_begin(&query, context, NULL);
            nimber_call call = nb_call_of(game, &query);
            nb_tally start = {.pool = game->self, .distance = (uint64_t)spec.target};
            nb_pool_problem problem;
            nb_plan plan;
            REQUIRE(nb_problem_of_packing(&start, false, &call, &problem));
            REQUIRE(nb_pool_plan(&problem, &plan) == NIMBER_OK && plan.sweep);
            for (nimber_status status = NIMBER_PAUSED; status == NIMBER_PAUSED; turns++) {
                uint64_t outer = nb_begin_turn(&query, in_turns ? 500 : UINT64_MAX);
                status = nb_sweep_run(plan.sweep, &query, problem.values);
                nb_end_turn(&query, outer);
            }
            positions[in_turns] = query.positions;
            nb_sweep_free(plan.sweep);
            nb_query_end(&query);
        }
        CHECK(turns > 10);
        CHECK_EQUAL(positions[0], positions[1]);
        nimber_game_release(game);
    }
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    RUN(the_cheapest_method_that_fits_is_taken);
    RUN(large_items_rule_out_the_sweep_by_totals);
    RUN(limits_change_the_choice);
    RUN(only_a_short_game_gives_the_search_a_head_start);
    RUN(a_strict_rule_does_not_lose_the_sweep);
    RUN(a_sweep_pauses_when_its_turn_is_over);
    nimber_context_release(context);
    return check_report();
}
