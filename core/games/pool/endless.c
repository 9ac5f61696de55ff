/* A heap counts the distance in the pool's unit. The first heaps stand for the positions without a
   move, and are seeded with their value. In an exact pool those are the distances below the
   smallest item. In any other they are the distance 0 and those past the target, so every heap is
   shifted by the most that a pick can overshoot. */
#include "games/pool/endless.h"

#include "games/heap/sequence.h"

static uint64_t finished_heaps(const nb_pool *pool) {
    return pool->kinds[pool->exact ? 0 : pool->count - 1].item / pool->unit;
}

static uint64_t heap_of(const nb_pool *pool, uint64_t distance) {
    if (pool->exact) return distance / pool->unit;
    return (distance + pool->unit - 1) / pool->unit + finished_heaps(pool) - 1;
}

static void free_sequence(nb_pool *pool, bool misere) {
    nb_sequence *sequence = pool->sequences[misere];
    if (!sequence) return;
    nb_sequence_clear(sequence);
    nimber_buffer_free(&sequence->rule.takes);
    nimber_free(pool->context, sequence, sizeof *sequence);
    pool->sequences[misere] = NULL;
}

static nimber_status begin_sequence(nb_pool *pool, bool misere) {
    nb_sequence *sequence = pool->sequences[misere] = nb_allocate(pool->context, sizeof *sequence);
    if (!sequence) return NIMBER_LIMIT;
    nb_heap_rule rule = {.takes.context = pool->context, .is_subtraction = true};
    for (size_t kind = 0; kind < pool->count; kind++) {
        nb_take take = {(int64_t)(pool->kinds[kind].item / pool->unit),
                        NB_LEAVES_NONE | NB_LEAVES_ONE};
        nimber_buffer_append(&rule.takes, &take, sizeof take);
    }
    *sequence = nb_sequence_new(rule);
    nimber_status status = rule.takes.status;
    if (status == NIMBER_OK)
        status = nb_sequence_seed(sequence, (size_t)finished_heaps(pool), misere);
    if (status != NIMBER_OK) free_sequence(pool, misere);
    return status;
}

bool nb_endless_is_known(const nb_pool *pool, bool misere, uint64_t distance) {
    if (!pool->kinds) return true;
    const nb_sequence *sequence = pool->sequences[misere];
    return sequence &&
           (sequence->period.proved || heap_of(pool, distance) < sequence->values.count);
}

nimber_status nb_endless_reach(nb_pool *pool, bool misere, uint64_t distance, nimber_call *call) {
    if (nb_endless_is_known(pool, misere, distance)) return NIMBER_OK;
    if (!pool->sequences[misere]) NB_TRY(begin_sequence(pool, misere));
    uint64_t heap = nb_least(heap_of(pool, distance), INT64_MAX);
    return nb_sequence_extend(pool->sequences[misere], (int64_t)heap, call);
}

uint64_t nb_endless_value(const nb_pool *pool, bool misere, uint64_t distance) {
    if (pool->kinds) return nb_sequence_at(pool->sequences[misere], heap_of(pool, distance));
    /* The items 1..n, which may be millions. Misère play only swaps the values 0 and 1. */
    uint64_t value = distance % (pool->count + 1);
    return misere && value < 2 ? 1 - value : value;
}

void nb_endless_forget(nb_pool *pool) {
    free_sequence(pool, false);
    free_sequence(pool, true);
}
