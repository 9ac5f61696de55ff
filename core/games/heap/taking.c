#include "games/heap/taking.h"

/* A take of at least this many leads from a whole run of heaps to values that are known already and
   lie side by side. */
enum { RUN_HEAPS = 32 };

static inline __attribute__((always_inline)) void mark_far(nb_taking *taking, const nb_take *takes,
                                                           const uint8_t *first, size_t width) {
    enum { WORD = sizeof(uint64_t) };
    size_t row_size = taking->row_size, end = taking->end_far;
    uint8_t *marks = taking->marks.data;
    for (size_t i = taking->first_far; i < end; i++) {
        if (!(takes[i].leaves & NB_LEAVES_ONE)) continue;
        /* Read before any is marked, since processors may hold loads back behind such stores. */
        uint64_t words[RUN_HEAPS * sizeof(uint32_t) / WORD];
        memcpy(words, first - (size_t)takes[i].amount * width, RUN_HEAPS * width);
        uint8_t *row = marks;
#pragma GCC unroll 32
        for (size_t heap = 0; heap < RUN_HEAPS; heap++, row += row_size)
            row[nb_column_value(words, width, heap)] = 1;
    }
}

static size_t takes_below(const nb_heap_rule *rule, size_t index, size_t amount) {
    while (index < nb_take_count(rule) && (uint64_t)nb_take_at(rule, index).amount < amount)
        index++;
    return index;
}

static nimber_status start_run(nb_taking *taking, const nb_heap_rule *rule, const nb_column *values,
                               size_t first, uint64_t *work) {
    taking->row_size = nb_column_span(values) + 1;
    nb_buffer_reset(&taking->marks);
    if (!nb_buffer_extend(&taking->marks, RUN_HEAPS * taking->row_size)) return NIMBER_LIMIT;
    memset(taking->marks.data, 0, taking->marks.size);
    taking->first = first;
    taking->first_far = takes_below(rule, 0, RUN_HEAPS);
    taking->end_far = takes_below(rule, taking->first_far, first);
    if (taking->first_far == taking->end_far) return NIMBER_OK;

    const nb_take *takes = NB_ITEMS(nb_take, rule->takes);
    const uint8_t *at = (const uint8_t *)values->data + first * values->width;
    if (values->width == 1) mark_far(taking, takes, at, 1);
    if (values->width == 2) mark_far(taking, takes, at, 2);
    if (values->width == 4) mark_far(taking, takes, at, 4);
    *work += (taking->end_far - taking->first_far) * RUN_HEAPS;
    return NIMBER_OK;
}

static void mark_takes(uint8_t *row, const nb_heap_rule *rule, const nb_column *values,
                       size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        nb_take take = nb_take_at(rule, i);
        int64_t rest = (int64_t)values->count - take.amount;
        if (rest < 0) return;
        if (nb_may_leave_whole(take, rest)) row[nb_column_at(values, (size_t)rest)] = 1;
    }
}

nimber_status nb_taking_next(nb_taking *taking, const nb_heap_rule *rule, const nb_column *values,
                             uint32_t *value, uint64_t *work) {
    size_t place = values->count % RUN_HEAPS, first = values->count - place;
    if (taking->marks.size == 0 || taking->first != first ||
        taking->row_size <= nb_column_span(values))
        NB_TRY(start_run(taking, rule, values, first, work));
    uint8_t *row = taking->marks.data + place * taking->row_size;
    mark_takes(row, rule, values, 0, taking->first_far);
    mark_takes(row, rule, values, taking->end_far, nb_take_count(rule));
    *value = (uint32_t)strlen((const char *)row); /* the first byte without a mark */
    *work += taking->first_far;
    return NIMBER_OK;
}
