/* The sweep by totals under each kernel, against the generic search. */
#include "base/context.h"
#include "check.h"
#include "games/pool/rules.h"
#include "nimber.h"

static nimber_context *context;

static uint64_t mixed(uint64_t seed, int64_t total, int64_t picks) {
    uint64_t bits = (seed + (uint64_t)total * 64 + (uint64_t)picks) * 0x9E3779B97F4A7C15U;
    return (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U >> 40;
}

static nimber_status allow(void *seed, int64_t total, int64_t picks, nimber_call *call,
                           bool *allowed) {
    (void)call;
    *allowed = mixed(*(uint64_t *)seed, total, picks) % 6 != 0;
    return NIMBER_OK;
}

static nimber_status result(void *seed, int64_t total, int64_t picks, nimber_call *call,
                            bool *ended, nimber_outcome *outcome) {
    (void)call;
    uint64_t choice = mixed(~*(uint64_t *)seed, total, picks) % 40;
    *ended = picks > 2 && choice <= NIMBER_WIN;
    if (*ended) *outcome = (nimber_outcome)choice;
    return NIMBER_OK;
}

/* Packs the winning picks, which are below 48, the outcome and any Grundy value into *answer. */
static nimber_status ask(nimber_game *game, const nimber_limits *limits, uint64_t *answer) {
    nimber_position *start;
    NB_TRY(nimber_position_start(game, &start));
    nimber_moves moves = {0};
    nimber_outcome outcome = NIMBER_DRAW;
    int64_t value = 0;
    nimber_status status = nimber_winning_moves(start, limits, &moves);
    if (status == NIMBER_OK) status = nimber_outcome_of(start, limits, &outcome);
    if (status == NIMBER_OK && nimber_game_has_values(game))
        status = nimber_grundy(start, limits, &value);
    *answer = (uint64_t)outcome << 48 | (uint64_t)value << 50;
    for (size_t i = 0; i < moves.count; i++) *answer |= UINT64_C(1) << moves.items[i].label.data[0];
    nimber_moves_free(&moves);
    nimber_position_release(start);
    return status;
}

static uint64_t solve(const nimber_pool_spec *spec, const nb_kernel *kernel,
                      const nimber_limits *limits) {
    nimber_game *game;
    uint64_t answer = 0;
    if (!CHECK_EQUAL(nb_pool_new(context, spec, kernel, &game), NIMBER_OK)) return 0;
    CHECK_EQUAL(ask(game, limits, &answer), NIMBER_OK);
    nimber_game_release(game);
    return answer;
}

static void every_kernel_matches_the_search(void) {
    const nb_kernel *kernels[] = {&nb_portable_kernel, nb_avx2_kernel(), nb_avx512_kernel()};
    for (uint64_t trial = 0; trial < 48; trial++) {
        uint64_t seed = mixed(trial, 1, 1);
        static const nimber_pool_spec shapes[] = {{.count = 14, .target = 70, .copies = 1},
                                                  {.count = 6, .target = 60, .copies = 4},
                                                  {.count = 26, .target = 36, .copies = 1}};
        nimber_pool_spec spec = shapes[trial % 3];
        spec.target -= (int64_t)(seed % 20);
        spec.allow = trial & 1 ? allow : NULL;
        spec.result = trial & 2 ? result : NULL;
        spec.data = &seed;
        spec.exact = trial & 4;
        spec.misere = trial & 8;
        uint64_t expected = solve(&spec, NULL, &(nimber_limits){.no_shortcuts = true});
        for (size_t k = 0; k < 3; k++)
            if (kernels[k]) CHECK_EQUAL(solve(&spec, kernels[k], NULL), expected);
    }
    CHECK_EQUAL(nimber_context_bytes(context), 0);
}

/* Every memory limit gives the answer or a refusal, and nothing stays behind. */
static void memory_limits_lose_nothing(void) {
    uint64_t seed = 3;
    nimber_pool_spec spec = {.count = 14, .target = 30, .allow = allow, .data = &seed};
    uint64_t expected = solve(&spec, NULL, NULL), answer;
    for (size_t memory = 4096; memory < 400000; memory += memory / 8) {
        nimber_game *game;
        REQUIRE(nimber_pool_new(context, &spec, &game) == NIMBER_OK);
        nimber_limits limits = {.memory = memory, .positions = 200000};
        nimber_status status = ask(game, &limits, &answer);
        CHECK(status == NIMBER_LIMIT || (status == NIMBER_OK && answer == expected));
        nimber_game_release(game);
        CHECK_EQUAL(nimber_context_bytes(context), 0);
    }
}

static nimber_status decline(void *data, int64_t total, int64_t picks, nimber_call *call,
                             bool *allowed) {
    (void)data, (void)total, (void)picks, (void)call;
    *allowed = true;
    return NIMBER_DECLINED;
}

static void a_rule_may_not_decline(void) {
    nimber_game *game;
    REQUIRE(nimber_pool_new(context, &(nimber_pool_spec){.count = 5, .allow = decline}, &game) ==
            NIMBER_OK);
    CHECK_EQUAL(ask(game, NULL, &(uint64_t){0}), NIMBER_RULE);
    nimber_game_release(game);
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    RUN(every_kernel_matches_the_search);
    RUN(memory_limits_lose_nothing);
    RUN(a_rule_may_not_decline);
    nimber_context_release(context);
    return check_report();
}
