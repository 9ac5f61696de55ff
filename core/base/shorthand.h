/* Macros and inline functions over the public interface. The binding shares them with the core. */
#ifndef NB_SHORTHAND_H
#define NB_SHORTHAND_H

#include "nimber/host.h"

/* Returns from the calling function unless the status is NIMBER_OK. */
#define NB_TRY(expression)                                                                         \
    do {                                                                                           \
        nimber_status tried_ = (expression);                                                       \
        if (tried_ != NIMBER_OK) return tried_;                                                    \
    } while (0)

/* Opens a public function. Without a context there is nowhere to leave a message. */
#define NB_REQUIRE(context, pointer)                                                               \
    do {                                                                                           \
        nimber_context *required_ = (context);                                                     \
        if (required_ && !(pointer))                                                               \
            nimber_report(required_, NIMBER_ARGUMENT, NIMBER_LIMIT_NONE, #pointer " is null");     \
        if (!required_ || !(pointer)) return NIMBER_ARGUMENT;                                      \
    } while (0)

/* Makes the buffer `more` bytes longer and returns where those start, or null on failure. */
static inline void *nb_buffer_extend(nimber_buffer *buffer, size_t more) {
    if (!buffer) return NULL;
    bool fits = buffer->status == NIMBER_OK && more < buffer->capacity - buffer->size;
    if (!fits && !nimber_buffer_grow(buffer, more)) return NULL;
    buffer->size += more;
    return buffer->data + buffer->size - more;
}

/* Empties the buffer and forgets a failure, but keeps its memory. */
static inline void nb_buffer_reset(nimber_buffer *buffer) {
    buffer->size = 0;
    buffer->status = NIMBER_OK;
}

static inline nimber_bytes nb_buffer_bytes(const nimber_buffer *buffer) {
    return (nimber_bytes){buffer->data, buffer->size};
}

/* A buffer used as an array. */
#define NB_ITEMS(type, buffer) ((type *)(void *)(buffer).data)
#define NB_COUNT(type, buffer) ((buffer).size / sizeof(type))

#endif
