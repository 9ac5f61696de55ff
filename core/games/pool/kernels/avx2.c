/* The kernel for x86-64 processors with AVX2. */
#include "games/pool/kernels/kernel.h"

#include <stddef.h>

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 32
#define TARGET __attribute__((target("avx2")))
#define LOOK_UP(table, indexes) ((vector)_mm256_shuffle_epi8((__m256i)(table), (__m256i)(indexes)))
#include "games/pool/kernels/body.h"
#include "games/pool/kernels/planes_body.h"

const nb_kernel *nb_avx2_kernel(void) {
    static const nb_kernel kernel = {"AVX2", LANES, solve_batch, solve_planes};
    return __builtin_cpu_supports("avx2") ? &kernel : NULL;
}
#else
const nb_kernel *nb_avx2_kernel(void) {
    return NULL;
}
#endif
