/* Chomp's table of rules, and its constructor. */
#include <stdlib.h>

#include "games/chomp/records.h"
#include "games/chomp/sweep.h"
#include "nimber/state.h"
#include "rules/call.h"

enum { TAILS_WORTH_SAVING = 1 << 20 };

typedef struct chomp {
    nimber_context *context;
    /* The latest sweep's question and answer: asking who wins and then how takes one sweep. */
    nimber_buffer key, bites;
    uint64_t wanted, value;
    nimber_buffer restored;
} chomp;

static nb_bar *bar_of(nimber_bytes key, nb_bar *bar) {
    bar->rows = bar->length[0] = 0;
    nb_bar_read(&key, bar);
    return bar;
}

static nimber_status finish_with(nimber_buffer *scratch) {
    nimber_status status = scratch->status;
    nimber_buffer_free(scratch);
    return status;
}

static nimber_status moves(void *self, nimber_bytes key, nimber_call *call) {
    nb_bar bar;
    bar_of(key, &bar);
    nimber_buffer scratch = {.context = ((chomp *)self)->context};
    for (uint16_t row = 0; bar.length[row] > 0; row++)
        for (uint16_t col = row == 0; col < bar.length[row]; col++)
            if (nb_emit_bite(&bar, (nb_bite){row, col}, &scratch, call))
                return finish_with(&scratch);
    return finish_with(&scratch);
}

static uint64_t least_moves(void *self, nimber_bytes key) {
    (void)self;
    nb_bar bar;
    bar_of(key, &bar);
    return bar.rows > 0 ? bar.rows * bar.length[bar.rows - 1] - 1 : 0;
}

static nimber_status key_of_state(void *self, nimber_bytes state, nimber_call *call,
                                  nimber_buffer *key) {
    (void)self;
    nb_bar bar;
    nimber_bytes rest = state;
    if (nb_bar_read(&rest, &bar)) {
        nb_bar_write(&bar, (nb_bite){(uint16_t)bar.rows, 0}, key);
        return NIMBER_OK;
    }
    nimber_state_print(key, state, 60);
    return nimber_fail(call, NIMBER_STATE,
                       "a bar is the lengths of its rows, none longer than the one before, with "
                       "sides from 1 up to the limit of %d; not %s",
                       NIMBER_CHOMP_MAX_SIDE, nimber_buffer_text(key));
}

static nimber_status show(void *self, nimber_bytes key, nimber_call *call, nimber_buffer *text) {
    (void)self, (void)call;
    nb_bar bar;
    bar_of(key, &bar);
    for (size_t row = 0; row < bar.rows; row++) {
        nimber_buffer_print(text, row == 0 ? "x" : "\no");
        for (size_t col = 1; col < bar.length[row]; col++) nimber_buffer_append(text, " o", 2);
    }
    return NIMBER_OK;
}

static int compare_bites(const void *a, const void *b) {
    const nb_bite *left = a, *right = b;
    return left->row != right->row ? left->row - right->row : left->col - right->col;
}

static nimber_status keep_answer(chomp *game, const nimber_question *question,
                                 const nb_chomp_sweep *sweep) {
    nb_buffer_reset(&game->key);
    nb_buffer_reset(&game->bites);
    game->wanted = question->value;
    game->value = nb_chomp_sweep_result(sweep, &game->bites);
    NB_TRY(game->bites.status);
    if (game->bites.size > 0)
        qsort(game->bites.data, NB_COUNT(nb_bite, game->bites), sizeof(nb_bite), compare_bites);
    nimber_buffer_append(&game->key, question->parts[0].data, question->parts[0].size);
    return game->key.status;
}

/* A paused sweep waits in the question's task, where the engine frees it. */
static nimber_status answer(chomp *game, const nimber_question *question, const nb_bar *bar,
                            nimber_call *call) {
    nb_query *query = call->query;
    if (game->wanted == question->value &&
        nb_bytes_equal(nb_buffer_bytes(&game->key), question->parts[0]))
        return NIMBER_OK;
    nb_chomp_sweep *sweep = question->task->state;
    if (!sweep) NB_TRY(nb_chomp_sweep_new(game->context, bar, question->value, &sweep));
    *question->task = (nimber_task){sweep, nb_chomp_sweep_free};
    NB_TRY(nb_chomp_sweep_run(sweep, query));
    query->fraction = -1;
    NB_TRY(keep_answer(game, question, sweep));
    if (question->value == NIMBER_ANY_VALUE || nb_chomp_sweep_tails(sweep) < TAILS_WORTH_SAVING)
        return NIMBER_OK;
    return nb_save_bites(call, question, &game->bites);
}

static bool is_full(const nb_bar *bar) {
    return bar->rows > 0 && bar->length[bar->rows - 1] == bar->length[0];
}

/* Gale: if biting the last square off a full bar loses, the reply to it would have won at once. */
static nimber_status evaluate(void *self, const nimber_question *question, nimber_call *call,
                              uint64_t *value) {
    if (question->misere) return NIMBER_DECLINED;
    nb_bar bar;
    *value = NIMBER_OTHER_VALUE;
    if (is_full(bar_of(question->parts[0], &bar)) && question->value == 0 &&
        bar.rows * bar.length[0] > 1)
        return NIMBER_OK;
    NB_TRY(answer(self, question, &bar, call));
    *value = ((chomp *)self)->value;
    return NIMBER_OK;
}

/* A square is won by leaving two equal arms and mirroring. Any other bite either lets the opponent
   leave those, or leaves a full bar. */
static nimber_status find_bites(chomp *game, const nimber_question *question, const nb_bar *bar,
                                nimber_call *call, nimber_buffer *bites) {
    if (is_full(bar) && question->value == 0 && bar->rows > 1 && bar->rows == bar->length[0]) {
        nimber_buffer_append(bites, &(nb_bite){1, 1}, sizeof(nb_bite));
    } else if (!nb_recall_bites(&game->restored, question, bites)) {
        NB_TRY(answer(game, question, bar, call));
        nimber_buffer_append(bites, game->bites.data, game->bites.size);
    }
    return bites->status;
}

static nimber_status moves_to_value(void *self, const nimber_question *question,
                                    nimber_call *call) {
    if (question->misere) return NIMBER_DECLINED;
    chomp *game = self;
    nb_bar bar;
    nimber_buffer bites = {.context = game->context}, scratch = bites;
    nimber_status status =
        find_bites(game, question, bar_of(question->parts[0], &bar), call, &bites);
    for (size_t i = 0; status == NIMBER_OK && i < NB_COUNT(nb_bite, bites); i++)
        if (nb_emit_bite(&bar, NB_ITEMS(nb_bite, bites)[i], &scratch, call) || question->first_only)
            break;
    nimber_buffer_free(&bites);
    return status == NIMBER_OK ? finish_with(&scratch) : status;
}

static nimber_status restore(void *self, const nimber_record *record, nimber_call *call) {
    return nb_keep_bites(&((chomp *)self)->restored, record, call);
}

static void identify(void *self, nimber_buffer *text) {
    (void)self;
    nimber_buffer_print(text, "chomp");
}

static void clear(void *self) {
    chomp *game = self;
    nimber_buffer_free(&game->key);
    nimber_buffer_free(&game->bites);
    nimber_buffer_free(&game->restored);
}

static void release(void *self) {
    chomp *game = self;
    clear(game);
    nimber_free(game->context, game, sizeof *game);
}

static const nimber_rules rules = {.size = sizeof rules,
                                   .flags = NIMBER_ALWAYS_ENDS | NIMBER_THREAD_SAFE,
                                   .moves = moves,
                                   .key_of_state = key_of_state,
                                   .show = show,
                                   .evaluate = evaluate,
                                   .moves_to_value = moves_to_value,
                                   .least_moves = least_moves,
                                   .clear = clear,
                                   .identify = identify,
                                   .restore = restore,
                                   .release = release};

nimber_status nimber_chomp_new(nimber_context *context, nimber_game **game) {
    NB_REQUIRE(context, game);
    chomp *self = nb_allocate(context, sizeof *self);
    if (!self) return NIMBER_LIMIT;
    nimber_buffer empty = {.context = context};
    *self = (chomp){.context = context, .key = empty, .bites = empty, .restored = empty};
    nimber_status status = nimber_game_new(context, &rules, self, game);
    if (status != NIMBER_OK) {
        release(self);
        return status;
    }
    status = nimber_game_set_name(*game, "chomp");
    if (status == NIMBER_OK) return status;
    nimber_game_release(*game);
    *game = NULL;
    return status;
}
