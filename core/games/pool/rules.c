#include "games/pool/rules.h"

#include <inttypes.h>

#include "games/pool/endless.h"
#include "games/pool/moves.h"
#include "games/pool/records.h"
#include "games/pool/shortcuts.h"
#include "games/pool/variant.h"
#include "nimber/queries.h"
#include "rules/game.h"

/* --- Text ------------------------------------------------------------------------------------- */

enum { SHOWN_RUNS = 20 };

/* An endless supply stays endless. */
static nb_stock stock_left(const nb_tally *tally, size_t kind) {
    nb_stock stock = nb_pool_kind(tally->pool, kind);
    if (stock.copies < INT64_MAX) stock.copies = nb_tally_left(tally, kind);
    return stock;
}

/* The last kind of the run from `kind`: consecutive items, with as many left of each. */
static size_t end_of_run(const nb_tally *tally, size_t kind) {
    const nb_pool *pool = tally->pool;
    nb_stock last = stock_left(tally, kind);
    for (size_t pick = 0, step = 1 + pool->owner_bit; kind + step < pool->count;) {
        nb_stock next = stock_left(tally, kind + step);
        if (next.item != last.item + 1 || next.copies != last.copies) break;
        kind += step;
        /* The items 1..count may be millions, and are all alike up to the next that was picked. */
        while (pick < tally->count && tally->picks[pick].kind < kind) pick++;
        size_t picked = pick < tally->count ? tally->picks[pick].kind : pool->count;
        if (!pool->kinds && picked > kind) kind += (picked - 1 - kind) / step * step;
        last.item = nb_pool_kind(pool, kind).item;
    }
    return kind;
}

/* Prints at most so many runs of the items that are left to the player of this turn. Returns
   whether there are any. */
static bool print_items(const nb_tally *tally, uint64_t turn, size_t most_runs,
                        nimber_buffer *text) {
    size_t runs = 0, bit = tally->pool->owner_bit;
    for (size_t kind = turn & bit; kind < tally->pool->count; kind += 1 + bit) {
        nb_stock first = stock_left(tally, kind);
        if (first.copies == 0) continue;
        if (runs++ == most_runs) break;
        kind = end_of_run(tally, kind);
        uint64_t last = nb_pool_kind(tally->pool, kind).item;
        nimber_buffer_print(text, " %" PRIu64, first.item);
        if (last > first.item) nimber_buffer_print(text, "..%" PRIu64, last);
        if (first.copies > 1)
            nimber_buffer_print(text, first.copies >= INT64_MAX ? "x*" : "x%" PRIu64, first.copies);
    }
    if (runs > most_runs) nimber_buffer_print(text, " ...");
    return runs > 0;
}

/* As in "pool 1..6x4 9 to 31 exactly". The order of the moves is not part of it. */
static void identify(void *self, nimber_buffer *text) {
    const nb_pool *pool = self;
    nimber_buffer_print(text, "pool");
    print_items(&(nb_tally){.pool = pool}, 0, SIZE_MAX, text);
    if (pool->spec.own) nimber_buffer_print(text, " each");
    nimber_buffer_print(text, " to %" PRIu64 "%s", pool->target, pool->exact ? " exactly" : "");
}

/* As in "target exactly 31, total 5, left 1..4x4 5x3 6x4". With own pools and a last pick it is
   "target 20, total 5, left 1..6 against 1..4 6, last 5", where the mover's items come first. */
static nimber_status show(void *self, nimber_bytes key, nimber_call *call, nimber_buffer *text) {
    (void)call;
    const nb_pool *pool = self;
    nb_tally tally;
    NB_TRY(nb_tally_read(pool, key, &tally));
    if (pool->target != UINT64_MAX)
        nimber_buffer_print(text, "target %s%" PRIu64 ", ", pool->exact ? "exactly " : "",
                            pool->target);
    nimber_buffer_print(text, "total %" PRIu64 ", left", nb_tally_sum(&tally));
    for (uint64_t later = 0; later <= pool->owner_bit; later++) {
        if (later) nimber_buffer_print(text, " against");
        if (!print_items(&tally, tally.taken + later, SHOWN_RUNS, text))
            nimber_buffer_print(text, " none");
    }
    if (tally.last > 0)
        nimber_buffer_print(text, ", last %" PRIu64, nb_pool_kind(pool, tally.last - 1).item);
    nb_tally_free(&tally);
    return text->status;
}

/* --- The game --------------------------------------------------------------------------------- */

static void clear(void *self) {
    nb_pool *pool = self;
    nb_records_forget(pool);
    nb_endless_forget(pool);
    if (pool->answers) nb_memo_clear(pool->answers);
}

static void release(void *self) {
    nb_pool *pool = self;
    clear(pool);
    nb_memo_free(pool->answers);
    nimber_free(pool->context, pool->kinds, pool->capacity * sizeof *pool->kinds);
    nimber_free(pool->context, pool->order, pool->capacity * sizeof *pool->order);
    nimber_free(pool->context, pool, sizeof *pool);
}

static const nimber_rules pool_rules = {.size = sizeof(nimber_rules),
                                        .flags = NIMBER_ALWAYS_ENDS | NIMBER_THREAD_SAFE,
                                        .moves = nb_pool_moves,
                                        .key_of_state = nb_pool_key_of_state,
                                        .state_of_key = nb_pool_state_of_key,
                                        .show = show,
                                        .evaluate = nb_pool_evaluate,
                                        .moves_to_value = nb_pool_moves_to_value,
                                        .moves_with_label = nb_pool_moves_with_label,
                                        .clear = clear,
                                        .identify = identify,
                                        .restore = nb_records_restore,
                                        .release = release};

static nimber_status no_moves(void *self, nimber_bytes key, nimber_call *call) {
    (void)self, (void)key, (void)call;
    return NIMBER_OK;
}

static nimber_status always_drawn(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                                  nimber_outcome *outcome) {
    (void)self, (void)key, (void)call;
    *ended = true;
    *outcome = NIMBER_DRAW;
    return NIMBER_OK;
}

static const nimber_rules drawn_rules = {.size = sizeof(nimber_rules),
                                         .flags = NIMBER_THREAD_SAFE | NIMBER_EITHER_CONVENTION,
                                         .moves = no_moves,
                                         .result = always_drawn,
                                         .key_of_state = nb_pool_key_of_state,
                                         .state_of_key = nb_pool_state_of_key,
                                         .show = show,
                                         .identify = identify,
                                         .release = release};

/* A variant's functions run on the querying thread, and it cannot say what they are. */
static nimber_rules variant_rules(const nb_pool *pool) {
    nimber_rules rules = pool_rules;
    rules.flags = pool->is_endless && pool->target == UINT64_MAX ? 0 : NIMBER_ALWAYS_ENDS;
    rules.identify = NULL;
    if (nb_spec_has_result(&pool->spec)) {
        rules.result = nb_variant_result;
        rules.flags |= NIMBER_EITHER_CONVENTION | NIMBER_OUTCOME_SHORTCUTS;
    }
    return rules;
}

static nimber_status introduce(nimber_game *game) {
    static const uint8_t empty_array[] = {0xE0};
    NB_TRY(nimber_game_set_name(game, "pool"));
    return nimber_game_set_start(game, (nimber_bytes){empty_array, sizeof empty_array});
}

nimber_status nb_pool_new(nimber_context *context, const nimber_pool_spec *spec,
                          const nb_kernel *kernel, nimber_game **game) {
    nb_pool *pool = nb_allocate(context, sizeof *pool);
    if (!pool) return NIMBER_LIMIT;
    *pool = (nb_pool){.context = context, .kernel = kernel, .winners.context = context};
    nimber_status status = nb_pool_describe(pool, spec);
    if (status != NIMBER_OK) {
        release(pool);
        return status;
    }
    nimber_rules rules = nb_pool_is_drawn(pool) ? drawn_rules : pool_rules;
    if (nb_spec_has_rules(spec)) rules = variant_rules(pool);
    if (spec->own)
        rules.flags |= NIMBER_PARTISAN | NIMBER_EITHER_CONVENTION | NIMBER_OUTCOME_SHORTCUTS;
    if (spec->misere) rules.flags |= NIMBER_MISERE;
    nimber_game *made;
    status = nimber_game_new(context, &rules, pool, &made);
    if (status != NIMBER_OK) {
        release(pool);
        return status;
    }
    made->is_ordered = true;
    status = introduce(made);
    if (status == NIMBER_OK)
        *game = made;
    else
        nimber_game_release(made);
    return status;
}

nimber_status nimber_pool_new(nimber_context *context, const nimber_pool_spec *spec,
                              nimber_game **game) {
    if (!context) return NIMBER_ARGUMENT;
    if (!spec || !game) return nb_fail(context, NIMBER_ARGUMENT, "the spec or the game is null");
    return nb_pool_new(context, spec, NULL, game);
}

static nimber_status first_player_wins(nimber_game *game, const nimber_limits *limits, bool *wins) {
    nimber_position *start;
    NB_TRY(nimber_position_start(game, &start));
    nimber_outcome outcome;
    nimber_status status = nimber_outcome_of(start, limits, &outcome);
    nimber_position_release(start);
    if (status == NIMBER_OK) *wins = outcome == NIMBER_WIN;
    return status;
}

nimber_status nimber_can_i_win(nimber_context *context, int64_t max, int64_t target,
                               const nimber_limits *limits, bool *wins) {
    if (!context) return NIMBER_ARGUMENT;
    if (!wins) return nb_fail(context, NIMBER_ARGUMENT, "the place for the answer is null");
    if (max < 0)
        return nb_fail(context, NIMBER_ARGUMENT, "max must be at least 0, not %" PRId64, max);
    if (target <= max) {
        *wins = true;
        return NIMBER_OK;
    }
    if (max > NIMBER_POOL_MAX_ITEMS)
        return nb_fail_limit(context, NIMBER_LIMIT_SIZE, "max may be at most %d, not %" PRId64,
                             NIMBER_POOL_MAX_ITEMS, max);
    nimber_game *game;
    NB_TRY(nb_pool_new(context, &(nimber_pool_spec){.count = (size_t)max, .target = target}, NULL,
                       &game));
    nimber_status status = first_player_wins(game, limits, wins);
    nimber_game_release(game);
    return status;
}
