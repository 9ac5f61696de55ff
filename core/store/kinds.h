/* How a book holds the facts of each kind of value. All of this is part of its format. */
#ifndef NB_STORE_KINDS_H
#define NB_STORE_KINDS_H

#include "store/claims.h"
#include "values/kind.h"

typedef struct nb_stored_kind {
    const nb_kind *kind;
    const char *name;      /* in blocks of the memo */
    const char *topics[4]; /* that it reads, without "misere ", up to a null */
    void (*claim)(const nb_kind *kind, uint64_t fact, nb_claims *claims);
    /* Both readers return false for what is malformed. They leave the fact 0 where it is for
       another kind to hold. */
    bool (*read_claim)(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                       uint64_t *fact);
    bool (*read_number)(const nb_kind *kind, uint64_t number, uint64_t *fact);
} nb_stored_kind;

/* In the order in which they are offered a claim. The last has no kind. */
extern const nb_stored_kind nb_stored_kinds[];

/* Null for a kind that books do not hold. */
const nb_stored_kind *nb_stored_kind_of(const nb_kind *kind);

/* A fact as a block of the memo holds it: two numbers for the bounds of a kind with a scale, and
   else one for `read_number`. Returns how many, or 0 to leave the fact out. */
size_t nb_numbers_of_fact(const nb_kind *kind, uint64_t fact, uint64_t numbers[2]);
bool nb_read_bounds(const nb_kind *kind, const uint64_t numbers[2], uint64_t *fact);

#endif
