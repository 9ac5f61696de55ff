#include "games/chomp/sweep.h"

enum {
    TAILS_BETWEEN_POLLS = 256,
    TAILS_PER_WORK = 8 /* that take as long as a position of the generic search */
};

/* Rows are counted from 0, so a tail is rows 1 and up. */
typedef struct level {
    size_t length; /* of this row in the tail at hand */
    /* For each shape of the rows below, in order, a set of lengths of the first row. In row 1's,
       bit 0 says that a bite in the first row, and into the second, reaches the value. */
    uint64_t *sets, *at;
    size_t *shorter; /* [n]: how many shapes of this row and those below have this row below n */
} level;

struct nb_chomp_sweep {
    nimber_context *context;
    nb_bar bar; /* turned to have no more rows than columns, and padded to at least two */
    bool is_turned;
    size_t words; /* in a set */
    nimber_buffer levels, counts, bites;
    uint64_t *sets;
    size_t set_bytes;
    uint64_t *valued; /* for each tail, the lengths with a smaller value; null if 0 is wanted */
    size_t tail, tails;
    uint64_t value, wanted; /* of this pass, and of the last */
    uint64_t found;         /* the bar's own value, or NIMBER_OTHER_VALUE */
};

static level *level_of(const nb_chomp_sweep *sweep, size_t row) {
    return NB_ITEMS(level, sweep->levels) + row;
}

/* How many shapes the rows from `row` down have, with that row at most `length` long. */
static size_t shapes_up_to(const nb_chomp_sweep *sweep, size_t row, size_t length) {
    if (row == sweep->bar.rows) return 1;
    size_t most = sweep->bar.length[row];
    return level_of(sweep, row)->shorter[(length < most ? length : most) + 1];
}

static size_t capped_sum(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static nimber_status count_shapes(nb_chomp_sweep *sweep) {
    const nb_bar *bar = &sweep->bar;
    size_t counts = 0;
    for (size_t row = 1; row < bar->rows; row++) counts += bar->length[row] + 2U;
    size_t *shorter = nb_buffer_extend(&sweep->counts, counts * sizeof *shorter);
    if (!shorter || !nb_buffer_extend(&sweep->levels, bar->rows * sizeof(level)))
        return NIMBER_LIMIT;
    for (size_t row = bar->rows; --row > 0; shorter += bar->length[row] + 2U) {
        *level_of(sweep, row) = (level){.shorter = shorter};
        shorter[0] = 0;
        for (size_t length = 0; length <= bar->length[row]; length++)
            shorter[length + 1] = capped_sum(shorter[length], shapes_up_to(sweep, row + 1, length));
        if (shapes_up_to(sweep, row, SIZE_MAX) == SIZE_MAX)
            return nb_fail_limit(sweep->context, NIMBER_LIMIT_MEMORY,
                                 "this bar needs more memory than any machine has");
    }
    sweep->tails = shapes_up_to(sweep, 1, SIZE_MAX);
    return NIMBER_OK;
}

static nimber_status allocate_sets(nb_chomp_sweep *sweep) {
    size_t count = sweep->wanted > 0 ? sweep->tails : 0;
    for (size_t row = 1; row < sweep->bar.rows; row++)
        count = capped_sum(count, shapes_up_to(sweep, row + 1, SIZE_MAX));
    double bytes = (double)count * (double)sweep->words * sizeof *sweep->sets;
    NB_TRY(nb_require_memory(sweep->context, bytes, "this bar"));
    sweep->set_bytes = count * sweep->words * sizeof *sweep->sets;
    uint64_t *sets = sweep->sets = nb_allocate(sweep->context, sweep->set_bytes);
    if (!sets) return NIMBER_LIMIT;
    for (size_t row = 1; row < sweep->bar.rows; row++) {
        level_of(sweep, row)->sets = sets;
        sets += shapes_up_to(sweep, row + 1, SIZE_MAX) * sweep->words;
    }
    sweep->valued = sweep->wanted > 0 ? sets : NULL;
    return NIMBER_OK;
}

/* The rows from `first` down become empty, and have no bites. */
static inline void empty_rows(nb_chomp_sweep *sweep, size_t first, size_t words) {
    for (size_t row = first; row < sweep->bar.rows; row++) {
        level *at = level_of(sweep, row);
        at->length = 0;
        at->at = at->sets;
        for (size_t i = 0; i < words; i++) at->sets[i] = 0;
    }
}

static void begin_pass(nb_chomp_sweep *sweep) {
    sweep->tail = sweep->bites.size = 0;
    empty_rows(sweep, 1, sweep->words);
}

nimber_status nb_chomp_sweep_new(nimber_context *context, const nb_bar *bar, uint64_t wanted,
                                 nb_chomp_sweep **sweep) {
    nb_chomp_sweep *made = nb_allocate_zeroed(context, 1, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    made->context = context;
    made->levels = made->counts = made->bites = (nimber_buffer){.context = context};
    /* No value is as large as the number of squares. */
    made->wanted = wanted < bar->rows * bar->length[0] ? wanted : NIMBER_ANY_VALUE;
    made->found = NIMBER_OTHER_VALUE;
    made->is_turned = bar->rows > bar->length[0];
    if (made->is_turned)
        nb_bar_transpose(bar, &made->bar);
    else
        memcpy(&made->bar, bar, sizeof *bar);
    if (made->bar.rows == 1) made->bar.rows = 2;
    made->words = made->bar.length[0] / 64 + 1;
    nimber_status status = count_shapes(made);
    if (status == NIMBER_OK) status = allocate_sets(made);
    if (status != NIMBER_OK) {
        nb_chomp_sweep_free(made);
        return status;
    }
    begin_pass(made);
    *sweep = made;
    return NIMBER_OK;
}

void nb_chomp_sweep_free(void *self) {
    nb_chomp_sweep *sweep = self;
    nimber_buffer_free(&sweep->levels);
    nimber_buffer_free(&sweep->counts);
    nimber_buffer_free(&sweep->bites);
    nimber_free(sweep->context, sweep->sets, sweep->set_bytes);
    nimber_free(sweep->context, sweep, sizeof *sweep);
}

/* The row has just reached `length`, and now the rows below may be as long. The shortest bite cuts
   them back too, so each new shape starts with the set of the one that it is cut back to. The
   shapes that begin with the same number of full rows lie together. */
static inline void extend_sets(nb_chomp_sweep *sweep, size_t row, size_t length, size_t words) {
    uint64_t *sets = level_of(sweep, row)->sets;
    size_t to = 0, from = 0;
    for (size_t full = row + 1; length <= sweep->bar.length[full]; full++) {
        to += level_of(sweep, full)->shorter[length];
        from += level_of(sweep, full)->shorter[length - 1];
        size_t count = shapes_up_to(sweep, full + 1, length - 1) * words;
        for (size_t i = 0; i < count; i++) sets[to * words + i] = sets[from * words + i];
    }
}

/* There must be another tail. */
static inline void next_tail(nb_chomp_sweep *sweep, size_t words) {
    level *levels = level_of(sweep, 0);
    size_t row = sweep->bar.rows - 1;
    while (row > 1 && (levels[row].length == levels[row - 1].length ||
                       levels[row].length == sweep->bar.length[row]))
        row--;
    for (size_t above = 1; above < row; above++) levels[above].at += words;
    levels[row].at = levels[row].sets;
    extend_sets(sweep, row, ++levels[row].length, words);
    empty_rows(sweep, row + 1, words);
}

/* The tail at hand has the value with a first row of `top`. Is that the bar, or one bite from it?
 */
static void compare_with_bar(nb_chomp_sweep *sweep, size_t top) {
    const nb_bar *bar = &sweep->bar;
    level *levels = level_of(sweep, 0);
    levels[0].length = top;
    size_t first = 0;
    while (first < bar->rows && levels[first].length == bar->length[first]) first++;
    if (first == bar->rows) {
        sweep->found = sweep->value;
        return;
    }
    size_t col = levels[first].length;
    for (size_t row = first + 1; row < bar->rows; row++)
        if (levels[row].length != (bar->length[row] < col ? bar->length[row] : col)) return;
    nb_bite bite = {(uint16_t)first, (uint16_t)col}, turned = {bite.col, bite.row};
    nimber_buffer_append(&sweep->bites, sweep->is_turned ? &turned : &bite, sizeof bite);
}

/* The shortest first row that has no smaller value and no bite to this one, or SIZE_MAX. */
static inline size_t find_top(const nb_chomp_sweep *sweep, const uint64_t *valued, size_t words) {
    const level *levels = level_of(sweep, 0);
    if (levels[1].at[0] & 1) return SIZE_MAX;
    size_t least = levels[1].length > 0 ? levels[1].length : 1;
    for (size_t i = least / 64; i < words; i++) {
        uint64_t taken = valued ? valued[i] : 0;
        for (size_t row = 1; row < sweep->bar.rows; row++) taken |= levels[row].at[i];
        uint64_t open = ~taken & (i == least / 64 ? UINT64_MAX << least % 64 : UINT64_MAX);
        if (open) return 64 * i + (size_t)__builtin_ctzll(open);
    }
    return SIZE_MAX;
}

static inline void visit_tail(nb_chomp_sweep *sweep, size_t words) {
    level *levels = level_of(sweep, 0);
    uint64_t *valued = sweep->valued ? sweep->valued + sweep->tail * words : NULL;
    if (valued && sweep->value == 0) memset(valued, 0, words * sizeof *valued);
    size_t top = find_top(sweep, valued, words);
    if (top > sweep->bar.length[0]) return;
    uint64_t bit = UINT64_C(1) << top % 64;
    for (size_t row = 1; row < sweep->bar.rows; row++) levels[row].at[top / 64] |= bit;
    if (valued) valued[top / 64] |= bit;
    if (top == levels[1].length) levels[1].at[0] |= 1;
    if (top == sweep->bar.length[0] || top == levels[1].length ||
        levels[1].length == sweep->bar.length[1])
        compare_with_bar(sweep, top);
}

static inline __attribute__((always_inline)) void visit_tails(nb_chomp_sweep *sweep, size_t count,
                                                              size_t words) {
    for (; count > 0; count--) {
        visit_tail(sweep, words);
        if (++sweep->tail < sweep->tails) next_tail(sweep, words);
    }
}

nimber_status nb_chomp_sweep_run(nb_chomp_sweep *sweep, nb_query *query) {
    for (;;) {
        size_t count = sweep->tails - sweep->tail;
        if (count > TAILS_BETWEEN_POLLS) count = TAILS_BETWEEN_POLLS;
        if (sweep->words == 1)
            visit_tails(sweep, count, 1);
        else
            visit_tails(sweep, count, sweep->words);
        if (sweep->wanted == 0) query->fraction = (double)sweep->tail / (double)sweep->tails;
        NB_TRY(sweep->bites.status);
        query->positions += count;
        nb_spend(query, 1 + count / TAILS_PER_WORK);
        NB_TRY(nb_examine(query, 0));
        if (sweep->tail == sweep->tails) {
            bool is_found = sweep->wanted == NIMBER_ANY_VALUE && sweep->found != NIMBER_OTHER_VALUE;
            if (is_found || sweep->value == sweep->wanted) return NIMBER_OK;
            sweep->value++;
            begin_pass(sweep);
        }
        if (query->pause_due) return NIMBER_PAUSED;
    }
}

uint64_t nb_chomp_sweep_tails(const nb_chomp_sweep *sweep) {
    return sweep->tails * (sweep->value + 1);
}

uint64_t nb_chomp_sweep_result(const nb_chomp_sweep *sweep, nimber_buffer *bites) {
    if (sweep->value == sweep->wanted)
        nimber_buffer_append(bites, sweep->bites.data, sweep->bites.size);
    return sweep->found;
}
