#include "games/placement/shortcuts.h"

#include "engine/call.h"
#include "games/placement/keys.h"
#include "games/placement/width.h"

/* A question that takes fewer positions is not worth starting threads for. */
enum { POSITIONS_ALONE = 512, BYTES_PER_THREAD = 1 << 18 };

typedef struct seat {
    nb_prover prover;
    char padding[64]; /* keeps two threads' stacks off one cache line */
} seat;

/* An inquiry and the searches of its threads, which last while it is paused. */
typedef struct team {
    nb_inquiry inquiry;
    nimber_context *context;
    size_t lens_size;
    nimber_buffer seats;
    bool is_short_of_memory;
} team;

static void dismiss(team *crew) {
    for (size_t i = 0; i < NB_COUNT(seat, crew->seats); i++) {
        nb_prover *prover = &NB_ITEMS(seat, crew->seats)[i].prover;
        nb_free(crew->context, prover->lens, crew->lens_size);
        nimber_buffer_free(&prover->frames);
        nimber_buffer_free(&prover->options);
        nimber_buffer_free(&prover->parts);
        nimber_buffer_free(&prover->recent);
    }
    nimber_buffer_free(&crew->seats);
    nb_free(crew->context, (void *)crew->inquiry.busy, NB_BUSY_MARKS * sizeof *crew->inquiry.busy);
    crew->inquiry.busy = NULL;
}

static void release_team(void *state) {
    team *crew = state;
    dismiss(crew);
    nb_free(crew->context, crew, sizeof *crew);
}

static team team_for(nb_placement *game) {
    nimber_context *context = game->board.context;
    return (team){.inquiry.game = game,
                  .context = context,
                  .lens_size = game->width->lens_size(&game->board),
                  .seats.context = context};
}

static nimber_status seat_threads(team *crew, unsigned threads) {
    nimber_buffer empty = {.context = crew->context};
    while (NB_COUNT(seat, crew->seats) < threads) {
        seat *added = nb_buffer_extend(&crew->seats, sizeof *added);
        if (!added) return NIMBER_LIMIT;
        void *lens = nb_allocate_zeroed(crew->context, 1, crew->lens_size);
        added->prover = (nb_prover){lens, empty, empty, empty, empty, 0};
        if (!lens) return NIMBER_LIMIT;
    }
    if (threads == 1 || crew->inquiry.busy) return NIMBER_OK;
    crew->inquiry.busy =
        nb_allocate_zeroed(crew->context, NB_BUSY_MARKS, sizeof *crew->inquiry.busy);
    return crew->inquiry.busy ? NIMBER_OK : NIMBER_LIMIT;
}

static nimber_status prove(void *data, nb_worker *worker) {
    team *crew = data;
    nb_prover *prover = &NB_ITEMS(seat, crew->seats)[worker->index].prover;
    return crew->inquiry.game->width->prove(&crew->inquiry, prover, worker);
}

/* No limit may change an answer, so threads are left out where their memory might. */
static unsigned affordable_threads(const team *crew, const nb_query *query) {
    size_t seated = NB_COUNT(seat, crew->seats);
    size_t most = seated + nb_memory_left(crew->context) / (4 * crew->lens_size + BYTES_PER_THREAD);
    if (most == 0 || crew->is_short_of_memory) return 1;
    return most < query->limits.threads ? (unsigned)most : query->limits.threads;
}

/* Searches until the memo should grow, more threads should join, or a pause is due. */
static nimber_status run_once(team *crew, nb_query *query, uint64_t alone_until) {
    nb_inquiry *inquiry = &crew->inquiry;
    nb_memo *memo = &inquiry->game->memo;
    bool alone = query->positions < alone_until && !inquiry->busy;
    unsigned threads = alone ? 1 : affordable_threads(crew, query);
    NB_TRY(seat_threads(crew, threads));
    size_t buckets = memo->buckets;
    if (!crew->is_short_of_memory || buckets == 0) NB_TRY(nb_memo_make_room(memo));
    inquiry->memo_may_grow = memo->buckets > buckets || !nb_memo_is_crowded(memo);
    inquiry->stop_at = alone ? alone_until : UINT64_MAX;
    inquiry->stop = false;
    return nb_run_workers(query, threads, prove, crew);
}

/* When the stacks run out of memory, the memo gives way and the search starts afresh. */
static nimber_status run(team *crew, nimber_call *call) {
    nb_query *query = call->query;
    uint64_t alone_until = query->positions + POSITIONS_ALONE;
    crew->inquiry.call = call;
    while (!crew->inquiry.answer) {
        nimber_status status = run_once(crew, query, alone_until);
        if (status == NIMBER_LIMIT && crew->context->limit == NIMBER_LIMIT_MEMORY &&
            (nb_memo_halve(&crew->inquiry.game->memo) || crew->inquiry.busy)) {
            crew->is_short_of_memory = true;
            dismiss(crew);
            continue;
        }
        NB_TRY(status);
        if (!crew->inquiry.answer && query->pause_due) return NIMBER_PAUSED;
    }
    return NIMBER_OK;
}

/* No value is larger than the number of cells, which keeps every question within 16 bits. */
static void pose(team *crew, const uint64_t *free, uint64_t value) {
    nb_inquiry *inquiry = &crew->inquiry;
    memcpy(inquiry->free, free, inquiry->game->board.words * sizeof *free);
    inquiry->wanted = value <= NIMBER_PLACEMENT_MAX_CELLS ? (unsigned)value : NB_WHICH_VALUE;
    inquiry->answer = 0;
    for (size_t i = 0; i < NB_COUNT(seat, crew->seats); i++) {
        nb_prover *prover = &NB_ITEMS(seat, crew->seats)[i].prover;
        prover->frames.size = prover->options.size = prover->parts.size = 0;
    }
    for (size_t i = 0; inquiry->busy && i < NB_BUSY_MARKS; i++)
        atomic_store_explicit(&inquiry->busy[i], 0, memory_order_relaxed);
}

static uint64_t value_found(const team *crew) {
    nb_fact answer = crew->inquiry.answer;
    return answer & NB_KNOWN ? answer & ~NB_KNOWN : NIMBER_OTHER_VALUE;
}

static nimber_status keep_for_later(team *crew, nimber_task *task) {
    team *kept = nb_allocate(crew->context, sizeof *kept);
    if (!kept) return NIMBER_LIMIT;
    memcpy(kept, crew, sizeof *kept);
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
    team fresh = team_for(game), *crew = question->task->state;
    if (!crew) {
        uint64_t free[NB_MOST_WORDS];
        nb_cells_of_key(&game->board, question->parts[0], free);
        pose(crew = &fresh, free, question->value);
    }
    nimber_status status = run(crew, call);
    *value = value_found(crew);
    if (crew != &fresh) return status;
    if (status == NIMBER_PAUSED) status = keep_for_later(crew, question->task);
    if (status != NIMBER_PAUSED) dismiss(crew);
    return status;
}

static nimber_status has_value(team *crew, const uint64_t *free, uint64_t value, nimber_call *call,
                               bool *has) {
    pose(crew, free, value);
    nimber_status status;
    do status = run(crew, call);
    while (status == NIMBER_PAUSED);
    *has = value_found(crew) == value;
    return status;
}

static nimber_status emit_moves_to(team *crew, const uint64_t *free, uint64_t value,
                                   nimber_call *call) {
    const nb_board *board = &crew->inquiry.game->board;
    bool has;
    NB_TRY(has_value(crew, free, value, call, &has));
    if (has) return NIMBER_OK;
    for (size_t move = 0; move < board->count; move++) {
        uint64_t after[NB_MOST_WORDS];
        if (!nb_board_play(board, free, move, after)) continue;
        NB_TRY(has_value(crew, after, value, call, &has));
        if (has && nb_emit_placement(board, move, after, call)) break;
    }
    return NIMBER_OK;
}

nimber_status nb_placement_moves_to_value(void *self, const nimber_question *question,
                                          nimber_call *call) {
    if (!is_for_us(self, question, call)) return NIMBER_DECLINED;
    nb_placement *game = self;
    uint64_t free[NB_MOST_WORDS];
    nb_cells_of_key(&game->board, question->parts[0], free);
    team crew = team_for(game);
    nimber_status status = emit_moves_to(&crew, free, question->value, call);
    dismiss(&crew);
    return status;
}
