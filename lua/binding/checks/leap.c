#include "binding/checks/leap.h"

enum {
    SHORTEST_LEAP = 64, /* moves: a walk can go so far */
    IN_A_ROW = 4,       /* times that a move must be legal at each end of a leap */
    MOST_LEAPS = 16,
    MOST_SINGLE_MOVES = 2,
    SPARE_OPTIONS = 32
};

#define UNBOUNDED (INT64_C(1) << 62)

/* The states that one move leads through, when each time it changes the same integers as much. */
typedef struct line {
    nb_twin *twin;
    nimber_bytes from, to;
    size_t most_options;
    nimber_status status; /* of the latest listing */
    nimber_buffer state, next, option;
} line;

/* How often the move can be made before an integer falls below 0, or 0 if it changes more than the
   integers. */
static int64_t length_of(nimber_bytes from, nimber_bytes to) {
    int64_t length = nb_same_bytes(from, to) ? 0 : UNBOUNDED, fall;
    for (nimber_token a, b; from.size > 0 || to.size > 0;) {
        if (!nimber_read(&from, &a) || !nimber_read(&to, &b) || a.type != b.type) return 0;
        if (a.type != NIMBER_INTEGER) {
            if (a.number != b.number) return 0;
            if (a.type == NIMBER_STRING && memcmp(a.text, b.text, (size_t)a.number) != 0) return 0;
        } else if (__builtin_sub_overflow(a.number, b.number, &fall)) {
            return 0;
        } else if (fall > 0 && a.number / fall < length) {
            length = a.number / fall;
        }
    }
    return length;
}

static bool state_after(const line *l, int64_t moves, nimber_buffer *out) {
    nb_buffer_reset(out);
    nimber_bytes from = l->from, to = l->to;
    for (nimber_token a, b; from.size > 0;) {
        const uint8_t *start = from.data;
        nimber_read(&from, &a);
        nimber_read(&to, &b);
        int64_t fall;
        if (a.type != NIMBER_INTEGER)
            nimber_buffer_append(out, start, (size_t)(from.data - start));
        else if (__builtin_mul_overflow(a.number - b.number, moves, &fall) ||
                 __builtin_sub_overflow(a.number, fall, &a.number))
            return false;
        else
            nimber_write_integer(out, a.number);
    }
    return out->status == NIMBER_OK && nimber_state_is_valid(nb_buffer_bytes(out));
}

/* An option that is a sum counts as its first part. */
static bool is_legal_after(line *l, int64_t moves) {
    if (nb_meter_is_stopped(l->twin->meter, l->status) || !state_after(l, moves, &l->state) ||
        !state_after(l, moves + 1, &l->next))
        return false;
    nb_listing options = {.rule = NB_RULE_MOVES, .most = l->most_options};
    l->status = nb_list(l->twin, nb_buffer_bytes(&l->state), &options);
    bool is_legal = false;
    for (size_t i = 0; i < options.moves.count && !is_legal; i++)
        is_legal = nb_key_of_part(options.moves.items[i].to, 0, &l->option) == NIMBER_OK &&
                   nb_same_bytes(nb_buffer_bytes(&l->option), nb_buffer_bytes(&l->next));
    nimber_moves_free(&options.moves);
    return is_legal;
}

static bool is_legal_in_a_row(line *l, int64_t first) {
    for (int64_t moves = first; moves < first + IN_A_ROW; moves++)
        if (!is_legal_after(l, moves)) return false;
    return true;
}

/* By doubling and then halving, so that the rule sees no state far beyond the end. 0 if the move
   seems to stay legal for ever. */
static int64_t find_end(line *l, int64_t length) {
    int64_t legal = IN_A_ROW, illegal = 2 * legal;
    while (illegal < length && is_legal_after(l, illegal)) {
        legal = illegal;
        illegal *= 2;
    }
    if (illegal >= UNBOUNDED) return 0;
    if (illegal > length) illegal = length;
    while (illegal - legal > 1) {
        int64_t middle = legal + (illegal - legal) / 2;
        *(is_legal_after(l, middle) ? &legal : &illegal) = middle;
    }
    return illegal;
}

/* Leaves the state in l->state. Most often the move is legal until an integer runs out. */
static bool leap_along(line *l, int64_t margin) {
    int64_t length = length_of(l->from, l->to);
    if (length - margin < SHORTEST_LEAP || !is_legal_in_a_row(l, 1)) return false;
    if (length == UNBOUNDED || !is_legal_in_a_row(l, length - margin)) {
        length = find_end(l, length);
        if (length - margin < SHORTEST_LEAP || !is_legal_in_a_row(l, length - margin)) return false;
    }
    return state_after(l, length - margin, &l->state);
}

static void swap(nimber_buffer *a, nimber_buffer *b) {
    nimber_buffer kept = *a;
    *a = *b;
    *b = kept;
}

/* Leaps from the state in `key` by the first move that allows it, or else just makes the first. */
static bool advance(line *l, nimber_buffer *key, int64_t margin) {
    nb_listing options = {.rule = NB_RULE_MOVES, .most = l->most_options};
    nimber_buffer to = {.context = key->context};
    bool has_leapt = false;
    l->from = nb_buffer_bytes(key);
    l->status = nb_list(l->twin, l->from, &options);
    for (size_t i = 0; i < options.moves.count && !has_leapt; i++) {
        if (nb_key_of_part(options.moves.items[i].to, 0, &to) != NIMBER_OK) break;
        l->to = nb_buffer_bytes(&to);
        has_leapt = leap_along(l, margin);
    }
    if (has_leapt)
        swap(key, &l->state);
    else if (options.moves.count > 0 &&
             nb_key_of_part(options.moves.items[0].to, 0, &to) == NIMBER_OK && to.size > 0)
        swap(key, &to);
    nimber_buffer_free(&to);
    nimber_moves_free(&options.moves);
    return has_leapt;
}

/* The first move of a game is often unlike the rest, so a few are made singly. */
nimber_status nb_leap(nb_twin *twin, nimber_buffer *key, int64_t margin, bool *has_leapt) {
    line l = {.twin = twin, .most_options = (size_t)(2 * margin) + SPARE_OPTIONS};
    l.state = l.next = l.option = (nimber_buffer){.context = key->context};
    int leaps = 0, single_moves = 0;
    while (leaps < MOST_LEAPS && single_moves < MOST_SINGLE_MOVES &&
           !nb_meter_is_stopped(twin->meter, l.status))
        advance(&l, key, margin) ? leaps++ : single_moves++;
    *has_leapt = leaps > 0;
    nimber_buffer_free(&l.state);
    nimber_buffer_free(&l.next);
    nimber_buffer_free(&l.option);
    return nb_stop_among(key->context, l.status);
}
