/* The state codec. Equal values have equal bytes, on every machine.

     00..BF        the integers 0..191
     C0..C7 b...   a larger integer, in the fewest bytes (1..8), high byte first
     C8..CF b...   a negative integer n, as -1 - n in the same way
     D0, D1        false, true
     D2 n b...     a string of n bytes
     D3 n v...     an array of n values, n above 31
     D4 n k v ...  a map of n pairs whose keys are not exactly 1..n: integer keys in ascending
                   order, then string keys in byte order
     D5 n t        an object: the array or map t, with the metatable of the class n >= 1. Each Lua
                   state numbers its classes for itself, so an object is never stored.
     E0..FF v...   an array of 0..31 values

   Each n is itself an encoded integer. */
#ifndef NIMBER_STATE_H
#define NIMBER_STATE_H

#include "context.h"

#define NIMBER_CODEC_VERSION 1
#define NIMBER_MAX_STATE_BYTES (1 << 24)
#define NIMBER_MAX_STATE_NESTING 100

typedef enum nimber_type {
    NIMBER_INTEGER,
    NIMBER_BOOLEAN,
    NIMBER_STRING,
    NIMBER_ARRAY,
    NIMBER_MAP,
    NIMBER_OBJECT
} nimber_type;

/* A scalar, or the head of an array, a map or an object, whose contents follow it. */
typedef struct nimber_token {
    nimber_type type;
    int64_t number; /* the integer, 0 or 1, the count of bytes, values or pairs, or the class */
    const char *text;
} nimber_token;

NIMBER_API void nimber_write_integer(nimber_buffer *out, int64_t value);
NIMBER_API void nimber_write_boolean(nimber_buffer *out, bool value);
NIMBER_API void nimber_write_string(nimber_buffer *out, const char *text, size_t size);
NIMBER_API void nimber_write_array(nimber_buffer *out, size_t count);
NIMBER_API void nimber_write_map(nimber_buffer *out, size_t count);
NIMBER_API void nimber_write_object(nimber_buffer *out, int64_t class_number);

/* Takes one token off the front of `rest`. False if there is none or it is malformed. */
NIMBER_API bool nimber_read(nimber_bytes *rest, nimber_token *token);

/* The order of a map's keys, as memcmp reports it. */
NIMBER_API int nimber_compare_keys(const nimber_token *a, const nimber_token *b);

/* Whether the bytes are exactly one value in its canonical form, within the limits above. */
NIMBER_API bool nimber_state_is_valid(nimber_bytes state);

/* Whether there is an object anywhere in the state, which then means nothing to another process. */
NIMBER_API bool nimber_state_has_object(nimber_bytes state);

/* Appends the state as a Lua literal, cut short with "..." after about `most` bytes. */
NIMBER_API void nimber_state_print(nimber_buffer *out, nimber_bytes state, size_t most);

#endif
