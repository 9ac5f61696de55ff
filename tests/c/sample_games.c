#include "sample_games.h"

#include "base/codec.h"

enum { START = -1 };

/* Consumes the game, if making it succeeded. */
static nimber_status position_in(nimber_status made, nimber_game *const *game, int64_t state,
                                 nimber_position **position) {
    NB_TRY(made);
    uint8_t bytes[NB_INTEGER_BYTES];
    nimber_status status =
        state == START
            ? nimber_position_start(*game, position)
            : nimber_position_new(*game, (nimber_bytes){bytes, nb_encode_integer(bytes, state)},
                                  position);
    nimber_game_release(*game);
    return status;
}

#define SAMPLE(name, state, constructor, ...)                                                      \
    static nimber_status name(nimber_context *context, nimber_position **position) {               \
        nimber_game *game = NULL;                                                                  \
        return position_in(constructor(context, __VA_ARGS__), &game, state, position);             \
    }

static int64_t number_of(nimber_bytes key) {
    int64_t number = 0;
    nb_state_integer(key, &number);
    return number;
}

/* Take 1 or 2, for as many points if `self` is not null. */
static nimber_status take(void *self, nimber_bytes key, nimber_call *call) {
    int64_t heap = number_of(key);
    for (int64_t amount = 1; amount <= 2 && amount <= heap; amount++) {
        uint8_t left = (uint8_t)(heap - amount);
        nimber_bytes part = {&left, 1};
        nimber_emit_option(call, &(nimber_option){&part, 1, .points = self ? amount : 0});
    }
    return NIMBER_OK;
}

static nimber_status take_or_return(void *self, nimber_bytes key, nimber_call *call) {
    if (number_of(key) % 4 == 2) nimber_emit_integer(call, number_of(key) + 2);
    return take(self, key, call);
}

static nimber_status end_at_one(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                                nimber_outcome *outcome) {
    (void)self;
    (void)call;
    *ended = number_of(key) == 1;
    *outcome = NIMBER_DRAW;
    return NIMBER_OK;
}

/* The state is two heaps, as the digits of a number, and a move takes 1 from either. */
static nimber_status take_from_digits(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    int64_t digits = number_of(key);
    if (digits % 10 > 0) nimber_emit_integer(call, digits - 1);
    if (digits >= 10) nimber_emit_integer(call, digits - 10);
    return NIMBER_OK;
}

static nimber_status sort_digits(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    int64_t digits = number_of(key), swapped = digits % 10 * 10 + digits / 10;
    nimber_emit_integer(call, swapped < digits ? swapped : digits);
    return NIMBER_OK;
}

static nimber_status split_digits(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    nimber_emit_integer(call, number_of(key) % 10);
    nimber_emit_integer(call, number_of(key) / 10);
    return NIMBER_OK;
}

#define RULES(...) (&(nimber_rules){.size = sizeof(nimber_rules), __VA_ARGS__})
#define POOL(...) (&(nimber_pool_spec){__VA_ARGS__})

SAMPLE(plain, 7, nimber_game_new, RULES(.moves = take), NULL, &game)
SAMPLE(scoring, 5, nimber_game_new, RULES(.flags = NIMBER_SCORING, .moves = take), context, &game)
SAMPLE(loopy, 7, nimber_game_new, RULES(.flags = NIMBER_LOOPY, .moves = take_or_return), NULL,
       &game)
SAMPLE(judged, 5, nimber_game_new, RULES(.moves = take, .result = end_at_one), NULL, &game)
SAMPLE(splitting, 32, nimber_game_new,
       RULES(.moves = take_from_digits, .normalize = sort_digits, .split = split_digits), NULL,
       &game)
SAMPLE(nim, 3, nimber_nim_new, &game)
SAMPLE(pool, START, nimber_pool_new, POOL(.count = 4, .target = 8), &game)
SAMPLE(pool_with_copies, START, nimber_pool_new,
       POOL(.count = 2, .copies = 3, .target = 6, .exact = true, .misere = true), &game)
SAMPLE(octal, 5, nimber_octal_new, "0.77", false, &game)
SAMPLE(misere_octal, 5, nimber_octal_new, "0.07", true, &game)
SAMPLE(subtraction, 7, nimber_subtraction_new,
       (&(nimber_subtraction_spec){.amounts = (int64_t[]){1, 3}, .count = 2}), &game)
SAMPLE(grundys_game, 6, nimber_grundys_game_new, &game)
SAMPLE(laskers_nim, 3, nimber_laskers_nim_new, &game)

/* Dominoes on a ring of five cells, and one move that needs less than it removes. */
static const int64_t ring[] = {1, 2, 3, 4, 5, 1};
static const nimber_placement_move dominoes[] = {
    {{ring, 2}, {ring, 2}},         {{ring + 1, 2}, {ring + 1, 2}}, {{ring + 2, 2}, {ring + 2, 2}},
    {{ring + 3, 2}, {ring + 3, 2}}, {{ring + 4, 2}, {ring + 4, 2}}, {{ring, 1}, {ring, 3}}};

SAMPLE(placement, START, nimber_placement_new,
       (&(nimber_placement_spec){.cells = 5, .moves = dominoes, .count = 6}), &game)

static nimber_status chomp(nimber_context *context, nimber_position **position) {
    static const uint8_t rows[] = {NB_TAG_SHORT_ARRAY + 2, 3, 2};
    nimber_game *game = NULL;
    NB_TRY(nimber_chomp_new(context, &game));
    nimber_status status = nimber_position_new(game, (nimber_bytes){rows, sizeof rows}, position);
    nimber_game_release(game);
    return status;
}

static nimber_status sum(nimber_context *context, nimber_position **position) {
    nimber_position *left = NULL, *right = NULL;
    nimber_status status = splitting(context, &left);
    if (status == NIMBER_OK) status = nim(context, &right);
    if (status == NIMBER_OK) status = nimber_position_add(left, right, position);
    nimber_position_release(left);
    nimber_position_release(right);
    return status;
}

static nimber_status misere_sum(nimber_context *context, nimber_position **position) {
    nimber_position *normal = NULL;
    NB_TRY(sum(context, &normal));
    nimber_status status = nimber_position_misere(normal, position);
    nimber_position_release(normal);
    return status;
}

#define ENTRY(name)                                                                                \
    { #name, name }

const sample_game sample_games[] = {ENTRY(plain),       ENTRY(scoring),
                                    ENTRY(loopy),       ENTRY(judged),
                                    ENTRY(splitting),   ENTRY(sum),
                                    ENTRY(misere_sum),  ENTRY(nim),
                                    ENTRY(pool),        ENTRY(pool_with_copies),
                                    ENTRY(octal),       ENTRY(misere_octal),
                                    ENTRY(subtraction), ENTRY(grundys_game),
                                    ENTRY(laskers_nim), ENTRY(placement),
                                    ENTRY(chomp),       {NULL, NULL}};

const sample_game *const first_family = &sample_games[7];
