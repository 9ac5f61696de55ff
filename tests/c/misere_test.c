/* Misère theory through the C interface, with each allocation failing in turn. */
#include "base/shorthand.h"
#include "check.h"
#include "ledger.h"
#include "nimber.h"

typedef struct objects {
    nimber_context *context;
    nimber_game *game, *loopy;
    nimber_position *heap, *token, *sum, *misere;
    nimber_forms *forms;
    nimber_quotient *quotient;
    nimber_buffer exits;
} objects;

/* A Nim heap, except that 2 may also stay where it is. */
static nimber_status loopy_moves(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    for (int64_t to = 0; to < key.data[0] + (key.data[0] == 2); to++) nimber_emit_integer(call, to);
    return NIMBER_OK;
}

static nimber_status make_objects(objects *o) {
    nimber_rules rules = {.size = sizeof rules, .flags = NIMBER_LOOPY, .moves = loopy_moves};
    if (!o->game) NB_TRY(nimber_octal_new(o->context, "0.3F", false, &o->game));
    if (!o->loopy) NB_TRY(nimber_game_new(o->context, &rules, NULL, &o->loopy));
    if (!o->heap) NB_TRY(nimber_position_of_integer(o->game, 6, &o->heap));
    if (!o->token) NB_TRY(nimber_position_of_integer(o->loopy, 2, &o->token));
    if (!o->sum) NB_TRY(nimber_position_add(o->heap, o->token, &o->sum));
    if (!o->misere) NB_TRY(nimber_position_misere(o->sum, &o->misere));
    return o->forms ? NIMBER_OK : nimber_forms_new(o->context, &o->forms);
}

static nimber_status find_genus(objects *o) {
    nimber_form form;
    nimber_form_facts facts;
    NB_TRY(nimber_misere_form(o->forms, o->heap, NULL, &form));
    NB_TRY(nimber_form_describe(o->forms, form, &facts));
    CHECK_EQUAL(facts.value, 3);
    CHECK_EQUAL(facts.exponent_count, 4);
    CHECK_EQUAL(facts.exponents[1], 4);
    return NIMBER_OK;
}

/* The quotient of the heaps up to 6 is that of heap 6 and its followers. */
static nimber_status find_quotients(objects *o) {
    const nimber_position *given = o->heap;
    nimber_quotient_free(o->quotient);
    NB_TRY(nimber_find_quotient(o->game, 6, 0, NULL, &o->quotient));
    size_t order = nimber_quotient_describe(o->quotient).order;
    nimber_quotient_free(o->quotient);
    NB_TRY(nimber_quotient_new(&given, 1, 0, NULL, &o->quotient));
    CHECK_EQUAL(nimber_quotient_describe(o->quotient).order, order);
    return NIMBER_OK;
}

static nimber_status find_loopy_value(objects *o) {
    int64_t value;
    nimber_outcome outcome;
    nb_buffer_reset(&o->exits);
    NB_TRY(nimber_loopy_grundy(o->sum, NULL, &value, &o->exits));
    CHECK_EQUAL(value, NIMBER_INFINITE_VALUE);
    CHECK_EQUAL(NB_COUNT(int64_t, o->exits), 2);
    CHECK_EQUAL(NB_ITEMS(int64_t, o->exits)[0], 2);
    return nimber_outcome_of(o->misere, NULL, &outcome);
}

static nimber_status find_all(objects *o) {
    NB_TRY(make_objects(o));
    NB_TRY(find_genus(o));
    NB_TRY(find_quotients(o));
    return find_loopy_value(o);
}

static void release_objects(objects *o) {
    nimber_position *positions[] = {o->heap, o->token, o->sum, o->misere};
    for (size_t i = 0; i < 4; i++) nimber_position_release(positions[i]);
    nimber_buffer_free(&o->exits);
    nimber_quotient_free(o->quotient);
    nimber_forms_free(o->forms);
    nimber_game_release(o->game);
    nimber_game_release(o->loopy);
    nimber_context_release(o->context);
}

static void work_goes_on_after_any_failed_allocation(void) {
    for (size_t fail_at = 2, requests = fail_at; fail_at <= requests; fail_at++) {
        ledger book = {.fail_at = fail_at};
        objects o = {.context = nimber_context_new(ledger_allocate, &book)};
        o.exits.context = o.context;
        nimber_status status = find_all(&o);
        CHECK(status == NIMBER_OK || status == NIMBER_LIMIT);
        if (status != NIMBER_OK) CHECK_EQUAL(find_all(&o), NIMBER_OK);
        release_objects(&o);
        CHECK_EQUAL(book.bytes, 0);
        requests = book.requests;
    }
}

int main(void) {
    RUN(work_goes_on_after_any_failed_allocation);
    return check_report();
}
