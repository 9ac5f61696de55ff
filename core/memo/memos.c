#include "memo/memos.h"

typedef struct held_memo {
    nb_cache cache;
    const nb_kind *kind;
    nb_subject subject;
    nb_memo *memo;
} held_memo;

static void free_memo(nb_cache *cache) {
    nb_memo_free(((held_memo *)cache)->memo);
}

static void add_usage(const nb_cache *cache, nimber_stats *stats) {
    const held_memo *held = (const held_memo *)cache;
    if (!held->memo || held->subject == NB_OF_STORED) return;
    nb_memo_usage usage = nb_memo_usage_of(held->memo);
    if (held->kind) stats->positions += usage.positions;
    stats->bytes += usage.bytes;
}

static const nb_cache_type memo_type = {sizeof(held_memo), free_memo, add_usage};

static held_memo *find(const nimber_game *game, const nb_kind *kind, nb_subject subject) {
    for (nb_cache *cache = game->caches; cache; cache = cache->next) {
        held_memo *held = (held_memo *)cache;
        if (cache->type == &memo_type && held->kind == kind && held->subject == subject)
            return held;
    }
    return NULL;
}

nb_memo *nb_existing_memo(const nimber_game *game, const nb_kind *kind, nb_subject subject) {
    const held_memo *held = find(game, kind, subject);
    return held ? held->memo : NULL;
}

nb_memo *nb_memo_of(nimber_game *game, const nb_kind *kind, nb_subject subject) {
    held_memo *held = find(game, kind, subject);
    if (held && held->memo) return held->memo;
    if (!held && !(held = nb_game_add_cache(game, &memo_type))) return NULL;
    held->kind = kind;
    held->subject = subject;
    /* A loopy analysis would have to be repeated whole for any fact that was lost. */
    bool is_forgetful = !(game->rules.flags & NIMBER_LOOPY);
    held->memo =
        nb_memo_new(game->context, subject == NB_OF_KEYS ? game->bounds : NULL, is_forgetful);
    if (held->memo && subject != NB_OF_SUMS) nb_memo_use_layout(held->memo, game->layout);
    return held->memo;
}

void nb_forget_other_kinds(nimber_game *game, const nb_kind *kind) {
    for (nb_cache *cache = game->caches; cache; cache = cache->next) {
        const held_memo *held = (const held_memo *)cache;
        if (cache->type == &memo_type && held->memo && held->kind && held->kind != kind &&
            held->subject != NB_OF_STORED)
            nb_memo_clear(held->memo);
    }
}

void nb_forget_subject(nimber_game *game, nb_subject subject) {
    for (nb_cache *cache = game->caches; cache; cache = cache->next) {
        const held_memo *held = (const held_memo *)cache;
        if (cache->type == &memo_type && held->memo && held->subject == subject)
            nb_memo_clear(held->memo);
    }
}
