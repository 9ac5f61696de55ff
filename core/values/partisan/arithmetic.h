/* Comparing, simplifying and adding values, on a table that has been entered. */
#ifndef NB_PARTISAN_ARITHMETIC_H
#define NB_PARTISAN_ARITHMETIC_H

#include "values/partisan/table.h"

bool nb_at_most(nimber_value_table *table, nimber_value a, nimber_value b);

/* The value of the game whose options are in table->given, which it empties. */
nimber_value nb_simplify(nimber_value_table *table);

nimber_value nb_value_sum(nimber_value_table *table, nimber_value a, nimber_value b);
nimber_value nb_value_negative(nimber_value_table *table, nimber_value value);

#endif
