#include "base/steps.h"

#include <math.h>

#define LONGEST_SHORT_STEP 0.1

/* Gives back at least one piece. Returns whether none is left. */
static bool give_back(nimber_context *context, double deadline) {
    while (context->waiting) {
        nb_waiting_block *block = context->waiting, old = *block;
        size_t size = old.size > 2 * NB_PIECE_BYTES ? old.size - NB_PIECE_BYTES : 0;
        nb_waiting_block *rest = context->allocator(context->allocator_data, block, old.size, size);
        if (!rest && size > 0) context->allocator(context->allocator_data, block, old.size, 0);
        if (rest) rest->size = size;
        context->waiting = rest ? rest : old.next;
        if (nimber_now() >= deadline) break;
    }
    return !context->waiting;
}

nimber_status nb_take_step(nimber_context *context, double seconds, nb_step_work work, void *data) {
    double deadline = nimber_now() + seconds;
    if (!give_back(context, deadline)) return NIMBER_PAUSED;
    if (!work) return NIMBER_OK;
    bool outer = context->is_in_short_step;
    context->is_in_short_step = seconds <= LONGEST_SHORT_STEP;
    nimber_status status = work(data, fmax(deadline - nimber_now(), 0));
    context->is_in_short_step = outer;
    if (status == NIMBER_OK) return give_back(context, deadline) ? NIMBER_OK : NIMBER_PAUSED;
    if (status != NIMBER_PAUSED) nb_end_steps(context);
    return status;
}

void nb_end_steps(nimber_context *context) {
    give_back(context, INFINITY);
}
