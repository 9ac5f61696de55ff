/* The Grundy values of the heaps 0, 1, 2, ..., each in as few bytes as the largest needs. */
#ifndef NB_HEAP_COLUMN_H
#define NB_HEAP_COLUMN_H

#include "base/context.h"
#include "theory/repetition.h"

typedef struct nb_column {
    nimber_context *context;
    void *data;
    size_t count;
    size_t capacity; /* in bytes */
    size_t width;    /* 1, 2 or 4 */
    uint32_t bits;   /* the OR of all the values */
} nb_column;

static inline nb_column nb_column_new(nimber_context *context) {
    return (nb_column){.context = context, .width = 1};
}

static inline size_t nb_width_for(uint32_t value) {
    return value <= UINT8_MAX ? 1 : value <= UINT16_MAX ? 2 : 4;
}

/* A caller that passes a constant width gets a plain load or store. */
static inline uint32_t nb_load(const void *data, size_t width, size_t index) {
    if (width == 1) return ((const uint8_t *)data)[index];
    return width == 2 ? ((const uint16_t *)data)[index] : ((const uint32_t *)data)[index];
}

/* As nb_load, but by shifts, so that the words can stay in registers. */
static inline uint32_t nb_column_value(const uint64_t *words, size_t width, size_t index) {
    size_t shift = index * width % sizeof *words * 8;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    shift = 64 - 8 * width - shift;
#endif
    return (uint32_t)(words[index * width / sizeof *words] >> shift) &
           UINT32_MAX >> (32 - 8 * width);
}

static inline void nb_store(void *data, size_t width, size_t index, uint32_t value) {
    if (width == 1) ((uint8_t *)data)[index] = (uint8_t)value;
    if (width == 2) ((uint16_t *)data)[index] = (uint16_t)value;
    if (width == 4) ((uint32_t *)data)[index] = value;
}

static inline uint32_t nb_column_at(const nb_column *column, size_t index) {
    return nb_load(column->data, column->width, index);
}

static inline nb_terms nb_column_terms(const nb_column *column, size_t count) {
    return (nb_terms){column->data, count, column->width};
}

/* The least power of two above every value, and so above every XOR of values. */
static inline size_t nb_column_span(const nb_column *column) {
    return column->bits == 0 ? 1 : (size_t)2 << (31 - __builtin_clz(column->bits));
}

/* Makes room for this value at the end. A failure leaves the column as it was. */
nimber_status nb_column_make_room(nb_column *column, uint32_t value);

static inline nimber_status nb_column_append(nb_column *column, uint32_t value) {
    if (column->count * column->width == column->capacity || nb_width_for(value) > column->width)
        NB_TRY(nb_column_make_room(column, value));
    nb_store(column->data, column->width, column->count++, value);
    column->bits |= value;
    return NIMBER_OK;
}

/* Keeps the first `count` values, and gives back the memory of the others. */
void nb_column_cut(nb_column *column, size_t count);

void nb_column_clear(nb_column *column);

#endif
