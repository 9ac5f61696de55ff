#include "games/heap/column.h"

/* Every capacity is a multiple of this, and so of every width. */
enum { GRAIN = 256 };

static nimber_status resize(nb_column *column, size_t bytes) {
    size_t capacity = (bytes + GRAIN - 1) / GRAIN * GRAIN;
    void *data = nimber_resize(column->context, column->data, column->capacity, capacity);
    if (!data) return NIMBER_LIMIT;
    column->data = data;
    column->capacity = capacity;
    return NIMBER_OK;
}

nimber_status nb_column_make_room(nb_column *column, uint32_t value) {
    size_t width = nb_width_for(value) > column->width ? nb_width_for(value) : column->width;
    size_t needed = (column->count + 1) * width;
    if (needed > column->capacity) {
        size_t spare = needed / 4, affordable = nb_memory_left(column->context) / 2;
        NB_TRY(resize(column, needed + (spare < affordable ? spare : affordable)));
    }
    if (width == column->width) return NIMBER_OK;
    /* From the end, so that no value is overwritten before it is read. */
    for (size_t i = column->count; i-- > 0;) {
        nb_store(column->data, width, i, nb_column_at(column, i));
        atomic_signal_fence(memory_order_seq_cst); /* the two widths alias each other */
    }
    column->width = width;
    return NIMBER_OK;
}

void nb_column_cut(nb_column *column, size_t count) {
    column->count = count;
    resize(column, count * column->width);
}

void nb_column_clear(nb_column *column) {
    nimber_free(column->context, column->data, column->capacity);
    *column = nb_column_new(column->context);
}
