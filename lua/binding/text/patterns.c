#include "binding/text/patterns.h"

#include <ctype.h>
#include <string.h>

static inline void spend(const nb_matcher *m, ptrdiff_t steps) {
    if ((*m->steps_left -= steps) < 0) m->pause(m->owner);
}

static const char *match(nb_matcher *m, const char *at, const char *item);

/* --- Single characters ---------------------------------------------------------------------- */

static int is_zero(int byte) {
    return byte == 0;
}

/* `letter` is what follows a '%'. */
static bool in_class(uint8_t byte, uint8_t letter) {
    static int (*const tests['z' - 'a' + 1])(int) = {
        ['a' - 'a'] = isalpha, ['c' - 'a'] = iscntrl,  ['d' - 'a'] = isdigit, ['g' - 'a'] = isgraph,
        ['l' - 'a'] = islower, ['p' - 'a'] = ispunct,  ['s' - 'a'] = isspace, ['u' - 'a'] = isupper,
        ['w' - 'a'] = isalnum, ['x' - 'a'] = isxdigit, ['z' - 'a'] = is_zero};
    int lower = letter | ' ';
    if (lower < 'a' || lower > 'z' || !tests[lower - 'a']) return byte == letter;
    return (tests[lower - 'a'](byte) != 0) == (letter == lower);
}

/* `open` and `close` are the set's brackets. */
static bool in_set(uint8_t byte, const char *open, const char *close) {
    bool negated = open[1] == '^', found = false;
    for (const char *at = open + 1 + negated; at < close && !found; at++) {
        if (*at == '%') {
            found = in_class(byte, (uint8_t) * ++at);
        } else if (at[1] == '-' && at + 2 < close) {
            found = (uint8_t)at[0] <= byte && byte <= (uint8_t)at[2];
            at += 2;
        } else {
            found = (uint8_t)*at == byte;
        }
    }
    return found != negated;
}

static const char *end_of_class(const nb_matcher *m, const char *item) {
    const char *at = item + 1;
    if (*item == '%' && at == m->pattern_end) m->fail(m->owner, false);
    if (*item != '[') return at + (*item == '%');
    at += *at == '^';
    do {
        if (at == m->pattern_end) m->fail(m->owner, false);
        at += *at == '%' && at + 1 < m->pattern_end ? 2 : 1;
    } while (*at != ']');
    return at + 1;
}

static bool matches_one(const nb_matcher *m, const char *at, const char *item, const char *end) {
    spend(m, end - item);
    if (at >= m->subject_end) return false;
    if (*item == '%') return in_class((uint8_t)*at, (uint8_t)item[1]);
    if (*item == '[') return in_set((uint8_t)*at, item, end - 1);
    return *item == '.' || *item == *at;
}

/* --- Items that begin with '%' and are no class --------------------------------------------- */

static const char *match_balanced(const nb_matcher *m, const char *at, const char *brackets) {
    if (m->pattern_end - brackets < 2) m->fail(m->owner, false);
    if (at >= m->subject_end || *at != brackets[0]) return NULL;
    for (size_t open = 1; ++at < m->subject_end; spend(m, 1)) {
        if (*at != brackets[1])
            open += *at == brackets[0];
        else if (--open == 0)
            return at + 1;
    }
    return NULL;
}

static const char *match_frontier(const nb_matcher *m, const char *at, const char *open,
                                  const char *close) {
    uint8_t before = at == m->subject ? 0 : (uint8_t)at[-1];
    return !in_set(before, open, close) && in_set((uint8_t)*at, open, close) ? at : NULL;
}

static const char *match_again(const nb_matcher *m, const char *at, size_t index) {
    if (index >= m->count || !m->captures[index].end) m->fail(m->owner, false);
    const nb_span *capture = &m->captures[index];
    ptrdiff_t size = capture->end - capture->start;
    if (capture->is_position || m->subject_end - at < size) return NULL;
    spend(m, size);
    return memcmp(capture->start, at, (size_t)size) == 0 ? at + size : NULL;
}

static bool is_special(const char *item) {
    return item[0] == '%' && (item[1] == 'b' || item[1] == 'f' || isdigit((uint8_t)item[1]));
}

/* Moves *item past it. */
static const char *match_special(const nb_matcher *m, const char *at, const char **item) {
    char kind = (*item)[1];
    const char *rest = *item += 2;
    if (kind == 'b') {
        at = match_balanced(m, at, rest);
        *item += 2;
        return at;
    }
    if (kind != 'f') return match_again(m, at, (size_t)(kind - '1'));
    if (*rest != '[') m->fail(m->owner, false);
    *item = end_of_class(m, rest);
    spend(m, *item - rest);
    return match_frontier(m, at, rest, *item - 1);
}

/* --- Backtracking --------------------------------------------------------------------------- */

static const char *open_capture(nb_matcher *m, const char *at, const char *item) {
    if (m->count == NB_MOST_CAPTURES) m->fail(m->owner, false);
    bool is_position = item[1] == ')';
    m->captures[m->count++] = (nb_span){at, is_position ? at : NULL, is_position};
    const char *end = match(m, at, item + 1 + is_position);
    m->count -= !end;
    return end;
}

static const char *close_capture(nb_matcher *m, const char *at, const char *item) {
    size_t open = m->count;
    while (open > 0 && m->captures[open - 1].end) open--;
    if (open == 0) m->fail(m->owner, false);
    m->captures[open - 1].end = at;
    const char *end = match(m, at, item + 1);
    if (!end) m->captures[open - 1].end = NULL;
    return end;
}

/* The class from `item` to `sign` matches at `at`, and `sign` is one of "*+-". */
static const char *match_repeated(nb_matcher *m, const char *at, const char *item,
                                  const char *sign) {
    const char *end, *least = at + (*sign == '+');
    if (*sign == '-') {
        while (!(end = match(m, at, sign + 1)) && matches_one(m, at, item, sign)) at++;
        return end;
    }
    while (matches_one(m, at, item, sign)) at++;
    while (!(end = match(m, at, sign + 1)) && at > least) at--;
    return end;
}

static const char *match_items(nb_matcher *m, const char *at, const char *item) {
    while (at && item != m->pattern_end) {
        spend(m, 1);
        if (*item == '(') return open_capture(m, at, item);
        if (*item == ')') return close_capture(m, at, item);
        if (*item == '$' && item + 1 == m->pattern_end) return at == m->subject_end ? at : NULL;
        if (is_special(item)) {
            at = match_special(m, at, &item);
            continue;
        }
        const char *sign = end_of_class(m, item), *end;
        bool matches = matches_one(m, at, item, sign);
        bool is_optional = *sign == '*' || *sign == '-' || *sign == '?';
        if (matches && *sign == '?' && (end = match(m, at + 1, sign + 1))) return end;
        if (matches && (*sign == '*' || *sign == '-' || *sign == '+'))
            return match_repeated(m, at, item, sign);
        if (!is_optional) at = matches ? at + 1 : NULL;
        item = sign + is_optional;
    }
    return at;
}

static const char *match(nb_matcher *m, const char *at, const char *item) {
    if (++m->depth > m->most_depth) m->fail(m->owner, true);
    const char *end = match_items(m, at, item);
    m->depth--;
    return end;
}

const char *nb_match(nb_matcher *matcher, const char *at) {
    matcher->count = 0;
    matcher->depth = 0;
    return match(matcher, at, matcher->pattern);
}
