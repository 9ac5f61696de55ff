/* Heap games through the C interface: periods, bad input, and sequences in a store. */
#include <stdlib.h>

#include "base/codec.h"
#include "check.h"
#include "nimber.h"

enum { MOST_BLOCKS = 16, BLOCK_HEAPS = 4096 };

static nimber_context *context;

typedef struct records_kept {
    nimber_buffer keys[MOST_BLOCKS], values[MOST_BLOCKS];
    size_t count;
    size_t lost; /* the record that `load` leaves out */
} records_kept;

static nimber_status save(void *data, const nimber_record *record) {
    records_kept *kept = data;
    if (strcmp(record->topic, "values") != 0 || kept->count == MOST_BLOCKS) return NIMBER_OK;
    kept->keys[kept->count] = kept->values[kept->count] = (nimber_buffer){.context = context};
    nimber_buffer_append(&kept->keys[kept->count], record->key.data, record->key.size);
    nimber_buffer_append(&kept->values[kept->count++], record->value.data, record->value.size);
    return NIMBER_OK;
}

static nimber_status load_backward(void *data, const char *topic, nimber_record_taker take,
                                   void *taker) {
    const records_kept *kept = data;
    for (size_t i = kept->count; i-- > 0 && (!topic || strcmp(topic, "values") == 0);) {
        nimber_record record = {"values", nb_buffer_bytes(&kept->keys[i]),
                                nb_buffer_bytes(&kept->values[i])};
        if (i != kept->lost) NB_TRY(take(taker, &record));
    }
    return NIMBER_OK;
}

static nimber_status value_with_store(records_kept *kept, int64_t heap, uint64_t positions,
                                      int64_t *value) {
    nimber_game *game;
    NB_TRY(nimber_octal_new(context, "0.161", false, &game));
    nimber_buffer values = {.context = context};
    nimber_status status = nimber_game_set_store(game, &(nimber_store){kept, save, load_backward});
    if (status == NIMBER_OK)
        status = nimber_values(game, heap, heap, &(nimber_limits){.positions = positions}, &values);
    if (status == NIMBER_OK) memcpy(value, values.data, sizeof *value);
    nimber_buffer_free(&values);
    nimber_game_release(game);
    return status;
}

static void a_sequence_resumes_from_its_blocks(void) {
    records_kept kept = {.lost = SIZE_MAX};
    int64_t heap = 3 * BLOCK_HEAPS + 99, first = -1, again = -2;
    CHECK_EQUAL(value_with_store(&kept, heap, 0, &first), NIMBER_OK);
    CHECK_EQUAL(kept.count, 3);
    CHECK_EQUAL(value_with_store(&kept, heap, 100, &again), NIMBER_OK);
    CHECK_EQUAL(again, first);
    CHECK_EQUAL(kept.count, 3);

    kept.lost = 1;
    CHECK_EQUAL(value_with_store(&kept, heap, 100, &again), NIMBER_LIMIT);
    CHECK_EQUAL(value_with_store(&kept, heap, 2 * BLOCK_HEAPS + 100, &again), NIMBER_OK);
    CHECK_EQUAL(again, first);

    nb_buffer_reset(&kept.values[0]);
    nimber_write_string(&kept.values[0], "short", 5);
    CHECK_EQUAL(value_with_store(&kept, heap, 0, &again), NIMBER_STORAGE);
    for (size_t i = 0; i < kept.count; i++) {
        nimber_buffer_free(&kept.keys[i]);
        nimber_buffer_free(&kept.values[i]);
    }
}

/* Consumes the game. */
static void check_identity(nimber_status made, nimber_game *const *game, const char *expected) {
    REQUIRE(made == NIMBER_OK);
    nimber_buffer text = {.context = context};
    nimber_game_identify(*game, &text);
    CHECK(strcmp(nimber_buffer_text(&text), expected) == 0);
    nimber_buffer_free(&text);
    nimber_game_release(*game);
}

static void equal_rules_have_one_identity(void) {
    nimber_game *game;
    nimber_subtraction_spec spec = {(int64_t[]){9, 1, 2, 9}, 4};
    check_identity(nimber_octal_new(context, " .0700", false, &game), &game, "octal 0.07");
    check_identity(nimber_octal_new(context, "4", false, &game), &game, "octal 4.0");
    check_identity(nimber_subtraction_new(context, &spec, &game), &game, "subtraction 1,2,9");
    check_identity(nimber_grundys_game_new(context, &game), &game, "grundys_game");
}

static nimber_status is_odd(void *data, int64_t amount, nimber_call *call, bool *allowed) {
    *allowed = amount % 2 == 1;
    return amount == *(int64_t *)data ? nimber_fail(call, NIMBER_RULE, "unlucky") : NIMBER_OK;
}

static void a_predicate_gives_a_pattern_and_may_fail(void) {
    nimber_game *game;
    nimber_period period;
    nimber_subtraction_spec spec = {.allows = is_odd, .data = &(int64_t){13}};
    REQUIRE(nimber_subtraction_new(context, &spec, &game) == NIMBER_OK);
    CHECK_EQUAL(nimber_find_period(game, 20, NULL, &period), NIMBER_RULE);
    CHECK_CONTAINS(nimber_message(context), "unlucky");
    CHECK_EQUAL(nimber_find_period(game, 12, NULL, &period), NIMBER_OK);
    CHECK(period.start == 0 && period.length == 2 && !period.proved && period.heaps == 12);
    CHECK_EQUAL(nimber_find_period(game, -2, NULL, &period), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_find_period(game, 5, NULL, NULL), NIMBER_ARGUMENT);
    nimber_game_release(game);
}

static void bad_arguments_are_refused(void) {
    nimber_game *game;
    nimber_subtraction_spec spec = {(int64_t[]){1, 0}, 2};
    CHECK_EQUAL(nimber_subtraction_new(context, &spec, &game), NIMBER_ARGUMENT);
    CHECK_CONTAINS(nimber_message(context), "amount 2");
    spec.allows = is_odd;
    CHECK_EQUAL(nimber_subtraction_new(context, &spec, &game), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_subtraction_new(context, NULL, &game), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_octal_new(context, NULL, false, &game), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_octal_new(NULL, "0.7", false, &game), NIMBER_ARGUMENT);
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    RUN(a_sequence_resumes_from_its_blocks);
    RUN(equal_rules_have_one_identity);
    RUN(a_predicate_gives_a_pattern_and_may_fail);
    RUN(bad_arguments_are_refused);
    nimber_context_release(context);
    return check_report();
}
