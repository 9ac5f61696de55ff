#include "games/pool/sweep/sweep.h"

#include <string.h>

#include "base/thread_pool.h"

enum {
    /* The chunks that a thread claims at once, unless they are costly. More would fill the kernel's
       batches better, and fewer would end a round more evenly and pause sooner. */
    SPAN = 256,
    /* The spans of a round that repay starting one more thread. */
    LEAST_SHARE = 4,
    CACHE_LINE = 64
};

nimber_status nb_sweep_new(const nb_pool_problem *problem, const nb_sweep_order *order,
                           size_t layers, nb_sweep **sweep) {
    const nb_pool *pool = problem->tally->pool;
    if (order->size + layers * sizeof(nb_layer) > nb_memory_left(pool->context)) return NIMBER_OK;
    nb_sweep *made = *sweep = nb_allocate_zeroed(pool->context, 1, order->size);
    if (!made) return NIMBER_LIMIT;
    made->order = order;
    made->context = pool->context;
    made->kernel = pool->kernel ? pool->kernel : nb_best_kernel();
    made->supply = problem->supply;
    made->planes = 1;
    made->span = SPAN;
    memset(made->low, 0xFF, sizeof made->low);
    for (size_t kind = 0; kind < made->supply.count; kind++) {
        nb_stock stock = made->supply.kinds[kind];
        for (; stock.copies > 0 && made->low_count < NB_CHUNK_ITEMS; stock.copies--) {
            made->low_kinds[made->low_count] = (uint8_t)kind;
            made->low[made->low_count++] = stock.item;
        }
        if (stock.copies > 0) made->high.kinds[made->high.count++] = stock;
        made->values[kind] = NIMBER_OTHER_VALUE;
    }
    atomic_init(&made->unclaimed, 0);
    made->layers = nb_allocate_zeroed(made->context, layers, sizeof *made->layers);
    if (!made->layers) return NIMBER_LIMIT;
    made->layer_count = layers;
    return NIMBER_OK;
}

void nb_sweep_free(void *data) {
    nb_sweep *sweep = data;
    if (!sweep) return;
    if (sweep->order->release) sweep->order->release(sweep);
    nimber_free(sweep->context, sweep->memory, sweep->memory_size);
    nimber_free(sweep->context, sweep->layers, sweep->layer_count * sizeof *sweep->layers);
    nimber_free(sweep->context, sweep, sweep->order->size);
}

void nb_place_layers(nb_sweep *sweep) {
    NB_ASSERT(sweep->layers[0].size == 1);
    for (size_t layer = sweep->layer_count; layer-- > 0;) {
        sweep->layers[layer].place = sweep->chunks;
        sweep->chunks = nb_capped_sum(sweep->chunks, sweep->layers[layer].size);
    }
}

unsigned nb_low_bit(const nb_sweep *sweep, size_t kind) {
    for (size_t i = 0; i < sweep->low_count; i++)
        if (sweep->low_kinds[i] == kind) return 1U << i;
    return 0;
}

/* --- The ring --------------------------------------------------------------------------------- */

static size_t alignment_of(const nb_sweep *sweep) {
    return sweep->ring_size >= NB_LARGE_PAGE / sizeof(nb_chunk) / sweep->planes ? NB_LARGE_PAGE
                                                                                : CACHE_LINE;
}

/* The block is aligned at its start, and padded so that its end too lies in a whole page. */
double nb_sweep_bytes(const nb_sweep *sweep) {
    return (double)sweep->ring_size * (double)sweep->planes * sizeof(nb_chunk) +
           sweep->extra_bytes + 2 * (double)alignment_of(sweep);
}

static nimber_status allocate_ring(nb_sweep *sweep) {
    double bytes = nb_sweep_bytes(sweep);
    NB_TRY(nb_require_memory(sweep->context, bytes, "solving this pool"));
    size_t size = bytes < (double)PTRDIFF_MAX ? (size_t)bytes : SIZE_MAX;
    sweep->memory = nb_allocate(sweep->context, size);
    if (!sweep->memory) return NIMBER_LIMIT;
    sweep->memory_size = size;
    size_t alignment = alignment_of(sweep), skipped = -(uintptr_t)sweep->memory % alignment;
    sweep->ring = (nb_chunk *)((char *)sweep->memory + skipped);
    /* Faulting in one large page can take longer than a whole short step. */
    if (alignment == NB_LARGE_PAGE && !sweep->context->is_in_short_step)
        nb_prefer_large_pages(sweep->ring, size / alignment * alignment - alignment);
    for (size_t layer = 0; layer < sweep->layer_count; layer++)
        sweep->layers[layer].slot = sweep->layers[layer].place % sweep->ring_size;
    return NIMBER_OK;
}

/* --- Rounds ----------------------------------------------------------------------------------- */

/* Each thread has its own copy of the query's turn and step, so all of them pause together. */
static nimber_status claim_spans(void *data, nb_worker *worker) {
    nb_sweep *sweep = data;
    nb_query *query = worker->query;
    uint64_t origin = sweep->layers[sweep->layer].place, span = sweep->span;
    for (uint64_t start; (start = atomic_fetch_add(&sweep->unclaimed, span)) < sweep->round_end;) {
        uint64_t end = nb_least(start + span, sweep->round_end);
        uint64_t solved = sweep->order->solve_span(sweep, start - origin, end - origin);
        query->positions += solved << sweep->low_count;
        nb_spend(query,
                 1 + (uint64_t)((double)(end - start) * sweep->work / (double)sweep->chunks));
        double passes_done = (double)sweep->pass + (double)end / (double)sweep->chunks;
        if (sweep->passes > 0) query->fraction = passes_done / sweep->passes;
        NB_TRY(nb_worker_check(worker));
        if (query->pause_due) break;
    }
    return NIMBER_OK;
}

static uint64_t end_of_layer(const nb_sweep *sweep) {
    return sweep->layers[sweep->layer].place + sweep->layers[sweep->layer].size;
}

static nimber_status begin_round(nb_sweep *sweep, nb_query *query) {
    if (sweep->round_end == 0) {
        NB_TRY(sweep->order->begin_pass(sweep, query));
        sweep->layer = sweep->layer_count - 1;
    }
    while (sweep->round_end == end_of_layer(sweep)) sweep->layer--;
    if (sweep->order->begin_layer && sweep->round_end == sweep->layers[sweep->layer].place)
        NB_TRY(sweep->order->begin_layer(sweep, query));
    sweep->round_end = nb_least(sweep->round_end + sweep->round_size, end_of_layer(sweep));
    return NIMBER_OK;
}

static nimber_status run_rounds(nb_sweep *sweep, nb_query *query) {
    if (!sweep->memory) NB_TRY(allocate_ring(sweep));
    do {
        if (sweep->unclaimed == sweep->round_end) NB_TRY(begin_round(sweep, query));
        uint64_t shares = (sweep->round_end - sweep->unclaimed) / sweep->span / LEAST_SHARE;
        NB_TRY(nb_run_workers(query, (unsigned)nb_least(query->limits.threads, shares), claim_spans,
                              sweep));
        sweep->unclaimed = nb_least(sweep->unclaimed, sweep->round_end);
        if (sweep->unclaimed < sweep->chunks) continue;
        if (!sweep->order->end_pass(sweep)) return NIMBER_OK;
        sweep->pass++;
        sweep->unclaimed = sweep->round_end = 0;
    } while (!query->pause_due);
    return NIMBER_PAUSED;
}

nimber_status nb_sweep_run(nb_sweep *sweep, nb_query *query, uint64_t *values) {
    NB_TRY(run_rounds(sweep, query));
    query->fraction = -1;
    memcpy(values, sweep->values, sizeof sweep->values);
    /* The caller may need the memory to keep them. */
    nimber_free(sweep->context, sweep->memory, sweep->memory_size);
    sweep->memory = NULL;
    sweep->memory_size = 0;
    return NIMBER_OK;
}
