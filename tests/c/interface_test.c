/* The public interface as a host meets it, mistakes and failures included. */
#include "host_rules.h"
#include "ledger.h"

static nimber_context *context;

#define REFUSED(call) CHECK_EQUAL(call, NIMBER_ARGUMENT)
#define REFUSED_FOR(call, text)                                                                    \
    do {                                                                                           \
        REFUSED(call);                                                                             \
        CHECK_CONTAINS(nimber_message(context), text);                                             \
    } while (0)

typedef nimber_status (*number_query)(const nimber_position *, const nimber_limits *, int64_t *);
typedef nimber_status (*moves_query)(const nimber_position *, const nimber_limits *,
                                     nimber_moves *);
static const number_query number_queries[] = {nimber_grundy, nimber_remoteness, nimber_score};
static const moves_query moves_queries[] = {nimber_legal_moves, nimber_winning_moves,
                                            nimber_winning_move, nimber_best_move, nimber_line};
enum { NUMBER_QUERIES = 3, MOVES_QUERIES = 5 };

static void null_handles_are_refused(void) {
    nimber_game *game;
    nimber_position *position;
    nimber_search *search;
    nimber_outcome outcome;
    nimber_advice advice;
    nimber_moves moves;
    nimber_buffer buffer = {context};
    int64_t number;
    bool wins;
    REFUSED(nimber_game_new(NULL, NULL, NULL, &game));
    REFUSED(nimber_nim_new(NULL, &game));
    REFUSED(nimber_pool_new(NULL, NULL, &game));
    REFUSED(nimber_can_i_win(NULL, 10, 11, NULL, &wins));
    REFUSED(nimber_game_set_name(NULL, "name"));
    REFUSED(nimber_game_set_start(NULL, (nimber_bytes){0}));
    REFUSED(nimber_game_clear(NULL));
    REFUSED(nimber_values(NULL, 0, 1, NULL, &buffer));
    REFUSED(nimber_position_of_integer(NULL, 1, &position));
    REFUSED(nimber_position_start(NULL, &position));
    REFUSED(nimber_position_over(NULL, &position));
    REFUSED(nimber_position_add(NULL, NULL, &position));
    REFUSED(nimber_position_misere(NULL, &position));
    REFUSED(nimber_position_part(NULL, 0, &position));
    REFUSED(nimber_position_state(NULL, &buffer));
    REFUSED(nimber_position_print(NULL, &buffer));
    REFUSED(nimber_outcome_of(NULL, NULL, &outcome));
    REFUSED(nimber_explain(NULL, NULL, &buffer));
    REFUSED(nimber_explanation_of(NULL, NULL, &(nimber_explanation){0}));
    REFUSED(nimber_advise(NULL, NULL, &advice, &moves));
    REFUSED(nimber_play(NULL, &(nimber_choice){0}, NULL, &position));
    REFUSED(nimber_search_new(NULL, NULL, &search));
    REFUSED(nimber_search_step(NULL, 1, &outcome));
    for (int i = 0; i < NUMBER_QUERIES; i++) REFUSED(number_queries[i](NULL, NULL, &number));
    for (int i = 0; i < MOVES_QUERIES; i++) REFUSED(moves_queries[i](NULL, NULL, &moves));
    CHECK_CONTAINS(nimber_message(NULL), "null");
}

static void functions_without_a_status_ignore_null(void) {
    nimber_context_set_limits(NULL, NULL);
    nimber_context_set_interrupt(NULL, NULL, NULL);
    nimber_cancel(NULL);
    nimber_context_release(NULL);
    nimber_game_set_limits(NULL, NULL);
    nimber_game_release(nimber_game_retain(NULL));
    nimber_position_release(nimber_position_retain(NULL));
    nimber_moves_free(NULL);
    nimber_search_free(NULL);
    nimber_write_integer(NULL, 1);
    nimber_write_string(NULL, "a", 1);
    nimber_buffer_print(NULL, "text");
    nimber_buffer_free(NULL);
    CHECK_EQUAL(nimber_buffer_bytes(NULL).size, 0);
    CHECK_EQUAL(nimber_game_stats(NULL).positions, 0);
    CHECK_EQUAL(nimber_position_count(NULL), 0);
    CHECK(!nimber_game_name(NULL) && !nimber_position_game(NULL));
}

static void null_arguments_are_named(void) {
    nimber_position *position, *other;
    nimber_game *game;
    nimber_advice advice;
    REQUIRE(host_heap(context, 0, 5, &position) == NIMBER_OK);
    REFUSED_FOR(nimber_game_new(context, NULL, NULL, &game), "rules table is null");
    REFUSED_FOR(nimber_pool_new(context, NULL, &game), "spec");
    REFUSED_FOR(nimber_nim_new(context, NULL), "game is null");
    REFUSED_FOR(nimber_position_add(position, NULL, &other), "right is null");
    REFUSED_FOR(nimber_position_add(NULL, position, &other), "left is null");
    REFUSED_FOR(nimber_outcome_of(position, NULL, NULL), "outcome is null");
    REFUSED_FOR(nimber_advise(position, NULL, &advice, NULL), "moves is null");
    REFUSED_FOR(nimber_play(position, NULL, NULL, &other), "choice is null");
    REFUSED_FOR(nimber_explain(position, NULL, NULL), "text is null");
    REFUSED_FOR(nimber_search_new(position, NULL, NULL), "search is null");
    for (int i = 0; i < NUMBER_QUERIES; i++)
        REFUSED_FOR(number_queries[i](position, NULL, NULL), "is null");
    for (int i = 0; i < MOVES_QUERIES; i++)
        REFUSED_FOR(moves_queries[i](position, NULL, NULL), "moves is null");
    game = nimber_position_game(position);
    CHECK_EQUAL(nimber_position_new(game, (nimber_bytes){NULL, 3}, &other), NIMBER_STATE);
    nimber_position_release(position);
}

static void a_wrong_rules_table_is_refused(void) {
    nimber_game *game;
    size_t sizes[] = {0, offsetof(nimber_rules, release), sizeof(nimber_rules) + 1};
    for (int i = 0; i < 3; i++) {
        nimber_rules rules = {.size = sizes[i], .moves = take_up_to_three};
        REFUSED_FOR(nimber_game_new(context, &rules, NULL, &game), "sizeof(nimber_rules)");
    }
    nimber_rules empty = {.size = sizeof empty};
    REFUSED_FOR(nimber_game_new(context, &empty, NULL, &game), "no moves function");
}

static void advice_tells_its_results_apart(void) {
    static const struct {
        int64_t heap;
        nimber_advice advice;
    } cases[] = {{0, NIMBER_GAME_OVER}, {8, NIMBER_NO_WINNING_MOVE}, {10, NIMBER_WINNING_MOVE}};
    for (int i = 0; i < 3; i++) {
        nimber_position *position;
        nimber_advice advice;
        nimber_moves moves;
        REQUIRE(host_heap(context, 0, cases[i].heap, &position) == NIMBER_OK);
        if (i > 0) {
            CHECK_EQUAL(nimber_advise(position, &(nimber_limits){.positions = 2}, &advice, &moves),
                        NIMBER_LIMIT);
            CHECK_EQUAL(nimber_limit_reached(context), NIMBER_LIMIT_POSITIONS);
        }
        REQUIRE(nimber_advise(position, NULL, &advice, &moves) == NIMBER_OK);
        CHECK_EQUAL(advice, cases[i].advice);
        CHECK_EQUAL(moves.count, i > 0);
        if (advice == NIMBER_WINNING_MOVE) CHECK_EQUAL(moves.items[0].label.data[0], 8);
        nimber_moves_free(&moves);
        nimber_position_release(position);
    }
}

static void steps_reach_the_answer(void) {
    nimber_position *position;
    nimber_search *search;
    nimber_outcome outcome;
    REQUIRE(host_heap(context, 0, 4000, &position) == NIMBER_OK);
    REQUIRE(nimber_search_new(position, NULL, &search) == NIMBER_OK);
    nimber_position_release(position);
    int pauses = 0;
    nimber_status status;
    while ((status = nimber_search_step(search, 0, &outcome)) == NIMBER_PAUSED) pauses++;
    CHECK(status == NIMBER_OK && outcome == NIMBER_LOSS && pauses > 1);
    nimber_search_free(search);
}

static void handles_outlive_the_release_of_their_context(void) {
    ledger book = {0};
    nimber_context *own = nimber_context_new(ledger_allocate, &book);
    nimber_position *position;
    int64_t value;
    REQUIRE(host_heap(own, 0, 7, &position) == NIMBER_OK);
    nimber_context_release(own);
    CHECK(nimber_grundy(position, NULL, &value) == NIMBER_OK && value == 3);
    nimber_position_release(position);
    CHECK_EQUAL(book.bytes, 0);
}

/* --- Every allocation fails in turn --------------------------------------------------------- */

/* A step that fails for memory must say so, and then succeed when it is tried again. */
#define RETRIED(own, step)                                                                         \
    do {                                                                                           \
        nimber_status first = (step);                                                              \
        if (first == NIMBER_OK) break;                                                             \
        CHECK_EQUAL(first, NIMBER_LIMIT);                                                          \
        CHECK_EQUAL(nimber_limit_reached(own), NIMBER_LIMIT_MEMORY);                               \
        CHECK_CONTAINS(nimber_message(own), "out of memory");                                      \
        REQUIRE((step) == NIMBER_OK);                                                              \
    } while (0)

static nimber_status explain_afresh(const nimber_position *position, nimber_buffer *text) {
    nimber_buffer_free(text);
    return nimber_explain(position, NULL, text);
}

static void ask_everything(nimber_context *own, const nimber_position *position,
                           nimber_outcome expected) {
    nimber_outcome outcome;
    nimber_search *search;
    RETRIED(own, nimber_search_new(position, NULL, &search));
    RETRIED(own, nimber_search_step(search, 1e9, &outcome));
    nimber_search_free(search);
    CHECK_EQUAL(outcome, expected);
    int64_t remoteness;
    RETRIED(own, nimber_remoteness(position, NULL, &remoteness));
    for (int i = 0; i < MOVES_QUERIES; i++) {
        nimber_moves moves;
        RETRIED(own, moves_queries[i](position, NULL, &moves));
        if (moves_queries[i] == nimber_line) CHECK_EQUAL(moves.count, remoteness);
        if (moves_queries[i] == nimber_winning_move)
            CHECK_EQUAL(moves.count, expected == NIMBER_WIN);
        nimber_moves_free(&moves);
    }
    nimber_buffer text = {own};
    RETRIED(own, explain_afresh(position, &text));
    nimber_buffer_free(&text);
}

static void use_every_kind_of_game(nimber_context *own) {
    nimber_position *heap, *loopy, *nim_heap, *sum, *misere, *start;
    nimber_game *nim, *pool;
    RETRIED(own, host_heap(own, 0, 6, &heap));
    RETRIED(own, host_heap(own, NIMBER_LOOPY, 5, &loopy));
    RETRIED(own, nimber_nim_new(own, &nim));
    RETRIED(own, nimber_position_of_integer(nim, 2, &nim_heap));
    RETRIED(own, nimber_position_add(heap, nim_heap, &sum));
    RETRIED(own, nimber_position_misere(heap, &misere));
    RETRIED(own, nimber_pool_new(own, &(nimber_pool_spec){.count = 4, .target = 6}, &pool));
    RETRIED(own, nimber_position_start(pool, &start));
    ask_everything(own, sum, NIMBER_LOSS);
    ask_everything(own, misere, NIMBER_WIN);
    ask_everything(own, loopy, NIMBER_WIN);
    ask_everything(own, start, NIMBER_WIN);
    nimber_position *positions[] = {heap, loopy, nim_heap, sum, misere, start};
    for (int i = 0; i < 6; i++) nimber_position_release(positions[i]);
    nimber_game_release(nim);
    nimber_game_release(pool);
}

static void a_failed_allocation_loses_nothing(void) {
    ledger book = {.fail_at = 1};
    CHECK(!nimber_context_new(ledger_allocate, &book));
    int failures = check_failures;
    while (book.requests >= book.fail_at && check_failures == failures) {
        book = (ledger){.fail_at = book.fail_at + 1};
        nimber_context *own = nimber_context_new(ledger_allocate, &book);
        nimber_context_set_limits(own, &(nimber_limits){.memory = 1 << 30});
        use_every_kind_of_game(own);
        nimber_context_release(own);
        CHECK_EQUAL(book.bytes, 0);
    }
    CHECK(book.fail_at > 100);
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    CHECK(strcmp(nimber_version(), NIMBER_VERSION) == 0);
    RUN(null_handles_are_refused);
    RUN(functions_without_a_status_ignore_null);
    RUN(null_arguments_are_named);
    RUN(a_wrong_rules_table_is_refused);
    RUN(advice_tells_its_results_apart);
    RUN(steps_reach_the_answer);
    RUN(handles_outlive_the_release_of_their_context);
    RUN(a_failed_allocation_loses_nothing);
    nimber_context_release(context);
    return check_report();
}
