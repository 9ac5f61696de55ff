/* Questions about positions. `limits` may be null. After a failure every game is still usable
   and keeps what it had proved. */
#ifndef NIMBER_QUERIES_H
#define NIMBER_QUERIES_H

#include "position.h"

NIMBER_API nimber_status nimber_outcome_of(const nimber_position *position,
                                           const nimber_limits *limits, nimber_outcome *outcome);
/* Whether the outcome is a win, which in a game with draws takes less work to tell. */
NIMBER_API nimber_status nimber_wins(const nimber_position *position, const nimber_limits *limits,
                                     bool *wins);
NIMBER_API nimber_status nimber_grundy(const nimber_position *position, const nimber_limits *limits,
                                       int64_t *value);
NIMBER_API nimber_status nimber_remoteness(const nimber_position *position,
                                           const nimber_limits *limits, int64_t *moves);
NIMBER_API nimber_status nimber_score(const nimber_position *position, const nimber_limits *limits,
                                      int64_t *score);

/* Appends the Grundy values of the integer states first..last, each as an int64_t. */
NIMBER_API nimber_status nimber_values(nimber_game *game, int64_t first, int64_t last,
                                       const nimber_limits *limits, nimber_buffer *values);

#define NIMBER_ANY_PART SIZE_MAX

typedef struct nimber_move {
    nimber_bytes label; /* an encoded state */
    nimber_position *to;
    size_t part; /* which part was moved in, or NIMBER_ANY_PART if the position was no sum */
    int64_t points;
    bool again; /* the same player moves again after it */
} nimber_move;

/* Owns its moves' labels and positions. The caller frees it after any query that succeeded. */
typedef struct nimber_moves {
    nimber_move *items;
    size_t count;
    size_t capacity;
    nimber_context *context;
} nimber_moves;

NIMBER_API void nimber_moves_free(nimber_moves *moves);

NIMBER_API nimber_status nimber_legal_moves(const nimber_position *position,
                                            const nimber_limits *limits, nimber_moves *moves);
NIMBER_API nimber_status nimber_winning_moves(const nimber_position *position,
                                              const nimber_limits *limits, nimber_moves *moves);

/* The first winning move in the rule's order, as a list of one; an empty list if none wins. */
NIMBER_API nimber_status nimber_winning_move(const nimber_position *position,
                                             const nimber_limits *limits, nimber_moves *moves);

/* The quickest win, else a draw, else the longest resistance; an empty list if the game is over. */
NIMBER_API nimber_status nimber_best_move(const nimber_position *position,
                                          const nimber_limits *limits, nimber_moves *moves);

typedef enum nimber_advice {
    NIMBER_GAME_OVER,
    NIMBER_NO_WINNING_MOVE,
    NIMBER_WINNING_MOVE
} nimber_advice;

/* What an opponent would play, as a list of one: the first winning move, or else the best move.
   The list is empty exactly when the game is over. */
NIMBER_API nimber_status nimber_advise(const nimber_position *position, const nimber_limits *limits,
                                       nimber_advice *advice, nimber_moves *moves);

/* Best play, to the end or to the first repetition. */
NIMBER_API nimber_status nimber_line(const nimber_position *position, const nimber_limits *limits,
                                     nimber_moves *moves);

enum { NIMBER_REASON_BYTES = 96 };

/* What one move is worth. */
typedef struct nimber_appraisal {
    nimber_outcome outcome; /* for the player who makes it */
    int64_t value;          /* its option's, but a score is the mover's, with the move's points */
    char reason[NIMBER_REASON_BYTES]; /* such as "a loss for the opponent" */
} nimber_appraisal;

/* Why a position has its answer. The caller frees it after a query that succeeded. */
typedef struct nimber_explanation {
    nimber_outcome outcome;
    nimber_measure measure;
    int64_t value;
    nimber_moves moves;       /* all that are legal, in the rule's order */
    nimber_buffer appraisals; /* a nimber_appraisal for each move */
    nimber_buffer conclusion; /* a sentence on each line */
} nimber_explanation;

NIMBER_API nimber_status nimber_explanation_of(const nimber_position *position,
                                               const nimber_limits *limits,
                                               nimber_explanation *explanation);
NIMBER_API void nimber_explanation_free(nimber_explanation *explanation);

/* Appends the explanation as text. */
NIMBER_API nimber_status nimber_explain(const nimber_position *position,
                                        const nimber_limits *limits, nimber_buffer *text);

/* Names a move by its label. The other two fields tell apart moves that share one. */
typedef struct nimber_choice {
    nimber_bytes label;
    size_t part;               /* or NIMBER_ANY_PART */
    const nimber_position *to; /* or null */
} nimber_choice;

/* Fails with NIMBER_ARGUMENT, listing the legal moves, unless exactly one move fits. */
NIMBER_API nimber_status nimber_play(const nimber_position *position, const nimber_choice *choice,
                                     const nimber_limits *limits, nimber_position **after);

/* A paused search for an outcome. Its limits apply to all its steps together. */
typedef struct nimber_search nimber_search;

NIMBER_API nimber_status nimber_search_new(const nimber_position *position,
                                           const nimber_limits *limits, nimber_search **search);

/* Works for about `seconds`. Returns NIMBER_PAUSED while the outcome is unknown. After a failure
   the next step starts again from what the memo knows. */
NIMBER_API nimber_status nimber_search_step(nimber_search *search, double seconds,
                                            nimber_outcome *outcome);
NIMBER_API void nimber_search_free(nimber_search *search);

#endif
