/* The mex of a heap's options, without listing them all.

   Marking the splits that have a rare heap settles the common values, and marking a sample of the
   others finds most of the rest. The few values that are still in doubt below the first one known
   to be missing are scanned for, and nearly always turn up early. In a game without a sparse space
   nothing is settled, and the mex is the first value that a whole scan does not find. */
#include "games/heap/splits/splitting.h"

enum {
    SMOOTHING = 256, /* heaps */
    FIRST_STRETCH = 8 * NB_SCAN_STEP,
    WORK_PER_SCAN = 32,
    SCANNED_PER_MARK = 8 /* splits, in the same time */
};

typedef struct heap {
    nb_splitting *splitting;
    const nb_heap_rule *rule;
    const nb_column *values;
    size_t size;
    size_t takes; /* that fit */
    uint64_t work;
} heap;

nb_splitting nb_splitting_new(nimber_context *context) {
    const nb_heap_kernel *kernel = nb_avx2_heap_kernel();
    return (nb_splitting){.kernel = kernel ? kernel : &nb_portable_heap_kernel,
                          .sparse = nb_sparse_new(context),
                          .batch = nb_batch_new(context),
                          .memory.context = context};
}

void nb_splitting_clear(nb_splitting *splitting) {
    nb_sparse_clear(&splitting->sparse);
    nb_batch_clear(&splitting->batch);
    nimber_buffer_free(&splitting->memory);
    *splitting = nb_splitting_new(splitting->memory.context);
}

size_t nb_splitting_bytes(const nb_splitting *splitting) {
    return nb_sparse_bytes(&splitting->sparse) + nb_batch_bytes(&splitting->batch) +
           splitting->memory.capacity;
}

static void add_to(uint64_t *set, size_t value) {
    set[value / NB_WORD_BITS] |= UINT64_C(1) << value % NB_WORD_BITS;
}

static nimber_status lay_out(nb_splitting *s, const nb_heap_rule *rule, size_t words) {
    s->words = 0;
    s->row_count = 1;
    while ((int64_t)s->row_count <= nb_take_at(rule, nb_take_count(rule) - 1).amount)
        s->row_count *= 2;
    size_t bytes = (3 * words + s->row_count * (2 + words)) * sizeof(uint64_t);
    nb_buffer_reset(&s->memory);
    s->marks = nb_buffer_extend(&s->memory, words * NB_WORD_BITS + bytes);
    if (!s->marks) return NIMBER_LIMIT;
    memset(s->marks, 0, s->memory.size);
    s->words = words;
    s->mask = s->sparse.mask;
    s->options = (uint64_t *)(void *)(s->marks + words * NB_WORD_BITS);
    s->rows = s->options + 3 * words;
    for (size_t parity = 0; parity < 2; parity++) {
        s->settled[parity] = s->options + (1 + parity) * words;
        for (uint32_t value = 0; value < words * NB_WORD_BITS; value++)
            if (nb_needs_rare_heap(s->mask, parity, value)) add_to(s->settled[parity], value);
    }
    return NIMBER_OK;
}

/* --- Marking --------------------------------------------------------------------------------- */

#define INLINE static inline __attribute__((always_inline))

/* Processors may hold back a load until they know where the stores before it go. So values are read
   several at a time, and only then marked. */
enum { MARKS_AT_ONCE = 8, SAMPLE_AT_ONCE = 32 };

INLINE void mark_rare(uint8_t *marks, const uint8_t *end, size_t width, const nb_rare_heap *rare,
                      size_t count) {
    for (; count >= MARKS_AT_ONCE; count -= MARKS_AT_ONCE, rare += MARKS_AT_ONCE) {
        uint32_t sums[MARKS_AT_ONCE];
#pragma GCC unroll 8
        for (size_t i = 0; i < MARKS_AT_ONCE; i++)
            sums[i] =
                nb_load(end + rare[i].minus_size * (ptrdiff_t)width, width, 0) ^ rare[i].value;
#pragma GCC unroll 8
        for (size_t i = 0; i < MARKS_AT_ONCE; i++) marks[sums[i]] = 0xFF;
    }
    for (; count > 0; count--, rare++)
        marks[nb_load(end + rare->minus_size * (ptrdiff_t)width, width, 0) ^ rare->value] = 0xFF;
}

/* The values of a word's worth of splits, whose heaps' values start at `low` and end at `high`. */
INLINE uint64_t add_heaps(const uint8_t *low, const uint8_t *high, size_t width) {
    const uint64_t even_bytes = 0x00FF00FF00FF00FF;
    uint64_t smaller, larger;
    memcpy(&smaller, low, sizeof smaller);
    memcpy(&larger, high + width - sizeof larger, sizeof larger);
    larger = __builtin_bswap64(larger);
    if (width == 2) larger = (larger & even_bytes) << 8 | (larger >> 8 & even_bytes);
    return smaller ^ larger;
}

INLINE void mark_sample(uint8_t *marks, const uint8_t *low, const uint8_t *high, size_t width,
                        size_t count) {
    enum { WORD = sizeof(uint64_t) };
    for (; count >= SAMPLE_AT_ONCE; count -= SAMPLE_AT_ONCE) {
        uint64_t sums[2 * SAMPLE_AT_ONCE / WORD] = {0};
        size_t words = SAMPLE_AT_ONCE * width / WORD;
#pragma GCC unroll 8
        for (size_t i = 0; i < words; i++, low += WORD, high -= WORD)
            sums[i] = add_heaps(low, high, width);
#pragma GCC unroll 32
        for (size_t i = 0; i < SAMPLE_AT_ONCE; i++) marks[nb_column_value(sums, width, i)] = 0xFF;
    }
    for (; count > 0; count--, low += width, high -= width)
        marks[nb_load(low, width, 0) ^ nb_load(high, width, 0)] = 0xFF;
}

/* Leaves out the rare heaps from `skip` to just before `resume`. */
INLINE void mark_splits(heap *h, size_t width, size_t size, size_t sample, size_t skip,
                        size_t resume) {
    const nb_rare_heap *rare = NB_ITEMS(nb_rare_heap, h->splitting->sparse.rare);
    size_t count = NB_COUNT(nb_rare_heap, h->splitting->sparse.rare);
    while (count > resume && rare[count - 1].minus_size <= -(int64_t)size) count--;
    const uint8_t *start = h->values->data, *end = start + size * width;
    uint8_t *marks = h->splitting->marks;
    if (skip > 0) mark_rare(marks, end, width, rare, skip);
    if (count > resume) mark_rare(marks, end, width, rare + resume, count - resume);
    /* A rare heap may just have been paired with its equal. 0 is then not a settled value. */
    if (h->rule->unequal && size % 2 == 0) marks[0] = 0;
    mark_sample(marks, start + width, end - width, width, sample);
    h->work += skip + count - resume + sample;
}

static uint64_t *row_for(const nb_splitting *s, size_t size) {
    return s->rows + (size & (s->row_count - 1)) * (2 + s->words);
}

/* The splits that are left to scan follow the sample, and are either none or enough for a scan. */
enum { SIZE_AT, SAMPLE_AT, VALUES_AT };

static const uint64_t *marked_row(heap *h, size_t size) {
    nb_splitting *s = h->splitting;
    uint64_t *row = row_for(s, size);
    if (row[SIZE_AT] == size) return row;
    size_t splits = (size_t)nb_split_count(h->rule, (int64_t)size);
    size_t sample = splits < s->sample + NB_SCAN_STEP ? splits : s->sample;
    bool batched = nb_batch_covers(&s->batch, s->kernel, &s->sparse, h->values, size, &h->work);
    size_t skip = batched ? s->batch.plan.first_rare : 0;
    size_t resume = batched ? s->batch.plan.end_rare : 0;
    if (h->values->width == 1)
        mark_splits(h, 1, size, sample, skip, resume);
    else
        mark_splits(h, 2, size, sample, skip, resume);
    row[SIZE_AT] = size;
    row[SAMPLE_AT] = sample;
    s->kernel->pack(s->marks, s->words, row + VALUES_AT);
    if (batched) nb_batch_add_values(&s->batch, size, row + VALUES_AT);
    return row;
}

/* How many tokens the take leaves to split, or 0 if it splits none. */
static size_t split_size(const heap *h, nb_take take) {
    size_t rest = h->size - (size_t)take.amount;
    return take.leaves & NB_LEAVES_TWO && rest >= 2 ? rest : 0;
}

static void mark_options(heap *h) {
    size_t words = h->splitting->words;
    uint64_t *options = h->splitting->options;
    for (size_t word = 0; word < words; word++) options[word] = 0;
    for (size_t i = 0; i < h->takes; i++) {
        nb_take take = nb_take_at(h->rule, i);
        size_t rest = h->size - (size_t)take.amount;
        if (nb_may_leave_whole(take, (int64_t)rest)) add_to(options, nb_column_at(h->values, rest));
        if (split_size(h, take) == 0) continue;
        const uint64_t *known = marked_row(h, rest) + VALUES_AT;
        for (size_t word = 0; word < words; word++) options[word] |= known[word];
    }
    h->work += h->takes * words;
}

/* --- Scanning -------------------------------------------------------------------------------- */

/* Lists the least values in doubt. If that is all of them below the first value known to be
   missing, returns that value, and otherwise SIZE_MAX. */
static size_t list_doubts(const heap *h, nb_wanted_values *wanted) {
    const nb_splitting *s = h->splitting;
    const uint64_t *settled = s->settled[(h->size + s->sparse.phase) & 1];
    size_t span = nb_column_span(h->values);
    wanted->count = 0;
    for (size_t word = 0; word < s->words; word++)
        for (uint64_t rest = ~s->options[word]; rest != 0; rest &= rest - 1) {
            size_t value = word * NB_WORD_BITS + (size_t)__builtin_ctzll(rest);
            if (settled[word] & rest & -rest || value == span) return value;
            if (wanted->count == NB_MOST_WANTED) return SIZE_MAX;
            wanted->values[wanted->count++] = (uint16_t)value;
        }
    return span;
}

static void add_found(uint64_t *set, const nb_wanted_values *wanted, unsigned found) {
    for (; found != 0; found &= found - 1) add_to(set, wanted->values[__builtin_ctz(found)]);
}

/* Returns the set of wanted values that no split has. The takes have turns of growing length, since
   a value that one of them lacks may come early in another. */
static unsigned scan_for(heap *h, const nb_wanted_values *wanted) {
    nb_splitting *s = h->splitting;
    unsigned open = (1U << wanted->count) - 1;
    for (size_t from = 0, to = FIRST_STRETCH; open != 0 && from <= h->size / 2; from = to, to *= 4)
        for (size_t i = 0; i < h->takes && open != 0; i++) {
            size_t size = split_size(h, nb_take_at(h->rule, i));
            if (size == 0) continue;
            uint64_t *row = row_for(s, size);
            size_t first = row[SAMPLE_AT] + from + 1, last = row[SAMPLE_AT] + to;
            size_t count = (size_t)nb_split_count(h->rule, (int64_t)size);
            if (first > count) continue;
            nb_splits splits = {size, first, last < count ? last : count};
            unsigned found = s->kernel->scan(h->values, &splits, wanted, open);
            add_found(row + VALUES_AT, wanted, found);
            open &= ~found;
            h->work += WORK_PER_SCAN + (splits.first - first) / SCANNED_PER_MARK;
        }
    return open;
}

/* A larger sample leaves fewer values in doubt. It follows the cost of the scans that it could have
   spared. The values that a batch leaves in doubt are too scarce for a sample to help much. */
static void adapt_sample(nb_splitting *s, uint64_t scan_work) {
    s->scan_work += scan_work - s->scan_work / SMOOTHING;
    uint64_t sample = s->scan_work / SMOOTHING;
    sample = s->batch.active ? sample / 4 : sample * 2;
    s->sample = (size_t)sample / SAMPLE_AT_ONCE * SAMPLE_AT_ONCE;
}

static size_t find_mex(heap *h) {
    mark_options(h);
    size_t mex = SIZE_MAX;
    uint64_t fruitful_work = 0;
    while (mex == SIZE_MAX) {
        nb_wanted_values wanted;
        mex = list_doubts(h, &wanted);
        if (wanted.count == 0) break;
        uint64_t work = h->work;
        h->splitting->kernel->prepare(&wanted);
        unsigned missing = scan_for(h, &wanted);
        if (missing != 0) mex = wanted.values[__builtin_ctz(missing)];
        if (missing == 0) fruitful_work += h->work - work;
        if (mex == SIZE_MAX) add_found(h->splitting->options, &wanted, (1U << wanted.count) - 1);
    }
    adapt_sample(h->splitting, fruitful_work);
    return mex;
}

nimber_status nb_splitting_next(nb_splitting *splitting, const nb_heap_rule *rule,
                                const nb_column *values, uint32_t *value, uint64_t *work) {
    NB_TRY(nb_sparse_update(&splitting->sparse, rule, values));
    size_t words = (nb_column_span(values) + NB_WORD_BITS - 1) / NB_WORD_BITS;
    if (words != splitting->words || splitting->mask != splitting->sparse.mask)
        NB_TRY(lay_out(splitting, rule, words));
    NB_TRY(nb_batch_update(&splitting->batch, &splitting->sparse, values));
    heap h = {splitting, rule, values, values->count, nb_take_count(rule), 0};
    while (h.takes > 0 && (size_t)nb_take_at(rule, h.takes - 1).amount > h.size) h.takes--;
    *value = (uint32_t)find_mex(&h);
    *work += h.work;
    if (*value <= NB_LARGEST_SPLITTING_VALUE) return NIMBER_OK;
    return nb_fail_limit(values->context, NIMBER_LIMIT_SIZE,
                         "heap %zu has a Grundy value above the limit of %d for games that split",
                         h.size, NB_LARGEST_SPLITTING_VALUE);
}
