/* core.files: what it takes to write a file without harm, and Lua lacks. Failures are returned as
   Lua's io library returns them. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <limits.h>
#include <lua.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PERMISSIONS = 0777, OWNER_ONLY = 0600, FOR_ALL = 0666 };

static const char *check_path(lua_State *L) {
    size_t size;
    const char *path = luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, strlen(path) == size, 1, "the path has a zero byte");
    return path;
}

static bool is_open_as(const struct stat *file, int descriptor) {
    struct stat open;
    return fstat(descriptor, &open) == 0 && open.st_dev == file->st_dev &&
           open.st_ino == file->st_ino;
}

/* kind(path) -> "missing", "output" (standard output, by any name), "file" or "other" */
static int files_kind(lua_State *L) {
    const char *path = check_path(L);
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (!exists && errno != ENOENT) return luaL_fileresult(L, false, path);
    lua_pushstring(L, !exists                            ? "missing"
                      : is_open_as(&file, STDOUT_FILENO) ? "output"
                      : S_ISREG(file.st_mode)            ? "file"
                                                         : "other");
    return 1;
}

/* Pushes the name of the file that symbolic links lead to, which need not exist. */
static const char *push_target(lua_State *L, const char *path) {
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    path = lua_pushstring(L, path);
    for (int count = 0; count < MOST_LINKS; count++) {
        ssize_t size = readlink(path, link, sizeof link);
        if (size <= 0) break;
        const char *slash = link[0] == '/' ? NULL : strrchr(path, '/');
        lua_pushlstring(L, path, slash ? (size_t)(slash + 1 - path) : 0);
        lua_pushlstring(L, link, (size_t)size);
        lua_concat(L, 2);
        lua_remove(L, -2);
        path = lua_tostring(L, -1);
    }
    return path;
}

/* Pushes the name of a new file in the target's folder. */
static int create_beside(lua_State *L, const char *target, mode_t mode) {
    const char *slash = strrchr(target, '/');
    const char *folder = lua_pushlstring(L, target, slash ? (size_t)(slash + 1 - target) : 0);
    for (int attempt = 0;; attempt++, lua_pop(L, 1)) {
        const char *name =
            lua_pushfstring(L, "%snimber-%d-%d.partial", folder, (int)getpid(), attempt);
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
}

/* Where the group cannot be kept, its permissions must not pass to another. */
static bool inherit(int descriptor, const struct stat *old) {
    bool keeps_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                       fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & (keeps_group ? PERMISSIONS : PERMISSIONS & ~S_IRWXG);
    /* A file system without modes refuses, and then there is none to keep. */
    return fchmod(descriptor, mode) == 0 || errno == EPERM || errno == ENOTSUP;
}

/* It raises no error, so the file is always closed. */
static bool write_lines(lua_State *L, int lines, FILE *file) {
    for (lua_Integer i = 1; lua_rawgeti(L, lines, i) == LUA_TSTRING; i++, lua_pop(L, 1)) {
        size_t size;
        const char *line = lua_tolstring(L, -1, &size);
        if (fwrite(line, 1, size, file) != size || fputc('\n', file) == EOF) return false;
    }
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

/* replace(path, lines): the old file stays whole until the new one is on the disk. That takes over
   its mode, its owner and the symbolic links to it. */
static int files_replace(lua_State *L) {
    const char *path = check_path(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    const char *target = push_target(L, path);
    struct stat old;
    bool exists = stat(target, &old) == 0;
    int descriptor = create_beside(L, target, exists ? OWNER_ONLY : FOR_ALL);
    if (descriptor < 0) return luaL_fileresult(L, false, path);
    const char *partial = lua_tostring(L, -1);

    FILE *file = fdopen(descriptor, "wb");
    bool done = file && (!exists || inherit(descriptor, &old)) && write_lines(L, 2, file);
    int cause = errno;
    bool closed = (file ? fclose(file) : close(descriptor)) == 0;
    if (done && closed && rename(partial, target) == 0) return luaL_fileresult(L, true, path);
    if (done) cause = errno;
    unlink(partial);
    errno = cause;
    return luaL_fileresult(L, false, path);
}

/* make_private(path): makes the file if it is missing, and takes it away from other users. A device
   is left as it is. */
static int files_make_private(lua_State *L) {
    const char *path = check_path(L);
    int descriptor = open(path, O_RDONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, OWNER_ONLY);
    if (descriptor < 0) return luaL_fileresult(L, false, path);
    struct stat file;
    bool done = fstat(descriptor, &file) == 0 &&
                (!S_ISREG(file.st_mode) || fchmod(descriptor, file.st_mode & S_IRWXU) == 0);
    int cause = errno;
    close(descriptor);
    errno = cause;
    return luaL_fileresult(L, done, path);
}

/* has_failed(file): whether a write to it has ever failed, which `print` does not tell. */
static int files_has_failed(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    lua_pushboolean(L, stream->closef && ferror(stream->f));
    return 1;
}

int nb_open_files(lua_State *L) {
    static const luaL_Reg functions[] = {{"kind", files_kind},
                                         {"replace", files_replace},
                                         {"make_private", files_make_private},
                                         {"has_failed", files_has_failed},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    Dl_info own;
    if (dladdr(functions, &own)) {
        lua_pushstring(L, own.dli_fname);
        lua_setfield(L, -2, "own_path"); /* of the library or program that this code is in */
    }
    lua_setfield(L, 1, "files");
    return 0;
}
