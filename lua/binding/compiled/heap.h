/* The objects that a run makes. They are cut from chunks one after another, and all dropped when
   the next run starts. A run that makes many has its live ones copied to fresh chunks, which
   happens only in a poll from generated code, so the runtime's own pointers stay good. */
#ifndef NC_HEAP_H
#define NC_HEAP_H

#include "binding/compiled/machine.h"

void *nc_allocate_in_new_chunk(nc_vm *vm, size_t size);
void nc_collect(nc_machine *machine);
void nc_heap_reset(nc_machine *machine);
void nc_heap_free(nc_machine *machine);

NC_INLINE nc_value *nc_new_values(nc_vm *vm, size_t count) {
    return nc_allocate(vm, count * sizeof(nc_value));
}

NC_INLINE nc_string *nc_as_string(nc_value value) {
    return nc_as_object(value);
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
