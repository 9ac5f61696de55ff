/* Waiting for another process's lock. Only the host's thread waits for long, and it asks the host
   whether to go on. A search never waits to save: its facts stay pending. */
#include <stdio.h>
#include <time.h>

#include "base/query.h"
#include "store/sqlite/book.h"

/* Every wait may take this long, so that a short time limit survives another's ordinary write. */
#define BRIEF_SECONDS 0.1
#define MOST_SECONDS 600.0
enum { NAP_MILLISECONDS = 10 };

/* SQLite passes over some locks that it cannot get, so a verdict stands until it is reported. */
static bool goes_on(nb_book *book, double waited) {
    nb_wait *wait = &book->wait;
    if (wait->is_brief) return wait->brief_seconds < BRIEF_SECONDS;
    if (waited < BRIEF_SECONDS || wait->verdict != NIMBER_OK) return wait->verdict == NIMBER_OK;
    const char *reason = "";
    if (book->host.check) wait->verdict = book->host.check(book->host.data, waited, &reason);
    if (wait->is_flush && wait->verdict == NIMBER_LIMIT) wait->verdict = NIMBER_OK;
    snprintf(wait->reason, sizeof wait->reason, "%s", reason);
    if (wait->verdict == NIMBER_OK && waited > wait->seconds) {
        wait->verdict = NIMBER_LIMIT;
        snprintf(wait->reason, sizeof wait->reason, "time limit of %g seconds reached",
                 wait->seconds);
    }
    return wait->verdict == NIMBER_OK && waited < MOST_SECONDS;
}

int nb_book_on_busy(void *data, int tries) {
    nb_book *book = data;
    double now = nimber_now();
    if (tries == 0) book->wait.since = now;
    if (!goes_on(book, now - book->wait.since)) return 0;
    long milliseconds = tries < NAP_MILLISECONDS ? tries + 1 : NAP_MILLISECONDS;
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
    book->wait.brief_seconds += nimber_now() - now;
    return 1;
}

bool nb_book_locked_out(nb_book *book) {
    nb_wait *wait = &book->wait;
    nimber_status verdict = wait->verdict;
    wait->verdict = NIMBER_OK;
    wait->was_locked = true;
    if (wait->is_brief) return false;
    wait->gave_up = true;
    if (verdict == NIMBER_OK)
        return nb_book_fail(book, "has been locked by another process for too long");
    char text[NIMBER_MESSAGE_SIZE];
    snprintf(text, sizeof text, "%s while another process had the book %s locked", wait->reason,
             book->path);
    if (verdict == NIMBER_LIMIT)
        nb_fail_limit(book->context, NIMBER_LIMIT_SECONDS, "%s", text);
    else
        nb_fail(book->context, verdict, "%s", text);
    return false;
}
