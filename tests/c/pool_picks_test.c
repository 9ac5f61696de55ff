/* Pools whose rules see the pick: the sweep under each kernel against the generic search, and the
   choice between the two. */
#include "check.h"
#include "games/pool/plan.h"
#include "games/pool/rules.h"
#include "games/pool/sweep/totals.h"
#include "nimber.h"
#include "rules/call.h"

static nimber_context *context;

static uint64_t mixed(uint64_t seed, uint64_t number) {
    uint64_t bits = (seed + number) * 0x9E3779B97F4A7C15U;
    return (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U >> 24;
}

/* Half of the rules depend on the items alone. */
static nimber_status allow_pick(void *data, int64_t total, int64_t picks, int64_t pick,
                                int64_t last, nimber_call *call, bool *allowed) {
    (void)call;
    uint64_t seed = *(uint64_t *)data, cell = seed & 1 ? (uint64_t)(total * 64 + picks) : 0;
    *allowed = mixed(seed, cell << 16 | (uint64_t)(pick << 8 | last)) % (2 + seed % 5) != 0;
    return NIMBER_OK;
}

static nimber_status allow(void *data, int64_t total, int64_t picks, nimber_call *call,
                           bool *allowed) {
    (void)call;
    *allowed = mixed(*(uint64_t *)data, (uint64_t)(total * 64 + picks)) % 6 != 0;
    return NIMBER_OK;
}

static nimber_status result_after(void *data, int64_t total, int64_t picks, int64_t last,
                                  nimber_call *call, bool *ended, nimber_outcome *outcome) {
    (void)call;
    uint64_t choice = mixed(~*(uint64_t *)data, (uint64_t)((total * 64 + picks) * 64 + last)) % 60;
    *ended = picks > 2 && choice <= NIMBER_WIN;
    if (*ended) *outcome = (nimber_outcome)choice;
    return NIMBER_OK;
}

/* A question about the start of a game. It must not move. */
typedef struct posed {
    nimber_game *game;
    nb_query query;
    nimber_call call;
    nb_tally start;
    nb_pool_problem problem;
} posed;

static bool pose(const nimber_pool_spec *spec, const nb_kernel *kernel, posed *asked) {
    if (!CHECK_EQUAL(nb_pool_new(context, spec, kernel, &asked->game), NIMBER_OK)) return false;
    nb_query_begin(&asked->query, context, &(nimber_limits){.memory = 1U << 31});
    asked->call = nb_call_of(asked->game, &asked->query);
    const nb_pool *pool = asked->game->self;
    asked->start = (nb_tally){.pool = pool, .distance = pool->target};
    nimber_question question = {.misere = spec->misere};
    if (nimber_game_has_values(asked->game) && spec->target) question.value = NIMBER_ANY_VALUE;
    nb_problem_of_position(&asked->start, &question, &asked->call, &asked->problem);
    return true;
}

static void drop(posed *asked) {
    nb_query_end(&asked->query);
    nimber_game_release(asked->game);
}

enum { MOST_ITEMS = 32, ILLEGAL = 999, TRIALS = 96 };

/* The value after each first pick, as a sweep gives it. */
static void search_options(const nimber_pool_spec *spec, uint64_t *values) {
    static const uint64_t of_outcome[] = {0, NIMBER_DRAWN_VALUE, NIMBER_OTHER_VALUE};
    const nimber_limits limits = {.no_shortcuts = true};
    for (size_t item = 0; item <= MOST_ITEMS; item++) values[item] = ILLEGAL;
    nimber_game *game;
    nimber_position *start;
    nimber_moves moves = {0};
    REQUIRE(nimber_pool_new(context, spec, &game) == NIMBER_OK);
    REQUIRE(nimber_position_start(game, &start) == NIMBER_OK);
    CHECK_EQUAL(nimber_legal_moves(start, &limits, &moves), NIMBER_OK);
    for (size_t i = 0; i < moves.count; i++) {
        nimber_outcome outcome = NIMBER_LOSS;
        int64_t value = 0;
        bool has_values = nimber_game_has_values(game);
        CHECK_EQUAL(has_values ? nimber_grundy(moves.items[i].to, &limits, &value)
                               : nimber_outcome_of(moves.items[i].to, &limits, &outcome),
                    NIMBER_OK);
        values[moves.items[i].label.data[0]] = has_values ? (uint64_t)value : of_outcome[outcome];
    }
    nimber_moves_free(&moves);
    nimber_position_release(start);
    nimber_game_release(game);
}

static void check_sweep(const nimber_pool_spec *spec, const nb_kernel *kernel,
                        const uint64_t *expected) {
    posed asked;
    REQUIRE(pose(spec, kernel, &asked));
    nb_sweep *sweep = NULL;
    if (CHECK_EQUAL(nb_plan_totals(&asked.problem, &sweep), NIMBER_OK) && CHECK(sweep) &&
        CHECK_EQUAL(nb_sweep_run(sweep, &asked.query, asked.problem.values), NIMBER_OK)) {
        for (uint64_t item = 1; item <= MOST_ITEMS; item++)
            if (expected[item] != ILLEGAL)
                CHECK_EQUAL(nb_value_after(&asked.problem, item), expected[item]);
    }
    nb_sweep_free(sweep);
    drop(&asked);
}

static nimber_pool_spec random_spec(uint64_t trial, uint64_t *seed) {
    static const nimber_pool_spec shapes[] = {{.count = 14, .target = 50, .copies = 1},
                                              {.count = 5, .target = 40, .copies = 3},
                                              {.count = 18, .target = 30, .copies = 1},
                                              {.count = 5, .target = 17, .copies = 1},
                                              {.count = 7, .target = 52, .own = true},
                                              {.count = 4, .target = 36, .copies = 2, .own = true}};
    *seed = mixed(trial, 7);
    uint64_t style = mixed(*seed, 1);
    nimber_pool_spec spec = shapes[trial % 6];
    spec.target -= (int64_t)(mixed(*seed, 2) % 10);
    spec.data = seed;
    spec.exact = style & 1;
    spec.misere = style & 2;
    spec.ignores_last = style / 4 % 4 == 0;
    if (style / 16 % 4 > spec.own)
        spec.allow_pick = allow_pick;
    else if (style & 64)
        spec.allow = allow;
    if (style / 128 % 3 == 0 || !(spec.allow_pick || spec.own)) spec.result_after = result_after;
    return spec;
}

static void every_kernel_matches_the_search(void) {
    const nb_kernel *kernels[] = {&nb_portable_kernel, nb_avx2_kernel(), nb_avx512_kernel()};
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        uint64_t seed, expected[MOST_ITEMS + 1];
        nimber_pool_spec spec = random_spec(trial, &seed);
        search_options(&spec, expected);
        for (size_t k = 0; k < 3; k++)
            if (kernels[k]) check_sweep(&spec, kernels[k], expected);
    }
    CHECK_EQUAL(nimber_context_bytes(context), 0);
}

/* Every memory limit gives the answer or a refusal, and nothing stays behind. */
static void memory_limits_lose_nothing(void) {
    uint64_t seed = 3;
    nimber_pool_spec spec = {.count = 13, .target = 24, .allow_pick = allow_pick, .data = &seed};
    nimber_outcome expected = NIMBER_DRAW, outcome;
    for (size_t memory = 1 << 20; memory > 4096; memory -= memory / 6) {
        nimber_game *game;
        nimber_position *start;
        REQUIRE(nimber_pool_new(context, &spec, &game) == NIMBER_OK);
        REQUIRE(nimber_position_start(game, &start) == NIMBER_OK);
        nimber_limits limits = {.memory = memory, .positions = 200000};
        nimber_status status = nimber_outcome_of(start, &limits, &outcome);
        if (memory == 1 << 20 && CHECK_EQUAL(status, NIMBER_OK)) expected = outcome;
        CHECK(status == NIMBER_LIMIT || (status == NIMBER_OK && outcome == expected));
        nimber_position_release(start);
        nimber_game_release(game);
        CHECK_EQUAL(nimber_context_bytes(context), 0);
    }
}

static nimber_status juniper_green(void *calls, int64_t total, int64_t picks, int64_t pick,
                                   int64_t last, nimber_call *call, bool *allowed) {
    (void)total, (void)picks, (void)call;
    ++*(uint64_t *)calls;
    *allowed = last == 0 ? pick % 2 == 0 : pick % last == 0 || last % pick == 0;
    return NIMBER_OK;
}

static nimber_status no_neighbour(void *calls, int64_t total, int64_t picks, int64_t pick,
                                  int64_t last, nimber_call *call, bool *allowed) {
    (void)total, (void)picks, (void)call;
    ++*(uint64_t *)calls;
    *allowed = last == 0 || (pick != last + 1 && pick != last - 1);
    return NIMBER_OK;
}

typedef enum method { SWEEP, SEARCH, REFUSED } method;

/* Only a sweep may cost many calls to plan. */
static method choose(nimber_pool_spec spec) {
    uint64_t calls = 0;
    spec.data = &calls;
    posed asked;
    if (!pose(&spec, NULL, &asked)) return REFUSED;
    asked.problem.wants_values = false;
    nb_plan plan;
    method chosen = nb_pool_plan(&asked.problem, &plan) != NIMBER_OK ? REFUSED
                    : plan.sweep                                     ? SWEEP
                                                                     : SEARCH;
    CHECK(chosen == SWEEP || calls < 100000);
    nb_sweep_free(plan.sweep);
    drop(&asked);
    return chosen;
}

static void the_cheaper_method_is_taken(void) {
    nimber_pool_spec wide = {.count = 22, .target = 180, .allow_pick = no_neighbour};
    CHECK_EQUAL(choose(wide), SWEEP);
    wide.count = 36, wide.target = 470;
    CHECK_EQUAL(choose(wide), REFUSED);
    wide.count = 300, wide.target = 20000;
    CHECK_EQUAL(choose(wide), REFUSED);
    for (size_t count = 20; count <= 50; count += 10)
        CHECK_EQUAL(choose((nimber_pool_spec){.count = count, .allow_pick = juniper_green}),
                    SEARCH);
    CHECK_EQUAL(choose((nimber_pool_spec){.count = 200, .allow_pick = juniper_green}), REFUSED);
    CHECK_EQUAL(choose((nimber_pool_spec){.count = 16, .target = 190, .own = true}), SWEEP);
    CHECK_EQUAL(choose((nimber_pool_spec){.count = 30, .target = 650, .own = true}), REFUSED);
}

static void a_rule_has_one_form(void) {
    nimber_game *game;
    nimber_pool_spec spec = {.count = 5, .allow = allow, .allow_pick = allow_pick};
    CHECK_EQUAL(nimber_pool_new(context, &spec, &game), NIMBER_ARGUMENT);
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    RUN(every_kernel_matches_the_search);
    RUN(memory_limits_lose_nothing);
    RUN(the_cheaper_method_is_taken);
    RUN(a_rule_has_one_form);
    nimber_context_release(context);
    return check_report();
}
