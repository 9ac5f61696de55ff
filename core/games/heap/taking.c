#include "games/heap/taking.h"

nimber_status nb_taking_next(nb_taking *taking, const nb_heap_rule *rule, const nb_column *values,
                             uint32_t *value, uint64_t *work) {
    size_t span = nb_column_span(values), size = values->count, i = 0;
    nb_buffer_reset(&taking->seen);
    uint8_t *seen = nb_buffer_extend(&taking->seen, span + 1);
    if (!seen) return NIMBER_LIMIT;
    memset(seen, 0, span + 1);
    for (; i < nb_take_count(rule) && (uint64_t)nb_take_at(rule, i).amount <= size; i++) {
        nb_take take = nb_take_at(rule, i);
        size_t rest = size - (size_t)take.amount;
        if (nb_may_leave_whole(take, (int64_t)rest)) seen[nb_column_at(values, rest)] = 1;
        if (take.leaves & NB_LEAVES_TWO)
            for (int64_t a = nb_split_count(rule, (int64_t)rest); a > 0; a--, ++*work)
                seen[nb_column_at(values, a) ^ nb_column_at(values, rest - a)] = 1;
    }
    *value = (uint32_t)strlen((const char *)seen);
    *work += i;
    return NIMBER_OK;
}
