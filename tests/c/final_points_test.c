/* `result` in a scoring game with rules in C. */
#include "check.h"
#include "host_rules.h"
#include "nimber/host.h"

static nimber_context *context;

/* Play ends below 4, where the player to move gets 10 for each counter, less 15. */
static nimber_status pay(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                         nimber_outcome *outcome) {
    const bool *forgets_points = self;
    nimber_token heap;
    nimber_read(&key, &heap);
    *ended = heap.number < 4;
    *outcome = NIMBER_WIN;
    if (*ended && !*forgets_points) nimber_emit_final_points(call, 10 * heap.number - 15);
    return NIMBER_OK;
}

static nimber_position *heap_of(int64_t size, unsigned flags, bool *forgets_points) {
    nimber_rules rules = {
        .size = sizeof rules, .flags = flags, .moves = take_up_to_three, .result = pay};
    nimber_game *game = NULL;
    nimber_position *position = NULL;
    CHECK_EQUAL(nimber_game_new(context, &rules, forgets_points, &game), NIMBER_OK);
    CHECK_EQUAL(nimber_position_of_integer(game, size, &position), NIMBER_OK);
    nimber_game_release(game);
    return position;
}

static void scores_follow_the_recurrence(void) {
    int64_t expected[20];
    for (int size = 0; size < 20; size++) {
        expected[size] = size < 4 ? 10 * size - 15 : INT64_MIN;
        for (int take = 1; size >= 4 && take <= 3; take++)
            if (-expected[size - take] > expected[size]) expected[size] = -expected[size - take];
        nimber_position *position = heap_of(size, NIMBER_SCORING, &(bool){false});
        int64_t score = 0;
        nimber_moves moves;
        bool ended = false;
        nimber_outcome outcome = NIMBER_DRAW;
        CHECK_EQUAL(nimber_score(position, NULL, &score), NIMBER_OK);
        CHECK_EQUAL(score, expected[size]);
        CHECK_EQUAL(nimber_legal_moves(position, NULL, &moves), NIMBER_OK);
        CHECK_EQUAL(moves.count, size < 4 ? 0 : 3);
        CHECK_EQUAL(nimber_result_of(position, NULL, &ended, &outcome), NIMBER_OK);
        CHECK_EQUAL(ended, size < 4);
        if (ended) CHECK_EQUAL(outcome, size < 2 ? NIMBER_LOSS : NIMBER_WIN);
        nimber_moves_free(&moves);
        nimber_position_release(position);
    }
}

static void check_refused(unsigned flags, bool forgets_points, const char *words) {
    nimber_position *position = heap_of(6, flags, &forgets_points);
    CHECK_EQUAL(nimber_outcome_of(position, NULL, &(nimber_outcome){0}), NIMBER_RULE);
    CHECK_CONTAINS(nimber_message(context), words);
    nimber_position_release(position);
}

static void points_and_outcomes_are_not_confused(void) {
    check_refused(NIMBER_SCORING, true, "must call nimber_emit_final_points");
    check_refused(0, false, "does not set scoring");
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    RUN(scores_follow_the_recurrence);
    RUN(points_and_outcomes_are_not_confused);
    nimber_context_release(context);
    return check_report();
}
