/* Layer t holds the chunks whose high items sum to t; ranks.h numbers them. The grid says what the
   rules make of each total, and the masks bring that to the kernel.

   For Grundy values, pass g marks the positions of value g. Otherwise pass 0 marks the losses and,
   where there are draws, pass 1 the options that are losses or draws.

   Where the rules see the pick, there are masks for each pick. Where `allow` sees the last one too,
   a chunk has a plane for each last pick. Only a high pick leaves a chunk, so the ring holds the
   planes of the high kinds. */
#include "games/pool/sweep/totals.h"

#include "games/pool/sweep/masks.h"
#include "games/pool/sweep/pick_masks.h"
#include "games/pool/sweep/ranks.h"
#include "rules/call.h"

/* The measured work to rank and solve a chunk, and to make the masks of a cell. */
enum { CHUNK_WORK = 4, MASKS_WORK = 10 };

/* The same where the rules see the pick: for one plane, for each of many, and for one mask. */
enum { PLANE_WORK = 24, LAST_WORK = 6, PICK_MASK_WORK = 8 };

typedef struct totals {
    nb_sweep sweep;
    bool misere, wants_values;
    nb_grid grid;
    nb_ranks ranks;
    nb_mask_table table;
    nb_pick_table pick_table; /* in its place, where the rules see the pick */
    nb_pass pass;
    size_t all_planes;    /* of a chunk, with the low ones */
    nb_chunk *low_planes; /* of layer 0, where there is a plane for each last pick */
    nb_chunk *settled;    /* for values: by place and plane, what the passes so far have marked */
} totals;

/* --- A span ----------------------------------------------------------------------------------- */

/* Chunks of one layer on their way through the kernel. */
typedef struct span {
    const totals *all;
    nb_batch batch;
    const nb_masks *masks[NB_MOST_LANES];
    uint64_t places[NB_MOST_LANES];
} span;

static inline void add_bits(nb_chunk *restrict to, const nb_chunk *restrict from) {
    for (size_t i = 0; i < sizeof to->bytes; i++) to->bytes[i] |= from->bytes[i];
}

/* Returns whether any are left. */
static inline bool remove_bits(nb_chunk *restrict from, const nb_chunk *restrict removed) {
    uint8_t left = 0;
    for (size_t i = 0; i < sizeof from->bytes; i++) left |= from->bytes[i] &= ~removed->bytes[i];
    return left != 0;
}

static inline void settle(const totals *all, uint64_t place, size_t plane, const nb_chunk *marked) {
    nb_chunk *settled = &all->settled[place * all->all_planes + plane];
    if (all->sweep.pass == 0)
        *settled = *marked;
    else
        add_bits(settled, marked);
}

static void solve_batch(span *work) {
    const totals *all = work->all;
    all->sweep.kernel->solve(&work->batch);
    for (size_t lane = 0; lane < work->batch.count; lane++) {
        nb_chunk *chunk = work->batch.chunks[lane];
        if (work->masks[lane]->has_finished) add_bits(chunk, &work->masks[lane]->finished);
        if (all->wants_values) settle(all, work->places[lane], 0, chunk);
    }
    nb_batch_clear(&work->batch);
}

/* Lists the sources that the high picks give. `stuck` is null or loses the positions that have
   such a pick, and becomes null if that is all of them. */
static inline const nb_chunk **add_options(const totals *all, const nb_taken *taken,
                                           nb_chunk **stuck, const nb_chunk **sources) {
    const nb_sweep *sweep = &all->sweep;
    const nb_ranks *ranks = &all->ranks;
    const nb_ranking *own = &ranks->rankings[sweep->layer];
    size_t larger = taken->count;
    for (size_t kind = 0; kind < own->tracked; kind++) {
        nb_stock stock = sweep->high.kinds[kind];
        for (; larger > 0 && taken->kinds[larger - 1] == kind; larger--) stock.copies--;
        if (stock.copies == 0) continue;
        size_t after = sweep->layer + (size_t)stock.item;
        bool is_live = after < sweep->layer_count;
        if (is_live) {
            uint64_t rank = ranks->rankings[after].ways == own->ways
                                ? nb_rank_after_in_table(ranks, own->ways, taken, kind, larger)
                                : nb_rank_after(ranks, taken, kind, after);
            *sources++ = nb_chunk_at(sweep, &sweep->layers[after], rank);
            if (!*stuck) continue;
        }
        const nb_masks *masks = nb_masks_at(&all->table, after, taken->count + 1);
        if (!masks) break;
        if (!is_live && masks->has_finished) *sources++ = &masks->finished;
        if (*stuck && !remove_bits(*stuck, &masks->legal)) *stuck = NULL;
    }
    return sources;
}

static inline void add_chunk(span *work, uint64_t rank) {
    const totals *all = work->all;
    const nb_sweep *sweep = &all->sweep;
    const nb_layer *layer = &sweep->layers[sweep->layer];
    nb_taken taken;
    nb_unrank(&all->ranks, sweep->layer, rank, &taken);
    const nb_masks *masks = nb_masks_at(&all->table, sweep->layer, taken.count);
    NB_ASSERT(masks);
    nb_chunk *chunk = nb_chunk_at(sweep, layer, rank);
    nb_chunk *stuck = all->pass.spares_stuck ? chunk : NULL;
    if (stuck) *stuck = masks->stuck;
    const nb_chunk **sources = add_options(all, &taken, &stuck, nb_next_sources(&work->batch));
    if (stuck) *sources++ = stuck;
    if (masks->has_barred) *sources++ = &masks->barred;
    if (all->wants_values && sweep->pass > 0) *sources++ = &all->settled[layer->place + rank];
    work->masks[work->batch.count] = masks;
    work->places[work->batch.count] = layer->place + rank;
    nb_batch_add(&work->batch, chunk, sources);
}

static void solve_in_batches(const totals *all, uint64_t first, uint64_t end) {
    enum { OTHER_SOURCES = 3 /* the stuck, the barred and the settled */ };
    span work;
    work.all = all;
    const nb_sweep *sweep = &all->sweep;
    nb_batch *batch = &work.batch;
    nb_batch_clear(batch);
    for (uint64_t rank = first; rank < end; rank++) {
        add_chunk(&work, rank);
        if (batch->count == sweep->kernel->lanes || rank + 1 == end ||
            batch->starts[batch->count] + sweep->high.count + OTHER_SOURCES > NB_MOST_SOURCES)
            solve_batch(&work);
    }
}

/* --- A span, where the rules see the pick ----------------------------------------------------- */

static void add_plane(nb_planes *chunk, size_t last, nb_chunk *plane) {
    chunk->lasts[chunk->count] = (uint16_t)last;
    chunk->planes[chunk->count++] = plane;
}

/* A high kind gives a plane if any of it is taken, and a source if any is left. */
static void add_high_kinds(const totals *all, const nb_taken *taken, nb_chunk *own,
                           nb_planes *chunk) {
    const nb_sweep *sweep = &all->sweep;
    const uint64_t *ways = all->ranks.rankings[sweep->layer].ways;
    size_t larger = taken->count;
    chunk->source_count = 0;
    for (size_t kind = 0; kind < sweep->high.count; kind++) {
        nb_stock stock = sweep->high.kinds[kind];
        uint64_t left = stock.copies;
        for (; larger > 0 && taken->kinds[larger - 1] == kind; larger--) left--;
        if (chunk->follows && left < stock.copies)
            add_plane(chunk, NB_CHUNK_ITEMS + kind, own + kind);
        if (left == 0) continue;
        const nb_chunk *source = all->pick_table.none;
        if (stock.item < sweep->layer_count - sweep->layer) {
            uint64_t rank = nb_rank_after_in_table(&all->ranks, ways, taken, kind, larger);
            source = nb_chunk_at(sweep, &sweep->layers[sweep->layer + stock.item], rank);
            if (chunk->follows) source += kind;
        }
        chunk->source_picks[chunk->source_count] = (uint16_t)(NB_CHUNK_ITEMS + kind);
        chunk->sources[chunk->source_count++] = source;
    }
}

static void list_planes(const totals *all, uint64_t rank, nb_chunk *low_planes, nb_planes *chunk) {
    const nb_sweep *sweep = &all->sweep;
    const nb_layer *layer = &sweep->layers[sweep->layer];
    nb_taken taken;
    nb_unrank(&all->ranks, sweep->layer, rank, &taken);
    nb_set_pick_masks(&all->pick_table, taken.count, chunk);
    chunk->spares_stuck = all->pass.spares_stuck;
    chunk->barred = NULL;
    if (all->wants_values && sweep->pass > 0)
        chunk->barred = &all->settled[(layer->place + rank) * all->all_planes];
    nb_chunk *own = nb_chunk_at(sweep, layer, rank);
    chunk->count = 0;
    if (!chunk->follows) add_plane(chunk, 0, own);
    for (size_t item = 0; chunk->follows && item < NB_CHUNK_ITEMS; item++)
        add_plane(chunk, item, &low_planes[item]);
    add_high_kinds(all, &taken, own, chunk);
}

static void solve_by_planes(const totals *all, uint64_t first, uint64_t end) {
    const nb_sweep *sweep = &all->sweep;
    _Alignas(NB_MOST_LANES) nb_chunk scratch[NB_CHUNK_ITEMS];
    nb_chunk *low_planes = sweep->layer == 0 ? all->low_planes : scratch;
    nb_planes chunks[2];
    list_planes(all, first, low_planes, &chunks[first % 2]);
    for (uint64_t rank = first; rank < end; rank++) {
        nb_planes *chunk = &chunks[rank % 2],
                  *next = rank + 1 < end ? &chunks[(rank + 1) % 2] : NULL;
        if (next) list_planes(all, rank + 1, low_planes, next);
        sweep->kernel->solve_planes(chunk, next);
        for (size_t i = 0; all->wants_values && i < chunk->count; i++)
            settle(all, sweep->layers[sweep->layer].place + rank, chunk->lasts[i],
                   chunk->planes[i]);
    }
}

static uint64_t solve_span(const nb_sweep *sweep, uint64_t first, uint64_t end) {
    const totals *all = (const totals *)sweep;
    (all->grid.kinds > 0 ? solve_by_planes : solve_in_batches)(all, first, end);
    return end - first;
}

/* --- Passes ----------------------------------------------------------------------------------- */

static nimber_status begin_pass(nb_sweep *sweep, nb_query *query) {
    totals *all = (totals *)sweep;
    uint64_t value = all->wants_values ? sweep->pass : 0;
    all->pass = (nb_pass){.spares_stuck = all->misere && value == 0};
    for (size_t parity = 0; parity < 2; parity++) {
        bool *marks = all->pass.marks[parity];
        marks[NB_AT_TARGET] = value == (all->misere ? 1 : 0);
        marks[NB_LOST] = true;
        /* A draw counts as a loss for the first player in one pass, and for the second in the
           other. */
        marks[NB_DRAWN] = parity == sweep->pass;
    }
    all->low_planes = sweep->ring + sweep->ring_size * sweep->planes;
    all->settled = all->low_planes + (all->grid.lasts > 0 ? NB_CHUNK_ITEMS : 0);
    void *room_for_masks = all->settled + (all->wants_values ? sweep->chunks * all->all_planes : 0);
    if (all->grid.kinds > 0)
        return nb_pick_table_begin(&all->pick_table, &all->pass, room_for_masks, query);
    return nb_mask_table_fill(&all->table, &all->pass, room_for_masks, query);
}

static nimber_status begin_layer(nb_sweep *sweep, nb_query *query) {
    totals *all = (totals *)sweep;
    return all->grid.kinds > 0 ? nb_pick_table_fill(&all->pick_table, sweep->layer, query)
                               : NIMBER_OK;
}

static nb_standing first_standing(const totals *all, size_t kind) {
    return all->grid.kinds > 0 ? nb_grid_picks(&all->grid, kind)[0]
                               : nb_grid_at(&all->grid, all->sweep.supply.kinds[kind].item, 1);
}

static bool is_marked_after(const totals *all, size_t kind) {
    const nb_sweep *sweep = &all->sweep;
    nb_standing standing = first_standing(all, kind);
    if (standing != NB_OPEN) return all->pass.marks[1][standing];
    bool has_lasts = all->grid.lasts > 0;
    unsigned bit = nb_low_bit(sweep, kind);
    if (bit > 0 && has_lasts) return nb_is_marked(&all->low_planes[nb_lowest(bit)], bit);
    if (bit > 0) return nb_is_marked(nb_chunk_at(sweep, &sweep->layers[0], 0), bit);
    size_t high = kind - (sweep->supply.count - sweep->high.count);
    size_t item = (size_t)sweep->high.kinds[high].item;
    uint64_t rank = nb_rank_after(&all->ranks, &(nb_taken){0}, high, item);
    return nb_is_marked(nb_chunk_at(sweep, &sweep->layers[item], rank) + (has_lasts ? high : 0), 0);
}

static bool end_pass(nb_sweep *sweep) {
    const totals *all = (const totals *)sweep;
    uint64_t value = all->wants_values || sweep->pass == 0 ? sweep->pass : NIMBER_DRAWN_VALUE;
    bool is_complete = true;
    for (size_t kind = 0; kind < sweep->supply.count; kind++) {
        if (sweep->values[kind] != NIMBER_OTHER_VALUE) continue;
        if (is_marked_after(all, kind))
            sweep->values[kind] = value;
        else if (first_standing(all, kind) != NB_FORBIDDEN)
            is_complete = false;
    }
    NB_ASSERT(is_complete || sweep->pass <= sweep->supply.count);
    return !is_complete && sweep->pass + 1 != sweep->passes;
}

/* --- Planning --------------------------------------------------------------------------------- */

static void release(nb_sweep *sweep) {
    totals *all = (totals *)sweep;
    nb_mask_table_free(&all->table);
    nb_pick_table_free(&all->pick_table);
    nb_ranks_free(&all->ranks);
    nb_grid_free(&all->grid);
}

/* A round is a whole layer, so the ring holds a layer and those within one largest item of it. */
static void lay_out(totals *all) {
    nb_sweep *sweep = &all->sweep;
    for (size_t total = 0; total < sweep->layer_count; total++)
        sweep->layers[total].size = nb_ranks_size(&all->ranks, total);
    nb_place_layers(sweep);
    uint64_t largest = nb_largest_item(&sweep->high);
    for (size_t total = 0; total < sweep->layer_count; total++) {
        const nb_layer *layer = &sweep->layers[total];
        uint64_t oldest = total + largest < sweep->layer_count ? layer[largest].place : 0;
        uint64_t held = nb_capped_sum(layer->place, layer->size) - oldest;
        if (held > sweep->ring_size) sweep->ring_size = held;
    }
    sweep->round_size = sweep->ring_size;
    sweep->horizon = all->grid.horizon;
    sweep->passes = all->wants_values ? 0 : 1 + all->grid.has_draws;
}

double nb_planes_work(const nb_pool_problem *problem) {
    bool has_lasts = nb_pool_allows_by_last(problem->tally->pool);
    return PLANE_WORK + (has_lasts ? (double)problem->supply.count * LAST_WORK : 0);
}

size_t nb_planes_kept(const nb_pool_problem *problem) {
    size_t high = problem->supply.count;
    for (uint64_t kind = 0, low = 0; kind < problem->supply.count; kind++, high--) {
        low += problem->supply.kinds[kind].copies;
        if (low > NB_CHUNK_ITEMS) break;
    }
    return high > 0 && nb_pool_allows_by_last(problem->tally->pool) ? high : 1;
}

static void set_price(totals *all, const nb_pool_problem *problem) {
    nb_sweep *sweep = &all->sweep;
    double chunks = (double)sweep->chunks;
    sweep->planes = nb_planes_kept(problem);
    all->all_planes = all->grid.lasts > 0 ? all->pick_table.picks : 1;
    sweep->extra_bytes =
        all->wants_values ? chunks * (double)all->all_planes * sizeof(nb_chunk) : 0;
    if (all->grid.kinds > 0) {
        sweep->span = 1 + (uint64_t)((double)sweep->span * CHUNK_WORK / nb_planes_work(problem));
        sweep->extra_bytes +=
            nb_pick_table_bytes(&all->pick_table) + NB_CHUNK_ITEMS * sizeof(nb_chunk);
        sweep->work = chunks * nb_planes_work(problem) +
                      nb_pick_table_chunks(&all->pick_table) * PICK_MASK_WORK;
    } else {
        sweep->extra_bytes += nb_mask_table_bytes(&all->table);
        sweep->work = chunks * CHUNK_WORK + (double)all->table.count * MASKS_WORK;
    }
}

/* Leaves the grid to the caller unless it makes a sweep. */
static nimber_status plan_on(const nb_pool_problem *problem, nb_grid *grid, nb_sweep **sweep) {
    static const nb_sweep_order order = {sizeof(totals), begin_pass, solve_span,
                                         end_pass,       release,    begin_layer};
    nb_query *query = problem->call->query;
    NB_TRY(nb_sweep_new(problem, &order, grid->horizon + 1, sweep));
    totals *all = (totals *)*sweep;
    if (!all) return NIMBER_OK;
    all->misere = problem->misere;
    all->wants_values = problem->wants_values;
    all->grid = *grid;
    grid->cells = NULL;
    if (all->grid.kinds > 0)
        NB_TRY(nb_pick_table_init(&all->pick_table, &all->grid, &all->sweep, query));
    else
        NB_TRY(
            nb_mask_table_init(&all->table, &all->grid, all->sweep.low, &all->sweep.high, query));
    NB_TRY(nb_ranks_init(&all->ranks, &all->grid, &all->sweep.high, query));
    if (all->ranks.tables) {
        lay_out(all);
        set_price(all, problem);
    } else {
        nb_sweep_free(all);
        *sweep = NULL;
    }
    return NIMBER_OK;
}

nimber_status nb_plan_totals(const nb_pool_problem *problem, nb_sweep **sweep) {
    nb_grid grid;
    nimber_status status = nb_grid_init(&grid, problem);
    if (status == NIMBER_OK && grid.cells) status = plan_on(problem, &grid, sweep);
    nb_grid_free(&grid);
    return status;
}
