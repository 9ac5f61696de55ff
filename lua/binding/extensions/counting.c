/* Counting Grundy values and the values of sums, and the product of nimbers. */
#include "binding/arguments.h"
#include "binding/game.h"
#include "binding/stopwatch.h"

int nb_open_counting(lua_State *L);

__extension__ typedef unsigned __int128 wide;

/* --- Histograms ------------------------------------------------------------------------------- */

typedef struct value_range {
    nimber_game *game;
    int64_t first, last;
    nimber_buffer *values;
} value_range;

static nimber_status values_job(void *data, const nimber_limits *limits) {
    const value_range *range = data;
    nb_buffer_reset(range->values);
    return nimber_values(range->game, range->first, range->last, limits, range->values);
}

/* Returns whether the value is new to the table. */
static bool add_count(lua_State *L, int counts, int64_t value, int64_t more) {
    bool is_new = lua_rawgeti(L, counts, value) == LUA_TNIL;
    lua_pushinteger(L, lua_tointeger(L, -1) + more);
    lua_rawseti(L, counts, value);
    lua_pop(L, 1);
    return is_new;
}

/* core.tally(game, first, last, counts, weight, limits): adds `weight` to counts[value] for each
   state, and returns how many values were new. */
static int tally(lua_State *L) {
    enum { GAME = 1, FIRST, LAST, COUNTS, WEIGHT, LIMITS, SMALL = 256 };
    lua_settop(L, LIMITS);
    luaL_checktype(L, COUNTS, LUA_TTABLE);
    int64_t weight = luaL_checkinteger(L, WEIGHT), small[SMALL] = {0}, added = 0;
    nb_lua_results *results = nb_lua_push_results(L);
    value_range range = {nb_lua_check_game(L, GAME), luaL_checkinteger(L, FIRST),
                         luaL_checkinteger(L, LAST), &results->buffer};
    nb_lua_run(L, LIMITS, values_job, &range);
    for (size_t i = 0; i < NB_COUNT(int64_t, results->buffer); i++) {
        int64_t value = NB_ITEMS(int64_t, results->buffer)[i];
        if (value < SMALL)
            small[value]++;
        else
            added += add_count(L, COUNTS, value, weight);
    }
    nb_lua_free_results(results);
    for (int value = 0; value < SMALL; value++)
        if (small[value] > 0) added += add_count(L, COUNTS, value, small[value] * weight);
    lua_pushinteger(L, added);
    return 1;
}

/* core.proves_periods(game): whether a theorem may prove its period. */
static int proves_periods(lua_State *L) {
    lua_pushboolean(L, nimber_game_rules(nb_lua_check_game(L, 1), &(void *){NULL})->period != NULL);
    return 1;
}

/* --- Sums ------------------------------------------------------------------------------------- */

/* A modulus is below 2^127, or is 0 for 2^128. */

static wide add(wide a, wide b, wide modulus) {
    return a + b >= modulus ? a + b - modulus : a + b;
}

static wide subtract(wide a, wide b, wide modulus) {
    return a < b ? a - b + modulus : a - b;
}

static wide multiply(wide a, wide b, wide modulus) {
    if (modulus == 0) return a * b;
    if (modulus >> 64 == 0) return a * b % modulus;
    enum { DIGIT = 32 }; /* a modulus here is below 2^95, so no step overflows */
    wide product = 0;
    for (int shift = 2 * DIGIT; shift >= 0; shift -= DIGIT)
        product = ((product << DIGIT) + a * (uint32_t)(b >> shift)) % modulus;
    return product;
}

static wide power(wide base, uint64_t exponent, wide modulus) {
    wide result = 1;
    for (; exponent > 0; exponent >>= 1, base = multiply(base, base, modulus))
        if (exponent & 1) result = multiply(result, base, modulus);
    return result;
}

typedef struct meter {
    lua_State *L;
    nimber_context *context;
    nb_stopwatch watch;
} meter;

static void spend(meter *work, size_t steps) {
    nimber_status status = nb_stopwatch_count(&work->watch, work->context, steps);
    if (status != NIMBER_OK) nb_lua_check(work->L, status);
}

/* core.check_time(started): raises if work that is no query, and began then, must stop. */
static int check_time(lua_State *L) {
    double seconds = nimber_now() - luaL_checknumber(L, 1);
    nb_lua_check(L, nimber_check_wait(nb_lua_host_of(L)->context, seconds));
    return 0;
}

/* The Walsh-Hadamard transform. It turns the counts of a sum into a product of the parts' counts,
   and done twice it multiplies by `size`. */
static void transform(meter *work, wide *counts, size_t size, wide modulus) {
    for (size_t bit = 1; bit < size; bit *= 2)
        for (size_t i = 0; i < size; i++) {
            if (i & bit) continue;
            spend(work, 1);
            wide low = counts[i], high = counts[i | bit];
            counts[i] = add(low, high, modulus);
            counts[i | bit] = subtract(low, high, modulus);
        }
}

static wide *push_zeros(lua_State *L, size_t count) {
    uint8_t *block = lua_newuserdatauv(L, (count + 1) * sizeof(wide), 0);
    return memset(block + -(uintptr_t)block % sizeof(wide), 0, count * sizeof(wide));
}

static void read_counts(lua_State *L, wide *counts, size_t size, wide modulus) {
    luaL_checktype(L, -1, LUA_TTABLE);
    for (size_t value = 0; value < size; value++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)value);
        wide count = (uint64_t)lua_tointeger(L, -1);
        counts[value] = modulus ? count % modulus : count;
    }
}

/* core.count_sums(histograms, bits, k, modulo, started): the counts for sums with k parts from each
   histogram, whose values are below 2^bits. Without `modulo` they must total less than
   2^(128 - bits), and it returns nil if one is no Lua integer. Working modulo size * modulo allows
   the last division by the size even where that has no inverse. */
static int count_sums(lua_State *L) {
    enum { HISTOGRAMS = 1, BITS, COPIES, MODULO, STARTED, MOST_BITS = 30, POWER_STEPS = 64 };
    luaL_checktype(L, HISTOGRAMS, LUA_TTABLE);
    lua_Integer bits = luaL_checkinteger(L, BITS);
    luaL_argcheck(L, bits >= 0 && bits <= MOST_BITS, BITS, "out of range");
    uint64_t copies = (uint64_t)luaL_checkinteger(L, COPIES);
    wide modulus = (wide)(uint64_t)luaL_optinteger(L, MODULO, 0) << bits;
    size_t size = (size_t)1 << bits;
    meter work = {L, nb_lua_host_of(L)->context, {.started = luaL_checknumber(L, STARTED)}};
    wide *sums = push_zeros(L, size), *part = push_zeros(L, size);
    for (size_t i = 0; i < size; i++) sums[i] = modulus != 1;
    for (lua_Integer n = 1; lua_rawgeti(L, HISTOGRAMS, n) != LUA_TNIL; n++, lua_pop(L, 1)) {
        read_counts(L, part, size, modulus);
        transform(&work, part, size, modulus);
        for (size_t i = 0; i < size; i++) {
            sums[i] = multiply(sums[i], power(part[i], copies, modulus), modulus);
            spend(&work, POWER_STEPS);
        }
    }
    transform(&work, sums, size, modulus);
    lua_createtable(L, (int)size - 1, 1);
    for (size_t i = 0; i < size; i++) {
        if (sums[i] >> bits > INT64_MAX) return 0;
        lua_pushinteger(L, (lua_Integer)(sums[i] >> bits));
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    return 1;
}

/* --- Nim multiplication ----------------------------------------------------------------------- */

/* Of numbers below F * F, where F = 2^half. As nimbers, F * F is F + F / 2. */
static uint64_t product_of(uint64_t a, uint64_t b, unsigned half) {
    if (a < 2 || b < 2) return a * b;
    uint64_t mask = (UINT64_C(1) << half) - 1;
    uint64_t low = product_of(a & mask, b & mask, half / 2);
    if ((a | b) <= mask) return low;
    uint64_t high = product_of(a >> half, b >> half, half / 2);
    uint64_t mixed = product_of((a ^ a >> half) & mask, (b ^ b >> half) & mask, half / 2);
    return (mixed ^ low) << half ^ low ^ product_of(high, (mask + 1) / 2, half / 2);
}

static int push_product(lua_State *L, int64_t a, int64_t b) {
    lua_pushinteger(L, (lua_Integer)product_of((uint64_t)a, (uint64_t)b, 32));
    return 1;
}

/* core.field_product(a, b): with all 64 bits, so a negative integer stands for a large nimber. */
static int field_product(lua_State *L) {
    return push_product(L, luaL_checkinteger(L, 1), luaL_checkinteger(L, 2));
}

/* nimber.nim_product(a, b) */
static int nim_product(lua_State *L) {
    lua_settop(L, 2);
    int64_t a = nb_lua_check_integer(L, 1, "a", 0), b = nb_lua_check_integer(L, 2, "b", 0);
    push_product(L, a, b);
    if (lua_tointeger(L, -1) < 0)
        nb_lua_check(L, nimber_report(nb_lua_host_of(L)->context, NIMBER_LIMIT, NIMBER_LIMIT_SIZE,
                                      "the nim product of %lld and %lld is past the limit of "
                                      "2^63 - 1",
                                      (long long)a, (long long)b));
    return 1;
}

int nb_open_counting(lua_State *L) {
    static const luaL_Reg functions[] = {{"tally", tally},
                                         {"proves_periods", proves_periods},
                                         {"count_sums", count_sums},
                                         {"check_time", check_time},
                                         {"field_product", field_product},
                                         {"nim_product", nim_product},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
