#include "base/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *system_allocator(void *data, void *block, size_t old_size, size_t new_size) {
    (void)data;
    (void)old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

nimber_context *nimber_context_new(nimber_allocator allocator, void *data) {
    if (!allocator) allocator = system_allocator;
    nimber_context *context = allocator(data, NULL, 0, sizeof *context);
    if (!context) return NULL;
    *context = (nimber_context){.allocator = allocator, .allocator_data = data, .budget = SIZE_MAX};
    if (nb_mutex_init(&context->lock)) return context;
    allocator(data, context, sizeof *context, 0);
    return NULL;
}

static void destroy_if_unused(nimber_context *context) {
    if (!context->released || context->bytes > 0) return;
    nb_mutex_destroy(&context->lock);
    context->allocator(context->allocator_data, context, sizeof *context, 0);
}

void nimber_context_release(nimber_context *context) {
    if (!context) return;
    context->released = true;
    destroy_if_unused(context);
}

void nb_limits_inherit(nimber_limits *limits, const nimber_limits *fallback) {
    if (!(limits->seconds > 0)) limits->seconds = fallback->seconds;
    if (!limits->memory) limits->memory = fallback->memory;
    if (!limits->positions) limits->positions = fallback->positions;
    if (!limits->depth) limits->depth = fallback->depth;
    if (!limits->threads) limits->threads = fallback->threads;
    limits->no_shortcuts |= fallback->no_shortcuts;
    if (!limits->progress) {
        limits->progress = fallback->progress;
        limits->progress_data = fallback->progress_data;
    }
}

void nimber_context_set_limits(nimber_context *context, const nimber_limits *limits) {
    if (!context) return;
    context->limits = limits ? *limits : (nimber_limits){0};
    nb_limits_inherit(&context->limits, &context->fallbacks);
}

void nimber_context_set_interrupt(nimber_context *context, bool (*interrupted)(void *data),
                                  void *data) {
    if (!context) return;
    context->interrupted = interrupted;
    context->interrupt_data = data;
}

void nimber_cancel(nimber_context *context) {
    if (context) context->cancelled = true;
}

size_t nimber_context_bytes(const nimber_context *context) {
    return context ? context->bytes : 0;
}

const char *nimber_message(const nimber_context *context) {
    return context ? context->message : "the context is null";
}

nimber_limit nimber_limit_reached(const nimber_context *context) {
    return context ? context->limit : NIMBER_LIMIT_NONE;
}

nimber_limit nb_limit_of(nimber_context *context, nimber_status status) {
    if (status != NIMBER_LIMIT) return NIMBER_LIMIT_NONE;
    nb_lock(&context->lock);
    nimber_limit limit = context->limit;
    nb_unlock(&context->lock);
    return limit;
}

bool nb_is_too_large(nimber_context *context, nimber_status status) {
    nimber_limit limit = nb_limit_of(context, status);
    return limit == NIMBER_LIMIT_SIZE || limit == NIMBER_LIMIT_MEMORY ||
           limit == NIMBER_LIMIT_DEPTH;
}

const char *nimber_version(void) {
    return NIMBER_VERSION;
}

const char *nimber_status_name(nimber_status status) {
    static const char *const names[] = {"ok",      "argument", "state",     "rule",
                                        "cycle",   "limit",    "cancelled", "unsupported",
                                        "storage", "paused",   "declined"};
    return (unsigned)status <= NIMBER_DECLINED ? names[status] : "unknown";
}

nimber_status nb_fail_with(nimber_context *context, nimber_status status, nimber_limit limit,
                           const char *format, va_list arguments) {
    char message[NIMBER_MESSAGE_SIZE];
    nb_lock(&context->lock);
    if (vsnprintf(message, sizeof message, format, arguments) >= (int)sizeof message)
        memcpy(message + sizeof message - sizeof "...", "...", sizeof "...");
    memcpy(context->message, message, strlen(message) + 1);
    context->status = status;
    context->limit = limit;
    nb_unlock(&context->lock);
    return status;
}

nimber_status nb_fail(nimber_context *context, nimber_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    nb_fail_with(context, status, NIMBER_LIMIT_NONE, format, arguments);
    va_end(arguments);
    return status;
}

nimber_status nb_fail_limit(nimber_context *context, nimber_limit limit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    nb_fail_with(context, NIMBER_LIMIT, limit, format, arguments);
    va_end(arguments);
    return NIMBER_LIMIT;
}

nimber_status nimber_report(nimber_context *context, nimber_status status, nimber_limit limit,
                            const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    nb_fail_with(context, status, limit, format, arguments);
    va_end(arguments);
    return status;
}

typedef struct size_text {
    char text[32];
} size_text;

static size_text in_units(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++) bytes /= 1024;
    size_text size;
    snprintf(size.text, sizeof size.text, "%.*g %s", bytes < 999 ? 3 : 4, bytes, units[unit]);
    return size;
}

size_t nb_memory_left(const nimber_context *context) {
    size_t bytes = context->bytes;
    return bytes < context->budget ? context->budget - bytes : 0;
}

nimber_status nb_require_memory(nimber_context *context, double bytes, const char *what) {
    if (bytes <= (double)nb_memory_left(context)) return NIMBER_OK;
    return nb_fail_limit(context, NIMBER_LIMIT_MEMORY,
                         "%s needs about %s of memory, but the limit is %s and %s is in use", what,
                         in_units(bytes).text, in_units((double)context->budget).text,
                         in_units((double)context->bytes).text);
}

nimber_status nb_fail_memory(nimber_context *context, const char *reason) {
    return nb_fail_limit(context, NIMBER_LIMIT_MEMORY,
                         "memory limit of %s reached: %s; raise the limit, or clear games that are "
                         "no longer needed",
                         in_units((double)context->budget).text, reason);
}

void *nimber_try_resize(nimber_context *context, void *block, size_t old_size, size_t new_size) {
    /* The allocator reads a size of 0 as "free". */
    if (new_size == 0) new_size = 1;
    if (block && old_size == 0) old_size = 1;

    nb_lock(&context->lock);
    bool allowed = new_size <= old_size || new_size - old_size <= nb_memory_left(context);
    void *resized = NULL;
    if (allowed && new_size <= PTRDIFF_MAX)
        resized = context->allocator(context->allocator_data, block, old_size, new_size);
    if (resized) context->bytes += new_size - old_size;
    nb_unlock(&context->lock);
    return resized;
}

void *nimber_resize(nimber_context *context, void *block, size_t old_size, size_t new_size) {
    void *resized = nimber_try_resize(context, block, old_size, new_size);
    if (resized) return resized;
    if (new_size > old_size && new_size - old_size > nb_memory_left(context))
        nb_fail_limit(context, NIMBER_LIMIT_MEMORY,
                      "memory limit of %s reached: %s is in use and %s more is needed; raise the "
                      "limit, or clear games that are no longer needed",
                      in_units((double)context->budget).text, in_units((double)context->bytes).text,
                      in_units((double)(new_size - old_size)).text);
    else
        nb_fail_limit(context, NIMBER_LIMIT_MEMORY, "out of memory: could not allocate %s",
                      in_units((double)new_size).text);
    return NULL;
}

void *nb_allocate(nimber_context *context, size_t size) {
    return nimber_resize(context, NULL, 0, size);
}

void *nb_allocate_zeroed(nimber_context *context, size_t count, size_t size) {
    size_t total = size > 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size;
    void *block = nb_allocate(context, total);
    return block ? memset(block, 0, total) : NULL;
}

void nimber_free(nimber_context *context, void *block, size_t size) {
    if (!block) return;
    if (size == 0) size = 1;
    nb_lock(&context->lock);
    /* A host's allocator might copy a block to shrink it. */
    if (context->is_in_short_step && size >= NB_PIECE_BYTES &&
        context->allocator == system_allocator) {
        *(nb_waiting_block *)block = (nb_waiting_block){context->waiting, size};
        context->waiting = block;
    } else {
        context->allocator(context->allocator_data, block, size, 0);
    }
    context->bytes -= size;
    nb_unlock(&context->lock);
    destroy_if_unused(context);
}

nimber_status nimber_latest_failure(const nimber_context *context) {
    return context->status;
}

int64_t nimber_new_serial(nimber_context *context) {
    return (int64_t)++context->last_game_id;
}
