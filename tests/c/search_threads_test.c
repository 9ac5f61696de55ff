/* The generic search gives the same answers and errors on several threads as on one. */
#include <stdlib.h>

#include "check.h"
#include "memo/memo.h"
#include "nimber.h"

enum { NODES = 12000 };

/* A seeded random graph on the integers, in which some moves leave two parts. */
typedef struct graph {
    uint64_t seed;
    bool splits, scoring;
    int64_t faulty, loops;
    long calls; /* unguarded, so that TSan sees two threads sharing one worker */
    atomic_int *workers_made, *workers_alive;
} graph;

static nimber_status moves(void *self, nimber_bytes key, nimber_call *call) {
    graph *g = self;
    int64_t node = 0;
    nb_state_integer(key, &node);
    g->calls++;
    if (node == g->faulty) return nimber_fail(call, NIMBER_RULE, "bad node %d", (int)node);
    if (node == g->loops) nimber_emit_integer(call, node);
    for (uint64_t i = 0; i < 6 && node > 0; i++) {
        uint64_t dice = nb_mix(g->seed + 8 * (uint64_t)node + i) >> 20;
        int64_t next =
            node - 1 - (i == 0 ? 0 : (int64_t)(dice % (uint64_t)(node < 300 ? node : 300)));
        uint8_t bytes[NB_INTEGER_BYTES], one = 1;
        nimber_bytes parts[] = {{bytes, nb_encode_integer(bytes, next)}, {&one, 1}};
        nimber_option option = {.parts = parts,
                                .count = g->splits && i == 5 && node % 5000 == 0 ? 2 : 1,
                                .points = g->scoring ? (int64_t)(dice >> 20) % 9 : 0};
        if (nimber_emit_option(call, &option)) break;
    }
    return NIMBER_OK;
}

static void *new_worker(void *self) {
    graph *copy = malloc(sizeof *copy);
    if (!copy) return NULL;
    *copy = *(graph *)self;
    ++*copy->workers_made;
    ++*copy->workers_alive;
    return copy;
}

static void free_worker(void *worker) {
    --*((graph *)worker)->workers_alive;
    free(worker);
}

typedef nimber_status (*query)(const nimber_position *, const nimber_limits *, int64_t *);

static nimber_status outcome(const nimber_position *position, const nimber_limits *limits,
                             int64_t *answer) {
    nimber_outcome found = NIMBER_DRAW;
    nimber_status status = nimber_outcome_of(position, limits, &found);
    *answer = found;
    return status;
}

typedef struct result {
    nimber_status status;
    int64_t answer;
    char message[200];
} result;

static result ask(graph g, unsigned flags, query question, nimber_limits limits) {
    atomic_int made = 0, alive = 0;
    g.workers_made = &made;
    g.workers_alive = &alive;
    nimber_rules rules = {.size = sizeof rules,
                          .flags = flags | NIMBER_THREAD_SAFE,
                          .moves = moves,
                          .new_worker = new_worker,
                          .free_worker = free_worker};
    nimber_context *context = nimber_context_new(NULL, NULL);
    nimber_game *game = NULL;
    nimber_position *position = NULL;
    uint8_t state[NB_INTEGER_BYTES];
    CHECK_EQUAL(nimber_game_new(context, &rules, &g, &game), NIMBER_OK);
    nimber_position_new(game, (nimber_bytes){state, nb_encode_integer(state, NODES)}, &position);
    result found = {0};
    found.status = question(position, &limits, &found.answer);
    snprintf(found.message, sizeof found.message, "%s", nimber_message(context));
    CHECK_EQUAL(made > 0, limits.threads > 1);
    CHECK_EQUAL(alive, 0);
    nimber_position_release(position);
    nimber_game_release(game);
    CHECK_EQUAL(nimber_context_bytes(context), 0);
    nimber_context_release(context);
    return found;
}

static void compare(graph g, unsigned flags, query question, nimber_status expected) {
    result alone = ask(g, flags, question, (nimber_limits){.threads = 1});
    /* Misère theory has one thread, and would solve a game of this size before it gave way. */
    bool no_shortcuts = flags & NIMBER_MISERE && question == outcome;
    result together =
        ask(g, flags, question, (nimber_limits){.threads = 3, .no_shortcuts = no_shortcuts});
    CHECK_EQUAL(alone.status, expected);
    CHECK_EQUAL(together.status, expected);
    if (expected == NIMBER_OK) CHECK_EQUAL(together.answer, alone.answer);
    if (expected != NIMBER_OK) CHECK_CONTAINS(together.message, alone.message);
}

static void every_query_agrees(void) {
    graph g = {.seed = 1, .splits = true, .faulty = -1, .loops = -1};
    compare(g, 0, nimber_grundy, NIMBER_OK);
    compare(g, 0, outcome, NIMBER_OK);
    compare(g, NIMBER_MISERE, outcome, NIMBER_OK);
    g.splits = false;
    compare(g, NIMBER_MISERE, nimber_grundy, NIMBER_OK);
    compare(g, 0, nimber_remoteness, NIMBER_OK);
    g.scoring = true;
    compare(g, NIMBER_SCORING, nimber_score, NIMBER_OK);
}

static void errors_agree(void) {
    compare((graph){.faulty = 77, .loops = -1}, 0, nimber_grundy, NIMBER_RULE);
    compare((graph){.faulty = -1, .loops = 77}, 0, nimber_grundy, NIMBER_CYCLE);
}

static void limits_cover_all_threads(void) {
    graph g = {.faulty = -1, .loops = -1};
    result found = ask(g, 0, nimber_grundy, (nimber_limits){.threads = 3, .positions = 9000});
    CHECK_EQUAL(found.status, NIMBER_LIMIT);
    CHECK_CONTAINS(found.message, "9000 positions");
    found = ask(g, 0, nimber_grundy, (nimber_limits){.threads = 3, .memory = 1500000});
    CHECK(found.status == NIMBER_OK || strstr(found.message, "memory limit"));
}

int main(void) {
    RUN(every_query_agrees);
    RUN(errors_agree);
    RUN(limits_cover_all_threads);
    return check_report();
}
