/* One game's part of a book, as the store that the engine uses. */
#include <stdlib.h>

#include "store/sqlite/book.h"

typedef struct game_store {
    nb_book *book;
    nb_title title;
    pthread_t thread; /* on which its game was last queried */
    uint8_t text[];   /* behind the title */
} game_store;

static nimber_status status_of(bool done) {
    return done ? NIMBER_OK : NIMBER_STORAGE;
}

static nimber_status save(void *data, const nimber_record *record) {
    const game_store *self = data;
    const nb_book_host *host = &self->book->host;
    if (pthread_equal(self->thread, pthread_self()) && host->data)
        self->book->saver_seconds = host->query_seconds(host->data);
    return status_of(nb_book_save(self->book, self->title, record));
}

/* A game that was cleared, or made anew, may have left records that still wait in the queue. */
static nimber_status load(void *data, const char *topic, nimber_record_taker take, void *taker) {
    const game_store *self = data;
    NB_TRY(status_of(nb_book_catch_up(self->book)));
    nimber_status status =
        nb_book_read(self->book, self->title.rules, &(nimber_record){topic}, take, taker);
    return status == NIMBER_STORAGE ? nb_book_explain(self->book, NULL, 0) : status;
}

static nimber_status settle(void *data) {
    game_store *self = data;
    self->thread = pthread_self();
    return status_of(nb_book_settle(self->book));
}

static void explain(void *data, char *text, size_t size) {
    nb_book_explain(((game_store *)data)->book, text, size);
}

static void release(void *data) {
    nb_book_release(((game_store *)data)->book);
    free(data);
}

bool nb_book_store(nb_book *book, nb_title title, nimber_store *store) {
    game_store *self = malloc(sizeof *self + title.rules.size + title.name.size);
    if (!self) return nb_book_fail(book, "cannot be used: out of memory");
    uint8_t *name = self->text + title.rules.size;
    memcpy(self->text, title.rules.data, title.rules.size);
    memcpy(name, title.name.data, title.name.size);
    self->book = nb_book_retain(book);
    self->thread = pthread_self();
    self->title = (nb_title){{self->text, title.rules.size}, {name, title.name.size}};
    *store = (nimber_store){self, save, load, settle, explain, release};
    return true;
}
