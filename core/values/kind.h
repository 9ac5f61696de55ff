/* A kind of value: something that a search can compute of a position from its options.

   Each kind is one file, listed in kinds.h. It packs what is known of a position into a fact of 64
   bits, where 0 says nothing, and it alone reads such facts. A search asks either for the whole
   value or a cheaper question about it, which the kind numbers as it likes. */
#ifndef NB_KIND_H
#define NB_KIND_H

#include "nimber/array.h"
#include "nimber/words.h"
#include "values/claims.h"

#define NB_WHOLE_VALUE INT64_MIN

/* A mark that a fold may give an option: it has done best so far, so it should be tried first. */
enum { NB_PROMISING = 1 << 7 };

typedef struct nb_kind nb_kind;
typedef struct nb_method nb_method;

/* What all the folds of one search share. */
typedef struct nb_folding {
    const nb_kind *kind;
    bool prunes; /* a whole value is to be found by cheaper questions, not from every option's */
    /* NIMBER_DECLINED: the values have outgrown this kind, and need its `wider` one. */
    nimber_status status;
    nimber_buffer scratch;        /* a stack: the newest fold may extend it from its `scratch_at` */
    uint64_t values, value_total; /* of those found so far, for a kind whose `pruning_pays` asks */
} nb_folding;

/* The making of one position's fact from the facts about its options. */
typedef struct nb_fold {
    const nb_method *method;
    int64_t wanted; /* the question about the position */
    int64_t asking; /* the question that is being put to its options */
    int64_t own[3]; /* the method's */
    uint32_t scratch_at;
    uint8_t rounds; /* how often it has asked for the options again */
    bool decided;   /* no further option can matter in this round */
    bool needs_all; /* no option will decide it, so their order does not matter */
} nb_fold;

struct nb_method {
    /* Learns from the facts about some options. Moves those that must still be searched to the
       front, and returns how many they are. An option may be taken any number of times. */
    size_t (*take)(nb_folding *folding, nb_fold *fold, nimber_words *options, const uint64_t *facts,
                   size_t count);
    /* What must be found out about such an option. */
    int64_t (*question)(const nb_folding *folding, const nb_fold *fold, const nimber_words *option);
    /* Once it is decided or has taken every option: the position's fact, or 0 to have the options
       listed again for another round. */
    uint64_t (*finish)(nb_folding *folding, nb_fold *fold);
};

/* How the values of independent parts add up. */
typedef struct nb_addition {
    /* Starts a fold whose "options" are so many parts, the costliest last. It takes each once. */
    void (*begin)(nb_fold *fold, int64_t question, size_t parts);
    /* The fact about a sum, or 0 if these facts about its parts are not enough. */
    uint64_t (*add)(uint64_t a, uint64_t b);
} nb_addition;

struct nb_kind {
    const char *name; /* in books: "misere grundy" */
    bool misere;
    uint64_t terminal;     /* the fact about a position without moves */
    uint64_t of_result[3]; /* and by nimber_outcome, about one where `result` ends the game */
    /* Optional, for a game without draws: the facts that say just who wins. Any other fact that has
       a bit of either is about a win. */
    uint64_t loss, win;
    const struct nb_scale *scale; /* for a kind that minimax.h computes */
    const nb_addition *addition;  /* if null, a sum is searched as one game */
    const nb_kind *wider;
    nb_array_fold array_fold; /* how the array search finds its whole values, if it can */

    /* Sets the method and its own fields. `known` does not answer fold->wanted. */
    void (*begin)(nb_folding *folding, nb_fold *fold, uint64_t known);
    bool (*answers)(const nb_kind *kind, uint64_t fact, int64_t question);
    /* Adds what was known to a new fact. False if they cannot both be true. */
    bool (*join)(const nb_kind *kind, uint64_t known, uint64_t *fact);
    /* Gives the outcome, or returns false and gives the question that would tell more. */
    bool (*outcome)(const nb_kind *kind, uint64_t fact, nimber_outcome *outcome, int64_t *question);

    /* For the whole value of a large game: whether cheaper questions are worth a try, after a while
       of computing every value. If null, they come first. */
    bool (*pruning_pays)(const nb_folding *folding);

    /* For a family's `evaluate`, if that can answer: the Grundy value to ask it about, and the fact
       that its answer gives. */
    uint64_t (*shortcut_value)(int64_t question);
    uint64_t (*of_shortcut)(uint64_t value, int64_t question);

    /* For books. `topics` are those that it reads, without "misere ", up to a null. */
    const char *topics[4];
    void (*claim)(const nb_kind *kind, uint64_t fact, nb_claims *claims);
    /* NIMBER_DECLINED leaves the claim to other kinds, and NIMBER_STORAGE calls it malformed. */
    nimber_status (*read_claim)(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                                uint64_t *fact);
    /* A fact as blocks of the memo hold it, and back. False if it has no such form. Reading may
       leave the fact 0, for one that this kind cannot hold. A kind with a scale writes intervals
       instead, and reads such facts only from older books. */
    bool (*to_stored)(const nb_kind *kind, uint64_t fact, uint64_t *stored);
    bool (*from_stored)(const nb_kind *kind, uint64_t stored, uint64_t *fact);
};

#endif
