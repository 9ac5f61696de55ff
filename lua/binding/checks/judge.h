/* Whether normalize, split and the closed forms are right about one state. Both nimber.check and
   the checks that run unasked go by this. */
#ifndef NB_LUA_JUDGE_H
#define NB_LUA_JUDGE_H

#include "binding/checks/measures.h"

/* A set of tests holds measures, which normalize and split must keep, and these. */
enum {
    NB_CLAIMED_OUTCOME = (NB_MEASURES + 1) << 0, /* by loses or grundy */
    NB_CLAIMED_GRUNDY = (NB_MEASURES + 1) << 1,
    NB_MOVES_TO_ZERO = (NB_MEASURES + 1) << 2,
    NB_MOVES_TO_OTHERS = (NB_MEASURES + 1) << 3,
    NB_ALL_SUCH_MOVES = (NB_MEASURES + 1) << 4, /* and not only the first */
    NB_LABELLED_MOVES = (NB_MEASURES + 1) << 5,
    NB_MOVES_IN_ORDER = (NB_MEASURES + 1) << 6,
    NB_CLOSED_FORMS = (NB_MEASURES + 1) * ((1 << 7) - 1)
};

typedef struct nb_judge {
    nb_twin *twin;
    nb_oracle oracle;
    /* The oracle trusts the very rules that are judged, so a state's own value is worked out from
       those of its options. If all states pass that, all values are right, by induction. */
    bool is_local;
    bool has_loses;
    nimber_bytes argument; /* a label or a value that a closed form was asked about, or empty */

    unsigned failed; /* the tests that have, or 0 */
    const char *culprit;
    nimber_buffer counterexample;
} nb_judge;

/* Fails where a rule or a query does, and gives NIMBER_DECLINED where a value is out of reach. */
nimber_status nb_judge_state(nb_judge *judge, nimber_bytes key, unsigned tests);

/* Sets *measure to the first on which two positions differ, or to 0. */
nimber_status nb_first_difference(const nb_oracle *oracle, const nimber_position *const pair[2],
                                  unsigned measures, unsigned *measure, int64_t values[2]);

#endif
