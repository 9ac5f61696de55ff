/* The placement family's table of rules, and its constructor. */
#include "games/placement/keys.h"
#include "games/placement/records.h"
#include "games/placement/shortcuts.h"
#include "games/placement/width.h"
#include "nimber/state.h"

static const nb_board *board_of(const void *self) {
    return &((const nb_placement *)self)->board;
}

static nimber_status moves(void *self, nimber_bytes key, nimber_call *call) {
    const nb_board *board = board_of(self);
    uint64_t free[NB_MOST_WORDS], after[NB_MOST_WORDS];
    nb_cells_of_key(board, key, free);
    for (size_t move = 0; move < board->count; move++)
        if (nb_board_play(board, free, move, after) && nb_emit_placement(board, move, after, call))
            break;
    return NIMBER_OK;
}

/* The caller holds the lock. */
static nimber_status find_regions(nb_placement *game, const uint64_t *free,
                                  nimber_buffer *regions) {
    if (!game->matcher)
        game->matcher =
            nb_allocate_zeroed(game->board.context, 1, game->width->matcher_size(&game->board));
    if (!game->matcher) return NIMBER_LIMIT;
    game->width->split(&game->board, game->matcher, free, regions);
    return regions->status;
}

/* Leaves out the dead cells. One region alone becomes the memo's, and the fact is noted of it. */
static nimber_status enrol(nb_placement *game, uint64_t *free, nb_fact fact) {
    size_t words = game->board.words;
    nimber_buffer regions = {.context = game->board.context};
    nb_lock(&game->lock);
    nimber_status status = find_regions(game, free, &regions);
    memset(free, 0, words * sizeof *free);
    for (size_t i = 0; i < NB_COUNT(uint64_t, regions); i++)
        free[i % words] |= NB_ITEMS(uint64_t, regions)[i];
    if (status == NIMBER_OK) status = nb_regions_make_room(&game->memo);
    if (status == NIMBER_OK && NB_COUNT(uint64_t, regions) == words)
        game->width->enrol(game, free, fact, fact ? NB_POSITIONS_WORTH_SAVING : 0);
    nb_unlock(&game->lock);
    nimber_buffer_free(&regions);
    return status;
}

static bool emit_cells(const nb_board *board, const uint64_t *set, nimber_call *call) {
    nb_board_key storage;
    nimber_bytes key = nb_key_of_cells(board, set, &storage);
    return nimber_emit(call, key.data, key.size);
}

static nimber_status normalize(void *self, nimber_bytes key, nimber_call *call) {
    uint64_t free[NB_MOST_WORDS];
    nb_cells_of_key(board_of(self), key, free);
    NB_TRY(enrol(self, free, 0));
    emit_cells(board_of(self), free, call);
    return NIMBER_OK;
}

static nimber_status split(void *self, nimber_bytes key, nimber_call *call) {
    nb_placement *game = self;
    uint64_t free[NB_MOST_WORDS];
    nb_cells_of_key(&game->board, key, free);
    nimber_buffer regions = {.context = game->board.context};
    nb_lock(&game->lock);
    nimber_status status = find_regions(game, free, &regions);
    nb_unlock(&game->lock);
    for (size_t at = 0; at < NB_COUNT(uint64_t, regions); at += game->board.words)
        emit_cells(&game->board, NB_ITEMS(uint64_t, regions) + at, call);
    nimber_buffer_free(&regions);
    return status;
}

static nimber_status key_of_state(void *self, nimber_bytes state, nimber_call *call,
                                  nimber_buffer *key) {
    const nb_board *board = board_of(self);
    uint64_t free[NB_MOST_WORDS];
    nimber_bytes rest = state;
    if (!nb_read_cells(board, &rest, free)) {
        nimber_state_print(key, state, 60);
        return nimber_fail(call, NIMBER_STATE,
                           "a board's state is an array of distinct free cells in 1..%zu, not %s",
                           board->cells, nimber_buffer_text(key));
    }
    nb_board_key storage;
    nimber_bytes bytes = nb_key_of_cells(board, free, &storage);
    nimber_buffer_append(key, bytes.data, bytes.size);
    return NIMBER_OK;
}

static void state_of_key(void *self, nimber_bytes key, nimber_buffer *state) {
    uint64_t free[NB_MOST_WORDS];
    nb_cells_of_key(board_of(self), key, free);
    nb_write_cells(board_of(self), free, state);
}

static nimber_status show(void *self, nimber_bytes key, nimber_call *call, nimber_buffer *text) {
    (void)call;
    uint64_t free[NB_MOST_WORDS];
    nb_cells_of_key(board_of(self), key, free);
    nb_show_cells(board_of(self), free, text);
    return NIMBER_OK;
}

static void print_cells(const nb_board *board, const uint64_t *set, const char *gap,
                        nimber_buffer *text) {
    for (size_t i = 0; i < board->words; i++)
        for (uint64_t rest = set[i]; rest; rest &= rest - 1, gap = ",")
            nimber_buffer_print(text, "%s%zu", gap, 64 * i + (size_t)__builtin_ctzll(rest) + 1);
}

/* As in "placement 4: 1,2 2,3 4/3,4". Labels are no part of any stored fact. */
static void identify(void *self, nimber_buffer *text) {
    const nb_board *board = board_of(self);
    nimber_buffer_print(text, "placement %zu:", board->cells);
    for (size_t move = 0; move < board->count; move++) {
        const uint64_t *needs = nb_needs(board, move), *removes = nb_removes(board, move);
        print_cells(board, needs, " ", text);
        if (memcmp(needs, removes, 8 * board->words) != 0) print_cells(board, removes, "/", text);
    }
}

static nimber_status restore(void *self, const nimber_record *record, nimber_call *call) {
    uint64_t region[NB_MOST_WORDS];
    nb_fact fact;
    if (!nb_read_region(board_of(self), record, region, &fact))
        return nimber_fail(call, NIMBER_STORAGE, "a stored \"%s\" record is malformed",
                           record->topic);
    return fact ? enrol(self, region, fact) : NIMBER_OK;
}

static void usage(void *self, uint64_t *positions, size_t *bytes) {
    const nb_placement *game = self;
    *positions += game->memo.entries;
    *bytes += game->memo.block_size;
}

static void clear(void *self) {
    nb_placement *game = self;
    nb_regions_clear(&game->memo);
    if (game->matcher)
        nimber_free(game->board.context, game->matcher, game->width->matcher_size(&game->board));
    game->matcher = NULL;
}

static void release(void *self) {
    nb_placement *game = self;
    clear(game);
    nb_mutex_destroy(&game->lock);
    nb_board_free(&game->board);
    nimber_free(game->board.context, game, sizeof *game);
}

static const nimber_rules placement_rules = {.size = sizeof(nimber_rules),
                                             .flags = NIMBER_ALWAYS_ENDS | NIMBER_THREAD_SAFE,
                                             .moves = moves,
                                             .key_of_state = key_of_state,
                                             .state_of_key = state_of_key,
                                             .show = show,
                                             .normalize = normalize,
                                             .split = split,
                                             .evaluate = nb_placement_evaluate,
                                             .moves_to_value = nb_placement_moves_to_value,
                                             .usage = usage,
                                             .clear = clear,
                                             .identify = identify,
                                             .restore = restore,
                                             .release = release};

static const nb_width *width_for(const nb_board *board) {
    if (board->words > 1) return board->words == 4 ? nb_four_words() : nb_sixteen_words();
    return nb_one_word_avx2() ? nb_one_word_avx2() : nb_one_word();
}

static nimber_status introduce(nimber_game *game, size_t cells) {
    NB_TRY(nimber_game_set_name(game, "placement"));
    nimber_buffer start = {.context = nimber_game_context(game)};
    nimber_write_array(&start, cells);
    for (size_t cell = 1; cell <= cells; cell++) nimber_write_integer(&start, (int64_t)cell);
    nimber_status status = start.status;
    if (status == NIMBER_OK) status = nimber_game_set_start(game, nb_buffer_bytes(&start));
    nimber_buffer_free(&start);
    return status;
}

nimber_status nimber_placement_new(nimber_context *context, const nimber_placement_spec *spec,
                                   nimber_game **game) {
    NB_REQUIRE(context, spec);
    NB_REQUIRE(context, game);
    nb_placement *self = nb_allocate(context, sizeof *self);
    if (!self) return NIMBER_LIMIT;
    *self = (nb_placement){.memo.context = context, .lock = NB_UNLOCKED};
    nimber_rules rules = placement_rules;
    if (spec->misere) rules.flags |= NIMBER_MISERE;
    nimber_game *made;
    nimber_status status = nb_board_describe(context, spec, &self->board);
    self->width = width_for(&self->board);
    self->memo.words = self->board.words;
    if (status == NIMBER_OK) status = nimber_game_new(context, &rules, self, &made);
    if (status != NIMBER_OK) {
        release(self);
        return status;
    }
    status = introduce(made, spec->cells);
    if (status == NIMBER_OK)
        *game = made;
    else
        nimber_game_release(made);
    return status;
}
