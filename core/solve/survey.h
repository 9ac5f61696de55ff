/* How the two ways to search share the turns.

   Pruning asks only what it must, and can be faster by any factor. But it asks about one position
   in several ways, and where nearly every position is needed anyway, the exhaustive search, which
   computes each whole value once, is several times as fast. Which holds shows only as the work goes
   on. Both fill one memo. */
#ifndef NB_SURVEY_H
#define NB_SURVEY_H

#include "solve/method.h"

nb_role nb_pruning_role(const nb_problem *problem);
nb_role nb_exhaustive_role(const nb_problem *problem);
double nb_pruning_share(const nb_problem *problem);
double nb_exhaustive_share(const nb_problem *problem);

/* Whether a whole value is found sooner by questions about it than from every option's. */
bool nb_questions_pay(const nb_problem *problem);

/* For a method that fills the memo, now and then. When memory runs low this gives it that of the
   other kinds, and it fails once the memo forgets so much that the search is hopeless. */
nimber_status nb_mind_memory(nb_problem *problem);

#endif
