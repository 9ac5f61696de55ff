/* The memos of a game: one for each kind of value, so that queries and conventions never mix. */
#ifndef NB_MEMOS_H
#define NB_MEMOS_H

#include "memo/memo.h"
#include "rules/game.h"

typedef struct nb_kind nb_kind; /* see values/kind.h */

typedef enum nb_subject {
    NB_OF_KEYS,
    NB_OF_SUMS,     /* that are searched whole, and whose first part is of this game */
    NB_OF_MOBILITY, /* whether a key has a move; there is no kind */
    NB_OF_STORED    /* what the game's store is known to have on its keys */
} nb_subject;

/* Makes it if there is none. Null when out of memory. It lasts until the game is cleared. */
nb_memo *nb_memo_of(nimber_game *game, const nb_kind *kind, nb_subject subject);

/* Null if there is none yet. */
nb_memo *nb_existing_memo(const nimber_game *game, const nb_kind *kind, nb_subject subject);

/* Empties the game's memos of other kinds, to give this one their memory. */
void nb_forget_other_kinds(nimber_game *game, const nb_kind *kind);

void nb_forget_subject(nimber_game *game, nb_subject subject);

#endif
