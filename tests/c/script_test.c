/* Rules from Lua scripts, for a host without Lua. tests/lua/sandbox_test.lua has the sandbox. */
#include "ledger.h"
#include "nimber_lua.h"

#define STICKS                                                                                     \
    "nimber.game { start = 10, moves = function(n, move) "                                         \
    "for take = 1, math.min(n, 3) do move(n - take, take) end end }"

static nimber_context *context;
static const nimber_script_options trusted = {.trusted = true};

static nimber_status load(const char *text, const nimber_script_options *options,
                          nimber_script **script) {
    return nimber_script_load(context, "rules.lua", text, strlen(text), options, script);
}

/* Each of the arguments is one byte: an integer below 192. */
static nimber_status value_of(const char *text, const char *arguments, int64_t *value) {
    nimber_bytes encoded[4];
    size_t count = strlen(arguments);
    for (size_t i = 0; i < count; i++) encoded[i] = (nimber_bytes){(uint8_t *)arguments + i, 1};
    nimber_script *script = NULL;
    nimber_position *position = NULL;
    nimber_status status = load(text, NULL, &script);
    if (status == NIMBER_OK) status = nimber_script_position(script, encoded, count, &position);
    if (status == NIMBER_OK) status = nimber_grundy(position, NULL, value);
    nimber_position_release(position);
    nimber_script_close(script);
    return status;
}

static void a_script_gives_positions(void) {
    static const struct {
        const char *text, *arguments;
        int64_t value;
    } cases[] = {
        {"return " STICKS, "", 2},
        {"return " STICKS, "\7", 3},
        {"return " STICKS "(5) + nimber.games.nim(4)", "", 5},
        {"return function() return " STICKS " end", "", 2},
        {"return function(a, b) return nimber.games.nim(a, b) end", "\3\5", 6},
        {"return nimber.games.wythoff(0, 0).game", "\3\5", 0},
        {"\xEF\xBB\xBF#!/usr/bin/env nimber\r\nreturn require 'nimber'.games.nim(9)\r\n", "", 9},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int64_t value = -1;
        CHECK_EQUAL(value_of(cases[i].text, cases[i].arguments, &value), NIMBER_OK);
        CHECK_EQUAL(value, cases[i].value);
    }
}

static void a_position_follows_what_the_script_changes(void) {
    static const char text[] = "local seen = {} "
                               "local game = nimber.game(function(n, move) seen[n] = true "
                               "for take = 1, math.min(n, MAX) do move(n - take) end end) "
                               "return function(max) MAX = max return game(23) end";
    static const uint8_t limits[] = {3, 3, 5};
    nimber_script *script = NULL;
    nimber_position *positions[3] = {0};
    CHECK_EQUAL(load(text, NULL, &script), NIMBER_OK);
    for (size_t i = 0; i < 3; i++) {
        int64_t value = -1;
        nimber_limits few = {.positions = limits[i] == 3 && i > 0};
        CHECK_EQUAL(
            nimber_script_position(script, &(nimber_bytes){limits + i, 1}, 1, positions + i),
            NIMBER_OK);
        CHECK_EQUAL(nimber_grundy(positions[0], &few, &value), NIMBER_OK);
        CHECK_EQUAL(value, 23 % (limits[i] + 1));
    }
    for (size_t i = 0; i < 3; i++) nimber_position_release(positions[i]);
    nimber_script_close(script);
}

static void failures_come_as_statuses(void) {
    static const struct {
        const char *text, *arguments;
        nimber_status status;
        const char *message;
    } cases[] = {
        {"return (", "", NIMBER_RULE, "rules.lua:1:"},
        {"\nerror 'no luck'", "", NIMBER_RULE, "rules.lua:2: no luck"},
        {"error {}", "", NIMBER_RULE, "it raised a table"},
        {"\x1BLua", "", NIMBER_RULE, "binary chunk"},
        {"\xFF\xFEr", "", NIMBER_RULE, "UTF-16"},
        {"", "", NIMBER_RULE, "must return a game"},
        {"return nimber.games.nim(1)", "\1", NIMBER_ARGUMENT, "takes 0 arguments, but got 1"},
        {"return function(n) end", "\1\2", NIMBER_ARGUMENT, "takes 1 argument, but got 2"},
        {"return " STICKS, "\xD2", NIMBER_STATE, "argument 1"},
        {"return nimber.game(print)", "", NIMBER_ARGUMENT, "no start"},
        {"return nimber.game(function(n) return n.x end)", "\1", NIMBER_RULE, "on the state 1"},
        {"return nimber.game(function() coroutine.yield() end)", "\1", NIMBER_RULE, "yield"},
        {"io.open 'rules.lua'", "", NIMBER_RULE, "global 'io'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int64_t value;
        CHECK_EQUAL(value_of(cases[i].text, cases[i].arguments, &value), cases[i].status);
        CHECK_CONTAINS(nimber_message(context), cases[i].message);
    }
}

static void bad_arguments_are_refused(void) {
    nimber_script *script;
    nimber_position *position;
    nimber_game *game;
    CHECK_EQUAL(nimber_script_open(NULL, "rules.lua", NULL, &script), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_script_open(context, NULL, NULL, &script), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_script_position(NULL, NULL, 0, &position), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_script_game(NULL, &game), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_script_open(context, "absent.lua", NULL, &script), NIMBER_ARGUMENT);
    CHECK_CONTAINS(nimber_message(context), "cannot open absent.lua");
    CHECK_EQUAL(nimber_script_open(context, "tests", NULL, &script), NIMBER_ARGUMENT);
    CHECK_CONTAINS(nimber_message(context), "cannot read tests");
    nimber_script_close(NULL);
}

static void keep_line(void *lines, const char *line, size_t size) {
    nimber_buffer_print(lines, "%.*s\n", (int)size, line);
}

static void the_host_chooses_what_a_script_gets(void) {
    nimber_buffer lines = {context};
    nimber_script_options options = {
        .arguments = (const char *[]){"a", "b", NULL}, .print = keep_line, .print_data = &lines};
    for (int i = 0; i < 2; i++, options.trusted = true) {
        nimber_script *script;
        REQUIRE(load("print(type(io), #arg, ...)", &options, &script) == NIMBER_OK);
        nimber_script_close(script);
    }
    CHECK_CONTAINS((char *)lines.data, "nil\t2\ta\tb\ntable\t2\ta\tb\n");
    nimber_buffer_free(&lines);
    nimber_script *script;
    CHECK_EQUAL(load("nimber.limits {}", &trusted, &script), NIMBER_UNSUPPORTED);
}

static void positions_outlive_their_script(void) {
    nimber_script *script;
    nimber_position *position, *other;
    nimber_search *search;
    nimber_game *game;
    nimber_outcome outcome;
    REQUIRE(load("return function() return " STICKS "(9000) end", NULL, &script) == NIMBER_OK);
    REQUIRE(nimber_script_position(script, NULL, 0, &position) == NIMBER_OK);
    REQUIRE(nimber_script_game(script, &game) == NIMBER_OK);
    REQUIRE(nimber_search_new(position, NULL, &search) == NIMBER_OK);
    CHECK_EQUAL(nimber_search_step(search, 0, &outcome), NIMBER_PAUSED);
    nimber_script_close(script);
    CHECK_EQUAL(nimber_search_step(search, 1, &outcome), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_position_of_integer(game, 1, &other), NIMBER_ARGUMENT);
    CHECK_EQUAL(nimber_outcome_of(position, NULL, &outcome), NIMBER_ARGUMENT);
    CHECK_CONTAINS(nimber_message(context), "has been closed");
    nimber_search_free(search);
    nimber_position_release(position);
    nimber_game_release(game);
}

static bool cancel_at_once(void *data, const nimber_progress *progress) {
    (void)progress;
    nimber_cancel(data);
    return true;
}

static void an_endless_rule_is_stopped_and_the_game_goes_on(void) {
    const char *text = "local function spin(n) while n == 1 do end end "
                       "return nimber.game { moves = spin, show = spin }";
    nimber_limits brief = {.seconds = 0.02};
    nimber_limits cancelled = {.seconds = 60, .progress = cancel_at_once, .progress_data = context};
    for (int i = 0; i < 2; i++) {
        nimber_script *script;
        nimber_game *game;
        nimber_position *endless, *finished;
        nimber_outcome outcome;
        nimber_buffer shown = {context};
        REQUIRE(load(text, i ? &trusted : NULL, &script) == NIMBER_OK);
        REQUIRE(nimber_script_game(script, &game) == NIMBER_OK);
        REQUIRE(nimber_position_of_integer(game, 1, &endless) == NIMBER_OK);
        REQUIRE(nimber_position_of_integer(game, 2, &finished) == NIMBER_OK);
        CHECK_EQUAL(nimber_outcome_of(endless, &cancelled, &outcome), NIMBER_CANCELLED);
        nimber_context_set_limits(context, &brief);
        CHECK_EQUAL(nimber_outcome_of(endless, NULL, &outcome), NIMBER_LIMIT);
        CHECK_EQUAL(nimber_position_print(endless, &shown), NIMBER_LIMIT);
        CHECK_EQUAL(nimber_limit_reached(context), NIMBER_LIMIT_SECONDS);
        nimber_context_set_limits(context, NULL);
        CHECK(nimber_outcome_of(finished, NULL, &outcome) == NIMBER_OK && outcome == NIMBER_LOSS);
        nimber_buffer_free(&shown);
        nimber_position_release(endless);
        nimber_position_release(finished);
        nimber_game_release(game);
        nimber_script_close(script);
    }
}

/* Memory runs out at points spread over a script's whole life, and closer near its end. */
static void running_out_of_memory_is_a_limit(void) {
    nimber_context *shared = context;
    size_t needed = 0;
    for (size_t spare = 0; spare == 0 || spare < needed; spare += 1 + spare / 24) {
        ledger book = {.fail_at = needed ? needed + 1 - spare : 0, .keeps_failing = true};
        context = nimber_context_new(ledger_allocate, &book);
        int64_t value = -1;
        nimber_status status = value_of("return " STICKS, "", &value);
        CHECK(status == NIMBER_OK
                  ? value == 2
                  : status == NIMBER_LIMIT && nimber_limit_reached(context) == NIMBER_LIMIT_MEMORY);
        nimber_context_release(context);
        CHECK_EQUAL(book.bytes, 0);
        if (!needed) needed = book.requests;
    }
    context = shared;
}

int main(void) {
    context = nimber_context_new(NULL, NULL);
    RUN(a_script_gives_positions);
    RUN(a_position_follows_what_the_script_changes);
    RUN(failures_come_as_statuses);
    RUN(bad_arguments_are_refused);
    RUN(the_host_chooses_what_a_script_gets);
    RUN(positions_outlive_their_script);
    RUN(an_endless_rule_is_stopped_and_the_game_goes_on);
    RUN(running_out_of_memory_is_a_limit);
    nimber_context_release(context);
    return check_report();
}
