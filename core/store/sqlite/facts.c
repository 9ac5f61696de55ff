/* The rows of `games` and `facts`. No row is believed unless its checksum is right. */
#include "base/digest.h"
#include "nimber/state.h"
#include "store/sqlite/book.h"

enum { TEXT_BYTES = 1000, SHOWN_BYTES = 200 };

/* The fields that a checksum covers, after the game's rules, as statements select them. */
enum { TOPIC, KEY, VALUE, KEY_TEXT, VALUE_TEXT, FIELDS, CHECKSUM = FIELDS };

#define SELECT_FACTS                                                                               \
    "SELECT topic, key, value, key_text, value_text, checksum FROM facts "                         \
    "WHERE game = (SELECT id FROM games WHERE rules = ?1)"

static const char *const sources[NB_STATEMENTS] = {
    [NB_FIND_GAME] = "SELECT id FROM games WHERE rules = ?",
    [NB_ADD_GAME] = "INSERT INTO games (rules, name) VALUES (?, ?)",
    [NB_ADD_FACT] = ("INSERT OR IGNORE INTO facts (topic, key, value, key_text, value_text, "
                     "checksum, game) VALUES (?, ?, ?, ?, ?, ?, ?)"),
    [NB_FIND_FACT] = (SELECT_FACTS " AND topic = ?2 AND key = ?3"),
    [NB_FACTS_ON_TOPIC] = (SELECT_FACTS " AND topic = ?2"),
    [NB_ALL_FACTS] = (SELECT_FACTS " AND topic != '" NIMBER_MEMO_TOPIC "'")};

static int64_t checksum(nimber_bytes rules, const nimber_bytes *fields) {
    uint64_t digest = nb_digest_field(NB_DIGEST_START, rules);
    for (int i = 0; i < FIELDS; i++) digest = nb_digest_field(digest, fields[i]);
    return (int64_t)digest;
}

static void checksum_in_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    nimber_bytes fields[1 + FIELDS] = {0};
    for (int i = 0; i < count; i++) {
        fields[i].data = sqlite3_value_blob(arguments[i]);
        if (!fields[i].data && sqlite3_errcode(sqlite3_context_db_handle(call)) == SQLITE_NOMEM) {
            sqlite3_result_error_nomem(call);
            return;
        }
        fields[i].size = fields[i].data ? (size_t)sqlite3_value_bytes(arguments[i]) : 0;
    }
    sqlite3_result_int64(call, checksum(fields[0], fields + 1));
}

bool nb_book_define_checksum(nb_book *book) {
    return sqlite3_create_function(book->db, "nimber_checksum", 1 + FIELDS,
                                   SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, checksum_in_sql, NULL,
                                   NULL) == SQLITE_OK ||
           nb_book_failed(book);
}

/* Null on failure. A second use of a running statement would make the first skip or repeat rows. */
static sqlite3_stmt *statement(nb_book *book, nb_statement which) {
    sqlite3_stmt **kept = &book->statements[which];
    if (!*kept && book->db) sqlite3_prepare_v2(book->db, sources[which], -1, kept, NULL);
    bool is_ready = *kept ? !sqlite3_stmt_busy(*kept) ||
                                nb_book_fail(book, "cannot be read while it is being read")
                          : nb_book_failed(book);
    return is_ready ? *kept : NULL;
}

/* A parameter that could not be bound, or was given a null pointer, is NULL. Such a statement would
   succeed, and find or add nothing. */
static bool bind_text(sqlite3_stmt *target, int index, nimber_bytes text) {
    return sqlite3_bind_text64(target, index, text.size ? (const char *)text.data : "", text.size,
                               SQLITE_STATIC, SQLITE_UTF8) == SQLITE_OK;
}

static bool bind_blob(sqlite3_stmt *target, int index, nimber_bytes bytes) {
    return sqlite3_bind_blob64(target, index, bytes.size ? (const char *)bytes.data : "",
                               bytes.size, SQLITE_STATIC) == SQLITE_OK;
}

static int first_step(sqlite3_stmt *target, bool is_bound) {
    return is_bound ? sqlite3_step(target) : SQLITE_TOOBIG;
}

/* What was bound is only borrowed, and SQLite may look at it for as long as it stays bound. */
static bool finish(nb_book *book, sqlite3_stmt *running, int code) {
    bool done = code == SQLITE_DONE || code == SQLITE_ROW || nb_book_failed(book);
    sqlite3_reset(running);
    sqlite3_clear_bindings(running);
    return done;
}

static nimber_bytes bytes_of(const char *text) {
    return (nimber_bytes){(const uint8_t *)text, strlen(text)};
}

/* --- Reading -------------------------------------------------------------------------------- */

bool nb_book_column(nb_book *book, sqlite3_stmt *row, int column, nimber_bytes *bytes) {
    bytes->data = sqlite3_column_blob(row, column);
    if (!bytes->data && sqlite3_errcode(book->db) == SQLITE_NOMEM) return nb_book_failed(book);
    bytes->size = (size_t)sqlite3_column_bytes(row, column);
    return true;
}

static nimber_status take_row(nb_book *book, nimber_bytes rules, sqlite3_stmt *row,
                              nimber_record_taker take, void *taker) {
    const char *topic = (const char *)sqlite3_column_text(row, TOPIC);
    if (!topic && sqlite3_errcode(book->db) == SQLITE_NOMEM) {
        nb_book_failed(book);
        return NIMBER_STORAGE;
    }
    nimber_bytes fields[FIELDS] = {bytes_of(topic ? topic : "")};
    for (int i = KEY; i < FIELDS; i++)
        if (!nb_book_column(book, row, i, &fields[i])) return NIMBER_STORAGE;
    if (topic && checksum(rules, fields) == sqlite3_column_int64(row, CHECKSUM))
        return take(taker, &(nimber_record){topic, fields[KEY], fields[VALUE]});
    nb_book_fail(book, "is damaged: a fact about %.*s does not match its checksum",
                 (int)(rules.size < SHOWN_BYTES ? rules.size : SHOWN_BYTES), rules.data);
    return NIMBER_STORAGE;
}

static nimber_status read_rows(nb_book *book, nimber_bytes rules, const nimber_record *wanted,
                               nimber_record_taker take, void *taker) {
    sqlite3_stmt *rows = statement(book, wanted->key.data ? NB_FIND_FACT
                                         : wanted->topic  ? NB_FACTS_ON_TOPIC
                                                          : NB_ALL_FACTS);
    if (!rows) return NIMBER_STORAGE;
    bool is_bound = bind_text(rows, 1, rules) &&
                    (!wanted->topic || bind_text(rows, 2, bytes_of(wanted->topic))) &&
                    (!wanted->key.data || bind_blob(rows, 3, wanted->key));
    nimber_status status = NIMBER_OK;
    int code = first_step(rows, is_bound);
    while (code == SQLITE_ROW && (status = take_row(book, rules, rows, take, taker)) == NIMBER_OK)
        code = sqlite3_step(rows);
    return finish(book, rows, code) ? status : NIMBER_STORAGE;
}

nimber_status nb_book_read(nb_book *book, nimber_bytes rules, const nimber_record *wanted,
                           nimber_record_taker take, void *taker) {
    pthread_mutex_lock(&book->file_lock);
    nimber_status status = read_rows(book, rules, wanted, take, taker);
    pthread_mutex_unlock(&book->file_lock);
    return status;
}

/* --- Writing -------------------------------------------------------------------------------- */

bool nb_book_add_game(nb_book *book, nb_title title, int64_t *id) {
    sqlite3_stmt *find = statement(book, NB_FIND_GAME), *add = statement(book, NB_ADD_GAME);
    if (!find || !add) return false;
    int code = first_step(find, bind_text(find, 1, title.rules));
    if (code == SQLITE_ROW) *id = sqlite3_column_int64(find, 0);
    if (!finish(book, find, code)) return false;
    if (code == SQLITE_ROW) return true;
    bool is_bound = bind_text(add, 1, title.rules) && bind_text(add, 2, title.name);
    if (!finish(book, add, first_step(add, is_bound))) return false;
    *id = sqlite3_last_insert_rowid(book->db);
    return true;
}

static size_t character_size(const uint8_t *text, size_t size) {
    uint8_t lead = text[0];
    if (lead < 0x80) return 1;
    size_t length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (length == 0 || length > size) return 0;
    uint8_t least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < length; i++, least = 0x80, most = 0xBF)
        if (text[i] < least || text[i] > most) return 0;
    return length;
}

/* A state's strings may hold any bytes, but SQL's text is UTF-8: the rest become Lua's escapes. */
static nimber_bytes as_text(nimber_buffer *text, nimber_bytes state) {
    nb_buffer_reset(text);
    nimber_state_print(text, state, TEXT_BYTES);
    size_t end = text->size, at = 0, size;
    while (at < end && (size = character_size(text->data + at, end - at)) > 0) at += size;
    if (at == end) return nb_buffer_bytes(text);
    for (at = 0; at < end; at += size ? size : 1) {
        uint8_t character[4];
        size = character_size(text->data + at, end - at);
        memcpy(character, text->data + at, size);
        nimber_buffer_append(text, character, size);
        if (size == 0) nimber_buffer_print(text, "\\%03d", text->data[at]);
    }
    return (nimber_bytes){text->data + end, text->size - end};
}

typedef struct comparison {
    nb_book *book;
    nb_title title;
    const nimber_bytes *fields;
} comparison;

static nimber_status compare(void *data, const nimber_record *held) {
    const comparison *c = data;
    if (nb_bytes_equal(held->value, c->fields[VALUE])) return NIMBER_OK;
    nimber_buffer text = {c->book->context};
    nimber_state_print(&text, held->value, SHOWN_BYTES);
    nb_book_fail(c->book, "has %s as the \"%s\" of %.*s in %.*s, but the answer now is %.*s",
                 nimber_buffer_text(&text), held->topic, (int)c->fields[KEY_TEXT].size,
                 c->fields[KEY_TEXT].data, (int)c->title.name.size, c->title.name.data,
                 (int)c->fields[VALUE_TEXT].size, c->fields[VALUE_TEXT].data);
    nimber_buffer_free(&text);
    return NIMBER_STORAGE;
}

bool nb_book_add_fact(nb_book *book, nb_title title, int64_t id, const nimber_record *record) {
    nimber_bytes fields[FIELDS] = {bytes_of(record->topic), record->key, record->value,
                                   as_text(&book->key_text, record->key),
                                   as_text(&book->value_text, record->value)};
    if (book->key_text.status != NIMBER_OK || book->value_text.status != NIMBER_OK) return false;
    sqlite3_stmt *add = statement(book, NB_ADD_FACT);
    if (!add) return false;
    sqlite3_bind_int64(add, 1 + CHECKSUM, checksum(title.rules, fields));
    sqlite3_bind_int64(add, 2 + CHECKSUM, id);
    bool is_bound = true;
    for (int i = 0; i < FIELDS && is_bound; i++)
        is_bound = (i == KEY || i == VALUE ? bind_blob : bind_text)(add, 1 + i, fields[i]);
    if (!finish(book, add, first_step(add, is_bound))) return false;
    return sqlite3_changes(book->db) > 0 ||
           read_rows(book, title.rules, record, compare, &(comparison){book, title, fields}) ==
               NIMBER_OK;
}
