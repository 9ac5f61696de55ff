/* A loaded build: its code, and a private copy of the values that its rules refer to. */
#ifndef NC_PROGRAM_H
#define NC_PROGRAM_H

#include <stdatomic.h>

#include "binding/game.h"
#include "compiler/runtime/array.h"
#include "compiler/runtime/services.h"

typedef struct nc_program {
    /* Never run: its heap holds the values. Being first, it keeps what all threads read off the
       cache lines of whatever lies before. */
    nc_machine store;
    void *library;
    nb_lua_host *host;
    atomic_bool writes_outside; /* so each thread needs its own copy of the values */
    atomic_bool is_given_up;    /* under compile = "auto": the interpreter has taken over */
    bool is_automatic, uses_move, has_array, lists_natively;
    bool has_own_order; /* it goes through tables in another order than the interpreter */
    const nc_table *constants;
    nc_value move;
    nc_code *rules[NB_RULE_SHOW]; /* by nb_lua_rule; null for one that the game lacks */

    /* The second library. Only the querying thread looks for it. */
    enum { NC_NOT_SOUGHT, NC_NOT_CACHED, NC_SETTLED } array_state;
    void *array_library;
    _Atomic(const nc_array_code *) array;
} nc_program;

void nc_program_init(nc_program *program, nimber_context *context);

/* Loads the shared library at `path`, and copies the nimber.compile.Data at `data`. May raise,
   and then leaves a program that can be freed. */
void nc_program_load(lua_State *L, nc_program *program, const char *path, int data);

/* Sets `array` if the cache has that build, or once the call's query has run long enough to repay
   making it. Only for the querying thread. */
nimber_status nc_program_seek_array(nc_program *program, nimber_call *call);

void nc_program_free(nc_program *program);

#endif
