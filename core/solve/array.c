/* Where each position has few moves, the general search spends most of its time on what it might
   have to do. This one has only the loop that a programmer would write over an array, which is in
   nimber/array.h. Here are its turns and its rare cases. */
#include "solve/array.h"

#include "memo/memos.h"
#include "solve/observer.h"
#include "values/grundy.h"

enum { SPARE = 2 }; /* entries beyond the end of the stack */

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
    if (value > NIMBER_MAX_MOVES) run->folding.status = NIMBER_DECLINED;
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
        uint8_t room[NB_UNPACKED_BYTES];
        nb_call_reset(call, run->game, run->query);
        nb_call_open_batch(call, run->batch, NB_MEMO_BATCH);
        call->batch.state = &state;
        call->receive = receive_other;
        call->receive_batch = receive_batch;
        bool reads_words = run->game->rules.flags & NIMBER_READS_WORDS;
        NB_TRY(nb_ask_moves(call, reads_words ? (nimber_bytes){0} : nb_unpack(&state, NULL, room)));
    }
    return NIMBER_OK;
}

/* --- Turns ------------------------------------------------------------------------------------ */

static void start_at_root(nb_array_run *run) {
    nb_array_search *search = &run->search;
    nb_array_cursor *at = &search->cursor;
    run->depth = run->deepest = run->checked_depth = 0;
    nimber_buffer_reset(&run->folding.scratch);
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

nimber_status nb_array_advance(nb_array_run *run, uint64_t *fact) {
    enum { INLINE_SPEED = 16 };
    nb_array_search *search = &run->search;
    nb_query *query = run->query;
    if (!nb_memo_numbering(run->memo, search)) return NIMBER_DECLINED;
    bool is_inline = run->game->rules.search_array && !run->lists_by_calls;
    int64_t scale = is_inline ? INLINE_SPEED : 1;
    int64_t closes = scale * (query->countdown > 0 ? query->countdown : 1);
    int64_t opens = least_of(closes - 1, query->limits.positions - query->positions) + 1;
    opens = least_of(opens, query->limits.depth - run->depth);
    search->opens_left = opens;
    search->closes_left = closes;
    search->view = nb_memo_view(run->memo);
    run->uncounted = (uint64_t)closes;

    nimber_status status = is_inline ? nb_ask_to_search(query, run->game, search) : NIMBER_PAUSED;
    if (status == NIMBER_PAUSED) status = list_by_calls(run);

    search->opens_left += search->opens_left < 0;
    search->closes_left += search->closes_left < 0;
    count_added(run);
    opens -= search->opens_left;
    closes -= search->closes_left;
    run->opened += (uint64_t)opens;
    run->work += (double)opens / (double)scale;
    run->depth = query->depth = run->depth + (size_t)opens - (size_t)closes;
    if (run->depth > run->deepest) run->deepest = run->depth;
    run->folding.values += (uint64_t)closes;
    run->folding.value_total = search->value_total;
    query->countdown -= (int)((opens > closes ? opens : closes) / scale);
    query->positions += (uint64_t)opens;
    NB_TRY(run->failure);
    if (status != NIMBER_DECLINED) NB_TRY(status);
    if (status == NIMBER_DECLINED) { /* the rules may have left the stack in any state */
        run->lists_by_calls = true;
        start_at_root(run);
    }
    NB_TRY(nb_examine(query, 0));
    *fact = search->latest_fact;
    if (!run->is_unfit && search->cursor.top == bottom_of(run) + 1) return NIMBER_OK;
    bool is_too_deep = run->depth >= query->limits.depth && closes == 0;
    return run->is_unfit || is_sparse(run) || is_too_deep || is_in_cycle(run) ? NIMBER_DECLINED
                                                                              : NIMBER_PAUSED;
}

bool nb_array_suits(const nimber_game *game, const nb_kind *kind) {
    const nimber_rules *rules = &game->rules;
    return kind->array_fold != NB_NO_ARRAY_FOLD && !rules->normalize && !rules->split &&
           !rules->result && !rules->least_moves;
}

nimber_status nb_array_start(nb_array_run *run, nb_part position, const nb_kind *kind) {
    nb_array_search *search = &run->search;
    nimber_words root = nb_pack(position.key);
    run->game = position.game;
    run->memo = nb_existing_memo(run->game, kind, NB_OF_KEYS);
    run->folding.kind = kind;
    run->root = root.word[0];
    search->form = (nb_array_form){kind->array_fold, root.shape};
    search->terminal = kind->terminal;
    search->is_observed = run->game->observer != NULL;
    if (!run->memo || (run->game->bounds && !run->game->bounds->is_numbered) ||
        !nb_memo_numbering(run->memo, search))
        return NIMBER_DECLINED;
    nb_array_state state;
    nb_array_unpack(search->form, run->root, &state);
    if (!nb_array_number(search, search->form, &state, &(uint64_t){0})) return NIMBER_DECLINED;
    start_at_root(run);
    return NIMBER_OK;
}

nb_array_run *nb_array_run_new(nb_query *query) {
    enum { FIRST_ENTRIES = 256 };
    nb_array_run *run = nb_try_resize(query->context, NULL, 0, sizeof *run);
    if (!run) return NULL;
    *run = (nb_array_run){
        .search = {.grow = grow, .get = get, .put = put, .see_far = see_far, .far_mex = far_mex},
        .query = query};
    run->stack.context = run->folding.scratch.context = query->context;
    if (query->thread > 0) run->search.chance = nb_mix(query->thread) | 1;
    if (!nimber_buffer_grow(&run->stack, FIRST_ENTRIES * sizeof(nb_array_entry))) {
        nb_array_run_free(run);
        return NULL;
    }
    run->search.end = bottom_of(run) + FIRST_ENTRIES - SPARE;
    return run;
}

void nb_array_run_free(nb_array_run *run) {
    if (!run) return;
    nimber_buffer_free(&run->stack);
    nimber_buffer_free(&run->folding.scratch);
    nb_free(run->query->context, run, sizeof *run);
}
