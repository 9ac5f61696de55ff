/* What a depth-first search does with a fact that it has found. */
#ifndef NB_FINDINGS_H
#define NB_FINDINGS_H

#include "solve/frame.h"
#include "solve/observer.h"

/* Puts a fact into the top frame's memo, and tells its game's observer. With `joins`, the memo may
   have come to know something of the position that the fact lacks. */
static inline nimber_status nb_remember(const nb_depth_first *search, const nimber_words *position,
                                        uint64_t fact, uint64_t work, bool joins) {
    const nb_frame *frame = search->top;
    const nb_kind *kind = search->folding.kind;
    const uint8_t *bytes = search->bytes.data;
    if (joins) kind->join(kind, nb_memo_get(frame->memo, position, bytes), &fact);
    NB_TRY(nb_memo_put(frame->memo, position, bytes, fact, work, search->query->thread));
    if (!frame->game->observer) return NIMBER_OK;
    const nb_members *members = position->form == NB_FORM_SUM ? search->members : NULL;
    nb_finding finding = {NB_ON_THE_WAY, kind, fact, work, {frame->game}, members};
    return nb_tell_observer(search->query, finding, position, bytes);
}

#endif
