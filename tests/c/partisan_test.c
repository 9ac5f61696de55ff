/* Partisan values through the C interface, with each allocation failing in turn. */
#include <string.h>

#include "base/shorthand.h"
#include "check.h"
#include "ledger.h"
#include "nimber.h"

typedef struct objects {
    nimber_context *context;
    nimber_value_table *table;
    nimber_game *game, *turns;
    nimber_position *heap, *sum, *turn;
    nimber_buffer text;
} objects;

/* Left takes 1 or 2 from a heap, and Right 1 or 3. A heap of 2 is {*,0|*}, which is up. */
static nimber_status moves(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    int64_t heap = key.data[0];
    for (int64_t most = 2; most <= 3; most++) {
        if (most == 3) nimber_emit_option(call, &(nimber_option){.points = NIMBER_BAR});
        if (heap >= 1) nimber_emit_integer(call, heap - 1);
        if (heap >= most) nimber_emit_integer(call, heap - most);
    }
    return NIMBER_OK;
}

static nimber_status make_objects(objects *o) {
    nimber_rules rules = {.size = sizeof rules, .flags = NIMBER_LEFT_AND_RIGHT, .moves = moves};
    if (!o->table) NB_TRY(nimber_value_table_open(o->context, &o->table));
    if (!o->game) NB_TRY(nimber_game_new(o->context, &rules, NULL, &o->game));
    if (!o->heap) NB_TRY(nimber_position_of_integer(o->game, 2, &o->heap));
    if (!o->sum) NB_TRY(nimber_position_add(o->heap, o->heap, &o->sum));
    if (!o->turns) NB_TRY(nimber_turns_new(o->sum, &o->turns));
    return o->turn ? NIMBER_OK : nimber_with_turn(o->turns, o->sum, NIMBER_RIGHT, &o->turn);
}

static nimber_status check_text(objects *o, nimber_value value, const char *expected) {
    nb_buffer_reset(&o->text);
    NB_TRY(nimber_value_print(o->table, value, SIZE_MAX, &o->text));
    CHECK(strcmp((const char *)o->text.data, expected) == 0);
    return NIMBER_OK;
}

/* Switches of many sizes add up to enough forms for every table to grow. */
static nimber_status add_switches(objects *o, nimber_value *sum) {
    for (int64_t size = 1; size <= 5; size++) {
        nimber_value options[2], hot;
        NB_TRY(nimber_value_of_simple(o->table, (nimber_simple_value){{size, 0}}, &options[0]));
        NB_TRY(nimber_value_negate(o->table, options[0], &options[1]));
        NB_TRY(nimber_value_of_options(o->table, options, 1, 1, &hot));
        NB_TRY(nimber_value_add(o->table, *sum, hot, sum));
        if (size == 1) NB_TRY(check_text(o, hot, "{1|-1}"));
    }
    return NIMBER_OK;
}

static nimber_status work(objects *o) {
    nimber_value value;
    bool wins;
    NB_TRY(make_objects(o));
    NB_TRY(nimber_wins(o->turn, NULL, &wins));
    CHECK(!wins);
    NB_TRY(nimber_value_of(o->sum, NULL, &value));
    for (int i = 0; i < 2; i++) NB_TRY(add_switches(o, &value));
    return check_text(o, value, "^2");
}

static void test_every_allocation_may_fail(void) {
    for (size_t fail_at = 2, requests = SIZE_MAX; fail_at <= requests; fail_at++) {
        ledger book = {.fail_at = fail_at};
        objects o = {nimber_context_new(ledger_allocate, &book)};
        REQUIRE(o.context);
        o.text.context = o.context;
        nimber_status status = work(&o);
        if (book.requests < fail_at) requests = book.requests;
        CHECK(status == NIMBER_OK || status == NIMBER_LIMIT);
        book.fail_at = 0;
        CHECK_EQUAL(work(&o), NIMBER_OK);
        nimber_buffer_free(&o.text);
        nimber_position_release(o.turn);
        nimber_position_release(o.sum);
        nimber_position_release(o.heap);
        nimber_game_release(o.turns);
        nimber_game_release(o.game);
        nimber_value_table_release(o.table);
        nimber_context_release(o.context);
        CHECK_EQUAL(book.bytes, 0);
    }
}

int main(void) {
    RUN(test_every_allocation_may_fail);
    return check_report();
}
