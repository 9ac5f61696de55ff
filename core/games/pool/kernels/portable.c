/* The kernel for any processor: SSE2 on x86-64, NEON on ARM64, plain integers elsewhere. */
#define LANES 16
#define TARGET

#ifdef __aarch64__
#include <arm_neon.h>
#define LOOK_UP(table, indexes) ((vector)vqtbl1q_u8((uint8x16_t)(table), (uint8x16_t)(indexes)))
#endif

#include "games/pool/kernels/body.h"
#include "games/pool/kernels/planes_body.h"

const nb_kernel nb_portable_kernel = {"portable", LANES, solve_batch, solve_planes};
