#include "compiler/runtime/heap.h"

enum { LEAST_CHUNK_BYTES = 4 << 10, MOST_CHUNK_BYTES = 1 << 20 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static void free_chunks(nimber_context *context, nc_chunk **list) {
    for (nc_chunk *chunk; (chunk = *list);) {
        *list = chunk->next;
        nimber_free(context, chunk, sizeof *chunk + chunk->size);
    }
}

void *nc_allocate_in_new_chunk(nc_vm *vm, size_t size) {
    nc_machine *machine = nc_machine_of(vm);
    size_t usual = LEAST_CHUNK_BYTES + machine->next_chunk_bytes;
    size_t bytes = size > usual ? size : usual;
    nc_chunk *chunk = nimber_resize(machine->context, NULL, 0, sizeof *chunk + bytes);
    if (!chunk) nc_out_of_memory(vm);
    *chunk = (nc_chunk){machine->chunks, bytes};
    machine->chunks = chunk;
    machine->heap_bytes += bytes;
    machine->next_chunk_bytes = smaller(machine->heap_bytes, MOST_CHUNK_BYTES);
    if (machine->heap_bytes > machine->collect_at) vm->countdown = 0;
    vm->cursor = chunk->bytes + size;
    vm->space = bytes - size;
    return chunk->bytes;
}

void nc_heap_free(nc_machine *machine) {
    free_chunks(machine->context, &machine->chunks);
    free_chunks(machine->context, &machine->evacuated);
    machine->heap_bytes = machine->vm.space = 0;
}

void nc_heap_shrink(nc_machine *machine) {
    machine->next_chunk_bytes = smaller(machine->heap_bytes, NC_NURSERY_BYTES);
    nc_heap_free(machine);
}

/* --- Objects -------------------------------------------------------------------------------- */

static size_t string_bytes(size_t size) {
    return sizeof(nc_string) + (size / 8 + 1) * 8;
}

nc_value nc_new_string(nc_vm *vm, const void *text, size_t size) {
    nc_string *string = nc_allocate(vm, string_bytes(size));
    *string = (nc_string){.size = size};
    memset(string->text + size / 8 * 8, 0, 8);
    if (text) memcpy(string->text, text, size);
    return nc_reference(NC_STRING, string);
}

nc_value nc_new_closure(nc_vm *vm, nc_code *code, const nc_value *upvalues, size_t count) {
    nc_function *function = nc_allocate(vm, sizeof *function + count * sizeof *upvalues);
    *function = (nc_function){{.hash = ++vm->serial}, code, count, (nc_value *)(function + 1)};
    for (size_t i = 0; i < count; i++) function->upvalues[i] = upvalues[i];
    return nc_reference(NC_FUNCTION, function);
}

void nc_text_append(nc_vm *vm, const void *text, size_t size) {
    void *end = nb_buffer_extend(&nc_machine_of(vm)->text, size);
    if (!end) nc_out_of_memory(vm);
    memcpy(end, text, size);
    nc_charge(vm, 1 + size / 64);
}

nc_value nc_text_take(nc_vm *vm, size_t mark) {
    nimber_buffer *text = &nc_machine_of(vm)->text;
    size_t size = text->size - mark;
    text->size = mark;
    return nc_new_string(vm, size > 0 ? text->data + mark : NULL, size);
}

/* --- The collector -------------------------------------------------------------------------- */

/* What is written over a moved object, after its header. Every object has room for it. */
typedef struct forwarding {
    void *copy;
    uintptr_t next; /* the next unscanned object, with its tag in the low bits */
} forwarding;

enum { TAG_BITS = 7 };
_Static_assert(NC_CELL - NC_STRING <= TAG_BITS, "an object's alignment leaves room for its tag");

static void *duplicate(nc_vm *vm, const void *block, size_t size) {
    return size > 0 ? memcpy(nc_allocate(vm, size), block, size) : NULL;
}

static void *copy_object(nc_vm *vm, nc_value value) {
    const void *object = nc_as_object(value);
    if (value.tag >= NC_AGAIN) return duplicate(vm, object, sizeof(nc_cell));
    if (value.tag == NC_FUNCTION) {
        nc_function *function = duplicate(vm, object, sizeof *function);
        function->upvalues = duplicate(vm, function->upvalues, function->count * sizeof(nc_value));
        return function;
    }
    if (value.tag != NC_TABLE)
        return duplicate(vm, object, string_bytes(nc_as_string(value)->size));
    nc_table *table = duplicate(vm, object, sizeof *table);
    table->items = duplicate(vm, table->items, table->capacity * sizeof(nc_value));
    table->origin = NULL;
    table->nodes = duplicate(vm, table->nodes, table->node_count * sizeof(nc_node));
    return table;
}

static forwarding forwarding_of(const nc_object *moved) {
    forwarding to;
    memcpy(&to, moved + 1, sizeof to);
    return to;
}

static void keep(nc_machine *machine, nc_value *value) {
    nc_object *object = nc_as_object(*value);
    if (value->tag < NC_STRING || object->fixed) return;
    if (!object->moved) {
        forwarding to = {copy_object(&machine->vm, *value), machine->unscanned};
        memcpy(object + 1, &to, sizeof to);
        object->moved = true;
        machine->unscanned = (uintptr_t)object | (uintptr_t)(value->tag - NC_STRING);
    }
    *value = nc_reference(value->tag, forwarding_of(object).copy);
}

static void keep_all(nc_machine *machine, nc_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) keep(machine, &values[i]);
}

static void scan(nc_machine *machine, uintptr_t tag, void *object) {
    if (tag >= NC_AGAIN) {
        keep(machine, &((nc_cell *)object)->value);
    } else if (tag == NC_FUNCTION) {
        nc_function *function = object;
        keep_all(machine, function->upvalues, function->count);
    } else if (tag == NC_TABLE) {
        nc_table *table = object;
        nc_value metatable = nc_reference(NC_TABLE, table->metatable);
        if (table->metatable) keep(machine, &metatable);
        table->metatable = nc_as_object(metatable);
        keep_all(machine, table->items, table->top);
        for (size_t i = 0; i < table->node_count; i++) {
            keep(machine, &table->nodes[i].key);
            keep(machine, &table->nodes[i].value);
        }
    }
}

void nc_collect(nc_machine *machine) {
    machine->evacuated = machine->chunks;
    machine->chunks = NULL;
    machine->heap_bytes = machine->vm.space = machine->unscanned = 0;
    machine->next_chunk_bytes = NC_NURSERY_BYTES;
    size_t roots = 0;
    for (const nc_frame *frame = machine->vm.frames; frame; frame = frame->outer) {
        keep_all(machine, frame->roots, frame->count);
        roots += 1 + frame->count;
    }
    for (uintptr_t link; (link = machine->unscanned);) {
        forwarding to = forwarding_of((const nc_object *)(link & ~(uintptr_t)TAG_BITS));
        machine->unscanned = to.next;
        scan(machine, NC_STRING + (link & TAG_BITS), to.copy);
    }
    free_chunks(machine->context, &machine->evacuated);
    machine->collect_at = 2 * (machine->heap_bytes + roots * sizeof(nc_value)) + NC_NURSERY_BYTES;
}

/* --- A thread's own constants ----------------------------------------------------------------- */

typedef struct copier {
    nc_vm *vm;
    nc_table **copies;  /* by serial number */
    nc_table **waiting; /* copies that still hold fixed tables */
    size_t count;
} copier;

static void own(copier *self, nc_value *value) {
    if (value->tag != NC_TABLE) return;
    nc_table **copy = &self->copies[((const nc_object *)nc_as_object(*value))->hash];
    if (!*copy) {
        nc_table *table = self->waiting[self->count++] = *copy = copy_object(self->vm, *value);
        table->object.fixed = false;
        nc_set_quick_limit(table);
    }
    *value = nc_reference(NC_TABLE, *copy);
}

void nc_own_constants(nc_machine *machine, const nc_value *constants, size_t count,
                      uint32_t serials) {
    nc_vm *vm = &machine->vm;
    size_t bytes = ((size_t)serials + 1) * sizeof(nc_table *);
    copier self = {vm, memset(nc_allocate(vm, bytes), 0, bytes), nc_allocate(vm, bytes), 0};
    nc_value *values = nb_buffer_extend(&machine->own_constants, (count + 1) * sizeof *values);
    if (!values) nc_out_of_memory(vm);
    for (size_t i = 0; i < count; i++) {
        values[i] = constants[i];
        own(&self, &values[i]);
    }
    while (self.count > 0) {
        nc_table *table = self.waiting[--self.count];
        nc_value metatable = nc_reference(NC_TABLE, table->metatable);
        if (table->metatable) own(&self, &metatable);
        table->metatable = nc_as_object(metatable);
        for (size_t i = 0; i < table->top; i++) own(&self, &table->items[i]);
        for (size_t i = 0; i < table->node_count; i++) {
            own(&self, &table->nodes[i].key);
            own(&self, &table->nodes[i].value);
        }
    }
    machine->own_roots = (nc_frame){NULL, values, count};
}
