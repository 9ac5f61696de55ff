/* core.terminal: what the command needs of its terminal. Loading the module installs no signal
 * handler; the first call of `interruptible` or `within` does. Signals belong to the process, so
 * the state here is global, and only one Lua state may use it. */
#include <dlfcn.h>
#include <errno.h>
#include <lauxlib.h>
#include <lua.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { STATUS_LIMIT = 3, STATUS_INTERRUPTED = 130 };
enum { MILLION = 1000000, TICK_MICROSECONDS = 10000, GRACE_TICKS = 70 };
/* Past a deadline, a book's thread gets the second that it needs to write what is pending. */
enum { OVERDUE_TICKS = 120 };
/* Some systems refuse a longer timer. */
#define LONGEST_SECONDS 9e7

/* The main thread while an interruptible call runs, else null. */
static _Atomic(lua_State *) guarded;
static atomic_bool interrupted, fatal;
/* Ctrl-C came outside any interruptible call, and await_input has not yet told of it. */
static atomic_bool unclaimed;
/* Ticks until a fatal interrupt ends the process; 0 while there is none. */
static atomic_int ticks_left;

/* While a call of `within` runs: the main thread, the end of its time in microseconds, and what to
 * say if it cannot be stopped. */
static _Atomic(lua_State *) timed;
static _Atomic int64_t deadline;
/* When the timer goes off, or 0. One that is early is just set again, so a table with a call for
 * each row need not ask the system each time. */
static _Atomic int64_t next_tick;
static char last_words[128];
/* Ticks since the deadline, from 1; 0 before it. */
static atomic_int overdue;

/* Stays set and raises at every instruction, so no loop around a pcall can carry on. Calls and
 * returns pass, which lets the C functions behind __close do their work. */
static void raise_interrupt(lua_State *L, lua_Debug *event) {
    if (!interrupted && !overdue) {
        lua_sethook(L, NULL, 0, 0); /* a coroutine that inherited the hook */
    } else if (event->event == LUA_HOOKCOUNT) {
        lua_pushliteral(L, "interrupted");
        lua_error(L);
    }
}

static void handle(int signal_number, void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

static void mask_interrupt(int how, sigset_t *before) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    pthread_sigmask(how, &set, before);
}

/* A shell stops its loop only if the command died by the signal, whatever status it exits with. */
static void die_by_interrupt(void) {
    handle(SIGINT, SIG_DFL, 0);
    mask_interrupt(SIG_UNBLOCK, NULL);
    raise(SIGINT);
    _exit(STATUS_INTERRUPTED); /* The first process of a container survives its own signals. */
}

/* No hook reaches a loop inside a coroutine or a pattern match, so a signal handler must say this.
 */
static void say_at_once(const char *message) {
    static const char erase[] = "\r\033[K";
    if (isatty(STDERR_FILENO)) (void)!write(STDERR_FILENO, erase, sizeof erase - 1);
    (void)!write(STDERR_FILENO, message, strlen(message));
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * MILLION + time.tv_nsec / 1000;
}

static void on_tick(int signal_number);

/* Sets the one timer for whatever comes next. Past a deadline, ticks also end a blocked read. */
static void schedule(void) {
    int64_t wait = 0;
    if (interrupted || ticks_left > 0 || overdue)
        wait = TICK_MICROSECONDS;
    else if (timed && (wait = deadline - now()) < 1)
        wait = 1;
    next_tick = wait > 0 ? now() + wait : 0;
    if (wait > 0) handle(SIGALRM, on_tick, overdue ? 0 : SA_RESTART);
    struct timeval time = {.tv_sec = (time_t)(wait / MILLION), .tv_usec = (int)(wait % MILLION)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = time}, NULL);
}

/* The mask and count of the stock interpreter, which is what a running query looks for. */
static void set_hook(lua_State *L) {
    lua_sethook(L, raise_interrupt, LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE | LUA_MASKCOUNT, 1);
}

/* A query removes the hook when it raises, and a script may catch that error and go on. */
static void on_tick(int signal_number) {
    (void)signal_number;
    int cause = errno;
    lua_State *L = guarded;
    if (L && interrupted) set_hook(L);
    if (ticks_left > 0 && --ticks_left == 0) {
        say_at_once("nimber: interrupted\n");
        die_by_interrupt();
    }
    L = timed;
    if (L && now() >= deadline) {
        if (++overdue == OVERDUE_TICKS) {
            say_at_once(last_words);
            _exit(STATUS_LIMIT);
        }
        set_hook(L);
    }
    schedule();
    errno = cause;
}

static void on_interrupt(int signal_number) {
    (void)signal_number;
    lua_State *L = guarded;
    if (!L) {
        unclaimed = true;
        return;
    }
    if (!atomic_exchange(&interrupted, true)) {
        if (fatal) ticks_left = GRACE_TICKS;
        schedule();
    }
    set_hook(L);
}

/* interruptible(action, fatal) -> whether Ctrl-C stopped it */
static int terminal_interruptible(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    if (!lua_pushthread(L)) return luaL_error(L, "interruptible needs the main thread");
    lua_State *outer = guarded;
    bool outer_fatal = atomic_exchange(&fatal, lua_toboolean(L, 2));
    lua_settop(L, 1);
    guarded = L;
    handle(SIGINT, on_interrupt, 0); /* no SA_RESTART, so that a blocked read returns */

    int status = lua_pcall(L, 0, 0, 0);

    guarded = outer;
    fatal = outer_fatal;
    bool stopped = atomic_exchange(&interrupted, false);
    if (stopped) lua_sethook(L, NULL, 0, 0);
    if (stopped) schedule();
    if (!stopped && status != LUA_OK) return lua_error(L);
    lua_pushboolean(L, stopped);
    return 1;
}

/* within(seconds, last_words, action, ...) -> false if its time ran out, else true and its result
 */
static int terminal_within(lua_State *L) {
    enum { SECONDS = 1, LAST_WORDS, ACTION };
    double seconds = luaL_checknumber(L, SECONDS);
    const char *words = luaL_checkstring(L, LAST_WORDS);
    if (!lua_pushthread(L)) return luaL_error(L, "within needs the main thread");
    lua_pop(L, 1);
    lua_State *outer = timed;
    int64_t outer_deadline = deadline;
    int64_t own = seconds < LONGEST_SECONDS ? now() + (int64_t)(seconds * MILLION) : 0;
    bool comes_first = own > 0 && (!outer || own < outer_deadline);
    if (comes_first) {
        if (!outer) snprintf(last_words, sizeof last_words, "%s", words);
        deadline = own;
        timed = L;
        if (next_tick == 0 || next_tick > own) schedule();
    }

    int status = lua_pcall(L, lua_gettop(L) - ACTION, 1, 0);

    bool is_late = false;
    if (comes_first) {
        timed = outer;
        deadline = outer_deadline;
        is_late = atomic_exchange(&overdue, 0) > 0;
        if (is_late && !interrupted) lua_sethook(L, NULL, 0, 0);
        if (is_late || !outer) schedule();
    }
    if (!is_late && status != LUA_OK) return lua_error(L);
    lua_pushboolean(L, !is_late);
    lua_insert(L, -2);
    return 2;
}

/* await_input() -> true once standard input can be read, or false after Ctrl-C */
static int terminal_await_input(lua_State *L) {
    handle(SIGINT, on_interrupt, 0);
    /* The signal is held back except inside pselect, so none slips between the test and the wait.
     */
    sigset_t before;
    mask_interrupt(SIG_BLOCK, &before);
    while (!unclaimed) {
        fd_set input;
        FD_ZERO(&input);
        FD_SET(STDIN_FILENO, &input);
        if (pselect(STDIN_FILENO + 1, &input, NULL, NULL, NULL, &before) >= 0 || errno != EINTR)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    lua_pushboolean(L, !atomic_exchange(&unclaimed, false));
    return 1;
}

/* abandon_line(path): has the readline behind this loaded library drop its line and restore the
 * terminal. lua-readline's handler_remove would do that only after closing readline's stream. */
static int terminal_abandon_line(lua_State *L) {
    static const char *const steps[] = {"rl_free_line_state", "rl_callback_sigcleanup",
                                        "rl_deprep_terminal"};
    void *library = dlopen(luaL_checkstring(L, 1), RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return 0;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        void *symbol = dlsym(library, steps[i]);
        void (*step)(void) = NULL;
        memcpy((void *)&step, (const void *)&symbol, sizeof step);
        if (step) step();
    }
    dlclose(library);
    return 0;
}

/* end_at_closed_pipe(): a parent may have left SIGPIPE ignored, which would turn it into errors. */
static int terminal_end_at_closed_pipe(lua_State *L) {
    (void)L;
    handle(SIGPIPE, SIG_DFL, 0);
    return 0;
}

static void flush_and_die(void) {
    fflush(NULL);
    die_by_interrupt();
}

/* exit_by_interrupt(): turns the coming exit, after Lua's finalizers, into death by SIGINT. */
static int terminal_exit_by_interrupt(lua_State *L) {
    (void)L;
    (void)atexit(flush_and_die);
    return 0;
}

static int check_descriptor(lua_State *L) {
    luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    return stream->closef ? fileno(stream->f) : -1;
}

/* is_terminal(file) -> boolean */
static int terminal_is_terminal(lua_State *L) {
    lua_pushboolean(L, isatty(check_descriptor(L)));
    return 1;
}

/* width(file) -> columns, or nil where that is unknown */
static int terminal_width(lua_State *L) {
    struct winsize size;
    if (ioctl(check_descriptor(L), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        lua_pushinteger(L, size.ws_col);
    else
        lua_pushnil(L);
    return 1;
}

int nb_open_terminal(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"interruptible", terminal_interruptible},
        {"abandon_line", terminal_abandon_line},
        {"await_input", terminal_await_input},
        {"end_at_closed_pipe", terminal_end_at_closed_pipe},
        {"exit_by_interrupt", terminal_exit_by_interrupt},
        {"is_terminal", terminal_is_terminal},
        {"width", terminal_width},
        {"within", terminal_within},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_setfield(L, 1, "terminal");
    return 0;
}
