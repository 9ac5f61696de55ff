/* The state of a depth-first search: a stack of frames, each one position being solved.

   The options that are still open wait on a second stack. A frame's own position is the option of
   its parent's that it was opened for:

       options:  | root | ... done | position | waiting ... | done | waiting ... |
                                     ^parent.next   parent.end^      ^next     end^

   Options that the memo settles never get there. Long keys have their bytes on a third stack. */
#ifndef NB_FRAME_H
#define NB_FRAME_H

#include "memo/memos.h"
#include "solve/order.h"
#include "solve/sum.h"

/* What an option's words stand for. */
typedef enum nb_form {
    NB_FORM_KEY,  /* a key of its frame's game */
    NB_FORM_LIST, /* a part list as the rule gave it; never in the memo */
    NB_FORM_SUM   /* a canonical part list */
} nb_form;

/* An option's marks. */
enum {
    NB_NORMALIZED = 1,
    NB_UNENDED = 2,  /* `result` has let play go on */
    NB_DEFERRED = 4, /* once, for another thread */
    NB_ENTERED = 8   /* it is in the set of busy positions */
};

typedef struct nb_frame {
    nb_fold fold;
    nimber_game *game;
    nb_memo *memo; /* where its fact goes, and where keys among its options are looked up */
    size_t bytes_at;
    uint32_t next, end;
    uint32_t depth;        /* in moves */
    uint32_t opened_at;    /* the low bits of the search's count of positions */
    uint8_t cuts;          /* how often a listing of this round has been cut short */
    bool waits_for_memory; /* its look-ups take longer than its rule */
    bool is_ended_at_once; /* by a move that `result` calls a win */
    bool lists_moves;      /* else its "options" are the parts of a sum, or the root */
    bool has_options, is_cut, is_ranked;
} nb_frame;

/* What the threads on one position share: a hash of each large position that one of them is in. */
enum { NB_BUSY_PLACES = 1 << 12 };
typedef struct nb_busy_set {
    _Atomic uint32_t hashes[NB_BUSY_PLACES];
} nb_busy_set;

typedef struct nb_depth_first {
    nimber_call call; /* receives the options of the top frame */
    nb_query *query;
    const nb_members *members;
    nb_folding folding;
    nb_order *order;
    nb_busy_set *busy; /* null on one thread */

    nimber_buffer frames, options, bytes;
    nb_frame *top;

    /* The listing in progress. */
    size_t room;        /* how many more open options it may keep */
    size_t batch;       /* how many are looked up together */
    nb_ticket ticket;   /* for an option that is still to be looked up */
    size_t awaited_end; /* the index after that option, or 0 */
    bool stops_early;
    bool delays;        /* it looks each option up when the next arrives */
    bool has_postponed; /* some options are still to be looked up */

    uint64_t opened;   /* positions */
    uint64_t reopened; /* listings of positions that had been listed before */

    struct nb_recursion *recursion; /* null until it is first wanted */
    bool recurses;                  /* in this turn */
    uint64_t abandoned;             /* positions that the recursion opened and gave up */

    nimber_buffer key, list, parts;
    nb_sums sums;
} nb_depth_first;

static inline nb_frame *nb_frames(const nb_depth_first *search) {
    return NB_ITEMS(nb_frame, search->frames);
}

static inline size_t nb_frame_count(const nb_depth_first *search) {
    return NB_COUNT(nb_frame, search->frames);
}

/* Pointers to options last until more options are added. */
static inline nimber_words *nb_option_at(const nb_depth_first *search, size_t index) {
    return NB_ITEMS(nimber_words, search->options) + index;
}

static inline size_t nb_option_count(const nb_depth_first *search) {
    return NB_COUNT(nimber_words, search->options);
}

static inline void nb_keep_options(nb_depth_first *search, size_t count) {
    search->options.size = count * sizeof(nimber_words);
}

static inline nimber_words *nb_next_option(const nb_depth_first *search) {
    return nb_option_at(search, search->top->next);
}

/* Not for the bottom frame. */
static inline nimber_words *nb_position_of(const nb_depth_first *search, const nb_frame *frame) {
    return nb_option_at(search, frame[-1].next);
}

/* Gives the top frame facts about some options. Returns how many stay open, now at their front. */
static inline size_t nb_take(nb_depth_first *search, nimber_words *options, const uint64_t *facts,
                             size_t count) {
    nb_fold *fold = &search->top->fold;
    return fold->method->take(&search->folding, fold, options, facts, count);
}

/* Sets an option's words to a key, which must not lie on the stack of bytes. */
static inline nimber_status nb_hold_key(nb_depth_first *search, nimber_bytes key,
                                        nimber_words *option) {
    if (nb_pack_short(key, option)) return NIMBER_OK;
    if (key.size >> NB_KEY_SIZE_BITS)
        return nb_fail_limit(search->query->context, NIMBER_LIMIT_SIZE,
                             "the states of a sum take more than the limit of 1 GiB");
    nimber_words packed = nb_pack_long(key, search->bytes.size);
    nb_copy_key(option, &packed);
    nimber_buffer_append(&search->bytes, key.data, key.size);
    return search->bytes.status;
}

#endif
