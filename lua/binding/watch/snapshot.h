/* A snapshot: the cells of all that some functions can reach.

   The rules' own writes are told from the program's by when they happen. An era begins when the
   program asks a query, and ends when it has its answer. A cell that differs at its first
   comparison in an era was changed by the program, and one that differs later by a rule. */
#ifndef NB_LUA_SNAPSHOT_H
#define NB_LUA_SNAPSHOT_H

#include "binding/host.h"

typedef struct nb_snapshot {
    struct nb_snapshot_entry *entries;
    size_t count;
    size_t weight;       /* how many values a comparison reads */
    uint64_t checked_at; /* by the watcher's clock */
    bool is_taken;
    bool has_changed;  /* by the program's doing. Its owner resets this. */
    bool enters_games; /* it covers the rules of the games that it reaches */
} nb_snapshot;

/* A snapshot is the start of a userdata, whose first user values are these. */
enum { NB_SNAPSHOT_ROOTS = 1, NB_SNAPSHOT_ENTRIES, NB_SNAPSHOT_STACKS };
enum { NB_SNAPSHOT_VALUES = NB_SNAPSHOT_STACKS };

/* Whether what was found earlier is still true, and whether there is nothing to update before the
   rules run. They allocate nothing and cannot raise. */
bool nb_snapshot_holds(const nb_snapshot *self);
bool nb_snapshot_is_current(const nb_snapshot *self, const nb_lua_watcher *watcher);

/* Takes the snapshot at `index`, or brings it up to date. With `blames_program` every difference
   counts as a change, whatever the era. */
void nb_snapshot_update(lua_State *L, int index, bool blames_program);

/* Whether an update of another snapshot has found a change in one of this one's cells. */
bool nb_snapshot_has_news(const nb_snapshot *self);

/* Undoes all that has been written since the last update. Returns whether there was any. */
bool nb_snapshot_restore(lua_State *L, int index);

/* Pushes the name of the variable that leads to the most entries of tables, and returns those. */
size_t nb_snapshot_push_heaviest(lua_State *L, const nb_snapshot *self);

#endif
