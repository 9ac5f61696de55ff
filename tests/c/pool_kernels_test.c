/* Every kernel against the generic search, and each sweep alone against a plain table. */
#include <stdlib.h>

#include "check.h"
#include "games/pool/rules.h"
#include "games/pool/sweep/subsets.h"
#include "games/pool/sweep/totals.h"
#include "nimber.h"
#include "rules/call.h"

/* The AVX-512 kernel's source, with its one intrinsic spelled out so that any processor runs it. */
static void *look_up(uint8_t *table_then_indexes) {
    uint8_t *indexes = table_then_indexes + 64;
    for (size_t i = 0; i < 64; i++) indexes[i] = table_then_indexes[i / 16 * 16 + indexes[i]];
    return indexes;
}
#define LANES 64
#define TARGET __attribute__((no_sanitize("address", "undefined")))
#define UNROLLED
#define LOOK_UP(table, indexes) (*(vector *)look_up((uint8_t *)(vector[]){table, indexes}))
#include "games/pool/kernels/body.h"

enum { MOST_ITEMS = 24 };

static const nb_kernel emulated_kernel = {"emulated AVX-512", LANES, solve_batch};
static const nb_kernel *kernels[4];
static size_t kernel_count;
static nimber_context *context;

static uint64_t random_below(uint64_t bound) {
    static uint64_t seed = 464;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 20) % bound;
}

/* Small items, large ones and ones whose sums overflow take different paths. Returns their sum. */
static uint64_t random_items(uint64_t *items, size_t count) {
    static const uint64_t gaps[] = {1, 3, 300, 100}, scales[] = {1, 1, 1, UINT64_C(1) << 51};
    uint64_t style = random_below(4), item = 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        item += (i == 0 || random_below(12) > 0) + random_below(gaps[style]);
        items[i] = item * scales[style];
        sum = nb_capped_sum(sum, items[i]);
    }
    return sum < INT64_MAX ? sum : INT64_MAX;
}

static uint64_t random_share(uint64_t sum) {
    return sum < 1000 ? random_below(sum + 1) : sum / 1000 * random_below(1001);
}

typedef struct item_list {
    bool misere;
    uint64_t room;
    const uint64_t *items; /* ascending, and each within the room */
    size_t count;
} item_list;

/* Bit i is set if picking item i wins. */
static uint64_t picks_by_table(const item_list *packing) {
    uint32_t subsets = 1U << packing->count;
    uint64_t *sums = calloc(subsets, sizeof *sums), picks = 0;
    bool *lost = calloc(subsets, sizeof *lost);
    if (!sums || !lost) abort();
    for (uint32_t set = 1; set < subsets; set++)
        sums[set] = nb_capped_sum(sums[set & (set - 1)], packing->items[nb_lowest(set)]);
    for (uint32_t set = subsets; set-- > 1;) {
        bool can_pick = false, wins = sums[set] > packing->room;
        for (uint32_t rest = ~set & (subsets - 1); rest && !wins; rest &= rest - 1) {
            can_pick |= sums[set | (rest & -rest)] <= packing->room;
            wins = lost[set | (rest & -rest)];
        }
        lost[set] = !wins && (can_pick || !packing->misere);
    }
    for (size_t i = 0; i < packing->count; i++) picks |= (uint64_t)lost[1U << i] << i;
    free(sums);
    free(lost);
    return picks;
}

/* Returns whether the sweep took the packing. */
static bool check_sweep(nimber_status (*plan)(const nb_pool_problem *, nb_sweep **),
                        const item_list *packing, const nb_kernel *kernel, uint64_t expected) {
    nb_query query;
    nb_query_begin(&query, context, NULL);
    nb_tally tally = {.pool = &(nb_pool){.context = context, .kernel = kernel}};
    nb_pool_problem problem = {&tally, &(nimber_call){.query = &query}, packing->misere,
                               .room = packing->room};
    for (size_t i = 0; i < packing->count; i++) {
        if (packing->items[i] != nb_largest_item(&problem.supply))
            problem.supply.kinds[problem.supply.count++].item = packing->items[i];
        problem.supply.kinds[problem.supply.count - 1].copies++;
    }
    nb_sweep *sweep = NULL;
    bool is_taken = CHECK_EQUAL(plan(&problem, &sweep), NIMBER_OK) && sweep;
    if (is_taken && CHECK_EQUAL(nb_sweep_run(sweep, &query, problem.values), NIMBER_OK)) {
        uint64_t picks = 0;
        for (size_t i = 0; i < packing->count; i++)
            picks |= (uint64_t)(nb_value_after(&problem, packing->items[i]) == 0) << i;
        CHECK_EQUAL(picks, expected);
    }
    nb_sweep_free(sweep);
    nb_query_end(&query);
    return is_taken;
}

static void sweeps_match_a_plain_table(void) {
    for (size_t trial = 0; trial < 320; trial++) {
        uint64_t items[MOST_ITEMS];
        size_t count = trial < 300 ? 1 + trial % 17 : 18 + trial % 4;
        uint64_t sum = random_items(items, count), largest = items[count - 1];
        item_list packing = {random_below(2), largest + random_share(sum - largest), items, count};
        uint64_t expected = picks_by_table(&packing);
        for (size_t k = 0; k < kernel_count; k++)
            CHECK(check_sweep(nb_plan_subsets, &packing, kernels[k], expected));
        if (sum < 4000) CHECK(check_sweep(nb_plan_totals, &packing, kernels[trial % 2], expected));
    }
}

/* Appends whether the position wins, then its winning picks. */
static void solve(const nimber_pool_spec *spec, nimber_bytes state, const nb_kernel *kernel,
                  const nimber_limits *limits, nimber_buffer *answer) {
    nimber_game *game;
    REQUIRE(nb_pool_new(context, spec, kernel, &game) == NIMBER_OK);
    nimber_position *position;
    REQUIRE(nimber_position_new(game, state, &position) == NIMBER_OK);
    nimber_outcome outcome;
    REQUIRE(nimber_outcome_of(position, limits, &outcome) == NIMBER_OK);
    nimber_write_integer(answer, outcome);
    nimber_moves moves;
    REQUIRE(nimber_winning_moves(position, limits, &moves) == NIMBER_OK);
    for (size_t i = 0; i < moves.count; i++)
        nimber_buffer_append(answer, moves.items[i].label.data, moves.items[i].label.size);
    nimber_moves_free(&moves);
    nimber_position_release(position);
    nimber_game_release(game);
}

static void compare_with_search(const nimber_pool_spec *spec, nimber_bytes state) {
    nimber_buffer expected = {context};
    solve(spec, state, NULL, &(nimber_limits){.no_shortcuts = true}, &expected);
    for (size_t k = 0; k < kernel_count; k++) {
        nimber_buffer actual = {context};
        solve(spec, state, kernels[k], &(nimber_limits){.threads = 1 + random_below(3)}, &actual);
        CHECK(actual.size == expected.size && actual.data && expected.data &&
              memcmp(actual.data, expected.data, actual.size) == 0);
        nimber_buffer_free(&actual);
    }
    nimber_buffer_free(&expected);
}

static void shortcuts_match_the_generic_search(void) {
    for (size_t trial = 0; trial < 1200; trial++) {
        uint64_t items[MOST_ITEMS];
        int64_t copies = trial % 5 ? 1 : 2 + (int64_t)random_below(2);
        size_t count = 1 + random_below(copies > 1 ? 6 : trial % 8 < 4 && trial < 200 ? 17 : 11);
        uint64_t sum = nb_capped_product(random_items(items, count), (uint64_t)copies);
        uint64_t target = 1 + random_share(sum < INT64_MAX ? sum : INT64_MAX - 1);
        nimber_pool_spec spec = {
            (const int64_t *)items, count, (int64_t)target, copies, trial & 1, trial & 2};
        uint64_t pick = items[random_below(count)];
        bool picked = pick <= target && random_below(2);
        nimber_buffer state = {context};
        nimber_write_array(&state, picked);
        if (picked) nimber_write_integer(&state, (int64_t)pick);
        compare_with_search(&spec, (nimber_bytes){state.data, state.size});
        nimber_buffer_free(&state);
    }
    CHECK_EQUAL(nimber_context_bytes(context), 0);
}

static uint64_t picks_by_search(const item_list *packing) {
    static const uint8_t nothing_taken[] = {0xE0};
    nimber_pool_spec spec = {.count = packing->count,
                             .target = (int64_t)packing->room,
                             .exact = true,
                             .misere = packing->misere};
    nimber_buffer answer = {context};
    solve(&spec, (nimber_bytes){nothing_taken, 1}, NULL, &(nimber_limits){.no_shortcuts = true},
          &answer);
    uint64_t picks = 0;
    for (size_t i = 1; i < answer.size; i++) picks |= UINT64_C(1) << (answer.data[i] - 1);
    nimber_buffer_free(&answer);
    return picks;
}

/* With many items and little room, nearly all of each layer is skipped. */
static void sparse_sweeps_match_the_generic_search(void) {
    uint64_t items[64];
    for (size_t i = 0; i < 64; i++) items[i] = i + 1;
    for (size_t count = 25; count <= 64; count += 3) {
        item_list packing = {count % 2, 64 + random_below(11), items, count};
        uint64_t expected = picks_by_search(&packing);
        CHECK(check_sweep(nb_plan_subsets, &packing, NULL, expected));
        CHECK(check_sweep(nb_plan_totals, &packing, NULL, expected));
    }
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    kernels[kernel_count++] = &nb_portable_kernel;
    kernels[kernel_count++] = &emulated_kernel;
    if (nb_avx2_kernel()) kernels[kernel_count++] = nb_avx2_kernel();
    if (nb_avx512_kernel()) kernels[kernel_count++] = nb_avx512_kernel();
    RUN(sweeps_match_a_plain_table);
    RUN(shortcuts_match_the_generic_search);
    RUN(sparse_sweeps_match_the_generic_search);
    nimber_context_release(context);
    return check_report();
}
