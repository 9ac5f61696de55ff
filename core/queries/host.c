/* The functions of nimber/host.h that only lend out what the core has for itself. */
#include "nimber/host.h"

#include <math.h>

#include "base/digest.h"
#include "base/machine.h"
#include "queries/solver.h"
#include "theory/repetition.h"

void *nimber_resize(nimber_context *context, void *block, size_t old_size, size_t new_size) {
    return nb_resize(context, block, old_size, new_size);
}

void *nimber_try_resize(nimber_context *context, void *block, size_t old_size, size_t new_size) {
    return nb_try_resize(context, block, old_size, new_size);
}

void nimber_free(nimber_context *context, void *block, size_t size) {
    nb_free(context, block, size);
}

nimber_status nimber_latest_failure(const nimber_context *context) {
    return context->status;
}

uint64_t nimber_digest(nimber_bytes bytes) {
    return nb_digest_bytes(NB_DIGEST_START, bytes);
}

/* --- Calls of rules --------------------------------------------------------------------------- */

nimber_game *nimber_call_game(const nimber_call *call) {
    return (nimber_game *)call->game;
}

size_t nimber_call_count(const nimber_call *call) {
    return call->emitted + (call->batch_start ? (size_t)(call->batch.next - call->batch_start) : 0);
}

bool nimber_call_is_in_query(const nimber_call *call) {
    return call->query != NULL;
}

double nimber_call_seconds(const nimber_call *call) {
    return call->query ? call->query->checked_at - call->query->started : 0;
}

void nimber_call_excuse(nimber_call *call, double seconds) {
    if (call->query) call->query->started += seconds;
}

nimber_status nimber_check(nimber_call *call) {
    if (call->query) call->query->countdown = 0;
    return nimber_poll(call);
}

nimber_status nimber_pass_failure(nimber_call *call, nimber_status status) {
    if (call->status == NIMBER_OK) call->status = status;
    call->stopped |= call->status != NIMBER_OK;
    return call->status;
}

void nimber_write_words(nimber_buffer *out, const nimber_words *state) {
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes bytes = nb_unpack(state, NULL, room);
    nimber_buffer_append(out, bytes.data, bytes.size);
}

nimber_status nimber_run_job(nimber_context *context, nimber_game *game, nimber_job job,
                             void *data) {
    nb_query query;
    nb_query_begin(&query, context, NULL);
    nimber_status status =
        job(data, &(nimber_call){.query = &query, .context = context, .game = game});
    nb_query_end(&query);
    return status;
}

typedef struct aside {
    nimber_call call;
    nimber_receiver receive;
    void *data;
} aside;

static bool receive_aside(nimber_call *call, const nimber_option *option) {
    const aside *self = (aside *)call;
    return self->receive(self->data, option, call->is_again);
}

nimber_status nimber_run_aside(const nimber_call *call, nimber_job job, nimber_receiver receive,
                               void *data) {
    aside self = {nb_call_of(call->game, call->query), receive, data};
    self.call.receive = receive_aside;
    self.call.wants_labels = call->wants_labels;
    return job(data, &self.call);
}

/* --- Limits and the machine ------------------------------------------------------------------- */

nimber_limits nimber_context_limits(const nimber_context *context) {
    return context->limits;
}

void nimber_context_set_fallbacks(nimber_context *context, const nimber_limits *limits) {
    context->fallbacks = *limits;
    nb_limits_inherit(&context->limits, limits);
}

unsigned nimber_running_queries(const nimber_context *context, double *seconds) {
    unsigned count = 0;
    for (const nb_query *query = context->query; query; query = query->outer) count++;
    if (seconds) *seconds = count > 0 ? context->query->limits.seconds : INFINITY;
    return count;
}

nimber_status nimber_check_wait(nimber_context *context, double waited) {
    nb_query wait;
    nb_query_begin(&wait, context, NULL);
    wait.started -= waited;
    wait.limits.progress = NULL;
    if (wait.outer) wait.limits.seconds = INFINITY;
    nimber_status status = nb_check(&wait);
    nb_query_end(&wait);
    return status;
}

uint64_t nimber_positions_examined(const nimber_context *context) {
    return context->examined;
}

static nimber_status copy_limits(nb_solver *solver, void *filled) {
    *(nimber_limits *)filled = solver->query.limits;
    return NIMBER_OK;
}

nimber_status nimber_limits_in_force(const nimber_position *position, const nimber_limits *limits,
                                     nimber_limits *filled) {
    return nb_solve(position, limits, copy_limits, filled);
}

double nimber_now(void) {
    return nb_now();
}

size_t nimber_machine_memory(void) {
    return nb_machine_memory();
}

size_t nimber_stack_extent(uintptr_t *base) {
    return nb_stack_extent(base);
}

/* --- Games and positions ---------------------------------------------------------------------- */

const char *nimber_game_title(const nimber_game *game) {
    return nb_game_title(game);
}

nimber_status nimber_require_values(const nimber_game *game, const char *what) {
    return nb_require_values(game, what);
}

const nimber_rules *nimber_game_rules(const nimber_game *game, void **self) {
    if (self) *self = game->self;
    return &game->rules;
}

const nimber_store *nimber_game_store(const nimber_game *game) {
    return &game->store;
}

nimber_status nimber_game_key(const nimber_game *game, nimber_bytes state, nimber_buffer *key) {
    return nb_key_of_state(game, state, key);
}

nimber_game *nimber_position_game_at(const nimber_position *position, size_t index) {
    return nb_position_at(position, index).game;
}

typedef struct verdict {
    bool *ended;
    nimber_outcome *outcome;
} verdict;

static nimber_status ask_result(nb_solver *solver, void *data) {
    const verdict *out = data;
    nb_part first = nb_solver_part(solver, 0);
    *out->ended = false;
    if (first.key.size == 0) return NIMBER_OK;
    return nb_ask_result(&solver->query, first.game, first.key, out->ended, out->outcome);
}

nimber_status nimber_result_of(const nimber_position *position, const nimber_limits *limits,
                               bool *ended, nimber_outcome *outcome) {
    return nb_solve(position, limits, ask_result, &(verdict){ended, outcome});
}

nimber_period nimber_find_pattern(const int64_t *values, size_t count) {
    return nb_find_pattern((nb_terms){(const uint8_t *)values, count, sizeof *values});
}
