#include "store/store_state.h"

#include "memo/memos.h"

static void free_state(nb_cache *cache) {
    nb_store_state *state = (nb_store_state *)cache;
    nimber_buffer_free(&state->run.values);
    for (size_t i = 0; i < NB_OPEN_BLOCKS; i++) nimber_buffer_free(&state->blocks[i].bytes);
}

static const nb_cache_type state_type = {sizeof(nb_store_state), free_state};

nb_store_state *nb_store_state_of(const nimber_game *game) {
    return nb_game_cache(game, &state_type);
}

nb_store_state *nb_store_state_new(nimber_game *game) {
    nb_store_state *state = nb_game_add_cache(game, &state_type);
    if (!state) return NULL;
    state->run.values.context = game->context;
    for (size_t i = 0; i < NB_OPEN_BLOCKS; i++) state->blocks[i].bytes.context = game->context;
    return state;
}

void nb_store_state_drop(nimber_game *game) {
    nb_game_drop_caches(game, &state_type);
    nb_forget_subject(game, NB_OF_STORED);
}
