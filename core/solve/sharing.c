#include "solve/sharing.h"

/* A position's later options are needed only if the earlier ones fail. That is likely once the
   first has, and among many options once the first of so many have. */
enum { ONE_IN = 8 };

/* Smaller positions are over before another thread would notice. */
enum { LEAST_WORK = 16 };

static _Atomic uint32_t *place_of(const nb_depth_first *search, const nimber_words *position,
                                  uint32_t *hash) {
    uint64_t mixed = nb_hash_of(position);
    *hash = (uint32_t)mixed | 1;
    return &search->busy->hashes[(mixed >> 32) % NB_BUSY_PLACES];
}

bool nb_defer_or_enter(nb_depth_first *search) {
    nb_frame *frame = search->top;
    nimber_words *option = nb_next_option(search);
    if (!frame->lists_moves || nb_order_work(search->order, frame->depth + 1) < LEAST_WORK)
        return false;
    uint32_t hash;
    _Atomic uint32_t *place = place_of(search, option, &hash);
    size_t tried = frame->next - frame[-1].end, others = frame->end - frame->next - 1;
    bool may_wait = others > 0 && (tried > (tried + others) / ONE_IN || frame->fold.needs_all) &&
                    !(option->marks & NB_DEFERRED) &&
                    option->form == nb_option_at(search, frame->end - 1)->form;
    if (!may_wait || atomic_load_explicit(place, memory_order_relaxed) != hash) {
        atomic_store_explicit(place, hash, memory_order_relaxed);
        option->marks |= NB_ENTERED;
        return false;
    }
    nimber_words deferred = *option;
    deferred.marks |= NB_DEFERRED;
    deferred.rank = 0;
    deferred.marks &= (uint8_t)~NB_PROMISING;
    memmove(option, option + 1, others * sizeof *option);
    option[others] = deferred;
    return true;
}

void nb_leave_busy(nb_depth_first *search, const nimber_words *position) {
    uint32_t hash;
    if (position->marks & NB_ENTERED)
        atomic_store_explicit(place_of(search, position, &hash), 0, memory_order_relaxed);
}
