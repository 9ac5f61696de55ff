/* The search by couples (Lemoine and Viennot). "Is this region's value n?" is answered no by one
   option that has the value n. Without one the value is at most n, and the smaller values are
   tried from 0 up. Of an option's parts, all but the largest are valued outright, which says what
   value the largest would need.

   Every thread searches from the root. A thread puts off an option that another is busy with, and
   leaves a region as soon as another has answered for it. */
#ifndef NB_PLACEMENT_SEARCH_BODY_H
#define NB_PLACEMENT_SEARCH_BODY_H

#include "games/placement/listing_body.h"
#include "games/placement/records.h"

enum { POSITIONS_BETWEEN_CHECKS = 16, FEWEST_CELLS_TO_SHARE = 12 };

/* The bottom frame has no region, and the position asked about as its one option. */
typedef struct frame {
    shape shape; /* its fact grows as values are ruled out */
    size_t first_option, first_part;
    size_t count, next;   /* of its options */
    unsigned wanted;      /* by the frame below */
    unsigned asking;      /* of the options */
    unsigned least, most; /* that the value can be */
    uint64_t opened_at;
} frame;

static inline size_t depth_of(const search *s) {
    return NB_COUNT(frame, s->prover->frames) - 1;
}

static inline frame *frame_at(const search *s, size_t depth) {
    return NB_ITEMS(frame, s->prover->frames) + depth;
}

static inline option *options_of(const search *s, const frame *top) {
    return NB_ITEMS(option, s->prover->options) + top->first_option;
}

static inline part *last_part(const search *s, const option *choice) {
    return NB_ITEMS(part, s->prover->parts) + choice->first + choice->count - 1;
}

static inline _Atomic uint64_t *busy_mark(const search *s, const shape *found) {
    if (!s->inquiry->busy || size_of(found->region) < FEWEST_CELLS_TO_SHARE) return NULL;
    return &s->inquiry->busy[found->hash % NB_BUSY_MARKS];
}

static void pass_over(const search *s, frame *top) {
    if (++top->next > 1) return;
    option *options = options_of(s, top);
    for (size_t i = 1; i < top->count; i++)
        if (options[i].count > 0)
            __builtin_prefetch(nb_regions_bucket(&s->game->memo, last_part(s, &options[i])->hash) +
                               NB_WAYS);
    sort_options(options + 1, top->count - 1);
}

/* Gives the top frame the answer about the last part of its next option. */
static void deliver(const search *s, nb_fact fact) {
    frame *top = frame_at(s, depth_of(s));
    option *choice = options_of(s, top) + top->next;
    part *piece = last_part(s, choice);
    piece->fact = nb_grundy_joined(fact, piece->fact);
    take_note(s, piece);
    if (nb_is_exact(fact)) {
        choice->value ^= nb_value_of(fact);
        choice->count--;
    } else {
        pass_over(s, top);
    }
}

static void pop(search *s) {
    const frame *top = frame_at(s, depth_of(s));
    _Atomic uint64_t *mark = busy_mark(s, &top->shape);
    if (mark) atomic_store_explicit(mark, 0, memory_order_relaxed);
    s->prover->options.size = top->first_option * sizeof(option);
    s->prover->parts.size = top->first_part * sizeof(part);
    s->prover->frames.size -= sizeof *top;
}

static nimber_status close_frame(search *s, const frame *top) {
    shape found = top->shape;
    uint64_t positions = s->prover->positions - top->opened_at;
    enter_shape(s, &found, positions);
    pop(s);
    deliver(s, found.fact);
    /* The position's own options are saved more readily, since they say which moves win. */
    if (positions < (depth_of(s) <= 1 ? NB_OPTION_WORTH_SAVING : NB_POSITIONS_WORTH_SAVING))
        return NIMBER_OK;
    return nb_save_region(s->inquiry->call, &s->game->board, found.region.word, found.fact);
}

/* No position has the value of one of its options. */
static void rule_out_options(const search *s, frame *top) {
    const option *options = options_of(s, top);
    for (size_t i = 0; i < top->count; i++)
        if (options[i].count == 0 && options[i].value < NB_COUPLES)
            top->shape.fact |= nb_anything_but(options[i].value);
    while (nb_fact_answers(top->shape.fact, top->least)) top->least++;
}

/* Closes the frame, or puts the next question to its options. */
static nimber_status decide(search *s, frame *top) {
    rule_out_options(s, top);
    if (top->least == top->most) top->shape.fact = nb_exactly(top->least);
    if (nb_fact_answers(top->shape.fact, top->wanted)) return close_frame(s, top);
    top->asking = top->wanted < NB_COUPLES && top->wanted < top->most ? top->wanted : top->least;
    top->next = 0;
    bring_best_forward(s, options_of(s, top), top->count, top->asking);
    return NIMBER_OK;
}

static nimber_status push(search *s, shape found, unsigned wanted, frame **top) {
    nb_prover *prover = s->prover;
    *top = nb_buffer_extend(&prover->frames, sizeof **top);
    if (!*top) return NIMBER_LIMIT;
    **top = (frame){.shape = found,
                    .first_option = NB_COUNT(option, prover->options),
                    .first_part = NB_COUNT(part, prover->parts),
                    .wanted = wanted,
                    .opened_at = prover->positions};
    return NIMBER_OK;
}

static nimber_status open_frame(search *s, shape found, unsigned wanted) {
    nb_query *query = s->worker->query;
    frame *top;
    NB_TRY(push(s, found, wanted, &top));
    query->depth = depth_of(s);
    s->prover->positions++;
    NB_TRY(nb_examine(query, 1));
    listing list = {.region = found.region,
                    .wanted = wanted,
                    .ruled_out = found.fact,
                    .painted = top->first_part,
                    .ranked = top->first_option};
    NB_TRY(list_options(s, &list));
    top->count = NB_COUNT(option, s->prover->options) - top->first_option;
    top->most = list.is_refuted ? NB_WHICH_VALUE : (unsigned)top->count;
    return decide(s, top);
}

/* Moves the next option behind the others that are yet to be searched. The first is likely to
   settle the question alone, so threads search that one together. */
static bool defer(const search *s, frame *top) {
    option *options = options_of(s, top);
    if (options[top->next].deferred || top->next == 0) return false;
    option moved = options[top->next];
    moved.deferred = true;
    moved.rank = HOPELESS - 1;
    size_t at = top->next;
    for (; at + 1 < top->count && options[at + 1].rank < HOPELESS; at++)
        options[at] = options[at + 1];
    options[at] = moved;
    return true;
}

static nimber_status approach(search *s, frame *top, const option *choice) {
    bool is_open = choice->count > 1 || top->asking == NB_WHICH_VALUE;
    unsigned wanted = is_open ? NB_WHICH_VALUE : top->asking ^ choice->value;
    part *piece = last_part(s, choice);
    shape found = {.fact = nb_grundy_joined(piece->fact, recent_fact(s, piece->region))};
    if (!nb_fact_answers(found.fact, wanted)) found = look_up(s, piece);
    if (nb_fact_answers(found.fact, wanted)) {
        deliver(s, found.fact);
        return NIMBER_OK;
    }
    _Atomic uint64_t *mark = busy_mark(s, &found);
    if (mark && atomic_exchange_explicit(mark, found.hash, memory_order_relaxed) == found.hash &&
        defer(s, top))
        return NIMBER_OK;
    return open_frame(s, found, wanted);
}

/* Every option has been asked and none has the value, or the next one has it. */
static nimber_status end_question(search *s, frame *top) {
    if (top->next == top->count)
        top->most = top->asking;
    else if (top->asking == top->least)
        top->least++;
    return decide(s, top);
}

static void answer_inquiry(search *s, const option *root) {
    s->inquiry->answer = root->count == 0 ? nb_exactly(root->value) : nb_anything_but(0);
    s->inquiry->stop = true;
}

static inline nimber_status step(search *s) {
    frame *top = frame_at(s, depth_of(s));
    const option *choice = options_of(s, top) + top->next;
    if (top->next < top->count && choice->count > 0) return approach(s, top, choice);
    if (depth_of(s) == 0)
        answer_inquiry(s, options_of(s, top));
    else if (top->next == top->count || choice->value == top->asking)
        return end_question(s, top);
    else
        pass_over(s, top);
    return NIMBER_OK;
}

/* Drops the lowest frame that another thread has answered for, and those above it. */
static void leave_answered_frames(search *s) {
    nb_regions *memo = &s->game->memo;
    for (size_t depth = 1; depth <= depth_of(s); depth++) {
        const frame *at = frame_at(s, depth);
        cells held;
        nb_fact fact = nb_regions_peek(memo, at->shape.hash);
        if (!nb_fact_answers(fact, at->wanted) ||
            !nb_regions_find(memo, at->shape.hash, held.word, &fact) ||
            !nb_fact_answers(fact, at->wanted) || !are_equal(held, at->shape.region))
            continue;
        while (depth_of(s) >= depth) pop(s);
        deliver(s, fact);
    }
}

static void count_entries(search *s) {
    s->game->memo.entries += s->prover->entries;
    s->prover->entries = 0;
    s->prover->check_at = s->prover->positions + POSITIONS_BETWEEN_CHECKS;
}

static nimber_status check_in(search *s) {
    nb_inquiry *inquiry = s->inquiry;
    count_entries(s);
    NB_TRY(nb_worker_check(s->worker));
    if (s->worker->query->positions >= inquiry->stop_at ||
        (inquiry->memo_may_grow && nb_regions_is_crowded(&s->game->memo)))
        inquiry->stop = true;
    if (inquiry->busy) leave_answered_frames(s);
    return fit_recent(s->prover);
}

static nimber_status start(search *s) {
    frame *root;
    count_entries(s);
    NB_TRY(push(s, (shape){.fact = 0}, s->inquiry->wanted, &root));
    root->asking = root->wanted;
    root->count = 1;
    cells free = cells_at(s->inquiry->free);
    NB_TRY(add_option(s, free));
    return catch_up(s, &(listing){.region = free, .wanted = NB_WHICH_VALUE}, 1);
}

static nimber_status prove(nb_inquiry *inquiry, nb_prover *prover, nb_worker *worker) {
    nb_placement *game = inquiry->game;
    search s = {inquiry, game, prover, worker, open_lens(&game->board, prover->matcher)};
    nimber_status status = fit_recent(prover);
    if (status == NIMBER_OK && prover->frames.size == 0) status = start(&s);
    while (status == NIMBER_OK && !atomic_load_explicit(&inquiry->stop, memory_order_relaxed)) {
        status = step(&s);
        if (status == NIMBER_OK && prover->positions >= prover->check_at) status = check_in(&s);
        if (worker->query->pause_due) inquiry->stop = true;
    }
    if (inquiry->answer || !worker->query->pause_due) count_entries(&s);
    return status;
}

static const nb_width width = {matcher_size, split, enrol, prove};

#endif
