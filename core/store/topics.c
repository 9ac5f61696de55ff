#include "store/topics.h"

#include <stdio.h>

#include "memo/memos.h"
#include "rules/ask.h"
#include "store/kinds.h"

#define SUM_PREFIX "sum "
#define MISERE_PREFIX "misere "
#define RUN_TOPIC "grundy run"

enum { TOPIC_SIZE = 32, SHOWN_BYTES = 80 };

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* --- Saving --------------------------------------------------------------------------------- */

nimber_status nb_store_failure(const nimber_game *game, nimber_status status) {
    if (status == NIMBER_OK) return NIMBER_OK;
    char reason[NIMBER_MESSAGE_SIZE] = "the store failed";
    if (game->store.explain) game->store.explain(game->store.data, reason, sizeof reason);
    /* A wait for the store may have run into the time limit, or have been interrupted. */
    if (status == NIMBER_LIMIT)
        return nb_fail_limit(game->context, NIMBER_LIMIT_SECONDS, "%s", reason);
    return nb_fail(game->context, status == NIMBER_CANCELLED ? status : NIMBER_STORAGE, "%s",
                   reason);
}

nimber_status nb_save_record(const nimber_game *game, const char *topic, const nimber_buffer *key,
                             const nimber_buffer *value) {
    NB_TRY(key->status);
    NB_TRY(value->status);
    nimber_record record = {topic, nb_buffer_bytes(key), nb_buffer_bytes(value)};
    /* A state at the codec's limits is past them once it is wrapped in an array. */
    if (!nimber_state_is_valid(record.key)) return NIMBER_OK;
    return nb_store_failure(game, game->store.save(game->store.data, &record));
}

nimber_status nb_require_plain(const nimber_game *game, nimber_bytes key) {
    if (game->rules.state_of_key || !nimber_state_has_object(key) || !nimber_state_is_valid(key))
        return NIMBER_OK;
    return nb_fail(game->context, NIMBER_STORAGE,
                   "a state of %s has a metatable, which cannot be stored. To save positions or to "
                   "use a book, keep plain tables as states and set their metatables in the rules",
                   nimber_game_title(game));
}

bool nb_storable_state(const nimber_game *game, nimber_bytes key, nimber_buffer *state) {
    size_t start = state->size;
    nb_state_of_key(game, key, state);
    if (key.size == 0 || state->status != NIMBER_OK) return false;
    nimber_bytes written = {state->data + start, state->size - start};
    if (!game->rules.key_of_state) return nimber_state_is_valid(written);
    nimber_buffer again = {.context = game->context};
    bool returns = nimber_game_key(game, written, &again) == NIMBER_OK &&
                   nb_bytes_equal(nb_buffer_bytes(&again), key);
    nimber_buffer_free(&again);
    return returns;
}

/* Saves the claims about one position. */
typedef struct writing {
    nb_claims claims;
    const nimber_game *game;
    bool is_sum, misere;
    nimber_buffer state;
} writing;

static nimber_status save_claim(nb_claims *claims, const nb_claim *claim) {
    const writing *w = (writing *)claims;
    char topic[TOPIC_SIZE];
    snprintf(topic, sizeof topic, "%s%s%s", w->is_sum ? SUM_PREFIX : "",
             w->misere ? MISERE_PREFIX : "", claim->topic);
    if (!starts_with(claim->topic, NB_NUMBERED_PREFIX))
        return nb_save_record(w->game, topic, &w->state, &claims->value);
    nimber_buffer pair = {w->game->context};
    nimber_write_array(&pair, 2);
    nimber_buffer_append(&pair, w->state.data, w->state.size);
    nimber_write_integer(&pair, claim->number);
    nimber_status status = nb_save_record(w->game, topic, &pair, &claims->value);
    nimber_buffer_free(&pair);
    return status;
}

static writing writing_for(const nimber_game *game, const nb_kind *kind, bool is_sum) {
    return (writing){
        {{game->context}, NIMBER_OK, save_claim}, game, is_sum, kind->misere, {game->context}};
}

static nimber_status finish_writing(writing *w) {
    nimber_status status = w->state.status != NIMBER_OK ? w->state.status : w->claims.status;
    nimber_buffer_free(&w->state);
    nimber_buffer_free(&w->claims.value);
    return status;
}

static bool storable_sum(const nimber_game *game, const nb_members *members, nimber_bytes sum,
                         nimber_buffer *states) {
    size_t count = 0;
    nb_part part;
    for (nimber_bytes rest = sum; nb_parts_next(members, &rest, &part); count++)
        if (part.game != game) return false;
    nimber_write_array(states, count);
    while (nb_parts_next(members, &sum, &part))
        if (!nb_storable_state(game, part.key, states)) return false;
    return true;
}

nimber_status nb_save_fact(const nb_finding *finding) {
    nb_part at = finding->position;
    writing w = writing_for(at.game, finding->kind, finding->members != NULL);
    if (w.is_sum ? storable_sum(at.game, finding->members, at.key, &w.state)
                 : nb_storable_state(at.game, at.key, &w.state))
        nb_stored_kind_of(finding->kind)->claim(finding->kind, finding->fact, &w.claims);
    return finish_writing(&w);
}

nimber_status nb_save_run(const nimber_game *game, const nb_run *run) {
    NB_TRY(run->values.status);
    writing w = writing_for(game, run->kind, false);
    nimber_write_array(&w.state, 2);
    nimber_write_integer(&w.state, run->first);
    nimber_write_integer(&w.state, run->first + (int64_t)(run->count - 1));
    nimber_write_array(&w.claims.value, run->count);
    nimber_buffer_append(&w.claims.value, run->values.data, run->values.size);
    nb_make_claim(&w.claims, RUN_TOPIC, 0);
    return finish_writing(&w);
}

/* --- Restoring ------------------------------------------------------------------------------ */

static bool skip_prefix(const char **text, const char *prefix) {
    bool found = starts_with(*text, prefix);
    if (found) *text += strlen(prefix);
    return found;
}

static bool reads_topic(const nb_stored_kind *stored, const char *topic) {
    const char *const *own = stored->topics;
    while (*own && strcmp(*own, topic) != 0) own++;
    return *own != NULL;
}

static bool is_of_a_kind(const char *topic) {
    const nb_stored_kind *stored = nb_stored_kinds;
    while (stored->kind && !reads_topic(stored, topic)) stored++;
    return stored->kind != NULL;
}

bool nb_is_engine_topic(const char *topic) {
    return starts_with(topic, SUM_PREFIX) || starts_with(topic, MISERE_PREFIX) ||
           is_of_a_kind(topic) || strcmp(topic, RUN_TOPIC) == 0 ||
           strcmp(topic, NB_SPOT_CHECK_TOPIC) == 0 || strcmp(topic, NIMBER_MEMO_TOPIC) == 0;
}

typedef struct reading {
    nimber_game *game;
    const nimber_record *record;
    bool is_sum, misere, is_run;
    nimber_buffer key, sum;
} reading;

static nimber_status refuse(const reading *r, const char *fault) {
    nimber_buffer key = {r->game->context};
    nimber_state_print(&key, r->record->key, SHOWN_BYTES);
    nb_fail(key.context, NIMBER_STORAGE, "the stored \"%s\" of %s in %s %s", r->record->topic,
            nimber_buffer_text(&key), nimber_game_title(r->game), fault);
    nimber_buffer_free(&key);
    return NIMBER_STORAGE;
}

static nimber_status malformed(const reading *r) {
    return refuse(r, "is malformed");
}

/* Takes a whole value off the front of a valid state. */
static nimber_bytes take_value(nimber_bytes *rest) {
    const uint8_t *start = rest->data;
    nimber_token token;
    for (int64_t left = 1; left > 0 && nimber_read(rest, &token); left--)
        if (token.type == NIMBER_OBJECT)
            left++;
        else if (token.type >= NIMBER_ARRAY)
            left += token.number * (token.type == NIMBER_MAP ? 2 : 1);
    return (nimber_bytes){start, (size_t)(rest->data - start)};
}

static nimber_status read_key(reading *r, nimber_bytes state) {
    if (nimber_state_has_object(state)) return malformed(r);
    nb_buffer_reset(&r->key);
    nimber_status status = nimber_game_key(r->game, state, &r->key);
    bool is_wrong = status == NIMBER_OK ? r->key.size == 0 : status == NIMBER_STATE;
    return is_wrong ? malformed(r) : status;
}

static nimber_status read_sum(reading *r, nimber_bytes states) {
    if (nb_read_array(&states) < 2) return malformed(r);
    while (states.size > 0) {
        NB_TRY(read_key(r, take_value(&states)));
        nb_parts_append(&r->sum, r->game, nb_buffer_bytes(&r->key));
    }
    return r->sum.status;
}

static nimber_status add_to(reading *r, const nb_kind *kind, nb_subject subject, uint64_t fact) {
    nimber_bytes key = nb_buffer_bytes(r->is_sum ? &r->sum : &r->key);
    nb_memo *memo = nb_memo_of(r->game, kind, subject);
    if (!memo) return NIMBER_LIMIT;
    if (!kind->join(kind, nb_memo_find(memo, key), &fact))
        return refuse(r, "contradicts another fact about that position");
    return nb_memo_set(memo, key, fact);
}

static nimber_status learn(reading *r, nimber_bytes state, const nb_claim *claim) {
    const nb_kind *kind = NULL;
    uint64_t fact = 0;
    for (const nb_stored_kind *stored = nb_stored_kinds; fact == 0; stored++) {
        if (!(kind = stored->kind)) return malformed(r);
        bool is_offered = kind->misere == r->misere && reads_topic(stored, claim->topic);
        if (is_offered && !stored->read_claim(kind, r->game, claim, &fact)) return malformed(r);
    }
    NB_TRY(r->is_sum ? read_sum(r, state) : read_key(r, state));
    if (r->is_sum) return add_to(r, kind, NB_OF_SUMS, fact);
    if (!r->is_run) NB_TRY(add_to(r, kind, NB_OF_STORED, fact));
    return add_to(r, kind, NB_OF_KEYS, fact);
}

static nimber_status learn_run(reading *r, nimber_bytes ends, nimber_bytes values) {
    int64_t first, last, count = nb_read_array(&values);
    if (r->is_sum || nb_read_array(&ends) != 2 || !nb_read_natural(&ends, &first) ||
        !nb_read_natural(&ends, &last) || last - first != count - 1)
        return malformed(r);
    for (int64_t i = 0; i < count; i++) {
        uint8_t state[NB_INTEGER_BYTES];
        NB_TRY(learn(r, (nimber_bytes){state, nb_encode_integer(state, first + i)},
                     &(nb_claim){"grundy", 0, take_value(&values)}));
    }
    return NIMBER_OK;
}

static nimber_status learn_record(reading *r, const char *topic) {
    nimber_bytes key = r->record->key, state = key;
    nb_claim claim = {topic, 0, r->record->value};
    if (r->is_run) return learn_run(r, key, claim.value);
    if (!is_of_a_kind(topic)) return NIMBER_OK;
    if (starts_with(topic, NB_NUMBERED_PREFIX)) {
        if (nb_read_array(&key) != 2) return malformed(r);
        state = take_value(&key);
        if (!nb_read_natural(&key, &claim.number)) return malformed(r);
    }
    return learn(r, state, &claim);
}

nimber_status nb_restore_record(nimber_game *game, const nimber_record *record) {
    const char *topic = record->topic;
    reading r = {game, record, .key.context = game->context, .sum.context = game->context};
    r.is_sum = skip_prefix(&topic, SUM_PREFIX);
    r.misere = skip_prefix(&topic, MISERE_PREFIX);
    r.is_run = strcmp(topic, RUN_TOPIC) == 0;
    nimber_status status = learn_record(&r, topic);
    nimber_buffer_free(&r.key);
    nimber_buffer_free(&r.sum);
    return status;
}
