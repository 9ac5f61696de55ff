/* Each allocation fails in turn, and each poll cancels in turn, in every query on every family.
   The query must end in a clean error, and then give the right answer, and nothing may leak. */
#include <stdlib.h>

#include "base/codec.h"
#include "base/query.h"
#include "check.h"
#include "nimber.h"
#include "sample_games.h"

typedef struct fault {
    nimber_context *context;
    bool cancels; /* else an allocation fails */
    long countdown;
    bool struck;
    size_t bytes_out;
} fault;

static bool strikes(fault *f) {
    if (--f->countdown != 0) return false;
    return f->struck = true;
}

static void *allocate(void *data, void *block, size_t old_size, size_t new_size) {
    fault *f = data;
    if (new_size > 0 && !f->cancels && strikes(f)) return NULL;
    f->bytes_out += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

/* Polls only reach the host now and then. This makes the very next one do so too. */
static bool interrupted(void *data) {
    fault *f = data;
    f->context->query->countdown = f->context->query->stride = 1;
    return f->cancels && strikes(f);
}

/* Every query writes its answer as text. */
typedef nimber_status (*query)(const nimber_position *position, nimber_buffer *answer);

static nimber_status write_number(nimber_status status, const int64_t *number,
                                  nimber_buffer *answer) {
    if (status == NIMBER_OK) nimber_buffer_print(answer, "%lld ", (long long)*number);
    return status != NIMBER_OK ? status : answer->status;
}

static nimber_status write_moves(nimber_status status, nimber_moves *moves, nimber_buffer *answer) {
    for (size_t i = 0; status == NIMBER_OK && i < moves->count; i++) {
        nimber_state_print(answer, moves->items[i].label, SIZE_MAX);
        status = nimber_position_print(moves->items[i].to, answer);
    }
    nimber_moves_free(moves);
    return status;
}

#define NUMBER_QUERY(name)                                                                         \
    static nimber_status name(const nimber_position *position, nimber_buffer *answer) {            \
        int64_t number = 0;                                                                        \
        return write_number(nimber_##name(position, NULL, &number), &number, answer);              \
    }
#define MOVES_QUERY(name)                                                                          \
    static nimber_status name(const nimber_position *position, nimber_buffer *answer) {            \
        nimber_moves moves;                                                                        \
        return write_moves(nimber_##name(position, NULL, &moves), &moves, answer);                 \
    }

NUMBER_QUERY(grundy)
NUMBER_QUERY(remoteness)
NUMBER_QUERY(score)
MOVES_QUERY(legal_moves)
MOVES_QUERY(winning_move)
MOVES_QUERY(winning_moves)
MOVES_QUERY(best_move)
MOVES_QUERY(line)

static nimber_status outcome(const nimber_position *position, nimber_buffer *answer) {
    nimber_outcome found;
    NB_TRY(nimber_outcome_of(position, NULL, &found));
    return write_number(NIMBER_OK, &(int64_t){found}, answer);
}

static nimber_status stepped(const nimber_position *position, nimber_buffer *answer) {
    nimber_search *search;
    nimber_outcome found = NIMBER_DRAW;
    NB_TRY(nimber_search_new(position, NULL, &search));
    nimber_status status = NIMBER_PAUSED;
    while (status == NIMBER_PAUSED) status = nimber_search_step(search, 0, &found);
    nimber_search_free(search);
    return write_number(status, &(int64_t){found}, answer);
}

static nimber_status explain(const nimber_position *position, nimber_buffer *answer) {
    return nimber_explain(position, NULL, answer);
}

static nimber_status explanation(const nimber_position *position, nimber_buffer *answer) {
    nimber_explanation found;
    NB_TRY(nimber_explanation_of(position, NULL, &found));
    nimber_buffer_print(answer, "%s", nimber_buffer_text(&found.conclusion));
    nimber_explanation_free(&found);
    return answer->status;
}

static nimber_status play(const nimber_position *position, nimber_buffer *answer) {
    nimber_moves moves;
    NB_TRY(nimber_legal_moves(position, NULL, &moves));
    const nimber_move *last = &moves.items[moves.count - 1];
    nimber_position *after = NULL;
    nimber_status status =
        nimber_play(position, &(nimber_choice){last->label, last->part, last->to}, NULL, &after);
    if (status == NIMBER_OK) status = nimber_position_print(after, answer);
    nimber_position_release(after);
    nimber_moves_free(&moves);
    return status;
}

static nimber_status values(const nimber_position *position, nimber_buffer *answer) {
    return nimber_values(nimber_position_game(position), 0, 12, NULL, answer);
}

static nimber_status period(const nimber_position *position, nimber_buffer *answer) {
    nimber_period found;
    NB_TRY(nimber_find_period(nimber_position_game(position), 14, NULL, &found));
    return write_number(NIMBER_OK, &(int64_t){found.start << 32 | found.length}, answer);
}

static const query queries[] = {outcome,     stepped,       grundy,    remoteness, score,
                                legal_moves, winning_move,  best_move, line,       explain,
                                explanation, winning_moves, play,      values,     period};

typedef struct trial {
    nimber_status status;
    uint8_t answer[4096];
    size_t size;
} trial;

static void ask(const sample_game *sample, query question, nimber_context *context,
                nimber_position **position, trial *out) {
    nimber_buffer answer = {.context = context};
    out->status = *position ? NIMBER_OK : sample->make(context, position);
    if (out->status == NIMBER_OK) out->status = question(*position, &answer);
    out->size =
        out->status == NIMBER_OK && CHECK(answer.size < sizeof out->answer) ? answer.size : 0;
    if (out->size > 0) memcpy(out->answer, answer.data, out->size);
    nimber_buffer_free(&answer);
}

static bool agree(const trial *a, const trial *b) {
    return a->status == b->status &&
           nb_bytes_equal((nimber_bytes){a->answer, a->size}, (nimber_bytes){b->answer, b->size});
}

/* With `expected` null, there is no fault and `first` gets the answer. Returns whether one struck.
 */
static bool run(const sample_game *sample, query question, fault f, const trial *expected,
                trial *first) {
    long countdown = f.countdown;
    f.countdown = 0;
    f.context = nimber_context_new(allocate, &f);
    nimber_context_set_interrupt(f.context, interrupted, &f);
    f.countdown = countdown;
    nimber_position *position = NULL;
    ask(sample, question, f.context, &position, first);
    if (expected) {
        trial second;
        bool is_clean = first->status == (f.cancels ? NIMBER_CANCELLED : NIMBER_LIMIT) &&
                        strstr(nimber_message(f.context), f.cancels ? "interrupted" : "memory");
        f.countdown = 0;
        ask(sample, question, f.context, &position, &second);
        if (!CHECK((is_clean || agree(first, expected)) && agree(&second, expected)))
            fprintf(stderr, "  in %s, at fault %ld: %s, then %s: %s\n", sample->name, countdown,
                    nimber_status_name(first->status), nimber_status_name(second.status),
                    nimber_message(f.context));
    }
    nimber_position_release(position);
    nimber_context_release(f.context);
    CHECK_EQUAL(f.bytes_out, 0);
    return f.struck;
}

static void try_every_fault(bool cancels) {
    long faults = 0;
    for (const sample_game *sample = sample_games; sample->name; sample++)
        for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
            trial expected, actual;
            run(sample, queries[i], (fault){.cancels = cancels}, NULL, &expected);
            if (queries[i] == outcome) CHECK_EQUAL(expected.status, NIMBER_OK);
            if (expected.status != NIMBER_OK) continue;
            fault f = {.cancels = cancels, .countdown = 1};
            for (; check_failures < 10 && run(sample, queries[i], f, &expected, &actual); faults++)
                f.countdown++;
        }
    printf("%ld faults\n", faults);
    CHECK(faults > 1000);
}

static void each_allocation_may_fail(void) {
    try_every_fault(false);
}

static void each_poll_may_cancel(void) {
    try_every_fault(true);
}

static nimber_status fail_at_depth(void *self, const nimber_question *question, nimber_call *call,
                                   uint64_t *value) {
    (void)question;
    (void)call;
    *value = 0;
    return nb_fail_limit(self, NIMBER_LIMIT_DEPTH, "too deep for the shortcut");
}

static nimber_status no_moves(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    (void)key;
    (void)call;
    return NIMBER_OK;
}

static void a_shortcut_may_hit_the_depth_limit(void) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    nimber_rules rules = {.size = sizeof rules, .moves = no_moves, .evaluate = fail_at_depth};
    nimber_game *game = NULL;
    nimber_buffer out = {.context = context};
    CHECK_EQUAL(nimber_game_new(context, &rules, context, &game), NIMBER_OK);
    CHECK_EQUAL(nimber_values(game, 1, 1, NULL, &out), NIMBER_LIMIT);
    CHECK_CONTAINS(nimber_message(context), "too deep for the shortcut");
    nimber_game_release(game);
    nimber_context_release(context);
}

int main(void) {
    RUN(a_shortcut_may_hit_the_depth_limit);
    RUN(each_allocation_may_fail);
    RUN(each_poll_may_cancel);
    return check_report();
}
