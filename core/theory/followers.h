/* The components that play can reach from some positions: the parts that do not split and have a
   move. They are numbered so that each one's options are sums of earlier ones. */
#ifndef NB_FOLLOWERS_H
#define NB_FOLLOWERS_H

#include "memo/memo.h"
#include "solve/sum.h"
#include "theory/builder.h"

typedef struct nb_followers {
    nb_memo *numbers;      /* from a component, as a part list, to its number plus 1 */
    nimber_buffer options; /* the sum lists of all, one after another */
    nimber_buffer ends;    /* size_t: where each one's list ends, in bytes */
} nb_followers;

nb_followers nb_followers_new(nimber_context *context);
void nb_followers_free(nb_followers *followers);
size_t nb_followers_bytes(const nb_followers *followers);

/* Sets `sum` to the components of a part list, as uint32_t, after adding all that are new. It must
   not be called where a pause can become due. */
nimber_status nb_followers_add(nb_followers *followers, nb_sums *sums, nimber_bytes list,
                               nimber_buffer *sum);

/* The same for components that are there already. It sets *has_all. */
nimber_status nb_followers_find(const nb_followers *followers, nb_sums *sums, nimber_bytes list,
                                nimber_buffer *sum, bool *has_all);

/* The work of nb_followers_add, in a form that can pause. It starts as all zeros. */
typedef struct nb_exploration {
    nb_followers *followers;
    nb_sums *sums;
    uint64_t widest, options_left;
    nb_memo *opened;
    nimber_buffer root, frames, text, component;
    size_t next; /* where the root's next part starts */
} nb_exploration;

nimber_status nb_exploration_start(nb_exploration *e, nb_sums *sums, nimber_bytes list);
void nb_exploration_free(nb_exploration *e);

/* It also pauses at a component with `widest` options or more. */
nimber_status nb_explore(nb_exploration *e, nb_followers *followers, uint64_t widest,
                         nimber_buffer *sum);

static inline size_t nb_followers_count(const nb_followers *followers) {
    return NB_COUNT(size_t, followers->ends);
}

/* The component's options, as a sum list that ends at *end. */
const uint32_t *nb_followers_options(const nb_followers *followers, size_t component,
                                     const uint32_t **end);

nb_components nb_followers_components(nb_followers *followers);

#endif
