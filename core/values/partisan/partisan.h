/* Conway's values as a kind. A fact is a nimber_value, so the game must hold the table. The table
   is for one thread. */
#ifndef NB_PARTISAN_KIND_H
#define NB_PARTISAN_KIND_H

#include "values/kind.h"
#include "values/partisan/arithmetic.h"

extern const nb_kind nb_partisan_kind;

#endif
