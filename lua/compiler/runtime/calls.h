/* Calls between the library's functions and the rule's. */
#ifndef NC_CALLS_H
#define NC_CALLS_H

#include "compiler/runtime/machine.h"

/* Calls one of the rule's functions from a library function. */
nc_value nc_call_back(nc_vm *vm, nc_value callee, const nc_value *args, size_t count);

/* The same in the middle of an operation, whose own results stay as they are. */
nc_value nc_call_metamethod(nc_vm *vm, nc_value callee, nc_value a, nc_value b);

/* pcall(args[0], ...) */
nc_value nc_call_protected(nc_vm *vm, const nc_value *args, size_t count);

/* Makes these the results of the running call, and returns the first. */
nc_value nc_give(nc_vm *vm, const nc_value *values, size_t count);

/* The same for values that are in the heap already. */
nc_value nc_give_in_place(nc_vm *vm, const nc_value *values, size_t count);

#endif
