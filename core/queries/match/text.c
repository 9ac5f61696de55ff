/* Moves as the text that people read and type. */
#include <stdlib.h>

#include "base/codec.h"
#include "nimber/literal.h"
#include "nimber/match.h"
#include "rules/position.h"

#define BLANKS " \t\n\v\f\r"
enum { MOST_PART_DIGITS = 9 };

nimber_status nimber_move_print(const nimber_move *move, nimber_buffer *text) {
    NB_REQUIRE(text ? text->context : NULL, move);
    nimber_state_print(text, move->label, SIZE_MAX);
    if (move->part != NIMBER_ANY_PART) nimber_buffer_print(text, " in part %zu", move->part + 1);
    return text->status;
}

/* Each takes something off the end of the text's first `size` bytes, and returns what is left. */
static size_t without_any(const char *text, size_t size, const char *bytes) {
    while (size > 0 && strchr(bytes, text[size - 1])) size--;
    return size;
}

static size_t without_word(const char *text, size_t size, const char *word) {
    size_t length = strlen(word);
    if (size < length || memcmp(text + size - length, word, length) != 0) return size;
    size_t left = without_any(text, size - length, BLANKS);
    return left < size - length ? left : size;
}

/* Takes "in part N" or "in N" off the end. */
static size_t take_part(const char *text, size_t *size) {
    size_t digits = without_any(text, *size, "0123456789");
    size_t words = without_word(text, without_any(text, digits, BLANKS), "part");
    size_t label = without_word(text, words, "in");
    bool is_number = digits < *size && *size - digits <= MOST_PART_DIGITS;
    size_t part = is_number && label < words ? strtoul(text + digits, NULL, 10) : 0;
    if (part == 0) return NIMBER_ANY_PART;
    *size = label;
    return part - 1;
}

/* A literal, else the items of an array, else a string as it stands. */
static nimber_status read_label(const char *text, size_t size, nimber_buffer *label) {
    nimber_buffer braced = {.context = label->context};
    nimber_buffer_print(&braced, "{");
    nimber_buffer_append(&braced, text, size);
    nimber_buffer_print(&braced, "}");
    nimber_status status = braced.status;
    if (status == NIMBER_OK) status = nimber_state_parse(label, text, size);
    if (status == NIMBER_STATE && size > 0)
        status = nimber_state_parse(label, (const char *)braced.data, braced.size);
    nimber_buffer_free(&braced);
    if (status != NIMBER_STATE) return status;
    nimber_write_string(label, text, size);
    return label->status;
}

nimber_status nimber_match_play_text(nimber_match *match, const char *text,
                                     const nimber_limits *limits) {
    const nimber_position *position = nimber_match_position(match);
    NB_REQUIRE(nb_position_context(position), text);
    text += strspn(text, BLANKS);
    size_t size = without_any(text, strlen(text), BLANKS);
    nimber_choice choice = {.part = NIMBER_ANY_PART};
    if (nimber_position_count(position) > 1) choice.part = take_part(text, &size);
    nimber_buffer label = {.context = nb_position_context(position)};
    nimber_status status = read_label(text, size, &label);
    choice.label = nb_buffer_bytes(&label);
    if (status == NIMBER_OK) status = nimber_match_play(match, &choice, limits);
    nimber_buffer_free(&label);
    return status;
}
