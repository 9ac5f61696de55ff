/* A small position of every family and every kind of rules. */
#ifndef NIMBER_TESTS_SAMPLE_GAMES_H
#define NIMBER_TESTS_SAMPLE_GAMES_H

#include "nimber.h"

typedef struct sample_game {
    const char *name;
    nimber_status (*make)(nimber_context *context, nimber_position **position);
} sample_game;

/* Ends with a null name. */
extern const sample_game sample_games[];

/* From here on the samples are the library's own families. */
extern const sample_game *const first_family;

#endif
