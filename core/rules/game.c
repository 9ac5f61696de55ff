#include "rules/game.h"

static const char *reason_without_values(const nimber_rules *rules) {
    if (rules->flags & NIMBER_LOOPY) return "is loopy";
    if (rules->flags & NIMBER_SCORING) return "is a scoring game";
    if (rules->flags & (NIMBER_PARTISAN | NIMBER_LEFT_AND_RIGHT)) return "is partisan";
    return rules->result ? "can end by a result of its own" : NULL;
}

static nimber_status check_sides(nimber_context *context, const nimber_rules *rules) {
    const char *excluded = rules->flags & NIMBER_LOOPY      ? "loopy"
                           : rules->flags & NIMBER_MISERE   ? "misere"
                           : rules->flags & NIMBER_SCORING  ? "scoring"
                           : rules->flags & NIMBER_PARTISAN ? "partisan"
                           : rules->result                  ? "result"
                                                            : NULL;
    if (!excluded) return NIMBER_OK;
    return nb_fail(context, NIMBER_UNSUPPORTED,
                   "left and right exclude %s: partisan values are for games that always end, in "
                   "which the last move wins and the state holds no turn",
                   excluded);
}

static nimber_status check_rules(nimber_context *context, const nimber_rules *rules) {
    if (!rules) return nb_fail(context, NIMBER_ARGUMENT, "the rules table is null");
    if (rules->size != sizeof *rules)
        return nb_fail(context, NIMBER_ARGUMENT,
                       "the rules table gives its size as %zu, but sizeof(nimber_rules) is %zu",
                       rules->size, sizeof *rules);
    if (!rules->moves) return nb_fail(context, NIMBER_ARGUMENT, "the rules have no moves function");
    if (rules->flags & NIMBER_SCORING && rules->flags & (NIMBER_LOOPY | NIMBER_MISERE))
        return nb_fail(context, NIMBER_ARGUMENT, "scoring excludes %s: the points decide who wins",
                       rules->flags & NIMBER_LOOPY ? "loopy" : "misere");
    if (rules->flags & NIMBER_LEFT_AND_RIGHT) return check_sides(context, rules);
    if (rules->split && reason_without_values(rules))
        return nb_fail(context, NIMBER_UNSUPPORTED,
                       "split needs Grundy values, and this game has none because it %s",
                       reason_without_values(rules));
    return NIMBER_OK;
}

nimber_status nimber_game_new(nimber_context *context, const nimber_rules *rules, void *self,
                              nimber_game **game) {
    NB_REQUIRE(context, game);
    NB_TRY(check_rules(context, rules));
    nimber_game *made = nb_allocate_zeroed(context, 1, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    made->context = made->name.context = made->start_key.context = context;
    made->rules = *rules;
    made->self = self;
    made->references = 1;
    made->id = ++context->last_game_id;
    *game = made;
    return NIMBER_OK;
}

nimber_game *nimber_game_retain(nimber_game *game) {
    if (game) game->references++;
    return game;
}

nimber_status nimber_game_set_rules(nimber_game *game, const nimber_rules *rules, void *self) {
    NB_TRY(check_rules(game->context, rules));
    game->rules = *rules;
    game->self = self;
    game->inline_loop = NULL;
    if (game->layout) game->layout->is_read = false;
    return NIMBER_OK;
}

void nimber_game_set_refresh(nimber_game *game, nimber_refresh refresh, void *data) {
    game->refresh = refresh;
    game->refresh_data = data;
}

nimber_status nb_game_add_layout(nimber_game *game) {
    if (!(game->layout = nb_allocate_zeroed(game->context, 1, sizeof *game->layout)))
        return NIMBER_LIMIT;
    game->layout->context = game->context;
    return NIMBER_OK;
}

static void drop_layout(nimber_game *game) {
    if (!game->layout) return;
    nb_layout_clear(game->layout);
    nimber_free(game->context, game->layout, sizeof *game->layout);
    game->layout = NULL;
}

void *nb_game_add_cache(nimber_game *game, const nb_cache_type *type) {
    nb_cache *cache = nb_allocate_zeroed(game->context, 1, type->size), **end = &game->caches;
    if (!cache) return NULL;
    cache->type = type;
    while (*end) end = &(*end)->next;
    return *end = cache;
}

void *nb_game_cache(const nimber_game *game, const nb_cache_type *type) {
    nb_cache *cache = game->caches;
    while (cache && cache->type != type) cache = cache->next;
    return cache;
}

void nb_game_drop_caches(nimber_game *game, const nb_cache_type *type) {
    for (nb_cache **link = &game->caches, *cache; (cache = *link);) {
        if (type && cache->type != type) {
            link = &cache->next;
            continue;
        }
        *link = cache->next;
        cache->type->free(cache);
        nimber_free(game->context, cache, cache->type->size);
    }
}

void nimber_game_release(nimber_game *game) {
    if (!game || --game->references > 0) return;
    if (game->store.release) game->store.release(game->store.data);
    if (game->rules.release) game->rules.release(game->self);
    nb_game_drop_caches(game, NULL);
    drop_layout(game);
    nb_bounds_free(game->context, game->bounds);
    nimber_buffer_free(&game->name);
    nimber_buffer_free(&game->start_key);
    nimber_free(game->context, game, sizeof *game);
}

nimber_status nimber_game_clear(nimber_game *game) {
    if (!game) return NIMBER_ARGUMENT;
    NB_TRY(nb_require_idle(game, "cleared"));
    if (game->rules.clear) game->rules.clear(game->self);
    nb_game_drop_caches(game, NULL);
    if (game->layout) nb_layout_clear(game->layout);
    game->has_audited_grundy = false;
    game->id = ++game->context->last_game_id;
    return NIMBER_OK;
}

nimber_status nimber_game_set_name(nimber_game *game, const char *name) {
    NB_REQUIRE(nimber_game_context(game), name);
    nimber_buffer copy = {.context = game->context};
    nimber_buffer_print(&copy, "%s", name);
    return nb_buffer_replace(&game->name, &copy, copy.status);
}

nimber_status nb_check_bounds(const nimber_game *game, nimber_bytes key) {
    enum { STATE_BYTES = 200 };
    if (!game->bounds || key.size == 0 || nb_bounds_hold(game->bounds, key)) return NIMBER_OK;
    nimber_buffer text = {.context = game->context};
    nimber_state_print(&text, key, STATE_BYTES);
    nimber_buffer_print(&text, " is outside the bounds of %s, ", nimber_game_title(game));
    nb_bounds_print(game->bounds, &text);
    nb_fail(game->context, NIMBER_STATE, "the state %s", nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return NIMBER_STATE;
}

nimber_status nimber_game_set_bounds(nimber_game *game, const nimber_range *ranges, size_t count,
                                     bool is_array) {
    NB_REQUIRE(nimber_game_context(game), ranges);
    if (game->rules.key_of_state)
        return nb_fail(game->context, NIMBER_UNSUPPORTED,
                       "%s has keys of its own, so it cannot have bounds", nimber_game_title(game));
    NB_TRY(nimber_game_clear(game));
    nb_bounds *old = game->bounds;
    NB_TRY(nb_bounds_new(game->context, ranges, count, is_array, &game->bounds));
    nb_bounds_free(game->context, old);
    drop_layout(game);
    return NIMBER_OK;
}

void nimber_game_set_limits(nimber_game *game, const nimber_limits *limits) {
    if (game) game->limits = limits ? *limits : (nimber_limits){0};
}

nimber_context *nimber_game_context(const nimber_game *game) {
    return game ? game->context : NULL;
}

const char *nimber_game_name(const nimber_game *game) {
    return game ? (const char *)game->name.data : NULL;
}

const char *nimber_game_title(const nimber_game *game) {
    return game->name.data ? nimber_game_name(game) : "this game";
}

unsigned nimber_game_flags(const nimber_game *game) {
    return game ? game->rules.flags : 0;
}

bool nimber_game_has_values(const nimber_game *game) {
    return game && !reason_without_values(&game->rules);
}

nimber_stats nimber_game_stats(const nimber_game *game) {
    nimber_stats stats = {0};
    if (!game) return stats;
    for (const nb_cache *cache = game->caches; cache; cache = cache->next)
        if (cache->type->add_usage) cache->type->add_usage(cache, &stats);
    if (game->rules.usage) game->rules.usage(game->self, &stats.positions, &stats.bytes);
    return stats;
}

nimber_status nimber_require_values(const nimber_game *game, const char *what) {
    const char *reason = reason_without_values(&game->rules);
    if (!reason) return NIMBER_OK;
    return nb_fail(game->context, NIMBER_UNSUPPORTED,
                   "%s needs Grundy values, and %s has none because it %s", what,
                   nimber_game_title(game), reason);
}

nimber_status nb_require_addable(const nimber_game *game, const char *what) {
    nimber_game acyclic = *game;
    acyclic.rules.flags &= ~(unsigned)(NIMBER_LOOPY | NIMBER_LEFT_AND_RIGHT);
    return nimber_require_values(&acyclic, what);
}

nimber_status nb_require_idle(const nimber_game *game, const char *action) {
    if (!game->busy) return NIMBER_OK;
    return nb_fail(game->context, NIMBER_RULE,
                   "%s cannot be %s from inside its own rules or while it is being searched",
                   nimber_game_title(game), action);
}

void nb_state_of_key(const nimber_game *game, nimber_bytes key, nimber_buffer *state) {
    if (key.size > 0 && game->rules.state_of_key)
        game->rules.state_of_key(game->self, key, state);
    else
        nimber_buffer_append(state, key.data, key.size);
}

void nb_print_key(const nimber_game *game, nimber_bytes key, size_t most, nimber_buffer *text) {
    nimber_buffer state = {.context = game->context};
    nb_state_of_key(game, key, &state);
    if (state.status != NIMBER_OK)
        text->status = state.status;
    else if (key.size == 0)
        nimber_buffer_print(text, "over");
    else
        nimber_state_print(text, nb_buffer_bytes(&state), most);
    nimber_buffer_free(&state);
}

const nimber_rules *nimber_game_rules(const nimber_game *game, void **self) {
    if (self) *self = game->self;
    return &game->rules;
}

const nimber_store *nimber_game_store(const nimber_game *game) {
    return &game->store;
}
