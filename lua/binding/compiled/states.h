/* The values of compiled rules to encoded states, and back. */
#ifndef NC_STATES_H
#define NC_STATES_H

#include "binding/compiled/machine.h"

/* The state must be valid. */
nc_value nc_decode(nc_vm *vm, nimber_bytes state);

/* Appends the value to the machine's `encoded`, or fails if it is no state. */
void nc_encode(nc_vm *vm, nc_value value);

/* An integer, or a float that is one and lies within 2^53. Fails on anything else. */
int64_t nc_exact_integer(nc_vm *vm, nc_value value);

#endif
