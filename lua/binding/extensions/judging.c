/* For nimber.check: the comparisons that the checks which run unasked make too. */
#include "binding/arguments.h"
#include "binding/checks/judge.h"
#include "binding/position.h"

int nb_open_judging(lua_State *L);

enum { LIMITS = 3 };

typedef struct request {
    const nimber_position *pair[2]; /* by the plain rules, and by those that are judged */
    nimber_buffer *counterexample;
} request;

static nimber_status judge_job(void *data, const nimber_limits *limits) {
    const request *asked = data;
    const nimber_game *game = nimber_position_game(asked->pair[1]);
    nb_twin twin;
    NB_TRY(nb_twin_open(&twin, game, NULL, limits));
    nb_judge judge = {.twin = &twin,
                      .oracle = {nimber_position_game(asked->pair[0]), NULL, *limits},
                      .counterexample = *asked->counterexample};
    unsigned tests = nb_measures_of_game(game) | NB_CLOSED_FORMS;
    /* A Grundy value tells the outcome too, and makes the clearer counterexample. */
    if (nimber_game_flags(game) & NIMBER_DIRECT_VALUES) tests ^= NB_CLAIMED_OUTCOME;
    nimber_buffer key = {.context = nimber_game_context(game)};
    nimber_status status = nb_key_of_part(asked->pair[1], 0, &key);
    if (status == NIMBER_OK) status = nb_judge_state(&judge, nb_buffer_bytes(&key), tests);
    *asked->counterexample = judge.counterexample;
    nimber_buffer_free(&key);
    nb_twin_close(&twin);
    return status;
}

static nimber_status compare_job(void *data, const nimber_limits *limits) {
    const request *asked = data;
    nimber_buffer *text = asked->counterexample;
    unsigned measure, measures = nb_measures_of_game(nimber_position_game(asked->pair[0]));
    int64_t values[2];
    NB_TRY(nb_first_difference(&(nb_oracle){.limits = *limits}, asked->pair, measures, &measure,
                               values));
    if (measure == 0) return NIMBER_OK;
    nimber_buffer_print(text, "by its moves, the %s of ", nb_measure_noun(measure));
    nb_print_parts(text, asked->pair[0]);
    nimber_buffer_print(text, " is ");
    nb_print_value(text, measure, values[0]);
    nimber_buffer_print(text, ", but the game answers ");
    nb_print_value(text, measure, values[1]);
    return text->status;
}

static int push_counterexample(lua_State *L, nb_lua_job job) {
    lua_settop(L, LIMITS);
    request asked = {{nb_lua_check_position(L, 1), nb_lua_check_position(L, 2)}};
    nb_lua_results *results = nb_lua_push_results(L);
    asked.counterexample = &results->buffer;
    nb_lua_run(L, LIMITS, job, &asked);
    bool is_found = results->buffer.size > 0;
    if (is_found) lua_pushlstring(L, (const char *)results->buffer.data, results->buffer.size);
    nb_lua_free_results(results);
    return is_found;
}

/* core.judge(plain, position [, limits]) -> what the reductions and closed forms of the position's
   game get wrong there, if anything. `plain` is the same state in a game without them. */
static int judge(lua_State *L) {
    return push_counterexample(L, judge_job);
}

/* core.compare_answers(plain, position [, limits]) -> a value on which they differ, in words */
static int compare_answers(lua_State *L) {
    return push_counterexample(L, compare_job);
}

int nb_open_judging(lua_State *L) {
    luaL_setfuncs(
        L, (luaL_Reg[]){{"judge", judge}, {"compare_answers", compare_answers}, {NULL, NULL}}, 0);
    return 0;
}
