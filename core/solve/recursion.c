#include "solve/recursion.h"

#include "solve/findings.h"

/* One attempt may open so many positions, go so deep, and hold so many options that wait. */
enum { MOST_POSITIONS = 1 << 15, MOST_DEPTH = 48, ROOM = 1024 };

typedef struct nb_recursion {
    nimber_call call;
    nb_depth_first *search;
    void *self; /* for the rules */
    nb_memo *memo;
    uint64_t loss, win, terminal;
    uint64_t last_opened;
    size_t last_depth;
    bool checks_options; /* one may be out of bounds, or let the player move again */

    /* The listing in progress. */
    nimber_words *listed; /* the end of its options */
    bool ends_in_win;     /* one of its moves does */
    bool is_unfit;

    uint64_t facts[NB_MEMO_BATCH];
    nimber_words options[ROOM + NB_MEMO_BATCH];
} nb_recursion;

/* --- Listing ---------------------------------------------------------------------------------- */

static bool receive_batch(nimber_call *call, size_t count) {
    nb_recursion *self = (nb_recursion *)call;
    bool is_over = self->listed[count - 1].shape == NIMBER_SHAPE_OVER;
    self->listed += count - is_over;
    self->is_unfit = self->listed > self->options + ROOM || (is_over && self->listed->again);
    self->ends_in_win = is_over && self->terminal == self->loss;
    if (self->ends_in_win || self->is_unfit) return true;
    nb_call_move_batch(call, self->listed, NB_MEMO_BATCH);
    return false;
}

static bool receive_other(nimber_call *call, const nimber_option *option) {
    (void)option;
    return ((nb_recursion *)call)->is_unfit = true;
}

/* Has the rule write its options from `first` on, but for those that end the game. False to give
   up. */
static inline bool list(nb_recursion *self, const nimber_words *position, nimber_words *first) {
    nimber_call *call = &self->call;
    self->listed = first;
    self->ends_in_win = call->stopped = false;
    nb_call_move_batch(call, first, NB_MEMO_BATCH);
    call->batch.state = position;
    call->emitted = 0;
    nimber_status returned = call->game->rules.moves(self->self, (nimber_bytes){0}, call);
    if (returned != NIMBER_OK) return !nb_call_failed(call, nb_fail_rule(call, returned));
    if (!call->stopped) self->listed = call->batch.next;
    return call->status == NIMBER_OK && !self->is_unfit;
}

static bool are_fit(const nb_bounds *bounds, const nimber_words *option, const nimber_words *end) {
    for (; option < end; option++)
        if (option->again || (bounds && !nb_bounds_number(bounds, option, &(uint64_t){0})))
            return false;
    return true;
}

/* Drops the listed options that are known to be wins. False if one is known to be a loss. */
static inline bool keep_unknown(nb_recursion *self, nimber_words *first) {
    nimber_words *kept = first, *end = self->listed;
    uint64_t known = self->loss | self->win;
    for (nimber_words *batch = first; batch < end; batch += NB_MEMO_BATCH) {
        size_t count = end - batch < NB_MEMO_BATCH ? (size_t)(end - batch) : NB_MEMO_BATCH;
        if (nb_memo_has_any(self->memo, batch, count, self->loss, self->facts)) return false;
        for (size_t i = 0; i < count; i++) {
            *kept = batch[i];
            kept += (self->facts[i] & known) == 0;
        }
    }
    self->listed = kept;
    return true;
}

/* --- Solving ---------------------------------------------------------------------------------- */

static uint64_t solve(nb_recursion *self, const nimber_words *position, uint64_t known,
                      nimber_words *room, uint32_t depth);

static inline uint64_t solve_options(nb_recursion *self, const nimber_words *position,
                                     nimber_words *options, uint32_t depth, uint64_t opened_at) {
    nb_order *order = self->search->order;
    size_t count = (size_t)(self->listed - options);
    bool is_ranked = count > 1 && nb_order_may_help(order, depth);
    if (is_ranked) {
        nb_name_moves(position, options, count, NULL);
        is_ranked = nb_order_rank(order, position, options, count, depth);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_ranked && count - i > 1) nb_bring_best_forward(&options[i], count - i);
        uint64_t fact = nb_memo_get(self->memo, &options[i], NULL);
        if (fact == self->loss) return self->win;
        if (fact & (self->loss | self->win)) continue;
        fact = solve(self, &options[i], fact, options + count, depth + 1);
        if (fact == 0) return 0;
        if (fact != self->loss) continue;
        if (i > 0 && is_ranked)
            nb_order_learn(order, position, options, i + 1, depth,
                           (uint32_t)(self->search->opened - opened_at));
        return self->win;
    }
    return self->loss;
}

static inline uint64_t find_fact(nb_recursion *self, const nimber_words *position,
                                 nimber_words *room, uint32_t depth, uint64_t opened_at) {
    if (!list(self, position, room)) return 0;
    if (self->checks_options && !are_fit(self->call.game->bounds, room, self->listed)) return 0;
    if (self->listed == room && self->call.emitted == 0) return self->terminal;
    if (self->ends_in_win || !keep_unknown(self, room)) return self->win;
    return solve_options(self, position, room, depth, opened_at);
}

/* Returns the position's fact, or 0 to give up. Its options go into `room`. */
static uint64_t solve(nb_recursion *self, const nimber_words *position, uint64_t known,
                      nimber_words *room, uint32_t depth) {
    nb_depth_first *search = self->search;
    if (search->opened >= self->last_opened || depth > self->last_depth ||
        room > self->options + ROOM || !nb_is_numeric(position->shape) ||
        search->query->pause_due || nb_call_failed(&self->call, nb_examine(search->query, 1)))
        return 0;
    uint64_t opened_at = search->opened++;
    uint64_t fact = find_fact(self, position, room, depth, opened_at);
    if (fact == 0) {
        search->abandoned++;
        return 0;
    }
    uint32_t work = (uint32_t)(search->opened - opened_at);
    nb_order_note_work(search->order, depth, work);
    search->reopened += known != 0;
    nimber_status status = nb_remember(search, position, fact, work, known != 0);
    return nb_call_failed(&self->call, status) ? 0 : fact;
}

nimber_status nb_recurse(nb_depth_first *search, uint64_t known, uint64_t *fact) {
    nb_recursion *self = search->recursion;
    const nb_frame *frame = search->top;
    const nb_kind *kind = search->folding.kind;
    const nimber_words *option = nb_next_option(search);
    int64_t question = frame->fold.method->question(&search->folding, &frame->fold, option);
    *fact = 0;
    if (!kind->answers(kind, kind->win, question)) return NIMBER_OK;
    size_t deepest = (size_t)frame->depth + MOST_DEPTH, limit = search->query->limits.depth;
    self->memo = frame->memo;
    self->last_opened = search->opened + MOST_POSITIONS;
    self->last_depth = deepest < limit ? deepest : limit;
    self->is_unfit = false;
    *fact = solve(self, option, known, self->options, frame->depth + 1);
    return self->call.status;
}

/* --- Its games -------------------------------------------------------------------------------- */

/* A slow rule gains more from being stopped early, which the search does. */
static bool suits(const nimber_rules *rules) {
    unsigned flags = NIMBER_THREAD_SAFE | NIMBER_READS_WORDS;
    return (rules->flags & flags) == flags && !rules->normalize && !rules->split &&
           !rules->result && !rules->estimate && !rules->least_moves;
}

void nb_recursion_prepare(nb_depth_first *search) {
    nb_query *query = search->query;
    const nimber_game *game = search->members->games[0];
    const nb_kind *kind = search->folding.kind;
    search->recurses = kind->win != 0 && search->members->count == 1 &&
                       nb_order_is_learning(search->order) && suits(&game->rules);
    if (search->recurses && !search->recursion)
        search->recursion = nb_try_resize(query->context, NULL, 0, sizeof *search->recursion);
    search->recurses &= search->recursion != NULL;
    if (!search->recurses) return;
    nb_recursion *self = search->recursion;
    self->search = search;
    self->loss = kind->loss;
    self->win = kind->win;
    self->terminal = kind->terminal;
    nb_call_reset(&self->call, game, query);
    nb_call_open_batch(&self->call, self->options, NB_MEMO_BATCH);
    self->checks_options = game->bounds || nb_allows_again(game);
    self->call.receive = receive_other;
    self->call.receive_batch = receive_batch;
    self->self = nb_self_for(&self->call);
}

void nb_recursion_free(nb_depth_first *search) {
    nb_free(search->frames.context, search->recursion, sizeof *search->recursion);
    search->recursion = NULL;
    search->recurses = false;
}
