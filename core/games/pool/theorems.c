#include "games/pool/theorems.h"

/* The picks that fit, from the small end or from the large: no game is longer than the first, and
   none is shorter than the second. */
typedef struct run {
    uint64_t first_item, picks;
} run;

static run run_from(const nb_pool_problem *packing, bool largest_first) {
    run picked = {0};
    uint64_t room = packing->room;
    for (size_t i = 0; i < packing->kinds; i++) {
        nb_stock stock = nb_problem_stock(packing, largest_first ? packing->kinds - 1 - i : i);
        if (picked.picks == 0) picked.first_item = stock.item;
        uint64_t sum = stock.item * stock.copies;
        picked.picks += sum <= room ? stock.copies : room / stock.item;
        if (sum > room) break;
        room -= sum;
    }
    return picked;
}

/* If the items pair off with one sum, the second player can answer each with its partner. That
   wins if a whole number of pairs is the first to reach the target, or leaves no room. */
static bool mirroring_wins(const nb_pool_problem *packing, uint64_t smallest) {
    const nb_tally *tally = packing->tally;
    uint64_t pair = 0;
    for (size_t low = 0, end = packing->reserve ? tally->pool->count : packing->kinds; low < end;) {
        uint64_t lows = nb_tally_left(tally, low), highs = nb_tally_left(tally, end - 1);
        if (lows > 0 && highs > 0) {
            uint64_t sum =
                nb_pool_kind(tally->pool, low).item + nb_pool_kind(tally->pool, end - 1).item;
            if (pair == 0) pair = sum;
            if (sum != pair || lows != highs || (low == end - 1 && lows % 2 != 0)) return false;
        }
        low += lows == 0 || highs > 0;
        end -= highs == 0 || lows > 0;
    }
    return pair > 0 && packing->room % pair < smallest;
}

nb_verdict nb_packing_verdict(const nb_pool_problem *packing) {
    NB_ASSERT(!packing->has_rules && !packing->may_overshoot);
    run longest = run_from(packing, false), shortest = run_from(packing, true);
    if (longest.picks == shortest.picks)
        return (longest.picks % 2 == 1) != packing->misere ? NB_EVERY_PICK_WINS : NB_NO_PICK_WINS;
    if (packing->misere) return NB_UNDECIDED;
    if (mirroring_wins(packing, longest.first_item)) return NB_NO_PICK_WINS;
    bool one_pick_ends = packing->room - shortest.first_item < longest.first_item;
    return one_pick_ends ? NB_SOME_PICK_WINS : NB_UNDECIDED;
}
