/* The memo never gives a wrong fact, even to a reader in a race or when it must forget. */
#include <pthread.h>

#include "check.h"
#include "memo/memo.h"

enum { KEYS = 60000, THREADS = 3, SMALL_BYTES = 512 << 10 };

typedef struct made_key {
    uint8_t bytes[32];
    nimber_bytes key;
} made_key;

/* Dense integers, sparse ones, short bytes that only look like integers, and long keys. */
static void make_key(made_key *made, uint32_t n) {
    size_t size;
    memset(made->bytes, 0, sizeof made->bytes);
    if (n % 4 < 2) {
        size = nb_encode_integer(made->bytes, n % 4 ? (int64_t)n * 1000003 : n / 4);
    } else if (n % 4 == 2) {
        memcpy(made->bytes, (uint8_t[]){NB_TAG_POSITIVE + 2, 0, n >> 10 & 0xFF, n >> 2 & 0xFF}, 4);
        size = 4;
    } else {
        size = 7 + n % 21;
        memcpy(made->bytes + size - sizeof n, &n, sizeof n);
    }
    made->key = (nimber_bytes){made->bytes, size};
}

/* Facts of every size, which move between slots, pages and records as `version` changes. */
static uint64_t fact_of(uint32_t n, unsigned version) {
    return nb_mix(n + version) >> (n / 4 + 7 * version) % 64 | 1;
}

typedef struct job {
    nb_memo *memo;
    uint32_t first;
} job;

static void *fill_and_read(void *data) {
    const job *work = data;
    made_key made;
    for (uint32_t n = work->first; n < KEYS; n += THREADS) {
        make_key(&made, n);
        nimber_words key = nb_pack(NULL, made.key);
        CHECK_EQUAL(nb_memo_put(work->memo, &key, made.bytes, fact_of(n, 0), n % 7, work->first),
                    NIMBER_OK);
        uint32_t other = (uint32_t)(nb_mix(n) >> 32) % KEYS;
        make_key(&made, other);
        uint64_t fact = nb_memo_find(work->memo, made.key);
        CHECK(fact == 0 || fact == fact_of(other, 0));
    }
    return NULL;
}

static void fill_in_a_race(nb_memo *memo) {
    pthread_t threads[THREADS];
    job jobs[THREADS];
    nb_memo_share(memo, true);
    for (uint32_t i = 0; i < THREADS; i++) {
        jobs[i] = (job){memo, i};
        pthread_create(&threads[i], NULL, fill_and_read, &jobs[i]);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    nb_memo_share(memo, false);
}

static uint32_t count_known(const nb_memo *memo, unsigned version) {
    made_key made;
    uint32_t known = 0;
    for (uint32_t n = 0; n < KEYS + 1000; n++) {
        make_key(&made, n);
        uint64_t fact = nb_memo_find(memo, made.key);
        CHECK(fact == 0 || (n < KEYS && fact == fact_of(n, version)));
        known += fact != 0;
    }
    return known;
}

static void keeps_and_replaces_facts(void) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    nb_memo *memo = nb_memo_new(context, NULL, true);
    fill_in_a_race(memo);
    CHECK(count_known(memo, 0) > KEYS * 9 / 10);

    made_key made;
    for (uint32_t n = 0; n < KEYS; n++) {
        make_key(&made, n);
        CHECK_EQUAL(nb_memo_set(memo, made.key, fact_of(n, 1)), NIMBER_OK);
    }
    CHECK_EQUAL(count_known(memo, 1), KEYS);
    nb_memo_free(memo);
    CHECK_EQUAL(nimber_context_bytes(context), 0);
    nimber_context_release(context);
}

static nimber_status fill_within_the_limit(void *context, nimber_call *call) {
    (void)call;
    nb_memo *memo = nb_memo_new(context, NULL, true);
    fill_in_a_race(memo);
    uint32_t known = count_known(memo, 0);
    CHECK(known > 1000 && known < KEYS);
    CHECK(nimber_context_bytes(context) <= SMALL_BYTES);
    nb_memo_free(memo);
    return NIMBER_OK;
}

static void forgets_at_the_limit(void) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    nimber_context_set_limits(context, &(nimber_limits){.memory = SMALL_BYTES});
    nimber_run_job(context, NULL, fill_within_the_limit, context);
    nimber_context_release(context);
}

int main(void) {
    RUN(keeps_and_replaces_facts);
    RUN(forgets_at_the_limit);
    return check_report();
}
