/* The placement family's table of rules, and its constructor. */
#include "games/placement/keys.h"
#include "games/placement/placement.h"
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

static nimber_status key_of_state(void *self, nimber_bytes state, nimber_call *call,
                                  nimber_buffer *key) {
    const nb_board *board = board_of(self);
    uint64_t free[NB_MOST_WORDS];
    nimber_bytes rest = state;
    if (!nb_read_cells(board, &rest, free)) {
        nimber_state_print(key, state, 60);
        return nimber_fail(call, NIMBER_STATE,
                           "a board's state is an array of distinct free cells in 1..%zu, not %s",
                           board->cells, nb_buffer_text(key));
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

static void release(void *self) {
    nb_placement *game = self;
    nb_board_free(&game->board);
    nb_free(game->board.context, game, sizeof *game);
}

static const nimber_rules placement_rules = {.size = sizeof(nimber_rules),
                                             .flags = NIMBER_THREAD_SAFE,
                                             .moves = moves,
                                             .key_of_state = key_of_state,
                                             .state_of_key = state_of_key,
                                             .show = show,
                                             .identify = identify,
                                             .release = release};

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
    nb_placement *self = nb_allocate_zeroed(context, 1, sizeof *self);
    if (!self) return NIMBER_LIMIT;
    nimber_rules rules = placement_rules;
    if (spec->misere) rules.flags |= NIMBER_MISERE;
    nimber_game *made;
    nimber_status status = nb_board_describe(context, spec, &self->board);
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
