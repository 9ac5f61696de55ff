#include "base/buffer.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 64 };

/* The capacity always exceeds the size, which leaves room for a text's zero byte. */
bool nimber_buffer_grow(nimber_buffer *buffer, size_t more) {
    if (buffer->status == NIMBER_OK && !buffer->context) buffer->status = NIMBER_ARGUMENT;
    if (buffer->status != NIMBER_OK) return false;
    size_t needed = more < SIZE_MAX / 4 - buffer->size ? buffer->size + more + 1 : SIZE_MAX;
    size_t extra = buffer->capacity < FIRST_CAPACITY ? FIRST_CAPACITY : buffer->capacity;
    /* Near the limit, doubling would refuse a job that fits. */
    size_t left = nb_memory_left(buffer->context);
    size_t capacity = buffer->capacity + (extra <= left ? extra : left / 2);
    if (capacity < needed) capacity = needed;
    uint8_t *data = nimber_resize(buffer->context, buffer->data, buffer->capacity, capacity);
    if (!data) {
        buffer->status = NIMBER_LIMIT;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void nimber_buffer_append(nimber_buffer *buffer, const void *data, size_t size) {
    if (buffer && !data && size > 0) buffer->status = NIMBER_ARGUMENT;
    uint8_t *end = nb_buffer_extend(buffer, size);
    if (end && data) memcpy(end, data, size);
}

void nimber_buffer_print(nimber_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = nb_buffer_extend(buffer, size < 0 ? SIZE_MAX : (size_t)size);
    if (!end) return;
    va_start(arguments, format);
    vsnprintf(end, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

nimber_bytes nimber_buffer_bytes(const nimber_buffer *buffer) {
    return buffer && buffer->status == NIMBER_OK ? nb_buffer_bytes(buffer) : (nimber_bytes){0};
}

const char *nimber_buffer_text(nimber_buffer *buffer) {
    char *end = nb_buffer_extend(buffer, 0);
    if (!end) return "...";
    *end = '\0';
    return (const char *)buffer->data;
}

void nimber_buffer_free(nimber_buffer *buffer) {
    if (!buffer) return;
    nimber_free(buffer->context, buffer->data, buffer->capacity);
    *buffer = (nimber_buffer){.context = buffer->context};
}
