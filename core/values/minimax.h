/* Values that the mover makes as high as they can, and the opponent as low: outcomes, remoteness
   and scores. Each is an integer on a scale of its own.

   A fact is an interval that holds the value. A question is a threshold, and asks "is the value at
   least this?": a null window, which the first option that reaches it settles. A whole value is
   found by narrowing the interval with such questions, or else from the value of every option. */
#ifndef NB_MINIMAX_H
#define NB_MINIMAX_H

#include "values/kind.h"

typedef struct nb_scale {
    int64_t most;    /* values lie from -most to most */
    bool has_points; /* which a move adds. Then `most` stands for no bound, and is never reached. */
    bool decays;     /* each move takes the value one step toward 0 */
} nb_scale;

#define NB_TOP_OF_SCALE (INT64_C(1) << 60)

typedef struct nb_interval {
    int64_t low, high;
} nb_interval;

/* --- Packing -----------------------------------------------------------------------------------
   Each end is a natural number that is small for the common values, and 0 for no bound.

       | the value                                   | 1 |
       | the rest of both | high: 12 | low: 12     | 0 0 |    ends of up to 30 bits
       | one end                       | it is high | 1 0 |                                       */

enum { NB_END_BITS = 30, NB_END_LOW_BITS = 12, NB_END_HIGH_BITS = NB_END_BITS - NB_END_LOW_BITS };

/* On a scale that decays the common values are near its ends. This swaps them with those near 0. */
NB_ALWAYS_INLINE int64_t nb_reflect(nb_scale scale, int64_t value) {
    if (!scale.decays || value == 0) return value;
    return (value > 0 ? scale.most + 1 : -scale.most - 1) - value;
}

NB_ALWAYS_INLINE int64_t nb_end_of_code(nb_scale scale, uint64_t code, int64_t none) {
    return code == 0 ? none : nb_reflect(scale, nb_unzigzag(code - 1));
}

NB_ALWAYS_INLINE uint64_t nb_code_of_end(nb_scale scale, int64_t end) {
    return nb_zigzag(nb_reflect(scale, end)) + 1;
}

NB_ALWAYS_INLINE uint64_t nb_bits_at(uint64_t word, unsigned first, unsigned count) {
    return word >> first & ((UINT64_C(1) << count) - 1);
}

/* The three outcomes take four bits, and no branch. */
#define NB_OUTCOME_FACT(low, high) ((uint64_t)((low) + 1) | (uint64_t)(1 - (high)) << 2)

NB_ALWAYS_INLINE nb_interval nb_interval_of(nb_scale scale, uint64_t fact) {
    if (scale.most == 1) return (nb_interval){(int64_t)(fact & 3) - 1, 1 - (int64_t)(fact >> 2)};
    if (fact & 1) {
        int64_t value = nb_reflect(scale, nb_unzigzag((fact >> 1) - 1));
        return (nb_interval){value, value};
    }
    uint64_t low = nb_bits_at(fact, 2, NB_END_LOW_BITS);
    uint64_t high = nb_bits_at(fact, 2 + NB_END_LOW_BITS, NB_END_LOW_BITS);
    uint64_t rest = fact >> (2 + 2 * NB_END_LOW_BITS);
    if (__builtin_expect(rest != 0 || fact & 2, 0)) {
        low |= nb_bits_at(rest, 0, NB_END_HIGH_BITS) << NB_END_LOW_BITS;
        high |= rest >> NB_END_HIGH_BITS << NB_END_LOW_BITS;
        if (fact & 2) low = fact & 4 ? 0 : fact >> 3, high = fact & 4 ? fact >> 3 : 0;
    }
    return (nb_interval){nb_end_of_code(scale, low, -scale.most),
                         nb_end_of_code(scale, high, scale.most)};
}

/* Where both ends do not fit, it keeps the one that `keeps_low` names. */
NB_ALWAYS_INLINE uint64_t nb_fact_of(nb_scale scale, nb_interval known, bool keeps_low) {
    if (scale.most == 1) return NB_OUTCOME_FACT(known.low, known.high);
    if (known.low == known.high) return nb_code_of_end(scale, known.low) << 1 | 1;
    uint64_t low = known.low == -scale.most ? 0 : nb_code_of_end(scale, known.low);
    uint64_t high = known.high == scale.most ? 0 : nb_code_of_end(scale, known.high);
    if ((low | high) >> NB_END_BITS)
        return (keeps_low || !high) && low ? low << 3 | 2 : high << 3 | 6;
    uint64_t rest = low >> NB_END_LOW_BITS | high >> NB_END_LOW_BITS << NB_END_HIGH_BITS;
    return (nb_bits_at(low, 0, NB_END_LOW_BITS) |
            nb_bits_at(high, 0, NB_END_LOW_BITS) << NB_END_LOW_BITS | rest << 2 * NB_END_LOW_BITS)
           << 2;
}

NB_ALWAYS_INLINE uint64_t nb_fact_of_value(nb_scale scale, int64_t value) {
    return nb_fact_of(scale, (nb_interval){value, value}, true);
}

/* --- Moves ------------------------------------------------------------------------------------ */

NB_ALWAYS_INLINE int64_t nb_one_move_before(nb_scale scale, int64_t value, int64_t points) {
    if (scale.decays) return value - (value > 0) + (value < 0);
    bool is_bounded = scale.has_points && value != scale.most && value != -scale.most;
    return is_bounded ? (int64_t)((uint64_t)value + (uint64_t)points) : value;
}

/* What a move is worth to the mover, when it leads to a position with such a value. */
NB_ALWAYS_INLINE nb_interval nb_worth(nb_scale scale, nb_interval after, int64_t points,
                                      bool again) {
    int64_t low = again ? after.low : -after.high, high = again ? after.high : -after.low;
    return (nb_interval){nb_one_move_before(scale, low, points),
                         nb_one_move_before(scale, high, points)};
}

/* The question about the position after a move that tells whether the move is worth `least`. */
NB_ALWAYS_INLINE int64_t nb_question_after(nb_scale scale, int64_t least, int64_t points,
                                           bool again) {
    int64_t needed = scale.decays ? least + (least > 0) - (least < 0) : least - points;
    return again ? needed : 1 - needed;
}

/* --- The fold ----------------------------------------------------------------------------------
   A kind makes its recurrence of these, so that its scale is a constant in them. */

/* The position's own interval, and the most that the options settled in this round are worth. */
enum { NB_LOW, NB_HIGH, NB_CEILING };

void nb_next_threshold(nb_fold *fold);

NB_ALWAYS_INLINE void nb_minimax_begin(nb_scale scale, const nb_folding *folding, nb_fold *fold,
                                       uint64_t fact) {
    nb_interval known = nb_interval_of(scale, fact);
    fold->own[NB_LOW] = known.low;
    fold->own[NB_HIGH] = known.high;
    fold->own[NB_CEILING] = -scale.most;
    fold->asking = fold->wanted;
    if (fold->wanted != NB_WHOLE_VALUE) return;
    fold->needs_all = !folding->prunes;
    if (folding->prunes)
        fold->asking = known.low > 0 ? known.low + 1 : known.high < 1 ? known.high : 1;
}

NB_ALWAYS_INLINE size_t nb_minimax_take(nb_scale scale, nb_folding *folding, nb_fold *fold,
                                        nimber_words *options, const uint64_t *facts,
                                        size_t count) {
    int64_t low = fold->own[NB_LOW], ceiling = fold->own[NB_CEILING], asking = fold->asking;
    bool is_whole = asking == NB_WHOLE_VALUE, is_moderate = true;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t points = scale.has_points ? options[i].points : 0;
        if (scale.has_points && is_whole && facts[i] & 1) { /* a value, as nearly all then are */
            int64_t value = nb_unzigzag((facts[i] >> 1) - 1);
            value = (int64_t)((uint64_t)points + (uint64_t)(options[i].again ? value : -value));
            is_moderate &= nb_is_moderate(points) && nb_is_moderate(value);
            low = value > low ? value : low;
            continue;
        }
        nb_interval worth =
            nb_worth(scale, nb_interval_of(scale, facts[i]), points, options[i].again);
        if (scale.has_points)
            is_moderate &= nb_is_moderate(points) &&
                           (nb_is_moderate(worth.low) || worth.low == -scale.most) &&
                           (nb_is_moderate(worth.high) || worth.high == scale.most);
        if (scale.most > 1 && worth.low >= low && worth.low > -scale.most)
            options[i].marks |= NB_PROMISING;
        low = worth.low > low ? worth.low : low;
        bool is_open = is_whole ? worth.high > low : worth.high >= asking;
        ceiling = !is_open && worth.high > ceiling ? worth.high : ceiling;
        if (kept != i) options[kept] = options[i];
        kept += is_open;
    }
    if (!is_moderate) folding->status = NIMBER_DECLINED;
    fold->own[NB_LOW] = low;
    fold->own[NB_CEILING] = ceiling;
    int64_t best = scale.most - scale.decays < fold->own[NB_HIGH] ? scale.most - scale.decays
                                                                  : fold->own[NB_HIGH];
    fold->decided = low >= (is_whole ? best : asking);
    return fold->decided ? 0 : kept;
}

NB_ALWAYS_INLINE int64_t nb_minimax_question(nb_scale scale, const nb_fold *fold,
                                             const nimber_words *option) {
    if (fold->asking == NB_WHOLE_VALUE) return NB_WHOLE_VALUE;
    return nb_question_after(scale, fold->asking, option->points, option->again);
}

NB_ALWAYS_INLINE uint64_t nb_minimax_finish(nb_scale scale, nb_fold *fold) {
    nb_interval known = {fold->own[NB_LOW], fold->own[NB_HIGH]};
    if (fold->asking == NB_WHOLE_VALUE) return nb_fact_of_value(scale, known.low);
    if (!fold->decided && fold->own[NB_CEILING] < known.high) known.high = fold->own[NB_CEILING];
    if (known.high < known.low) known.high = known.low; /* only if a rule is not pure */
    if (fold->wanted != NB_WHOLE_VALUE || known.low == known.high)
        return nb_fact_of(scale, known, fold->decided);
    fold->own[NB_HIGH] = known.high;
    fold->own[NB_CEILING] = -scale.most;
    nb_next_threshold(fold);
    return 0;
}

/* Defines `begin`, for a kind on this scale. */
#define NB_DEFINE_MINIMAX(scale)                                                                   \
    static size_t take(nb_folding *folding, nb_fold *fold, nimber_words *options,                  \
                       const uint64_t *facts, size_t count) {                                      \
        return nb_minimax_take(scale, folding, fold, options, facts, count);                       \
    }                                                                                              \
    static int64_t question(const nb_fold *fold, const nimber_words *option) {                     \
        return nb_minimax_question(scale, fold, option);                                           \
    }                                                                                              \
    static uint64_t finish(nb_folding *folding, nb_fold *fold) {                                   \
        (void)folding;                                                                             \
        return nb_minimax_finish(scale, fold);                                                     \
    }                                                                                              \
    static void begin(nb_folding *folding, nb_fold *fold, uint64_t known) {                        \
        static const nb_recurrence recurrence = {take, question, finish};                          \
        fold->recurrence = &recurrence;                                                            \
        nb_minimax_begin(scale, folding, fold, known);                                             \
    }

/* These serve any kind that has a scale. */
bool nb_minimax_answers(const nb_kind *kind, uint64_t fact, int64_t question);
bool nb_minimax_join(const nb_kind *kind, uint64_t known, uint64_t *fact);
bool nb_minimax_outcome(const nb_kind *kind, uint64_t fact, nimber_outcome *outcome,
                        int64_t *question);

/* The fields that all such kinds share. */
#define NB_MINIMAX_KIND(of_scale)                                                                  \
    .has_questions = true, .scale = &(of_scale), .begin = begin, .answers = nb_minimax_answers,    \
    .join = nb_minimax_join, .outcome = nb_minimax_outcome

static inline nimber_outcome nb_outcome_of_value(int64_t value) {
    return value > 0 ? NIMBER_WIN : value < 0 ? NIMBER_LOSS : NIMBER_DRAW;
}

static inline nimber_outcome nb_opposite(nimber_outcome outcome) {
    return (nimber_outcome)(NIMBER_WIN - outcome);
}

#endif
