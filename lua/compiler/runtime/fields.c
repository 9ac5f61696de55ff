/* The tables of compiled rules to the words of a layout, and back, without the codec. */
#include "compiler/runtime/classes.h"
#include "compiler/runtime/heap.h"
#include "compiler/runtime/states.h"
#include "compiler/runtime/tables.h"

NC_INLINE nb_atom atom_of(nc_vm *vm, const nb_layout *layout, nc_value value) {
    if (value.tag == NC_INTEGER) return (nb_atom){value.bits, NB_ATOM_INTEGER};
    if (value.tag == NC_STRING) {
        const nc_string *string = nc_as_string(value);
        if (NC_RARELY(string->size >= 8)) return nb_string_atom(layout, string->text, string->size);
        return (nb_atom){nc_word_of(string, 0) | (uint64_t)string->size << 56, NB_ATOM_WORD};
    }
    if (value.tag == NC_TRUE || value.tag == NC_FALSE)
        return (nb_atom){value.tag == NC_TRUE, NB_ATOM_BOOLEAN};
    if (value.tag != NC_TABLE) return (nb_atom){0, NB_ATOM_NONE};
    if (!nc_as_table(value)->metatable) return (nb_atom){0, NB_ATOM_TABLE};
    uint64_t class = nc_class_of(vm, nc_as_table(value)->metatable);
    return (nb_atom){class, class != 0 ? NB_ATOM_TABLE : NB_ATOM_NONE};
}

/* The bits of the items of a table that has been unpacked, all together and one by one. An item
   that is a table has none here, and counts as changed from the start. */
typedef struct nc_origin {
    const nb_field *field;
    uint64_t word[2];
    uint32_t top;
    uint64_t items[][2];
} nc_origin;

enum { MOST_WITH_ORIGIN = 64 };

typedef struct packer {
    nc_vm *vm;
    const nb_layout *layout;
    const nb_entry_index *index;
    uint64_t word[2];
} packer;

static bool pack_table(packer *p, const nb_field *parent, const nc_table *table);

NC_INLINE bool pack_pair(packer *p, const nb_field *parent, nb_atom key, nc_value value,
                         uint64_t word[2]) {
    const nb_field *field =
        nb_pack_field(p->index, parent, key, atom_of(p->vm, p->layout, value), word);
    return field && (value.tag != NC_TABLE || pack_table(p, field, nc_as_table(value)));
}

NC_INLINE bool pack_changes(packer *p, const nc_table *table, uint64_t word[2]) {
    const nc_origin *origin = table->origin;
    word[0] = origin->word[0];
    word[1] = origin->word[1];
    for (uint64_t changed = table->changed; changed != 0; changed &= changed - 1) {
        unsigned i = (unsigned)__builtin_ctzll(changed);
        if (i < origin->top) word[0] ^= origin->items[i][0], word[1] ^= origin->items[i][1];
        if (i < table->top && nc_is_present(table->items[i]) &&
            !pack_pair(p, origin->field, (nb_atom){i + 1, NB_ATOM_INTEGER}, table->items[i], word))
            return false;
    }
    return true;
}

/* Which items are there is hard to predict, so they are gathered first, without a branch. A table
   that contains itself runs out of fields. */
static bool pack_table(packer *p, const nb_field *parent, const nc_table *table) {
    uint64_t word[2] = {0, 0};
    bool has_origin =
        table->origin && table->origin->field == parent && table->top <= MOST_WITH_ORIGIN;
    if (has_origin && !pack_changes(p, table, word)) return false;
    for (uint32_t first = 0; !has_origin && first < table->top; first += 64) {
        const nc_value *items = table->items + first;
        uint32_t count = table->top - first < 64 ? table->top - first : 64;
        uint64_t present = table->holes == 0 ? UINT64_MAX >> (64 - count) : 0;
        for (uint32_t i = table->holes == 0 ? 0 : count; i-- > 0;)
            present = 2 * present + nc_is_present(items[i]);
        for (; present != 0; present &= present - 1) {
            unsigned i = (unsigned)__builtin_ctzll(present);
            if (!pack_pair(p, parent, (nb_atom){first + i + 1, NB_ATOM_INTEGER}, items[i], word))
                return false;
        }
    }
    for (uint32_t first = 0; first < table->node_count; first += 64) {
        const nc_node *nodes = table->nodes + first;
        uint64_t present = 0;
        for (uint32_t i = table->node_count < 64 ? table->node_count : 64; i-- > 0;)
            present = 2 * present + nc_is_present(nodes[i].value);
        for (; present != 0; present &= present - 1) {
            const nc_node *node = &nodes[__builtin_ctzll(present)];
            if (!pack_pair(p, parent, atom_of(p->vm, p->layout, node->key), node->value, word))
                return false;
        }
    }
    p->word[0] |= word[0];
    p->word[1] |= word[1];
    return true;
}

bool nc_pack_fields(nc_vm *vm, const nb_layout *layout, nc_value table, nimber_words *packed) {
    packer p = {vm, layout, NB_LOAD(layout->index), {0, 0}};
    if (!p.index || !pack_pair(&p, &layout->root, NB_STATE_KEY, table, p.word)) return false;
    packed->word[0] = p.word[0];
    packed->word[1] = p.word[1];
    packed->shape = nb_shape_of_fields(p.word);
    return true;
}

/* The rule's own constant if there is one, which is then found by its address. */
NC_INLINE nc_value string_of_word(nc_vm *vm, uint64_t word, size_t size) {
    const nc_string *known = nc_machine_of(vm)->words[nc_hash_word(word) % NC_WORDS];
    if (known && known->size == size && nc_word_of(known, 0) == word)
        return nc_reference(NC_STRING, known);
    return nc_new_word(vm, word, size);
}

/* Not for a table. */
NC_INLINE nc_value value_of(nc_vm *vm, nb_atom atom) {
    if (atom.kind == NB_ATOM_INTEGER) return nc_tagged(NC_INTEGER, atom.bits);
    if (atom.kind == NB_ATOM_BOOLEAN) return nc_boolean(atom.bits);
    if (atom.kind == NB_ATOM_WORD) return string_of_word(vm, atom.bits << 8 >> 8, atom.bits >> 56);
    const nb_text *text = (const nb_text *)(uintptr_t)atom.bits;
    return nc_new_string(vm, text->bytes, text->size);
}

typedef struct unpacker {
    nc_vm *vm;
    uint64_t word[2];
    bool keeps_origins;
} unpacker;

static nc_value unpack_table(const unpacker *u, const nb_field *parent);

NC_INLINE nc_value unpack_value(const unpacker *u, const nb_field *field, nb_atom atom) {
    if (atom.kind != NB_ATOM_TABLE) return value_of(u->vm, atom);
    nc_value table = unpack_table(u, field);
    if (atom.bits != 0) nc_give_class(u->vm, table, atom.bits);
    return table;
}

static void keep_origin(const unpacker *u, const nb_field *parent, const nb_field *const *fields,
                        uint32_t count, nc_table *table) {
    size_t bytes = sizeof(nc_origin) + table->top * sizeof(uint64_t[2]);
    nc_origin *origin = nc_allocate(u->vm, bytes);
    uint64_t all[2] = {0, 0};
    if (table->holes > 0) memset(origin, 0, bytes);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t at = fields[i]->key.bits - 1, is_table = table->items[at].tag == NC_TABLE;
        for (int k = 0; k < 2; k++)
            all[k] |= origin->items[at][k] =
                u->word[k] & NB_LOAD(fields[i]->mask[k]) & (is_table - 1);
        table->changed |= is_table << at;
    }
    *origin = (nc_origin){parent, {all[0], all[1]}, table->top};
    table->origin = origin;
}

static nc_value unpack_table(const unpacker *u, const nb_field *parent) {
    nc_vm *vm = u->vm;
    const nb_field *fields[NB_LAYOUT_BITS + 1];
    uint32_t count = 0;
    for (const nb_field *field = NB_LOAD(parent->first); field; field = NB_LOAD(field->next)) {
        fields[count] = field;
        count = nb_has_field(field, u->word) ? count + 1 : count;
    }
    /* Integers come first, in order. Small ones are items, as long as all of them are small. */
    uint32_t items = count;
    while (items > 0 && fields[items - 1]->key.kind != NB_ATOM_INTEGER) items--;
    bool are_small = items > 0 && (int64_t)fields[0]->key.bits > 0 &&
                     fields[items - 1]->key.bits <= NB_LAYOUT_BITS;
    uint32_t top = are_small ? (uint32_t)fields[items - 1]->key.bits : 0;
    nc_value made = items < count ? nc_new_record(vm, top, count - items) : nc_new_table(vm, top);
    nc_table *table = nc_as_table(made);
    table->top = top;
    table->holes = are_small ? top - items : 0;
    if (table->holes > 0) memset(table->items, 0, top * sizeof *table->items);
    for (uint32_t i = 0; i < count; i++) {
        nc_value value = unpack_value(u, fields[i], nb_field_value(fields[i], u->word));
        if (i >= items)
            nc_set_field(vm, 0, made, value_of(vm, fields[i]->key), value);
        else if (are_small)
            table->items[fields[i]->key.bits - 1] = value;
        else
            nc_set_any(vm, 0, made, value_of(vm, fields[i]->key), value);
    }
    if (u->keeps_origins && are_small && top <= MOST_WITH_ORIGIN)
        keep_origin(u, parent, fields, items, table);
    return made;
}

nc_value nc_unpack_fields(nc_vm *vm, const nb_layout *layout, const nimber_words *state) {
    /* An origin is good for one layout, and so for one run. */
    const nc_machine *machine = nc_machine_of(vm);
    unpacker u = {
        vm, {state->word[0], state->word[1]}, machine->layout && !machine->own_roots.roots};
    const nb_field *field = NB_LOAD(layout->root.first);
    return unpack_value(&u, field, nb_field_value(field, u.word));
}
