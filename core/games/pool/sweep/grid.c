#include "games/pool/sweep/grid.h"

#include <string.h>

#include "rules/call.h"

enum {
    /* More cells would let the sweep take larger items, but each may cost a call of the rules. */
    MOST_CELLS = 1 << 22,
    /* What planning a sweep takes for a cell: itself, whether it is a sum, and its masks' number.
     */
    CELL_BYTES = 6
};

void nb_grid_free(nb_grid *grid) {
    if (grid->cells) nimber_free(grid->context, grid->cells, nb_grid_size(grid));
    grid->cells = NULL;
}

/* Adds `copies` copies of the item, all or none. */
static void add_bundle(const nb_grid *grid, uint64_t item, uint64_t copies, bool *is_sum) {
    uint64_t sum = item * copies, shift = copies * grid->step;
    for (size_t total = grid->totals; total-- > sum;) {
        bool *to = is_sum + total * grid->width;
        const bool *from = is_sum + (total - sum) * grid->width;
        for (size_t column = (size_t)shift; column < grid->width; column++)
            to[column] |= from[column - shift];
    }
}

nimber_status nb_grid_find_sums(const nb_grid *grid, const nb_supply *supply, nb_query *query,
                                bool *is_sum) {
    memset(is_sum, 0, nb_grid_size(grid) * sizeof *is_sum);
    is_sum[0] = true;
    for (size_t kind = 0; kind < supply->count; kind++) {
        /* Bundles of 1, 2, 4, ... and the rest make every number of copies. */
        for (uint64_t left = supply->kinds[kind].copies, bundle = 1; left > 0; bundle *= 2) {
            if (bundle > left) bundle = left;
            add_bundle(grid, supply->kinds[kind].item, bundle, is_sum);
            left -= bundle;
        }
        NB_TRY(nb_poll(query));
    }
    return NIMBER_OK;
}

static size_t longest_game(const nb_supply *supply, uint64_t room) {
    uint64_t picks = 0;
    for (size_t kind = 0; kind < supply->count; kind++) {
        nb_stock stock = supply->kinds[kind];
        uint64_t copies = nb_least(room / stock.item, stock.copies);
        picks += copies;
        room -= copies * stock.item;
    }
    return (size_t)picks;
}

/* `unasked` marks the cells that some items make and that have not been asked about. */
static nimber_status ask_options(const nb_pool_problem *problem, size_t cell, bool *unasked,
                                 nb_grid *grid) {
    const nb_supply *supply = &problem->supply;
    size_t total = cell / grid->width, picks = cell % grid->width + 1;
    grid->horizon = total;
    for (size_t kind = 0; kind < supply->count && picks < grid->width; kind++) {
        uint64_t after = total + supply->kinds[kind].item;
        if (after >= grid->totals) break;
        size_t option = (size_t)after * grid->width + picks;
        if (!unasked[option]) continue;
        unasked[option] = false;
        nb_standing standing;
        NB_TRY(nb_standing_after(problem->tally, after, picks, problem->call, &standing));
        grid->cells[option] = (uint8_t)standing;
        grid->has_draws |= standing == NB_DRAWN;
    }
    return nb_poll(problem->call->query);
}

static nimber_status ask_rules(const nb_pool_problem *problem, nb_grid *grid) {
    bool *unasked = nb_allocate(grid->context, nb_grid_size(grid) * sizeof *unasked);
    if (!unasked) return NIMBER_LIMIT;
    nimber_status status = nb_grid_find_sums(grid, &problem->supply, problem->call->query, unasked);
    grid->cells[0] = NB_OPEN;
    for (size_t cell = 0; cell < nb_grid_size(grid) && status == NIMBER_OK; cell++)
        if (grid->cells[cell] == NB_OPEN) status = ask_options(problem, cell, unasked, grid);
    nimber_free(grid->context, unasked, nb_grid_size(grid) * sizeof *unasked);
    return status;
}

static uint64_t largest_total(const nb_pool_problem *problem) {
    const nb_supply *supply = &problem->supply;
    uint64_t sum = 0, overshoot = problem->may_overshoot ? nb_largest_item(supply) : 0;
    for (const nb_stock *stock = supply->kinds; stock < supply->kinds + supply->count; stock++)
        sum = nb_capped_sum(sum, nb_capped_product(stock->item, stock->copies));
    return nb_least(sum, nb_capped_sum(problem->room, overshoot));
}

nimber_status nb_grid_init(nb_grid *grid, const nb_pool_problem *problem) {
    nimber_context *context = problem->tally->pool->context;
    uint64_t most = largest_total(problem);
    *grid = (nb_grid){.context = context, .width = 1, .step = problem->has_rules};
    if (problem->has_rules) grid->width += longest_game(&problem->supply, most);
    if (most >= nb_least(MOST_CELLS, nb_memory_left(context) / CELL_BYTES) / grid->width)
        return NIMBER_OK;
    grid->totals = (size_t)most + 1;
    grid->cells = nb_allocate_zeroed(context, grid->totals, grid->width);
    if (!grid->cells) return NIMBER_LIMIT;
    if (problem->has_rules) return ask_rules(problem, grid);
    grid->is_packing = most <= problem->room;
    grid->horizon = (size_t)nb_least(most, problem->room);
    memset(grid->cells, NB_AT_TARGET, grid->totals);
    memset(grid->cells, NB_OPEN, grid->horizon + 1);
    return NIMBER_OK;
}
