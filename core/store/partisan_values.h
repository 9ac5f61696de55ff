/* How a book holds a partisan value: an array of the forms in it, each after its options and with
   the value itself last.

       a simple form     { whole, fraction * 2^62, ups, nimber }
       any other         { { Left's options }, { Right's options } }, by their places from 1 */
#ifndef NB_STORE_PARTISAN_VALUES_H
#define NB_STORE_PARTISAN_VALUES_H

#include "store/claims.h"
#include "values/kind.h"

void nb_claim_partisan_value(const nb_kind *kind, uint64_t fact, nb_claims *claims);
bool nb_read_partisan_value(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                            uint64_t *fact);

#endif
