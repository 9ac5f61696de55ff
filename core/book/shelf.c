/* One game's part of a book, as the store that the engine uses. */
#include <stdlib.h>

#include "book/book.h"

typedef struct shelf {
    nb_book *book;
    nb_title title;
    uint8_t text[]; /* behind the title */
} shelf;

static nimber_status status_of(bool done) {
    return done ? NIMBER_OK : NIMBER_STORAGE;
}

static nimber_status save(void *data, const nimber_record *record) {
    const shelf *self = data;
    return status_of(nb_book_save(self->book, self->title, record));
}

/* A game that was cleared, or made anew, may have left records that still wait in the queue. */
static nimber_status load(void *data, const char *topic, nimber_record_taker take, void *taker) {
    const shelf *self = data;
    NB_TRY(status_of(nb_book_settle(self->book)));
    return nb_book_read(self->book, self->title.rules, &(nimber_record){topic}, take, taker);
}

static nimber_status settle(void *data) {
    return status_of(nb_book_settle(((shelf *)data)->book));
}

static void explain(void *data, char *text, size_t size) {
    nb_book_explain(((shelf *)data)->book, text, size);
}

static void release(void *data) {
    nb_book_release(((shelf *)data)->book);
    free(data);
}

bool nb_book_shelf(nb_book *book, nb_title title, nimber_store *store) {
    shelf *self = malloc(sizeof *self + title.rules.size + title.name.size);
    if (!self) return nb_book_fail(book, "cannot be used: out of memory");
    uint8_t *name = self->text + title.rules.size;
    memcpy(self->text, title.rules.data, title.rules.size);
    memcpy(name, title.name.data, title.name.size);
    self->book = nb_book_retain(book);
    self->title = (nb_title){{self->text, title.rules.size}, {name, title.name.size}};
    *store = (nimber_store){self, save, load, settle, explain, release};
    return true;
}
