#include "values/minimax.h"

/* The first few thresholds lie next to the bound that was just found, which is usually near the
   value (Plaat's MTD(f)). Then the steps grow until they halve the interval. */
void nb_next_threshold(nb_fold *fold) {
    enum { SHORT_STEPS = 4, LONGEST_SHIFT = 60 };
    int64_t low = fold->own[NB_LOW], high = fold->own[NB_HIGH], middle = high - (high - low) / 2;
    int shift = fold->rounds < SHORT_STEPS ? 0 : 2 * (fold->rounds - SHORT_STEPS) + 1;
    int64_t step = INT64_C(1) << (shift < LONGEST_SHIFT ? shift : LONGEST_SHIFT);
    if (fold->decided)
        fold->asking = low + step < middle ? low + step : middle;
    else
        fold->asking = high - step + 1 > middle ? high - step + 1 : middle;
}

bool nb_minimax_answers(const nb_kind *kind, uint64_t fact, int64_t question) {
    nb_interval known = nb_interval_of(*kind->scale, fact);
    if (question == NB_WHOLE_VALUE) return known.low == known.high;
    return known.low >= question || known.high < question;
}

bool nb_minimax_join(const nb_kind *kind, uint64_t known, uint64_t *fact) {
    nb_interval old = nb_interval_of(*kind->scale, known),
                both = nb_interval_of(*kind->scale, *fact);
    bool keeps_low = both.low != -kind->scale->most;
    if (old.low > both.low) both.low = old.low;
    if (old.high < both.high) both.high = old.high;
    if (both.low <= both.high) *fact = nb_fact_of(*kind->scale, both, keeps_low);
    return both.low <= both.high;
}

bool nb_minimax_outcome(const nb_kind *kind, uint64_t fact, nimber_outcome *outcome,
                        int64_t *question) {
    nb_interval known = nb_interval_of(*kind->scale, fact);
    *outcome = nb_outcome_of_value(known.low);
    *question = known.high > 0;
    return *outcome == nb_outcome_of_value(known.high);
}
