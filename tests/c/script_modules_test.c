/* A script may require from the folder that its host names, and from nowhere else. */
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"
#include "nimber_lua.h"

static nimber_context *context;

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs(text, file);
    fclose(file);
}

static void make_files(void) {
    REQUIRE(mkdir("mods", 0700) == 0 && mkdir("mods/parts", 0700) == 0 &&
            mkdir("other", 0700) == 0);
    write_file("other/outside.lua", "return 1");
    write_file("outside.lua", "return 1");
    write_file("mods/count.lua", "RUNS = (RUNS or 0) + 1 return { name = ... }");
    write_file("mods/parts/init.lua", "return require 'parts.heap' + 1");
    write_file("mods/parts/heap.lua", "return 4");
    write_file("mods/reach.lua", "return { io, os, load, package, debug }");
    write_file("mods/loop.lua", "return require 'loop'");
    write_file("mods/broken.lua", "\nerror 'no good'");
    write_file("mods/binary.lua", "\x1BLua");
    write_file("mods/nimber.lua", "error 'not the real one'");
    CHECK(symlink("../outside.lua", "mods/link.lua") == 0);
    CHECK(symlink("../other", "mods/linked") == 0);
    CHECK(mkfifo("mods/pipe.lua", 0600) == 0);
}

static nimber_status run(const char *text, const char *modules, bool trusted) {
    nimber_script *script = NULL;
    nimber_script_options options = {.trusted = trusted, .modules = modules};
    nimber_status status =
        nimber_script_load(context, "rules.lua", text, strlen(text), &options, &script);
    nimber_script_close(script);
    return status;
}

static void modules_run_once_among_the_scripts_globals(void) {
    const char *text = "assert(require 'count' == require 'count' and RUNS == 1) "
                       "assert(require('count').name == 'count' and require 'parts' == 5) "
                       "assert(require 'nimber' == nimber)";
    CHECK_EQUAL(run(text, "mods", false), NIMBER_OK);
    CHECK_EQUAL(run(text, "mods/", true), NIMBER_OK);
    CHECK_EQUAL(run("assert(next(require 'reach') == nil)", "mods", false), NIMBER_OK);
}

static void nothing_else_can_be_required(void) {
    static const char *const names[] = {
        "'outside'",     "'../outside'",     "'..outside'", "'parts/heap'", "'count\\0'", "'link'",
        "'pipe'",        "'linked.outside'", "''",          "'count.'",     "'io'",       "{}",
        "'nimber.core'", "('x'):rep(999)"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char text[80];
        snprintf(text, sizeof text, "require(%s)", names[i]);
        CHECK_EQUAL(run(text, "mods", false), NIMBER_UNSUPPORTED);
    }
    CHECK_EQUAL(run("require 'outside'", NULL, false), NIMBER_UNSUPPORTED);
    CHECK_CONTAINS(nimber_message(context), "can require only \"nimber\"");
}

static void failures_name_their_cause(void) {
    static const char *const cases[][2] = {
        {"require 'absent'", "no readable file absent.lua"},
        {"pcall(require, 'broken') require 'broken'", "broken.lua:2: no good"},
        {"require 'loop'", "the module loop requires itself"},
        {"require 'binary'", "a binary chunk"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK(run(cases[i][0], "mods", false) != NIMBER_OK);
        CHECK_CONTAINS(nimber_message(context), cases[i][1]);
    }
    CHECK_EQUAL(run("", "absent", false), NIMBER_ARGUMENT);
    CHECK_CONTAINS(nimber_message(context), "cannot open the folder of modules absent");
}

static void a_rule_may_require_after_the_host_has_moved(void) {
    const char *text = "return nimber.game { start = 7, moves = function(n, move) "
                       "for take = 1, math.min(n, require 'parts') do move(n - take) end end }";
    nimber_script *script;
    nimber_position *position;
    int64_t value = -1;
    REQUIRE(nimber_script_load(context, "rules.lua", text, strlen(text),
                               &(nimber_script_options){.modules = "mods"}, &script) == NIMBER_OK);
    REQUIRE(chdir("other") == 0);
    REQUIRE(nimber_script_position(script, NULL, 0, &position) == NIMBER_OK);
    CHECK_EQUAL(nimber_grundy(position, NULL, &value), NIMBER_OK);
    CHECK_EQUAL(value, 7 % 6);
    nimber_position_release(position);
    nimber_script_close(script);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    char folder[] = "/tmp/nimber-modules-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    context = nimber_context_new(NULL, NULL);
    make_files();
    RUN(modules_run_once_among_the_scripts_globals);
    RUN(nothing_else_can_be_required);
    RUN(failures_name_their_cause);
    RUN(a_rule_may_require_after_the_host_has_moved);
    nimber_context_release(context);
    CHECK(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
    return check_report();
}
