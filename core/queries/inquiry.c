#include "queries/inquiry.h"

#include "memo/memos.h"
#include "queries/threads.h"
#include "values/kinds.h"

struct nb_inquiry {
    nb_goal goal;
    bool is_paused;
    bool has_loopy_games;
    nimber_buffer list, parts; /* the goal's, and its nb_part array with the costliest last */
    int64_t asking;            /* the kind's own question that is being answered */
    uint64_t known;            /* the answer to the one before */

    nb_folding folding; /* these three add up the parts */
    nb_fold sum;
    size_t next;

    nb_scheduler scheduler;
    nimber_buffer part_list;
    bool is_solving, stays_alone;

    nb_memo *answers; /* to the goals so far, in a query that may pause */
    nimber_buffer name;
};

static uint64_t recall(const nb_kind *kind, nb_part part) {
    if (part.key.size == 0) return kind->terminal;
    return nb_memo_find(nb_existing_memo(part.game, kind, NB_OF_KEYS), part.key);
}

uint64_t nb_recall_goal(const nb_members *members, const nb_goal *goal) {
    const nb_kind *kind = goal->kind;
    nb_part part;
    uint64_t fact = nb_parts_only(members, goal->list, &part) ? recall(kind, part) : 0;
    bool answers = goal->question == NB_WHO_WINS
                       ? kind->outcome(kind, fact, &(nimber_outcome){NIMBER_DRAW}, &(int64_t){0})
                       : kind->answers(kind, fact, goal->question);
    return answers ? fact : 0;
}

/* --- One problem ------------------------------------------------------------------------------ */

static void pose(nb_inquiry *self, nimber_bytes list, nb_part first, size_t parts,
                 int64_t question) {
    nb_problem *problem = &self->scheduler.problem;
    problem->kind = self->goal.kind;
    problem->question = question;
    problem->list = list;
    problem->part = first;
    problem->parts = parts;
    /* Grundy values are asked only of the ordinary parts of a loopy sum. */
    problem->is_loopy = self->has_loopy_games && problem->kind != &nb_grundy_kind;
    nb_scheduler_start(&self->scheduler);
}

static nimber_status solve(nb_inquiry *self, uint64_t *fact) {
    nb_scheduler *scheduler = &self->scheduler;
    nimber_status status;
    do {
        bool starts_threads = !self->stays_alone && nb_wants_threads(scheduler);
        status = starts_threads ? nb_solve_on_threads(scheduler) : nb_take_turn(scheduler);
        self->stays_alone |= starts_threads && status == NIMBER_PAUSED;
    } while (status == NIMBER_PAUSED && !scheduler->problem.query->pause_due);
    if (status == NIMBER_LIMIT) nb_scheduler_blame(scheduler);
    self->is_solving = status == NIMBER_PAUSED;
    *fact = scheduler->problem.fact;
    return status;
}

/* Asking the same again must not even need `normalize`. */
static nimber_status remember(const nb_kind *kind, nb_part part, uint64_t fact) {
    if (kind->addition && part.game->rules.flags & NIMBER_DIRECT_VALUES) return NIMBER_OK;
    nb_memo *memo = nb_memo_of(part.game, kind, NB_OF_KEYS);
    if (!memo) return NIMBER_LIMIT;
    uint64_t known = nb_memo_find(memo, part.key);
    kind->join(kind, known, &fact);
    return fact == known ? NIMBER_OK : nb_memo_set(memo, part.key, fact);
}

static nimber_status solve_part(nb_inquiry *self, nb_part part, int64_t question, uint64_t *fact) {
    const nb_kind *kind = self->goal.kind;
    if (!self->is_solving) {
        if (kind->answers(kind, *fact = recall(kind, part), question)) return NIMBER_OK;
        nb_buffer_reset(&self->part_list);
        nb_parts_append(&self->part_list, part.game, part.key);
        NB_TRY(self->part_list.status);
        pose(self, nb_buffer_bytes(&self->part_list), part, 1, question);
    }
    NB_TRY(solve(self, fact));
    return remember(kind, part, *fact);
}

/* --- One question ----------------------------------------------------------------------------- */

static nimber_status add_parts(nb_inquiry *self, uint64_t *fact) {
    nb_query *query = self->folding.query;
    nb_fold *sum = &self->sum;
    size_t count = NB_COUNT(nb_part, self->parts);
    while (self->next < count && !sum->decided) {
        int64_t question = sum->recurrence->question(sum, NULL);
        NB_TRY(solve_part(self, NB_ITEMS(nb_part, self->parts)[self->next], question, fact));
        sum->recurrence->take(&self->folding, sum, NULL, fact, 1);
        NB_TRY(self->folding.status);
        NB_TRY(nb_poll(query));
        if (++self->next < count && query->pause_due) return NIMBER_PAUSED;
    }
    *fact = sum->recurrence->finish(&self->folding, sum);
    return self->folding.status;
}

static nimber_status answer(nb_inquiry *self, uint64_t *fact) {
    const nb_part *parts = NB_ITEMS(nb_part, self->parts);
    size_t count = NB_COUNT(nb_part, self->parts);
    if (count == 1) return solve_part(self, *parts, self->asking, fact);
    if (self->goal.kind->addition) return add_parts(self, fact);
    if (!self->is_solving) pose(self, self->goal.list, *parts, count, self->asking);
    return solve(self, fact);
}

static void ask(nb_inquiry *self, int64_t question) {
    const nb_addition *addition = self->goal.kind->addition;
    self->asking = question;
    self->is_solving = false;
    self->next = 0;
    self->sum = (nb_fold){0};
    self->folding.kind = self->goal.kind;
    self->folding.status = NIMBER_OK;
    if (addition) addition->begin(&self->sum, question, NB_COUNT(nb_part, self->parts));
}

/* --- The goal --------------------------------------------------------------------------------- */

static void put_costliest_last(nb_part *parts, size_t count) {
    size_t largest = nb_largest_part(parts, count);
    nb_part last = parts[largest];
    memmove(parts + largest, parts + largest + 1, (count - 1 - largest) * sizeof *parts);
    parts[count - 1] = last;
}

static nimber_status take_up(nb_inquiry *self, const nb_goal *goal) {
    const nb_kind *kind = goal->kind;
    nb_buffer_reset(&self->list);
    nimber_buffer_append(&self->list, goal->list.data, goal->list.size);
    NB_TRY(self->list.status);
    self->goal = (nb_goal){kind, nb_buffer_bytes(&self->list), goal->question};
    NB_TRY(nb_parts_unpack(self->scheduler.problem.members, self->goal.list, &self->parts));
    if (kind->addition)
        put_costliest_last(NB_ITEMS(nb_part, self->parts), NB_COUNT(nb_part, self->parts));
    int64_t question = goal->question;
    self->known = 0;
    if (question == NB_WHO_WINS) kind->outcome(kind, 0, &(nimber_outcome){NIMBER_DRAW}, &question);
    ask(self, question);
    return NIMBER_OK;
}

/* An outcome takes at most two questions. The memo may have forgotten the first answer by then. */
static nimber_status pursue(nb_inquiry *self, uint64_t *fact) {
    const nb_kind *kind = self->goal.kind;
    for (;;) {
        nimber_outcome outcome;
        int64_t question;
        NB_TRY(answer(self, fact));
        if (self->goal.question != NB_WHO_WINS || kind->outcome(kind, *fact, &outcome, &question))
            return NIMBER_OK;
        kind->join(kind, self->known, fact);
        if (kind->outcome(kind, *fact, &outcome, &question)) return NIMBER_OK;
        if (self->known != 0)
            return nb_fail(self->list.context, NIMBER_RULE,
                           "%s gives two answers: a rule is not pure",
                           nimber_game_title(NB_ITEMS(nb_part, self->parts)->game));
        self->known = *fact;
        ask(self, question);
    }
}

bool nb_is_paused_on(const nb_inquiry *inquiry, const nb_goal *goal) {
    const nb_goal *own = &inquiry->goal;
    return inquiry->is_paused && own->kind == goal->kind && own->question == goal->question &&
           nb_bytes_equal(own->list, goal->list);
}

static nimber_status name_goal(nb_inquiry *self, const nb_goal *goal) {
    if (!self->answers) self->answers = nb_memo_new(self->name.context, NULL, false);
    uint64_t head[] = {(uintptr_t)goal->kind, (uint64_t)goal->question};
    nb_buffer_reset(&self->name);
    nimber_buffer_append(&self->name, head, sizeof head);
    nimber_buffer_append(&self->name, goal->list.data, goal->list.size);
    return self->answers ? self->name.status : NIMBER_LIMIT;
}

nimber_status nb_inquire(nb_inquiry *inquiry, const nb_goal *goal, uint64_t *fact) {
    bool may_pause = nb_may_pause(inquiry->folding.query);
    if (may_pause) {
        NB_TRY(name_goal(inquiry, goal));
        *fact = nb_memo_find(inquiry->answers, nb_buffer_bytes(&inquiry->name));
        if (*fact != 0) return NIMBER_OK;
    }
    bool resumes = nb_is_paused_on(inquiry, goal);
    inquiry->is_paused = false;
    if (!resumes) NB_TRY(take_up(inquiry, goal));
    nimber_status status = pursue(inquiry, fact);
    inquiry->is_paused = status == NIMBER_PAUSED;
    if (status != NIMBER_OK || !may_pause) return status;
    return nb_memo_set(inquiry->answers, nb_buffer_bytes(&inquiry->name), *fact);
}

void nb_inquiry_abandon(nb_inquiry *inquiry) {
    if (inquiry) inquiry->is_paused = false;
}

nb_inquiry *nb_inquiry_new(nb_query *query, const nb_members *members) {
    nb_inquiry *self = nb_allocate_zeroed(query->context, 1, sizeof *self);
    if (!self) return NULL;
    self->list.context = self->parts.context = self->part_list.context = query->context;
    self->name.context = query->context;
    self->folding.query = query;
    for (size_t i = 0; i < members->count; i++)
        self->has_loopy_games |= members->games[i]->rules.flags & NIMBER_LOOPY;
    nb_scheduler_init(&self->scheduler, query, members);
    return self;
}

void nb_inquiry_free(nb_inquiry *inquiry) {
    if (!inquiry) return;
    nb_scheduler_free(&inquiry->scheduler);
    nimber_buffer_free(&inquiry->list);
    nimber_buffer_free(&inquiry->parts);
    nimber_buffer_free(&inquiry->part_list);
    nimber_buffer_free(&inquiry->name);
    nb_memo_free(inquiry->answers);
    nimber_free(inquiry->list.context, inquiry, sizeof *inquiry);
}
