/* Hints for the compiler, and small integers as bits. Generated C includes this text too, so it
   needs only the compiler's own headers. */
#ifndef NB_BITS_H
#define NB_BITS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NB_ALWAYS_INLINE static inline __attribute__((always_inline))
#define NB_RARELY(condition) __builtin_expect(!!(condition), 0)

/* For what one thread writes while others read it without a lock. */
#define NB_LOAD(place) atomic_load_explicit(&(place), memory_order_acquire)
#define NB_STORE(place, value) atomic_store_explicit(&(place), value, memory_order_release)

/* Numbers 0, -1, 1, -2... from 0. */
NB_ALWAYS_INLINE uint64_t nb_zigzag(int64_t number) {
    return (uint64_t)number * 2 ^ -(uint64_t)(number < 0);
}

NB_ALWAYS_INLINE int64_t nb_unzigzag(uint64_t code) {
    return (int64_t)(code >> 1 ^ -(code & 1));
}

/* Points and scores that stay this near 0 cannot overflow, and their facts can be packed. */
enum { NB_MODERATE_BITS = 58 };

NB_ALWAYS_INLINE bool nb_is_moderate(int64_t points) {
    return ((uint64_t)points + (UINT64_C(1) << (NB_MODERATE_BITS - 1))) >> NB_MODERATE_BITS == 0;
}

#endif
