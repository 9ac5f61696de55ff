/* The objects that a run makes. They are cut from chunks one after another, and all dropped when
   the next run starts, unless the machine has its own constants. A run that makes many has its live
   ones copied to fresh chunks, which happens only in a poll from generated code, so the runtime's
   own pointers stay good. */
#ifndef NC_HEAP_H
#define NC_HEAP_H

#include "compiler/runtime/machine.h"

struct nc_chunk {
    nc_chunk *next;
    size_t size;
    uint8_t bytes[];
};

void *nc_allocate_in_new_chunk(nc_vm *vm, size_t size);
void nc_collect(nc_machine *machine);
void nc_heap_free(nc_machine *machine);
void nc_heap_shrink(nc_machine *machine);

enum { NC_NURSERY_BYTES = 128 << 10 };

/* Drops every object. One chunk is kept, and grows until a typical run fits in it. */
NC_INLINE void nc_heap_reset(nc_machine *machine) {
    nc_chunk *chunk = machine->chunks;
    machine->collect_at = 2 * NC_NURSERY_BYTES;
    machine->vm.serial = 0;
    if (!chunk) return;
    machine->vm.cursor = chunk->bytes;
    machine->vm.space = chunk->size;
    if (NC_RARELY(chunk->next || chunk->size > 2 * NC_NURSERY_BYTES)) nc_heap_shrink(machine);
}

/* Gives the machine its own copy of these fixed values, and of the tables that they hold, whose
   serial numbers go up to `serials`. */
void nc_own_constants(nc_machine *machine, const nc_value *constants, size_t count,
                      uint32_t serials);

NC_INLINE nc_value *nc_new_values(nc_vm *vm, size_t count) {
    return nc_allocate(vm, count * sizeof(nc_value));
}

NC_INLINE nc_string *nc_as_string(nc_value value) {
    return nc_as_object(value);
}

NC_INLINE void nc_set_quick_limit(nc_table *table) {
    bool is_plain = !table->object.fixed && !table->object.frozen && !table->has_had_sparse &&
                    !table->metatable;
    table->quick_limit = is_plain ? table->capacity : 0;
}

/* With a null `text`, the caller fills in the bytes. */
nc_value nc_new_string(nc_vm *vm, const void *text, size_t size);

nc_value nc_new_closure(nc_vm *vm, nc_code *code, const nc_value *upvalues, size_t count);

/* Building a string of unknown size: append to it, then take all that came after a mark. */
NC_INLINE size_t nc_text_mark(nc_vm *vm) {
    return nc_machine_of(vm)->text.size;
}
void nc_text_append(nc_vm *vm, const void *text, size_t size);
nc_value nc_text_take(nc_vm *vm, size_t mark);

#endif
