/* Opening and closing a book, its transactions, and what to say when they fail. */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/query.h"
#include "store/sqlite/book.h"

#define APPLICATION_ID 1313426754 /* "NIMB" */
#ifdef __APPLE__
#define CHANGED_AT st_ctimespec
#else
#define CHANGED_AT st_ctim
#endif
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

/* A larger file is looked through only before it is first written to, so that it opens at once. */
enum { CHECKED_ON_OPENING_BYTES = 1 << 20 };
enum { SMALLEST_PAGE = 512 };

static const char schema[] =
    "CREATE TABLE games (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  rules TEXT NOT NULL UNIQUE,\n"
    "  name TEXT NOT NULL\n"
    ");"
    "CREATE TABLE facts (\n"
    "  game INTEGER NOT NULL REFERENCES games,\n"
    "  topic TEXT NOT NULL,\n"
    "  key_text TEXT NOT NULL,\n"
    "  value_text TEXT NOT NULL,\n"
    "  checksum INTEGER NOT NULL,\n"
    "  key BLOB NOT NULL,\n"
    "  value BLOB NOT NULL,\n"
    "  UNIQUE (game, topic, key)\n"
    ");"
    "CREATE TABLE failures (\n"
    "  game INTEGER NOT NULL REFERENCES games,\n"
    "  topic TEXT NOT NULL,\n"
    "  key_text TEXT NOT NULL,\n"
    "  kind TEXT NOT NULL,\n"
    "  message TEXT NOT NULL,\n"
    "  limits TEXT NOT NULL,\n"
    "  key BLOB NOT NULL,\n"
    "  UNIQUE (game, topic, key)\n"
    ");"
    "PRAGMA application_id = " TEXT(APPLICATION_ID) ";"
                                                    "PRAGMA user_version = " TEXT(NB_BOOK_FORMAT);

/* --- Failures ------------------------------------------------------------------------------- */

bool nb_book_fail(nb_book *book, const char *format, ...) {
    char reason[NIMBER_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    nb_fail(book->context, NIMBER_STORAGE, "the book %s %s", book->path, reason);
    return false;
}

nimber_status nb_book_explain(nb_book *book, char *text, size_t size) {
    pthread_mutex_lock(&book->context->lock);
    snprintf(text, size, "%s", book->context->message);
    nimber_status status = book->context->status;
    /* The book's own buffers fail at a limit too, which is none of the host's. */
    bool was_stopped = status == NIMBER_CANCELLED || book->context->limit == NIMBER_LIMIT_SECONDS;
    pthread_mutex_unlock(&book->context->lock);
    return was_stopped ? status : NIMBER_STORAGE;
}

static bool is_no_book(nb_book *book) {
    nb_fail(book->context, NIMBER_STORAGE, "%s is not a book", book->path);
    return false;
}

bool nb_book_failed(nb_book *book) {
    if (!book->db) return nb_book_fail(book, "is closed");
    const char *detail = sqlite3_errmsg(book->db);
    int cause = sqlite3_system_errno(book->db);
    switch (sqlite3_errcode(book->db)) {
    case SQLITE_NOTADB:
        return is_no_book(book);
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        return nb_book_fail(book, "is damaged: %s", detail);
    case SQLITE_FULL:
        return nb_book_fail(book, "cannot be written: the disk is full");
    case SQLITE_READONLY:
        return nb_book_fail(book, "cannot be written: it or its folder is read-only, or it has "
                                  "been moved");
    case SQLITE_BUSY:
        return nb_book_locked_out(book);
    case SQLITE_CANTOPEN:
        return nb_book_fail(book, "cannot be opened: %s", cause ? strerror(cause) : detail);
    case SQLITE_IOERR:
        return nb_book_fail(book, "cannot be read or written: %s",
                            cause ? strerror(cause) : "the disk may be full");
    default:
        return nb_book_fail(book, "cannot be used: %s", detail);
    }
}

/* --- Transactions --------------------------------------------------------------------------- */

static bool run(nb_book *book, const char *sql) {
    return sqlite3_exec(book->db, sql, NULL, NULL, NULL) == SQLITE_OK || nb_book_failed(book);
}

/* Null on failure. The caller finalizes the statement. */
static sqlite3_stmt *first_row(nb_book *book, const char *sql) {
    sqlite3_stmt *row = NULL;
    if (book->db && sqlite3_prepare_v2(book->db, sql, -1, &row, NULL) == SQLITE_OK &&
        sqlite3_step(row) == SQLITE_ROW)
        return row;
    nb_book_failed(book);
    sqlite3_finalize(row);
    return NULL;
}

bool nb_book_check(nb_book *book) {
    pthread_mutex_lock(&book->file_lock);
    sqlite3_stmt *row = first_row(book, "PRAGMA main.quick_check(1)");
    const char *verdict = row ? (const char *)sqlite3_column_text(row, 0) : NULL;
    const char *last_line = verdict ? strrchr(verdict, '\n') : NULL;
    bool sound = book->checked = verdict && strcmp(verdict, "ok") == 0;
    if (row && !verdict) nb_book_failed(book);
    if (verdict && !sound)
        nb_book_fail(book, "is damaged: %s", last_line ? last_line + 1 : verdict);
    sqlite3_finalize(row);
    pthread_mutex_unlock(&book->file_lock);
    return sound;
}

static bool transact(nb_book *book, bool (*work)(nb_book *book, void *data), void *data) {
    if (!run(book, "BEGIN IMMEDIATE")) return false;
    bool done = work(book, data) && run(book, "COMMIT");
    if (!done) sqlite3_exec(book->db, "ROLLBACK", NULL, NULL, NULL);
    return done;
}

/* Past a limit on the size of files, a write should fail and not end the process. */
bool nb_book_write(nb_book *book, bool (*work)(nb_book *book, void *data), void *data) {
    sigset_t too_large, before, pending;
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &too_large, &before);
    pthread_mutex_lock(&book->file_lock);
    bool done = (book->checked || nb_book_check(book)) && transact(book, work, data);
    if (done) book->wait.gave_up = false;
    book->wait.verdict = NIMBER_OK;
    stat(book->path, &book->seen);
    pthread_mutex_unlock(&book->file_lock);
    int taken;
    if (sigpending(&pending) == 0 && sigismember(&pending, SIGXFSZ)) sigwait(&too_large, &taken);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}

/* --- Opening -------------------------------------------------------------------------------- */

static bool read_header(nb_book *book, bool *is_blank) {
    sqlite3_stmt *row = first_row(book, "SELECT *, (SELECT count(*) FROM sqlite_master) "
                                        "FROM pragma_application_id, pragma_user_version");
    if (!row) return false;
    int application = sqlite3_column_int(row, 0), format = sqlite3_column_int(row, 1);
    *is_blank = application == 0 && format == 0 && sqlite3_column_int(row, 2) == 0;
    sqlite3_finalize(row);
    if (*is_blank) return true;
    if (application != APPLICATION_ID || format < 1) return is_no_book(book);
    return format <= NB_BOOK_FORMAT ||
           nb_book_fail(book, "has format %d, and this release of nimber knows only format %d",
                        format, NB_BOOK_FORMAT);
}

/* Another process may have come first. */
static bool create(nb_book *book, void *data) {
    (void)data;
    bool is_blank;
    return read_header(book, &is_blank) && (!is_blank || run(book, schema));
}

/* SQLite takes the files of these names for its own, and deletes them. Its own are empty, or begin
   with zeros or with their mark. */
static bool spares_neighbour(nb_book *book, const char *suffix, const char *mark) {
    char *name = sqlite3_mprintf("%s%s", sqlite3_db_filename(book->db, "main"), suffix);
    if (!name) return nb_book_fail(book, "cannot be opened: out of memory");
    char head[2] = {0};
    FILE *file = fopen(name, "rb");
    bool is_foreign = file && fread(head, 1, sizeof head, file) > 0 && head[0] != 0 &&
                      memcmp(head, mark, sizeof head) != 0;
    if (file) fclose(file);
    if (is_foreign) nb_book_fail(book, "cannot be opened: it needs the name of the file %s", name);
    sqlite3_free(name);
    return !is_foreign;
}

/* To SQLite, some names are no files: "", ":memory:" and those that start with "file:". */
static bool connect_to(nb_book *book, const char *path, bool creates) {
    if (!sqlite3_threadsafe())
        return nb_book_fail(book, "cannot be opened: this SQLite was built without threads");
    char *name = sqlite3_mprintf("%s%s", path[0] == '/' ? "" : "./", path);
    if (!name) return nb_book_fail(book, "cannot be opened: out of memory");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (creates ? SQLITE_OPEN_CREATE : 0);
    int code = sqlite3_open_v2(name, &book->db, flags, NULL);
    sqlite3_free(name);
    if (!book->db) return nb_book_fail(book, "cannot be opened: out of memory");
    if (code != SQLITE_OK) return nb_book_failed(book);
    if (!spares_neighbour(book, "-journal", "\xD9\xD5") ||
        !spares_neighbour(book, "-wal", "\x37\x7F"))
        return false;
    sqlite3_busy_handler(book->db, nb_book_on_busy, book);
    /* Books come from other people, and none has a reason to run SQL of its own. */
    sqlite3_db_config(book->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(book->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return run(book, "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON") &&
           nb_book_define_checksum(book);
}

/* What a crash leaves before the first transaction is a book with nothing in it. */
static bool stand_in_for_blank(nb_book *book) {
    return run(book, "ATTACH ':memory:' AS blank;"
                     "CREATE TABLE blank.games (id, rules, name);"
                     "CREATE TABLE blank.facts (game, topic, key_text, value_text, checksum, key, "
                     "value);"
                     "CREATE TABLE blank.failures (game, topic, key_text, kind, message, limits, "
                     "key)");
}

static bool open_file(nb_book *book, bool for_writing) {
    struct stat file = {0};
    /* SQLite would take a file of one byte for an empty database. */
    if (stat(book->path, &file) == 0 &&
        (!S_ISREG(file.st_mode) || (file.st_size > 0 && file.st_size < SMALLEST_PAGE)))
        return is_no_book(book);
    bool is_blank;
    if (!connect_to(book, book->path, for_writing) || !read_header(book, &is_blank)) return false;
    if (for_writing && sqlite3_db_readonly(book->db, "main"))
        return nb_book_fail(book, "cannot be written: it is read-only");
    if (is_blank) return for_writing ? nb_book_write(book, create, NULL) : stand_in_for_blank(book);
    stat(book->path, &book->seen);
    if (book->seen.st_size % SMALLEST_PAGE != 0 && book->seen.st_size == file.st_size)
        return nb_book_fail(book, "is damaged: it ends in the middle of a page");
    return file.st_size > CHECKED_ON_OPENING_BYTES || nb_book_check(book);
}

static void disconnect(nb_book *book) {
    for (int i = 0; i < NB_STATEMENTS; i++) {
        sqlite3_finalize(book->statements[i]);
        book->statements[i] = NULL;
    }
    sqlite3_close_v2(book->db);
    book->db = NULL;
    book->checked = false;
}

nb_book *nb_book_new(const char *path, nb_book_host host, double seconds) {
    nb_book *book = calloc(1, sizeof *book);
    nimber_context *context = nimber_context_new(NULL, NULL);
    char *copy = strdup(path);
    if (!book || !context || !copy) {
        free(book);
        free(copy);
        nimber_context_release(context);
        return NULL;
    }
    *book = (nb_book){.context = context, .references = 1, .path = copy, .opened_at = nimber_now()};
    book->host = host;
    book->wait.seconds = seconds;
    book->saver_seconds = INFINITY;
    book->batch = book->queue = book->key_text = book->value_text = (nimber_buffer){context};
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&book->file_lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    pthread_mutex_init(&book->queue_lock, NULL);
    pthread_cond_init(&book->wake, NULL);
    return book;
}

bool nb_book_open(nb_book *book, bool for_writing) {
    bool opened = open_file(book, for_writing);
    if (!opened) disconnect(book);
    return opened;
}

bool nb_book_close(nb_book *book) {
    nb_book_stop_writer(book);
    pthread_mutex_lock(&book->file_lock);
    bool flushed = !book->db || nb_book_last_flush(book);
    disconnect(book);
    pthread_mutex_unlock(&book->file_lock);
    return flushed;
}

static bool is_same_file(const nb_book *book, const char *path, struct stat *file) {
    return stat(path, file) == 0 && file->st_dev == book->seen.st_dev &&
           file->st_ino == book->seen.st_ino;
}

bool nb_book_is_file(nb_book *book, const char *path) {
    struct stat file;
    pthread_mutex_lock(&book->file_lock);
    bool same = is_same_file(book, path, &file);
    pthread_mutex_unlock(&book->file_lock);
    return same;
}

bool nb_book_is_current(nb_book *book) {
    struct stat now;
    pthread_mutex_lock(&book->file_lock);
    bool same = book->db && is_same_file(book, book->path, &now) &&
                now.st_size == book->seen.st_size &&
                memcmp(&now.CHANGED_AT, &book->seen.CHANGED_AT, sizeof now.CHANGED_AT) == 0;
    pthread_mutex_unlock(&book->file_lock);
    return same;
}

nb_book *nb_book_retain(nb_book *book) {
    book->references++;
    return book;
}

void nb_book_release(nb_book *book) {
    if (!book || --book->references > 0) return;
    nb_book_close(book);
    nimber_buffer_free(&book->batch);
    nimber_buffer_free(&book->queue);
    nimber_buffer_free(&book->key_text);
    nimber_buffer_free(&book->value_text);
    nimber_context_release(book->context);
    pthread_mutex_destroy(&book->file_lock);
    pthread_mutex_destroy(&book->queue_lock);
    pthread_cond_destroy(&book->wake);
    free(book->path);
    free(book);
}
