/* Making a machine, with the table of all that generated code can call. */
#ifndef NC_SERVICES_H
#define NC_SERVICES_H

#include "compiler/runtime/machine.h"

void nc_machine_init(nc_machine *machine, nimber_context *context);

/* Frees its memory. It can be started again. */
void nc_machine_clear(nc_machine *machine);

#endif
