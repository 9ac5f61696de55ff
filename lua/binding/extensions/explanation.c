/* p:explanation(limits): what p:explain() says, as a table. */
#include "binding/methods/moves.h"
#include "binding/methods/queries.h"
#include "binding/position.h"

#define HOLDER_TYPE "nimber.explanation"

int nb_open_explanation(lua_State *L);

typedef struct request {
    const nimber_position *position;
    nimber_explanation *found;
} request;

static nimber_status explanation_job(void *data, const nimber_limits *limits) {
    const request *asked = data;
    return nimber_explanation_of(asked->position, limits, asked->found);
}

/* Gives the table on top of the stack its outcome, and its value under the name of the query that
   finds it. */
static void set_worth(lua_State *L, nimber_measure measure, nimber_outcome outcome, int64_t value) {
    static const char *const names[] = {[NIMBER_BY_GRUNDY] = "grundy",
                                        [NIMBER_BY_SCORE] = "score",
                                        [NIMBER_BY_REMOTENESS] = "remoteness"};
    nb_lua_push_outcome(L, outcome);
    lua_setfield(L, -2, "outcome");
    if (!names[measure] || (measure == NIMBER_BY_REMOTENESS && outcome == NIMBER_DRAW)) return;
    lua_pushinteger(L, value);
    lua_setfield(L, -2, names[measure]);
}

static void push_moves(lua_State *L, const nimber_explanation *found) {
    const nimber_appraisal *worths = NB_ITEMS(nimber_appraisal, found->appraisals);
    lua_newtable(L);
    for (size_t i = 0; i < found->moves.count; i++) {
        nb_lua_push_move(L, &found->moves.items[i]);
        set_worth(L, found->measure, worths[i].outcome, worths[i].value);
        lua_pushstring(L, worths[i].reason);
        lua_setfield(L, -2, "reason");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int explanation(lua_State *L) {
    lua_settop(L, 2);
    const nimber_position *position = nb_lua_check_position(L, 1);
    nimber_explanation *found = lua_newuserdatauv(L, sizeof *found, 0);
    *found = (nimber_explanation){0};
    luaL_setmetatable(L, HOLDER_TYPE);
    nb_lua_run(L, 2, explanation_job, &(request){position, found});
    lua_newtable(L);
    set_worth(L, found->measure, found->outcome, found->value);
    push_moves(L, found);
    lua_setfield(L, -2, "moves");
    lua_pushlstring(L, (const char *)found->conclusion.data, found->conclusion.size);
    lua_setfield(L, -2, "conclusion");
    nimber_explanation_free(found);
    return 1;
}

/* For one that an error has left behind. */
static int free_explanation(lua_State *L) {
    nimber_explanation_free(luaL_checkudata(L, 1, HOLDER_TYPE));
    return 0;
}

int nb_open_explanation(lua_State *L) {
    nb_lua_new_type(L, HOLDER_TYPE, (luaL_Reg[]){{"__gc", free_explanation}, {NULL, NULL}});
    lua_getfield(L, 1, "position_methods");
    luaL_setfuncs(L, (luaL_Reg[]){{"explanation", explanation}, {NULL, NULL}}, 0);
    return 0;
}
