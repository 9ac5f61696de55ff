#include "binding/watch/snapshot.h"

#include "binding/errors.h"
#include "binding/rules/game_data.h"
#include "binding/stopwatch.h"
#include "binding/watch/cell.h"
#include "binding/watch/reads.h"

/* The values of each entry lie on the stack of a coroutine that never runs, where a comparison
   need not fetch them. A whole table has its name in the place of a key. Each stack starts with
   the one before it. */
enum { STACK_ENTRIES = 256, FIRST_SLOT = 2, ENTRIES_PER_POP = 16 };

typedef struct nb_snapshot_entry {
    nb_cell *cell;
    lua_State *stack;
    /* Answers depend on it. The others matter only when rules run: they may come to count, or a
       write may show in them, as it does in a tally or in the table of a field. */
    bool counts;
} entry;

static int slot_of(size_t index) {
    return FIRST_SLOT + (int)(index % STACK_ENTRIES) * NB_SLOTS;
}

static void push_slots(lua_State *L, const entry *entries, size_t index) {
    for (int i = 0; i < NB_SLOTS; i++) lua_pushvalue(entries[index].stack, slot_of(index) + i);
    lua_xmove(entries[index].stack, L, NB_SLOTS);
}

/* The first entry from `index` on that needs an update, or `count`. Without an era to put them in,
   it passes over those that do not count. */
__attribute__((always_inline)) static inline size_t next_outdated(const entry *entries,
                                                                  size_t index, size_t count,
                                                                  uint64_t checked_at,
                                                                  const uint64_t *era) {
    while (index < count) {
        lua_State *stack = entries[index].stack;
        int top = lua_gettop(stack);
        size_t end = index - index % ENTRIES_PER_POP + ENTRIES_PER_POP;
        if (end > count) end = count;
        for (int slot = slot_of(index); index < end; index++, slot += NB_SLOTS) {
            if (!era && !entries[index].counts) continue;
            nb_cell *cell = entries[index].cell;
            if (cell->changed_at > checked_at || cell->rewired_at > checked_at ||
                !nb_cell_holds(cell, stack, slot))
                break;
            if (era) cell->era = *era;
        }
        lua_settop(stack, top);
        if (index < end) break;
    }
    return index;
}

bool nb_snapshot_holds(const nb_snapshot *self) {
    return self->is_taken && !self->has_changed &&
           next_outdated(self->entries, 0, self->count, self->checked_at, NULL) == self->count;
}

bool nb_snapshot_is_current(const nb_snapshot *self, const nb_lua_watcher *watcher) {
    return self->is_taken && !self->has_changed &&
           next_outdated(self->entries, 0, self->count, self->checked_at, &watcher->era) ==
               self->count;
}

bool nb_snapshot_has_news(const nb_snapshot *self) {
    for (size_t i = 0; i < self->count; i++)
        if (self->entries[i].counts && self->entries[i].cell->changed_at > self->checked_at)
            return true;
    return false;
}

/* Its three values are on top of the stack, and are left there. */
static void update_cell(lua_State *L, nb_lua_watcher *watcher, nb_cell *cell, bool blames_program) {
    int top = lua_gettop(L), slot = top - NB_SLOTS + 1;
    if (!nb_cell_holds(cell, L, slot)) {
        if (blames_program || cell->era != watcher->era) cell->changed_at = ++watcher->clock;
        if (nb_cell_record(L, slot)) cell->rewired_at = ++watcher->clock;
    }
    cell->era = watcher->era;
    lua_settop(L, top);
}

/* --- Finding the cells ---------------------------------------------------------------------- */

typedef struct walk {
    nb_lua_reader reader; /* first, so that its functions find the rest */
    nb_lua_host *host;
    nb_lua_watcher *watcher;
    nb_stopwatch stopwatch;
    uint64_t serial;
    bool enters_games;
    entry *entries;
    size_t count, capacity;
    lua_Integer queued;
    /* Stack indices: the entries' userdata, the newest coroutine, the objects in the order in which
       they were met, the name by which each was, and the set of those met only as metatables. */
    int room, stack, queue, names, unnamed;
} walk;

/* A script in the sandbox may share one long function among any number of closures. */
static void count_steps(walk *w, size_t steps) {
    if (w->host->is_sandboxed)
        nb_lua_check(w->reader.L, nb_stopwatch_count(&w->stopwatch, w->host->context, steps));
}

static void make_room(walk *w) {
    lua_State *L = w->reader.L;
    if (w->count == w->capacity) {
        w->capacity = 2 * w->capacity + 8;
        entry *more = lua_newuserdatauv(L, w->capacity * sizeof *more, 0);
        if (w->count > 0) memcpy(more, w->entries, w->count * sizeof *more);
        w->entries = more;
        lua_replace(L, w->room);
    }
    if (w->count % STACK_ENTRIES == 0) {
        lua_State *stack = lua_newthread(L);
        lua_pushvalue(L, w->stack);
        lua_xmove(L, stack, 1);
        lua_replace(L, w->stack);
    }
    if (!lua_checkstack(lua_tothread(L, w->stack),
                        NB_SLOTS + ENTRIES_PER_POP + NB_COMPARISON_SLOTS))
        luaL_error(L, "not enough memory");
}

/* Pops the cell. */
static void add_entry(walk *w, int holder, int key, bool counts) {
    lua_State *L = w->reader.L;
    nb_cell *cell = lua_touserdata(L, -1);
    count_steps(w, 1);
    if (cell->walk == w->serial) {
        lua_pop(L, 1);
        w->entries[cell->entry].counts |= counts;
        return;
    }
    make_room(w);
    lua_pushvalue(L, holder);
    lua_pushvalue(L, key);
    if (cell->walk != 0 && cell->era != w->watcher->era) update_cell(L, w->watcher, cell, false);
    cell->era = w->watcher->era;
    cell->walk = w->serial;
    cell->entry = w->count;
    w->entries[w->count] = (entry){cell, lua_tothread(L, w->stack), counts};
    lua_xmove(L, w->entries[w->count++].stack, NB_SLOTS);
}

/* Returns whether it is new to the walk. */
static bool enqueue(walk *w, int value, int name) {
    lua_State *L = w->reader.L;
    lua_pushvalue(L, value);
    bool is_new = lua_rawget(L, w->names) == LUA_TNIL;
    if (is_new) {
        lua_pushvalue(L, value);
        lua_rawseti(L, w->queue, ++w->queued);
        lua_pushvalue(L, value);
        lua_pushvalue(L, name);
        lua_rawset(L, w->names);
    }
    lua_pop(L, 1);
    return is_new;
}

static bool is_unnamed(const walk *w, int table) {
    lua_pushvalue(w->reader.L, table);
    lua_rawget(w->reader.L, w->unnamed);
    bool is_so = lua_toboolean(w->reader.L, -1);
    lua_pop(w->reader.L, 1);
    return is_so;
}

static void set_unnamed(const walk *w, int table, bool is_so) {
    lua_pushvalue(w->reader.L, table);
    lua_pushboolean(w->reader.L, is_so);
    lua_rawset(w->reader.L, w->unnamed);
}

static void visit_value(nb_lua_reader *reader, int value, int name) {
    walk *w = (walk *)reader;
    int type = lua_type(reader->L, value);
    if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TUSERDATA) return;
    if (enqueue(w, value, name) || !is_unnamed(w, value)) return;
    set_unnamed(w, value, false);
    nb_cell *cell = nb_existing_cell_of_table(reader->L, value);
    if (cell) cell->is_named = true;
    lua_pop(reader->L, 1);
}

static void visit_variable(nb_lua_reader *reader, int function, int upvalue) {
    lua_State *L = reader->L;
    nb_cell_of_variable(L, function, upvalue);
    /* Closures that share the variable have their own numbers for it, and the cell knows one. */
    lua_getiuservalue(L, -1, NB_CELL_HOLDER);
    lua_insert(L, -2);
    add_entry((walk *)reader, lua_gettop(L) - 1, function, !reader->is_tally);
    lua_pop(L, 1);
}

/* Pops the cell that is overlapped. If the other is new, the snapshots that have this one are to
   walk again and find it. */
static void add_overlap(walk *w, bool is_new, int table, int key) {
    nb_cell *cell = lua_touserdata(w->reader.L, -1);
    if (is_new) cell->rewired_at = ++w->watcher->clock;
    add_entry(w, table, key, false);
}

static void visit_field(nb_lua_reader *reader, int table, int key, bool is_assigned) {
    walk *w = (walk *)reader;
    lua_pushvalue(reader->L, key);
    bool is_lacking = lua_rawget(reader->L, table) == LUA_TNIL && reader->is_of_strings;
    lua_pop(reader->L, 1);
    bool is_new = nb_cell_of_field(reader->L, table, key)->walk == 0;
    add_entry(w, table, key, !reader->is_tally && !is_lacking);
    if (!is_new && !is_assigned) return;
    nb_cell *whole = nb_existing_cell_of_table(reader->L, table);
    if (whole && is_assigned) {
        add_overlap(w, is_new, table, key);
        return;
    }
    if (whole) whole->rewired_at = ++w->watcher->clock;
    lua_pop(reader->L, 1);
}

/* Returns whether more is reached through the table. */
static bool add_table(walk *w, int table, int name) {
    lua_State *L = w->reader.L;
    int top = lua_gettop(L), fields = top + 1, key = top + 2;
    nb_cell *cell = nb_cell_of_table(L, table);
    bool is_new = cell->walk == 0;
    cell->is_named |= !is_unnamed(w, table);
    add_entry(w, table, name, true);
    if (nb_existing_cells_of_fields(L, table))
        for (lua_pushnil(L); lua_next(L, fields);) add_overlap(w, is_new, table, key);
    lua_settop(L, top);
    return cell->has_objects;
}

static void walk_table(walk *w, int table, int name) {
    lua_State *L = w->reader.L;
    if (!add_table(w, table, name)) return;
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        visit_value(&w->reader, key, name);
        visit_value(&w->reader, key + 1, name);
    }
    if (lua_getmetatable(L, table) && enqueue(w, key, name)) set_unnamed(w, key, true);
}

/* With a name that is computed, `require` may give any module. Through these two it would reach
   the whole program. */
static void walk_modules(walk *w, int name) {
    lua_State *L = w->reader.L;
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    int loaded = lua_gettop(L), key = loaded + 1;
    add_table(w, loaded, name);
    for (lua_pushnil(L); lua_next(L, loaded); lua_pop(L, 1)) {
        const char *module = lua_type(L, key) == LUA_TSTRING ? lua_tostring(L, key) : LUA_GNAME;
        if (strcmp(module, LUA_GNAME) != 0 && strcmp(module, "package") != 0)
            visit_value(&w->reader, key + 1, key);
    }
}

/* What nimber's own functions read is not the program's to change. */
static void walk_function(walk *w, int function, int name) {
    lua_State *L = w->reader.L;
    lua_CFunction native = lua_tocfunction(L, function);
    if (nb_lua_is_require(L, function)) {
        walk_modules(w, name);
    } else if (native && (native == w->watcher->loaders[0] || native == w->watcher->loaders[1] ||
                          native == w->watcher->loaders[2])) {
        lua_pushglobaltable(L);
        lua_pushliteral(L, LUA_GNAME);
        visit_value(&w->reader, lua_gettop(L) - 1, lua_gettop(L));
    } else if (!nb_lua_is_own_function(L, function)) {
        count_steps(w, NB_STEPS_PER_LOOK / 4);
        nb_lua_follow_reads(&w->reader, function);
    }
}

static void visit_roots(walk *w, int roots) {
    lua_State *L = w->reader.L;
    lua_pushliteral(L, "?");
    for (lua_Integer i = 1; lua_rawgeti(L, roots, i) != LUA_TNIL; i++, lua_pop(L, 1))
        visit_value(&w->reader, lua_gettop(L), lua_gettop(L) - 1);
}

/* A position leads to its games, and a game to its rules. Other userdata are opaque. */
static void walk_userdata(walk *w, int object, int name) {
    lua_State *L = w->reader.L;
    const nb_lua_host *host = w->host;
    const void *type = nb_lua_type_of(L, object);
    if (!type || !w->enters_games) return;
    if (type == host->position_types[0] || type == host->position_types[1]) {
        lua_getiuservalue(L, object, 1);
        visit_value(&w->reader, lua_gettop(L), name);
    } else if (type == host->game_type && !((nb_lua_game *)lua_touserdata(L, object))->is_fixed &&
               lua_getiuservalue(L, object, NB_GAME_WATCH) == LUA_TUSERDATA) {
        lua_getiuservalue(L, -1, NB_SNAPSHOT_ROOTS);
        visit_roots(w, lua_gettop(L));
    }
}

static void take(lua_State *L, int index, nb_lua_watcher *watcher) {
    nb_snapshot *self = lua_touserdata(L, index);
    int top = lua_gettop(L), object = top + 6, name = top + 7;
    lua_settop(L, top + 2);
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    walk w = {{visit_variable, visit_field, visit_value, NULL, L},
              nb_lua_host_of(L),
              watcher,
              .serial = ++watcher->clock,
              .enters_games = self->enters_games,
              .room = top + 1,
              .stack = top + 2,
              .queue = top + 3,
              .names = top + 4,
              .unnamed = top + 5};
    lua_getiuservalue(L, index, NB_SNAPSHOT_ROOTS);
    visit_roots(&w, lua_gettop(L));
    for (lua_Integer i = 1; lua_settop(L, w.unnamed), i <= w.queued; i++) {
        int type = lua_rawgeti(L, w.queue, i);
        lua_pushvalue(L, object);
        lua_rawget(L, w.names);
        (type == LUA_TTABLE      ? walk_table
         : type == LUA_TFUNCTION ? walk_function
                                 : walk_userdata)(&w, object, name);
    }
    lua_settop(L, w.stack);
    lua_setiuservalue(L, index, NB_SNAPSHOT_STACKS);
    lua_setiuservalue(L, index, NB_SNAPSHOT_ENTRIES);
    self->entries = w.entries;
    self->count = w.count;
}

/* --- Keeping it up to date ------------------------------------------------------------------ */

/* Leaves what keeps the entries alive, in case a finalizer asks a query that replaces them. */
static const entry *push_entries(lua_State *L, int index) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    lua_getiuservalue(L, index, NB_SNAPSHOT_ENTRIES);
    lua_getiuservalue(L, index, NB_SNAPSHOT_STACKS);
    return ((const nb_snapshot *)lua_touserdata(L, index))->entries;
}

void nb_snapshot_update(lua_State *L, int index, bool blames_program) {
    index = lua_absindex(L, index);
    nb_snapshot *self = lua_touserdata(L, index);
    nb_lua_watcher *watcher = &nb_lua_host_of(L)->watcher;
    int top = lua_gettop(L);
    const entry *entries = push_entries(L, index);
    size_t count = self->count;
    /* If this raises halfway, what it has recorded can no longer be compared. */
    bool has_changed = self->has_changed, is_rewired = !self->is_taken;
    self->has_changed = true;
    for (size_t i = 0;
         (i = next_outdated(entries, i, count, self->checked_at, &watcher->era)) < count; i++) {
        push_slots(L, entries, i);
        update_cell(L, watcher, entries[i].cell, blames_program);
        lua_pop(L, NB_SLOTS);
        is_rewired |= entries[i].cell->rewired_at > self->checked_at;
    }
    has_changed |= nb_snapshot_has_news(self);
    if (is_rewired) take(L, index, watcher);
    self->weight = 0;
    for (size_t i = 0; i < self->count; i++) self->weight += 1 + self->entries[i].cell->count;
    self->has_changed = has_changed;
    self->is_taken = true;
    self->checked_at = watcher->clock;
    lua_settop(L, top);
}

bool nb_snapshot_restore(lua_State *L, int index) {
    index = lua_absindex(L, index);
    int top = lua_gettop(L);
    const entry *entries = push_entries(L, index);
    size_t count = ((const nb_snapshot *)lua_touserdata(L, index))->count;
    bool has_restored = false;
    for (size_t i = 0; i < count; i++, lua_settop(L, top + 2)) {
        push_slots(L, entries, i);
        if (nb_cell_holds(entries[i].cell, L, top + 3)) continue;
        nb_cell_restore(L, top + 3);
        has_restored = true;
    }
    lua_settop(L, top);
    return has_restored;
}

size_t nb_snapshot_push_heaviest(lua_State *L, const nb_snapshot *self) {
    lua_pushliteral(L, "?");
    lua_newtable(L);
    int totals = lua_gettop(L), name = totals + 1 + NB_SLOT_KEY;
    lua_Integer most = 0;
    for (size_t i = 0; i < self->count; i++, lua_settop(L, totals)) {
        if (self->entries[i].cell->kind != NB_CELL_TABLE) continue;
        push_slots(L, self->entries, i);
        lua_pushvalue(L, name);
        lua_rawget(L, totals);
        lua_Integer total = lua_tointeger(L, -1) + (lua_Integer)self->entries[i].cell->count;
        if (total > most) lua_copy(L, name, totals - 1);
        if (total > most) most = total;
        lua_pushvalue(L, name);
        lua_pushinteger(L, total);
        lua_rawset(L, totals);
    }
    lua_pop(L, 1);
    return (size_t)most;
}
