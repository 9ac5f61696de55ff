/* What the core asks of the operating system: locks, threads, the clock and memory.

   With NIMBER_SINGLE_THREADED no thread ever starts and locks do nothing, so the core needs no
   thread library. Every query then runs on the thread that asked it. */
#ifndef NB_PLATFORM_H
#define NB_PLATFORM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "nimber/host.h"

#ifdef NIMBER_SINGLE_THREADED
typedef char nb_mutex, nb_condition, nb_thread;
#define NB_UNLOCKED 0
#else
#include <pthread.h>
typedef pthread_mutex_t nb_mutex;
typedef pthread_cond_t nb_condition;
typedef pthread_t nb_thread;
#define NB_UNLOCKED PTHREAD_MUTEX_INITIALIZER
#endif

bool nb_mutex_init(nb_mutex *mutex);
void nb_mutex_destroy(nb_mutex *mutex);
void nb_lock(nb_mutex *mutex);
void nb_unlock(nb_mutex *mutex);

bool nb_condition_init(nb_condition *condition);
void nb_condition_destroy(nb_condition *condition);
void nb_condition_signal(nb_condition *condition);

/* Waits for a signal, or for about a millisecond. */
void nb_condition_wait_briefly(nb_condition *condition, nb_mutex *held);

/* The new thread takes no signals: those are for the host's threads. False if it did not start. */
bool nb_thread_start(nb_thread *thread, void *(*run)(void *data), void *data);
void nb_thread_join(const nb_thread *thread);

/* Lets another thread run, for one that is waiting in a loop. */
void nb_yield(void);

/* A lock for a few microseconds of work. All zeros is unlocked. */
static inline void nb_spin_lock(atomic_bool *lock) {
    while (atomic_exchange_explicit(lock, true, memory_order_acquire)) nb_yield();
}

static inline void nb_spin_unlock(atomic_bool *lock) {
    atomic_store_explicit(lock, false, memory_order_release);
}

enum { NB_LARGE_PAGE = 1 << 21 };

/* For a block that is read at random, where small pages would make most reads miss the TLB. */
void nb_prefer_large_pages(void *block, size_t size);

#endif
