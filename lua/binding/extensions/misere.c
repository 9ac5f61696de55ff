/* Handles on forms and quotients, which lua/nimber/misere dresses as values. */
#include "binding/arguments.h"
#include "binding/game.h"
#include "binding/position.h"

int nb_open_misere(lua_State *L);

#define FORMS_TYPE "nimber.forms handle"
#define QUOTIENT_TYPE "nimber.quotient handle"

/* Pushes a userdata that holds one null pointer. */
static void *push_handle(lua_State *L, const char *type) {
    void **handle = lua_newuserdatauv(L, sizeof *handle, 0);
    *handle = NULL;
    nb_lua_set_finalized_type(L, type);
    return handle;
}

static void *check_handle(lua_State *L, int index, const char *type) {
    void **handle = luaL_testudata(L, index, type);
    if (!handle || !*handle || nb_lua_awaits_finalizer(L, handle))
        nb_lua_refuse(L, index, "the argument", type);
    return *handle;
}

static void set_integer(lua_State *L, const char *field, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, field);
}

static void set_flag(lua_State *L, const char *field, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, field);
}

/* --- Forms ------------------------------------------------------------------------------------ */

static int free_forms(lua_State *L) {
    nimber_forms **forms = luaL_checkudata(L, 1, FORMS_TYPE);
    nimber_forms_free(*forms);
    *forms = NULL;
    return 0;
}

static int new_forms(lua_State *L) {
    nimber_context *context = nb_lua_host_of(L)->context;
    nb_lua_check(L, nimber_forms_new(context, push_handle(L, FORMS_TYPE)));
    return 1;
}

typedef struct form_request {
    nimber_forms *forms;
    nimber_position *position; /* or null, to add these two */
    nimber_form left, right, form;
} form_request;

static nimber_status form_job(void *data, const nimber_limits *limits) {
    form_request *r = data;
    return r->position ? nimber_misere_form(r->forms, r->position, limits, &r->form)
                       : nimber_form_add(r->forms, r->left, r->right, limits, &r->form);
}

static nimber_form check_form(lua_State *L, int index) {
    return (nimber_form)nb_lua_check_integer(L, index, "the form", 0);
}

/* core.form_of(forms, position, limits) */
static int form_of(lua_State *L) {
    lua_settop(L, 3);
    form_request r = {check_handle(L, 1, FORMS_TYPE), .position = nb_lua_check_position(L, 2)};
    nb_lua_run(L, 3, form_job, &r);
    lua_pushinteger(L, r.form);
    return 1;
}

/* core.add_forms(forms, left, right) */
static int add_forms(lua_State *L) {
    form_request r = {check_handle(L, 1, FORMS_TYPE), NULL, check_form(L, 2), check_form(L, 3), 0};
    nb_lua_run(L, 0, form_job, &r);
    lua_pushinteger(L, r.form);
    return 1;
}

static nimber_form_facts facts_of(lua_State *L) {
    nimber_form_facts facts;
    nb_lua_check(L, nimber_form_describe(check_handle(L, 1, FORMS_TYPE), check_form(L, 2), &facts));
    return facts;
}

/* core.describe_form(forms, form) */
static int describe_form(lua_State *L) {
    nimber_form_facts facts = facts_of(L);
    lua_createtable(L, 0, 8);
    lua_createtable(L, (int)facts.option_count, 0);
    lua_createtable(L, (int)facts.exponent_count, 0);
    facts = facts_of(L); /* a finalizer may have moved the arrays */
    for (size_t i = 0; i < facts.exponent_count; i++) {
        lua_pushinteger(L, facts.exponents[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    for (size_t i = 0; i < facts.option_count; i++) {
        lua_pushinteger(L, facts.options[i]);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
    }
    lua_setfield(L, -3, "exponents");
    lua_setfield(L, -2, "options");
    set_integer(L, "birthday", facts.birthday);
    set_integer(L, "value", facts.value);
    set_flag(L, "nim_heap", facts.is_nim_heap);
    set_flag(L, "tame", facts.is_tame);
    set_flag(L, "restive", facts.is_restive);
    set_flag(L, "restless", facts.is_restless);
    return 1;
}

/* --- Quotients -------------------------------------------------------------------------------- */

static int free_quotient(lua_State *L) {
    nimber_quotient **quotient = luaL_checkudata(L, 1, QUOTIENT_TYPE);
    nimber_quotient_free(*quotient);
    *quotient = NULL;
    return 0;
}

static int new_quotient(lua_State *L) {
    push_handle(L, QUOTIENT_TYPE);
    return 1;
}

typedef struct quotient_request {
    nimber_quotient **quotient;
    nimber_game *game; /* or null, for the positions */
    int64_t heaps;
    const nimber_position **positions;
    size_t count, most_order;
} quotient_request;

static nimber_status quotient_job(void *data, const nimber_limits *limits) {
    quotient_request *r = data;
    nimber_quotient_free(*r->quotient);
    *r->quotient = NULL;
    return r->game
               ? nimber_find_quotient(r->game, r->heaps, r->most_order, limits, r->quotient)
               : nimber_quotient_new(r->positions, r->count, r->most_order, limits, r->quotient);
}

static void read_positions(lua_State *L, int index, quotient_request *r) {
    r->count = lua_rawlen(L, index);
    if (r->count == 0) nb_lua_raise(L, NIMBER_ARGUMENT, "a quotient needs at least one position");
    r->positions = lua_newuserdatauv(L, r->count * sizeof(nimber_position *), 0);
    for (size_t i = 0; i < r->count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        r->positions[i] = nb_lua_check_position(L, lua_gettop(L));
        lua_pop(L, 1);
    }
}

/* core.find_quotient(handle, game or positions, heaps, order, limits) fills in a new handle, after
   a failure perhaps with a partial quotient. The array of positions must be the caller's own. */
static int find_quotient(lua_State *L) {
    enum { HANDLE = 1, SUBJECT, HEAPS, ORDER, LIMITS };
    lua_settop(L, LIMITS);
    quotient_request r = {luaL_checkudata(L, HANDLE, QUOTIENT_TYPE), .heaps = NIMBER_DEFAULT_HEAPS};
    if (!lua_isnil(L, HEAPS)) r.heaps = nb_lua_check_integer(L, HEAPS, "heaps", 0);
    if (!lua_isnil(L, ORDER)) r.most_order = (size_t)nb_lua_check_integer(L, ORDER, "order", 1);
    if (lua_istable(L, SUBJECT))
        read_positions(L, SUBJECT, &r);
    else
        r.game = nb_lua_check_game(L, SUBJECT);
    nb_lua_run(L, LIMITS, quotient_job, &r);
    return 0;
}

static void set_elements(lua_State *L, const char *field, const nimber_quotient *quotient,
                         size_t (*element_at)(const nimber_quotient *, size_t)) {
    lua_newtable(L);
    for (size_t i = 0, element; (element = element_at(quotient, i)) != SIZE_MAX; i++) {
        lua_pushinteger(L, (lua_Integer)element);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, field);
}

/* core.describe_quotient(handle), or nil if it has not been filled in. */
static int describe_quotient(lua_State *L) {
    if (!*(void **)luaL_checkudata(L, 1, QUOTIENT_TYPE)) return 0;
    const nimber_quotient *quotient = check_handle(L, 1, QUOTIENT_TYPE);
    nimber_quotient_facts facts = nimber_quotient_describe(quotient);
    lua_createtable(L, 0, 7);
    set_integer(L, "order", (lua_Integer)facts.order);
    set_integer(L, "start", facts.period.start);
    set_integer(L, "length", facts.period.length);
    set_flag(L, "proved", facts.period.proved);
    set_elements(L, "heaps", quotient, nimber_quotient_heap);
    set_elements(L, "generators", quotient, nimber_quotient_generator);
    lua_newtable(L);
    for (size_t element = 0; element < facts.order; element++) {
        lua_pushboolean(L, nimber_quotient_is_losing(quotient, element));
        lua_rawseti(L, -2, (lua_Integer)element);
    }
    lua_setfield(L, -2, "is_losing");
    return 1;
}

/* core.multiply_elements(handle, a, b) */
static int multiply_elements(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)nimber_quotient_product(check_handle(L, 1, QUOTIENT_TYPE),
                                                            (size_t)luaL_checkinteger(L, 2),
                                                            (size_t)luaL_checkinteger(L, 3)));
    return 1;
}

typedef struct element_request {
    const nimber_quotient *quotient;
    const nimber_position *position;
    size_t element;
} element_request;

static nimber_status element_job(void *data, const nimber_limits *limits) {
    element_request *r = data;
    return nimber_quotient_element(r->quotient, r->position, limits, &r->element);
}

/* core.element_of(handle, position, limits) */
static int element_of(lua_State *L) {
    lua_settop(L, 3);
    element_request r = {check_handle(L, 1, QUOTIENT_TYPE), nb_lua_check_position(L, 2), 0};
    nb_lua_run(L, 3, element_job, &r);
    lua_pushinteger(L, (lua_Integer)r.element);
    return 1;
}

int nb_open_misere(lua_State *L) {
    static const luaL_Reg functions[] = {{"new_forms", new_forms},
                                         {"form_of", form_of},
                                         {"add_forms", add_forms},
                                         {"describe_form", describe_form},
                                         {"new_quotient", new_quotient},
                                         {"find_quotient", find_quotient},
                                         {"describe_quotient", describe_quotient},
                                         {"multiply_elements", multiply_elements},
                                         {"element_of", element_of},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    nb_lua_new_type(L, FORMS_TYPE, (luaL_Reg[]){{"__gc", free_forms}, {NULL, NULL}});
    nb_lua_new_type(L, QUOTIENT_TYPE, (luaL_Reg[]){{"__gc", free_quotient}, {NULL, NULL}});
    return 0;
}
