#include "base/platform.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#ifdef __linux__
#include <sys/auxv.h>
#elif defined(__FreeBSD__) || defined(__DragonFly__) || defined(__OpenBSD__)
#include <pthread_np.h>
#include <signal.h>
#endif

double nimber_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void nb_prefer_large_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    enum { PAGE = 4096 };
    size_t offset = (uintptr_t)block % PAGE;
    if (size >= NB_LARGE_PAGE) madvise((char *)block - offset, size + offset, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

typedef struct stack {
    uintptr_t base;
    size_t size; /* 0 if it is unknown */
} stack;

/* Linux grows the stack on which a process began, up to its limit, and musl tells only how far it
   has grown. The program's name lies at its top. */
static stack first_stack(void) {
#ifdef __linux__
    enum { MOST_BYTES = 256 << 20 };
    uintptr_t name = getauxval(AT_EXECFN), page = getauxval(AT_PAGESZ);
    struct rlimit limit;
    if (name && page && getrlimit(RLIMIT_STACK, &limit) == 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        uintptr_t top = ((name + strlen((const char *)name) + sizeof name) | (page - 1)) + 1;
        size_t size = limit.rlim_cur < MOST_BYTES ? limit.rlim_cur / page * page : MOST_BYTES;
        return (stack){top - size, size};
    }
#endif
    return (stack){0};
}

/* POSIX has no way to ask, so each system has its own. */
static stack thread_stack(void) {
    void *lowest = NULL;
    size_t size = 0;
#if defined(NIMBER_SINGLE_THREADED)
    /* There is no thread library to ask. */
#elif defined(__linux__) || defined(__NetBSD__)
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
#elif defined(__FreeBSD__) || defined(__DragonFly__)
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        if (pthread_attr_get_np(pthread_self(), &attributes) == 0)
            pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
#elif defined(__OpenBSD__)
    stack_t segment;
    if (pthread_stackseg_np(pthread_self(), &segment) == 0) {
        size = segment.ss_size;
        lowest = (char *)segment.ss_sp - size;
    }
#elif defined(__APPLE__)
    size = pthread_get_stacksize_np(pthread_self());
    lowest = (char *)pthread_get_stackaddr_np(pthread_self()) - size;
#endif
    return (stack){(uintptr_t)lowest, size};
}

size_t nimber_stack_extent(uintptr_t *base) {
    stack own = first_stack();
    if ((uintptr_t)__builtin_frame_address(0) - own.base >= own.size) own = thread_stack();
    *base = own.base;
    return own.size;
}

#ifdef NIMBER_SINGLE_THREADED

// NOLINTBEGIN(readability-non-const-parameter)
// clang-format off
bool nb_mutex_init(nb_mutex *mutex) { return mutex != NULL; }
void nb_mutex_destroy(nb_mutex *mutex) { (void)mutex; }
void nb_lock(nb_mutex *mutex) { (void)mutex; }
void nb_unlock(nb_mutex *mutex) { (void)mutex; }
bool nb_condition_init(nb_condition *condition) { return condition != NULL; }
void nb_condition_destroy(nb_condition *condition) { (void)condition; }
void nb_condition_signal(nb_condition *condition) { (void)condition; }
void nb_condition_wait_briefly(nb_condition *condition, nb_mutex *held) { (void)condition, (void)held; }
void nb_thread_join(const nb_thread *thread) { (void)thread; }
void nb_yield(void) {}
// clang-format on

bool nb_thread_start(nb_thread *thread, void *(*run)(void *data), void *data) {
    (void)thread, (void)run, (void)data;
    return false;
}
// NOLINTEND(readability-non-const-parameter)

#else

#include <sched.h>
#include <signal.h>

bool nb_mutex_init(nb_mutex *mutex) {
    return pthread_mutex_init(mutex, NULL) == 0;
}

void nb_mutex_destroy(nb_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void nb_lock(nb_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void nb_unlock(nb_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

bool nb_condition_init(nb_condition *condition) {
    return pthread_cond_init(condition, NULL) == 0;
}

void nb_condition_destroy(nb_condition *condition) {
    pthread_cond_destroy(condition);
}

void nb_condition_signal(nb_condition *condition) {
    pthread_cond_signal(condition);
}

void nb_condition_wait_briefly(nb_condition *condition, nb_mutex *held) {
    enum { WAIT_NANOSECONDS = 1000000, NANOSECONDS = 1000000000 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += WAIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    pthread_cond_timedwait(condition, held, &until);
}

/* Compiled rules recurse on a thread's stack, and by default musl gives it 128 KiB and macOS 512.
   A thread inherits the signal mask of the one that starts it. */
bool nb_thread_start(nb_thread *thread, void *(*run)(void *data), void *data) {
    enum { LEAST_STACK_BYTES = 8 << 20 };
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    size_t size = 0;
    pthread_attr_getstacksize(&attributes, &size);
    if (size < LEAST_STACK_BYTES) pthread_attr_setstacksize(&attributes, LEAST_STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, &attributes, run, data) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void nb_thread_join(const nb_thread *thread) {
    pthread_join(*thread, NULL);
}

void nb_yield(void) {
    sched_yield();
}

#endif
