/* Every method has a price in work and in memory, and the cheapest that fits is taken. A sweep
   knows its price once it is planned. The search's is estimated from the number of positions. */
#include "games/pool/plan.h"

#include <math.h>

#include "games/pool/sweep/subsets.h"
#include "games/pool/sweep/totals.h"
#include "games/pool/variant.h"
#include "rules/call.h"

enum {
    /* What the search spends on each position that it is likely to need. The work is several times
       that of listing the picks, since that number is often too hopeful. */
    POSITION_WORK = 20,
    POSITION_BYTES = 16,
    /* The fresh memory that the system supplies in a unit of work. */
    BYTES_PER_WORK = 1024,
    /* A sweep of a few milliseconds is taken unweighed. It answers for every pick at once, and
       weighing it would cost more than a better method could save. */
    SMALL_WORK = 1 << 16,
    /* A search of this many positions is tried whatever the memory, since the memo may forget.
       More would trade quick refusals for long searches that are unlikely to end. */
    SMALL_SEARCH = 1 << 24,
    /* Within this many picks, cut-offs may spare the search nearly all its positions. A Grundy
       value allows half as many, since it needs the choices of both players. */
    SHORT_GAME = 6,
    /* The search's head start is a position for so much of a sweep's work. That loses about a tenth
       of the sweep's time where the search has no luck. */
    WORK_PER_HEAD_START = 64,
    /* A period needs a run of values as long as the largest item, in the pool's unit. */
    LONGEST_RUN = 1 << 24,
    /* These trade the accuracy of an estimate for its time. */
    BUCKETS = 256,
    MOST_COUNTED = 4096, /* kinds */
    MOST_SAMPLED = 512,  /* kinds, at each pick of a line but the first */
    LONGEST_LINE = 64
};

/* Cut-offs spare a search for the winner all but about this power of the positions. */
#define CUT_OFF_POWER 0.75
#define COUNTLESS 1e100

/* --- Counting positions ----------------------------------------------------------------------- */

/* Adds a kind to the number of ways to make each sum, as bundles of 1, 2, 4, ... copies. The last
   bundle counts in part, so that each number of copies counts once. */
static void add_stock(nb_stock stock, double scale, size_t top, double *ways) {
    for (uint64_t bundle = 1; stock.copies > 0; bundle *= 2) {
        uint64_t used = nb_least(bundle, stock.copies);
        double share = (double)used / (double)bundle;
        size_t weight = (size_t)((double)(stock.item * bundle) * scale * 2 + 1) / 2;
        for (size_t sum = top + 1; sum-- > weight;) ways[sum] += share * ways[sum - weight];
        stock.copies -= used;
    }
}

/* About how many positions have picks that sum to at most the horizon, whatever the rules forbid.
   Of kinds that cannot run out, the search keeps only the sum. */
static double count_positions(const nb_pool_problem *problem, uint64_t horizon) {
    size_t top = (size_t)nb_least(horizon, BUCKETS);
    double scale = horizon > top ? (double)top / (double)horizon : 1;
    double ways[BUCKETS + 1] = {1}, sums = 1, sets = 0;
    for (size_t kind = 0; kind < nb_least(problem->kinds, MOST_COUNTED); kind++) {
        nb_stock stock = nb_problem_stock(problem, kind);
        bool runs_out = stock.copies <= 1 || stock.copies < problem->room / stock.item;
        stock.copies = nb_least(stock.copies, horizon / stock.item);
        if (runs_out)
            add_stock(stock, scale, top, ways);
        else
            sums = fmin(sums * ((double)stock.copies + 1), COUNTLESS);
        if (ways[0] + ways[top] > COUNTLESS) break;
    }
    for (size_t sum = 0; sum <= top; sum++) sets += ways[sum];
    uint64_t steps = horizon / problem->tally->pool->unit;
    return sets * fmin(sums, (double)steps + 1);
}

/* --- Lines of play ---------------------------------------------------------------------------- */

typedef struct line {
    size_t preferred; /* it picks the kind nearest to this one after which play goes on */
    size_t length, kinds[LONGEST_LINE];
    uint64_t sum;
    bool is_short; /* early on, a pick could end the game, or there is little choice */
} line;

static size_t gap(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

/* Evenly spaced samples could all fall on the totals that a rule forbids. */
static size_t scatter(size_t sample) {
    return (size_t)(sample * UINT64_C(0x9E3779B97F4A7C15) >> 40);
}

static nimber_status try_pick(const nb_pool_problem *problem, const line *played, size_t kind,
                              nb_standing *standing) {
    nb_stock stock = nb_problem_stock(problem, kind);
    for (size_t i = 0; i < played->length; i++) stock.copies -= played->kinds[i] == kind;
    uint64_t sum = nb_capped_sum(played->sum, stock.item);
    bool is_past = sum > problem->room || nb_capped_sum(problem->tally->total, sum) > INT64_MAX;
    *standing = stock.copies == 0 ? NB_FORBIDDEN : is_past ? NB_AT_TARGET : NB_OPEN;
    if (*standing != NB_OPEN || !problem->has_rules) return NIMBER_OK;
    NB_TRY(nb_poll(problem->call->query));
    return nb_standing_after(problem->tally, sum, played->length + 1, problem->call, standing);
}

/* A pick that loses at once is no choice, and does not shorten the game. */
static nimber_status follow(const nb_pool_problem *problem, line *played) {
    size_t few = problem->wants_values ? SHORT_GAME / 2 : SHORT_GAME;
    while (played->length < LONGEST_LINE) {
        size_t stride = played->length == 0 ? 1 : problem->kinds / MOST_SAMPLED + 1;
        size_t choices = 0, chosen = 0;
        bool could_end = false;
        for (size_t sample = 0; sample < problem->kinds / stride; sample++) {
            size_t kind = problem->kinds - 1 - sample * stride - scatter(sample) % stride;
            nb_standing standing;
            NB_TRY(try_pick(problem, played, kind, &standing));
            could_end |= standing != NB_OPEN && standing != NB_FORBIDDEN && standing != NB_WON;
            if (standing != NB_OPEN) continue;
            if (choices == 0 || gap(kind, played->preferred) < gap(chosen, played->preferred))
                chosen = kind;
            choices += stride;
        }
        if (played->length <= few) played->is_short |= could_end || choices <= played->length;
        if (choices == 0) break;
        played->kinds[played->length++] = chosen;
        played->sum += nb_pool_kind(problem->tally->pool, chosen).item;
    }
    return NIMBER_OK;
}

/* --- The choice ------------------------------------------------------------------------------- */

typedef struct search_price {
    double positions; /* at most */
    double likely;    /* after cut-offs */
    bool is_short;    /* it may need far fewer still, and only trying will tell */
} search_price;

/* Three lines of play, by the smallest, the middle and the largest items, show whether the game is
   short. Where no sweep has worked out how far the rules let play go, they show that too. */
static nimber_status price_search(const nb_pool_problem *problem, const nb_sweep *sweep,
                                  search_price *price) {
    uint64_t horizon = sweep ? sweep->horizon : problem->has_rules ? 0 : problem->room;
    price->is_short = false;
    for (size_t halves = 0; halves <= 2; halves++) {
        line played = {.preferred = problem->kinds * halves / 2};
        NB_TRY(follow(problem, &played));
        price->is_short |= played.is_short;
        if (played.sum > horizon) horizon = played.sum;
    }
    price->positions = count_positions(problem, horizon);
    price->likely = pow(price->positions, problem->wants_values ? 1 : CUT_OFF_POWER);
    return NIMBER_OK;
}

static double positions_left(const nb_query *query) {
    return (double)query->limits.positions - (double)query->positions;
}

/* A sweep counts every subset of its chunks as a position. */
static bool is_within_limit(const nb_sweep *sweep, const nb_query *query) {
    return ldexp((double)sweep->chunks, (int)sweep->low_count) <= positions_left(query);
}

static bool fits(const nb_sweep *sweep) {
    return sweep && nb_sweep_bytes(sweep) <= (double)nb_memory_left(sweep->context);
}

static double work_of(const nb_sweep *sweep) {
    return sweep->work + nb_sweep_bytes(sweep) / BYTES_PER_WORK;
}

static bool is_small(const nb_sweep *sweep, const nb_query *query) {
    return fits(sweep) && is_within_limit(sweep, query) && work_of(sweep) <= SMALL_WORK;
}

/* Of two sweeps that do not fit, the better is the one that lacks less memory. */
static bool is_better(const nb_sweep *sweep, const nb_sweep *other, const nb_query *query) {
    if (!sweep || !other) return sweep != NULL;
    if (!fits(sweep) || !fits(other)) return nb_sweep_bytes(sweep) < nb_sweep_bytes(other);
    bool is_within = is_within_limit(sweep, query);
    return is_within == is_within_limit(other, query) ? work_of(sweep) < work_of(other) : is_within;
}

/* Sets *best to the better sweep, if there is any. The caller frees it whatever the status. */
static nimber_status plan_sweeps(const nb_pool_problem *problem, nb_sweep **best) {
    const nb_query *query = problem->call->query;
    if (problem->supply.count == 0) return NIMBER_OK;
    NB_TRY(nb_plan_subsets(problem, best));
    if (is_small(*best, query) && problem->tally->pool->copies == 1) return NIMBER_OK;
    nb_sweep *other = NULL;
    nimber_status status = nb_plan_totals(problem, &other);
    bool is_chosen = status == NIMBER_OK && is_better(other, *best, query);
    nb_sweep_free(is_chosen ? *best : other);
    if (is_chosen) *best = other;
    return status;
}

/* Sets *sweeps unless the search is the better method. */
static nimber_status weigh(const nb_pool_problem *problem, nb_plan *plan, bool *sweeps) {
    const nb_query *query = problem->call->query;
    const nb_sweep *sweep = plan->sweep;
    *sweeps = is_small(sweep, query);
    if (*sweeps) return NIMBER_OK;
    search_price search;
    NB_TRY(price_search(problem, sweep, &search));
    double slots = fmax(SMALL_SEARCH, (double)nb_memory_left(query->context) / POSITION_BYTES);
    bool is_hopeless = !search.is_short && search.likely > slots;
    if (!fits(sweep)) {
        double bytes =
            fmin(search.positions * POSITION_BYTES, sweep ? nb_sweep_bytes(sweep) : INFINITY);
        return is_hopeless ? nb_require_memory(query->context, bytes, "solving this pool")
                           : NIMBER_OK;
    }
    bool may_search_finish = search.is_short || search.positions <= positions_left(query);
    bool is_search_better = search.likely * POSITION_WORK < work_of(sweep) ||
                            (may_search_finish && !is_within_limit(sweep, query));
    *sweeps = is_hopeless || !is_search_better;
    if (search.is_short) plan->head_start = (uint64_t)(work_of(sweep) / WORK_PER_HEAD_START);
    return NIMBER_OK;
}

nimber_status nb_pool_plan(const nb_pool_problem *problem, nb_plan *plan) {
    *plan = (nb_plan){0};
    /* Where nothing can run out, the search meets each total and number of picks just once. */
    if (problem->tally->pool->is_endless) return NIMBER_OK;
    bool sweeps = false;
    nimber_status status = plan_sweeps(problem, &plan->sweep);
    if (status == NIMBER_OK) status = weigh(problem, plan, &sweeps);
    if (status == NIMBER_OK && sweeps) return NIMBER_OK;
    nb_sweep_free(plan->sweep);
    *plan = (nb_plan){0};
    return status;
}

bool nb_period_pays(const nb_pool_problem *problem) {
    const nb_pool *pool = problem->tally->pool;
    uint64_t steps = nb_least(problem->room / pool->unit, SMALL_SEARCH / POSITION_WORK);
    return nb_pool_kind(pool, pool->count - 1).item / pool->unit <= LONGEST_RUN &&
           count_positions(problem, problem->room) >= (double)steps;
}
