/* Statuses, limits, and the context that owns the memory of a set of games. */
#ifndef NIMBER_CONTEXT_H
#define NIMBER_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NIMBER_VERSION "0.1.0"

#ifdef __cplusplus
#define NIMBER_LINKAGE extern "C"
#else
#define NIMBER_LINKAGE extern
#endif

#ifdef __GNUC__
#define NIMBER_API NIMBER_LINKAGE __attribute__((visibility("default")))
#define NIMBER_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define NIMBER_API NIMBER_LINKAGE
#define NIMBER_PRINTF(format_at, first_at)
#endif

typedef enum nimber_status {
    NIMBER_OK,
    NIMBER_ARGUMENT,
    NIMBER_STATE,
    NIMBER_RULE,
    NIMBER_CYCLE,
    NIMBER_LIMIT,
    NIMBER_CANCELLED,
    NIMBER_UNSUPPORTED,
    NIMBER_STORAGE,
    /* The last two are not errors, and leave no message. */
    NIMBER_PAUSED,  /* a step's time is up and the search can go on */
    NIMBER_DECLINED /* a shortcut leaves the question to the generic search */
} nimber_status;

/* Which limit a NIMBER_LIMIT refers to. SIZE is a fixed limit of the library. */
typedef enum nimber_limit {
    NIMBER_LIMIT_NONE,
    NIMBER_LIMIT_SECONDS,
    NIMBER_LIMIT_MEMORY,
    NIMBER_LIMIT_POSITIONS,
    NIMBER_LIMIT_DEPTH,
    NIMBER_LIMIT_SIZE
} nimber_limit;

/* For the player to move. */
typedef enum nimber_outcome { NIMBER_LOSS, NIMBER_DRAW, NIMBER_WIN } nimber_outcome;

/* Bytes that someone else owns. */
typedef struct nimber_bytes {
    const uint8_t *data;
    size_t size;
} nimber_bytes;

typedef struct nimber_progress {
    uint64_t positions; /* examined by this query */
    size_t bytes;       /* held by the whole context */
    size_t depth;
    double seconds;
    double fraction; /* of the work that is done, or negative where that is unknown */
} nimber_progress;

#define NIMBER_DEFAULT_DEPTH 5000000
#define NIMBER_MAX_THREADS 1024

/* A zero field falls back on the games' limits, then the context's, then the default. */
typedef struct nimber_limits {
    double seconds;
    size_t memory; /* over the whole context; by default half of what the machine allows */
    uint64_t positions;
    size_t depth;
    unsigned threads;
    bool no_shortcuts; /* answer by the generic search alone */
    /* Called on the querying thread, at the start and then about 20 times a second.
       Returning false cancels. */
    bool (*progress)(void *data, const nimber_progress *progress);
    void *progress_data;
} nimber_limits;

/* Acts as realloc, and as free when new_size is 0. Calls for one context never overlap. */
typedef void *(*nimber_allocator)(void *data, void *block, size_t old_size, size_t new_size);

typedef struct nimber_context nimber_context;

/* A null allocator means realloc and free. Returns null when out of memory. */
NIMBER_API nimber_context *nimber_context_new(nimber_allocator allocator, void *data);

/* The context goes away once all that was made from it has been released too. */
NIMBER_API void nimber_context_release(nimber_context *context);

NIMBER_API void nimber_context_set_limits(nimber_context *context, const nimber_limits *limits);

/* Running queries ask `interrupted` thousands of times a second, on the querying thread. */
NIMBER_API void nimber_context_set_interrupt(nimber_context *context,
                                             bool (*interrupted)(void *data), void *data);

/* Cancels the running query, if there is one. Safe from any thread and from a signal handler. */
NIMBER_API void nimber_cancel(nimber_context *context);

NIMBER_API size_t nimber_context_bytes(const nimber_context *context);

/* These describe the context's latest failure. */
NIMBER_API const char *nimber_message(const nimber_context *context);
NIMBER_API nimber_limit nimber_limit_reached(const nimber_context *context);

/* Of the library that is running; NIMBER_VERSION is that of the header. */
NIMBER_API const char *nimber_version(void);

NIMBER_API const char *nimber_status_name(nimber_status status);

/* How many processors this process may run on. */
NIMBER_API unsigned nimber_processors(void);

/* Bytes that grow in a context's memory. Start one as {context}. A failed write is remembered in
   `status` and later writes do nothing, so one check after the last write is enough. */
typedef struct nimber_buffer {
    nimber_context *context;
    uint8_t *data;
    size_t size, capacity;
    nimber_status status;
} nimber_buffer;

NIMBER_API void nimber_buffer_append(nimber_buffer *buffer, const void *data, size_t size);

/* Appends text, and leaves a zero byte after it that `size` does not count. */
NIMBER_API void nimber_buffer_print(nimber_buffer *buffer, const char *format, ...)
    NIMBER_PRINTF(2, 3);

/* What has been written, valid until the next write. Empty after a failure. */
NIMBER_API nimber_bytes nimber_buffer_bytes(const nimber_buffer *buffer);

/* Leaves the buffer empty and ready for more. */
NIMBER_API void nimber_buffer_free(nimber_buffer *buffer);

#endif
