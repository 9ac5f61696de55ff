/* The one way in which a game's store hears of queries and of what they find. */
#ifndef NB_OBSERVER_H
#define NB_OBSERVER_H

#include "base/query.h"
#include "rules/parts.h"
#include "values/kind.h"

typedef enum nb_finding_role {
    NB_ON_THE_WAY,  /* about a position inside a search, on any of its threads */
    NB_MAIN_ANSWER, /* about the position that the user asked about */
    NB_SIDE_ANSWER, /* about one of its options */
    NB_LISTED_VALUE /* one of a range of Grundy values */
} nb_finding_role;

typedef struct nb_finding {
    nb_finding_role role;
    const nb_kind *kind;
    uint64_t fact;
    uint64_t work; /* the positions that it took */
    /* A key of the game. With `members` it is a canonical sum, whose first part is of the game. */
    nb_part position;
    const nb_members *members;
} nb_finding;

typedef struct nb_observer {
    /* Around every query about the game, and every step of one. `end` passes the status on. */
    nimber_status (*begin)(nb_query *query, nimber_game *game);
    nimber_status (*end)(nimber_game *game, nimber_status status);
    nimber_status (*found)(nb_query *query, const nb_finding *finding);
} nb_observer;

/* For a search that holds the position as words. The finding has its game, but no key yet. */
static inline nimber_status nb_tell_observer(nb_query *query, nb_finding finding,
                                             const nimber_words *position, const uint8_t *bytes) {
    uint8_t room[NB_UNPACKED_BYTES];
    finding.position.key = nb_unpack(finding.position.game->layout, position, bytes, room);
    return finding.position.game->observer->found(query, &finding);
}

#endif
