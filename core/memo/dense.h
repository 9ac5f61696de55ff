/* Facts about numbered states, in the pages of pages.h. A page is made when it is first
   written, and widened when a fact needs that. */
#ifndef NB_DENSE_H
#define NB_DENSE_H

#include "memo/arena.h"
#include "memo/pages.h"

typedef struct nb_page_table {
    size_t count;
    _Atomic uintptr_t pages[];
} nb_page_table;

/* All zeros is an empty array. */
typedef struct nb_dense {
    _Atomic(nb_page_table *) table;
    _Atomic(nb_palette *) palette;
    _Atomic unsigned listed; /* how many facts it has, other than 0 */
    _Atomic unsigned widest; /* new pages start at this width */
    _Atomic size_t bytes;
} nb_dense;

static inline nb_array_view nb_dense_view(const nb_dense *dense) {
    const nb_page_table *table = NB_LOAD(dense->table);
    if (!table) return (nb_array_view){0};
    return (nb_array_view){table->pages, table->count, NB_LOAD(dense->palette)};
}

static inline uintptr_t nb_dense_page(const nb_dense *dense, uint64_t number) {
    nb_array_view view = nb_dense_view(dense);
    return nb_array_page(&view, number);
}

/* Makes the number's page, unless the array would then take more than `most` bytes. */
bool nb_dense_add_page(nb_dense *dense, nb_arena *arena, uint64_t number, uint64_t most);

/* The number must have a page. False if that had to be widened, and could not be. */
bool nb_dense_put(nb_dense *dense, nb_arena *arena, uint64_t number, uint64_t fact);

#endif
