#include "games/heap/splits/sparse.h"

enum {
    FIRST_CHOICE = 256,
    CHOICES_PER_DOUBLING = 8,
    HEAPS_PER_RARE = 20 /* with fewer, scanning every split costs less than marking the rare ones */
};

nb_sparse nb_sparse_new(nimber_context *context) {
    return (nb_sparse){.rare.context = context, .counts.context = context};
}

void nb_sparse_clear(nb_sparse *sparse) {
    nimber_buffer_free(&sparse->rare);
    nimber_buffer_free(&sparse->counts);
    *sparse = nb_sparse_new(sparse->rare.context);
}

size_t nb_sparse_bytes(const nb_sparse *sparse) {
    return sparse->rare.capacity + sparse->counts.capacity;
}

/* Sizes can count only if the amounts of all splitting moves have one parity, the phase. */
static bool find_phase(const nb_heap_rule *rule, unsigned *phase) {
    unsigned parities = 0;
    for (size_t i = 0; i < nb_take_count(rule); i++)
        if (nb_take_at(rule, i).leaves & NB_LEAVES_TWO)
            parities |= 1U << nb_take_at(rule, i).amount % 2;
    *phase = parities == 2;
    return parities != 3;
}

/* The Walsh-Hadamard transform: afterwards each mask's entry is its rare heaps less its common. */
static void transform(int64_t *counts, size_t size) {
    for (size_t bit = 1; bit < size; bit *= 2)
        for (size_t i = 0; i < size; i++) {
            if (i & bit) continue;
            int64_t even = counts[i], odd = counts[i | bit];
            counts[i] = even + odd;
            counts[i | bit] = even - odd;
        }
}

static nimber_status count_heaps(nb_sparse *sparse, const nb_column *values, size_t masks) {
    size_t more = masks * sizeof(int64_t) - sparse->counts.size;
    sparse->counts.status = NIMBER_OK;
    void *fresh = nb_buffer_extend(&sparse->counts, more);
    if (!fresh) return NIMBER_LIMIT;
    memset(fresh, 0, more);
    int64_t *counts = NB_ITEMS(int64_t, sparse->counts);
    for (size_t size = sparse->counted; size < values->count; size++)
        counts[nb_signature(sparse, values, size)]++;
    sparse->counted = values->count;
    return NIMBER_OK;
}

static nimber_status choose_mask(nb_sparse *sparse, const nb_heap_rule *rule,
                                 const nb_column *values) {
    size_t masks = 2 * nb_column_span(values), step = find_phase(rule, &sparse->phase) ? 1 : 2;
    NB_TRY(count_heaps(sparse, values, masks));
    int64_t *excess = nb_allocate(values->context, sparse->counts.size);
    if (!excess) return NIMBER_LIMIT;
    transform(memcpy(excess, sparse->counts.data, sparse->counts.size), masks);
    size_t best = sparse->mask;
    for (size_t mask = 0; mask < masks; mask += step)
        if (excess[mask] < excess[best]) best = mask;
    if ((excess[0] + excess[best]) / 2 > excess[0] / HEAPS_PER_RARE) best = 0;
    nimber_free(values->context, excess, sparse->counts.size);
    if (best != sparse->mask) sparse->listed = sparse->rare.size = 0;
    sparse->mask = (uint32_t)best;
    return NIMBER_OK;
}

nimber_status nb_sparse_update(nb_sparse *sparse, const nb_heap_rule *rule,
                               const nb_column *values) {
    if (values->count >= sparse->counted + FIRST_CHOICE + sparse->counted / CHOICES_PER_DOUBLING)
        NB_TRY(choose_mask(sparse, rule, values));
    for (; sparse->mask != 0 && sparse->listed < values->count; sparse->listed++) {
        size_t size = sparse->listed;
        if (nb_is_common(sparse, values, size) || size == 0) continue;
        sparse->rare.status = NIMBER_OK;
        nb_rare_heap *heap = nb_buffer_extend(&sparse->rare, sizeof *heap);
        if (!heap) return NIMBER_LIMIT;
        *heap = (nb_rare_heap){-(int64_t)size, nb_column_at(values, size)};
    }
    return NIMBER_OK;
}
