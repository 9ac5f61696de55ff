/* A kind of value: something that a search can compute of a position from its options.

   Each kind is one file, listed in kinds.h. It packs what is known of a position into a fact of 64
   bits, where 0 says nothing. A search asks either for the whole value or a cheaper question about
   it, which the kind numbers as it likes. How a book holds the facts is in store/kinds.c. */
#ifndef NB_KIND_H
#define NB_KIND_H

#include "base/query.h"
#include "nimber/words.h"

#define NB_WHOLE_VALUE INT64_MIN

/* A mark that a fold may give an option: it has done best so far. */
enum { NB_PROMISING = 1 << 7 };

typedef struct nb_kind nb_kind;
typedef struct nb_recurrence nb_recurrence;

/* What all the folds of one search share. */
typedef struct nb_folding {
    const nb_kind *kind;
    nb_query *query;
    bool prunes; /* a whole value is to be found by cheaper questions, not from every option's */
    /* Where a fold leaves its failure. It declines values that need the kind's `wider` one. */
    nimber_status status;
    nimber_buffer scratch;        /* a stack: the newest fold may extend it from its `scratch_at` */
    uint64_t values, value_total; /* of the Grundy values that folds have found */
} nb_folding;

/* The making of one position's fact from the facts about its options. */
typedef struct nb_fold {
    const nb_recurrence *recurrence;
    int64_t wanted; /* the question about the position */
    int64_t asking; /* the question that is being put to its options */
    int64_t own[3]; /* the recurrence's */
    uint32_t scratch_at;
    uint8_t rounds; /* how often it has asked for the options again */
    bool decided;   /* no further option can matter in this round */
    bool needs_all; /* no option will decide it, so their order does not matter */
} nb_fold;

struct nb_recurrence {
    /* Learns from the facts about some options. Moves those that must still be searched to the
       front, and returns how many they are. An option may be taken any number of times. */
    size_t (*take)(nb_folding *folding, nb_fold *fold, nimber_words *options, const uint64_t *facts,
                   size_t count);
    /* What must be found out about such an option. */
    int64_t (*question)(const nb_fold *fold, const nimber_words *option);
    /* Once it is decided or has taken every option: the position's fact, or 0 to have the options
       listed again for another round. */
    uint64_t (*finish)(nb_folding *folding, nb_fold *fold);
};

/* How the values of independent parts add up. A sum may take memory and time, and so may fail. */
typedef struct nb_addition {
    /* Starts a fold whose "options" are so many parts, the costliest last. It takes each once. */
    void (*begin)(nb_fold *fold, int64_t question, size_t parts);
    /* Adds a part's fact to *sum, which becomes 0 if the two facts are not enough. */
    nimber_status (*add)(nb_query *query, uint64_t part, uint64_t *sum);
} nb_addition;

struct nb_kind {
    bool misere;
    bool has_questions;    /* that cost less than the whole value */
    uint64_t terminal;     /* the fact about a position without moves */
    uint64_t of_result[3]; /* and by nimber_outcome, about one where `result` ends the game */
    const struct nb_scale *scale; /* for a kind that minimax.h computes */
    const nb_addition *addition;  /* if null, a sum is searched as one game */
    const nb_kind *wider;

    /* Sets the recurrence and its own fields. `known` does not answer fold->wanted. */
    void (*begin)(nb_folding *folding, nb_fold *fold, uint64_t known);
    bool (*answers)(const nb_kind *kind, uint64_t fact, int64_t question);
    /* Adds what was known to a new fact. False if they cannot both be true. */
    bool (*join)(const nb_kind *kind, uint64_t known, uint64_t *fact);
    /* Gives the outcome, or returns false and gives the question that would tell more. */
    bool (*outcome)(const nb_kind *kind, uint64_t fact, nimber_outcome *outcome, int64_t *question);
};

/* For a kind whose every fact is a whole value. */

static inline bool nb_whole_answers(const nb_kind *kind, uint64_t fact, int64_t question) {
    (void)kind, (void)question;
    return fact != 0;
}

static inline bool nb_whole_join(const nb_kind *kind, uint64_t known, uint64_t *fact) {
    (void)kind;
    if (*fact == 0) *fact = known;
    return known == 0 || known == *fact;
}

#endif
