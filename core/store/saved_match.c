/* The history in a saved match is these encoded values for each move:

       its label's encoding, as a string    its part from 1, or 0 outside a sum    its effect

   The effect is a digest of the move's points, its `again` and the states that it leaves. It tells
   apart moves that share a label, and shows when the rules have changed. */
#include "base/codec.h"
#include "base/digest.h"
#include "base/query.h"
#include "queries/match/match.h"
#include "rules/position.h"
#include "store/saved_position.h"

/* Its encoding means nothing to another process. */
static nimber_status require_no_object(nimber_context *context, nimber_bytes state) {
    if (!nimber_state_has_object(state)) return NIMBER_OK;
    return nb_fail(context, NIMBER_STORAGE,
                   "a move of the match holds a table with a metatable, which cannot be stored");
}

static nimber_status effect_of(const nimber_position *from, const nimber_move *move,
                               int64_t *effect) {
    size_t first = move->part == NIMBER_ANY_PART ? 0 : move->part;
    size_t count = nimber_position_count(move->to) + 1 - nimber_position_count(from);
    uint64_t digest = nb_digest_number(NB_DIGEST_START, (uint64_t)move->points);
    digest = nb_digest_byte(digest, move->again);
    nimber_buffer state = {.context = nb_position_context(from)};
    nimber_status status = require_no_object(state.context, move->label);
    for (size_t i = first; i < first + count && status == NIMBER_OK; i++) {
        nb_part part = nb_position_at(move->to, i);
        nb_buffer_reset(&state);
        nb_state_of_key(part.game, part.key, &state);
        nimber_bytes bytes = nimber_buffer_bytes(&state);
        digest = nb_digest_field(digest, bytes);
        status = state.status == NIMBER_OK ? require_no_object(state.context, bytes) : state.status;
    }
    *effect = (int64_t)(digest >> 1);
    nimber_buffer_free(&state);
    return status;
}

/* --- Saving ----------------------------------------------------------------------------------- */

static nimber_status write_history(const nimber_match *match, nb_query *query, nimber_buffer *out) {
    const nimber_position *from = nimber_match_start(match);
    for (size_t i = 0; i < nimber_match_length(match); i++) {
        const nimber_move *move = nimber_match_move(match, i);
        int64_t effect;
        NB_TRY(nb_poll(query));
        NB_TRY(effect_of(from, move, &effect));
        nimber_write_string(out, (const char *)move->label.data, move->label.size);
        nimber_write_integer(out, move->part == NIMBER_ANY_PART ? 0 : (int64_t)move->part + 1);
        nimber_write_integer(out, effect);
        from = move->to;
    }
    return out->status;
}

nimber_status nimber_match_save_with_notes(const nimber_match *match, const nimber_bytes *notes,
                                           size_t count, nimber_buffer *text) {
    const nimber_position *start = nimber_match_start(match);
    nimber_buffer history = {.context = nb_position_context(start)};
    NB_REQUIRE(history.context, text);
    nb_query query;
    nb_begin_saving(&query, history.context);
    nimber_status status = write_history(match, &query, &history);
    nb_query_end(&query);
    nimber_bytes bytes = nb_buffer_bytes(&history);
    if (status == NIMBER_OK) status = nb_save_position(start, &bytes, notes, count, text);
    nimber_buffer_free(&history);
    return status;
}

nimber_status nimber_match_save(const nimber_match *match, nimber_buffer *text) {
    return nimber_match_save_with_notes(match, NULL, 0, text);
}

/* --- Loading ---------------------------------------------------------------------------------- */

typedef struct saved_move {
    const nimber_position *from;
    int64_t effect;
} saved_move;

static nimber_status has_effect(const void *data, const nimber_move *move, bool *fits) {
    const saved_move *saved = data;
    int64_t effect;
    NB_TRY(effect_of(saved->from, move, &effect));
    *fits = effect == saved->effect;
    return NIMBER_OK;
}

static nimber_status replay_move(nimber_match *match, nimber_bytes *rest) {
    saved_move saved = {.from = nimber_match_position(match)};
    nimber_context *context = nb_position_context(saved.from);
    nimber_token label;
    int64_t part;
    if (!nimber_read(rest, &label) || label.type != NIMBER_STRING ||
        !nb_read_integer(rest, &part) || part < 0 || part > NIMBER_MAX_PARTS ||
        !nb_read_integer(rest, &saved.effect))
        return nb_fail(context, NIMBER_ARGUMENT, "the saved match is damaged or cut short");
    nimber_choice choice = {.label = {(const uint8_t *)label.text, (size_t)label.number},
                            .part = part == 0 ? NIMBER_ANY_PART : (size_t)part - 1};
    nimber_status status =
        nb_match_play(match, &(nb_wanted){choice, has_effect, &saved, true}, NULL);
    if (status != NIMBER_ARGUMENT) return status;
    return nb_fail(context, NIMBER_ARGUMENT,
                   "the match was saved under other rules: its move %zu is no longer legal, or "
                   "has another effect",
                   nimber_match_length(match) + 1);
}

/* Each move is a query of its own, so the time limit is kept for all of them here. */
static nimber_status replay(nimber_match *match, nimber_context *context, nimber_bytes history) {
    for (double started = nimber_now(); history.size > 0;) {
        NB_TRY(nimber_check_wait(context, nimber_now() - started));
        NB_TRY(replay_move(match, &history));
    }
    return NIMBER_OK;
}

nimber_status nimber_match_load(nimber_context *context, nimber_bytes text,
                                nimber_game *const *games, size_t count, nimber_match **match) {
    NB_REQUIRE(context, match);
    nimber_buffer history = {.context = context};
    nimber_position *start = NULL;
    nimber_match *made = NULL;
    nimber_status status = nb_load_position(context, text, games, count, &history, &start);
    if (status == NIMBER_OK) status = nimber_match_new(start, NULL, &made);
    if (status == NIMBER_OK) status = replay(made, context, nb_buffer_bytes(&history));
    nimber_buffer_free(&history);
    nimber_position_release(start);
    if (status == NIMBER_OK)
        *match = made;
    else
        nimber_match_free(made);
    return status;
}
