/* An allocator that checks the sizes it is told, and fails when it is asked to. */
#ifndef NIMBER_TESTS_LEDGER_H
#define NIMBER_TESTS_LEDGER_H

#include <stddef.h>
#include <stdlib.h>

#include "check.h"

typedef struct ledger {
    size_t bytes, requests;
    size_t fail_at;     /* the request that fails, counted from 1; 0 for none */
    bool keeps_failing; /* so do all after it */
} ledger;

static inline void *ledger_allocate(void *data, void *block, size_t old_size, size_t new_size) {
    ledger *book = data;
    max_align_t *head = block ? (max_align_t *)block - 1 : NULL;
    CHECK_EQUAL(old_size, head ? *(size_t *)head : 0);
    if (new_size == 0) {
        book->bytes -= old_size;
        free(head);
        return NULL;
    }
    book->requests++;
    if (book->requests == book->fail_at) return NULL;
    if (book->keeps_failing && book->fail_at > 0 && book->requests > book->fail_at) return NULL;
    head = realloc(head, sizeof *head + new_size);
    if (!head) abort();
    *(size_t *)head = new_size;
    book->bytes += new_size - old_size;
    return head + 1;
}

#endif
