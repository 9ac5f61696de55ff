-- What the build assumes of compilers, C libraries, Lua, pkg-config and CMake. Each test builds
-- only the few files that it is about.
-- sanitizers: off

local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, contains, quote = support.assert_same, support.assert_contains, support.quote
local scratch = support.temporary_directory()

-- The compiler and the flags of this build.
local COMPILE = support.read_file(support.root .. "/build/obj/release/flags"):match "%C+" .. " -O0"

local function shell(script, ...)
  local result = support.run(script:format(...))
  luaunit.assertEquals(result.status, 0, result.stdout .. result.stderr)
  return result.stdout
end

local function require_program(program)
  luaunit.skipIf(support.run("command -v " .. program).status ~= 0, program .. " is not installed")
end

TestStack = {}

-- Prints the KiB below the main thread and below one of the core's, and writes all over them.
local STACK_PROBE = [[
#include <stdio.h>
#include "base/platform.h"
static void *use_stack(void *data) {
    uintptr_t base;
    size_t size = nimber_stack_extent(&base), room = (uintptr_t)&base - base;
    if (room > size) room = 0;
    printf("%zu\n", room >> 10);
    fflush(stdout);
    volatile char *block = __builtin_alloca(room > 8192 ? room - 8192 : 0);
    for (size_t at = room; at > 8192 + 1024; at -= 1024) block[at - 8192 - 1] = 1;
    return data;
}
int main(void) {
    nb_thread thread;
    use_stack(NULL);
    if (nb_thread_start(&thread, use_stack, NULL)) nb_thread_join(&thread);
    return 0;
}]]

local function check_stacks(compiler, has_threads)
  local source, program = scratch:write("stack.c", STACK_PROBE), scratch.path .. "/stack"
  local flags = has_threads and "-pthread" or "-DNIMBER_SINGLE_THREADED"
  local build = "%s -D_GNU_SOURCE -Icore -Icore/include %s %s core/base/platform.c -o %s"
  shell(build, compiler, flags, quote(source), quote(program))
  -- The environment lies on the main thread's stack, and counts against its limit.
  local run = "ulimit -s %d; env -i FILLER=$(printf %%0102400d 0) %s"
  for _, limit in ipairs { 512, 4096 } do
    local main, other = shell(run, limit, quote(program)):match "^(%d+)\n(%d*)"
    luaunit.assertAlmostEquals(tonumber(main), limit - 110, 10)
    if has_threads then luaunit.assertTrue(tonumber(other) > 8000, other) end
  end
end

function TestStack.test_the_whole_stack_is_known_and_threads_get_a_large_one()
  check_stacks("cc", true)
end

function TestStack.test_without_threads()
  check_stacks("cc", false)
end

function TestStack.test_under_musl()
  require_program "musl-gcc"
  check_stacks("musl-gcc", true)
end

TestBuild = {}

-- With one object for each function, nothing is found by the luck of being near.
function TestBuild.test_the_prelude_links_under_link_time_optimisation()
  luaunit.skipIf(shell("%s --version", COMPILE):find "clang" ~= nil, "the flags are gcc's")
  local build = "%s -flto -flto-partition=max -shared lua/compiler/compiled.c -o %s"
  shell(build, COMPILE, quote(scratch.path .. "/lto.so"))
end

function TestBuild.test_only_the_named_pkg_config_is_asked()
  scratch:make_directory "bin"
  local real = shell("command -v pkg-config"):match "%C+"
  local marker = scratch.path .. "/asked"
  shell("chmod +x %s", quote(scratch:write("bin/pkg-config", "#!/bin/sh\n: >" .. quote(marker))))
  local make = 'PATH=%s:"$PATH" make -n -B all PKG_CONFIG=%s'
  contains(shell(make, quote(scratch.path .. "/bin"), quote(real)), "-lsqlite3")
  luaunit.assertNil(io.open(marker))
end

-- Lua 5.4.0 gives a memory error that is raised again the status of an ordinary one.
local OLD_LUA = [[
#include "binding/version.h"
int __real_lua_pcallk(lua_State *, int, int, int, lua_KContext, lua_KFunction);
int __wrap_lua_pcallk(lua_State *L, int arguments, int results, int handler) {
    int status = __real_lua_pcallk(L, arguments, results, handler, 0, NULL);
    return status == LUA_ERRMEM ? LUA_ERRRUN : status;
}
__attribute__((visibility("default"))) int check(lua_State *L) {
    nb_lua_require_version(L);
    return 0;
}]]

function TestBuild.test_a_lua_that_misreports_memory_errors_is_refused()
  local source, module = scratch:write("old.c", OLD_LUA), scratch.path .. "/old.so"
  local build = "%s -shared -Wl,--wrap=lua_pcallk %s lua/binding/version.c -o %s"
  shell(build, COMPILE, quote(source), quote(module))
  luaunit.assertErrorMsgContains("needs Lua 5.4.1", assert(package.loadlib(module, "check")))
end

TestCMake = {}

-- What find_package makes of each list of arguments, for a nimber of this version.
local function find_packages(version, requests)
  require_program "cmake"
  local tree = support.temporary_directory()
  for _, name in ipairs { "nimber-config.cmake", "nimber-config-version.cmake" } do
    local fill = "%s scripts/cmake/fill.lua VERSION=%s POINTER_BYTES=8 CMAKEDIR=/c LIBDIR=/l "
      .. "INCLUDEDIR=/i SHARED=.so CORE_LIBS= LUA_LIBS= <scripts/cmake/%s.in"
    tree:write(name, shell(fill, support.lua, version, name))
  end
  local lines = { "cmake_minimum_required(VERSION 3.19)", "project(host NONE)" }
  for request in pairs(requests) do
    local arguments, is_narrow = request:gsub(" on 32 bits", "")
    table.insert(lines, ("set(CMAKE_SIZEOF_VOID_P %d)"):format(is_narrow > 0 and 4 or 8))
    table.insert(lines, "set(nimber_DIR ${CMAKE_SOURCE_DIR})")
    table.insert(lines, ("find_package(nimber %s QUIET NO_DEFAULT_PATH)"):format(arguments))
    table.insert(lines, ('message(STATUS "[%s] ${nimber_FOUND}")'):format(request))
  end
  tree:write("CMakeLists.txt", table.concat(lines, "\n"))
  local found = {}
  local printed = shell("cd %s && cmake -B built .", quote(tree.path))
  for request, is_found in printed:gmatch "%[(%C-)%] (%w+)" do
    found[request] = is_found == "1"
  end
  same(found, requests)
end

function TestCMake.test_versions_and_ranges()
  find_packages("1.2.0", {
    [""] = true,
    ["1"] = true,
    ["1.2 EXACT"] = true,
    ["1.1 EXACT"] = false,
    ["1.3"] = false,
    ["0.9"] = false,
    ["0.9...2"] = true,
    ["1...1.2"] = true,
    ["1...<1.2"] = false,
    ["0.1...1.1"] = false,
    ["1.3...2"] = false,
    ["1 on 32 bits"] = false,
  })
end

function TestCMake.test_components()
  find_packages(nimber.version, {
    ["0.1 COMPONENTS nimber nimber-lua-static"] = true,
    ["COMPONENTS nimber nimber-python"] = false,
    ["COMPONENTS nimber OPTIONAL_COMPONENTS nimber-python"] = true,
  })
end
