#include "games/pool/sweep/grid.h"

#include <string.h>

#include "rules/call.h"

enum {
    /* More cells would let the sweep take larger items, but each may cost a call of the rules. */
    MOST_CELLS = 1 << 22,
    /* What planning a sweep takes for a cell: itself, whether it is a sum, and its masks' number.
     */
    CELL_BYTES = 6,
    /* The same trade as that of MOST_CELLS, for the tables of rules that see the pick. */
    MOST_TABLE_BYTES = 1 << 27
};

void nb_grid_free(nb_grid *grid) {
    if (grid->cells) nimber_free(grid->context, grid->cells, grid->bytes);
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
        nb_step step = {.sum = after, .picks = picks, .kind = problem->pool_kinds[kind]};
        NB_TRY(nb_standing_after(problem->tally, step, problem->call, &standing));
        grid->cells[option] = (uint8_t)standing;
        grid->has_draws |= standing == NB_DRAWN;
    }
    return nb_poll(problem->call->query);
}

/* Whether a pick of the kind may lead to the cell, and play go on. */
static bool may_be_last(const nb_grid *grid, const nb_supply *supply, size_t kind, size_t cell) {
    uint64_t item = supply->kinds[kind].item;
    return item <= cell / grid->width && cell % grid->width > 0 &&
           nb_grid_picks(grid, kind)[cell - item * grid->width - 1] == NB_OPEN;
}

/* Sets *allowed if any of the last picks that may lead to the cell allows this one. */
static nimber_status ask_follows(const nb_pool_problem *problem, size_t cell, size_t kind,
                                 nb_step step, const bool *is_last, nb_grid *grid, bool *allowed) {
    for (size_t last = 0; last < grid->lasts; last++) {
        if (!is_last[last] || (last == kind && problem->supply.kinds[kind].copies == 1)) continue;
        bool follows;
        step.last = (size_t)problem->pool_kinds[last] + 1;
        NB_TRY(nb_variant_allows(problem->tally, step, problem->call, &follows));
        nb_grid_follows(grid, last, kind)[cell] = follows;
        *nb_grid_answers(grid, last, kind) |=
            follows ? NB_SOMETIMES_ALLOWED : NB_SOMETIMES_FORBIDDEN;
        *allowed |= follows;
    }
    return NIMBER_OK;
}

/* As ask_options, for rules that see the pick. */
static nimber_status ask_picks(const nb_pool_problem *problem, size_t cell, const bool *is_sum,
                               nb_grid *grid) {
    const nb_supply *supply = &problem->supply;
    const nb_tally *tally = problem->tally;
    size_t total = cell / grid->width, picks = cell % grid->width + 1;
    grid->horizon = total;
    bool is_last[NB_MOST_KINDS];
    for (size_t last = 0; last < grid->lasts; last++)
        is_last[last] = may_be_last(grid, supply, last, cell);
    for (size_t kind = 0; kind < supply->count && picks < grid->width; kind++) {
        nb_step step = {total + supply->kinds[kind].item, picks, problem->pool_kinds[kind],
                        tally->last};
        if (step.sum >= grid->totals) break;
        size_t option = (size_t)step.sum * grid->width + picks;
        if (!is_sum[option] || !nb_pool_is_movers(tally->pool, step.kind, tally->taken + picks - 1))
            continue;
        bool allowed = false;
        NB_TRY(nb_poll(problem->call->query));
        NB_TRY(grid->lasts > 0 && cell > 0
                   ? ask_follows(problem, cell, kind, step, is_last, grid, &allowed)
                   : nb_variant_allows(tally, step, problem->call, &allowed));
        if (!allowed) continue;
        nb_standing standing;
        NB_TRY(nb_standing_if_allowed(tally, step, problem->call, &standing));
        nb_grid_picks(grid, kind)[cell] = (uint8_t)standing;
        if (standing == NB_OPEN) grid->cells[option] = NB_OPEN;
        grid->has_draws |= standing == NB_DRAWN;
    }
    return NIMBER_OK;
}

static nimber_status ask_rules(const nb_pool_problem *problem, nb_grid *grid) {
    bool *unasked = nb_allocate(grid->context, nb_grid_size(grid) * sizeof *unasked);
    if (!unasked) return NIMBER_LIMIT;
    nimber_status status = nb_grid_find_sums(grid, &problem->supply, problem->call->query, unasked);
    grid->cells[0] = NB_OPEN;
    for (size_t cell = 0; cell < nb_grid_size(grid) && status == NIMBER_OK; cell++)
        if (grid->cells[cell] == NB_OPEN)
            status = grid->kinds > 0 ? ask_picks(problem, cell, unasked, grid)
                                     : ask_options(problem, cell, unasked, grid);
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

/* Sums of so many items make about a third of the cells, and half the kinds may lead to each. */
double nb_grid_calls(const nb_pool_problem *problem, uint64_t horizon) {
    const nb_pool *pool = problem->tally->pool;
    double kinds = (double)problem->supply.count;
    double cells =
        (double)horizon / (double)pool->unit * (double)longest_game(&problem->supply, horizon) / 3;
    if (nb_pool_allows_by_last(pool)) return cells * kinds * kinds / 2;
    return nb_spec_has_rules(&pool->spec) ? cells * kinds : 0;
}

nimber_status nb_grid_init(nb_grid *grid, const nb_pool_problem *problem) {
    const nb_pool *pool = problem->tally->pool;
    nimber_context *context = pool->context;
    uint64_t most = largest_total(problem);
    *grid = (nb_grid){.context = context, .width = 1, .step = problem->has_rules};
    if (problem->has_rules) grid->width += longest_game(&problem->supply, most);
    if (nb_pool_sees_picks(pool)) grid->kinds = problem->supply.count;
    if (nb_pool_allows_by_last(pool)) grid->lasts = grid->kinds;
    size_t tables = grid->kinds * (1 + grid->lasts);
    uint64_t bytes = nb_least(MOST_TABLE_BYTES, nb_memory_left(context));
    if (most >= nb_least(MOST_CELLS, bytes / (CELL_BYTES + tables)) / grid->width) return NIMBER_OK;
    grid->totals = (size_t)most + 1;
    grid->bytes = (1 + tables) * nb_grid_size(grid) + grid->kinds * grid->lasts;
    grid->cells = nb_allocate_zeroed(context, grid->bytes, 1);
    if (!grid->cells) return NIMBER_LIMIT;
    if (problem->has_rules) return ask_rules(problem, grid);
    grid->is_packing = most <= problem->room;
    grid->horizon = (size_t)nb_least(most, problem->room);
    memset(grid->cells, NB_AT_TARGET, grid->totals);
    memset(grid->cells, NB_OPEN, grid->horizon + 1);
    return NIMBER_OK;
}
