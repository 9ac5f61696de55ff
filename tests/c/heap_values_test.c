/* The fast ways to a heap's value, with each kernel, against the mex of all its options. */
#include <stdlib.h>

#include "check.h"
#include "games/heap/splits/splitting.h"
#include "games/heap/taking.h"

static uint64_t seed = 1;

static uint32_t random_below(uint32_t bound) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 33) % bound;
}

/* Trusts the values of the smaller heaps. */
static uint32_t plain_mex(const nb_heap_rule *rule, const nb_column *values) {
    bool *seen = calloc(nb_column_span(values) + 1, sizeof *seen);
    if (!seen) return UINT32_MAX;
    for (size_t i = 0; i < nb_take_count(rule); i++) {
        nb_take take = nb_take_at(rule, i);
        if ((size_t)take.amount > values->count) break;
        size_t rest = values->count - (size_t)take.amount;
        if (take.leaves & (rest == 0 ? 1 : 2)) seen[nb_column_at(values, rest)] = true;
        for (size_t a = 1; take.leaves & 4 && 2 * a + rule->unequal <= rest; a++)
            seen[nb_column_at(values, a) ^ nb_column_at(values, rest - a)] = true;
    }
    uint32_t mex = 0;
    while (seen[mex]) mex++;
    free(seen);
    return mex;
}

typedef struct trial {
    nb_heap_rule rule;
    nb_column values;
    nb_splitting splitting[2]; /* the portable kernel's, and the best one's */
    nb_taking taking;
} trial;

static trial open_trial(void) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    trial t = {{.takes.context = context},
               nb_column_new(context),
               {nb_splitting_new(context), nb_splitting_new(context)},
               nb_taking_new(context)};
    t.splitting[0].kernel = &nb_portable_heap_kernel;
    return t;
}

static void close_trial(trial *t) {
    nimber_context *context = t->values.context;
    nimber_buffer_free(&t->rule.takes);
    nb_column_clear(&t->values);
    nb_splitting_clear(&t->splitting[0]);
    nb_splitting_clear(&t->splitting[1]);
    nb_taking_clear(&t->taking);
    CHECK_EQUAL(nimber_context_bytes(context), 0);
    nimber_context_release(context);
}

/* The plain mex is slow, so it checks one heap in `stride`. */
static void compare(trial *t, size_t heaps, uint32_t stride) {
    for (uint64_t work = 0; t->values.count < heaps;) {
        uint32_t value = 0, other = 0;
        if (t->rule.splits) {
            CHECK(!nb_splitting_next(&t->splitting[0], &t->rule, &t->values, &value, &work));
            CHECK(!nb_splitting_next(&t->splitting[1], &t->rule, &t->values, &other, &work));
            REQUIRE(other == value);
        } else {
            CHECK(!nb_taking_next(&t->taking, &t->rule, &t->values, &value, &work));
        }
        if (random_below(stride) == 0) REQUIRE(value == plain_mex(&t->rule, &t->values));
        REQUIRE(nb_column_append(&t->values, value) == NIMBER_OK);
    }
}

static void random_codes(void) {
    for (int round = 0; round < 80; round++) {
        char code[48] = {random_below(5) ? '0' : '4', '.'};
        uint32_t digits = round % 8 ? 1 + random_below(4) : 40, bound = round % 16 ? 8 : 4;
        for (uint32_t i = 0; i < digits; i++) code[2 + i] = (char)('0' + random_below(bound));
        trial t = open_trial();
        CHECK_EQUAL(nb_rule_of_code(&t.rule, code), NIMBER_OK);
        compare(&t, digits < 40 ? 900 : 400, 1);
        close_trial(&t);
    }
}

/* 0.205 needs the parity of the heaps' sizes in its mask, and 0.56 has two splitting takes. */
static void sparse_games_in_batches(void) {
    static const char *const codes[] = {"0.16", "0.56", "0.205", NULL};
    bool used_sizes = false;
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        trial t = open_trial();
        CHECK(!(codes[i] ? nb_rule_of_code(&t.rule, codes[i]) : nb_rule_of_grundys_game(&t.rule)));
        compare(&t, codes[i] ? 24000 : 30000, 100);
        CHECK(t.splitting[0].batch.active);
        used_sizes |= t.splitting[0].mask & 1;
        close_trial(&t);
    }
    CHECK(used_sizes);
}

/* No game has such values early, but the mex is defined after any values at all. */
static void wide_values(void) {
    for (uint32_t bound = 300; bound < 20000; bound *= 4) {
        trial t = open_trial();
        CHECK_EQUAL(nb_rule_of_code(&t.rule, "4.07"), NIMBER_OK);
        while (t.values.count < 6000)
            CHECK(!nb_column_append(&t.values, random_below(random_below(2) ? 200 : bound)));
        compare(&t, 6100, 1);
        close_trial(&t);
    }
}

static void random_subtraction_sets(void) {
    static const uint32_t widest[] = {1, 300, 70000};
    for (int round = 0; round < 30; round++) {
        int64_t amounts[600];
        nimber_subtraction_spec spec = {amounts, 1 + random_below(round % 5 ? 20 : 600)};
        for (size_t i = 0; i < spec.count; i++) amounts[i] = 1 + random_below(400);
        trial t = open_trial();
        CHECK_EQUAL(nb_rule_of_subtraction(&t.rule, &spec), NIMBER_OK);
        CHECK(!nb_column_append(&t.values, 0) && !nb_column_append(&t.values, widest[round % 3]));
        compare(&t, 700, 1);
        close_trial(&t);
    }
}

int main(void) {
    RUN(random_codes);
    RUN(sparse_games_in_batches);
    RUN(wide_values);
    RUN(random_subtraction_sets);
    return check_report();
}
