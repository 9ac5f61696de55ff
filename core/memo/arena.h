/* The memory of one memo. Nothing is given back before all of it is, so a thread that reads
   without a lock never meets freed memory. */
#ifndef NB_ARENA_H
#define NB_ARENA_H

#include "base/context.h"

enum { NB_CACHE_LINE = 64 };

typedef struct nb_arena {
    nimber_context *context;
    bool is_forgetful; /* it leaves some of the limit to the search, and a refusal is no failure */
    bool is_shared;    /* between threads */
    atomic_bool is_full; /* it has refused the latest request */
    atomic_bool lock;    /* held to take memory, and while a table or an array grows */
    _Atomic size_t bytes;
    struct nb_arena_block *blocks;
    uint8_t *cursor;
    size_t left;
    size_t spared; /* bytes of its blocks that only align them */
} nb_arena;

/* Zeroed memory at the start of a cache line, or null. `held` is how much its user has already:
   near the limit one that has little may still get some. The caller holds the lock. */
void *nb_arena_take(nb_arena *arena, size_t size, size_t held);

void nb_arena_clear(nb_arena *arena);

#endif
