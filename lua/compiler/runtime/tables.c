#include "compiler/runtime/tables.h"

#include "compiler/runtime/calls.h"
#include "compiler/runtime/heap.h"
#include "compiler/runtime/operators.h"

/* A key takes the first free node from that of its hash. One whose value is set to nil keeps its
   key, so that a traversal can go on from it. One whose key has moved to the items gets a key that
   equals none. */
static const nc_value RETIRED = {1, NC_FALSE};

enum { LEAST_ITEMS = 8, LEAST_NODES = 8, FEW_HOLES = 64, MOST_ENTRIES = 1 << 30 };

/* The key's node, or the free one where it belongs. The table must have nodes. */
static nc_node *node_for(const nc_table *table, nc_value key) {
    if (key.tag == NC_STRING) return nc_node_of_text(table, nc_as_string(key));
    const nc_object *object = nc_as_object(key);
    for (uint32_t at = nc_mix(key.tag < NC_STRING ? key.bits + key.tag : object->hash);; at++) {
        nc_node *node = &table->nodes[at & (table->node_count - 1)];
        if (node->key.tag == NC_NIL || (node->key.tag == key.tag && node->key.bits == key.bits))
            return node;
    }
}

static nc_node *find(const nc_table *table, nc_value key) {
    nc_node *node = table->node_count > 0 ? node_for(table, key) : NULL;
    return node && node->key.tag != NC_NIL ? node : NULL;
}

/* A float that equals an integer is that integer. */
static nc_value as_key(nc_value key) {
    int64_t whole;
    return key.tag == NC_FLOAT && nc_float_is_whole(nc_as_float(key), &whole) ? nc_integer(whole)
                                                                              : key;
}

static bool is_item(const nc_table *table, nc_value key) {
    return key.tag == NC_INTEGER && key.bits - 1 < table->top;
}

static bool is_positive(nc_value key) {
    return key.tag == NC_INTEGER && nc_as_integer(key) > 0;
}

static nc_value lookup(const nc_table *table, nc_value key) {
    key = as_key(key);
    if (is_item(table, key)) return table->items[key.bits - 1];
    const nc_node *node = find(table, key);
    return node ? node->value : nc_nil();
}

static void check_key(nc_vm *vm, nc_value key) {
    if (key.tag == NC_MESSAGE) nc_refuse(vm, NC_READING_A_MESSAGE);
}

nc_value nc_raw_get(nc_vm *vm, const nc_table *table, nc_value key) {
    check_key(vm, key);
    return lookup(table, key);
}

nc_value nc_metamethod(const nc_vm *vm, nc_value value, unsigned name) {
    const nc_table *metatable = value.tag == NC_TABLE ? nc_as_table(value)->metatable : NULL;
    return metatable ? nc_own_field(metatable, vm->names[name]) : nc_nil();
}

static void refuse_metamethod(nc_vm *vm, nc_value value, unsigned name) {
    if (nc_is_present(nc_metamethod(vm, value, name))) nc_refuse(vm, NC_OTHER_METAMETHOD);
}

static _Noreturn void fail_to_index(nc_vm *vm, nc_value value) {
    if (nc_is_simple(value)) nc_throw(vm, NC_UNKNOWN_MESSAGE);
    if (value.tag == NC_MESSAGE) nc_refuse(vm, NC_READING_A_MESSAGE);
    nc_fail(vm);
}

nc_value nc_get_any(nc_vm *vm, int site, nc_value from, nc_value key) {
    enum { LONGEST_CHAIN = 100 };
    vm->site = site;
    for (int links = 0; from.tag == NC_TABLE; links++) {
        nc_value found = nc_raw_get(vm, nc_as_table(from), key);
        if (!nc_as_table(from)->metatable || nc_is_present(found)) return found;
        nc_value parent = nc_metamethod(vm, from, NC_INDEX);
        if (parent.tag == NC_NIL) return parent;
        if (parent.tag == NC_FUNCTION) return nc_call_metamethod(vm, parent, from, key);
        if (links == LONGEST_CHAIN) nc_refuse(vm, "a chain of __index this long");
        from = parent;
    }
    if (from.tag != NC_STRING) fail_to_index(vm, from);
    if (!nc_truth(lookup(nc_as_table(nc_machine_of(vm)->string_names), key))) return nc_nil();
    nc_refuse(vm, "reading a string's method without calling it");
}

/* --- Changing a table ----------------------------------------------------------------------- */

static uint32_t doubled(nc_vm *vm, uint32_t count, uint32_t least) {
    if (count > MOST_ENTRIES / 2) nc_refuse(vm, "a table this large");
    return count < least / 2 ? least : 2 * count;
}

static void rehash(nc_vm *vm, nc_table *table) {
    const nc_node *old = table->nodes;
    uint32_t old_count = table->node_count, live = 0, count = LEAST_NODES;
    for (uint32_t i = 0; i < old_count; i++) live += nc_is_present(old[i].value);
    while (count / 2 < live + 1) count = doubled(vm, count, LEAST_NODES);
    table->nodes = memset(nc_allocate(vm, count * sizeof *old), 0, count * sizeof *old);
    table->node_count = count;
    table->nodes_taken = live;
    for (uint32_t i = 0; i < old_count; i++)
        if (nc_is_present(old[i].value)) *node_for(table, old[i].key) = old[i];
}

static void set_node(nc_vm *vm, nc_table *table, nc_value key, nc_value value) {
    nc_node *node = find(table, key);
    if (!node && value.tag == NC_NIL) return;
    if (!node) {
        if (table->nodes_taken >= table->node_count / 4 * 3) rehash(vm, table);
        node = node_for(table, key);
        node->key = key;
        table->nodes_taken++;
    }
    if (is_positive(key)) {
        table->sparse_count += (uint32_t)nc_is_present(value) - nc_is_present(node->value);
        table->has_had_sparse = true;
        table->quick_limit = 0;
    }
    node->value = value;
}

static void trim(nc_table *table) {
    for (; table->top > 0 && table->items[table->top - 1].tag == NC_NIL; table->top--)
        table->holes--;
}

void nc_find_holes(nc_table *table) {
    uint32_t holes = 0;
    for (uint32_t i = 0; i < table->top; i++) holes += table->items[i].tag == NC_NIL;
    table->holes = holes;
    trim(table);
}

static void set_item(nc_table *table, nc_value *item, nc_value value) {
    table->holes += (uint32_t)nc_is_present(*item) - nc_is_present(value);
    *item = value;
    if (table->highest_top < table->top) table->highest_top = table->top;
    trim(table);
}

/* Takes the key top + 1 out of the nodes, and returns its value. */
static nc_value take_successor(nc_table *table) {
    nc_node *node = table->has_had_sparse ? find(table, nc_integer(table->top + 1)) : NULL;
    if (!node) return nc_nil();
    nc_value value = node->value;
    table->sparse_count -= nc_is_present(value);
    *node = (nc_node){RETIRED, nc_nil()};
    return value;
}

static void reserve(nc_vm *vm, nc_table *table, uint32_t count) {
    if (count <= table->capacity) return;
    while (table->capacity < count) table->capacity = doubled(vm, table->capacity, LEAST_ITEMS);
    nc_value *items = nc_new_values(vm, table->capacity);
    if (table->top > 0) memcpy(items, table->items, table->top * sizeof *items);
    table->items = items;
    nc_set_quick_limit(table);
}

static void append(nc_vm *vm, nc_table *table, nc_value value) {
    take_successor(table);
    for (; nc_is_present(value); value = take_successor(table)) {
        reserve(vm, table, table->top + 1);
        table->items[table->top++] = value;
    }
}

/* A set of small numbers is quicker as items with holes, and needs no sorting to be encoded. */
static bool is_worth_holes(const nc_table *table, nc_value key) {
    return is_positive(key) && !table->has_had_sparse &&
           key.bits <= FEW_HOLES + 2 * (uint64_t)(table->top - table->holes);
}

static void append_after_holes(nc_vm *vm, nc_table *table, uint32_t key, nc_value value) {
    reserve(vm, table, key);
    for (; table->top < key - 1; table->holes++) table->items[table->top++] = nc_nil();
    table->items[table->top++] = value;
}

static void check_writable(nc_vm *vm, const nc_table *table) {
    if (table->object.frozen)
        nc_refuse(vm, "changing an outside table whose fields the rules also read by name; keep "
                      "what changes in a table of its own");
    nc_machine_of(vm)->needs_own_constants = table->object.fixed;
    if (table->object.fixed) nc_refuse(vm, "changing a table that is outside the rule");
}

void nc_set_metatable(nc_vm *vm, nc_table *table, nc_table *metatable) {
    refuse_metamethod(vm, nc_reference(NC_TABLE, table), NC_METATABLE);
    check_writable(vm, table);
    table->metatable = metatable;
    nc_set_quick_limit(table);
}

void nc_set_any(nc_vm *vm, int site, nc_value into, nc_value key, nc_value value) {
    vm->site = site;
    if (into.tag != NC_TABLE) fail_to_index(vm, into);
    nc_table *table = nc_as_table(into);
    if (table->metatable && lookup(table, key).tag == NC_NIL)
        refuse_metamethod(vm, into, NC_NEW_INDEX);
    if (key.tag == NC_NIL || (key.tag == NC_FLOAT && __builtin_isnan(nc_as_float(key))))
        nc_fail(vm);
    check_key(vm, key);
    check_writable(vm, table);
    key = as_key(key);
    if (table->has_had_sparse) table->origin = NULL; /* more items may follow out of the nodes */
    if (key.tag == NC_INTEGER) table->changed |= UINT64_C(1) << (key.bits - 1) % 64;
    if (is_item(table, key))
        set_item(table, &table->items[key.bits - 1], value);
    else if (key.tag == NC_INTEGER && key.bits - 1 == table->top)
        append(vm, table, value);
    else if (nc_is_present(value) && is_worth_holes(table, key))
        append_after_holes(vm, table, (uint32_t)key.bits, value);
    else
        set_node(vm, table, key, value);
}

bool nc_equal_any(nc_vm *vm, int site, nc_value a, nc_value b) {
    vm->site = site;
    if (nc_raw_equal(vm, a, b)) return true;
    if (a.tag != NC_TABLE || b.tag != NC_TABLE) return false;
    nc_value test = nc_metamethod(vm, a, NC_EQ);
    if (test.tag == NC_NIL) test = nc_metamethod(vm, b, NC_EQ);
    return nc_is_present(test) && nc_truth(nc_call_metamethod(vm, test, a, b));
}

/* --- Whole tables --------------------------------------------------------------------------- */

int64_t nc_length_of(nc_vm *vm, int site, nc_value value) {
    if (value.tag == NC_STRING) return (int64_t)nc_as_string(value)->size;
    if (value.tag != NC_TABLE) fail_to_index(vm, value);
    const nc_table *table = nc_as_table(value);
    vm->site = site;
    refuse_metamethod(vm, value, NC_LEN);
    if (table->holes == 0 && table->sparse_count == 0) return table->top;
    /* Lua may give any border, and which it gives depends on how the table was built. */
    nc_refuse(vm, "the length of a table with holes");
}

void nc_check_for_pairs(nc_vm *vm, int site, nc_value value) {
    vm->site = site;
    if (value.tag != NC_TABLE) nc_fail(vm);
    refuse_metamethod(vm, value, NC_PAIRS);
}

uint64_t nc_place_after(nc_vm *vm, nc_value from, nc_value key) {
    if (from.tag != NC_TABLE) nc_fail(vm);
    const nc_table *table = nc_as_table(from);
    if (key.tag == NC_NIL) return 0;
    if (is_item(table, key)) return key.bits;
    const nc_node *node = find(table, key);
    if (node) return NC_FIRST_NODE + (uint64_t)(node - table->nodes) + 1;
    /* The traversal may have cleared the last items. */
    if (key.tag != NC_INTEGER || key.bits - 1 >= table->highest_top) nc_fail(vm);
    return NC_FIRST_NODE;
}

static bool holds_tables(const nc_table *table) {
    uint64_t tags = 0;
    for (uint32_t i = 0; i < table->top; i++) tags |= UINT64_C(1) << table->items[i].tag;
    for (uint32_t i = 0; i < table->node_count; i++)
        tags |= UINT64_C(1) << table->nodes[i].key.tag | UINT64_C(1) << table->nodes[i].value.tag;
    return tags >> NC_TABLE & 1;
}

/* The table must be empty, and the caller counts the holes. A copy is often made to add to. */
static void set_items(nc_vm *vm, nc_table *table, const nc_value *values, uint32_t count) {
    enum { SPARE = 8 };
    if (count > table->capacity) {
        table->capacity = count + SPARE;
        table->items = nc_new_values(vm, table->capacity);
    }
    if (count > 0) memcpy(table->items, values, count * sizeof *values);
    table->top = count;
    table->origin = NULL;
    nc_set_quick_limit(table);
    vm->countdown -= count;
}

bool nc_copy_table(nc_vm *vm, nc_value into, nc_value from, unsigned granted) {
    if (into.tag != NC_TABLE || from.tag != NC_TABLE) return false;
    nc_table *copy = nc_as_table(into);
    const nc_table *table = nc_as_table(from);
    if (copy->top > 0 || copy->nodes_taken > 0 || copy->object.fixed || copy->object.frozen ||
        nc_is_present(nc_metamethod(vm, into, NC_NEW_INDEX)) ||
        (granted & NC_ONLY_ITEMS &&
         (table->holes > 0 || table->node_count > 0 || table->metatable)) ||
        (granted & NC_NO_TABLES && holds_tables(table)))
        return false;
    if (table->nodes_taken > 0) {
        size_t bytes = table->node_count * sizeof(nc_node);
        copy->nodes = memcpy(nc_allocate(vm, bytes), table->nodes, bytes);
        copy->node_count = table->node_count;
        copy->nodes_taken = table->nodes_taken;
        copy->sparse_count = table->sparse_count;
        copy->has_had_sparse = table->has_had_sparse;
        vm->countdown -= table->node_count;
    }
    set_items(vm, copy, table->items, table->top);
    copy->holes = table->holes;
    copy->origin = table->origin;
    copy->changed = table->changed;
    return true;
}

void nc_fill_with_results(nc_vm *vm, nc_value into, nc_value first) {
    nc_table *table = nc_as_table(into);
    const nc_value *values = vm->returned > 1 ? vm->results : &first;
    nc_require_slots(vm, vm->returned);
    if (table->top > 0 || table->has_had_sparse) {
        nc_fill(vm, into, 0, values, vm->returned);
        return;
    }
    set_items(vm, table, values, (uint32_t)vm->returned);
    nc_find_holes(table);
}

bool nc_is_array(const nc_table *table) {
    for (uint32_t i = 0; i < table->node_count; i++)
        if (nc_is_present(table->nodes[i].value)) return false;
    return table->holes == 0;
}

void nc_fix(nc_value value) {
    if (value.tag < NC_STRING || ((nc_object *)nc_as_object(value))->fixed) return;
    if (value.tag == NC_STRING) nc_hash_text(nc_as_string(value));
    ((nc_object *)nc_as_object(value))->fixed = true;
    if (value.tag == NC_TABLE) nc_as_table(value)->quick_limit = 0;
}
