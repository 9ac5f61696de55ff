/* Taking several positions apart at once, on a board whose links have few lengths. This finds the
   same regions as regions_body.h, by shifts, and one more way for a position to fall apart. */
#ifndef NB_PLACEMENT_STRIDES_BODY_H
#define NB_PLACEMENT_STRIDES_BODY_H

#include "games/placement/cells_body.h"

enum { AT_ONCE = VECTOR_BYTES / 8 };

/* A set of cells for each of the positions. */
typedef uint64_t sets __attribute__((vector_size(VECTOR_BYTES)));

typedef struct lattice {
    sets from[NB_MOST_STRIDES];
    unsigned distance[NB_MOST_STRIDES];
    size_t count;
} lattice;

#define EACH_STRIDE(i, grid) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < (grid)->count; (i)++)

/* Strides that the board does not use are empty, so `count` may be a larger constant. */
static ALWAYS_INLINE lattice lattice_of(const nb_board *board, size_t count) {
    lattice grid;
    grid.count = count;
    EACH_STRIDE(i, &grid) {
        grid.from[i] = (sets){0} + board->strides[i].from;
        grid.distance[i] = board->strides[i].distance;
    }
    return grid;
}

static ALWAYS_INLINE sets above(const lattice *grid, size_t stride, sets set) {
    return (set & grid->from[stride]) << grid->distance[stride];
}

static ALWAYS_INLINE sets below(const lattice *grid, size_t stride, sets set) {
    return set >> grid->distance[stride] & grid->from[stride];
}

static ALWAYS_INLINE sets beside(const lattice *grid, sets set) {
    sets linked = {0};
    EACH_STRIDE(i, grid) linked |= above(grid, i, set) | below(grid, i, set);
    return linked;
}

static ALWAYS_INLINE bool any_cell(sets set) {
    uint64_t any = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < AT_ONCE; i++) any |= set[i];
    return any != 0;
}

/* As drop_redundant_cells. */
static ALWAYS_INLINE sets useful_cells(const lattice *grid, sets live) {
    sets once = {0}, twice = {0}, stems = {0}, kept = {0};
    EACH_STRIDE(i, grid) {
        sets up = above(grid, i, live), down = below(grid, i, live);
        twice |= (once & (up | down)) | (up & down);
        once |= up | down;
    }
    sets leaves = live & once & ~twice;
    EACH_STRIDE(i, grid) {
        sets up = above(grid, i, leaves) & live & ~stems;
        sets down = below(grid, i, leaves) & live & ~(stems | up);
        kept |= below(grid, i, up) | above(grid, i, down);
        stems |= up | down;
    }
    sets others = live & ~stems;
    return stems | kept | (others & beside(grid, others));
}

/* Where moves are links: if a and b have no links but these, x and y can always go with one of
   them, just as if each had a leaf of its own. So the links along the first stride can be cut.

       x - a        x   a
       |   |   =    |   |
       b - y        b   y   */
static ALWAYS_INLINE void cut_squares(lattice *grid, sets live) {
    sets east = live & below(grid, 0, live), west = live & above(grid, 0, live);
    sets south = live & below(grid, 1, live), north = live & above(grid, 1, live);
    sets only_east = east & ~west, only_west = west & ~east;
    sets only_south = south & ~north, only_north = north & ~south;
    unsigned across = grid->distance[0], down = grid->distance[1];
    sets corners = (only_east & only_south & (only_west & only_north) >> across >> down) |
                   ((only_west & only_south) >> across & (only_east & only_north) >> down);
    grid->from[0] &= ~(corners | corners << down);
}

/* For a grid whose links all join live cells. Adding carries a cell along a whole row at once. */
static ALWAYS_INLINE sets grown(const lattice *grid, sets region) {
    if (grid->distance[0] == 1)
        region |= ((region & grid->from[0]) + grid->from[0]) ^ grid->from[0];
    return region | beside(grid, region);
}

/* The region of the lowest live cell in each position. */
static ALWAYS_INLINE sets first_regions(const lattice *grid, sets live) {
    sets region = live & -live, before;
    do {
        before = grown(grid, grown(grid, region));
        region = grown(grid, before);
    } while (any_cell(region ^ before));
    return region;
}

/* Returns how many sets of regions it found. A position with fewer has empty ones at the end. */
static ALWAYS_INLINE size_t split_by(lattice grid, nb_board_kind kind, sets live, sets *regions) {
    if (kind == NB_MOVES_ARE_LINKS) live = useful_cells(&grid, live);
    if (kind == NB_MOVES_ARE_LINKS && grid.count == 2) cut_squares(&grid, live);
    EACH_STRIDE(i, &grid) grid.from[i] &= live & live >> grid.distance[i];
    size_t count = 0;
    while (any_cell(live)) live ^= regions[count++] = first_regions(&grid, live);
    return count;
}

static inline size_t split_several(const nb_board *board, sets live, sets *regions) {
    if (board->stride_count <= 2) return split_by(lattice_of(board, 2), board->kind, live, regions);
    return split_by(lattice_of(board, NB_MOST_STRIDES), board->kind, live, regions);
}

#endif
