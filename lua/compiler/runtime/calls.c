#include "compiler/runtime/calls.h"

#include "compiler/runtime/heap.h"

enum { MOST_CALLBACKS = 50 };

nc_value nc_call_back(nc_vm *vm, nc_value callee, const nc_value *args, size_t count) {
    nc_machine *machine = nc_machine_of(vm);
    int site = vm->site;
    if (++machine->callbacks > MOST_CALLBACKS) nc_refuse(vm, "recursion this deep");
    nc_value result = nc_call(vm, callee, args, count);
    machine->callbacks--;
    vm->site = site;
    return result;
}

nc_value nc_give_in_place(nc_vm *vm, const nc_value *values, size_t count) {
    vm->results = values;
    vm->returned = count;
    return nc_argument(values, count, 0);
}

nc_value nc_give(nc_vm *vm, const nc_value *values, size_t count) {
    if (count > 1) values = memcpy(nc_new_values(vm, count), values, count * sizeof *values);
    return nc_give_in_place(vm, values, count);
}
