/* Builds the misère quotient of the components 0, 1, 2, ..., one component at a time. */
#ifndef NB_BUILDER_H
#define NB_BUILDER_H

#include "theory/diagram.h"
#include "theory/monoid.h"

typedef struct nb_components {
    void *data;
    /* Appends the component's options, which are sums of earlier ones, as a sum list. */
    nimber_status (*list)(void *data, size_t component, nimber_buffer *options);
    /* Optional, and quicker: sets seen[e] for the element e of each option. Returns the work. */
    uint64_t (*mark)(void *data, size_t component, const nb_monoid *monoid, uint8_t *seen);
} nb_components;

typedef struct nb_builder {
    nb_monoid monoid; /* always right for the components that it has */
    nb_diagram diagram;
    /* The first components have levels with their true options. The level of each is here, as a
       uint32_t, or 0 if it has no move. Any levels above stand for later ones that changed nothing,
       and have only the elements of their options. */
    nimber_buffer levels;
    size_t true_levels;
    bool must_grow;          /* the next component needs true levels for all so far */
    nimber_buffer partners;  /* a row of bits for each element: those that it loses with */
    nimber_buffer witnesses; /* of earlier components: the element, and then a row of `wins` */
    nimber_buffer wins;      /* the elements beside which a move in the component at hand wins */
    nimber_buffer seen, options, nodes;
} nb_builder;

nb_builder nb_builder_new(nimber_context *context);
void nb_builder_free(nb_builder *builder);
size_t nb_builder_bytes(const nb_builder *builder);

/* Sets the limits of what follows. `most_work` counts from when the builder was new. */
void nb_builder_begin(nb_builder *builder, nb_query *query, size_t most_order, uint64_t most_work);

/* Adds the next component. Returns NIMBER_DECLINED if the work runs out, and may pause. After those
   or a failure, it may be called again. */
nimber_status nb_builder_extend(nb_builder *builder, const nb_components *components);

#endif
