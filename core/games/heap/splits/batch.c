#include "games/heap/splits/batch.h"

enum {
    FIRST_PLAN = 1 << 12, /* heaps */
    PLANE_SLACK = 1 << 14,
    LAG = NIMBER_OCTAL_MAX_DIGITS, /* how far a size may be behind the next heap */
    PAIRS_PER_MARK = 96,           /* of a heap and a plane, in the same time */
    LINE_BYTES = 64
};

nb_batch_marker nb_batch_new(nimber_context *context) {
    nimber_buffer empty = {.context = context};
    return (nb_batch_marker){.plan = {.offsets = empty, .groups = empty, .starts = empty},
                             .memory = empty};
}

void nb_batch_clear(nb_batch_marker *batch) {
    nimber_buffer_free(&batch->plan.offsets);
    nimber_buffer_free(&batch->plan.groups);
    nimber_buffer_free(&batch->plan.starts);
    nimber_buffer_free(&batch->memory);
    *batch = nb_batch_new(batch->memory.context);
}

size_t nb_batch_bytes(const nb_batch_marker *batch) {
    return batch->plan.offsets.capacity + batch->plan.groups.capacity +
           batch->plan.starts.capacity + batch->memory.capacity;
}

static void make_tables(nb_batch_marker *batch, uint32_t mask) {
    memset(batch->values_of, 0, sizeof batch->values_of);
    for (uint32_t value = 0; value < NB_CELL_VALUES; value++)
        for (unsigned set = 0; set < 256; set++)
            if (set >> nb_index_of(&batch->plan, value) & 1)
                batch->values_of[nb_needs_rare_heap(mask, 0, value)][set] |= 1U << value;
    for (uint32_t cell = 0; cell < batch->plan.cells; cell++)
        batch->parity[cell] = nb_needs_rare_heap(mask, 0, cell * NB_CELL_VALUES);
}

static size_t sums_size(const nb_batch_marker *batch) {
    return 2 * batch->plan.cells * NB_BATCH_SIZES;
}

static nimber_status lay_out(nb_batch_marker *batch, size_t heaps) {
    size_t cells = batch->plan.cells, kept = batch->plan.reach + LAG;
    batch->plane_size = kept + PLANE_SLACK;
    nb_buffer_reset(&batch->memory);
    uint8_t *memory =
        nb_buffer_extend(&batch->memory, LINE_BYTES + sums_size(batch) +
                                             cells * (sizeof(size_t) + 1 + batch->plane_size));
    if (!memory) return NIMBER_LIMIT;
    memset(memory, 0, batch->memory.size);
    batch->sums = memory + -(uintptr_t)memory % LINE_BYTES;
    batch->latest = (size_t *)(void *)(batch->sums + sums_size(batch));
    batch->parity = (uint8_t *)(batch->latest + cells);
    batch->planes = batch->parity + cells;
    batch->base = (int64_t)heaps - (int64_t)kept;
    batch->entered = batch->base > 0 ? (size_t)batch->base : 1;
    batch->first = 0;
    return NIMBER_OK;
}

nimber_status nb_batch_update(nb_batch_marker *batch, const nb_sparse *sparse,
                              const nb_column *values) {
    size_t rare_heaps = NB_COUNT(nb_rare_heap, sparse->rare);
    if (values->count < FIRST_PLAN || (batch->mask == sparse->mask && batch->bits == values->bits &&
                                       values->count < 2 * batch->heaps &&
                                       rare_heaps <= batch->rare_heaps + batch->rare_heaps / 16))
        return NIMBER_OK;
    batch->active = false;
    batch->heaps = 0;
    bool pays;
    NB_TRY(nb_plan_batches(&batch->plan, sparse, values, &pays));
    if (pays) {
        NB_TRY(lay_out(batch, values->count));
        make_tables(batch, sparse->mask);
        batch->active = true;
    }
    batch->mask = sparse->mask;
    batch->bits = values->bits;
    batch->heaps = values->count;
    batch->rare_heaps = rare_heaps;
    return NIMBER_OK;
}

static uint8_t *plane_at(const nb_batch_marker *batch, size_t cell, size_t size) {
    return batch->planes + cell * batch->plane_size + ((int64_t)size - batch->base);
}

static void slide_planes(nb_batch_marker *batch) {
    size_t kept = batch->plane_size - PLANE_SLACK;
    for (size_t cell = 0; cell < batch->plan.cells; cell++) {
        uint8_t *plane = batch->planes + cell * batch->plane_size;
        memmove(plane, plane + PLANE_SLACK, kept);
        memset(plane + kept, 0, PLANE_SLACK);
    }
    batch->base += PLANE_SLACK;
}

static void enter_heaps(nb_batch_marker *batch, const nb_sparse *sparse, const nb_column *values) {
    for (size_t size = batch->entered; size < values->count; size++) {
        if ((int64_t)size == batch->base + (int64_t)batch->plane_size) slide_planes(batch);
        if (!nb_is_common(sparse, values, size)) continue;
        uint32_t index = nb_index_of(&batch->plan, nb_column_at(values, size));
        *plane_at(batch, index / NB_CELL_INDEXES, size) = 1U << index % NB_CELL_INDEXES;
        batch->latest[index / NB_CELL_INDEXES] = size;
    }
    batch->entered = values->count;
}

static size_t heaps_in(nb_pairing pairing) {
    size_t count = 0;
    for (size_t i = 0; i < pairing.count; i++) count += pairing.groups[i].count;
    return count;
}

static void mark_batch(nb_batch_marker *batch, const nb_heap_kernel *kernel, uint64_t *work) {
    const nb_batch_plan *plan = &batch->plan;
    const nb_group *groups = NB_ITEMS(nb_group, plan->groups);
    const size_t *starts = NB_ITEMS(size_t, plan->starts);
    size_t pairs = 0;
    memset(batch->sums, 0, sums_size(batch));
    for (size_t cell = 0; cell < plan->cells; cell++) {
        if (batch->latest[cell] == 0 || batch->latest[cell] + plan->reach < batch->first) continue;
        nb_pairing pairing = {plane_at(batch, cell, batch->first), cell, groups, starts[0],
                              NB_ITEMS(int32_t, plan->offsets)};
        kernel->pair(&pairing, batch->sums);
        pairing.groups += starts[cell];
        pairing.count = starts[cell + 1] - starts[cell];
        kernel->pair(&pairing, batch->sums + sums_size(batch) / 2);
        pairs += plan->end_rare - plan->first_rare + heaps_in(pairing);
    }
    *work += pairs * NB_BATCH_SIZES / PAIRS_PER_MARK;
}

bool nb_batch_covers(nb_batch_marker *batch, const nb_heap_kernel *kernel, const nb_sparse *sparse,
                     const nb_column *values, size_t size, uint64_t *work) {
    if (!batch->active || size < batch->first) return false;
    if (batch->first > 0 && size < batch->first + NB_BATCH_SIZES) return true;
    enter_heaps(batch, sparse, values);
    batch->first = size;
    mark_batch(batch, kernel, work);
    return true;
}

void nb_batch_add_values(const nb_batch_marker *batch, size_t size, uint64_t *set) {
    enum { CELLS_PER_WORD = NB_WORD_BITS / NB_CELL_VALUES };
    const uint8_t *settled = batch->sums + (size - batch->first);
    const uint8_t *others = settled + sums_size(batch) / 2;
    unsigned size_parity = size & batch->mask & 1;
    size_t cells = batch->plan.cells;
    for (size_t cell = 0; cell < cells; set++) {
        uint64_t word = 0;
        for (unsigned i = 0; i < CELLS_PER_WORD && cell < cells; i++, cell++) {
            unsigned parity = batch->parity[cell] ^ size_parity;
            uint64_t values = batch->values_of[parity ^ 1][settled[cell * NB_BATCH_SIZES]] |
                              batch->values_of[parity][others[cell * NB_BATCH_SIZES]];
            word |= values << i * NB_CELL_VALUES;
        }
        *set |= word;
    }
}
