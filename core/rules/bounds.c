#include "rules/bounds.h"

#include <inttypes.h>

#define MOST_NUMBERED 0x1p48

static size_t size_for(size_t count) {
    return sizeof(nb_bounds) + count * sizeof(struct nb_range);
}

static nimber_status check_ranges(nimber_context *context, const nimber_range *ranges, size_t count,
                                  bool is_array) {
    if (count == 0 || (count > 1 && !is_array))
        return nb_fail(context, NIMBER_ARGUMENT,
                       "bounds need one range for each integer of a state");
    if (count > NIMBER_MAX_RANGES)
        return nb_fail_limit(context, NIMBER_LIMIT_SIZE,
                             "bounds have more than the limit of %d ranges", NIMBER_MAX_RANGES);
    for (size_t i = 0; i < count; i++)
        if (ranges[i].low > ranges[i].high)
            return nb_fail(context, NIMBER_ARGUMENT,
                           "the range {%" PRId64 ", %" PRId64 "} of the bounds is empty: the "
                           "lowest comes first",
                           ranges[i].low, ranges[i].high);
    return NIMBER_OK;
}

nimber_status nb_bounds_new(nimber_context *context, const nimber_range *ranges, size_t count,
                            bool is_array, nb_bounds **bounds) {
    NB_TRY(check_ranges(context, ranges, count, is_array));
    nb_bounds *made = nb_allocate(context, size_for(count));
    if (!made) return NIMBER_LIMIT;
    double states = 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t low = (uint64_t)ranges[i].low, span = (uint64_t)ranges[i].high - low;
        made->ranges[i] = (struct nb_range){low, span};
        if (states <= MOST_NUMBERED) states *= (double)span + 1;
    }
    made->count = count;
    made->is_array = is_array;
    made->is_numbered = states <= MOST_NUMBERED;
    *bounds = made;
    return NIMBER_OK;
}

void nb_bounds_free(nimber_context *context, nb_bounds *bounds) {
    if (bounds) nimber_free(context, bounds, size_for(bounds->count));
}

bool nb_bounds_hold(const nb_bounds *bounds, nimber_bytes state) {
    nimber_token head;
    if (bounds->is_array && (!nimber_read(&state, &head) || head.type != NIMBER_ARRAY ||
                             (uint64_t)head.number != bounds->count))
        return false;
    for (size_t i = 0; i < bounds->count; i++) {
        int64_t value;
        if (!nb_read_integer(&state, &value) ||
            (uint64_t)value - bounds->ranges[i].low > bounds->ranges[i].span)
            return false;
    }
    return true;
}

void nb_bounds_print(const nb_bounds *bounds, nimber_buffer *text) {
    enum { SHOWN_RANGES = 12 };
    if (bounds->is_array) nimber_buffer_print(text, "{");
    for (size_t i = 0; i < bounds->count && i < SHOWN_RANGES; i++) {
        struct nb_range range = bounds->ranges[i];
        nimber_buffer_print(text, "%s{%" PRId64 ", %" PRId64 "}", i ? ", " : "", (int64_t)range.low,
                            (int64_t)(range.low + range.span));
    }
    if (bounds->is_array) nimber_buffer_print(text, bounds->count > SHOWN_RANGES ? ", ...}" : "}");
}

bool nb_bounds_number_array(const nb_bounds *bounds, const nimber_words *key, uint64_t *number) {
    const struct nb_range *range = bounds->ranges;
    int64_t values[NIMBER_MOST_PACKED];
    int count = nimber_array_length(key->shape);
    if (count < 0 || (size_t)count != bounds->count) return false;
    nimber_unpack_array(key, (size_t)count, values);
    *number = 0;
    for (int i = 0; i < count; i++) {
        uint64_t offset = (uint64_t)values[i] - range[i].low;
        if (offset > range[i].span) return false;
        *number = *number * (range[i].span + 1) + offset;
    }
    return true;
}
