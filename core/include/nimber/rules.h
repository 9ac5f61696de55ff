/* The rules interface: how every game enters the engine.

   Rules work on keys: non-empty bytes that the engine compares and never reads. A game without
   key_of_state uses encoded states as its keys. The empty key stands for a position without
   moves; rules may emit it and are never asked about it. */
#ifndef NIMBER_RULES_H
#define NIMBER_RULES_H

#include "context.h"
#include "words.h"

#define NIMBER_MAX_MOVES 100000000 /* from one position */
#define NIMBER_BAR INT64_MIN       /* see NIMBER_LEFT_AND_RIGHT */

/* One call of a rule by the engine. It is valid until the rule returns. */
typedef struct nimber_call nimber_call;

typedef struct nimber_option {
    const nimber_bytes *parts; /* the keys of the independent parts that the move leaves */
    size_t count;
    nimber_bytes label; /* an encoded state, or empty for the default label */
    int64_t points;
    /* The same player moves again. The game must be scoring or partisan, or have `result`. */
    bool again;
} nimber_option;

/* Each copies what it is given, and returns true once the engine needs no more. A rule may then
   return NIMBER_OK at once; further options are ignored. */
NIMBER_API bool nimber_emit(nimber_call *call, const void *key, size_t size);
NIMBER_API bool nimber_emit_integer(nimber_call *call, int64_t state);
NIMBER_API bool nimber_emit_option(nimber_call *call, const nimber_option *option);

/* An option without a label whose state is held as words, with its points and `again`. */
NIMBER_API bool nimber_emit_words(nimber_call *call, const nimber_words *option);

/* For `result` in a scoring game that has ended: the final points of the player to move. */
NIMBER_API void nimber_emit_final_points(nimber_call *call, int64_t points);

/* Searches do not read labels, so a rule need only build them when this is true. */
NIMBER_API bool nimber_wants_labels(const nimber_call *call);

/* Checks the limits. A rule that works long between options calls it, and returns a failure. */
NIMBER_API nimber_status nimber_poll(nimber_call *call);

/* The failure that the call has met so far, or NIMBER_OK. */
NIMBER_API nimber_status nimber_call_status(const nimber_call *call);

/* Whether the query has a limit in seconds. */
NIMBER_API bool nimber_call_is_timed(const nimber_call *call);

/* Leaves a message and returns `status`, unless the call has already failed: then that stands. */
NIMBER_API nimber_status nimber_fail(nimber_call *call, nimber_status status, const char *format,
                                     ...) NIMBER_PRINTF(3, 4);

/* Where a shortcut keeps unfinished work between the steps of a paused search. The engine calls
   `release` on a non-null `state` once the question is answered or given up. */
typedef struct nimber_task {
    void *state;
    void (*release)(void *state);
    /* Before long work that a lucky search would make needless, `evaluate` may set this and return
       NIMBER_PAUSED. The search then tries so many positions, and it is asked again. */
    uint64_t head_start;
} nimber_task;

#define NIMBER_ANY_VALUE UINT64_MAX
#define NIMBER_OTHER_VALUE UINT64_MAX
#define NIMBER_DRAWN_VALUE (UINT64_MAX - 1)

/* A question for a shortcut, about the sum of some keys of its game. The player to move loses
   exactly where the Grundy value is 0, under either convention. Under normal play the engine
   adds values itself, so there is one part. */
typedef struct nimber_question {
    const nimber_bytes *parts;
    size_t count;
    bool misere;
    uint64_t value; /* the Grundy value asked about, or NIMBER_ANY_VALUE */
    size_t moving;  /* for moves_to_value: the part to move in */
    nimber_task *task;
    bool first_only; /* for moves_to_value: only the first such move is wanted */
} nimber_question;

/* How the Grundy values of the states 0, 1, 2, ... repeat. */
typedef struct nimber_period {
    int64_t start;  /* the first heap from which they do */
    int64_t length; /* the least one, or 0 if no period was found */
    bool proved;    /* by a theorem; otherwise it is a pattern that may yet break */
    int64_t heaps;  /* the largest heap that was looked at */
    int64_t saltus; /* what each round of an arithmetic period adds to the values; else 0 */
} nimber_period;

#define NIMBER_DEFAULT_HEAPS (-1)

typedef struct nimber_plan {
    nimber_outcome outcome;
    int64_t remoteness;
    size_t part; /* in which the best move is made */
} nimber_plan;

/* One stored fact. In one game, the topic and the key determine the value for ever: two records
   that differ only in their values contradict each other. Both are encoded states. */
typedef struct nimber_record {
    const char *topic;
    nimber_bytes key, value;
} nimber_record;

enum {
    NIMBER_MISERE = 1 << 0,
    NIMBER_LOOPY = 1 << 1,
    NIMBER_SCORING = 1 << 2,
    /* Rules may run on several threads at once, each with its own new_worker if there is one. */
    NIMBER_THREAD_SAFE = 1 << 3,
    /* `evaluate` gives normal-play values as cheaply as the memo could, so they are not kept. */
    NIMBER_DIRECT_VALUES = 1 << 4,
    /* Although the game has `result`, its positions may be put under misère play. */
    NIMBER_EITHER_CONVENTION = 1 << 5,
    /* Play is known to end, so an error about a long line of play does not suspect the rules. */
    NIMBER_ALWAYS_ENDS = 1 << 6,
    /* The players have different moves, and the state holds the turn. There are no Grundy values.
     */
    NIMBER_PARTISAN = 1 << 7,
    /* A search may give `moves`, `normalize`, `split`, `result` and `estimate` an empty key. The
       state is then the integer or the array in nimber_batch_of(call)->state. */
    NIMBER_READS_WORDS = 1 << 8,
    /* Although the game has `result`, `evaluate` and `moves_to_value` are asked about the value 0,
       which stands for a loss. `evaluate` gives NIMBER_DRAWN_VALUE for a draw. */
    NIMBER_OUTCOME_SHORTCUTS = 1 << 9,
    /* The state holds no turn. `moves` emits Left's options, an option whose points are NIMBER_BAR,
       and then Right's. In a list of its moves, Right's are those with `again`. See partisan.h. */
    NIMBER_LEFT_AND_RIGHT = 1 << 12
};

/* What a query goes by. */
typedef enum nimber_measure {
    NIMBER_BY_OUTCOME,
    NIMBER_BY_GRUNDY,
    NIMBER_BY_REMOTENESS,
    NIMBER_BY_SCORE,
    NIMBER_BY_FORM, /* how the position plays in every misère sum */
    NIMBER_BY_VALUE /* a partisan value */
} nimber_measure;

/* What a query relies on `normalize` and `split` to keep. */
typedef struct nimber_reliance {
    nimber_bytes key;
    nimber_measure measure;
    bool misere;
    bool is_part; /* of a sum, which is what the query asks about */
} nimber_reliance;

/* Only `size` and `moves` are required. `self` is the pointer given to nimber_game_new. */
typedef struct nimber_rules {
    size_t size; /* sizeof(nimber_rules), so that a build with another header is refused */
    unsigned flags;

    /* Emits every option of the key. */
    nimber_status (*moves)(void *self, nimber_bytes key, nimber_call *call);
    /* Emits one key with the same game tree and points. */
    nimber_status (*normalize)(void *self, nimber_bytes key, nimber_call *call);
    /* Emits, one by one, parts whose sum has the key's game tree. */
    nimber_status (*split)(void *self, nimber_bytes key, nimber_call *call);
    /* Sets *ended, and *outcome where the game has ended. In a scoring game it calls
       nimber_emit_final_points there instead of setting *outcome. */
    nimber_status (*result)(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                            nimber_outcome *outcome);

    /* Checks a valid encoded state and appends its key, or fails with NIMBER_STATE. */
    nimber_status (*key_of_state)(void *self, nimber_bytes state, nimber_call *call,
                                  nimber_buffer *key);
    /* The reverse, for a game whose keys are not encoded states. */
    void (*state_of_key)(void *self, nimber_bytes key, nimber_buffer *state);
    /* Appends the key as text for people. */
    nimber_status (*show)(void *self, nimber_bytes key, nimber_call *call, nimber_buffer *text);

    /* Shortcuts. Each may return NIMBER_DECLINED before it has emitted anything. The engine
       consults them about the parts of the position it was asked about, not deeper. */

    /* Sets *value to the Grundy value, or to NIMBER_OTHER_VALUE if it is not question->value.
       May return NIMBER_PAUSED in a stepped search, and is then asked the same again. */
    nimber_status (*evaluate)(void *self, const nimber_question *question, nimber_call *call,
                              uint64_t *value);
    /* Emits, labelled and in the order of `moves`, the options of the moving part after which
       the sum has question->value. */
    nimber_status (*moves_to_value)(void *self, const nimber_question *question, nimber_call *call);
    /* Emits, labelled, the options that have this label. */
    nimber_status (*moves_with_label)(void *self, nimber_bytes key, nimber_bytes label,
                                      nimber_call *call);
    /* Fills in the plan, and emits the best move, labelled, if there is one. Here a question has
       all the parts of a sum under normal play too. */
    nimber_status (*plan)(void *self, const nimber_question *question, nimber_call *call,
                          nimber_plan *plan);
    /* Fills in the Grundy values of `count` integer states from `first` up, under the game's own
       convention. */
    nimber_status (*values)(void *self, int64_t first, size_t count, nimber_call *call,
                            int64_t *values);
    /* Answers nimber_find_period. */
    nimber_status (*period)(void *self, int64_t heaps, nimber_call *call, nimber_period *period);
    /* A lower bound on the number of options, so that a hopeless list is refused at once. */
    uint64_t (*least_moves)(void *self, nimber_bytes key);

    /* Adds what the shortcuts keep between queries to the game's statistics. */
    void (*usage)(void *self, uint64_t *positions, size_t *bytes);
    /* Forgets what the shortcuts keep. */
    void (*clear)(void *self);

    /* Appends text that is the same for two games only if their rules and keys are, in every
       release. It names the game in a store. */
    void (*identify)(void *self, nimber_buffer *text);
    /* Takes back a record that the shortcuts saved. Records come in any order, and some may be
       missing. Fails with NIMBER_STORAGE on one that is malformed. */
    nimber_status (*restore)(void *self, const nimber_record *record, nimber_call *call);

    /* Makes the `self` that one more thread will use. Returns null when out of memory. */
    void *(*new_worker)(void *self);
    void (*free_worker)(void *worker);
    /* Called once, when the game goes away. */
    void (*release)(void *self);

    /* A number that is higher where the player to move seems to stand better. It orders moves, and
       changes no answer. */
    nimber_status (*estimate)(void *self, nimber_bytes key, nimber_call *call, double *standing);

    /* For rules that test themselves. Both run on the querying thread while no other searches.
       `audit` hears of each part of a position before its value is sought, and may fail the query.
       `review` hears how a query or a step has ended, and returns the status that it is to have. By
       then the game may be queried and cleared, and its store hears of neither. */
    nimber_status (*audit)(void *self, const nimber_reliance *reliance, nimber_call *call);
    nimber_status (*review)(void *self, nimber_status status, nimber_call *call);
    /* May refuse to let a position be added to another. Its call belongs to no query. */
    nimber_status (*admit_to_sum)(void *self, nimber_bytes key, nimber_call *call);
} nimber_rules;

#endif
