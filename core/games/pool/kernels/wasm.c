/* The kernel for WebAssembly with SIMD. A module cannot ask at run time, so the build decides. */
#include "games/pool/kernels/kernel.h"

#include <stddef.h>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

#define LANES 16
#define TARGET
/* A browser loads a whole strip before it sums any, so the registers must hold two. */
#define STRIP 8
#define LOOK_UP(table, indexes) ((vector)wasm_i8x16_swizzle((v128_t)(table), (v128_t)(indexes)))
#include "games/pool/kernels/body.h"
#include "games/pool/kernels/planes_body.h"

const nb_kernel *nb_wasm_kernel(void) {
    static const nb_kernel kernel = {"WebAssembly SIMD", LANES, solve_batch, solve_planes};
    return &kernel;
}
#else
const nb_kernel *nb_wasm_kernel(void) {
    return NULL;
}
#endif
