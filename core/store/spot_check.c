#include "store/spot_check.h"

#include "base/digest.h"
#include "rules/stack.h"
#include "store/topics.h"

/* Books hold the digests, so these numbers and the steps below are part of their format. */
enum { MOST_STEPS = 16, MOST_OPTIONS = 2000, MOST_OPTIONS_AT_ONCE = 20000 };
enum { MARK_ENDED = 1, MARK_TOO_WIDE, MARK_FAILED };

enum { SHOWN_BYTES = 80 };

typedef struct playout {
    nimber_call call;
    nb_query *query;
    nimber_game *game;
    uint64_t digest;
    uint64_t total;     /* of the digests of the options of `key` */
    uint64_t next_rank; /* play goes on in the part of an option that ranks highest */
    size_t options;
    nb_stack stack;
    nimber_buffer key, next, list, state;
} playout;

static uint64_t digest_key(playout *p, uint64_t digest, nimber_bytes key) {
    nb_buffer_reset(&p->state);
    nb_state_of_key(p->game, key, &p->state);
    nb_call_failed(&p->call, p->state.status);
    nb_call_failed(&p->call, nb_require_plain(p->game, key));
    return nb_digest_field(digest, nb_buffer_bytes(&p->state));
}

static void consider(playout *p, nimber_bytes part, uint64_t rank) {
    if (part.size == 0 || (p->next.size > 0 && rank <= p->next_rank)) return;
    p->next_rank = rank;
    p->next.size = 0;
    nimber_buffer_append(&p->next, part.data, part.size);
    nb_call_failed(&p->call, p->next.status);
}

static bool receive(nimber_call *call, const nimber_option *option) {
    playout *p = (playout *)call;
    uint64_t parts = 0;
    for (size_t i = 0; i < option->count; i++) {
        if (option->parts[i].size == 0) continue;
        uint64_t digest = digest_key(p, p->digest, option->parts[i]);
        consider(p, option->parts[i], digest);
        parts += digest;
    }
    parts += option->again;
    p->total += nb_digest_number(nb_digest_number(p->digest, parts), (uint64_t)option->points);
    return ++p->options > MOST_OPTIONS_AT_ONCE || call->status != NIMBER_OK;
}

static nimber_status digest_split(playout *p, nimber_bytes key) {
    if (!p->game->rules.split) return NIMBER_OK;
    nb_buffer_reset(&p->list);
    NB_TRY(nb_append_parts(&p->stack, (nb_part){p->game, key}, &p->list));
    nb_members members = {&p->game, 1};
    nimber_bytes rest = nb_buffer_bytes(&p->list);
    uint64_t parts = 0;
    for (nb_part part; nb_parts_next(&members, &rest, &part);)
        parts += digest_key(p, p->digest, part.key);
    p->digest = nb_digest_number(p->digest, parts);
    return p->call.status;
}

/* Asks about p->key as a search would. Leaves p->next empty where play stops. */
static nimber_status step(playout *p) {
    nimber_bytes key = nb_buffer_bytes(&p->key);
    p->call = nb_call_of(p->game, p->query);
    p->call.receive = receive;
    p->total = p->next.size = 0;
    NB_TRY(nb_representative(&p->stack, p->game, &key));
    p->digest = digest_key(p, p->digest, key);
    if (key.size == 0 || p->call.status != NIMBER_OK) return p->call.status;
    bool ended;
    nimber_outcome outcome;
    NB_TRY(nb_ask_result(p->query, p->game, key, &ended, &outcome));
    if (ended) {
        p->digest = nb_digest_byte(nb_digest_byte(p->digest, MARK_ENDED), (uint8_t)outcome);
        return NIMBER_OK;
    }
    NB_TRY(digest_split(p, key));
    NB_TRY(nb_ask_moves(&p->call, key));
    bool is_cut = p->options > MOST_OPTIONS_AT_ONCE;
    p->digest = nb_digest_number(p->digest, is_cut ? MARK_TOO_WIDE : p->total);
    return NIMBER_OK;
}

static nimber_status play_out(nb_query *query, nb_part start, int64_t *digest) {
    playout p = {.query = query, .game = start.game, .digest = NB_DIGEST_START};
    p.stack = nb_stack_new(query);
    p.key = p.next = p.list = p.state = (nimber_buffer){query->context};
    nimber_buffer_append(&p.next, start.key.data, start.key.size);
    nimber_status status = p.next.status;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        if (status != NIMBER_OK || p.next.size == 0 || p.options > MOST_OPTIONS) break;
        nimber_buffer previous = p.key;
        p.key = p.next;
        p.next = previous;
        status = step(&p);
    }
    /* A search might never have met the position at which the rules fail. */
    if (status == NIMBER_RULE || status == NIMBER_STATE) {
        p.digest = nb_digest_byte(p.digest, MARK_FAILED);
        status = NIMBER_OK;
    }
    *digest = (int64_t)(p.digest >> 1);
    nimber_buffer *buffers[] = {&p.key, &p.next, &p.list, &p.state};
    nb_stack_free(&p.stack);
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) nimber_buffer_free(buffers[i]);
    return status;
}

nimber_status nb_save_spot_check(nb_query *query, nb_part part) {
    nimber_buffer state = {query->context}, value = {query->context};
    int64_t digest = 0;
    bool storable = nb_storable_state(part.game, part.key, &state);
    nimber_status status = storable ? play_out(query, part, &digest) : state.status;
    nimber_write_integer(&value, digest);
    if (storable && status == NIMBER_OK)
        status = nb_save_record(part.game, NB_SPOT_CHECK_TOPIC, &state, &value);
    nimber_buffer_free(&state);
    nimber_buffer_free(&value);
    return status;
}

static nimber_status report_change(const nimber_game *game, nimber_bytes state) {
    nimber_buffer text = {game->context};
    nimber_state_print(&text, state, SHOWN_BYTES);
    nb_fail(game->context, NIMBER_STORAGE,
            "the rules of %s are not those that its stored facts came from: play from %s goes "
            "differently now. Give the game a new version",
            nimber_game_title(game), nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return NIMBER_STORAGE;
}

nimber_status nb_make_spot_check(nb_query *query, nimber_game *game, const nimber_record *record) {
    nimber_buffer key = {query->context};
    int64_t live = -1, stored;
    nimber_status status = nimber_game_key(game, record->key, &key);
    if (status == NIMBER_OK)
        status = play_out(query, (nb_part){game, nb_buffer_bytes(&key)}, &live);
    nimber_buffer_free(&key);
    if (status != NIMBER_STATE) NB_TRY(status);
    if (nb_state_integer(record->value, &stored) && stored == live) return NIMBER_OK;
    return report_change(game, record->key);
}
