/* A cell remembers what one place held: an upvalue, a field, or a whole table. There is one for
   each place, and all the snapshots that reach the place share it. So when one game's rules have
   written there and the cell has been brought up to date, no other game sees a change either. */
#ifndef NB_LUA_CELL_H
#define NB_LUA_CELL_H

#include "binding/host.h"

/* A Lua value. An object is its address, which stays its own since the cell keeps it alive. */
typedef struct nb_datum {
    uint64_t bits;
    enum { NB_NIL, NB_BOOLEAN, NB_INTEGER, NB_FLOAT, NB_NULL, NB_STRING, NB_OBJECT } tag;
} nb_datum;

typedef enum nb_cell_kind { NB_CELL_VARIABLE, NB_CELL_FIELD, NB_CELL_TABLE } nb_cell_kind;

typedef struct nb_cell {
    nb_cell_kind kind;
    int upvalue;
    nb_datum value;        /* of a variable or a field */
    const void *metatable; /* of a whole table, or of one that lacks the field */
    /* A whole table's keys and values in turn, in the order of `next`. The tags follow the bits. */
    const uint64_t *bits;
    size_t count;
    bool has_objects; /* so that there is more to reach through it */
    bool is_named;    /* the table has been reached other than as a metatable */

    uint64_t era;        /* the latest in which it was compared */
    uint64_t changed_at; /* by the watcher's clock: when the program last changed it, */
    uint64_t rewired_at; /* and when anything last changed what is reached through it */
    uint64_t walk;       /* the latest that met it, or 0, */
    size_t entry;        /* and where that put it */
} nb_cell;

/* A user value of the cell: the function or table that has the place. */
enum { NB_CELL_HOLDER = 1 };

/* These push the place's cell, which is made if there is none. */
nb_cell *nb_cell_of_variable(lua_State *L, int function, int upvalue);
nb_cell *nb_cell_of_field(lua_State *L, int table, int key);
nb_cell *nb_cell_of_table(lua_State *L, int table);

/* These push what exists already, or nil: the cell of the whole table, and those of its fields by
   their keys. */
nb_cell *nb_existing_cell_of_table(lua_State *L, int table);
bool nb_existing_cells_of_fields(lua_State *L, int table);

/* Whether there is a cell of the whole table, or of the variable, at this address. */
bool nb_has_cell(lua_State *L, const void *place);

/* A cell is used with three values on a stack, from `slot` on: its userdata, the function or table
   that has the place, and for a field the key. */
enum { NB_SLOT_CELL, NB_SLOT_HOLDER, NB_SLOT_KEY, NB_SLOTS };

/* Remembers what the place holds now. Returns whether other things may be reached through it. */
bool nb_cell_record(lua_State *L, int slot);

/* Puts back what the cell remembers. */
void nb_cell_restore(lua_State *L, int slot);

/* --- Inline, since a query about a known position does little else -------------------------- */

nb_datum nb_datum_at(lua_State *L, int index);
bool nb_cell_holds_table(const nb_cell *cell, lua_State *L, int table);

__attribute__((always_inline)) static inline bool nb_datum_is_at(nb_datum datum, lua_State *L,
                                                                 int index) {
    if (datum.tag >= NB_STRING) return (uintptr_t)lua_topointer(L, index) == datum.bits;
    if (datum.tag == NB_INTEGER)
        return lua_isinteger(L, index) && (uint64_t)lua_tointeger(L, index) == datum.bits;
    nb_datum found = nb_datum_at(L, index);
    return found.tag == datum.tag && found.bits == datum.bits;
}

/* Whether the place holds what the cell remembers. It allocates nothing and cannot raise. It needs
   NB_COMPARISON_SLOTS free, and may leave one value for the caller to pop. */
enum { NB_COMPARISON_SLOTS = 3 };
__attribute__((always_inline)) static inline bool nb_cell_holds(const nb_cell *cell, lua_State *L,
                                                                int slot) {
    int holder = slot + NB_SLOT_HOLDER;
    if (cell->kind == NB_CELL_TABLE) return nb_cell_holds_table(cell, L, holder);
    if (cell->kind == NB_CELL_VARIABLE) {
        lua_getupvalue(L, holder, cell->upvalue);
    } else {
        lua_pushvalue(L, slot + NB_SLOT_KEY);
        if (lua_rawget(L, holder) == LUA_TNIL)
            return cell->value.tag == NB_NIL && nb_lua_type_of(L, holder) == cell->metatable;
    }
    return nb_datum_is_at(cell->value, L, -1);
}

#endif
