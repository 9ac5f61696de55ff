/* Buffers as arrays that outlast a query. A failure leaves one as it was, and fit for more. */
#ifndef NB_MISERE_ARRAYS_H
#define NB_MISERE_ARRAYS_H

#include "base/buffer.h"

static inline nimber_status nb_reserve(nimber_buffer *array, size_t more) {
    if (more < array->capacity - array->size || nimber_buffer_grow(array, more)) return NIMBER_OK;
    nimber_status status = array->status;
    array->status = NIMBER_OK;
    return status == NIMBER_OK ? NIMBER_LIMIT : status;
}

static inline nimber_status nb_push(nimber_buffer *array, const void *items, size_t size) {
    NB_TRY(nb_reserve(array, size));
    if (size > 0) memcpy(array->data + array->size, items, size);
    array->size += size;
    return NIMBER_OK;
}

static inline nimber_status nb_push16(nimber_buffer *array, uint16_t item) {
    return nb_push(array, &item, sizeof item);
}

static inline nimber_status nb_push32(nimber_buffer *array, uint32_t item) {
    return nb_push(array, &item, sizeof item);
}

/* Makes the array at least `size` bytes long. The new bytes are all `filler`. */
static inline nimber_status nb_pad(nimber_buffer *array, size_t size, int filler) {
    if (size <= array->size) return NIMBER_OK;
    NB_TRY(nb_reserve(array, size - array->size));
    memset(array->data + array->size, filler, size - array->size);
    array->size = size;
    return NIMBER_OK;
}

static inline nimber_status nb_set_zeros(nimber_buffer *array, size_t size) {
    array->size = 0;
    return nb_pad(array, size, 0);
}

static inline bool nb_has_bit(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void nb_add_bit(uint64_t *bits, size_t index) {
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

static inline int nb_compare32(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

#endif
