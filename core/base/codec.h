/* What the core needs of the codec beyond the public functions. */
#ifndef NB_CODEC_H
#define NB_CODEC_H

#include "base/buffer.h"
#include "nimber/state.h"

/* Whether the whole state is one integer. */
static inline bool nb_state_integer(nimber_bytes state, int64_t *value) {
    return nb_read_integer(&state, value) && state.size == 0;
}

#endif
