#include "store/loading.h"

#include "rules/call.h"
#include "store/memo_blocks.h"
#include "store/spot_check.h"
#include "store/topics.h"

enum { MOST_CHECKS = 64 };

typedef struct loader {
    nb_query *query;
    nimber_game *game;
    nimber_status (*use)(struct loader *l, const nimber_record *record);
    nimber_status status; /* of `use`, which has left its own message */
    nimber_buffer checks; /* part lists of two: a key, then a value */
    size_t check_count;
} loader;

static nimber_status take(void *taker, const nimber_record *record) {
    loader *l = taker;
    if (!nimber_state_is_valid(record->key) || !nimber_state_is_valid(record->value))
        return l->status =
                   nb_fail(l->game->context, NIMBER_STORAGE, "a stored \"%s\" of %s is malformed",
                           record->topic, nimber_game_title(l->game));
    return l->status = l->use(l, record);
}

static nimber_status load(loader *l, const char *topic) {
    const nimber_store *store = &l->game->store;
    if (!store->load) return NIMBER_OK;
    nimber_status status = store->load(store->data, topic, take, l);
    return l->status != NIMBER_OK ? l->status : nb_store_failure(l->game, status);
}

/* The rules may use the store themselves, so they run only after it has finished loading. */
static nimber_status keep_check(loader *l, const nimber_record *record) {
    nb_parts_append(&l->checks, l->game, record->key);
    nb_parts_append(&l->checks, l->game, record->value);
    l->check_count++;
    return l->checks.status;
}

static nimber_status spot_check(loader *l) {
    l->use = keep_check;
    NB_TRY(load(l, NB_SPOT_CHECK_TOPIC));
    nb_members members = {&l->game, 1};
    nimber_bytes rest = nb_buffer_bytes(&l->checks);
    size_t stride = (l->check_count + MOST_CHECKS - 1) / MOST_CHECKS;
    for (size_t i = 0; i < l->check_count; i++) {
        nb_part key, value;
        nb_parts_next(&members, &rest, &key);
        nb_parts_next(&members, &rest, &value);
        nimber_record check = {NB_SPOT_CHECK_TOPIC, key.key, value.key};
        if (i % stride == 0) NB_TRY(nb_make_spot_check(l->query, l->game, &check));
    }
    return NIMBER_OK;
}

static nimber_status restore(loader *l, const nimber_record *record) {
    nimber_game *game = l->game;
    if (nb_is_engine_topic(record->topic)) return nb_restore_record(game, record);
    if (!game->rules.restore) return NIMBER_OK;
    nimber_call call = nb_call_of(game, l->query);
    return nb_call_finish(&call, game->rules.restore(game->self, record, &call));
}

nimber_status nb_load_facts(nb_query *query, nimber_game *game) {
    loader l = {.query = query, .game = game, .checks.context = game->context};
    nimber_status status = game->store.spot_check ? spot_check(&l) : NIMBER_OK;
    nimber_buffer_free(&l.checks);
    NB_TRY(status);
    l.use = restore;
    return load(&l, NULL);
}

static nimber_status restore_block(loader *l, const nimber_record *record) {
    bool has_room = l->game->context->bytes < l->query->limits.memory / 2;
    return has_room ? nb_restore_block(l->game, record) : NIMBER_OK;
}

nimber_status nb_load_blocks(nb_query *query, nimber_game *game) {
    loader l = {.query = query, .game = game, .use = restore_block};
    return load(&l, NIMBER_MEMO_TOPIC);
}
