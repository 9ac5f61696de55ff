#include "binding/checks/turns.h"

enum { MOST_STATES = 200, MOST_OPTIONS = 256, MOST_FIELDS = 1024 };

/* --- Fields ----------------------------------------------------------------------------------- */

/* A scalar in a state. The last item of an array is also a field under another path, which stays
   the same when the array's length changes. */
typedef struct field {
    uint64_t path;
    nimber_bytes name; /* its key in a map, or else empty */
    int64_t index;     /* in an array, where 0 is the last */
    nimber_bytes value;
} field;

static nimber_bytes take_token(nimber_bytes *rest, nimber_token *token) {
    const uint8_t *start = rest->data;
    nimber_read(rest, token);
    return (nimber_bytes){start, (size_t)(rest->data - start)};
}

static field within(field outer, nimber_bytes name, int64_t index) {
    uint64_t steps[] = {outer.path, nimber_digest(name), (uint64_t)index};
    return (field){nimber_digest((nimber_bytes){(const uint8_t *)steps, sizeof steps}), name,
                   index};
}

static void add_fields(nimber_bytes *rest, field here, nimber_buffer *fields) {
    nimber_token token, key;
    here.value = take_token(rest, &token);
    if (token.type == NIMBER_OBJECT) take_token(rest, &token);
    if (token.type != NIMBER_ARRAY && token.type != NIMBER_MAP) {
        nimber_buffer_append(fields, &here, sizeof here);
        return;
    }
    for (int64_t i = 1; i <= token.number && NB_COUNT(field, *fields) < MOST_FIELDS; i++) {
        nimber_bytes name = token.type == NIMBER_MAP ? take_token(rest, &key) : (nimber_bytes){0};
        nimber_bytes last = *rest;
        add_fields(rest, within(here, name, name.size > 0 ? 0 : i), fields);
        if (name.size == 0 && i == token.number && !nb_has_fields(last))
            add_fields(&last, within(here, name, 0), fields);
    }
}

static void list_fields(nimber_bytes state, nimber_buffer *fields) {
    nb_buffer_reset(fields);
    if (nb_has_fields(state)) add_fields(&state, (field){0}, fields);
}

/* --- One suspect ------------------------------------------------------------------------------ */

typedef struct inquiry {
    nb_twin *twin;
    nimber_status status; /* of the latest listing */
    uint64_t path;
    nimber_bytes values[2];
    bool has_flipped[2]; /* away from each value */
    bool decides, is_cleared;
    nimber_buffer fields, part;
    nimber_buffer waiting, sizes; /* a stack of states */
    uint64_t seen[MOST_STATES];
    size_t seen_count;
} inquiry;

/* Empty if the state lacks the field. */
static nimber_bytes value_in(inquiry *q, nimber_bytes state) {
    list_fields(state, &q->fields);
    for (size_t i = 0; i < NB_COUNT(field, q->fields); i++)
        if (NB_ITEMS(field, q->fields)[i].path == q->path)
            return NB_ITEMS(field, q->fields)[i].value;
    return (nimber_bytes){0};
}

/* The bytes of a state before and after a value in it. */
static void cut_around(nimber_bytes state, nimber_bytes value, nimber_bytes around[2]) {
    around[0] = (nimber_bytes){state.data, (size_t)(value.data - state.data)};
    around[1] = (nimber_bytes){value.data + value.size, state.size - around[0].size - value.size};
}

static void put_aside(inquiry *q, nimber_bytes state) {
    nimber_buffer_append(&q->waiting, state.data, state.size);
    nimber_buffer_append(&q->sizes, &state.size, sizeof state.size);
}

/* Adds a part of an option to a digest that leaves the field out. */
static void note_part(inquiry *q, int side, bool is_followed, uint64_t *digest) {
    nimber_bytes part = nb_buffer_bytes(&q->part), value = value_in(q, part), around[2] = {part};
    if (value.size > 0) {
        q->has_flipped[side] = true;
        q->is_cleared |= !nb_same_bytes(value, q->values[!side]);
        cut_around(part, value, around);
        if (is_followed) put_aside(q, part);
    }
    uint64_t halves[] = {nimber_digest(around[0]), nimber_digest(around[1])};
    *digest += nimber_digest((nimber_bytes){(const uint8_t *)halves, sizeof halves});
}

/* False if the options could not all be listed. */
static bool digest_options(inquiry *q, nimber_bytes state, int side, bool is_followed,
                           uint64_t *digest) {
    nb_listing options = {.rule = NB_RULE_MOVES, .most = MOST_OPTIONS};
    q->status = nb_list(q->twin, state, &options);
    for (size_t i = 0; i < options.moves.count && !q->is_cleared; i++) {
        const nimber_position *to = options.moves.items[i].to;
        for (size_t j = 0; j < nimber_position_count(to); j++)
            if (nb_key_of_part(to, j, &q->part) == NIMBER_OK)
                note_part(q, side, is_followed, digest);
    }
    nimber_moves_free(&options.moves);
    return q->status == NIMBER_OK && !options.is_cut;
}

/* Compares the moves of a state with those of the same state with the field flipped. That one may
   be no state of the game, so what its moves do to the field clears nothing. */
static void examine(inquiry *q, nimber_bytes state, nimber_buffer *flipped) {
    nimber_bytes value = value_in(q, state), around[2];
    int side = nb_same_bytes(value, q->values[1]);
    uint64_t own = 0, other = 0;
    bool is_whole = digest_options(q, state, side, true, &own);
    if (q->is_cleared || !is_whole) return;
    cut_around(state, value, around);
    nb_buffer_reset(flipped);
    nimber_buffer_append(flipped, around[0].data, around[0].size);
    nimber_buffer_append(flipped, q->values[!side].data, q->values[!side].size);
    nimber_buffer_append(flipped, around[1].data, around[1].size);
    if (flipped->status != NIMBER_OK) return;
    bool had_flipped = q->has_flipped[!side];
    is_whole = digest_options(q, nb_buffer_bytes(flipped), !side, false, &other);
    if (q->is_cleared) q->has_flipped[!side] = had_flipped;
    q->decides |= is_whole && !q->is_cleared && own != other;
    q->is_cleared = false;
}

static bool is_new(inquiry *q, nimber_bytes state) {
    uint64_t digest = nimber_digest(state);
    for (size_t i = 0; i < q->seen_count; i++)
        if (q->seen[i] == digest) return false;
    q->seen[q->seen_count++] = digest;
    return true;
}

static bool is_turn(inquiry *q, nimber_bytes root) {
    nimber_buffer state = {.context = q->fields.context}, flipped = state;
    q->has_flipped[0] = q->has_flipped[1] = q->decides = q->is_cleared = false;
    q->waiting.size = q->sizes.size = q->seen_count = 0;
    put_aside(q, root);
    while (q->sizes.size > 0 && q->seen_count < MOST_STATES && !q->is_cleared &&
           q->waiting.status == NIMBER_OK && q->sizes.status == NIMBER_OK &&
           !nb_meter_is_stopped(q->twin->meter, q->status)) {
        size_t size = NB_ITEMS(size_t, q->sizes)[NB_COUNT(size_t, q->sizes) - 1];
        q->sizes.size -= sizeof size;
        q->waiting.size -= size;
        nb_buffer_reset(&state);
        nimber_buffer_append(&state, q->waiting.data + q->waiting.size, size);
        if (state.status == NIMBER_OK && is_new(q, nb_buffer_bytes(&state)))
            examine(q, nb_buffer_bytes(&state), &flipped);
    }
    nimber_buffer_free(&state);
    nimber_buffer_free(&flipped);
    return !q->is_cleared && q->decides && q->has_flipped[0] && q->has_flipped[1];
}

/* --- The suspects ----------------------------------------------------------------------------- */

static void describe(const inquiry *q, const field *turn, nimber_buffer *words) {
    if (turn->name.size > 0) {
        nimber_buffer_print(words, "its field ");
        nb_print_state(words, turn->name);
    } else if (turn->index > 0) {
        nimber_buffer_print(words, "its item %lld", (long long)turn->index);
    } else {
        nimber_buffer_print(words, "its last item");
    }
    nimber_buffer_print(words, " flips between ");
    nb_print_state(words, q->values[0]);
    nimber_buffer_print(words, " and ");
    nb_print_state(words, q->values[1]);
}

/* The suspects are the fields that one move changes. */
static void try_fields(inquiry *q, nimber_bytes root, nimber_bytes option, nimber_buffer *words) {
    nimber_buffer suspects = {.context = words->context};
    list_fields(root, &suspects);
    for (size_t i = 0; i < NB_COUNT(field, suspects) && words->size == 0; i++) {
        const field *suspect = &NB_ITEMS(field, suspects)[i];
        q->path = suspect->path;
        q->values[0] = suspect->value;
        q->values[1] = value_in(q, option);
        if (q->values[1].size > 0 && !nb_same_bytes(q->values[0], q->values[1]) && is_turn(q, root))
            describe(q, suspect, words);
    }
    nimber_buffer_free(&suspects);
}

nimber_status nb_find_turn(nb_twin *twin, nimber_bytes key, nimber_buffer *words) {
    nimber_buffer option = {.context = words->context};
    inquiry q = {.twin = twin};
    q.fields = q.part = q.waiting = q.sizes = option;
    nb_listing options = {.rule = NB_RULE_MOVES, .most = MOST_OPTIONS};
    q.status = nb_list(twin, key, &options);
    for (size_t i = 0; i < options.moves.count && option.size == 0; i++)
        nb_key_of_part(options.moves.items[i].to, 0, &option);
    nimber_moves_free(&options.moves);
    try_fields(&q, key, nb_buffer_bytes(&option), words);
    nimber_buffer *buffers[] = {&option, &q.fields, &q.part, &q.waiting, &q.sizes};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) nimber_buffer_free(buffers[i]);
    return nb_stop_among(words->context, q.status);
}
