/* Matching Lua's patterns in counted steps, for compiled rules and for the sandbox. As in Lua, a
 * malformed part fails only when a match reaches it. */
#ifndef NB_LUA_PATTERNS_H
#define NB_LUA_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NB_MOST_CAPTURES = 32 };

typedef struct nb_span {
    const char *start, *end; /* `end` is null while the capture is open */
    bool is_position;
} nb_span;

typedef struct nb_matcher {
    void *owner;
    int64_t *steps_left;
    void (*pause)(void *owner); /* when that is below 0. It may jump out. */
    void (*fail)(void *owner, bool is_too_deep) __attribute__((noreturn));
    int most_depth; /* Lua finds a pattern too complex at about 200 */
    const char *subject, *subject_end, *pattern, *pattern_end; /* a zero byte is at each end */
    int depth;
    size_t count;
    nb_span captures[NB_MOST_CAPTURES];
} nb_matcher;

/* Where a match that starts at `at` ends, or null. */
const char *nb_match(nb_matcher *matcher, const char *at);

#endif
