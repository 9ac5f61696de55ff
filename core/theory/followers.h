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

/* Sets `sum` to the components of a part list, as uint32_t, after adding all that are new. Returns
   NIMBER_DECLINED rather than look at more than `most_options` options. */
nimber_status nb_followers_add(nb_followers *followers, nb_sums *sums, nimber_bytes list,
                               uint64_t most_options, nimber_buffer *sum);

/* The same for components that are there already; NIMBER_DECLINED if one is not. */
nimber_status nb_followers_find(const nb_followers *followers, nb_sums *sums, nimber_bytes list,
                                nimber_buffer *sum);

static inline size_t nb_followers_count(const nb_followers *followers) {
    return NB_COUNT(size_t, followers->ends);
}

/* The component's options, as a sum list that ends at *end. */
const uint32_t *nb_followers_options(const nb_followers *followers, size_t component,
                                     const uint32_t **end);

nb_components nb_followers_components(nb_followers *followers);

#endif
