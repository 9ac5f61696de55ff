#include "binding/scripts/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binding/errors.h"
#include "binding/text/chunk.h"
#include "nimber_lua.h"

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
enum { PIECE_BYTES = 1024, LONGEST_NAME = 200 };

static nimber_status fail(nimber_context *context, const char *action, const char *path) {
    return nimber_report(context, NIMBER_ARGUMENT, NIMBER_LIMIT_NONE, "cannot %s %s: %s", action,
                         path, strerror(errno));
}

nimber_status nb_check_script_size(nimber_context *context, const char *name, size_t size) {
    if (size <= NIMBER_MAX_SCRIPT_BYTES) return NIMBER_OK;
    return nimber_report(context, NIMBER_LIMIT, NIMBER_LIMIT_SIZE,
                         "%s is longer than the limit of %d bytes", name, NIMBER_MAX_SCRIPT_BYTES);
}

static nimber_status read_all(int file, const char *path, nimber_buffer *text) {
    for (;;) {
        char piece[PIECE_BYTES];
        ssize_t size = read(file, piece, sizeof piece);
        if (size < 0 && errno == EINTR) continue;
        if (size < 0) return fail(text->context, "read", path);
        nimber_buffer_append(text, piece, (size_t)size);
        NB_TRY(text->status);
        NB_TRY(nb_check_script_size(text->context, path, text->size));
        if (size == 0) return NIMBER_OK;
    }
}

static nimber_status read_and_close(int file, const char *path, nimber_buffer *text) {
    nimber_status status = read_all(file, path, text);
    close(file);
    return status;
}

nimber_status nb_read_script(const char *path, nimber_buffer *text) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    return file < 0 ? fail(text->context, "open", path) : read_and_close(file, path, text);
}

/* --- Modules ---------------------------------------------------------------------------------- */

nimber_status nb_open_modules(nimber_context *context, const char *path, int *folder) {
    *folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *folder < 0 ? fail(context, "open the folder of modules", path) : NIMBER_OK;
}

/* Words with a dot between each two, so that no path can be made of it that goes up. */
static bool is_module_name(const char *name, size_t size) {
    for (const char *word = name; size <= LONGEST_NAME; word++) {
        size_t length = strspn(word, NAME_BYTES);
        word += length;
        if (length == 0 || *word != '.') return length > 0 && word == name + size;
    }
    return false;
}

/* A link could lead out of the folder, so none is followed at any step of the path. A pipe is
   opened without waiting, and then refused. Returns -1 for all but a regular file. */
static int open_within(int folder, const char *path) {
    enum { FLAGS = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY };
    const char *slash = strchr(path, '/');
    if (slash) {
        char word[LONGEST_NAME + 1] = {0};
        memcpy(word, path, (size_t)(slash - path));
        int inner = openat(folder, word, FLAGS | O_DIRECTORY);
        if (inner < 0) return -1;
        int file = open_within(inner, slash + 1);
        close(inner);
        return file;
    }
    int file = openat(folder, path, FLAGS);
    struct stat about;
    if (file < 0 || (fstat(file, &about) == 0 && S_ISREG(about.st_mode))) return file;
    close(file);
    return -1;
}

int nb_lua_load_module(lua_State *L, int folder, const char *name, size_t size,
                       void (*check)(lua_State *)) {
    if (!is_module_name(name, size)) {
        lua_pushfstring(L,
                        "a module's name is up to %d letters, digits, _ and -, with a dot after "
                        "each folder",
                        LONGEST_NAME);
        return 1;
    }
    /* Whatever can raise comes before the file is opened, or after it is closed. */
    nb_lua_results *results = nb_lua_push_results(L);
    const char *stem = luaL_gsub(L, name, ".", "/");
    const char *paths[] = {lua_pushfstring(L, "%s.lua", stem),
                           lua_pushfstring(L, "%s/init.lua", stem)};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        int file = open_within(folder, paths[i]);
        if (file < 0) continue;
        nb_lua_check(L, read_and_close(file, paths[i], &results->buffer));
        nb_lua_load_chunk(L, paths[i], nb_buffer_bytes(&results->buffer), check);
        nb_lua_free_results(results);
        lua_pushstring(L, paths[i]);
        return 2;
    }
    lua_pushfstring(L,
                    "the folder of modules has no readable file %s or %s (links are not followed)",
                    paths[0], paths[1]);
    return 1;
}
