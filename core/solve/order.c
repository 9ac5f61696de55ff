/* A move's rank is the sum of a few weights, less a step for each place down the rule's order.
   Whenever a position is decided by a move that was not tried first, that move's weights go up and
   those of the moves before it go down, as in a perceptron. So a good order stays as it is.

   The engine cannot read states, but it can see what a move changes: the bits of an array, or the
   difference between two integers, which stays the same if they hold a count. That names the move,
   and the weights are for the move alone, for it after the move before, and for it amid the bits
   that lie near it. */
#include "solve/order.h"

#include "values/kind.h"

enum {
    WEIGHT_BITS = 16,
    WEIGHTS_PER_MOVE = 5,
    RULE_ORDER_STEP = 320,
    LAST_STEP = 64,
    MIDDLE_RANK = 1 << 15,
    HEAVIEST = 2048, /* a weight comes ever nearer to this, so that old lessons fade */
    PLACE_BITS = 6,  /* of a move's name: the lowest bit that it changes */
    FEW_BITS = 4,
    MOST_COMPARED = 4 /* integers of an array, one by one */
};

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

/* Threads that adjust one weight at once may lose a lesson. */
typedef struct nb_history {
    _Atomic int16_t weights[1 << WEIGHT_BITS];
} nb_history;

static inline int weight_at(const nb_history *history, uint32_t place) {
    return atomic_load_explicit(&history->weights[place], memory_order_relaxed);
}

void nb_order_free(nb_order *order) {
    if (!order->is_borrowed) nimber_free(order->context, order->history, sizeof *order->history);
    order->history = NULL;
    order->is_borrowed = false;
}

void nb_order_stop_borrowing(nb_order *order) {
    const nb_history *shared = order->history;
    nb_order own = {order->context};
    nb_order_start_learning(&own);
    if (!own.history) return;
    for (uint32_t place = 0; place < 1U << WEIGHT_BITS; place++)
        atomic_init(&own.history->weights[place], (int16_t)weight_at(shared, place));
    order->history = own.history;
    order->is_borrowed = order->is_shared = false;
}

void nb_order_start_learning(nb_order *order) {
    bool has_room = nb_memory_left(order->context) >= 8 * sizeof(nb_history);
    if (order->history || order->keeps_rule_order || !has_room) return;
    order->history = nimber_try_resize(order->context, NULL, 0, sizeof *order->history);
    if (order->history) memset(order->history, 0, sizeof *order->history);
}

/* --- Naming moves ----------------------------------------------------------------------------- */

static inline uint16_t name_of(uint64_t changed, uint64_t place) {
    unsigned lowest = (unsigned)__builtin_ctzll(place | UINT64_C(1) << 63);
    return (uint16_t)(changed * GOLDEN_RATIO >> (48 + PLACE_BITS) << PLACE_BITS | lowest);
}

static inline bool has_few_bits(uint64_t word) {
    for (int i = 0; i < FEW_BITS; i++) word &= word - 1;
    return word == 0;
}

/* Integers that change much have mostly swapped places, as the mover's and the opponent's stones
   do. What is left of their changes together is then the move. */
NB_ALWAYS_INLINE uint16_t name_in_array(const nimber_words *position, const nimber_words *option,
                                        size_t count) {
    int64_t before[MOST_COMPARED], after[MOST_COMPARED];
    nimber_unpack_array(position, count, before);
    nimber_unpack_array(option, count, after);
    uint64_t small = 0, place = 0, large = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t changed = (uint64_t)(before[i] ^ after[i]),
                 is_small = -(uint64_t)has_few_bits(changed);
        small = small * 0x10001 + (changed & is_small);
        place = place ? place : changed & is_small;
        large ^= changed & ~is_small;
    }
    if (small && !has_few_bits(large)) large = 0;
    return name_of(small * GOLDEN_RATIO + large, large ? large : place);
}

static uint16_t name_in_bytes(nimber_bytes before, nimber_bytes after) {
    enum { MOST_CHANGES = 2 };
    size_t size = before.size < after.size ? before.size : after.size, changes = 0;
    uint64_t changed = 0;
    for (size_t i = 0; i < size && changes < MOST_CHANGES; i++) {
        if (before.data[i] == after.data[i]) continue;
        changed = changed * GOLDEN_RATIO + (i << 8 | after.data[i]);
        changes++;
    }
    return name_of(changed, 0);
}

void nb_name_moves(const nimber_words *position, nimber_words *options, size_t count,
                   const uint8_t *buffer) {
    /* The usual case, without a test for each move. */
    if (position->shape == NIMBER_SHAPE_INTEGER) {
        for (nimber_words *option = options; option < options + count; option++) {
            uint64_t difference = option->word[0] - position->word[0];
            option->move = name_of(difference, difference);
        }
        return;
    }
    int length = nimber_array_length(position->shape);
    for (nimber_words *option = options; option < options + count; option++) {
        uint64_t first = option->word[0] - position->word[0],
                 second = option->word[1] - position->word[1];
        if (nb_has_layout(option->shape)) { /* whose codes follow no order */
            first = option->word[0] ^ position->word[0];
            second = option->word[1] ^ position->word[1];
        }
        bool is_like = nimber_array_length(option->shape) == length;
        if (length == 2 && is_like)
            option->move = name_in_array(position, option, 2);
        else if (length > 2 && length <= MOST_COMPARED && is_like)
            option->move = name_in_array(position, option, (size_t)length);
        else if (position->shape == NB_SHAPE_LONG && option->shape == NB_SHAPE_LONG)
            option->move =
                name_in_bytes(nb_long_key(position, buffer), nb_long_key(option, buffer));
        else
            option->move = name_of(first + second * GOLDEN_RATIO, first ? first : second);
    }
}

/* --- Weights ---------------------------------------------------------------------------------- */

typedef struct setting {
    uint64_t boards[2];
    uint64_t side, previous;
} setting;

static inline setting setting_of(const nimber_words *position, uint32_t depth) {
    setting made = {{position->word[0], position->word[1]}, depth & 1, position->move};
    if (position->shape == NIMBER_SHAPE_NARROW + 2) {
        made.boards[0] = position->word[0] & UINT32_MAX;
        made.boards[1] = position->word[0] >> 32;
    }
    if (position->shape == NB_SHAPE_LONG) made.boards[0] = made.boards[1] = 0;
    return made;
}

static inline uint64_t rotated(uint64_t word, unsigned by) {
    return word >> (by & 63) | word << (-by & 63);
}

NB_ALWAYS_INLINE void find_weights(const setting *at, const nimber_words *option,
                                   uint32_t places[WEIGHTS_PER_MOVE]) {
    uint16_t move = option->move;
    places[WEIGHTS_PER_MOVE - 1] = (uint32_t)(option->points & 0xFF) << 1 | option->again;
    unsigned below = (move & ((1U << PLACE_BITS) - 1)) - 8U;
    uint64_t first = rotated(at->boards[0], below), second = rotated(at->boards[1], below);
    uint64_t contexts[WEIGHTS_PER_MOVE] = {0, at->previous, (first & 0xFF) | (second & 0xFF) << 8,
                                           (first >> 9 & 0xFF) | (second >> 9 & 0xFF) << 8};
#pragma GCC unroll 4
    for (uint64_t i = 0; i < WEIGHTS_PER_MOVE - 1; i++)
        places[i] = (uint32_t)((at->side << 44 | (uint64_t)move << 24 | i << 20 | contexts[i]) *
                                   GOLDEN_RATIO >>
                               (64 - WEIGHT_BITS));
}

/* For an option that is forecast to take so many doublings more work than the cheapest. The weights
   are learned mostly on small positions, and so count for less on large ones. */
static inline int handicap(float doublings, bool is_large) {
    enum { STEP = 1000, LARGE_STEP = 4000, STEEPEST = 16000, FAR_STEP = 32, FARTHEST = 100 };
    if (!(doublings < FARTHEST)) doublings = FARTHEST;
    float steep = doublings * (float)(is_large ? LARGE_STEP : STEP);
    return steep < STEEPEST ? (int)steep : STEEPEST + (int)(doublings * FAR_STEP);
}

void nb_order_rank(nb_order *order, const nimber_words *position, nimber_words *options,
                   size_t count, uint32_t depth, const float *costs) {
    enum { LARGE_WORK = 1000 };
    bool is_large = nb_order_work(order, depth) > LARGE_WORK;
    float least = costs ? costs[0] : 0;
    for (size_t i = 1; costs && i < count; i++) least = costs[i] < least ? costs[i] : least;
    const nb_history *history = order->history;
    setting at = setting_of(position, depth);
    for (size_t i = 0; i < count; i++) {
        uint32_t places[WEIGHTS_PER_MOVE];
        find_weights(&at, &options[i], places);
        int rank = MIDDLE_RANK - (costs ? handicap(costs[i] - least, is_large)
                                        : RULE_ORDER_STEP * (int)(i < LAST_STEP ? i : LAST_STEP));
#pragma GCC unroll 5
        for (int k = 0; k < WEIGHTS_PER_MOVE; k++) rank += weight_at(history, places[k]);
        options[i].rank = (uint16_t)rank;
    }
    order->has_reordered = true;
}

void nb_bring_best_forward(nimber_words *options, size_t count) {
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t ranked = (uint32_t)(options[i].marks & NB_PROMISING) << 24 |
                          (uint32_t)options[i].rank << 15 | (uint32_t)(INT16_MAX - i);
        highest = ranked > highest ? ranked : highest;
    }
    size_t best = INT16_MAX - (highest & INT16_MAX);
    nimber_words first = options[best];
    options[best] = options[0];
    options[0] = first;
}

static inline void adjust(nb_history *history, const setting *at, const nimber_words *option,
                          int by) {
    uint32_t places[WEIGHTS_PER_MOVE];
    find_weights(at, option, places);
    for (int k = 0; k < WEIGHTS_PER_MOVE; k++) {
        int weight = weight_at(history, places[k]);
        weight += by - weight * (by < 0 ? -by : by) / HEAVIEST;
        atomic_store_explicit(&history->weights[places[k]], (int16_t)weight, memory_order_relaxed);
    }
}

/* A lesson counts for more where the mistake cost more. */
void nb_order_learn(nb_order *order, const nimber_words *position, const nimber_words *tried,
                    size_t count, uint32_t depth, uint32_t work) {
    /* A smaller lesson is not worth the other threads' cache misses. */
    enum { LEAST_SHARED_WORK = 16 };
    if (order->is_shared && work < LEAST_SHARED_WORK) return;
    setting at = setting_of(position, depth);
    int bits = 32 - __builtin_clz(work | 1), by = 4 + 2 * bits + bits * bits / 4;
    adjust(order->history, &at, &tried[count - 1], by);
    for (size_t i = 0; i + 1 < count; i++) adjust(order->history, &at, &tried[i], -by);
}
