#include "fuzz_target.h"

#include <stdlib.h>

#include "base/codec.h"
#include "sample_games.h"

static const nimber_limits small = {.positions = 200, .memory = 1 << 22, .seconds = 0.05};

static void insist(bool promise) {
    if (!promise) abort();
}

/* A valid state is the only encoding of its value, so writing its tokens gives it back. */
static void read_state(nimber_context *context, nimber_bytes input) {
    nimber_buffer out = {.context = context};
    nimber_state_print(&out, input, 300);
    out.size = 0;
    nimber_bytes rest = input;
    for (nimber_token token; nimber_read(&rest, &token);) {
        if (token.type == NIMBER_INTEGER) nimber_write_integer(&out, token.number);
        if (token.type == NIMBER_BOOLEAN) nimber_write_boolean(&out, token.number);
        if (token.type == NIMBER_STRING)
            nimber_write_string(&out, token.text, (size_t)token.number);
        if (token.type == NIMBER_ARRAY) nimber_write_array(&out, (size_t)token.number);
        if (token.type == NIMBER_MAP) nimber_write_map(&out, (size_t)token.number);
    }
    insist(!nimber_state_is_valid(input) || nb_bytes_equal(nb_buffer_bytes(&out), input));
    nimber_buffer_free(&out);
}

/* A text that is read at all gives a valid state, whose own text gives the same again. */
static void read_literal(nimber_context *context, nimber_bytes input) {
    nimber_buffer state = {.context = context}, text = state, again = state;
    if (nimber_state_parse(&state, (const char *)input.data, input.size) == NIMBER_OK) {
        insist(nimber_state_is_valid(nb_buffer_bytes(&state)));
        nimber_state_print(&text, nb_buffer_bytes(&state), SIZE_MAX);
        insist(nimber_state_parse(&again, (const char *)text.data, text.size) == NIMBER_OK);
        insist(nb_bytes_equal(nb_buffer_bytes(&again), nb_buffer_bytes(&state)));
    }
    nimber_buffer_free(&state);
    nimber_buffer_free(&text);
    nimber_buffer_free(&again);
}

/* The first winning move of a position that a family accepts must leave a loss. */
static void use(const nimber_position *position) {
    nimber_moves moves;
    nimber_outcome outcome;
    if (nimber_winning_move(position, &small, &moves) != NIMBER_OK) return;
    if (moves.count > 0 && !(nimber_game_flags(nimber_position_game(position)) & NIMBER_SCORING) &&
        nimber_outcome_of(moves.items[0].to, &small, &outcome) == NIMBER_OK)
        insist(outcome == NIMBER_LOSS);
    nimber_moves_free(&moves);
}

static void use_state(nimber_game *game, nimber_bytes state) {
    nimber_position *position = NULL;
    if (nimber_position_new(game, state, &position) == NIMBER_OK) use(position);
    nimber_position_release(position);
}

static void read_octal_code(nimber_context *context, nimber_bytes input) {
    nimber_buffer code = {.context = context};
    nimber_buffer_append(&code, input.data, input.size);
    nimber_game *game = NULL;
    if (nimber_octal_new(context, nimber_buffer_text(&code), false, &game) == NIMBER_OK)
        use_state(game, (nimber_bytes){(uint8_t[]){40}, 1});
    nimber_game_release(game);
    nimber_buffer_free(&code);
}

/* A family reads the bytes as a state, then as a label. */
static void read_for_family(nimber_context *context, const sample_game *sample,
                            nimber_bytes input) {
    nimber_position *start = NULL, *after = NULL;
    insist(sample->make(context, &start) == NIMBER_OK);
    use_state(nimber_position_game(start), input);
    nimber_play(start, &(nimber_choice){input, NIMBER_ANY_PART, NULL}, &small, &after);
    nimber_position_release(after);
    nimber_position_release(start);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    size_t families = 0, choice = data[0] / 4;
    while (first_family[families].name) families++;
    nimber_bytes input = {data + 1, size - 1};
    nimber_context *context = nimber_context_new(NULL, NULL);
    if (data[0] % 4 == 0)
        read_state(context, input), read_literal(context, input);
    else if (data[0] % 4 == 1)
        read_octal_code(context, input);
    else if (families > 0)
        read_for_family(context, &first_family[choice % families], input);
    insist(nimber_context_bytes(context) == 0);
    nimber_context_release(context);
    return 0;
}
