/* Records on their way to the file. Saving one only copies it; they are written in batches, each
   one transaction. A batch that could not be written is kept, and tried again with the next. */
#include <signal.h>
#include <time.h>

#include "base/query.h"
#include "store/sqlite/book.h"

/* Callers may be kept waiting for the disk this long at first, and then this share of the time. */
#define FIRST_WAIT_SECONDS 0.1
#define WAITING_SHARE 0.02

/* However short a query's time limit, what it found may wait this long for a lock. */
#define LEAST_FLUSH_SECONDS 1.0

enum { MOST_QUEUED_BYTES = 1 << 22, MOST_BACKLOG_BYTES = 1 << 26, WRITER_SECONDS = 1 };

/* A record is five fields, each after its size. Empty rules mean those of the record before. */
enum { RULES, NAME, TOPIC, KEY, VALUE, FIELDS };

static nimber_bytes take_field(nimber_bytes *rest) {
    nimber_bytes field = {rest->data + sizeof field.size};
    memcpy(&field.size, rest->data, sizeof field.size);
    rest->data = field.data + field.size;
    rest->size -= sizeof field.size + field.size;
    return field;
}

static bool write_batch(nb_book *book, void *data) {
    (void)data;
    nb_title title = {0};
    int64_t id = 0;
    for (nimber_bytes rest = nb_buffer_bytes(&book->batch); rest.size > 0;) {
        nimber_bytes fields[FIELDS];
        for (int i = 0; i < FIELDS; i++) fields[i] = take_field(&rest);
        if (fields[RULES].size > 0) {
            title = (nb_title){fields[RULES], fields[NAME]};
            if (!nb_book_add_game(book, title, &id)) return false;
        }
        nimber_record record = {(const char *)fields[TOPIC].data, fields[KEY], fields[VALUE]};
        if (!nb_book_add_fact(book, title, id, &record)) return false;
    }
    return true;
}

static bool take_queue(nb_book *book) {
    pthread_mutex_lock(&book->queue_lock);
    book->batch.status = NIMBER_OK;
    nimber_buffer_append(&book->batch, book->queue.data, book->queue.size);
    bool taken = book->batch.status == NIMBER_OK;
    if (taken) book->queue.size = 0;
    pthread_mutex_unlock(&book->queue_lock);
    return taken;
}

/* A brief flush that meets a lock has not failed: the batch waits for the next. */
static bool flush(nb_book *book, bool is_brief) {
    pthread_mutex_lock(&book->file_lock);
    nb_wait *wait = &book->wait;
    double seconds = wait->seconds, allowed = book->saver_seconds;
    if (allowed < LEAST_FLUSH_SECONDS) allowed = LEAST_FLUSH_SECONDS;
    if (allowed < seconds) wait->seconds = allowed;
    wait->is_brief = is_brief;
    wait->is_flush = true;
    wait->brief_seconds = 0;
    wait->was_locked = false;
    bool written =
        take_queue(book) && (book->batch.size == 0 || nb_book_write(book, write_batch, NULL));
    if (written) book->batch.size = 0;
    wait->seconds = seconds;
    wait->is_brief = wait->is_flush = false;
    pthread_mutex_lock(&book->queue_lock);
    book->failing = !written && !wait->was_locked;
    book->backlog = book->batch.size;
    bool done = is_brief ? !book->failing : written;
    pthread_mutex_unlock(&book->queue_lock);
    pthread_mutex_unlock(&book->file_lock);
    return done;
}

bool nb_book_flush(nb_book *book) {
    return flush(book, false);
}

bool nb_book_last_flush(nb_book *book) {
    pthread_mutex_lock(&book->file_lock);
    const nb_book_host *host = &book->host;
    bool done = flush(book, book->wait.gave_up || !host->data || host->was_cancelled(host->data));
    /* No flush follows this one, so a lock is a failure. A wait that gave up has left its reason.
     */
    if (done && book->batch.size > 0)
        done = !book->wait.gave_up && nb_book_fail(book, "is locked by another process");
    pthread_mutex_unlock(&book->file_lock);
    return done;
}

bool nb_book_settle(nb_book *book) {
    double now = nimber_now();
    pthread_mutex_lock(&book->queue_lock);
    double allowed = FIRST_WAIT_SECONDS + WAITING_SHARE * (now - book->opened_at);
    bool flushes = book->failing || book->seconds_waited < allowed;
    pthread_mutex_unlock(&book->queue_lock);
    if (!flushes) return true;
    bool done = flush(book, true);
    pthread_mutex_lock(&book->queue_lock);
    book->seconds_waited += nimber_now() - now;
    pthread_mutex_unlock(&book->queue_lock);
    return done;
}

/* A game that is made anew should find what the last one saved. A program that makes thousands
   cannot wait for the disk each time, and only searches a little more. */
bool nb_book_catch_up(nb_book *book) {
    enum { SURE_LOADS = 100 };
    return book->loads++ < SURE_LOADS ? flush(book, true) : nb_book_settle(book);
}

static void *keep_writing(void *data) {
    nb_book *book = data;
    pthread_mutex_lock(&book->queue_lock);
    while (!book->closing) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += WRITER_SECONDS;
        pthread_cond_timedwait(&book->wake, &book->queue_lock, &until);
        if (book->closing || (book->queue.size == 0 && (book->backlog == 0 || book->failing)))
            continue;
        pthread_mutex_unlock(&book->queue_lock);
        flush(book, true);
        pthread_mutex_lock(&book->queue_lock);
    }
    pthread_mutex_unlock(&book->queue_lock);
    return NULL;
}

/* Signals are for the host's own threads. */
static void start_writer(nb_book *book) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    book->has_writer = pthread_create(&book->writer, NULL, keep_writing, book) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void nb_book_stop_writer(nb_book *book) {
    pthread_mutex_lock(&book->queue_lock);
    bool had_writer = book->has_writer;
    book->closing = true;
    book->has_writer = false;
    pthread_cond_signal(&book->wake);
    pthread_mutex_unlock(&book->queue_lock);
    if (had_writer) pthread_join(book->writer, NULL);
}

static bool follows_same_game(const nb_book *book, nimber_bytes rules) {
    if (book->queue.size == 0) return false;
    nimber_bytes rest = {book->queue.data + book->last_game_at, book->queue.size};
    return nb_bytes_equal(take_field(&rest), rules);
}

static bool enqueue(nb_book *book, nb_title title, const nimber_record *record) {
    if (book->closing) return nb_book_fail(book, "is closed");
    nimber_buffer *queue = &book->queue;
    size_t start = queue->size;
    if (follows_same_game(book, title.rules)) title = (nb_title){0};
    nimber_bytes topic = {(const uint8_t *)record->topic, strlen(record->topic) + 1};
    nimber_bytes fields[FIELDS] = {title.rules, title.name, topic, record->key, record->value};
    for (int i = 0; i < FIELDS; i++) {
        nimber_buffer_append(queue, &fields[i].size, sizeof fields[i].size);
        nimber_buffer_append(queue, fields[i].data, fields[i].size);
    }
    bool fits = queue->status == NIMBER_OK;
    if (!fits) queue->size = start;
    if (fits && title.rules.size > 0) book->last_game_at = start;
    if (fits) book->loss_is_known = false;
    queue->status = NIMBER_OK;
    return fits;
}

bool nb_book_save(nb_book *book, nb_title title, const nimber_record *record) {
    pthread_mutex_lock(&book->queue_lock);
    /* While another process keeps the lock, memory must not fill with what only saves time. */
    bool is_dropped =
        book->backlog > MOST_BACKLOG_BYTES && strcmp(record->topic, NIMBER_MEMO_TOPIC) == 0;
    bool queued = is_dropped || enqueue(book, title, record);
    if (queued && !book->has_writer) start_writer(book);
    bool is_urgent = book->failing || !book->has_writer || book->queue.size > MOST_QUEUED_BYTES;
    pthread_mutex_unlock(&book->queue_lock);
    return queued && (!is_urgent || flush(book, true));
}
