#include "play/playout.h"

/* Keeps one of the options, each with the same chance, without storing the others. */
typedef struct sampler {
    nimber_call call;
    nb_walker *walker;
    nimber_buffer *list;
    size_t seen;
    uint32_t name;
    int64_t points;
    bool again;
} sampler;

static bool sample(nimber_call *call, const nimber_option *option) {
    sampler *self = (sampler *)call;
    if (nb_random_below(self->walker, ++self->seen) == 0) {
        nb_buffer_reset(self->list);
        for (size_t i = 0; i < option->count; i++)
            nb_parts_append(self->list, call->game, option->parts[i]);
        bool is_own_label = option->label.size == 0 && option->count == 1;
        self->name = nb_name_of_move(is_own_label ? option->parts[0] : option->label);
        self->points = option->points;
        self->again = option->again;
    }
    return nb_call_failed(call, self->list->status) || self->seen == NB_MOST_PLIES;
}

void nb_playout_init(nb_playout *playout, nimber_context *context) {
    playout->list = playout->next = playout->picked = (nimber_buffer){.context = context};
}

void nb_playout_free(nb_playout *playout) {
    nimber_buffer_free(&playout->list);
    nimber_buffer_free(&playout->next);
    nimber_buffer_free(&playout->picked);
}

nimber_status nb_playout_start(nb_playout *playout, nimber_bytes list) {
    playout->length = 0;
    playout->others_turn = false;
    playout->value = 0;
    nb_buffer_reset(&playout->list);
    nimber_buffer_append(&playout->list, list.data, list.size);
    return playout->list.status;
}

static void add_value(nb_playout *playout, double for_mover) {
    playout->value += playout->others_turn ? -for_mover : for_mover;
}

static size_t pick_part(nb_walker *walker, nimber_bytes list, nb_part *picked) {
    size_t count = 0;
    for (nimber_bytes rest = list; nb_parts_next(walker->members, &rest, picked);) count++;
    size_t index = count > 1 ? nb_random_below(walker, count) : 0;
    for (size_t i = 0; i <= index; i++) nb_parts_next(walker->members, &list, picked);
    return index;
}

/* A part that turns out to have no move is dropped instead. */
static nimber_status move_at_random(nb_playout *playout, nb_walker *walker) {
    nb_part part;
    size_t index = pick_part(walker, nb_buffer_bytes(&playout->list), &part);
    sampler move = {nb_call_of(part.game, walker->query), walker, &playout->picked};
    move.call.receive = sample;
    move.call.wants_labels = true;
    nb_buffer_reset(&playout->picked);
    if (part.key.size > 0) NB_TRY(nb_ask_moves(&move.call, part.key));
    NB_TRY(nb_list_after(nb_buffer_bytes(&playout->list),
                         (nb_option){nb_buffer_bytes(&playout->picked), .part = index},
                         &playout->next));
    nimber_buffer before = playout->list;
    playout->list = playout->next;
    playout->next = before;
    if (move.seen == 0) return NIMBER_OK;
    add_value(playout, (double)move.points);
    playout->moves[playout->length].name = move.name;
    playout->moves[playout->length++].by_other = playout->others_turn;
    playout->others_turn ^= !move.again;
    return NIMBER_OK;
}

nimber_status nb_playout_run(nb_playout *playout, nb_walker *walker) {
    while (playout->length < NB_LONGEST_PLAYOUT) {
        if (walker->query->pause_due) return NIMBER_PAUSED;
        NB_TRY(nb_examine(walker->query, 1));
        bool ended = playout->list.size == 0;
        nimber_outcome outcome = nb_outcome_when_stuck(walker);
        if (!ended)
            NB_TRY(nb_has_result(walker, nb_buffer_bytes(&playout->list), &ended, &outcome));
        if (ended) {
            add_value(playout, (double)outcome - NIMBER_DRAW);
            break;
        }
        NB_TRY(move_at_random(playout, walker));
    }
    return NIMBER_OK;
}
