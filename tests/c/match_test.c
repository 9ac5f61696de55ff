/* Matches through the C interface, and states and labels as text. tests/lua/match_test.lua checks
   the verdicts against minimax. */
#include "base/shorthand.h"
#include "ledger.h"
#include "nimber.h"
#include "sample_games.h"

static nimber_context *context;

static void check_literal(const char *text, const char *printed) {
    nimber_buffer state = {context}, shown = {context};
    CHECK_EQUAL(nimber_state_parse(&state, text, strlen(text)), NIMBER_OK);
    CHECK(nimber_state_is_valid(nimber_buffer_bytes(&state)));
    nimber_state_print(&shown, nimber_buffer_bytes(&state), SIZE_MAX);
    CHECK_CONTAINS(nimber_buffer_text(&shown), printed);
    CHECK_EQUAL(shown.size, strlen(printed));
    nimber_buffer_free(&state);
    nimber_buffer_free(&shown);
}

static void literals_become_states(void) {
    check_literal(" 7\n", "7");
    check_literal("-9223372036854775808", "-9223372036854775808");
    check_literal("{true,false;{ },}", "{true, false, {}}");
    check_literal("'a\\0001\\t\"\\\\'", "\"a\\0001\\009\\\"\\\\\"");
    check_literal("{[2] = 'b', [1] = ''}", "{\"\", \"b\"}");
    check_literal("{z = 1, 5, ['a b'] = {x1 = true}, [-3] = 0}",
                  "{[-3] = 0, [1] = 5, [\"a b\"] = {x1 = true}, z = 1}");
}

static void check_refusal(const char *text, const char *reason) {
    nimber_buffer state = {context};
    CHECK_EQUAL(nimber_state_parse(&state, text, strlen(text)), NIMBER_STATE);
    CHECK_CONTAINS(nimber_message(context), reason);
    CHECK_EQUAL(state.size, 0);
    nimber_buffer_free(&state);
}

static void other_text_is_refused(void) {
    check_refusal("", "at byte 1");
    check_refusal("1.5", "expected the end at byte 2");
    check_refusal("9223372036854775808", "64 bits");
    check_refusal("{1 2}", "a comma or }");
    check_refusal("{1,", "at byte 4");
    check_refusal("{nil}", "at byte 2");
    check_refusal("{[true] = 1}", "an integer or a string");
    check_refusal("{1, [1] = 2}", "a key twice");
    check_refusal("'open", "the closing quote");
    check_refusal("'\\256'", "an escape");
    check_refusal("'\\", "an escape");

    char deep[2 * NIMBER_MAX_STATE_NESTING + 3] = {0};
    memset(deep, '{', NIMBER_MAX_STATE_NESTING + 1);
    memset(deep + NIMBER_MAX_STATE_NESTING + 1, '}', NIMBER_MAX_STATE_NESTING + 1);
    check_refusal(deep, "nests deeper");
    deep[sizeof deep - 2] = '\0';
    check_literal(deep + 1, deep + 1);
}

/* From a heap, each of these takes one counter and wins as many points as its place. */
static const char *const labels[] = {"0", "'a1'", "{1, 2}", "'x in 2'", "{1}"};

static nimber_status labelled_moves(void *self, nimber_bytes key, nimber_call *call) {
    for (size_t i = 0; key.data[0] > 0 && i < sizeof labels / sizeof *labels; i++) {
        nimber_buffer label = {self};
        NB_TRY(nimber_state_parse(&label, labels[i], strlen(labels[i])));
        nimber_bytes after = {&(uint8_t){(uint8_t)(key.data[0] - 1)}, 1};
        nimber_emit_option(call,
                           &(nimber_option){&after, 1, nimber_buffer_bytes(&label), (int64_t)i});
        nimber_buffer_free(&label);
    }
    return NIMBER_OK;
}

static void moves_are_played_by_their_text(void) {
    nimber_rules rules = {sizeof rules, NIMBER_SCORING, labelled_moves};
    nimber_game *game;
    nimber_position *start;
    nimber_match *match;
    REQUIRE(nimber_game_new(context, &rules, context, &game) == NIMBER_OK);
    REQUIRE(nimber_position_of_integer(game, 6, &start) == NIMBER_OK);
    REQUIRE(nimber_match_new(start, NULL, &match) == NIMBER_OK);
    nimber_position_release(start);
    nimber_game_release(game);

    CHECK_EQUAL(nimber_match_undo(match), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_match_play_text(match, "a2", NULL), NIMBER_ARGUMENT);
    CHECK_CONTAINS(nimber_message(context), "\"a2\" is not a legal move");
    CHECK_EQUAL(nimber_match_play_text(match, "\n", NULL), NIMBER_ARGUMENT);
    static const char *const typed[] = {"x in 2", " 0\n", "1,2", "a1", "{1}"};
    for (size_t i = 0; i < sizeof typed / sizeof *typed; i++)
        CHECK_EQUAL(nimber_match_play_text(match, typed[i], NULL), NIMBER_OK);
    CHECK(nimber_match_points(match, 1) == 9 && nimber_match_points(match, 2) == 1);
    CHECK(nimber_match_turn(match) == 2 && nimber_match_mover(match, 4) == 1);
    CHECK(!nimber_match_move(match, 5) && nimber_match_mover(match, 5) == 0);

    nimber_outcome outcome;
    CHECK_EQUAL(nimber_outcome_of(nimber_match_position(match), NULL, &outcome), NIMBER_OK);
    CHECK_EQUAL(outcome, NIMBER_WIN);
    CHECK_EQUAL(nimber_match_outcome(match, NULL, &outcome), NIMBER_OK);
    CHECK_EQUAL(outcome, NIMBER_LOSS);
    CHECK_EQUAL(nimber_match_reply(match, NULL, NULL), NIMBER_OK);
    CHECK(nimber_match_is_over(match) && nimber_match_winner(match) == 1);
    CHECK_EQUAL(nimber_match_points(match, 2), 5);
    CHECK_EQUAL(nimber_match_reply(match, NULL, NULL), NIMBER_ARGUMENT);
    CHECK_CONTAINS(nimber_message(context), "the game is over");
    nimber_match_free(match);
}

static nimber_status move_to_an_object(void *self, nimber_bytes key, nimber_call *call) {
    static const uint8_t object[] = {0xD5, 1, 0xE0};
    (void)self;
    if (key.size == 1) nimber_emit(call, object, sizeof object);
    return NIMBER_OK;
}

static void an_object_is_played_but_not_saved(void) {
    nimber_rules rules = {.size = sizeof rules, .moves = move_to_an_object};
    nimber_game *game;
    nimber_position *start;
    nimber_match *match;
    nimber_buffer text = {context};
    REQUIRE(nimber_game_new(context, &rules, NULL, &game) == NIMBER_OK);
    REQUIRE(nimber_position_of_integer(game, 1, &start) == NIMBER_OK);
    REQUIRE(nimber_match_new(start, NULL, &match) == NIMBER_OK);
    CHECK_EQUAL(nimber_match_reply(match, NULL, NULL), NIMBER_OK);
    CHECK_EQUAL(nimber_match_save(match, &text), NIMBER_STORAGE);
    CHECK_CONTAINS(nimber_message(context), "cannot be stored");
    nimber_buffer_free(&text);
    nimber_match_free(match);
    nimber_position_release(start);
    nimber_game_release(game);
}

static void null_is_refused(void) {
    nimber_match *match = NULL;
    CHECK_EQUAL(nimber_match_new(NULL, NULL, &match), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_match_play_text(NULL, "1", NULL), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_match_reply(NULL, NULL, NULL), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_match_save(NULL, NULL), NIMBER_ARGUMENT);
    CHECK(!nimber_match_position(NULL) && !nimber_match_is_over(NULL));
    nimber_match_free(NULL);
}

typedef struct life {
    nimber_position *start;
    nimber_match *match, *loaded;
    nimber_moves moves;
    nimber_buffer name, text, games;
} life;

/* Plays up to three moves by their names, and saves and loads the match. */
static nimber_status live(const sample_game *sample, nimber_context *own, life *all) {
    NB_TRY(sample->make(own, &all->start));
    NB_TRY(nimber_match_new(all->start, NULL, &all->match));
    for (size_t length = 0; length < 3 && !nimber_match_is_over(all->match); length++) {
        nimber_moves_free(&all->moves);
        nimber_buffer_free(&all->name);
        NB_TRY(nimber_legal_moves(nimber_match_position(all->match), NULL, &all->moves));
        const nimber_move *move = &all->moves.items[all->moves.count - 1];
        NB_TRY(nimber_move_print(move, &all->name));
        nimber_status status = nimber_match_play_text(all->match, (char *)all->name.data, NULL);
        if (status == NIMBER_ARGUMENT && CHECK_CONTAINS(nimber_message(own), "ambiguous"))
            status = nimber_match_play_move(all->match, move, NULL);
        CHECK_EQUAL(nimber_match_length(all->match), length + (status == NIMBER_OK));
        NB_TRY(status);
        CHECK(nimber_position_equal(nimber_match_position(all->match), move->to));
    }
    NB_TRY(nimber_match_save(all->match, &all->text));
    size_t count = nimber_position_count(all->start);
    for (size_t i = 0; i < count; i++)
        nimber_buffer_append(&all->games, &(nimber_game *){nimber_position_game_at(all->start, i)},
                             sizeof(nimber_game *));
    NB_TRY(all->games.status);
    NB_TRY(nimber_match_load(own, nimber_buffer_bytes(&all->text),
                             NB_ITEMS(nimber_game *, all->games), count, &all->loaded));
    CHECK(nimber_position_equal(nimber_match_position(all->loaded),
                                nimber_match_position(all->match)));
    CHECK_EQUAL(nimber_match_turn(all->loaded), nimber_match_turn(all->match));
    return NIMBER_OK;
}

static void each_allocation_may_fail(void) {
    for (const sample_game *sample = sample_games; sample->name; sample++)
        for (size_t fail_at = 2, requests = 2; fail_at <= requests + 1; fail_at++) {
            ledger book = {.fail_at = fail_at};
            nimber_context *own = nimber_context_new(ledger_allocate, &book);
            life all = {.name.context = own, .text.context = own, .games.context = own};
            nimber_status status = live(sample, own, &all);
            requests = book.requests;
            if (!CHECK(status == NIMBER_OK || (status == NIMBER_LIMIT && requests >= fail_at)))
                fprintf(stderr, "  in %s, at %zu: %s\n", sample->name, fail_at,
                        nimber_message(own));
            nimber_moves_free(&all.moves);
            nimber_buffer_free(&all.name);
            nimber_buffer_free(&all.text);
            nimber_buffer_free(&all.games);
            nimber_position_release(all.start);
            nimber_context_release(own);
            nimber_match_free(all.match);
            nimber_match_free(all.loaded);
            REQUIRE(book.bytes == 0 && check_failures < 10);
        }
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    RUN(literals_become_states);
    RUN(other_text_is_refused);
    RUN(moves_are_played_by_their_text);
    RUN(an_object_is_played_but_not_saved);
    RUN(null_is_refused);
    RUN(each_allocation_may_fail);
    nimber_context_release(context);
    return check_report();
}
