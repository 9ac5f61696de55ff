/* A chunk is named by the set of high items taken, and is live if their sum is within the room. A
   dead one has no lost position, and is neither solved nor read. Layer k holds the sets of k items,
   ranked as binary numbers: the rank of c_0 < c_1 < ... is the sum of choose(c_i, i + 1). In that
   order a chunk's options lie little more than the widest layer behind it. */
#include "games/pool/sweep/subsets.h"

#include "games/pool/sweep/boundary.h"

/* A round is this many chunks and this part of the ring. Longer rounds take more memory, and make
   threads wait for one another less often. */
enum { LEAST_ROUND = 4096, ROUNDS_PER_RING = 16 };

/* The measured work of a chunk, live or dead. */
enum { CHUNK_WORK = 1 };

typedef struct subsets {
    nb_sweep sweep;
    bool misere;
    unsigned count; /* of high items */
    uint64_t items[NB_MOST_HIGH_ITEMS];
    uint64_t choose[NB_MOST_HIGH_ITEMS + 1][NB_MOST_HIGH_ITEMS + 2];
    nb_boundary boundary;
} subsets;

/* --- A walk along a layer --------------------------------------------------------------------- */

/* Adding an item leaves the terms of the rank below it alone, and moves those above it up a column.
   So an option's rank differs from the set's by an amount that only the members above the item
   decide. A step changes just a few low members, and what was worked out above them stays. */

/* What is known from one item upward. */
typedef struct suffix {
    uint64_t load;
    uint64_t shift; /* in rank, if an item is added below */
    size_t untaken;
} suffix;

typedef struct walk {
    uint64_t taken;
    suffix from[NB_MOST_HIGH_ITEMS + 1];
    /* For each untaken item, largest first: the item, and its option's rank less the set's. */
    uint64_t items[NB_MOST_HIGH_ITEMS + 1], offsets[NB_MOST_HIGH_ITEMS + 1];
} walk;

/* Moves to a set that differs from the last only in the items below `end`. */
static inline void move_to(const subsets *all, uint64_t taken, unsigned end, walk *at) {
    suffix above = at->from[end];
    size_t below = all->sweep.layer - (all->count - end - above.untaken);
    at->taken = taken;
    for (unsigned item = end; item-- > 0;) {
        uint64_t is_taken = taken >> item & 1;
        const uint64_t *choose = &all->choose[item][below];
        at->items[above.untaken] = all->items[item];
        at->offsets[above.untaken] = above.shift + choose[1];
        above.load = nb_capped_sum(above.load, all->items[item] & -is_taken);
        above.shift += (choose[1] - choose[0]) & -is_taken;
        above.untaken += 1 - is_taken;
        below -= is_taken;
        at->from[item] = above;
    }
}

static uint64_t set_of_rank(const subsets *all, uint64_t rank) {
    uint64_t set = 0;
    for (size_t item = all->count, left = all->sweep.layer; left > 0 && item-- > 0;) {
        if (all->choose[item][left] > rank) continue;
        rank -= all->choose[item][left--];
        set |= UINT64_C(1) << item;
    }
    return set;
}

/* The next larger number with as many bits set, of which there is at least one. */
static inline uint64_t next_set(uint64_t set) {
    uint64_t carried = set + (set & -set);
    return carried | (set ^ carried) >> 2 >> nb_lowest(set);
}

/* Moves from a dead set to the last of a run of dead ones, and returns how many ranks further that
   is. Some lowest members are as low as they can be. Until the member after the next one moves,
   sets differ from this one only by having larger items in place of smaller. */
static uint64_t skip_dead(const subsets *all, uint64_t *set) {
    unsigned packed = nb_lowest(~*set);
    uint64_t rest = *set >> packed << packed;
    if (!rest) return 0;
    uint64_t fixed = rest & (rest - 1);
    unsigned moving = packed + 1, ceiling = fixed ? nb_lowest(fixed) : all->count;
    *set = fixed | ((UINT64_C(1) << ceiling) - (UINT64_C(1) << (ceiling - moving)));
    return all->choose[ceiling][moving] - all->choose[nb_lowest(rest)][moving] - 1;
}

/* --- The pass --------------------------------------------------------------------------------- */

static nimber_status begin_pass(nb_sweep *sweep, nb_query *query) {
    (void)query;
    subsets *all = (subsets *)sweep;
    nb_boundary_init(&all->boundary, sweep->low, all->misere);
    return NIMBER_OK;
}

static inline void add_chunk(const subsets *all, const walk *at, uint64_t rank, nb_batch *batch) {
    const nb_sweep *sweep = &all->sweep;
    const nb_layer *layer = &sweep->layers[sweep->layer];
    nb_chunk *chunk = nb_chunk_at(sweep, layer, rank);
    uint64_t room = sweep->horizon - at->from[0].load;
    size_t untaken = at->from[0].untaken;
    uint64_t least_high = untaken ? at->items[untaken - 1] : UINT64_MAX;
    const nb_chunk **sources = nb_next_sources(batch);
    if (nb_boundary_mark(&all->boundary, room, least_high, chunk)) *sources++ = chunk;
    for (size_t i = untaken; i-- > 0 && at->items[i] <= room;)
        *sources++ = nb_chunk_at(sweep, layer + 1, rank + at->offsets[i]);
    nb_batch_add(batch, chunk, sources);
}

static uint64_t solve_span(const nb_sweep *sweep, uint64_t rank, uint64_t end) {
    const subsets *all = (const subsets *)sweep;
    walk at;
    at.from[all->count] = (suffix){0};
    move_to(all, set_of_rank(all, rank), all->count, &at);
    nb_batch batch;
    nb_batch_clear(&batch);
    for (uint64_t solved = 0;;) {
        uint64_t last = at.taken;
        if (at.from[0].load > sweep->horizon)
            rank += skip_dead(all, &last);
        else
            add_chunk(all, &at, rank, &batch);
        bool is_last = ++rank >= end;
        if (batch.count == sweep->kernel->lanes || (is_last && batch.count > 0)) {
            sweep->kernel->solve(&batch);
            solved += batch.count;
            nb_batch_clear(&batch);
        }
        if (is_last) return solved;
        uint64_t next = next_set(last);
        move_to(all, next, 64 - (unsigned)__builtin_clzll(at.taken ^ next), &at);
    }
}

static bool end_pass(nb_sweep *sweep) {
    const subsets *all = (const subsets *)sweep;
    for (size_t kind = 0, rank = 0; kind < sweep->supply.count; kind++) {
        uint64_t item = sweep->supply.kinds[kind].item;
        unsigned bit = nb_low_bit(sweep, kind);
        while (bit == 0 && all->items[rank] != item) rank++;
        if (nb_is_marked(nb_chunk_at(sweep, &sweep->layers[bit == 0], rank), bit))
            sweep->values[kind] = 0;
    }
    return false;
}

/* --- Planning --------------------------------------------------------------------------------- */

static void fill_binomials(subsets *all) {
    for (unsigned n = 0; n <= all->count; n++) {
        all->choose[n][0] = 1;
        for (unsigned k = 1; k <= n; k++)
            all->choose[n][k] = all->choose[n - 1][k - 1] + all->choose[n - 1][k];
    }
}

/* The most places by which an option comes before its chunk. A set's earliest option adds the
   lowest untaken item, and has the rank that is the sum of choose(c_i, i + 2). lead[k] becomes the
   most by which a set's rank in layer k exceeds that. */
static uint64_t find_reach(const subsets *all) {
    int64_t lead[NB_MOST_HIGH_ITEMS + 1] = {0};
    for (unsigned item = 0; item < all->count; item++) {
        const uint64_t *choose = all->choose[item];
        for (unsigned k = item + 1; k > 0; k--) {
            int64_t with_item = lead[k - 1] + (int64_t)choose[k] - (int64_t)choose[k + 1];
            if (k == item + 1 || with_item > lead[k]) lead[k] = with_item;
        }
    }
    uint64_t reach = 0;
    for (size_t layer = 1; layer < all->sweep.layer_count; layer++) {
        uint64_t distance = all->sweep.layers[layer].size + (uint64_t)lead[layer - 1];
        if (distance > reach) reach = distance;
    }
    return reach;
}

static void lay_out(subsets *all) {
    nb_sweep *sweep = &all->sweep;
    fill_binomials(all);
    for (size_t layer = 0; layer < sweep->layer_count; layer++)
        sweep->layers[layer].size = all->choose[all->count][layer];
    nb_place_layers(sweep);
    uint64_t reach = find_reach(all);
    sweep->round_size = nb_least(reach / ROUNDS_PER_RING + LEAST_ROUND, reach + 1);
    sweep->ring_size = nb_least(reach + sweep->round_size, sweep->chunks);
    sweep->work = (double)sweep->chunks * CHUNK_WORK;
    sweep->passes = 1;
}

nimber_status nb_plan_subsets(const nb_pool_problem *problem, nb_sweep **sweep) {
    static const nb_sweep_order order = {sizeof(subsets), begin_pass, solve_span, end_pass, NULL};
    if (problem->has_rules || problem->may_overshoot || problem->wants_values) return NIMBER_OK;
    uint64_t items[NB_CHUNK_ITEMS + NB_MOST_HIGH_ITEMS], load = 0;
    size_t count = 0, layers = 1;
    for (size_t kind = 0; kind < problem->supply.count; kind++) {
        for (nb_stock stock = problem->supply.kinds[kind]; stock.copies > 0; stock.copies--) {
            if (count == sizeof items / sizeof *items) return NIMBER_OK;
            items[count++] = stock.item;
            if (count <= NB_CHUNK_ITEMS) continue;
            load = nb_capped_sum(load, stock.item);
            layers += load <= problem->room;
        }
    }
    NB_TRY(nb_sweep_new(problem, &order, layers, sweep));
    subsets *all = (subsets *)*sweep;
    if (!all) return NIMBER_OK;
    all->sweep.horizon = problem->room;
    all->misere = problem->misere;
    for (size_t i = NB_CHUNK_ITEMS; i < count; i++) all->items[all->count++] = items[i];
    lay_out(all);
    return NIMBER_OK;
}
