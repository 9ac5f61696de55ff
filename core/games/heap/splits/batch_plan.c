#include "games/heap/splits/batch_plan.h"

#include <stdlib.h>

enum {
    FEWEST_RARE = 16,
    MOST_CELLS = 128,
    LONGEST_REACH = 1 << 17,
    WITNESS_REACH = 1 << 14,
    WITNESSES_AT_ONCE = 8
};

/* Witnesses must spare a heap this many values in doubt to be worth their time. */
#define LEAST_GAIN 0.001

/* A heap as it is sorted. Groups that shuffle their bits alike come together. */
enum { SIZE_BITS = 32, CELL_BITS = 16 };

static uint64_t sort_key(bool is_common, uint32_t index, size_t size) {
    uint64_t shuffle = is_common * NB_CELL_INDEXES + index % NB_CELL_INDEXES;
    return (shuffle << CELL_BITS | index / NB_CELL_INDEXES) << SIZE_BITS | size;
}

static uint32_t index_in(uint64_t key) {
    return (uint16_t)(key >> SIZE_BITS) * NB_CELL_INDEXES +
           (uint32_t)(key >> (SIZE_BITS + CELL_BITS)) % NB_CELL_INDEXES;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

typedef struct planner {
    nb_batch_plan *plan;
    const nb_sparse *sparse;
    const nb_column *values;
    size_t witness_reach;
    nimber_buffer keys;
    nimber_buffer common; /* groups */
    nimber_buffer taken;  /* how many of each common group are witnesses, by plane */
    /* By index: the chance that a few witnesses all lack a partner with it, and the chance that
       the rare value with it is left in doubt. */
    double absent[MOST_CELLS * NB_CELL_INDEXES], doubt[MOST_CELLS * NB_CELL_INDEXES];
} planner;

static nimber_status sort_heaps(planner *p) {
    for (size_t size = NB_BATCH_SIZES; size <= p->plan->reach; size++) {
        bool is_common = nb_is_common(p->sparse, p->values, size);
        uint64_t key =
            sort_key(is_common, nb_index_of(p->plan, nb_column_at(p->values, size)), size);
        if (!is_common || size <= p->witness_reach)
            nimber_buffer_append(&p->keys, &key, sizeof key);
    }
    NB_TRY(p->keys.status);
    size_t count = NB_COUNT(uint64_t, p->keys);
    if (p->keys.data) qsort(p->keys.data, count, sizeof(uint64_t), compare_keys);
    return NIMBER_OK;
}

static nimber_status group_heaps(planner *p) {
    const uint64_t *keys = NB_ITEMS(uint64_t, p->keys);
    uint32_t count = (uint32_t)NB_COUNT(uint64_t, p->keys), first = 0;
    for (uint32_t i = 0; i < count; i++) {
        int32_t offset = -(int32_t)(uint32_t)keys[i];
        nimber_buffer_append(&p->plan->offsets, &offset, sizeof offset);
        if (i + 1 < count && keys[i + 1] >> SIZE_BITS == keys[i] >> SIZE_BITS) continue;
        nb_group group = {first, i + 1 - first, index_in(keys[i])};
        bool is_common = keys[i] >= sort_key(true, 0, 0);
        nimber_buffer_append(is_common ? &p->common : &p->plan->groups, &group, sizeof group);
        first = i + 1;
    }
    NB_TRY(p->plan->offsets.status);
    return p->common.status;
}

/* From the latest heaps. A value matters only to heaps whose own is larger. */
static void estimate_chances(planner *p) {
    size_t count = p->values->count, sample = p->witness_reach;
    double *share = p->absent, larger = 0;
    for (size_t size = count - sample; size < count; size++)
        share[nb_index_of(p->plan, nb_column_at(p->values, size))] += 1 / (double)sample;
    for (size_t index = p->plan->cells * NB_CELL_INDEXES; index-- > 0;) {
        p->doubt[index] = larger += share[index];
        p->absent[index] = 1 - share[index];
        for (int power = 1; power < WITNESSES_AT_ONCE; power *= 2)
            p->absent[index] *= p->absent[index];
    }
}

static bool take_if_it_gains(planner *p, size_t cell, uint32_t index) {
    size_t first = cell * NB_CELL_INDEXES;
    double gain = 0;
    for (size_t partner = first; partner < first + NB_CELL_INDEXES; partner++)
        gain += p->doubt[partner ^ index] * (1 - p->absent[partner]);
    if (gain < LEAST_GAIN) return false;
    for (size_t partner = first; partner < first + NB_CELL_INDEXES; partner++)
        p->doubt[partner ^ index] *= p->absent[partner];
    return true;
}

/* A few from each group in turn: heaps of one value tend to miss the same sums. */
static nimber_status choose_witnesses(planner *p) {
    size_t groups = NB_COUNT(nb_group, p->common), pairs = p->plan->cells * groups;
    uint32_t *taken = nb_buffer_extend(&p->taken, pairs * sizeof *taken);
    if (!taken) return NIMBER_LIMIT;
    memset(taken, 0, p->taken.size);
    estimate_chances(p);
    for (bool has_taken = true; has_taken;) {
        has_taken = false;
        for (size_t i = 0; i < pairs; i++) {
            nb_group group = NB_ITEMS(nb_group, p->common)[i % groups];
            if (taken[i] + WITNESSES_AT_ONCE > group.count ||
                !take_if_it_gains(p, i / groups, group.index))
                continue;
            taken[i] += WITNESSES_AT_ONCE;
            has_taken = true;
        }
    }
    return NIMBER_OK;
}

static nimber_status list_witnesses(planner *p) {
    nb_batch_plan *plan = p->plan;
    const uint32_t *taken = NB_ITEMS(uint32_t, p->taken);
    for (size_t cell = 0;; cell++) {
        size_t start = NB_COUNT(nb_group, plan->groups);
        nimber_buffer_append(&plan->starts, &start, sizeof start);
        if (cell == plan->cells) break;
        for (size_t i = 0; i < NB_COUNT(nb_group, p->common); i++) {
            nb_group group = NB_ITEMS(nb_group, p->common)[i];
            group.count = *taken++;
            if (group.count > 0) nimber_buffer_append(&plan->groups, &group, sizeof group);
        }
    }
    NB_TRY(plan->groups.status);
    return plan->starts.status;
}

static nimber_status make_plan(planner *p) {
    nb_buffer_reset(&p->plan->offsets);
    nb_buffer_reset(&p->plan->groups);
    nb_buffer_reset(&p->plan->starts);
    NB_TRY(sort_heaps(p));
    NB_TRY(group_heaps(p));
    NB_TRY(choose_witnesses(p));
    return list_witnesses(p);
}

static size_t rare_up_to(const nb_sparse *sparse, size_t size) {
    const nb_rare_heap *rare = NB_ITEMS(nb_rare_heap, sparse->rare);
    size_t count = 0;
    while (count < NB_COUNT(nb_rare_heap, sparse->rare) && (size_t)-rare[count].minus_size <= size)
        count++;
    return count;
}

nimber_status nb_plan_batches(nb_batch_plan *plan, const nb_sparse *sparse, const nb_column *values,
                              bool *pays) {
    uint32_t low_mask = (sparse->mask >> 1) % NB_CELL_VALUES;
    plan->cells = nb_column_span(values) / NB_CELL_VALUES;
    plan->first_rare = rare_up_to(sparse, NB_BATCH_SIZES - 1);
    plan->end_rare = rare_up_to(sparse, LONGEST_REACH);
    *pays = low_mask != 0 && plan->cells > 0 && plan->cells <= MOST_CELLS &&
            plan->end_rare - plan->first_rare >= FEWEST_RARE;
    if (!*pays) return NIMBER_OK;
    plan->implied_bit = (unsigned)__builtin_ctz(low_mask);
    /* A witness stays well below half of any size, so it is never paired with its equal. */
    size_t witness_reach = values->count / 4 < WITNESS_REACH ? values->count / 4 : WITNESS_REACH;
    plan->reach = (size_t)-NB_ITEMS(nb_rare_heap, sparse->rare)[plan->end_rare - 1].minus_size;
    if (plan->reach < witness_reach) plan->reach = witness_reach;

    nimber_buffer empty = {.context = values->context};
    planner p = {plan, sparse, values, witness_reach, empty, empty, empty};
    nimber_status status = make_plan(&p);
    nimber_buffer_free(&p.keys);
    nimber_buffer_free(&p.common);
    nimber_buffer_free(&p.taken);
    return status;
}
