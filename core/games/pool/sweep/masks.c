#include "games/pool/sweep/masks.h"

enum { BYTE_ITEMS = 3, BYTES = sizeof(nb_chunk) };

/* The eight positions that differ only in the three smallest items. */
typedef struct byte_masks {
    uint8_t open, finished, legal;
} byte_masks;

nimber_status nb_mask_table_init(nb_mask_table *table, const nb_grid *grid, const uint64_t *low,
                                 const nb_supply *high, nb_query *query) {
    size_t cells = nb_grid_size(grid);
    *table = (nb_mask_table){.grid = grid};
    for (size_t i = 0; i < NB_CHUNK_ITEMS; i++) table->low[i] = nb_least(low[i], grid->totals);
    table->numbers = nb_allocate_zeroed(grid->context, cells, sizeof *table->numbers);
    bool *is_sum = table->numbers ? nb_allocate(grid->context, cells * sizeof *is_sum) : NULL;
    if (!is_sum) return NIMBER_LIMIT;
    nimber_status status = nb_grid_find_sums(grid, high, query, is_sum);
    uint64_t most = grid->horizon + nb_largest_item(high);
    for (size_t cell = 0; cell < cells && cell / grid->width <= most; cell++)
        if (is_sum[cell]) table->numbers[cell] = (uint32_t)++table->count;
    nimber_free(grid->context, is_sum, cells * sizeof *is_sum);
    return status;
}

void nb_mask_table_free(nb_mask_table *table) {
    if (!table->numbers) return;
    nimber_free(table->grid->context, table->numbers,
                nb_grid_size(table->grid) * sizeof *table->numbers);
}

static byte_masks masks_of_byte(const nb_mask_table *table, const nb_pass *pass, size_t total,
                                size_t picks) {
    const uint64_t *low = table->low;
    byte_masks masks = {0};
    for (unsigned bit = 0; bit < 8; bit++) {
        uint64_t sum = (bit & 1 ? low[0] : 0) + (bit & 2 ? low[1] : 0) + (bit & 4 ? low[2] : 0);
        size_t all_picks = picks + (bit & 1) + (bit >> 1 & 1) + (bit >> 2);
        nb_standing standing = nb_grid_at(table->grid, total + sum, all_picks);
        masks.open |= (standing == NB_OPEN) << bit;
        masks.legal |= (standing != NB_FORBIDDEN) << bit;
        masks.finished |= pass->marks[all_picks % 2][standing] << bit;
    }
    return masks;
}

/* The positions that have an option in `set` within their chunk. */
static void find_parents(const nb_chunk *restrict set, nb_chunk *restrict parents) {
    for (size_t i = 0; i < BYTES; i++) {
        uint8_t bits = set->bytes[i];
        parents->bytes[i] = (bits >> 1 & 0x55) | (bits >> 2 & 0x33) | bits >> 4;
    }
    _Pragma("GCC unroll 9") for (size_t item = 1; item < BYTES; item *= 2) {
        for (size_t first = 0; first < BYTES; first += 2 * item)
            for (size_t i = 0; i < item; i++)
                parents->bytes[first + i] |= set->bytes[first + item + i];
    }
}

/* What the other low items of each byte of a chunk add to the total and to the column. */
typedef struct byte_offsets {
    uint64_t totals[BYTES];
    size_t columns[BYTES];
} byte_offsets;

static void find_offsets(const nb_mask_table *table, byte_offsets *offsets) {
    offsets->totals[0] = offsets->columns[0] = 0;
    for (size_t i = 1; i < BYTES; i++) {
        offsets->totals[i] = offsets->totals[i & (i - 1)] + table->low[BYTE_ITEMS + nb_lowest(i)];
        offsets->columns[i] = offsets->columns[i & (i - 1)] + table->grid->step;
    }
}

static void fill_masks(const nb_grid *grid, const byte_masks *bytes, const byte_offsets *offsets,
                       size_t cell, bool spares_stuck, nb_masks *masks) {
    uint64_t totals_left = grid->totals - cell / grid->width;
    size_t columns_left = grid->width - cell % grid->width;
    nb_chunk open, parents;
    for (size_t i = 0; i < BYTES; i++) {
        byte_masks byte = {0};
        if (offsets->totals[i] < totals_left && offsets->columns[i] < columns_left)
            byte = bytes[cell + offsets->totals[i] * grid->width + offsets->columns[i]];
        open.bytes[i] = byte.open;
        masks->finished.bytes[i] = byte.finished;
        masks->legal.bytes[i] = byte.legal;
    }
    uint8_t finished = 0, barred = 0;
    find_parents(&masks->finished, &parents);
    for (size_t i = 0; i < BYTES; i++) {
        finished |= masks->finished.bytes[i];
        barred |= masks->barred.bytes[i] = (uint8_t)~open.bytes[i] | parents.bytes[i];
    }
    masks->has_finished = finished != 0;
    masks->has_barred = barred != 0;
    if (!spares_stuck) return;
    find_parents(&masks->legal, &parents);
    for (size_t i = 0; i < BYTES; i++) masks->stuck.bytes[i] = open.bytes[i] & ~parents.bytes[i];
}

double nb_mask_table_bytes(const nb_mask_table *table) {
    return (double)table->count * sizeof(nb_masks) +
           (double)nb_grid_size(table->grid) * sizeof(byte_masks);
}

nimber_status nb_mask_table_fill(nb_mask_table *table, const nb_pass *pass, void *block,
                                 nb_query *query) {
    const nb_grid *grid = table->grid;
    table->masks = block;
    byte_masks *bytes = (byte_masks *)(table->masks + table->count);
    byte_offsets offsets;
    find_offsets(table, &offsets);
    /* A cell's masks read only the bytes of later cells and its own. */
    for (size_t cell = nb_grid_size(grid); cell-- > 0;) {
        bytes[cell] = masks_of_byte(table, pass, cell / grid->width, cell % grid->width);
        if (table->numbers[cell] == 0) continue;
        fill_masks(grid, bytes, &offsets, cell, pass->spares_stuck,
                   &table->masks[table->numbers[cell] - 1]);
        NB_TRY(nb_poll(query));
    }
    return NIMBER_OK;
}
