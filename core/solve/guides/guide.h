/* A guide chooses the options of a depth-first search in place of its order, and may make it leave
   a position unsolved. It changes only where the search goes, so all facts found stay true. */
#ifndef NB_GUIDE_H
#define NB_GUIDE_H

#include "solve/frame.h"

/* Each function is about the top frame. A search that leaves its root unsolved declines. */
typedef struct nb_guide {
    /* Once it has been added. */
    nimber_status (*open)(nb_depth_first *search);
    /* Once it has listed some open options, unless it needs them all. */
    void (*number)(nb_depth_first *search);
    /* Brings the option to try next to the front, or returns false to leave the frame. */
    bool (*choose)(nb_depth_first *search);
    /* Before it is dropped. */
    void (*close)(nb_depth_first *search, bool is_solved);
} nb_guide;

/* Whether the problem is one that guides can help with. */
static inline bool nb_may_be_guided(const nb_problem *problem) {
    return problem->kind->has_questions && !problem->is_loopy && problem->members->count == 1 &&
           !problem->order.keeps_rule_order && problem->query->thread == 0;
}

/* --- Numbers -----------------------------------------------------------------------------------
   Under a guide, an option's `rank` is the work to show that it decides its frame, and its `move`
   the work to show that it fails to. They are the upper bits of a float, and so nearly its
   logarithm. */

enum {
    NB_CODES_PER_DOUBLING = 512,
    NB_LARGEST_CODE = 100 * NB_CODES_PER_DOUBLING,
    NB_DROPPED_BITS = 14,
    NB_BITS_OF_ONE = 0x3F800000
};

static inline float nb_number_of(uint16_t code) {
    uint32_t bits = NB_BITS_OF_ONE + ((uint32_t)code << NB_DROPPED_BITS);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* It rounds up, so that a number which has passed a bound still has. */
static inline uint16_t nb_code_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint32_t code = number > 1 ? ((bits - NB_BITS_OF_ONE - 1) >> NB_DROPPED_BITS) + 1 : 0;
    return (uint16_t)(code < NB_LARGEST_CODE ? code : NB_LARGEST_CODE);
}

/* The codes are those of the option's own position. What decides that makes the option fail,
   unless the same player moves again. */
static inline void nb_set_codes(nimber_words *option, const uint16_t codes[2]) {
    option->rank = codes[option->again ? NB_TO_DECIDE : NB_TO_EXHAUST];
    option->move = codes[option->again ? NB_TO_EXHAUST : NB_TO_DECIDE];
}

/* The top frame's numbers, from its open options. Returns the one that is cheapest to decide by,
   and sets *second to the code of the next cheapest. */
static inline nimber_words *nb_add_up(const nb_depth_first *search, float work[2],
                                      uint16_t *second) {
    nimber_words *best = nb_next_option(search), *end = nb_option_at(search, search->top->end);
    float sum = nb_number_of(best->move);
    *second = NB_LARGEST_CODE;
    for (nimber_words *option = best + 1; option < end; option++) {
        sum += nb_number_of(option->move);
        uint16_t worse = option->rank < best->rank ? best->rank : option->rank;
        *second = worse < *second ? worse : *second;
        best = option->rank < best->rank ? option : best;
    }
    work[NB_TO_DECIDE] = nb_number_of(best->rank);
    work[NB_TO_EXHAUST] = sum;
    return best;
}

static inline void nb_bring_forward(const nb_depth_first *search, nimber_words *option) {
    nimber_words first = *option;
    *option = *nb_next_option(search);
    *nb_next_option(search) = first;
}

/* Sizes a guide's own stack to one item for each frame, and returns the top one, or null. */
static inline void *nb_top_item(const nb_depth_first *search, nimber_buffer *items, size_t size) {
    size_t count = nb_frame_count(search);
    nb_buffer_reset(items);
    uint8_t *first = nb_buffer_extend(items, count * size);
    return first ? first + (count - 1) * size : NULL;
}

#endif
