/* Giving a game a store, which from then on observes its queries. */
#include "queries/solver.h"
#include "store/loading.h"
#include "store/saving.h"
#include "store/topics.h"

static nimber_status begin(nb_query *query, nimber_game *game) {
    nb_store_state *state = nb_store_state_of(game);
    if (!state && !(state = nb_store_state_new(game))) return NIMBER_LIMIT;
    state->side_answers = 0;
    if (state->is_loaded) return NIMBER_OK;
    NB_TRY(nb_load_facts(query, game));
    state->is_loaded = true;
    state->loaded_at = nimber_now();
    return NIMBER_OK;
}

static nimber_status settle(nimber_game *game) {
    const nimber_store *store = &game->store;
    NB_TRY(nb_save_pending(game));
    return store->settle ? nb_store_failure(game, store->settle(store->data)) : NIMBER_OK;
}

static nimber_status end(nimber_game *game, nimber_status status) {
    const nb_store_state *state = nb_store_state_of(game);
    if (!state || !state->is_loaded) return status;
    if (status == NIMBER_OK) return settle(game);
    /* A step must not wait for the disk. */
    if (status == NIMBER_PAUSED) {
        NB_TRY(nb_save_pending(game));
        return status;
    }
    /* The query's own message must outlive any that saving leaves. */
    nimber_context *context = game->context;
    char message[NIMBER_MESSAGE_SIZE];
    memcpy(message, context->message, sizeof message);
    nimber_limit limit = context->limit;
    return settle(game) == NIMBER_OK ? status
                                     : nimber_report(context, status, limit, "%s", message);
}

static const nb_observer observer = {begin, end, nb_save_finding};

nimber_status nimber_game_set_store(nimber_game *game, const nimber_store *store) {
    if (!game) return NIMBER_ARGUMENT;
    NB_TRY(nb_require_idle(game, "given another store"));
    if (store && !store->save)
        return nb_fail(game->context, NIMBER_ARGUMENT, "the store has no save function");
    if (game->store.release) game->store.release(game->store.data);
    game->store = store ? *store : (nimber_store){0};
    game->observer = store ? &observer : NULL;
    nb_store_state_drop(game);
    return NIMBER_OK;
}

void nimber_game_identify(const nimber_game *game, nimber_buffer *text) {
    if (game && game->rules.identify) game->rules.identify(game->self, text);
}

bool nimber_is_saving(const nimber_call *call) {
    return call->game->store.save != NULL;
}

nimber_status nimber_save(const nimber_call *call, const nimber_record *record) {
    const nimber_game *game = call->game;
    if (!game->store.save) return NIMBER_OK;
    if (nb_is_engine_topic(record->topic))
        return nb_fail(game->context, NIMBER_RULE, "the topic \"%s\" is the engine's own",
                       record->topic);
    if (!nimber_state_is_valid(record->key) || !nimber_state_is_valid(record->value))
        return nb_fail(game->context, NIMBER_RULE,
                       "the key and value of a record on \"%s\" must be encoded states",
                       record->topic);
    return nb_store_failure(game, game->store.save(game->store.data, record));
}

static nimber_status note_parts(nb_solver *solver, void *unused) {
    (void)unused;
    for (size_t i = 0; i < nb_solver_count(solver); i++)
        if (nb_solver_part(solver, i).game->observer)
            NB_TRY(nb_note_answer(&solver->query, nb_solver_part(solver, i)));
    return NIMBER_OK;
}

nimber_status nimber_spot_check(const nimber_position *position, const nimber_limits *limits) {
    return nb_solve(position, limits, note_parts, NULL);
}
