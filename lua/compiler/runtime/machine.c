#include "compiler/runtime/machine.h"

enum { SPARE_STACK_BYTES = 256 << 10, MOST_STACK_BYTES = 256 << 20 };

void nc_fail(nc_vm *vm) {
    nc_machine *machine = nc_machine_of(vm);
    if (machine->catcher && !machine->refusal) machine->refusal = "this kind of error inside pcall";
    _longjmp(machine->start, NC_FAILED);
}

void nc_throw(nc_vm *vm, nc_value error) {
    nc_machine *machine = nc_machine_of(vm);
    if (!machine->catcher) nc_fail(vm);
    machine->error = error;
    _longjmp(*machine->catcher, 1);
}

void nc_refuse(nc_vm *vm, const char *construct) {
    nc_machine_of(vm)->refusal = construct;
    nc_fail(vm);
}

void nc_out_of_memory(nc_vm *vm) {
    if (vm->call) nimber_pass_failure(vm->call, NIMBER_LIMIT);
    nc_fail(vm);
}

void nc_poll(nc_vm *vm) {
    nc_machine *machine = nc_machine_of(vm);
    vm->countdown = NC_ITERATIONS_PER_POLL;
    if (!vm->call) return;
    if (machine->polls_left > 0 && --machine->polls_left == 0) nc_fail(vm);
    /* Much more work has been done than the engine expects between two of its own polls. */
    if (nimber_check(vm->call) != NIMBER_OK) nc_fail(vm);
}

/* Asking is slow, so the machine remembers the answer for as long as it is on that stack. */
static void find_stack(nc_machine *machine, uintptr_t here) {
    if (here - machine->stack_base >= machine->stack_size)
        machine->stack_size = nimber_stack_extent(&machine->stack_base);
}

void nc_check_depth(nc_vm *vm) {
    nc_machine *machine = nc_machine_of(vm);
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    find_stack(machine, here);
    size_t size = machine->stack_size,
           unused = size > MOST_STACK_BYTES ? size - MOST_STACK_BYTES : 0;
    vm->stack_floor = machine->stack_base + unused + SPARE_STACK_BYTES;
    if (vm->stack_slots < 0 || here - machine->stack_base >= size || here <= vm->stack_floor)
        nc_refuse(vm, "recursion this deep");
}

void nc_require_slots(nc_vm *vm, uint64_t count) {
    if (count > (uint64_t)vm->stack_slots) nc_refuse(vm, "a list of values this long");
    nc_charge(vm, count);
}
