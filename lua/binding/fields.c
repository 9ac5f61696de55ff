#include "binding/fields.h"

typedef struct packer {
    lua_State *L;
    const nb_layout *layout;
    const nb_entry_index *index;
    uint64_t word[2];
} packer;

static inline nb_atom atom_at(const packer *p, int index) {
    size_t size;
    const char *text;
    if (lua_isinteger(p->L, index))
        return (nb_atom){(uint64_t)lua_tointeger(p->L, index), NB_ATOM_INTEGER};
    switch (lua_type(p->L, index)) {
    case LUA_TSTRING:
        text = lua_tolstring(p->L, index, &size);
        return nb_string_atom(p->layout, text, size);
    case LUA_TBOOLEAN:
        return (nb_atom){(uint64_t)lua_toboolean(p->L, index), NB_ATOM_BOOLEAN};
    case LUA_TTABLE:
        if (!lua_getmetatable(p->L, index)) return (nb_atom){0, NB_ATOM_TABLE};
        lua_pop(p->L, 1);
        break;
    default:
        break;
    }
    return (nb_atom){0, NB_ATOM_NONE};
}

/* The table is at `top`, the top of the stack. One that contains itself runs out of fields. */
static bool pack_table(packer *p, const nb_field *parent, int top, bool is_whole_state) {
    uint64_t count = 0, highest = 0;
    bool has_only_counts = true;
    for (lua_pushnil(p->L); lua_next(p->L, top); lua_settop(p->L, top + 1)) {
        nb_atom key = atom_at(p, top + 1), value = atom_at(p, top + 2);
        const nb_field *field = nb_pack_field(p->index, parent, key, value, p->word);
        if (!field || (value.kind == NB_ATOM_TABLE && !pack_table(p, field, top + 2, false)))
            return false;
        count++;
        highest = key.bits > highest ? key.bits : highest;
        has_only_counts &= key.kind == NB_ATOM_INTEGER && value.kind == NB_ATOM_INTEGER;
    }
    return !(is_whole_state && has_only_counts && highest == count && count <= NIMBER_MOST_PACKED);
}

bool nb_lua_pack_fields(lua_State *L, int index, const nb_layout *layout, nimber_words *packed) {
    packer p = {L, layout, layout ? NB_LOAD(layout->index) : NULL, {0, 0}};
    if (!p.index || !lua_checkstack(L, 2 * NB_LAYOUT_NESTING + 6)) return false;
    int top = lua_gettop(L);
    lua_pushvalue(L, index);
    const nb_field *field =
        nb_pack_field(p.index, &layout->root, NB_STATE_KEY, atom_at(&p, top + 1), p.word);
    bool fits = field && pack_table(&p, field, top + 1, true);
    lua_settop(L, top);
    if (!fits) return false;
    packed->word[0] = p.word[0];
    packed->word[1] = p.word[1];
    packed->shape = nb_shape_of_fields(p.word);
    return true;
}
