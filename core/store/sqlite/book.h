/* A book: the records of many games in one SQLite file, in the format of docs/reference/formats.md.
   This folder alone needs SQLite, and is built into a module of its own.

   Any thread may use a book. A function that returns false has left the reason in the book. */
#ifndef NB_BOOK_H
#define NB_BOOK_H

#include <sqlite3.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "nimber/store.h"
#include "store/waiting.h"

#define NB_BOOK_FORMAT 1

typedef enum nb_statement {
    NB_FIND_GAME,
    NB_ADD_GAME,
    NB_ADD_FACT,
    NB_FIND_FACT,
    NB_FACTS_ON_TOPIC,
    NB_ALL_FACTS,
    NB_STATEMENTS
} nb_statement;

/* How the thread that holds file_lock waits for another process. */
typedef struct nb_wait {
    double seconds; /* the most that one wait may take, whatever the host says */
    double since;
    bool is_brief;
    bool is_flush;         /* the saver's time limit holds, and not the host's present one */
    double brief_seconds;  /* spent so far */
    nimber_status verdict; /* why it must stop, until that has been reported */
    char reason[100];
    bool was_locked; /* a lock was not got */
    bool gave_up;    /* that was reported, and nothing has been written since */
} nb_wait;

typedef struct nb_book {
    nimber_context *context; /* of its buffers; its message is that of the latest failure */
    atomic_size_t references;
    char *path;

    pthread_mutex_t file_lock; /* recursive, and taken before queue_lock; over this group */
    sqlite3 *db;               /* null once the book is closed */
    sqlite3_stmt *statements[NB_STATEMENTS];
    bool checked;        /* the structure of the whole file has been found sound */
    struct stat seen;    /* the file as this book last left it */
    nimber_buffer batch; /* taken from the queue, and not yet in the file */
    nimber_buffer key_text, value_text;
    nb_book_host host; /* may be all zeros */
    nb_wait wait;

    pthread_mutex_t queue_lock; /* over this group */
    pthread_cond_t wake;
    nimber_buffer queue;
    size_t last_game_at; /* where the queue names the game of its last record */
    size_t backlog;      /* the bytes that the latest flush could not write */
    bool has_writer, closing, failing;
    pthread_t writer;
    double opened_at, seconds_waited;
    atomic_size_t loads;

    _Atomic double saver_seconds; /* the time limit of the latest query that saved a record */

    atomic_bool loss_is_known; /* the host sets it, and each new record clears it */
    struct nb_book *next;      /* for a list of the host's */
} nb_book;

/* Whose records they are. Only `rules` identifies the game. */
typedef struct nb_title {
    nimber_bytes rules, name;
} nb_title;

/* --- file.c --------------------------------------------------------------------------------- */

/* Gives one reference to a book that is not open yet, or null when out of memory. No wait for a
   lock takes longer than `seconds`, which may be infinite. */
nb_book *nb_book_new(const char *path, nb_book_host host, double seconds);

/* A book that is opened for writing is made if there is no file, or an empty one. */
bool nb_book_open(nb_book *book, bool for_writing);

/* Writes what waits in the queue. Afterwards the book fails at everything else. */
bool nb_book_close(nb_book *book);

nb_book *nb_book_retain(nb_book *book);
void nb_book_release(nb_book *book);

/* Whether the path leads to the book's own file. */
bool nb_book_is_file(nb_book *book, const char *path);

/* Whether the book is open, and nothing else has touched the file since it did. */
bool nb_book_is_current(nb_book *book);

/* Looks through the structure of the whole file. */
bool nb_book_check(nb_book *book);

/* Runs `work` as one transaction, which changes nothing unless it returns true. */
bool nb_book_write(nb_book *book, bool (*work)(nb_book *book, void *data), void *data);

/* These leave a reason and return false. The first takes it from SQLite. */
bool nb_book_failed(nb_book *book);
bool nb_book_fail(nb_book *book, const char *format, ...) NIMBER_PRINTF(2, 3);

/* Gives the latest reason. Its status is NIMBER_STORAGE, unless a wait was stopped. */
nimber_status nb_book_explain(nb_book *book, char *text, size_t size);

/* --- facts.c -------------------------------------------------------------------------------- */

/* Lets SQL compute nimber_checksum(rules, topic, key, value, key_text, value_text). */
bool nb_book_define_checksum(nb_book *book);

/* A column of the current row. SQLite gives a null pointer both for no bytes and for no memory. */
bool nb_book_column(nb_book *book, sqlite3_stmt *row, int column, nimber_bytes *bytes);

/* Inside a transaction. Fails if the book has another value for the record's topic and key. */
bool nb_book_add_game(nb_book *book, nb_title title, int64_t *id);
bool nb_book_add_fact(nb_book *book, nb_title title, int64_t id, const nimber_record *record);

/* Gives `take` the game's records that have the topic and key of `wanted`; the key, or both, may
   be null, which leaves out NIMBER_MEMO_TOPIC. A failure of `take` ends the reading and is
   returned. */
nimber_status nb_book_read(nb_book *book, nimber_bytes rules, const nimber_record *wanted,
                           nimber_record_taker take, void *taker);

/* --- queue.c -------------------------------------------------------------------------------- */

/* The record reaches the file within about a second, on a thread of the book's own. */
bool nb_book_save(nb_book *book, nb_title title, const nimber_record *record);

/* On the host's thread. It waits for the lock no longer than the latest saver's time limit. */
bool nb_book_flush(nb_book *book);

/* The same, but a host that has given up a wait or was cancelled is not made to wait again. */
bool nb_book_last_flush(nb_book *book);

/* Flushes, unless another process keeps the lock, or flushing has lately taken more than a small
   share of the time. */
bool nb_book_settle(nb_book *book);

/* The same before a game loads, except that the first few times flush however slow the disk is. */
bool nb_book_catch_up(nb_book *book);

void nb_book_stop_writer(nb_book *book);

/* --- waiting.c ------------------------------------------------------------------------------ */

/* SQLite's busy handler, and what to say once that has given up. The second returns false. */
int nb_book_on_busy(void *data, int tries);
bool nb_book_locked_out(nb_book *book);

/* --- game_store.c --------------------------------------------------------------------------- */

/* Fills in a store for one game. It holds a reference to the book. */
bool nb_book_store(nb_book *book, nb_title title, nimber_store *store);

#endif
