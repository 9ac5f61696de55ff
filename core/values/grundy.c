/* Sprague-Grundy theory: the value of a position is the least that none of its options has (the
   mex), and the value of a sum is the XOR of its parts'.

   A question is a small value n, and asks "is the value n?". */
#include "values/grundy.h"

#include "values/kinds.h"

static bool is_small(int64_t question) {
    return (uint64_t)question < NB_SMALL_VALUES;
}

static bool answers(const nb_kind *kind, uint64_t fact, int64_t question) {
    (void)kind;
    return nb_is_exact(fact) || (is_small(question) && fact & nb_anything_but((uint64_t)question));
}

static int64_t ask_the_same(const nb_fold *fold, const nimber_words *option) {
    (void)option;
    return fold->asking;
}

static uint64_t found(nb_folding *folding, uint64_t value) {
    folding->values++;
    folding->value_total += value;
    return nb_exactly(value);
}

/* --- Mex -------------------------------------------------------------------------------------- */

/* The options' values are a set of bits: the first 64 in the fold, and the rest in its scratch. */
enum { SEEN };

static uint64_t *more_seen(const nb_folding *folding, size_t scratch_at, size_t *words) {
    *words = NB_COUNT(uint64_t, folding->scratch) - scratch_at;
    return *words > 0 ? NB_ITEMS(uint64_t, folding->scratch) + scratch_at : NULL;
}

void nb_mex_see_far(nb_folding *folding, size_t scratch_at, uint64_t value) {
    if (value > NIMBER_MAX_MOVES) return; /* the mex of n options is at most n */
    size_t words, needed = (size_t)value / 64;
    more_seen(folding, scratch_at, &words);
    void *fresh = nb_buffer_extend(&folding->scratch, (needed - words) * sizeof(uint64_t));
    if (!fresh) {
        folding->status = NIMBER_LIMIT;
        return;
    }
    memset(fresh, 0, (needed - words) * sizeof(uint64_t));
    NB_ITEMS(uint64_t, folding->scratch)[scratch_at + needed - 1] = UINT64_C(1) << value % 64;
}

static size_t take_values(nb_folding *folding, nb_fold *fold, nimber_words *options,
                          const uint64_t *facts, size_t count) {
    size_t kept = 0, words;
    uint64_t seen = (uint64_t)fold->own[SEEN], *more = more_seen(folding, fold->scratch_at, &words);
    for (size_t i = 0; i < count; i++) {
        uint64_t value = nb_value_of(facts[i]), bit = UINT64_C(1) << value % 64;
        if (!nb_is_exact(facts[i])) {
            options[kept++] = options[i];
        } else if (value < 64) {
            seen |= bit;
        } else if (value / 64 <= words) {
            more[value / 64 - 1] |= bit;
        } else {
            nb_mex_see_far(folding, fold->scratch_at, value);
            more = more_seen(folding, fold->scratch_at, &words);
        }
    }
    fold->own[SEEN] = (int64_t)seen;
    return kept;
}

uint64_t nb_mex(const nb_folding *folding, size_t scratch_at, uint64_t seen) {
    size_t words, full = 0;
    const uint64_t *more = more_seen(folding, scratch_at, &words);
    for (; seen == UINT64_MAX; full++) seen = full < words ? more[full] : 0;
    return 64 * full + (uint64_t)__builtin_ctzll(~seen);
}

static uint64_t mex(nb_folding *folding, nb_fold *fold) {
    return found(folding, nb_mex(folding, fold->scratch_at, (uint64_t)fold->own[SEEN]));
}

static const nb_recurrence by_mex = {take_values, ask_the_same, mex};

static void begin_mex(nb_folding *folding, nb_fold *fold, uint64_t known) {
    (void)folding, (void)known;
    fold->recurrence = &by_mex;
    fold->asking = NB_WHOLE_VALUE;
    fold->own[SEEN] = 0;
    fold->needs_all = true;
}

/* --- Couples (Lemoine and Viennot) -------------------------------------------------------------
   "Is the value n?" is the outcome of the position plus a Nim heap of n, and like any outcome it
   is settled by one good move: an option with the value n shows that the answer is no. Without
   one the value is at most n, and the smaller values are tried from 0 up. With n = 0 this is the
   plain search for a win. */

enum { RULED_OUT, AT_MOST };

/* Every question lists the options anew. For larger values the mex is cheaper. */
enum { MOST_QUESTIONS = 8 };

static size_t take_couples(nb_folding *folding, nb_fold *fold, nimber_words *options,
                           const uint64_t *facts, size_t count) {
    (void)folding;
    uint64_t asked = nb_anything_but((uint64_t)fold->asking), any = 0;
    for (size_t i = 0; i < count; i++) any |= facts[i];
    if (nb_is_exact(any)) {
        uint64_t seen = 0;
        for (size_t i = 0; i < count; i++)
            seen |= (facts[i] < nb_exactly(NB_SMALL_VALUES) ? facts[i] & 1 : 0)
                    << (nb_value_of(facts[i]) % 64);
        fold->own[RULED_OUT] |= (int64_t)(seen << 1);
        fold->decided |= (seen << 1 & asked) != 0;
    }
    if (fold->decided) return 0;
    if (any == 0) return count;
    nimber_words *kept = options;
    for (size_t i = 0; i < count; i++) {
        *kept = options[i];
        kept += (facts[i] & (asked | 1)) == 0;
    }
    return (size_t)(kept - options);
}

static int64_t least_possible(uint64_t ruled_out) {
    return __builtin_ctzll(~(ruled_out >> 1));
}

static uint64_t finish_couple(nb_folding *folding, nb_fold *fold) {
    uint64_t ruled_out = (uint64_t)fold->own[RULED_OUT];
    int64_t least = least_possible(ruled_out);
    if (!fold->decided) fold->own[AT_MOST] = fold->asking;
    if (least >= fold->own[AT_MOST]) return found(folding, (uint64_t)fold->own[AT_MOST]);
    if (answers(NULL, ruled_out, fold->wanted)) return ruled_out;
    fold->asking = least;
    if (fold->rounds >= MOST_QUESTIONS || !is_small(least)) begin_mex(folding, fold, 0);
    return 0;
}

static const nb_recurrence by_couple = {take_couples, ask_the_same, finish_couple};

static void begin(nb_folding *folding, nb_fold *fold, uint64_t known) {
    bool is_couple = is_small(fold->wanted);
    fold->asking = is_couple ? fold->wanted : least_possible(known);
    if (!is_couple && !(folding->prunes && is_small(fold->asking))) {
        begin_mex(folding, fold, known);
        return;
    }
    fold->recurrence = &by_couple;
    fold->own[RULED_OUT] = (int64_t)known;
    fold->own[AT_MOST] = INT64_MAX;
}

/* --- Sums --------------------------------------------------------------------------------------
   The costliest part comes last. By then the others say which value it would need. */

enum { NIM_SUM, PARTS_LEFT };

static int64_t ask_part(const nb_fold *fold, const nimber_words *part) {
    (void)part;
    int64_t needed = fold->wanted ^ fold->own[NIM_SUM];
    return fold->own[PARTS_LEFT] == 1 && is_small(needed) ? needed : NB_WHOLE_VALUE;
}

static size_t take_part(nb_folding *folding, nb_fold *fold, nimber_words *part,
                        const uint64_t *fact, size_t one) {
    (void)folding;
    if (!answers(NULL, *fact, ask_part(fold, part))) return one;
    if (nb_is_exact(*fact)) fold->own[NIM_SUM] ^= (int64_t)nb_value_of(*fact);
    fold->own[PARTS_LEFT]--;
    fold->decided = !nb_is_exact(*fact);
    return 0;
}

static uint64_t finish_sum(nb_folding *folding, nb_fold *fold) {
    (void)folding;
    return fold->decided ? nb_anything_but((uint64_t)fold->wanted)
                         : nb_exactly((uint64_t)fold->own[NIM_SUM]);
}

static const nb_recurrence by_sum = {take_part, ask_part, finish_sum};

static void begin_sum(nb_fold *fold, int64_t question, size_t parts) {
    fold->recurrence = &by_sum;
    fold->wanted = is_small(question) ? question : NB_WHOLE_VALUE;
    fold->own[NIM_SUM] = 0;
    fold->own[PARTS_LEFT] = (int64_t)parts;
}

static nimber_status add(nb_query *query, uint64_t part, uint64_t *sum) {
    (void)query;
    *sum = nb_is_exact(part & *sum) ? nb_exactly(nb_value_of(part ^ *sum)) : 0;
    return NIMBER_OK;
}

static const nb_addition nim_sum = {begin_sum, add};

/* --- Facts ------------------------------------------------------------------------------------ */

static bool rules_out(uint64_t partial, uint64_t exact) {
    return answers(NULL, partial, (int64_t)nb_value_of(exact));
}

static bool join(const nb_kind *kind, uint64_t known, uint64_t *fact) {
    (void)kind;
    uint64_t other = *fact;
    *fact = nb_grundy_joined(known, other);
    if (nb_is_exact(known)) return nb_is_exact(other) ? known == other : !rules_out(other, known);
    return !nb_is_exact(other) || !rules_out(known, other);
}

static bool outcome_of(const nb_kind *kind, uint64_t fact, nimber_outcome *outcome,
                       int64_t *question) {
    *outcome = fact == nb_exactly(0) ? NIMBER_LOSS : NIMBER_WIN;
    *question = 0;
    return answers(kind, fact, 0);
}

const nb_kind nb_grundy_kind = {.has_questions = true,
                                .terminal = 0 << 1 | 1,
                                .addition = &nim_sum,
                                .begin = begin,
                                .answers = answers,
                                .join = join,
                                .outcome = outcome_of};

/* Misère values do not add, and a position without moves has the value 1. */
const nb_kind nb_misere_grundy_kind = {.misere = true,
                                       .terminal = 1 << 1 | 1,
                                       .begin = begin_mex,
                                       .answers = answers,
                                       .join = join,
                                       .outcome = outcome_of};
