/* Noticing a rule that gives different answers for one state, by asking it again. What it gives is
   compared without regard to order, so it may shuffle its moves, and keep caches and counters. */
#ifndef NB_LUA_PURITY_H
#define NB_LUA_PURITY_H

#include "binding/game.h"

/* One of moves, normalize, split and result, interpreted or compiled, and the state to ask about.
 */
typedef struct nb_ask {
    nimber_status (*run)(void *runner, const struct nb_ask *asked, nimber_call *call);
    void *runner;
    nb_lua_rule rule;
    nimber_bytes key; /* not empty */
    bool *ended;      /* these two are for `result` */
    nimber_outcome *outcome;
} nb_ask;

typedef struct nb_answer {
    uint64_t digest;
    size_t count;
    bool is_cut; /* the rule was told that it had given enough */
    bool has_sum;
} nb_answer;

enum { NB_PROBES_PER_RULE = 8 };

/* Earlier answers, which a rule that drifts will not give again. */
typedef struct nb_probes {
    struct nb_probe {
        nimber_buffer key;
        nb_answer answer;
    } of[NB_RULE_RESULT][NB_PROBES_PER_RULE];
    unsigned offered[NB_RULE_RESULT];
} nb_probes;

void nb_probes_free(nb_probes *probes);

/* Finds the state of math.random, so that host->chance changes whenever that is called. */
void nb_lua_watch_chance(lua_State *L, nb_lua_host *host);

/* Runs the rule for the engine, and notes its answer. */
nimber_status nb_observe(const nb_ask *asked, nimber_call *call, nb_answer *answer);

/* Whether the answer is just the state that was asked about. */
bool nb_is_same_state(const nb_ask *asked, const nb_answer *answer);

/* These ask again, aside from the call, and set *witness to a state whose answer has changed. They
   fail only if the query has been stopped. */
nimber_status nb_repeat(const nb_ask *asked, nimber_call *call, const nb_answer *first,
                        unsigned times, nimber_bytes *witness);
nimber_status nb_compare_runs(const nb_ask *asked, nimber_call *call, unsigned times,
                              size_t most_options, nimber_bytes *witness);

/* Whether the rule has given this very answer before, so that it has just been repeated for free.
 */
bool nb_has_repeated(const nb_probes *probes, const nb_ask *asked, const nb_answer *answer);

/* Asks about one earlier state of the rule, and may keep this answer for a later time. */
nimber_status nb_probe(nb_probes *probes, const nb_ask *asked, nimber_call *call,
                       const nb_answer *answer, nimber_bytes *witness);

#endif
