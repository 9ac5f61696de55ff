/* What a compiled rule hands to the engine: `move`, nimber.sum, and returned states. */
#ifndef NC_MOVES_H
#define NC_MOVES_H

#include "binding/compiled/machine.h"

/* move(next, label, points) */
bool nc_move_any(nc_vm *vm, nc_value next, nc_value label, nc_value points);

/* While a rule runs, generated code adds to the engine's batch of short keys without a call. The
   batch must be returned before the engine is called again. */
void nc_borrow_batch(nc_vm *vm);
void nc_return_batch(nc_vm *vm);

/* Emits a state, or nimber.over. */
bool nc_emit_state(nc_vm *vm, nc_value state);

/* nimber.sum(...) */
nc_value nc_new_sum(nc_vm *vm, const nc_value *parts, size_t count);

/* The same from parts that are encoded already. */
nc_value nc_sum_of_keys(nc_vm *vm, const nimber_bytes *parts, size_t count);

#endif
