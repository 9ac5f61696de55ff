/* A table of one bit for each cell is first spread, so that a cell's byte has the bits of the eight
   positions that the three smallest items make from there. Each byte of a mask is then one look-up.
   What a mask says of a position that play cannot reach makes no difference. */
#include "games/pool/sweep/pick_masks.h"

#include <string.h>

enum {
    BYTE_ITEMS = 3,
    BYTES = sizeof(nb_chunk),
    MISSING = NB_MOST_KINDS, /* the kind of a low item that a small pool lacks */
    VARIES = NB_SOMETIMES_ALLOWED | NB_SOMETIMES_FORBIDDEN
};

enum { OPEN, FINISHED, LEGAL, PICK_TABLES };

_Static_assert(NB_MOST_PLANES == NB_CHUNK_ITEMS + NB_MOST_KINDS, "every kind may be high");

static size_t kind_of(const nb_pick_table *table, size_t pick) {
    const nb_sweep *sweep = table->sweep;
    if (pick >= NB_CHUNK_ITEMS) return sweep->supply.count - (table->picks - pick);
    return pick < sweep->low_count ? sweep->low_kinds[pick] : MISSING;
}

static unsigned answers_for(const nb_pick_table *table, size_t last_pick, size_t pick) {
    size_t last = kind_of(table, last_pick), kind = kind_of(table, pick);
    return last == MISSING || kind == MISSING ? 0 : *nb_grid_answers(table->grid, last, kind);
}

/* How many cells further on a low item leads. */
static size_t stride_of(const nb_pick_table *table, size_t item) {
    const nb_grid *grid = table->grid;
    return (size_t)nb_least(table->sweep->low[item], grid->totals) * grid->width + 1;
}

static void spread(const nb_pick_table *table, uint8_t *bits) {
    size_t cells = nb_grid_size(table->grid);
    for (unsigned item = 0; item < BYTE_ITEMS; item++)
        for (size_t cell = 0, stride = stride_of(table, item); cell + stride < cells; cell++)
            bits[cell] |= (uint8_t)(bits[cell + stride] << (1U << item));
}

/* --- Planning --------------------------------------------------------------------------------- */

static size_t first_column_of(const nb_pick_table *table, size_t total) {
    size_t width = table->grid->width, column = 0;
    while (column < width && !table->is_sum[total * width + column]) column++;
    return column;
}

static void count_cells(nb_pick_table *table) {
    const nb_grid *grid = table->grid;
    for (size_t total = 0; total <= grid->horizon; total++) {
        for (size_t first = first_column_of(table, total), at = first; at < grid->width; at++) {
            if (!table->is_sum[total * grid->width + at]) continue;
            table->cells++;
            if (at - first >= table->columns) table->columns = at - first + 1;
        }
    }
}

nimber_status nb_pick_table_init(nb_pick_table *table, const nb_grid *grid, const nb_sweep *sweep,
                                 nb_query *query) {
    *table = (nb_pick_table){grid, sweep, .picks = NB_CHUNK_ITEMS + sweep->high.count};
    table->is_sum = nb_allocate(grid->context, nb_grid_size(grid) * sizeof *table->is_sum);
    if (!table->is_sum) return NIMBER_LIMIT;
    NB_TRY(nb_grid_find_sums(grid, &sweep->high, query, table->is_sum));
    count_cells(table);
    for (size_t last = 0; last < grid->lasts; last++) {
        for (size_t kind = 0; kind < grid->kinds; kind++)
            if (*nb_grid_answers(grid, last, kind) == VARIES)
                spread(table, nb_grid_follows(grid, last, kind));
        NB_TRY(nb_poll(query));
    }
    for (size_t last = 0; grid->lasts > 0 && last < table->picks; last++)
        for (size_t pick = 0; pick < table->picks; pick++)
            table->varying += answers_for(table, last, pick) == VARIES;
    return NIMBER_OK;
}

void nb_pick_table_free(nb_pick_table *table) {
    if (!table->is_sum) return;
    nimber_free(table->grid->context, table->is_sum,
                nb_grid_size(table->grid) * sizeof *table->is_sum);
}

static size_t chunks_of_cell(const nb_pick_table *table) {
    return PICK_TABLES * table->picks + table->varying;
}

static size_t pairs_of_cell(const nb_pick_table *table) {
    return table->grid->lasts > 0 ? table->picks * table->picks : 0;
}

double nb_pick_table_chunks(const nb_pick_table *table) {
    return (double)table->cells * (double)chunks_of_cell(table);
}

double nb_pick_table_bytes(const nb_pick_table *table) {
    size_t of_cell = chunks_of_cell(table) * BYTES + pairs_of_cell(table) * sizeof(void *);
    return 2 * sizeof(nb_chunk) + (double)table->columns * (double)of_cell +
           (double)(PICK_TABLES * table->grid->kinds * nb_grid_size(table->grid));
}

/* --- A pass ----------------------------------------------------------------------------------- */

static uint8_t *bytes_of(const nb_pick_table *table, size_t kind, size_t which) {
    return table->bytes + (kind * PICK_TABLES + which) * nb_grid_size(table->grid);
}

static void fill_bytes(const nb_pick_table *table, const nb_pass *pass, size_t kind) {
    const nb_grid *grid = table->grid;
    const uint8_t *standings = nb_grid_picks(grid, kind);
    uint8_t *open = bytes_of(table, kind, OPEN), *finished = bytes_of(table, kind, FINISHED);
    uint8_t *legal = bytes_of(table, kind, LEGAL);
    for (size_t cell = 0; cell < nb_grid_size(grid); cell++) {
        open[cell] = standings[cell] == NB_OPEN;
        finished[cell] = pass->marks[(cell % grid->width + 1) % 2][standings[cell]];
        legal[cell] = standings[cell] != NB_FORBIDDEN;
    }
    for (size_t which = 0; which < PICK_TABLES; which++)
        spread(table, bytes_of(table, kind, which));
}

nimber_status nb_pick_table_begin(nb_pick_table *table, const nb_pass *pass, void *block,
                                  nb_query *query) {
    table->none = block;
    table->all = table->none + 1;
    table->permissions = table->all + 1;
    table->masks = (nb_pick_masks *)(table->permissions + table->columns * table->varying);
    table->follows = (const nb_chunk **)(table->masks + table->columns * table->picks);
    table->bytes = (uint8_t *)(table->follows + table->columns * pairs_of_cell(table));
    memset(table->none, 0, BYTES);
    memset(table->all, 0xFF, BYTES);
    for (size_t kind = 0; kind < table->grid->kinds; kind++) {
        fill_bytes(table, pass, kind);
        NB_TRY(nb_poll(query));
    }
    return NIMBER_OK;
}

/* --- A layer ---------------------------------------------------------------------------------- */

/* The cell of each byte of a chunk whose own is `first`. */
static void find_cells(const nb_pick_table *table, size_t first, uint32_t *cells) {
    cells[0] = (uint32_t)first;
    for (size_t i = 1; i < BYTES; i++) {
        size_t cell = cells[i & (i - 1)] + stride_of(table, BYTE_ITEMS + nb_lowest(i));
        cells[i] = (uint32_t)nb_least(cell, nb_grid_size(table->grid) - 1);
    }
}

static void gather(const uint8_t *restrict bytes, const uint32_t *restrict cells,
                   nb_chunk *restrict mask) {
    _Pragma("GCC unroll 8") for (size_t i = 0; i < BYTES; i++) mask->bytes[i] = bytes[cells[i]];
}

static void clear_taken(size_t item, nb_chunk *mask) {
    static const uint8_t untaken[BYTE_ITEMS] = {0x55, 0x33, 0x0F};
    for (size_t i = 0; i < BYTES; i++)
        mask->bytes[i] &= item < BYTE_ITEMS              ? untaken[item]
                          : i >> (item - BYTE_ITEMS) & 1 ? 0
                                                         : 0xFF;
}

static void fill_pick(const nb_pick_table *table, size_t pick, const uint32_t *cells,
                      nb_pick_masks *masks) {
    size_t kind = kind_of(table, pick);
    nb_chunk *each[PICK_TABLES] = {&masks->open, &masks->finished, &masks->legal};
    for (size_t which = 0; which < PICK_TABLES; which++) {
        if (kind == MISSING)
            *each[which] = *table->none;
        else
            gather(bytes_of(table, kind, which), cells, each[which]);
        if (pick < NB_CHUNK_ITEMS) clear_taken(pick, each[which]);
    }
}

static void fill_follows(const nb_pick_table *table, size_t column, const uint32_t *cells) {
    const nb_chunk **follows = table->follows + column * pairs_of_cell(table);
    nb_chunk *unused = table->permissions + column * table->varying;
    for (size_t last = 0; last < table->picks; last++) {
        for (size_t pick = 0; pick < table->picks; pick++, follows++) {
            unsigned answers = answers_for(table, last, pick);
            *follows = answers == NB_SOMETIMES_ALLOWED ? table->all : table->none;
            if (answers != VARIES) continue;
            gather(nb_grid_follows(table->grid, kind_of(table, last), kind_of(table, pick)), cells,
                   unused);
            *follows = unused++;
        }
    }
}

nimber_status nb_pick_table_fill(nb_pick_table *table, size_t total, nb_query *query) {
    const nb_grid *grid = table->grid;
    table->first_column = first_column_of(table, total);
    for (size_t column = 0; table->first_column + column < grid->width; column++) {
        size_t cell = total * grid->width + table->first_column + column;
        if (!table->is_sum[cell]) continue;
        uint32_t cells[BYTES];
        find_cells(table, cell, cells);
        for (size_t pick = 0; pick < table->picks; pick++)
            fill_pick(table, pick, cells, &table->masks[column * table->picks + pick]);
        if (grid->lasts > 0) fill_follows(table, column, cells);
        NB_TRY(nb_poll(query));
    }
    return NIMBER_OK;
}
