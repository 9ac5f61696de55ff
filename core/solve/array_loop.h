/* The loop of the array search. It is inline, so that the rule compiler can put a rule inside it:
   generated C has this text after that of memo/pages.h.

   It finds whole values, depth first. It reads and writes the facts of values/grundy.h and
   values/score.c itself: an odd fact gives a Grundy value, or a score as 0, -1, 1, -2... counted
   from 1.

   Its stack holds a frame for each position on the path, and
   above that the options that wait. The topmost is solved first, so a frame's own position lies
   just below it:

       | bottom frame | root | frame | option | option | frame | option | ...

   Its user runs this loop:

       while (nb_array_next(search, &cursor, form))
           for each option of nb_array_position(&cursor): nb_array_take(search, &cursor, form, ...)
 */
#ifndef NB_ARRAY_LOOP_H
#define NB_ARRAY_LOOP_H

#ifndef NB_PAGES_H
#include "memo/pages.h"
#endif

typedef enum nb_array_fold { NB_MEX, NB_BEST_SCORE } nb_array_fold;

/* What the loop is compiled for. Every state is one word of nimber/words.h. */
typedef struct nb_array_form {
    nb_array_fold fold;
    unsigned shape;
    unsigned length;  /* how many integers the word holds */
    bool is_any_pair; /* numbered by nb_number_of_pair, and not by ranges */
} nb_array_form;

typedef union nb_array_entry {
    struct {
        uint64_t word;
        int64_t move; /* twice its points, plus 1 if the player moves again */
    } option;
    struct {
        uint64_t fold;      /* the best score so far, or the first 64 bits of a mex's set */
        uint32_t to_parent; /* in bytes, or 0 in the bottom frame */
        uint32_t far_at;    /* where the rest of that set starts in `far` */
    } frame;
} nb_array_entry;

/* What changes at every step, and so belongs in a local variable while the loop runs. */
typedef struct nb_array_cursor {
    nb_array_entry *frame, *top;
    uint64_t fold; /* the top frame's */
} nb_array_cursor;

enum { NB_MOST_ARRAY_LENGTH = 16 };

typedef struct nb_array_search nb_array_search;
struct nb_array_search {
    nb_array_form form;
    uint64_t terminal; /* the fact about a position without moves */
    nb_array_cursor cursor;
    nb_array_entry *end; /* a frame and an option more still fit */
    nb_array_view view;
    bool is_observed;                /* every fact must go through `put` */
    int64_t opens_left, closes_left; /* in this turn; -1 if one more was wanted */
    uint64_t not_added;              /* closes that the memo must not count as new positions */
    uint64_t value_total, latest_fact;
    uint64_t *far;
    size_t far_size;
    uint64_t chance; /* 0, or for another thread the state of a random order */
    struct {
        uint64_t low, size;
    } ranges[NB_MOST_ARRAY_LENGTH];

    /* The rare cases. Those that return bool say whether the search can go on. */
    bool (*grow)(nb_array_search *search); /* moves `cursor` with the stack */
    uint64_t (*get)(const nb_array_search *search, uint64_t word);
    bool (*put)(nb_array_search *search, uint64_t word, uint64_t fact); /* which may be 0 */
    void (*see_far)(nb_array_search *search, size_t far_at, uint64_t value);
    uint64_t (*far_mex)(nb_array_search *search, size_t far_at, uint64_t seen);
};

/* The integers of a state. Only those of its form's length are ever read. */
typedef struct nb_array_state {
    uint64_t items[NB_MOST_ARRAY_LENGTH];
} nb_array_state;

/* A loop over the index `i`. */
#define NB_EACH_ITEM(form) _Pragma("GCC unroll 4") for (unsigned i = 0; i < (form).length; i++)

NB_ALWAYS_INLINE uint64_t nb_array_item(nb_array_form form, uint64_t word, unsigned index) {
    unsigned bits = 64 / form.length;
    return word >> index * bits & UINT64_MAX >> (64 - bits);
}

NB_ALWAYS_INLINE void nb_array_unpack(nb_array_form form, uint64_t word, nb_array_state *state) {
    state->items[0] = state->items[1] = 0;
    NB_EACH_ITEM(form) state->items[i] = nb_array_item(form, word, i);
}

/* False for a state that is outside the ranges. Any that is inside fits in a word. */
NB_ALWAYS_INLINE bool nb_array_number(const nb_array_search *search, nb_array_form form,
                                      const nb_array_state *state, uint64_t *number) {
    const uint64_t *items = state->items;
    *number = form.is_any_pair ? nb_number_of_pair(items[0], items[1]) : 0;
    if (form.is_any_pair) return (items[0] | items[1]) <= UINT32_MAX;
    bool is_inside = true;
    NB_EACH_ITEM(form) {
        uint64_t offset = items[i] - search->ranges[i].low;
        is_inside = is_inside && offset < search->ranges[i].size;
        *number = *number * search->ranges[i].size + offset;
    }
    return is_inside;
}

NB_ALWAYS_INLINE uint64_t nb_array_number_of(const nb_array_search *search, nb_array_form form,
                                             uint64_t word) {
    nb_array_state state;
    uint64_t number;
    nb_array_unpack(form, word, &state);
    nb_array_number(search, form, &state, &number);
    return number;
}

NB_ALWAYS_INLINE uint64_t nb_array_get(const nb_array_view *view, nb_array_form form,
                                       uint64_t number) {
    uintptr_t page = nb_array_page(view, number);
    unsigned usual = form.fold == NB_MEX ? NB_PALETTE_WIDTH : NB_FULL_WIDTH;
    return nb_page_get_usually(view->palette, page, usual, number);
}

NB_ALWAYS_INLINE bool nb_array_put(nb_array_search *search, nb_array_form form, uint64_t word,
                                   uint64_t fact) {
    if (NB_RARELY(search->is_observed)) return search->put(search, word, fact);
    uint64_t number = nb_array_number_of(search, form, word), entry = fact;
    uintptr_t page = nb_array_page(&search->view, number);
    unsigned width = page & NB_WIDTH_MASK;
    bool is_new;
    if (form.fold == NB_BEST_SCORE && !NB_RARELY((page - NB_FULL_WIDTH) & NB_WIDTH_MASK)) {
        is_new = nb_page_set(page, NB_FULL_WIDTH, number, fact);
    } else {
        if (page && width <= NB_PALETTE_WIDTH) {
            entry = NB_LOAD(*nb_find_place(search->view.palette, fact));
            if (NB_LOAD(search->view.palette->facts[entry]) != fact) page = 0;
        }
        if (NB_RARELY(!page || entry > nb_width_mask(width)))
            return search->put(search, word, fact);
        is_new = nb_page_set(page, width, number, entry);
    }
    if (NB_RARELY(!is_new)) search->not_added++;
    return true;
}

NB_ALWAYS_INLINE int64_t nb_array_value(nb_array_form form, uint64_t fact) {
    return form.fold == NB_MEX ? (int64_t)(fact >> 1) : nb_unzigzag((fact - 3) >> 1);
}

NB_ALWAYS_INLINE void nb_array_fold_in(nb_array_search *search, nb_array_cursor *at,
                                       nb_array_form form, int64_t value, int64_t points,
                                       bool again) {
    if (form.fold == NB_BEST_SCORE) {
        int64_t score = again ? points + value : points - value;
        at->fold = (uint64_t)(score > (int64_t)at->fold ? score : (int64_t)at->fold);
    } else if (value < 64) {
        at->fold |= UINT64_C(1) << value;
    } else {
        uint64_t index = at->frame->frame.far_at + (uint64_t)value / 64 - 1;
        if (NB_RARELY(index >= search->far_size))
            search->see_far(search, at->frame->frame.far_at, (uint64_t)value);
        else
            search->far[index] |= UINT64_C(1) << value % 64;
    }
}

NB_ALWAYS_INLINE uint64_t nb_array_position(const nb_array_cursor *at) {
    return at->frame[-1].option.word;
}

/* Gives the top frame an option: a state, or else the position without moves. False if the search
   cannot go on with it. */
NB_ALWAYS_INLINE bool nb_array_take(nb_array_search *search, nb_array_cursor *at,
                                    nb_array_form form, const nb_array_state *state, bool is_over,
                                    int64_t points, bool again) {
    uint64_t number = 0, word = 0;
    int64_t doubled; /* if that fits, no score can overflow */
    if (NB_RARELY(__builtin_add_overflow(points, points, &doubled) ||
                  (!is_over && !nb_array_number(search, form, state, &number))))
        return false;
    uint64_t fact = is_over ? search->terminal : nb_array_get(&search->view, form, number);
    if (is_over || fact & 1) {
        nb_array_fold_in(search, at, form, nb_array_value(form, fact), points, again);
        return true;
    }
    NB_EACH_ITEM(form) word |= state->items[i] << i * (64 / form.length);
    at->top->option.word = word;
    at->top++->option.move = doubled + again;
    if (!NB_RARELY(at->top >= search->end)) return true;
    search->cursor = *at;
    bool has_grown = search->grow(search);
    *at = search->cursor;
    return has_grown;
}

/* The option that is furthest from its position is likely to be nearest to the end of the game.
   Starting there keeps the stack low, and goes through the array in its own order. */
NB_ALWAYS_INLINE void nb_array_arrange(nb_array_search *search, const nb_array_cursor *at,
                                       nb_array_form form) {
    nb_array_entry *low = at->frame + 1, *high = at->top - 1;
    uint64_t here = nb_array_number_of(search, form, nb_array_position(at));
    uint64_t first = nb_array_number_of(search, form, low->option.word);
    uint64_t last = nb_array_number_of(search, form, high->option.word);
    bool turns = nb_zigzag((int64_t)(first - here)) > nb_zigzag((int64_t)(last - here));
    if (search->chance) turns = (search->chance *= UINT64_C(0xD1342543DE82EF95)) >> 63;
    for (; turns && low < high; low++, high--) {
        nb_array_entry swapped = *low;
        *low = *high;
        *high = swapped;
    }
}

/* Stores the top frame's value, and leaves the frame. False if the search cannot go on. */
NB_ALWAYS_INLINE bool nb_array_close(nb_array_search *search, nb_array_cursor *at,
                                     nb_array_form form, int64_t *value) {
    nb_array_entry *frame = at->frame;
    uint64_t fact;
    if (form.fold == NB_BEST_SCORE) {
        *value = (int64_t)at->fold;
        uint64_t code = nb_zigzag(*value);
        if (NB_RARELY(code >> NB_MODERATE_BITS)) {
            if (*value != INT64_MIN) return search->put(search, 0, 0);
            code = 0, *value = 0;
        }
        fact = 2 * code + 3;
    } else {
        if (at->fold == 0 || at->fold == UINT64_MAX || frame->frame.far_at != search->far_size)
            fact = search->far_mex(search, frame->frame.far_at, at->fold);
        else
            fact = 2 * (uint64_t)__builtin_ctzll(~at->fold) + 1;
        if (NB_RARELY(fact == 0)) return search->put(search, 0, 0);
        *value = (int64_t)(fact >> 1);
        search->value_total += fact >> 1;
    }
    search->latest_fact = fact;
    at->top = frame;
    at->frame = (nb_array_entry *)(void *)((char *)frame - frame->frame.to_parent);
    at->fold = at->frame->frame.fold;
    return nb_array_put(search, form, frame[-1].option.word, fact);
}

/* Takes the options that have become known, and closes the frames that have none left. False if no
   option is then to be opened in this turn. */
NB_ALWAYS_INLINE bool nb_array_unwind(nb_array_search *search, nb_array_cursor *at,
                                      nb_array_form form) {
    for (;;) {
        int64_t value = 0;
        if (at->top == at->frame + 1) {
            if (NB_RARELY(at->frame->frame.to_parent == 0 || --search->closes_left < 0 ||
                          !nb_array_close(search, at, form, &value)))
                return false;
        } else {
            uint64_t word = at->top[-1].option.word;
            uint64_t fact =
                nb_array_get(&search->view, form, nb_array_number_of(search, form, word));
            if (fact == 0 && NB_RARELY(search->view.lacks_some)) fact = search->get(search, word);
            if (!(fact & 1)) return true;
            value = nb_array_value(form, search->latest_fact = fact);
        }
        int64_t move = (--at->top)->option.move;
        nb_array_fold_in(search, at, form, value, move >> 1, move & 1);
    }
}

/* Ends the top frame's listing, and goes on to the next position that has to be listed. False if
   there is none in this turn. */
NB_ALWAYS_INLINE bool nb_array_next(nb_array_search *search, nb_array_cursor *at,
                                    nb_array_form form) {
    size_t height = (size_t)((char *)at->top - (char *)at->frame);
    if (height != 2 * sizeof *at->top || NB_RARELY(search->view.lacks_some)) {
        if (height > 2 * sizeof *at->top) nb_array_arrange(search, at, form);
        if (!nb_array_unwind(search, at, form)) return false;
        height = (size_t)((char *)at->top - (char *)at->frame);
    }
    if (NB_RARELY(--search->opens_left < 0)) return false;
    at->frame->frame.fold = at->fold;
    at->top->frame.to_parent = (uint32_t)height;
    if (form.fold == NB_MEX) at->top->frame.far_at = (uint32_t)search->far_size;
    at->fold = form.fold == NB_MEX ? 0 : (uint64_t)INT64_MIN;
    at->frame = at->top++;
    return true;
}

#endif
