/* The search over expressions behind nimber.discover. */
#include "binding/arguments.h"
#include "binding/formulas/fit.h"
#include "binding/run.h"

int nb_open_discover(lua_State *L);

typedef struct request {
    nimber_context *context;
    nb_fit fit;
} request;

static nimber_status search(void *data, nimber_call *call) {
    request *asked = data;
    nimber_status status = nb_terms_fill(&asked->fit.terms, asked->context, call);
    if (status == NIMBER_OK) status = nb_fit_search(&asked->fit, asked->context, call);
    nb_terms_free(&asked->fit.terms, asked->context);
    return status == NIMBER_PAUSED ? NIMBER_OK : status;
}

static nimber_status search_job(void *data, const nimber_limits *limits) {
    (void)limits;
    request *asked = data;
    nimber_status status = nimber_run_job(asked->context, NULL, search, asked);
    return status == NIMBER_LIMIT && asked->fit.length > 0 ? NIMBER_OK : status;
}

static size_t integer_field(lua_State *L, const char *name, int64_t least, int64_t most) {
    nb_lua_field(L, 1, name);
    int64_t value = nb_lua_check_integer(L, -1, name, least);
    luaL_argcheck(L, value <= most, 1, name);
    lua_pop(L, 1);
    return (size_t)value;
}

/* Leaves a copy of the array on the stack. */
static const int32_t *array_field(lua_State *L, const char *name, size_t *count) {
    nb_lua_field(L, 1, name);
    *count = nb_lua_check_array(L, lua_gettop(L), name);
    int32_t *items = lua_newuserdatauv(L, *count * sizeof *items, 0);
    for (size_t i = 0; i < *count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -2, (lua_Integer)i + 1);
        lua_Integer item = lua_tointeger(L, -1);
        items[i] = item > INT32_MAX || item < INT32_MIN ? NB_UNDEFINED : (int32_t)item;
    }
    return items;
}

static void push_formula(lua_State *L, const nb_fit *fit) {
    lua_createtable(L, (int)fit->length, 0);
    for (size_t i = 0; i < fit->length; i++) {
        if (fit->formula[i].op == NB_OP_LEAF)
            lua_pushinteger(L, (lua_Integer)fit->formula[i].operands[0] + 1);
        else
            lua_pushstring(L, nb_operator_name(fit->formula[i].op));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* core.fit_formula(problem, deadline): the operators and the leaves' numbers in prefix order, none
   if nothing fits; the size; and a row that the sample should have had, or nil. */
static int fit_formula(lua_State *L) {
    enum { MOST_TERMS = 1 << 23 };
    lua_settop(L, 2);
    luaL_checktype(L, 1, LUA_TTABLE);
    request asked = {.context = nb_lua_host_of(L)->context};
    nb_fit *fit = &asked.fit;
    nb_terms *terms = &fit->terms;
    terms->deadline = luaL_checknumber(L, 2);
    size_t values;
    fit->answers = array_field(L, "answers", &terms->rows);
    terms->leaf_sizes = array_field(L, "leaf_sizes", &terms->leaves);
    terms->leaf_values = array_field(L, "leaf_values", &values);
    luaL_argcheck(L, values == terms->rows * terms->leaves, 1, "leaf_values");
    terms->capacity = (uint32_t)integer_field(L, "capacity", 1, MOST_TERMS);
    fit->strict_rows = integer_field(L, "strict_rows", NB_SAMPLE, (int64_t)terms->rows);
    fit->exception_size = (unsigned)integer_field(L, "exception_size", 0, NB_LONGEST_FORMULA);
    fit->size = (unsigned)integer_field(L, "size_to_beat", 0, NB_LONGEST_FORMULA);
    fit->is_condition = nb_lua_flag(L, 1, "is_condition");
    nb_lua_run(L, 0, search_job, &asked);
    push_formula(L, fit);
    lua_pushinteger(L, fit->size);
    if (!fit->counterexample) return 2;
    lua_pushinteger(L, (lua_Integer)fit->counterexample + 1);
    return 3;
}

int nb_open_discover(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"fit_formula", fit_formula}, {NULL, NULL}}, 0);
    return 0;
}
