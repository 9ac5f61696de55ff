/* What the checks of one game keep track of. audit.h says how they work. */
#ifndef NB_LUA_LEDGER_H
#define NB_LUA_LEDGER_H

#include "binding/checks/purity.h"
#include "binding/checks/refusals.h"
#include "binding/checks/samples.h"
#include "binding/checks/walk.h"

/* Tests beside those of the judge. */
enum { NB_PURITY = 1 << (NB_TEST_BITS - 2), NB_TURNS = 1 << (NB_TEST_BITS - 1) };

typedef struct nb_sampling {
    int countdown; /* to the next call that is looked at */
    int gap;       /* what that began as */
    unsigned in_a_row, repeated, repeated_in_checks;
    uint64_t calls;
} nb_sampling;

typedef struct nb_audit {
    nb_sampling of_rule[NB_RULE_RESULT];
    nb_meter meter;  /* it has the host and the game */
    bool is_trusted; /* only the use of chance is looked for */
    bool may_hold_turn, has_loses;
    nb_refusals refusals;

    /* The rest starts again when the game is cleared. */
    bool is_impure, has_searched, is_out_of_time;
    unsigned random_calls; /* that have been run again, up to a limit */
    uint32_t seed;
    int64_t spare_calls;
    nb_probes probes;

    int64_t first_fuel, purity_fuel, later_fuel, turn_fuel;
    unsigned granted; /* the tests that have had their allowance */
    nb_twin twin;
    nb_visits visits;

    unsigned relied_on; /* by a running query that the first checks have not settled */
    bool has_met_sum;   /* as an option, in the running query */
    nb_samples samples;

    nimber_bytes adding; /* the position that is about to enter a sum; clearing keeps it */
} nb_audit;

static inline nimber_context *nb_audit_context(const nb_audit *audit) {
    return audit->meter.host->context;
}

#endif
