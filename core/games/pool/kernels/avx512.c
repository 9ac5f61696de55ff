/* The kernel for x86-64 processors with AVX-512. */
#include "games/pool/kernels/kernel.h"

#include <stddef.h>

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 64
#define TARGET __attribute__((target("avx512bw")))
#define LOOK_UP(table, indexes) ((vector)_mm512_shuffle_epi8((__m512i)(table), (__m512i)(indexes)))
#include "games/pool/kernels/body.h"
#include "games/pool/kernels/planes_body.h"

const nb_kernel *nb_avx512_kernel(void) {
    static const nb_kernel kernel = {"AVX-512", LANES, solve_batch, solve_planes};
    return __builtin_cpu_supports("avx512bw") ? &kernel : NULL;
}
#else
const nb_kernel *nb_avx512_kernel(void) {
    return NULL;
}
#endif
