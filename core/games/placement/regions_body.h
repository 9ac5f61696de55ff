/* Taking a position apart. A cell that no legal move needs is dead, and the cells that are left
   fall into regions, joined by links, such that no move in one changes another. */
#ifndef NB_PLACEMENT_REGIONS_BODY_H
#define NB_PLACEMENT_REGIONS_BODY_H

#include "games/placement/cells_body.h"

/* Some live cells as a graph. */
typedef struct view {
    cells live;
    const cells *links; /* may hold cells that are not live */
    /* These two are only for a board whose moves are listed. */
    cells *own_links;
    uint16_t role[CELLS]; /* sums up the parts that a cell plays in the legal moves */
} view;

/* Runs the statement with each legal move. It may not `break`. */
#define EACH_LEGAL_MOVE(move, board, free)                                                         \
    EACH_CELL(move##_cell, free)                                                                   \
    for (size_t move##_at = (board)->first[move##_cell], move;                                     \
         move##_at < (board)->first[move##_cell + 1]; move##_at++)                                 \
        if ((move) = (board)->sorted[move##_at], is_empty(without(needs_of(board, move), free)))

static inline cells needs_of(const nb_board *board, size_t move) {
    return cells_at(board->moves + 2 * WORDS * move);
}

static inline cells removes_of(const nb_board *board, size_t move) {
    return cells_at(board->moves + 2 * WORDS * move + WORDS);
}

static inline cells linked_to(const view *graph, cells set) {
    cells linked = {{0}};
    EACH_CELL(cell, set) linked = either(linked, graph->links[cell]);
    return linked;
}

static void link_move(view *graph, cells needs, cells removes) {
    cells touched = either(needs, removes);
    uint64_t kind = (uint64_t)size_of(needs) << 32 | size_of(removes) << 2;
    EACH_CELL(cell, touched) {
        cells linked = without(has(needs, cell) ? touched : needs, only(cell));
        graph->own_links[cell] = either(graph->own_links[cell], linked);
        graph->role[cell] += (uint16_t)scramble(kind + 2 * has(needs, cell) + has(removes, cell));
    }
}

static void link_listed_moves(const nb_board *board, cells free, view *graph) {
    cells live = {{0}};
    EACH_LEGAL_MOVE(move, board, free) live = either(live, needs_of(board, move));
    EACH_CELL(cell, live) {
        graph->own_links[cell] = (cells){{0}};
        graph->role[cell] = 0;
    }
    EACH_LEGAL_MOVE(move, board, live)
    link_move(graph, needs_of(board, move), both(removes_of(board, move), live));
    graph->live = live;
    graph->links = graph->own_links;
}

static inline void look_at(const nb_board *board, cells free, view *graph) {
    graph->live = free;
    graph->links = (const cells *)(const void *)board->links;
    if (board->kind == NB_MOVES_ARE_LISTED) link_listed_moves(board, free, graph);
}

/* Where moves are links, call a cell with one link a leaf, and the cell at its other end a stem.
   A stem can always go with its leaf, so it needs only one, and any other cell that is linked to
   stems alone adds no option. */
static inline void drop_redundant_cells(view *graph) {
    cells once = {{0}}, twice = {{0}}, stems = {{0}}, kept = {{0}};
    EACH_CELL(cell, graph->live) {
        twice = either(twice, both(once, graph->links[cell]));
        once = either(once, graph->links[cell]);
    }
    cells leaves = without(both(once, graph->live), twice);
    EACH_CELL(leaf, leaves) {
        cells stem = both(graph->links[leaf], graph->live);
        if (is_empty(both(stem, stems))) kept = either(kept, only(leaf));
        stems = either(stems, stem);
    }
    cells others = without(graph->live, stems);
    graph->live = either(either(kept, stems), both(others, linked_to(graph, others)));
}

static inline void look_at_position(const nb_board *board, cells free, view *graph) {
    look_at(board, free, graph);
    if (board->kind == NB_MOVES_ARE_LINKS) drop_redundant_cells(graph);
}

/* Takes one region out of the live cells, of which there must be some. */
static inline cells take_region(view *graph) {
    cells region = only(lowest(graph->live)), rest = without(graph->live, region);
    for (cells edge = region; !is_empty(edge) && !is_empty(rest); region = either(region, edge)) {
        edge = both(linked_to(graph, edge), rest);
        rest = without(rest, edge);
    }
    graph->live = rest;
    return region;
}

#endif
