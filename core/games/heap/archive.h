/* A sequence of values in a store. The topic is "values", the key a block's number, and the value a
   string: those of the block's heaps, low byte first, in the fewest of 1, 2 or 4 bytes that fit. */
#ifndef NB_HEAP_ARCHIVE_H
#define NB_HEAP_ARCHIVE_H

#include "games/heap/column.h"

enum { NB_BLOCK_HEAPS = 4096 };

typedef struct nb_archive {
    size_t saved; /* the blocks before this one are in the store */
    /* Blocks that came back before those they follow. */
    nimber_buffer waiting, waiting_bytes;
} nb_archive;

nb_archive nb_archive_new(nimber_context *context);
void nb_archive_clear(nb_archive *archive);
size_t nb_archive_bytes(const nb_archive *archive);

nimber_status nb_archive_save_blocks(nb_archive *archive, const nb_column *values,
                                     nimber_call *call);

/* Saves the blocks that are complete, if the game has a store. */
static inline nimber_status nb_archive_save(nb_archive *archive, const nb_column *values,
                                            nimber_call *call) {
    return values->count % NB_BLOCK_HEAPS == 0 ? nb_archive_save_blocks(archive, values, call)
                                               : NIMBER_OK;
}

/* Takes back a record, whose values may not be above `largest`. */
nimber_status nb_archive_restore(nb_archive *archive, nb_column *values, uint32_t largest,
                                 const nimber_record *record, nimber_call *call);

/* Appends the waiting blocks up to the first gap, and drops the rest. */
nimber_status nb_archive_adopt(nb_archive *archive, nb_column *values);

#endif
