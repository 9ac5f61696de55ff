/* The losing positions among all sums of some components, as a decision diagram.

   Level j has component j, whose options are sums of lower ones. A node of level j is a set of
   sums of the components 1..j. It is an eventually periodic list of nodes of level j - 1: entry k
   has the sums that go with k copies of component j. Equal sets are one node. Level 0 has only the
   empty sum, so it has two nodes. docs/internals/methods.md has the method. */
#ifndef NB_DIAGRAM_H
#define NB_DIAGRAM_H

#include "base/query.h"

typedef uint16_t nb_node;

enum { NB_NO_NODE = UINT16_MAX, NB_MOST_LEVELS = 2000 };

/* A "sum list" holds sums as uint32_t: for each its number of components, and then those. */

typedef struct nb_diagram {
    nimber_buffer levels, stack;
    nimber_buffer columns; /* uint16_t: where narrow levels keep the shifts by each component */
    size_t column_count;
    nb_query *query;    /* set for each piece of work, as are the next three */
    size_t most_nodes;  /* in one level */
    uint64_t charged;   /* how much of that queries have been charged with, in their units */
    uint64_t most_work; /* past this, functions return NIMBER_DECLINED */
    size_t frozen;      /* so they do if a level up to this one needs a new node */
    uint64_t work;      /* in about nanoseconds, but the same on every machine */
} nb_diagram;

nb_diagram nb_diagram_new(nimber_context *context);
void nb_diagram_free(nb_diagram *diagram);
size_t nb_diagram_bytes(const nb_diagram *diagram);

size_t nb_diagram_top(const nb_diagram *diagram);

/* Adds a level for a component with this sum list of options, which is not empty. After a failure
   or a pause there is no new level, but what the others have learnt makes a second try shorter. */
nimber_status nb_diagram_add(nb_diagram *diagram, const nimber_buffer *options);

/* A level that is added while others are frozen is narrow: it can be shifted only by its own
   component, and by those that were allowed before it was added. */
nimber_status nb_diagram_allow(nb_diagram *diagram, size_t component);

/* Drops the levels above this one. */
void nb_diagram_cut(nb_diagram *diagram, size_t top);

/* The losing positions of the level with this index, which must exist or be 0. */
nb_node nb_diagram_root(const nb_diagram *diagram, size_t index);

/* The sums that are in the node once the component is added to them. */
nimber_status nb_diagram_shift(nb_diagram *diagram, size_t index, size_t component, nb_node of,
                               nb_node *shifted);

bool nb_diagram_has_empty_sum(const nb_diagram *diagram, size_t index, nb_node of);

#endif
