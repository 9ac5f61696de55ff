/* The module nimber.sqlite: an open book. lua/types/book.lua describes its methods. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "binding/store.h"
#include "binding/text/printable.h"
#include "store/sqlite/book.h"

#define FILE_TYPE "nimber.book"

NIMBER_API int luaopen_nimber_sqlite(lua_State *L);

/* A host may exit without closing Lua, and the last second's records should not be lost. A book
   that Lua has collected stays in the list while it has records that could not be written. */
static pthread_mutex_t open_books_lock = PTHREAD_MUTEX_INITIALIZER;
static nb_book *open_books;
static pid_t opener;

static bool has_untold_loss(nb_book *book) {
    return !nb_book_last_flush(book) && !book->loss_is_known;
}

/* Writes what is pending in every book, and says on standard error where that fails. */
static bool flush_open_books(void) {
    bool is_saved = true;
    pthread_mutex_lock(&open_books_lock);
    for (nb_book *book = open_books; book; book = book->next) {
        if (!has_untold_loss(book)) continue;
        char reason[NIMBER_MESSAGE_SIZE];
        nb_book_explain(book, reason, sizeof reason);
        fputs("nimber: results were not saved: ", stderr);
        nb_print_line(stderr, reason, strlen(reason));
        book->loss_is_known = true;
        /* Whoever has removed a book, such as a temporary one, misses nothing of it. */
        if (access(book->path, F_OK) == 0) is_saved = false;
    }
    pthread_mutex_unlock(&open_books_lock);
    return is_saved;
}

/* Nothing can catch an error any more, and only the exit status can tell a script's caller. */
__attribute__((destructor)) static void flush_at_exit(void) {
    if (opener != getpid() || flush_open_books()) return;
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

static void set_listed(nb_book *book, bool listed) {
    pthread_mutex_lock(&open_books_lock);
    nb_book **link = &open_books;
    while (*link && *link != book) link = &(*link)->next;
    if (*link || listed) *link = listed ? book : book->next;
    if (listed) opener = getpid();
    pthread_mutex_unlock(&open_books_lock);
}

/* The book's latest failure, as an error of the core module's making. */
static int raise_failure(lua_State *L, nb_book *book) {
    char reason[NIMBER_MESSAGE_SIZE];
    nimber_status status = nb_book_explain(book, reason, sizeof reason);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(L, -1, "nimber.core");
    lua_getfield(L, -1, "error");
    lua_pushstring(L, nimber_status_name(status));
    lua_pushstring(L, reason);
    lua_call(L, 2, 1);
    if (status == NIMBER_LIMIT) {
        lua_pushliteral(L, "seconds");
        lua_setfield(L, -2, "limit");
    }
    return lua_error(L);
}

static nb_book *check_book(lua_State *L) {
    nb_book **book = luaL_checkudata(L, 1, FILE_TYPE);
    luaL_argcheck(L, *book, 1, "the book has been collected");
    return *book;
}

static int conclude(lua_State *L, bool done, int results) {
    return done ? results : raise_failure(L, check_book(L));
}

static nb_title check_title(lua_State *L) {
    nb_title title = {nb_lua_check_bytes(L, 2), nb_lua_check_bytes(L, 3)};
    luaL_argcheck(L, title.rules.size > 0, 2, "the rules have no text");
    return title;
}

static int open_book(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    bool for_writing = lua_toboolean(L, 2);
    const nb_book_host *host = luaL_checkudata(L, 3, NB_BOOK_HOST_TYPE);
    double seconds = luaL_optnumber(L, 4, INFINITY);
    nb_book **book = lua_newuserdatauv(L, sizeof(nb_book *), 0);
    *book = NULL;
    luaL_setmetatable(L, FILE_TYPE);
    *book = nb_book_new(path, *host, seconds);
    if (!*book) return luaL_error(L, "not enough memory");
    if (!nb_book_open(*book, for_writing)) return raise_failure(L, *book);
    set_listed(*book, true);
    return 1;
}

static int book_store(lua_State *L) {
    nb_book *book = check_book(L);
    nb_title title = check_title(L);
    return conclude(L, nb_book_store(book, title, nb_lua_push_store(L)), 1);
}

static int book_save(lua_State *L) {
    nimber_record record = {luaL_checkstring(L, 4), nb_lua_check_bytes(L, 5),
                            nb_lua_check_bytes(L, 6)};
    return conclude(L, nb_book_save(check_book(L), check_title(L), &record), 0);
}

/* --- Calls that hold the file's lock ----------------------------------------------------------
   Lua may raise at any allocation, so it runs protected while the lock is held. */

static int push_record(lua_State *L) {
    const nimber_record *record = lua_touserdata(L, 2);
    lua_Integer count = (lua_Integer)lua_rawlen(L, 1);
    lua_pushstring(L, record->topic);
    lua_pushlstring(L, (const char *)record->key.data, record->key.size);
    lua_pushlstring(L, (const char *)record->value.data, record->value.size);
    for (int i = 3; i > 0; i--) lua_rawseti(L, 1, count + i);
    return 0;
}

static nimber_status take_record(void *taker, const nimber_record *record) {
    lua_State *L = taker;
    lua_pushcfunction(L, push_record);
    lua_pushvalue(L, -2);
    lua_pushlightuserdata(L, (void *)record);
    return lua_pcall(L, 2, 0, 0) == LUA_OK ? NIMBER_OK : NIMBER_RULE;
}

static int book_read(lua_State *L) {
    nb_book *book = check_book(L);
    nimber_bytes rules = nb_lua_check_bytes(L, 2);
    nimber_record wanted = {luaL_optstring(L, 3, NULL)};
    if (wanted.topic && !lua_isnoneornil(L, 4)) wanted.key = nb_lua_check_bytes(L, 4);
    lua_createtable(L, 3, 0);
    nimber_status status = nb_book_read(book, rules, &wanted, take_record, L);
    return status == NIMBER_RULE ? lua_error(L) : conclude(L, status == NIMBER_OK, 1);
}

static void push_row(lua_State *L, nb_book *book, sqlite3_stmt *row) {
    lua_createtable(L, 0, sqlite3_column_count(row));
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        nimber_bytes bytes;
        if (sqlite3_column_type(row, i) == SQLITE_INTEGER)
            lua_pushinteger(L, sqlite3_column_int64(row, i));
        else if (nb_book_column(book, row, i, &bytes))
            lua_pushlstring(L, (const char *)bytes.data, bytes.size);
        else
            raise_failure(L, book);
        const char *name = sqlite3_column_name(row, i);
        if (!name) luaL_error(L, "not enough memory");
        lua_setfield(L, -2, name);
    }
}

/* SQLite defines nothing for text that holds a zero byte, so bytes come in a table of their own. */
static int bind_argument(lua_State *L, int index, sqlite3_stmt *statement, int place) {
    if (lua_isinteger(L, index))
        return sqlite3_bind_int64(statement, place, lua_tointeger(L, index));
    bool is_blob = lua_istable(L, index);
    if (is_blob) {
        lua_getfield(L, index, "blob");
        lua_replace(L, index);
    }
    nimber_bytes bytes = nb_lua_check_bytes(L, index);
    return is_blob ? sqlite3_bind_blob64(statement, place, bytes.data, bytes.size, SQLITE_TRANSIENT)
                   : sqlite3_bind_text64(statement, place, (const char *)bytes.data, bytes.size,
                                         SQLITE_TRANSIENT, SQLITE_UTF8);
}

/* Takes the book, the statement and its parameters. Those are copied, since the statement outlives
   this call. */
static int run_statement(lua_State *L) {
    nb_book *book = check_book(L);
    sqlite3_stmt *statement = lua_touserdata(L, 2);
    for (int i = 3; i <= lua_gettop(L); i++)
        if (!lua_isnil(L, i) && bind_argument(L, i, statement, i - 2) != SQLITE_OK)
            return conclude(L, nb_book_failed(book), 0);
    lua_newtable(L);
    int code;
    for (lua_Integer count = 1; (code = sqlite3_step(statement)) == SQLITE_ROW; count++) {
        push_row(L, book, statement);
        lua_rawseti(L, -2, count);
    }
    return conclude(L, code == SQLITE_DONE || nb_book_failed(book), 1);
}

static int book_sql(lua_State *L) {
    nb_book *book = check_book(L);
    const char *sql = luaL_checkstring(L, 2);
    sqlite3_stmt *statement = NULL;
    pthread_mutex_lock(&book->file_lock);
    if (book->db) sqlite3_prepare_v2(book->db, sql, -1, &statement, NULL);
    int status = LUA_OK;
    if (statement) {
        lua_pushlightuserdata(L, statement);
        lua_replace(L, 2);
        lua_pushcfunction(L, run_statement);
        lua_insert(L, 1);
        status = lua_pcall(L, lua_gettop(L) - 1, 1, 0);
        sqlite3_finalize(statement);
    } else {
        nb_book_failed(book);
    }
    pthread_mutex_unlock(&book->file_lock);
    if (!statement) return raise_failure(L, book);
    return status == LUA_OK ? 1 : lua_error(L);
}

/* Leaves the function's error, or nothing, in its place. */
static bool call_work(nb_book *book, void *L) {
    (void)book;
    lua_pushvalue(L, 2);
    return lua_pcall(L, 0, 0, 0) == LUA_OK;
}

static int book_write(lua_State *L) {
    lua_settop(L, 2);
    bool done = nb_book_write(check_book(L), call_work, L);
    return lua_gettop(L) > 2 ? lua_error(L) : conclude(L, done, 0);
}

/* --- The rest ------------------------------------------------------------------------------- */

/* A program that asks for the write gets the error, and may deal with it as it likes. */
static int write_pending(lua_State *L, bool (*write)(nb_book *book)) {
    nb_book *book = check_book(L);
    if (write(book)) return 0;
    book->loss_is_known = true;
    return raise_failure(L, book);
}

static int book_flush(lua_State *L) {
    return write_pending(L, nb_book_flush);
}

static int flush_all(lua_State *L) {
    lua_pushboolean(L, flush_open_books());
    return 1;
}

static int book_settle(lua_State *L) {
    return conclude(L, nb_book_settle(check_book(L)), 0);
}

static int book_check(lua_State *L) {
    return conclude(L, nb_book_check(check_book(L)), 0);
}

static int book_close(lua_State *L) {
    nb_book *book = check_book(L);
    /* Another error about the same records would hide the first. */
    if (!book->loss_is_known) return write_pending(L, nb_book_close);
    nb_book_close(book);
    return 0;
}

static int book_is_current(lua_State *L) {
    lua_pushboolean(L, nb_book_is_current(check_book(L)));
    return 1;
}

static int book_is_file(lua_State *L) {
    lua_pushboolean(L, nb_book_is_file(check_book(L), luaL_checkstring(L, 2)));
    return 1;
}

static int book_gc(lua_State *L) {
    nb_book **book = luaL_checkudata(L, 1, FILE_TYPE);
    nb_book *collected = *book;
    if (!collected) return 0;
    *book = NULL;
    set_listed(collected, false);
    bool is_kept = has_untold_loss(collected);
    /* A game may keep the book for longer than its host lives. */
    collected->host = (nb_book_host){0};
    if (is_kept)
        set_listed(collected, true);
    else
        nb_book_release(collected);
    return 0;
}

int luaopen_nimber_sqlite(lua_State *L) {
    static const luaL_Reg methods[] = {{"store_for", book_store}, {"save", book_save},
                                       {"read", book_read},       {"sql", book_sql},
                                       {"write", book_write},     {"flush", book_flush},
                                       {"settle", book_settle},   {"check", book_check},
                                       {"close", book_close},     {"is_current", book_is_current},
                                       {"is_file", book_is_file}, {NULL, NULL}};
    luaL_newmetatable(L, FILE_TYPE);
    luaL_setfuncs(L, (luaL_Reg[]){{"__gc", book_gc}, {"__close", book_close}, {NULL, NULL}}, 0);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_newtable(L);
    luaL_setfuncs(L, (luaL_Reg[]){{"open", open_book}, {"flush_all", flush_all}, {NULL, NULL}}, 0);
    lua_pushinteger(L, NB_BOOK_FORMAT);
    lua_setfield(L, -2, "format");
    return 1;
}
