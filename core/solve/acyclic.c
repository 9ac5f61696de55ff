/* The search of games without cycles, from the position that was asked about. Where values add it
   takes the parts one by one, and for each it tries the memo, then the family's shortcut, and then
   the depth-first search. */
#include "solve/parallel.h"
#include "solve/search.h"
#include "solve/shortcut.h"

/* Starting threads costs about as much as so many turns of a strategy. */
enum { TURNS_ALONE = 4 };

typedef struct acyclic {
    nb_search search;
    nb_query *query;
    const nb_members *members;
    nb_goal goal;
    nimber_buffer list, parts; /* the goal's, and its nb_part array with the costliest last */
    size_t next;               /* part */
    nb_folding folding;
    nb_fold sum;
    nimber_task task;
    bool is_searching, stays_alone;
    unsigned turns;
    nimber_buffer root_key;
    nb_strategy strategy;
} acyclic;

static nimber_status search_root(acyclic *self, uint64_t *fact) {
    nb_strategy *strategy = &self->strategy;
    nimber_status status;
    while ((status = nb_strategy_advance(strategy)) == NIMBER_PAUSED && !self->query->pause_due) {
        if (++self->turns < TURNS_ALONE || self->stays_alone || !nb_can_go_parallel(strategy))
            continue;
        self->stays_alone = (status = nb_go_parallel(strategy)) == NIMBER_PAUSED;
        if (status != NIMBER_PAUSED) break;
    }
    if (status == NIMBER_LIMIT) nb_strategy_blame(strategy);
    self->is_searching = status == NIMBER_PAUSED;
    if (status == NIMBER_OK) *fact = strategy->answer;
    return status;
}

static void start_root(acyclic *self, nb_part position, nb_form form, int64_t question) {
    nb_strategy_start(&self->strategy, &(nb_root){self->goal.kind, position, form, question});
    self->turns = 0;
}

static nimber_status remember(const acyclic *self, nb_part part, uint64_t fact) {
    const nb_kind *kind = self->goal.kind;
    nb_memo *memo = nb_memo_of(part.game, kind, NB_OF_KEYS);
    if (!memo) return NIMBER_LIMIT;
    kind->join(kind, nb_memo_find(memo, part.key), &fact);
    return nb_memo_set(memo, part.key, fact);
}

static nimber_status solve_part(acyclic *self, nb_part part, int64_t question, uint64_t *fact) {
    const nb_kind *kind = self->goal.kind;
    const nimber_rules *rules = &part.game->rules;
    if (!self->is_searching) {
        *fact = kind->terminal;
        if (part.key.size > 0)
            *fact = nb_memo_find(nb_existing_memo(part.game, kind, NB_OF_KEYS), part.key);
        if (kind->answers(kind, *fact, question)) {
            nb_task_drop(&self->task); /* another query answered while the shortcut was paused */
            return NIMBER_OK;
        }
        nimber_status status = nb_shortcut(self->query, &(nb_goal){kind, .question = question},
                                           part.game, &part.key, 1, &self->task, fact);
        bool is_direct = kind->addition && rules->flags & NIMBER_DIRECT_VALUES;
        if (status == NIMBER_OK && !is_direct) return remember(self, part, *fact);
        if (status != NIMBER_DECLINED) return status;
        start_root(self, part, NB_FORM_KEY, question);
    }
    NB_TRY(search_root(self, fact));
    /* Asking the same again must not even need `normalize`. */
    return rules->normalize || rules->split || rules->result ? remember(self, part, *fact)
                                                             : NIMBER_OK;
}

static nimber_status add_parts(acyclic *self, uint64_t *fact) {
    nb_fold *sum = &self->sum;
    for (; self->next < NB_COUNT(nb_part, self->parts) && !sum->decided; self->next++) {
        int64_t question = sum->method->question(&self->folding, sum, NULL);
        NB_TRY(nb_poll(self->query));
        if (self->query->pause_due && self->turns > 0 && !self->is_searching) {
            self->turns = 0;
            return NIMBER_PAUSED;
        }
        NB_TRY(solve_part(self, NB_ITEMS(nb_part, self->parts)[self->next], question, fact));
        sum->method->take(&self->folding, sum, NULL, fact, 1);
        self->turns = 1;
    }
    *fact = sum->method->finish(&self->folding, sum);
    return NIMBER_OK;
}

static nimber_status solve_whole_sum(acyclic *self, uint64_t *fact) {
    if (self->is_searching) return search_root(self, fact);
    const nimber_game *game = nb_parts_of_one_game(self->members, self->goal.list, &self->root_key);
    NB_TRY(self->root_key.status);
    nimber_status status =
        game ? nb_shortcut(self->query, &self->goal, game, NB_ITEMS(nimber_bytes, self->root_key),
                           NB_COUNT(nimber_bytes, self->root_key), &self->task, fact)
             : NIMBER_DECLINED;
    if (status != NIMBER_DECLINED) return status;

    nimber_bytes sum;
    NB_TRY(nb_sum_canonical(&self->strategy.ways->sums, self->goal.list, &sum));
    nimber_buffer_reset(&self->root_key);
    nimber_buffer_append(&self->root_key, sum.data, sum.size);
    NB_TRY(self->root_key.status);
    nb_part root = {NB_ITEMS(nb_part, self->parts)->game, nb_buffer_bytes(&self->root_key)};
    start_root(self, root, NB_FORM_SUM, self->goal.question);
    return search_root(self, fact);
}

static nimber_status run(nb_search *search, uint64_t *fact) {
    acyclic *self = (acyclic *)search;
    if (NB_COUNT(nb_part, self->parts) == 1)
        return solve_part(self, *NB_ITEMS(nb_part, self->parts), self->goal.question, fact);
    return self->goal.kind->addition ? add_parts(self, fact) : solve_whole_sum(self, fact);
}

static nimber_status start(nb_search *search, const nb_goal *goal) {
    acyclic *self = (acyclic *)search;
    nb_task_drop(&self->task);
    self->is_searching = false;
    self->next = self->turns = 0;
    nimber_buffer_reset(&self->list);
    nimber_buffer_append(&self->list, goal->list.data, goal->list.size);
    NB_TRY(self->list.status);
    self->goal = (nb_goal){goal->kind, nb_buffer_bytes(&self->list), goal->question};
    NB_TRY(nb_parts_unpack(self->members, self->goal.list, &self->parts));

    nb_part *parts = NB_ITEMS(nb_part, self->parts);
    size_t count = NB_COUNT(nb_part, self->parts);
    if (count == 1 || !goal->kind->addition) return NIMBER_OK;
    size_t largest = nb_largest_part(parts, count);
    nb_part last = parts[largest];
    memmove(parts + largest, parts + largest + 1, (count - 1 - largest) * sizeof *parts);
    parts[count - 1] = last;
    self->folding.kind = goal->kind;
    self->sum = (nb_fold){0};
    goal->kind->addition->begin(&self->sum, goal->question, count);
    return NIMBER_OK;
}

static void free_search(nb_search *search) {
    acyclic *self = (acyclic *)search;
    nb_task_drop(&self->task);
    nb_strategy_free(&self->strategy);
    nimber_buffer_free(&self->list);
    nimber_buffer_free(&self->parts);
    nimber_buffer_free(&self->root_key);
    nb_free(self->list.context, self, sizeof *self);
}

nb_search *nb_acyclic_search_new(nb_query *query, const nb_members *members) {
    acyclic *self = nb_allocate_zeroed(query->context, 1, sizeof *self);
    if (!self) return NULL;
    self->search = (nb_search){start, run, free_search};
    self->query = query;
    self->members = members;
    self->list.context = self->parts.context = self->root_key.context = query->context;
    nb_strategy_init(&self->strategy, query, members);
    return &self->search;
}
