#include "binding/watch/cell.h"

/* In the registry: cells by the address of a table or an upvalue, and by table and then key. They
   last as long as some snapshot has them. */
#define BY_ADDRESS "nimber.cells"
#define BY_FIELD "nimber.cells of fields"

/* A cell's other user values. KEPT is the value, or an array of a table's strings and objects. */
enum { KEPT = NB_CELL_HOLDER + 1, METATABLE, CONTENTS };

nb_datum nb_datum_at(lua_State *L, int index) {
    nb_datum datum = {0, NB_NIL};
    int type = lua_type(L, index);
    if (type == LUA_TBOOLEAN) return (nb_datum){(uint64_t)lua_toboolean(L, index), NB_BOOLEAN};
    if (lua_isinteger(L, index)) return (nb_datum){(uint64_t)lua_tointeger(L, index), NB_INTEGER};
    if (type == LUA_TNUMBER) {
        double number = lua_tonumber(L, index);
        memcpy(&datum.bits, &number, sizeof number);
        datum.tag = NB_FLOAT;
    } else if (type != LUA_TNIL) {
        datum.bits = (uintptr_t)lua_topointer(L, index);
        datum.tag = type == LUA_TSTRING ? NB_STRING : datum.bits ? NB_OBJECT : NB_NULL;
    }
    return datum;
}

/* --- Whole tables --------------------------------------------------------------------------- */

bool nb_cell_holds_table(const nb_cell *cell, lua_State *L, int table) {
    const uint64_t *bits = cell->bits, *end = bits + 2 * cell->count;
    const uint8_t *tags = (const uint8_t *)end;
    for (lua_pushnil(L); lua_next(L, table); bits += 2, tags += 2) {
        bool is_same = bits < end && nb_datum_is_at((nb_datum){bits[0], tags[0]}, L, -2) &&
                       nb_datum_is_at((nb_datum){bits[1], tags[1]}, L, -1);
        lua_pop(L, 1);
        if (!is_same) return false;
    }
    return bits == end && nb_lua_type_of(L, table) == cell->metatable;
}

static size_t count_entries(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    return count;
}

/* Making a value can run a finalizer, which can change the table. Then the record does not match,
   and the table counts as changed. */
static void record_table(lua_State *L, nb_cell *cell, int self, int table) {
    size_t count = count_entries(L, table), bytes = 2 * count * (sizeof(uint64_t) + 1), at = 0;
    uint64_t *bits = memset(lua_newuserdatauv(L, bytes, 0), 0, bytes);
    uint8_t *tags = (uint8_t *)(bits + 2 * count);
    lua_newtable(L);
    int kept = lua_gettop(L);
    lua_Integer kept_count = 0;
    bool has_objects = false;
    for (lua_pushnil(L); at < 2 * count && lua_next(L, table); lua_pop(L, 1)) {
        for (int index = kept + 1; index <= kept + 2; index++, at++) {
            nb_datum datum = nb_datum_at(L, index);
            bits[at] = datum.bits;
            tags[at] = (uint8_t)datum.tag;
            has_objects |= datum.tag == NB_OBJECT;
            if (datum.tag < NB_STRING) continue;
            lua_pushvalue(L, index);
            lua_rawseti(L, kept, ++kept_count);
        }
    }
    lua_settop(L, kept);
    if (kept_count == 0) lua_pushnil(L);
    lua_setiuservalue(L, self, KEPT);
    lua_settop(L, kept - 1);
    lua_setiuservalue(L, self, CONTENTS);
    cell->bits = bits;
    cell->count = count;
    cell->has_objects = has_objects;
}

/* `taken` counts the values that have come out of the array at `kept`. */
static void push_datum(lua_State *L, nb_datum datum, int kept, lua_Integer *taken) {
    double number;
    memcpy(&number, &datum.bits, sizeof number);
    if (datum.tag >= NB_STRING) lua_rawgeti(L, kept, ++*taken);
    if (datum.tag == NB_BOOLEAN) lua_pushboolean(L, datum.bits != 0);
    if (datum.tag == NB_INTEGER) lua_pushinteger(L, (lua_Integer)datum.bits);
    if (datum.tag == NB_FLOAT) lua_pushnumber(L, number);
    if (datum.tag == NB_NULL) lua_pushlightuserdata(L, NULL);
    if (datum.tag == NB_NIL) lua_pushnil(L);
}

/* What the cell keeps is on top of the stack. */
static void restore_table(lua_State *L, const nb_cell *cell, int table) {
    int kept = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    const uint8_t *tags = (const uint8_t *)(cell->bits + 2 * cell->count);
    lua_Integer taken = 0;
    for (size_t at = 0; at < 2 * cell->count && tags[at] != NB_NIL; at += 2) {
        push_datum(L, (nb_datum){cell->bits[at], tags[at]}, kept, &taken);
        push_datum(L, (nb_datum){cell->bits[at + 1], tags[at + 1]}, kept, &taken);
        lua_rawset(L, table);
    }
}

/* --- Any place ------------------------------------------------------------------------------ */

bool nb_cell_record(lua_State *L, int slot) {
    int self = slot + NB_SLOT_CELL, holder = slot + NB_SLOT_HOLDER;
    nb_cell *cell = lua_touserdata(L, self);
    bool had_objects = cell->has_objects;
    if (cell->kind == NB_CELL_TABLE) {
        record_table(L, cell, self, holder);
    } else {
        if (cell->kind == NB_CELL_VARIABLE) {
            lua_getupvalue(L, holder, cell->upvalue);
        } else {
            lua_pushvalue(L, slot + NB_SLOT_KEY);
            lua_rawget(L, holder);
        }
        cell->value = nb_datum_at(L, -1);
        cell->has_objects = cell->value.tag == NB_OBJECT;
        lua_setiuservalue(L, self, KEPT);
    }
    bool has_metatable =
        cell->kind != NB_CELL_VARIABLE && cell->value.tag == NB_NIL && lua_getmetatable(L, holder);
    if (!has_metatable) lua_pushnil(L);
    cell->metatable = lua_topointer(L, -1);
    cell->has_objects |= has_metatable;
    lua_setiuservalue(L, self, METATABLE);
    return had_objects || cell->has_objects;
}

void nb_cell_restore(lua_State *L, int slot) {
    int self = slot + NB_SLOT_CELL, holder = slot + NB_SLOT_HOLDER, top = lua_gettop(L);
    const nb_cell *cell = lua_touserdata(L, self);
    lua_pushvalue(L, slot + NB_SLOT_KEY);
    lua_getiuservalue(L, self, KEPT);
    if (cell->kind == NB_CELL_VARIABLE) lua_setupvalue(L, holder, cell->upvalue);
    if (cell->kind == NB_CELL_FIELD) lua_rawset(L, holder);
    if (cell->kind == NB_CELL_TABLE) {
        restore_table(L, cell, holder);
        lua_getiuservalue(L, self, METATABLE);
        lua_setmetatable(L, holder);
    }
    lua_settop(L, top);
}

/* Replaces a table of cells and a key, on top of the stack, with the cell. */
static nb_cell *find(lua_State *L, nb_cell blank, int holder, int key) {
    int cells = lua_gettop(L) - 1, slot = cells + 2;
    lua_pushvalue(L, -1);
    if (lua_rawget(L, cells) == LUA_TNIL) {
        lua_pop(L, 1);
        *(nb_cell *)lua_newuserdatauv(L, sizeof blank, CONTENTS) = blank;
        lua_pushvalue(L, holder);
        lua_setiuservalue(L, slot, NB_CELL_HOLDER);
        lua_pushvalue(L, holder);
        lua_pushvalue(L, key);
        nb_cell_record(L, slot);
        lua_pushvalue(L, cells + 1);
        lua_pushvalue(L, slot);
        lua_rawset(L, cells);
    }
    lua_copy(L, slot, cells);
    lua_settop(L, cells);
    return lua_touserdata(L, cells);
}

nb_cell *nb_cell_of_variable(lua_State *L, int function, int upvalue) {
    nb_lua_push_weak_registry(L, BY_ADDRESS, "v");
    lua_pushlightuserdata(L, lua_upvalueid(L, function, upvalue));
    return find(L, (nb_cell){NB_CELL_VARIABLE, upvalue}, function, function);
}

nb_cell *nb_cell_of_table(lua_State *L, int table) {
    nb_lua_push_weak_registry(L, BY_ADDRESS, "v");
    lua_pushlightuserdata(L, (void *)lua_topointer(L, table));
    return find(L, (nb_cell){NB_CELL_TABLE}, table, table);
}

nb_cell *nb_cell_of_field(lua_State *L, int table, int key) {
    if (!nb_existing_cells_of_fields(L, table)) {
        lua_pop(L, 1);
        nb_lua_push_weak_table(L, "v");
        nb_lua_push_weak_registry(L, BY_FIELD, "k");
        lua_pushvalue(L, table);
        lua_pushvalue(L, -3);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    lua_pushvalue(L, key);
    return find(L, (nb_cell){NB_CELL_FIELD}, table, key);
}

nb_cell *nb_existing_cell_of_table(lua_State *L, int table) {
    nb_lua_push_weak_registry(L, BY_ADDRESS, "v");
    lua_rawgetp(L, -1, lua_topointer(L, table));
    lua_remove(L, -2);
    return lua_touserdata(L, -1);
}

bool nb_has_cell(lua_State *L, const void *place) {
    nb_lua_push_weak_registry(L, BY_ADDRESS, "v");
    bool has = lua_rawgetp(L, -1, place) != LUA_TNIL;
    lua_pop(L, 2);
    return has;
}

bool nb_existing_cells_of_fields(lua_State *L, int table) {
    nb_lua_push_weak_registry(L, BY_FIELD, "k");
    lua_pushvalue(L, table);
    bool exists = lua_rawget(L, -2) != LUA_TNIL;
    lua_remove(L, -2);
    return exists;
}
