/* Every method has a price in work and in memory, and the cheapest that fits is taken. A sweep
   knows its price once it is planned. The search's is estimated from the number of positions. */
#include "games/pool/plan.h"

#include <math.h>

#include "games/pool/sweep/grid.h"
#include "games/pool/sweep/subsets.h"
#include "games/pool/sweep/totals.h"
#include "games/pool/variant.h"
#include "rules/call.h"

enum {
    /* What the search spends on each position that it is likely to need. The work is several times
       that of listing the picks, since that number is often too hopeful. */
    POSITION_WORK = 20,
    POSITION_BYTES = 16,
    /* A call of a rule whose answers are not kept. */
    CALL_WORK = 3,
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
    LONGEST_LINE = 64,
    RANDOM_LINES = 32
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
    size_t seed;      /* if this is not 0, it picks any of those kinds by chance instead */
    size_t length, kinds[LONGEST_LINE];
    uint64_t sum;
    double tree;   /* how many lines there would be, of all lengths, if all had these choices */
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
    const nb_tally *tally = problem->tally;
    nb_stock stock = nb_problem_stock(problem, kind);
    for (size_t i = 0; i < played->length; i++) stock.copies -= played->kinds[i] == kind;
    uint64_t sum = nb_capped_sum(played->sum, stock.item);
    bool is_past = sum > problem->room || nb_capped_sum(tally->total, sum) > INT64_MAX;
    if (!nb_pool_is_movers(tally->pool, kind, tally->taken + played->length)) stock.copies = 0;
    *standing = stock.copies == 0 ? NB_FORBIDDEN : is_past ? NB_AT_TARGET : NB_OPEN;
    if (*standing != NB_OPEN || !problem->has_rules) return NIMBER_OK;
    NB_TRY(nb_poll(problem->call->query));
    size_t last = played->length > 0 ? played->kinds[played->length - 1] + 1 : tally->last;
    nb_step step = {sum, played->length + 1, kind, last};
    return nb_standing_after(tally, step, problem->call, standing);
}

/* Whether the kind takes the place of the one that was chosen from so many before it. */
static bool is_preferred(line *played, size_t kind, size_t chosen, size_t before) {
    if (played->seed == 0) return gap(kind, played->preferred) < gap(chosen, played->preferred);
    played->seed = scatter(played->seed + kind) + 1;
    return played->seed % (before + 1) == 0;
}

/* A pick that loses at once is no choice, and does not shorten the game. */
static nimber_status follow(const nb_pool_problem *problem, line *played) {
    size_t few = problem->wants_values ? SHORT_GAME / 2 : SHORT_GAME;
    for (double lines = 1; played->length < LONGEST_LINE;) {
        bool is_sampled = played->length > 0 || played->seed != 0;
        size_t stride = is_sampled ? problem->kinds / MOST_SAMPLED + 1 : 1;
        size_t choices = 0, chosen = 0;
        bool could_end = false;
        for (size_t sample = 0; sample < problem->kinds / stride; sample++) {
            size_t kind = problem->kinds - 1 - sample * stride - scatter(sample) % stride;
            nb_standing standing;
            NB_TRY(try_pick(problem, played, kind, &standing));
            could_end |= standing != NB_OPEN && standing != NB_FORBIDDEN && standing != NB_WON;
            if (standing != NB_OPEN) continue;
            if (choices == 0 || is_preferred(played, kind, chosen, choices / stride)) chosen = kind;
            choices += stride;
        }
        /* Where lines are counted, a lack of choice is already in the price. */
        size_t little = nb_pool_sees_picks(problem->tally->pool) ? 0 : played->length;
        if (played->length <= few) played->is_short |= could_end || choices <= little;
        if (choices == 0) break;
        lines = fmin(lines * (double)choices, COUNTLESS);
        played->tree += lines;
        played->kinds[played->length++] = chosen;
        played->sum += nb_pool_kind(problem->tally->pool, chosen).item;
    }
    return NIMBER_OK;
}

/* What some lines of play show of a game. */
typedef struct survey {
    bool is_done, is_short;
    uint64_t horizon;
    double tree;        /* about how many lines of play there are */
    double sweep_bytes; /* the least that a sweep would need, if that is known not to fit; or 0 */
} survey;

/* Three lines, by the smallest, the middle and the largest items, show whether the game is short.
   Rules that see the pick may leave far fewer lines than sets of items. Random lines count them, as
   in Knuth's estimate of the size of a tree. */
static nimber_status take_survey(const nb_pool_problem *problem, survey *seen) {
    if (seen->is_done) return NIMBER_OK;
    bool counts_lines = nb_pool_sees_picks(problem->tally->pool);
    *seen = (survey){.is_done = true, .tree = counts_lines ? 1 : INFINITY};
    for (size_t halves = 0; halves <= 2; halves++) {
        line played = {.preferred = problem->kinds * halves / 2};
        NB_TRY(follow(problem, &played));
        seen->is_short |= played.is_short;
        if (played.sum > seen->horizon) seen->horizon = played.sum;
    }
    for (size_t seed = 1; seed <= RANDOM_LINES && seen->tree < (double)UINT64_MAX; seed++) {
        line played = {.seed = scatter(seed)};
        NB_TRY(follow(problem, &played));
        seen->tree += played.tree / RANDOM_LINES;
        if (played.sum > seen->horizon) seen->horizon = played.sum;
    }
    return NIMBER_OK;
}

/* --- The choice ------------------------------------------------------------------------------- */

typedef struct search_price {
    double positions; /* at most */
    double likely;    /* after cut-offs */
    double work;
    bool is_short; /* it may need far fewer still, and only trying will tell */
} search_price;

/* Where no sweep has worked out how far the rules let play go, the survey shows that. */
static search_price price_search(const nb_pool_problem *problem, const survey *seen,
                                 const nb_sweep *sweep) {
    const nb_pool *pool = problem->tally->pool;
    uint64_t horizon = sweep ? sweep->horizon : problem->has_rules ? 0 : problem->room;
    double sets = count_positions(problem, horizon > seen->horizon ? horizon : seen->horizon);
    /* Any item of a set may have come last, and the 2^n sets of n items hold n / 2 on average. */
    double lasts = pool->keeps_last ? fmax(1, log2(sets) / 2) : 1;
    search_price price = {.positions = fmin(sets * lasts, seen->tree), .is_short = seen->is_short};
    price.likely = pow(price.positions, problem->wants_values ? 1 : CUT_OFF_POWER);
    /* A proof needs the choices of only one player. */
    if (!problem->wants_values) price.likely = fmin(price.likely, sqrt(seen->tree));
    double calls = pool->spec.allow_pick ? (double)problem->kinds / 2 : 0;
    price.work = price.likely * (POSITION_WORK + calls * CALL_WORK);
    return price;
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

/* Just to plan a sweep for rules that see the pick may take millions of calls. So that is left out
   if even the least that it could need is more than the search's work, or than the memory. */
static nimber_status may_sweep_pay(const nb_pool_problem *problem, survey *seen, bool *may_pay) {
    const nb_pool *pool = problem->tally->pool;
    *may_pay = problem->supply.count > 0;
    if (!*may_pay || !nb_pool_sees_picks(pool)) return NIMBER_OK;
    NB_TRY(take_survey(problem, seen));
    double chunks = ldexp(count_positions(problem, seen->horizon), -NB_CHUNK_ITEMS);
    double work =
        chunks * nb_planes_work(problem) + nb_grid_calls(problem, seen->horizon) * CALL_WORK;
    /* The ring holds the fullest run of layers that is one largest item long. */
    double largest = (double)nb_largest_item(&problem->supply);
    double held = chunks * largest / ((double)seen->horizon + largest);
    double bytes = held * (double)nb_planes_kept(problem) * sizeof(nb_chunk);
    if (bytes > (double)nb_memory_left(pool->context)) seen->sweep_bytes = bytes;
    *may_pay = seen->sweep_bytes == 0 &&
               (work <= SMALL_WORK || work < price_search(problem, seen, NULL).work);
    return NIMBER_OK;
}

/* Sets *best to the better sweep, if there is any. The caller frees it whatever the status. */
static nimber_status plan_sweeps(const nb_pool_problem *problem, nb_sweep **best) {
    const nb_query *query = problem->call->query;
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
static nimber_status weigh(const nb_pool_problem *problem, survey *seen, nb_plan *plan,
                           bool *sweeps) {
    const nb_query *query = problem->call->query;
    const nb_sweep *sweep = plan->sweep;
    *sweeps = is_small(sweep, query);
    if (*sweeps) return NIMBER_OK;
    NB_TRY(take_survey(problem, seen));
    search_price search = price_search(problem, seen, sweep);
    double slots = fmax(SMALL_SEARCH, (double)nb_memory_left(query->context) / POSITION_BYTES);
    bool is_hopeless = !search.is_short && search.likely > slots;
    if (!fits(sweep)) {
        double bytes = search.positions * POSITION_BYTES;
        double sweep_bytes = sweep ? nb_sweep_bytes(sweep) : seen->sweep_bytes;
        if (sweep_bytes > 0) bytes = fmin(bytes, sweep_bytes);
        return is_hopeless ? nb_require_memory(query->context, bytes, "solving this pool")
                           : NIMBER_OK;
    }
    bool may_search_finish = search.is_short || search.positions <= positions_left(query);
    bool is_search_better =
        search.work < work_of(sweep) || (may_search_finish && !is_within_limit(sweep, query));
    *sweeps = is_hopeless || !is_search_better;
    if (search.is_short) plan->head_start = (uint64_t)(work_of(sweep) / WORK_PER_HEAD_START);
    return NIMBER_OK;
}

nimber_status nb_pool_plan(const nb_pool_problem *problem, nb_plan *plan) {
    *plan = (nb_plan){0};
    /* Where nothing can run out, the search meets each total and number of picks just once. */
    if (problem->tally->pool->is_endless) return NIMBER_OK;
    survey seen = {0};
    bool may_pay, sweeps = false;
    NB_TRY(may_sweep_pay(problem, &seen, &may_pay));
    nimber_status status = may_pay ? plan_sweeps(problem, &plan->sweep) : NIMBER_OK;
    if (status == NIMBER_OK) status = weigh(problem, &seen, plan, &sweeps);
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
