/* What the rule compiler needs of the system and Lua lacks: private directories, and a program
   run without a shell. Failures are returned as Lua's io library returns them. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "binding/host.h"

#ifndef __GLIBC__
extern char **environ;
#endif

static int refuse(lua_State *L, const char *path, const char *reason) {
    lua_pushnil(L);
    lua_pushfstring(L, "%s %s", path, reason);
    return 2;
}

/* Pushes a copy of the path that may be edited. */
static char *push_editable(lua_State *L, const char *path) {
    size_t size = strlen(path) + 1;
    return memcpy(lua_newuserdatauv(L, size, 0), path, size);
}

/* private_directory(path): makes it if need be, and checks that it is this user's alone. */
static int private_directory(lua_State *L) {
    char *path = push_editable(L, luaL_checkstring(L, 1));
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    struct stat facts;
    if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || stat(path, &facts) != 0)
        return luaL_fileresult(L, false, path);
    if (!S_ISDIR(facts.st_mode)) return refuse(L, path, "is not a directory");
    if (facts.st_uid != geteuid()) return refuse(L, path, "belongs to another user");
    if (facts.st_mode & (S_IRWXG | S_IRWXO))
        return refuse(L, path, "is open to other users (its mode must be 700)");
    return luaL_fileresult(L, true, NULL);
}

/* temporary_directory(prefix): the path of a new one. */
static int temporary_directory(lua_State *L) {
    const char *prefix = luaL_checkstring(L, 1);
    char *path = push_editable(L, lua_pushfstring(L, "%sXXXXXX", prefix));
    if (!mkdtemp(path)) return luaL_fileresult(L, false, prefix);
    lua_pushstring(L, path);
    return 1;
}

static int spawn(char **words, const char *log, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error)
        error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log,
                                                 O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (!error) error = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Starts the program at index 2, with its log before it and its arguments after. Returns errno. */
static int spawn_arguments(lua_State *L, int count, pid_t *child) {
    const char *log = luaL_checkstring(L, 1);
    luaL_checkstring(L, 2);
    char **words = lua_newuserdatauv(L, (size_t)count * sizeof *words, 0);
    for (int i = 0; i < count - 1; i++) words[i] = (char *)luaL_checkstring(L, i + 2);
    words[count - 1] = NULL;
    errno = spawn(words, log, child);
    return errno;
}

/* Pushes whether the child has succeeded, unless it is still running. A host that ignores SIGCHLD
   leaves no status, so callers look for the output too. */
static bool has_ended(lua_State *L, pid_t child, bool waits) {
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child, &status, waits ? 0 : WNOHANG)) < 0 && errno == EINTR) continue;
    if (ended != 0) lua_pushboolean(L, WIFEXITED(status) && WEXITSTATUS(status) == 0);
    return ended != 0;
}

/* run(log, program, ...): whether it succeeded, or nil if it could not be started. */
static int run(lua_State *L) {
    pid_t child = 0;
    if (spawn_arguments(L, lua_gettop(L), &child))
        return luaL_fileresult(L, false, lua_tostring(L, 2));
    return has_ended(L, child, true);
}

/* Its upvalue is the child, or 0 once that has been waited for. */
static int watch(lua_State *L) {
    static const char *const orders[] = {"look", "wait", "stop", NULL};
    enum { LOOK, WAIT, STOP } order = luaL_checkoption(L, 1, NULL, orders);
    pid_t child = (pid_t)lua_tointeger(L, lua_upvalueindex(1));
    if (child == 0) return 0;
    bool is_over = has_ended(L, child, order == WAIT);
    if (!is_over && order == STOP && kill(child, SIGTERM) == 0) is_over = has_ended(L, child, true);
    if (!is_over) return 0;
    lua_pushinteger(L, 0);
    lua_replace(L, lua_upvalueindex(1));
    return 1;
}

/* start(log, program, ...): as run, but it returns at once, with a function. That takes "look",
   "wait" or "stop", and the first time that the program has ended, gives whether it succeeded. */
static int start(lua_State *L) {
    pid_t child = 0;
    if (spawn_arguments(L, lua_gettop(L), &child))
        return luaL_fileresult(L, false, lua_tostring(L, 2));
    lua_pushinteger(L, child);
    lua_pushcclosure(L, watch, 1);
    return 1;
}

/* architecture(): machines of several kinds may share one home directory. */
static int architecture(lua_State *L) {
    struct utsname system;
    if (uname(&system) != 0) return luaL_fileresult(L, false, NULL);
    lua_pushfstring(L, "%s %s, %d bits", system.sysname, system.machine, (int)(8 * sizeof(void *)));
    return 1;
}

int nb_open_toolchain(lua_State *L) {
    static const luaL_Reg functions[] = {{"private_directory", private_directory},
                                         {"temporary_directory", temporary_directory},
                                         {"run", run},
                                         {"start", start},
                                         {"architecture", architecture},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_setfield(L, 1, "toolchain");
    return 0;
}
