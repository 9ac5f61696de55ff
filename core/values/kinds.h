/* All the kinds of value. */
#ifndef NB_KINDS_H
#define NB_KINDS_H

#include "values/kind.h"

extern const nb_kind nb_grundy_kind, nb_misere_grundy_kind;
extern const nb_kind nb_outcome_kind, nb_misere_outcome_kind;
extern const nb_kind nb_remoteness_kind, nb_misere_remoteness_kind;
extern const nb_kind nb_score_kind, nb_large_score_kind;

#endif
