/* The memo: a map from keys to facts. A fact is any 64 bits but 0, which stands for "unknown".

   It compares whole keys, so it is never wrong. States that can be numbered go into an array
   (dense.h), and all others into hash tables (hashed.h). A forgetful memo that reaches the memory
   limit makes room by dropping the facts that took the least work to find. */
#ifndef NB_MEMO_H
#define NB_MEMO_H

#include "memo/pages.h"
#include "rules/bounds.h"

typedef struct nb_memo nb_memo;

enum { NB_MEMO_BATCH = 64 };

/* `bounds` may be null, and must outlast the memo. Returns null when out of memory. */
nb_memo *nb_memo_new(nimber_context *context, const nb_bounds *bounds, bool is_forgetful);
void nb_memo_free(nb_memo *memo);
void nb_memo_clear(nb_memo *memo);

/* While it is empty. Keys that come as words must be packed by the same layout, which may be null.
 */
void nb_memo_use_layout(nb_memo *memo, nb_layout *layout);

/* By the key's bytes, which must not be empty. A null memo knows nothing. Setting fails only in a
   memo that is not forgetful, and then leaves it as it was. */
uint64_t nb_memo_find(const nb_memo *memo, nimber_bytes key);
nimber_status nb_memo_set(nb_memo *memo, nimber_bytes key, uint64_t fact);

/* The same by the key's words. `buffer` holds the key if it is long. `work` is how many positions
   the fact took to find, and `thread` is that of the caller's query. */
uint64_t nb_memo_get(const nb_memo *memo, const nimber_words *key, const uint8_t *buffer);
nimber_status nb_memo_put(nb_memo *memo, const nimber_words *key, const uint8_t *buffer,
                          uint64_t fact, uint64_t work, unsigned thread);

/* Looks up at most NB_MEMO_BATCH keys, with their cache misses overlapping. The position without
   moves gets the fact `over`. Returns true only if it has seen that all lie within its bounds. */
bool nb_memo_get_all(const nb_memo *memo, const nimber_words *keys, size_t count,
                     const uint8_t *buffer, uint64_t over, uint64_t *facts);

/* Asks the processor for the places of keys that will soon be looked up. */
void nb_memo_prefetch(const nb_memo *memo, const nimber_words *keys, size_t count);

/* Without bounds the array holds either integers or pairs, whichever comes first. This settles that
   on `shape` if it is still open, and says whether it is that shape. Clearing opens it again. */
bool nb_memo_numbers(nb_memo *memo, unsigned shape);

nb_array_view nb_memo_view(const nb_memo *memo);

/* Adds to the statistics the states that a thread has put straight into the array. */
void nb_memo_count(nb_memo *memo, uint64_t added, unsigned thread);

/* While it is shared, any threads may get and put at once. One may then miss a fact, or lose one.
 */
void nb_memo_share(nb_memo *memo, bool is_shared);

typedef struct nb_memo_usage {
    uint64_t positions;
    uint64_t forgotten; /* since it was made or cleared */
    size_t bytes;
} nb_memo_usage;

nb_memo_usage nb_memo_usage_of(const nb_memo *memo);

/* Whether look-ups are likely to miss the processor's nearer caches. */
bool nb_memo_is_large(const nb_memo *memo);

#endif
