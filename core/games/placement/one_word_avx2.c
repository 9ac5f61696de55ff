/* One-word boards on x86-64 processors with AVX2, BMI2 and POPCNT. */
#include <stdlib.h>

#include "games/placement/records.h"
#include "games/placement/width.h"

#ifdef __x86_64__
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

#define WORDS 1
#define VECTOR_BYTES 32
#include "games/placement/search_body.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const nb_width *nb_one_word_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &width : NULL;
}
#else
const nb_width *nb_one_word_avx2(void) {
    return NULL;
}
#endif
