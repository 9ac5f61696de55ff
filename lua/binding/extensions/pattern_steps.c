/* For the sandbox: how much work Lua's own matcher would have, which nothing can interrupt. */
#include <setjmp.h>

#include "binding/rules/callback.h"
#include "binding/scripts/guest.h"
#include "binding/text/patterns.h"

enum { STEPS_PER_CHECK = 1 << 16, STOPPED = 1, TOO_LONG };

typedef struct trial {
    lua_State *L;
    int64_t until_check, allowed;
    jmp_buf end;
} trial;

static void check(void *data) {
    trial *self = data;
    self->allowed -= STEPS_PER_CHECK - self->until_check;
    self->until_check = STEPS_PER_CHECK;
    if (self->allowed < 0) longjmp(self->end, TOO_LONG);
    if (nb_lua_host_of(self->L)->is_sandboxed) nb_guest_check(self->L);
}

/* Lua's matcher stops here too, with an error. */
__attribute__((noreturn)) static void stop(void *data, bool is_too_deep) {
    (void)is_too_deep;
    longjmp(((trial *)data)->end, STOPPED);
}

enum { TEXT = 1, PATTERN, START, MATCHES, STEPS_PER_MATCH, HAS_ANCHORS, MOST_STEPS };

static void scan(lua_State *L, trial *self) {
    size_t size, pattern_size;
    const char *text = luaL_checklstring(L, TEXT, &size),
               *pattern = luaL_checklstring(L, PATTERN, &pattern_size), *last_end = NULL;
    bool is_anchored = lua_toboolean(L, HAS_ANCHORS) && *pattern == '^';
    nb_matcher m = {self,
                    &self->until_check,
                    check,
                    stop,
                    220,
                    text,
                    text + size,
                    pattern + is_anchored,
                    pattern + pattern_size};
    lua_Integer left = luaL_checkinteger(L, MATCHES);
    for (size_t at = (size_t)luaL_checkinteger(L, START) - 1; left > 0 && at <= size;) {
        const char *end = nb_match(&m, text + at);
        bool is_new = end && end != last_end;
        at = is_new ? (size_t)((last_end = end) - text) : at + 1;
        left -= is_new;
        if ((self->until_check -= is_new ? luaL_checkinteger(L, STEPS_PER_MATCH) : 1) < 0)
            check(self);
        if (is_anchored) return;
    }
}

/* core.pattern_fits(text, pattern, start, matches, steps_per_match, has_anchors, most_steps) */
static int pattern_fits(lua_State *L) {
    trial self = {L, STEPS_PER_CHECK, luaL_checkinteger(L, MOST_STEPS)};
    switch (setjmp(self.end)) {
    case TOO_LONG:
        return 0;
    case STOPPED:
        break;
    default:
        scan(L, &self);
    }
    lua_pushboolean(L, true);
    return 1;
}

int nb_open_pattern_steps(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"pattern_fits", pattern_fits}, {NULL, NULL}}, 0);
    return 0;
}
