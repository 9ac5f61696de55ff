/* A small neural network that forecasts how much work a position will take. It knows no game: it
   reads the bits of the key, and is taught during the problem that uses it. */
#ifndef NB_FORECAST_H
#define NB_FORECAST_H

#include "rules/key.h"

/* A question about a position is settled in one of two ways: an option decides it, or all of them
   fail to. The work for the first is the least over the options, and for the second their sum. */
enum { NB_TO_DECIDE, NB_TO_EXHAUST };

/* A position, and what is asked of it. */
typedef struct nb_case {
    const nimber_words *key;
    const uint8_t *long_keys;
    int64_t question;
    bool side; /* the player to move is not the one who moves in the problem's position */
} nb_case;

typedef struct nb_network nb_network;

enum { NB_UNITS = 64, NB_INPUT_WORDS = 32 };

/* One thread's use of a network. It starts as all zeros but for that. */
typedef struct nb_forecast {
    const nb_network *network;
    unsigned uses;                  /* since the sum was last added up afresh */
    uint64_t input[NB_INPUT_WORDS]; /* the latest */
    float sum[NB_UNITS];            /* of its rows of weights */
} nb_forecast;

/* Both return null when out of memory. Positions are seen by how they differ from `root`. */
nb_network *nb_network_new(nimber_context *context, const nb_case *root);
nb_network *nb_network_copy(const nb_network *network);
void nb_network_free(nb_network *network);

/* The binary logarithms of the work to decide and to exhaust. It is quickest for a case that is
   like the one before. */
void nb_forecast_work(nb_forecast *self, const nb_case *asked, float logs[2]);

/* The logarithm that stands for a way of settling that cannot succeed. */
#define NB_HOPELESS 30.0F

/* `network` is the forecast's own, and no other forecast may use it. */
void nb_network_learn(nb_network *network, nb_forecast *self, const nb_case *asked,
                      const float logs[2]);

#endif
