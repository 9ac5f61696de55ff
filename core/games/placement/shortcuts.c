#include "games/placement/shortcuts.h"

#include "games/placement/keys.h"
#include "games/placement/width.h"
#include "rules/call.h"

/* A question that takes fewer positions is not worth starting threads for. */
enum { POSITIONS_ALONE = 512, BYTES_PER_THREAD = 1 << 18 };

typedef struct padded_prover {
    nb_prover prover;
    char padding[64]; /* keeps two threads' stacks off one cache line */
} padded_prover;

/* An inquiry and the searches of its threads, which last while it is paused. */
typedef struct inquiry_run {
    nb_inquiry inquiry;
    nimber_context *context;
    size_t matcher_size;
    nimber_buffer provers;
    bool is_short_of_memory;
} inquiry_run;

static void free_provers(inquiry_run *run) {
    for (size_t i = 0; i < NB_COUNT(padded_prover, run->provers); i++) {
        nb_prover *prover = &NB_ITEMS(padded_prover, run->provers)[i].prover;
        nimber_free(run->context, prover->matcher, run->matcher_size);
        nimber_buffer_free(&prover->frames);
        nimber_buffer_free(&prover->options);
        nimber_buffer_free(&prover->parts);
        nimber_buffer_free(&prover->recent);
    }
    nimber_buffer_free(&run->provers);
    nimber_free(run->context, (void *)run->inquiry.busy, NB_BUSY_MARKS * sizeof *run->inquiry.busy);
    run->inquiry.busy = NULL;
}

static void release_team(void *state) {
    inquiry_run *run = state;
    free_provers(run);
    nimber_free(run->context, run, sizeof *run);
}

static inquiry_run team_for(nb_placement *game) {
    nimber_context *context = game->board.context;
    return (inquiry_run){.inquiry.game = game,
                         .context = context,
                         .matcher_size = game->width->matcher_size(&game->board),
                         .provers.context = context};
}

static nimber_status add_provers(inquiry_run *run, unsigned threads) {
    nimber_buffer empty = {.context = run->context};
    while (NB_COUNT(padded_prover, run->provers) < threads) {
        padded_prover *added = nb_buffer_extend(&run->provers, sizeof *added);
        if (!added) return NIMBER_LIMIT;
        void *matcher = nb_allocate_zeroed(run->context, 1, run->matcher_size);
        added->prover = (nb_prover){matcher, empty, empty, empty, empty, 0};
        if (!matcher) return NIMBER_LIMIT;
    }
    if (threads == 1 || run->inquiry.busy) return NIMBER_OK;
    run->inquiry.busy = nb_allocate_zeroed(run->context, NB_BUSY_MARKS, sizeof *run->inquiry.busy);
    return run->inquiry.busy ? NIMBER_OK : NIMBER_LIMIT;
}

static nimber_status prove(void *data, nb_worker *worker) {
    inquiry_run *run = data;
    nb_prover *prover = &NB_ITEMS(padded_prover, run->provers)[worker->index].prover;
    return run->inquiry.game->width->prove(&run->inquiry, prover, worker);
}

/* No limit may change an answer, so threads are left out where their memory might. */
static unsigned affordable_threads(const inquiry_run *run, const nb_query *query) {
    size_t present = NB_COUNT(padded_prover, run->provers);
    size_t most =
        present + nb_memory_left(run->context) / (4 * run->matcher_size + BYTES_PER_THREAD);
    if (most == 0 || run->is_short_of_memory) return 1;
    return most < query->limits.threads ? (unsigned)most : query->limits.threads;
}

/* Searches until the memo should grow, more threads should join, or a pause is due. */
static nimber_status run_once(inquiry_run *run, nb_query *query, uint64_t alone_until) {
    nb_inquiry *inquiry = &run->inquiry;
    nb_regions *memo = &inquiry->game->memo;
    bool alone = query->positions < alone_until && !inquiry->busy;
    unsigned threads = alone ? 1 : affordable_threads(run, query);
    NB_TRY(add_provers(run, threads));
    size_t buckets = memo->buckets;
    if (!run->is_short_of_memory || buckets == 0) NB_TRY(nb_regions_grow(memo, query));
    inquiry->memo_may_grow = memo->buckets > buckets || !nb_regions_is_crowded(memo);
    inquiry->stop_at = alone ? alone_until : UINT64_MAX;
    inquiry->stop = false;
    return nb_run_workers(query, threads, prove, run);
}

/* When the stacks run out of memory, the memo gives way and the search starts afresh. */
static nimber_status answer(inquiry_run *run, nimber_call *call) {
    nb_query *query = call->query;
    uint64_t alone_until = query->positions + POSITIONS_ALONE;
    run->inquiry.call = call;
    while (!run->inquiry.answer) {
        nimber_status status = run_once(run, query, alone_until);
        if (status == NIMBER_LIMIT && run->context->limit == NIMBER_LIMIT_MEMORY &&
            (nb_regions_halve(&run->inquiry.game->memo) || run->inquiry.busy)) {
            run->is_short_of_memory = true;
            free_provers(run);
            continue;
        }
        NB_TRY(status);
        if (!run->inquiry.answer && query->pause_due) return NIMBER_PAUSED;
    }
    return NIMBER_OK;
}

/* No value is larger than the number of cells, which keeps every question within 16 bits. */
static void pose(inquiry_run *run, const uint64_t *free, uint64_t value) {
    nb_inquiry *inquiry = &run->inquiry;
    memcpy(inquiry->free, free, inquiry->game->board.words * sizeof *free);
    inquiry->wanted = value <= NIMBER_PLACEMENT_MAX_CELLS ? (unsigned)value : NB_WHICH_VALUE;
}

static uint64_t value_found(const inquiry_run *run) {
    nb_fact answer = run->inquiry.answer;
    return nb_is_exact(answer) ? nb_value_of(answer) : NIMBER_OTHER_VALUE;
}

static nimber_status keep_for_later(inquiry_run *run, nimber_task *task) {
    inquiry_run *kept = nb_allocate(run->context, sizeof *kept);
    if (!kept) return NIMBER_LIMIT;
    memcpy(kept, run, sizeof *kept);
    *task = (nimber_task){kept, release_team};
    return NIMBER_PAUSED;
}

/* The search goes no deeper than there are cells, and leaves a lower limit to the generic one. */
static bool is_for_us(const nb_placement *game, const nimber_question *question,
                      const nimber_call *call) {
    return !question->misere && call->query->limits.depth >= game->board.cells;
}

nimber_status nb_placement_evaluate(void *self, const nimber_question *question, nimber_call *call,
                                    uint64_t *value) {
    if (!is_for_us(self, question, call)) return NIMBER_DECLINED;
    nb_placement *game = self;
    inquiry_run fresh = team_for(game), *run = question->task->state;
    if (!run) {
        uint64_t free[NB_MOST_WORDS];
        nb_cells_of_key(&game->board, question->parts[0], free);
        pose(run = &fresh, free, question->value);
    }
    nimber_status status = answer(run, call);
    *value = value_found(run);
    if (run != &fresh) return status;
    if (status == NIMBER_PAUSED) status = keep_for_later(run, question->task);
    if (status != NIMBER_PAUSED) free_provers(run);
    return status;
}

/* A position has no option of its own value, which a mirror often shows at once. For any other
   value the engine asks about each option. */
nimber_status nb_placement_moves_to_value(void *self, const nimber_question *question,
                                          nimber_call *call) {
    uint64_t value;
    NB_TRY(nb_placement_evaluate(self, question, call, &value));
    return value == question->value ? NIMBER_OK : NIMBER_DECLINED;
}
