#include "games/pool/problem.h"

nb_stock nb_problem_stock(const nb_pool_problem *problem, size_t kind) {
    NB_ASSERT(kind < problem->kinds);
    uint64_t item = nb_pool_kind(problem->tally->pool, kind).item;
    uint64_t copies = nb_tally_left(problem->tally, kind) - (item == problem->reserve);
    if (copies > 1) copies = nb_least(copies, problem->room / item + problem->may_overshoot);
    return (nb_stock){item, copies};
}

static void list_supply(nb_pool_problem *problem) {
    const nb_pool *pool = problem->tally->pool;
    problem->kinds =
        problem->may_overshoot ? pool->count : nb_pool_kinds_up_to(pool, problem->room);
    problem->supply.count = 0;
    size_t count = 0;
    uint64_t picks = 0;
    for (size_t kind = 0; kind < problem->kinds; kind++) {
        nb_stock stock = nb_problem_stock(problem, kind);
        if (stock.copies == 0) continue;
        picks = nb_capped_sum(picks, stock.copies);
        if (count == NB_MOST_KINDS || picks > NB_MOST_PICKS) return;
        problem->pool_kinds[count] = (uint32_t)kind;
        problem->supply.kinds[count++] = stock;
    }
    problem->supply.count = count;
}

void nb_problem_of_position(const nb_tally *tally, const nimber_question *question,
                            nimber_call *call, nb_pool_problem *problem) {
    NB_ASSERT(tally->distance > 0);
    const nb_pool *pool = tally->pool;
    *problem = (nb_pool_problem){.tally = tally,
                                 .call = call,
                                 .misere = question->misere,
                                 .wants_values = question->value != 0,
                                 .has_rules = nb_pool_is_variant(pool),
                                 .may_overshoot = !pool->exact,
                                 .room = tally->distance - !pool->exact};
    list_supply(problem);
}

bool nb_problem_of_packing(const nb_tally *tally, bool misere, nimber_call *call,
                           nb_pool_problem *problem) {
    NB_ASSERT(tally->distance > 0 && !nb_pool_is_variant(tally->pool));
    bool exact = tally->pool->exact;
    uint64_t reserve = exact || misere ? 0 : nb_tally_largest(tally, 0);
    if (reserve >= tally->distance) return false;
    *problem = (nb_pool_problem){.tally = tally,
                                 .call = call,
                                 .misere = exact && misere,
                                 .room = tally->distance - !exact - reserve,
                                 .reserve = reserve};
    list_supply(problem);
    return true;
}

uint64_t nb_packed_item(const nb_pool_problem *problem, uint64_t item) {
    if (item == problem->reserve) item = nb_tally_largest(problem->tally, 1);
    return item <= problem->room ? item : 0;
}

uint64_t nb_value_after(const nb_pool_problem *problem, uint64_t item) {
    const nb_tally *tally = problem->tally;
    for (size_t kind = 0; kind < problem->supply.count; kind++)
        if (problem->supply.kinds[kind].item == item &&
            nb_pool_is_movers(tally->pool, problem->pool_kinds[kind], tally->taken))
            return problem->values[kind];
    return NIMBER_OTHER_VALUE;
}
