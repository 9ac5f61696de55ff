/* The harness of the C tests:
 *
 *     static void sums_add_up(void) { CHECK_EQUAL(1 + 1, 2); }
 *     int main(void) { RUN(sums_add_up); return check_report(); }
 *
 * A failed CHECK is printed and the test goes on; a failed REQUIRE returns from it. */
#ifndef NIMBER_TESTS_CHECK_H
#define NIMBER_TESTS_CHECK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) check_that((condition), #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected)                                                              \
    check_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, fragment) check_contains((text), (fragment), __FILE__, __LINE__)
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!CHECK(condition)) return;                                                             \
    } while (0)
#define RUN(test) check_run((test), #test)

static atomic_int check_failures;
static int check_tests_passed, check_tests_failed;

static inline bool check_that(bool holds, const char *text, const char *file, int line) {
    if (holds) return true;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    check_failures++;
    return false;
}

static inline bool check_equal(long long actual, long long expected, const char *text,
                               const char *file, int line) {
    if (actual == expected) return true;
    fprintf(stderr, "%s:%d: %s is %lld, expected %lld\n", file, line, text, actual, expected);
    check_failures++;
    return false;
}

static inline bool check_contains(const char *text, const char *fragment, const char *file,
                                  int line) {
    if (text && strstr(text, fragment)) return true;
    fprintf(stderr, "%s:%d: \"%s\" lacks \"%s\"\n", file, line, text ? text : "(null)", fragment);
    check_failures++;
    return false;
}

static inline void check_run(void (*test)(void), const char *name) {
    int before = check_failures;
    test();
    if (check_failures == before) {
        check_tests_passed++;
    } else {
        check_tests_failed++;
        fprintf(stderr, "FAILED %s\n", name);
    }
}

/* Prints the totals and returns main's exit status. A program that ran no test fails. */
static inline int check_report(void) {
    if (check_tests_failed == 0 && (check_failures > 0 || check_tests_passed == 0))
        check_tests_failed = 1;
    printf("%d passed, %d failed\n", check_tests_passed, check_tests_failed);
    return check_tests_failed > 0;
}

#endif
