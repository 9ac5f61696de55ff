/* The array search: the exhaustive search of a game whose states all have a number in the memo's
   array. Where each position has few moves, the depth-first search spends most of its time on what
   it might have to do. This one has only the loop that a programmer would write over an array,
   which is in array_loop.h.

   It declines at anything out of the ordinary: a sum, a state without a number, a cycle, a limit on
   depth or memory. The depth-first search goes on from the facts found so far, and it alone reports
   such things. */
#include "solve/array.h"

#include "memo/memos.h"
#include "rules/ask.h"
#include "solve/observer.h"
#include "solve/path.h"
#include "solve/survey.h"
#include "values/grundy.h"
#include "values/kinds.h"

enum { SPARE = 2 }; /* entries beyond the end of the stack */

typedef struct nb_array_run {
    nimber_call call; /* receives the options of the top frame */
    nb_array_search search;
    nb_query *query;
    nimber_game *game;
    nb_memo *memo;
    nb_folding folding;
    nimber_buffer stack;
    uint64_t root;
    uint64_t opened, hashed; /* positions, in all its problems */
    uint64_t uncounted;      /* the `closes_left` since which the memo has not been told */
    size_t depth, checked_depth;
    nimber_status failure; /* of the game's observer */
    bool is_unfit;
    bool lists_by_calls; /* the rules have declined to run the loop themselves */
    nimber_words batch[NB_MEMO_BATCH];
} nb_array_run;

void nb_game_set_inline_loop(nimber_game *game, nb_inline_loop loop) {
    game->inline_loop = loop;
}

static nb_array_run *run_of(const nb_array_search *search) {
    return (nb_array_run *)((uintptr_t)search - offsetof(nb_array_run, search));
}

static nb_array_entry *bottom_of(const nb_array_run *run) {
    return NB_ITEMS(nb_array_entry, run->stack);
}

static nimber_words key_of(const nb_array_search *search, uint64_t word) {
    return (nimber_words){{word}, .shape = (uint8_t)search->form.shape};
}

static bool give_up(nb_array_run *run) {
    run->is_unfit = true;
    return false;
}

/* --- The rare cases --------------------------------------------------------------------------- */

/* The general search can list a wide position in pieces, and so needs less memory for one. */
static bool grow(nb_array_search *search) {
    enum { MOST = 1 << 20, MOST_PER_MOVE = 16, WIDEST = UINT32_MAX / sizeof(nb_array_entry) / 2 };
    nb_array_run *run = run_of(search);
    nb_array_cursor *at = &search->cursor;
    size_t top = (size_t)(at->top - bottom_of(run)), frame = (size_t)(at->frame - bottom_of(run));
    run->stack.size = top * sizeof *at->top;
    if (top > MOST + (uint64_t)MOST_PER_MOVE * run->depth || top > WIDEST ||
        !nimber_buffer_grow(&run->stack, (SPARE + 1) * sizeof *at->top))
        return give_up(run);
    at->top = bottom_of(run) + top;
    at->frame = bottom_of(run) + frame;
    search->end = bottom_of(run) + run->stack.capacity / sizeof *at->top - SPARE;
    return true;
}

static uint64_t get(const nb_array_search *search, uint64_t word) {
    nimber_words key = key_of(search, word);
    return nb_memo_get(run_of(search)->memo, &key, NULL);
}

/* How large the array may grow depends on this count. */
static void count_added(nb_array_run *run) {
    nb_array_search *search = &run->search;
    uint64_t closed = run->uncounted - (uint64_t)search->closes_left;
    nb_memo_count(run->memo, closed - search->not_added, run->query->thread);
    run->uncounted = (uint64_t)search->closes_left;
    search->not_added = 0;
}

static bool put(nb_array_search *search, uint64_t word, uint64_t fact) {
    enum { TYPICAL_WORK = 8 };
    nb_array_run *run = run_of(search);
    nimber_words key = key_of(search, word);
    search->not_added++;
    count_added(run);
    if (fact == 0 ||
        nb_memo_put(run->memo, &key, NULL, fact, TYPICAL_WORK, run->query->thread) != NIMBER_OK)
        return give_up(run);
    if (search->is_observed) {
        run->failure = nb_tell_observer(
            run->query,
            (nb_finding){NB_ON_THE_WAY, run->folding.kind, fact, TYPICAL_WORK, {run->game}}, &key,
            NULL);
        if (run->failure != NIMBER_OK) return give_up(run);
    }
    search->view = nb_memo_view(run->memo);
    run->hashed += !nb_array_page(&search->view, nb_array_number_of(search, search->form, word));
    return true;
}

static void show_far(nb_array_run *run) {
    run->search.far = NB_ITEMS(uint64_t, run->folding.scratch);
    run->search.far_size = NB_COUNT(uint64_t, run->folding.scratch);
}

static void see_far(nb_array_search *search, size_t far_at, uint64_t value) {
    nb_array_run *run = run_of(search);
    if (value > NIMBER_MAX_MOVES) run->folding.status = NIMBER_DECLINED; /* it would be left out */
    nb_mex_see_far(&run->folding, far_at, value);
    show_far(run);
}

static uint64_t far_mex(nb_array_search *search, size_t far_at, uint64_t seen) {
    nb_array_run *run = run_of(search);
    nb_folding *folding = &run->folding;
    bool has_options = seen != 0 || far_at != search->far_size;
    uint64_t fact =
        has_options ? nb_exactly(nb_mex(folding, far_at, seen)) : folding->kind->terminal;
    folding->scratch.size = far_at * sizeof(uint64_t);
    show_far(run);
    return folding->status == NIMBER_OK ? fact : 0;
}

/* --- The loop, around calls of `moves` -------------------------------------------------------- */

NB_ALWAYS_INLINE bool take_batch(nb_array_run *run, size_t count, nb_array_form form) {
    nb_array_search *search = &run->search;
    nb_array_cursor at = search->cursor;
    bool goes_on = true;
    for (const nimber_words *option = run->batch; goes_on && count-- > 0; option++) {
        nb_array_state state;
        nb_array_unpack(form, option->word[0], &state);
        bool is_over = option->shape == NIMBER_SHAPE_OVER;
        goes_on = (is_over || option->shape == form.shape) &&
                  nb_array_take(search, &at, form, &state, is_over, option->points, option->again);
    }
    search->cursor = at;
    return goes_on;
}

static bool receive_batch(nimber_call *call, size_t count) {
    nb_array_run *run = (nb_array_run *)call;
    nb_array_form form = run->search.form;
    nb_call_open_batch(call, run->batch, NB_MEMO_BATCH);
    bool goes_on = form.length == 1 /* as a constant, which saves a division for each option */
                       ? take_batch(run, count, (nb_array_form){form.fold, form.shape, 1})
                       : take_batch(run, count, form);
    return !goes_on && !give_up(run);
}

static bool receive_other(nimber_call *call, const nimber_option *option) {
    (void)option;
    return !give_up((nb_array_run *)call);
}

static nimber_status list_by_calls(nb_array_run *run) {
    nb_array_search *search = &run->search;
    nimber_call *call = &run->call;
    while (!run->is_unfit && nb_array_next(search, &search->cursor, search->form)) {
        nimber_words state = key_of(search, nb_array_position(&search->cursor));
        uint8_t room[NB_PLAIN_BYTES];
        nb_call_reset(call, run->game, run->query);
        nb_call_open_batch(call, run->batch, NB_MEMO_BATCH);
        call->batch.state = &state;
        call->receive = receive_other;
        call->receive_batch = receive_batch;
        bool reads_words = run->game->rules.flags & NIMBER_READS_WORDS;
        NB_TRY(nb_ask_moves(call, reads_words ? (nimber_bytes){0} : nb_unpack_plain(&state, room)));
    }
    return NIMBER_OK;
}

/* --- Turns ------------------------------------------------------------------------------------ */

static void start_at_root(nb_array_run *run) {
    nb_array_search *search = &run->search;
    nb_array_cursor *at = &search->cursor;
    run->depth = run->checked_depth = 0;
    nb_buffer_reset(&run->folding.scratch);
    show_far(run);
    at->frame = at->top = bottom_of(run);
    *at->top++ = (nb_array_entry){0};
    *at->top++ = (nb_array_entry){.option = {run->root}};
}

/* A search that is caught in a cycle goes ever deeper, so it is enough to look now and then. */
static bool is_in_cycle(nb_array_run *run) {
    if (run->depth <= 2 * run->checked_depth) return false;
    run->checked_depth = run->depth;
    const nb_array_entry *frame = run->search.cursor.frame;
    uint64_t latest = frame[-1].option.word;
    while ((frame -= frame->frame.to_parent / sizeof *frame) != bottom_of(run))
        if (frame[-1].option.word == latest) return true;
    return false;
}

/* The general search looks hashed states up faster. But the first pairs are always hashed, until
   they are enough to pay for the pages of their square. */
static bool is_sparse(const nb_array_run *run) {
    enum { FEW = 1024, ONE_IN = 4, SQUARE_SHARE = 64, MOST_OF_SQUARE = 1 << 22 };
    const nb_array_search *search = &run->search;
    uint64_t square =
        search->form.is_any_pair ? nb_array_number_of(search, search->form, run->root) : 0;
    uint64_t first = square / SQUARE_SHARE < MOST_OF_SQUARE ? square / SQUARE_SHARE : 0;
    return run->hashed > FEW + first + run->opened / ONE_IN;
}

static int64_t least_of(int64_t steps, uint64_t allowed) {
    return allowed < (uint64_t)steps ? (int64_t)allowed : steps;
}

/* Runs the loop until it has opened or closed so many positions. */
static nimber_status run_loop(nb_array_run *run, int64_t *opens, int64_t *closes) {
    nb_array_search *search = &run->search;
    search->opens_left = *opens;
    search->closes_left = *closes;
    search->value_total = 0;
    search->view = nb_memo_view(run->memo);
    run->uncounted = (uint64_t)*closes;
    nimber_status status = NIMBER_OK;
    bool has_run = false;
    if (run->game->inline_loop && !run->lists_by_calls) {
        nb_call_reset(&run->call, run->game, run->query);
        status = run->game->inline_loop(nb_self_for(&run->call), search, &run->call, &has_run);
    }
    if (status == NIMBER_OK && !has_run) status = list_by_calls(run);
    search->opens_left += search->opens_left < 0;
    search->closes_left += search->closes_left < 0;
    count_added(run);
    *opens -= search->opens_left;
    *closes -= search->closes_left;
    return run->failure != NIMBER_OK ? run->failure : status;
}

static nimber_status run_stretch(nb_array_run *run, nb_problem *problem) {
    /* A stretch takes some microseconds. With the rule inside, the loop is so much faster. */
    enum { STRETCH = 16, INLINE_SPEED = 16 };
    nb_query *query = run->query;
    nb_survey *survey = &problem->survey;
    int64_t speed = run->game->inline_loop && !run->lists_by_calls ? INLINE_SPEED : 1;
    int64_t closes = STRETCH * speed;
    int64_t opens = least_of(closes - 1, query->limits.positions - query->positions) + 1;
    opens = least_of(opens, query->limits.depth - run->depth);
    nimber_status status = run_loop(run, &opens, &closes);

    run->opened += (uint64_t)opens;
    run->depth = query->depth = run->depth + (size_t)opens - (size_t)closes;
    if (run->depth > survey->deepest) survey->deepest = run->depth;
    survey->values += run->search.form.fold == NB_MEX ? (uint64_t)closes : 0;
    survey->value_total += run->search.value_total;
    query->positions += (uint64_t)opens;
    nb_spend(query, (uint64_t)((opens + speed - 1) / speed));
    if (status != NIMBER_DECLINED) NB_TRY(status);
    if (status == NIMBER_DECLINED) { /* the rules may have left the stack in any state */
        run->lists_by_calls = true;
        start_at_root(run);
    }
    query->countdown -= STRETCH;
    NB_TRY(nb_examine(query, 0));
    problem->fact = run->search.latest_fact;
    if (!run->is_unfit && run->search.cursor.top == bottom_of(run) + 1) return NIMBER_OK;
    bool is_too_deep = run->depth >= query->limits.depth && closes == 0;
    return run->is_unfit || is_sparse(run) || is_too_deep || is_in_cycle(run) ? NIMBER_DECLINED
                                                                              : NIMBER_PAUSED;
}

/* Completes the form, which has its shape. False if the memo does not number such states. */
static bool find_numbering(nb_array_run *run) {
    const nb_bounds *bounds = run->game->bounds;
    nb_array_search *search = &run->search;
    nb_array_form *form = &search->form;
    if (!bounds) {
        form->is_any_pair = form->shape == NIMBER_SHAPE_NARROW + 2;
        form->length = 1 + form->is_any_pair;
        search->ranges->low = 0;
        search->ranges->size = UINT32_MAX;
        return nb_memo_numbers(run->memo, form->shape);
    }
    if (!bounds->is_numbered || bounds->count > NB_MOST_ARRAY_LENGTH) return false;
    form->length = (unsigned)bounds->count;
    for (size_t i = 0; i < bounds->count; i++) {
        struct nb_range range = bounds->ranges[i];
        if (form->length > 1 && (range.low | (range.low + range.span)) >> 64 / form->length)
            return false;
        search->ranges[i].low = range.low;
        search->ranges[i].size = range.span + 1;
    }
    return form->shape ==
           (bounds->is_array ? NIMBER_SHAPE_NARROW + form->length : NIMBER_SHAPE_INTEGER);
}

/* --- The method ------------------------------------------------------------------------------- */

static nb_role suits(const nb_problem *problem) {
    const nb_kind *kind = problem->kind;
    const nimber_rules *rules = &problem->part.game->rules;
    bool has_fold =
        kind == &nb_grundy_kind || kind == &nb_misere_grundy_kind || kind == &nb_score_kind;
    bool is_plain =
        !rules->normalize && !rules->split && !nb_has_verdicts(rules) && !rules->least_moves;
    return has_fold && is_plain && problem->parts == 1 && !problem->is_loopy &&
                   !problem->survey.has_misfit && !problem->query->limits.no_shortcuts
               ? NB_EXTRA
               : NB_UNSUITED;
}

/* It waits until the game has proved not to be tiny, or until the depth-first search has a path
   that is long enough to blame for a limit. */
static double share(const nb_problem *problem) {
    enum { TINY_GAME = 1000 };
    const nb_survey *survey = &problem->survey;
    bool is_due = survey->solved >= TINY_GAME || survey->deepest >= NB_SUSPICIOUS_DEPTH;
    return is_due ? nb_exhaustive_share(problem) : 0;
}

/* It stands in for the exhaustive search for as long as all goes well. */
static nimber_status note_status(nb_problem *problem, nimber_status status) {
    problem->survey.has_stand_in = status == NIMBER_OK || status == NIMBER_PAUSED;
    problem->survey.has_misfit = !problem->survey.has_stand_in;
    return status;
}

static bool init(nb_array_run *run, nb_query *query) {
    enum { FIRST_ENTRIES = 256 };
    run->search = (nb_array_search){
        .grow = grow, .get = get, .put = put, .see_far = see_far, .far_mex = far_mex};
    run->query = run->folding.query = query;
    run->stack.context = run->folding.scratch.context = query->context;
    if (query->thread > 0) run->search.chance = nb_mix(query->thread) | 1;
    if (!nimber_buffer_grow(&run->stack, FIRST_ENTRIES * sizeof(nb_array_entry))) return false;
    run->search.end = bottom_of(run) + FIRST_ENTRIES - SPARE;
    return true;
}

static nimber_status start(void *state, nb_problem *problem) {
    nb_array_run *run = state;
    nb_array_search *search = &run->search;
    if (!run->query && !init(run, problem->query)) return note_status(problem, NIMBER_LIMIT);
    nimber_words root = nb_pack(problem->part.game->layout, problem->part.key);
    run->game = problem->part.game;
    run->memo = nb_existing_memo(run->game, problem->kind, NB_OF_KEYS);
    run->folding.kind = problem->kind;
    run->root = root.word[0];
    search->form = (nb_array_form){problem->kind->scale ? NB_BEST_SCORE : NB_MEX, root.shape};
    search->terminal = problem->kind->terminal;
    search->is_observed = run->game->observer != NULL;
    if (!run->memo || !find_numbering(run)) return note_status(problem, NIMBER_DECLINED);
    nb_array_state items;
    nb_array_unpack(search->form, run->root, &items);
    bool has_number = nb_array_number(search, search->form, &items, &(uint64_t){0});
    start_at_root(run);
    return note_status(problem, has_number ? NIMBER_OK : NIMBER_DECLINED);
}

static nimber_status run_turn(void *state, nb_problem *problem) {
    nb_array_run *run = state;
    /* Between two steps, another query may have cleared the memo and numbered it otherwise. */
    if (!find_numbering(run)) return note_status(problem, NIMBER_DECLINED);
    nimber_status status;
    do status = run_stretch(run, problem);
    while (status == NIMBER_PAUSED && !run->query->pause_due);
    nimber_status room = status == NIMBER_PAUSED ? nb_mind_memory(problem) : NIMBER_OK;
    return note_status(problem, room != NIMBER_OK ? room : status);
}

static void free_run(void *state) {
    nb_array_run *run = state;
    nimber_buffer_free(&run->stack);
    nimber_buffer_free(&run->folding.scratch);
}

const nb_method nb_array_method = {.size = sizeof(nb_array_run),
                                   .runs_on_threads = true,
                                   .suits = suits,
                                   .share = share,
                                   .start = start,
                                   .run = run_turn,
                                   .free = free_run};
