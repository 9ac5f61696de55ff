#include "play/plies.h"

#include "memo/memos.h"

nb_walker nb_walker_new(nb_query *query, const nb_members *members, bool misere, uint64_t seed) {
    return (nb_walker){.query = query,
                       .members = members,
                       .misere = misere,
                       .random = seed,
                       .options = nb_options_new(query->context, true),
                       .representative.context = query->context};
}

void nb_walker_free(nb_walker *walker) {
    nb_options_free(&walker->options);
    nimber_buffer_free(&walker->representative);
}

nb_plies nb_plies_new(nimber_context *context) {
    return (nb_plies){.items.context = context, .bytes.context = context};
}

void nb_plies_free(nb_plies *plies) {
    nimber_buffer_free(&plies->items);
    nimber_buffer_free(&plies->bytes);
}

void nb_plies_reset(nb_plies *plies) {
    nimber_buffer_reset(&plies->items);
    nimber_buffer_reset(&plies->bytes);
}

nimber_status nb_plies_add(nb_plies *plies, size_t part, nb_option option) {
    nb_ply ply = {plies->bytes.size,
                  (uint32_t)option.list.size,
                  (uint32_t)option.label.size,
                  option.points,
                  (uint32_t)part,
                  option.again};
    nimber_buffer_append(&plies->bytes, option.list.data, option.list.size);
    nimber_buffer_append(&plies->bytes, option.label.data, option.label.size);
    NB_TRY(plies->bytes.status);
    nimber_buffer_append(&plies->items, &ply, sizeof ply);
    return plies->items.status;
}

nimber_status nb_plies_list(nb_walker *walker, nimber_bytes list, size_t most, nb_plies *plies) {
    nb_options *options = &walker->options;
    bool is_cut = false;
    plies->is_cut = true;
    nb_part part;
    for (size_t index = 0; nb_parts_next(walker->members, &list, &part); index++) {
        if (most == 0) return NIMBER_OK;
        options->most = most;
        nimber_status status = nb_options_of_rule(options, walker->query, part);
        for (size_t i = 0; i < nb_options_count(options); i++, most--)
            NB_TRY(nb_plies_add(plies, index, nb_options_at(options, i)));
        NB_TRY(status);
        is_cut |= options->cut;
    }
    plies->is_cut = is_cut;
    return NIMBER_OK;
}

void nb_plies_shuffle(nb_walker *walker, nb_plies *plies) {
    for (size_t count = nb_plies_count(plies); count > 1; count--) {
        nb_ply *picked = nb_ply_at(plies, nb_random_below(walker, count));
        nb_ply last = *nb_ply_at(plies, count - 1);
        *nb_ply_at(plies, count - 1) = *picked;
        *picked = last;
    }
}

/* It needs no games, so it serves for a list that an earlier query left. */
static nimber_bytes without_first_part(nimber_bytes list) {
    int64_t id, size = 0;
    nimber_read_integer(&list, &id);
    nimber_read_integer(&list, &size);
    return (nimber_bytes){list.data + size, list.size - (size_t)size};
}

nimber_status nb_list_after(nimber_bytes list, size_t part, nimber_bytes replacement,
                            nimber_buffer *after) {
    nimber_bytes rest = list;
    while (part-- > 0) rest = without_first_part(rest);
    nimber_buffer_reset(after);
    nimber_buffer_append(after, list.data, list.size - rest.size);
    nimber_buffer_append(after, replacement.data, replacement.size);
    rest = without_first_part(rest);
    nimber_buffer_append(after, rest.data, rest.size);
    return after->status;
}

nimber_status nb_has_result(nb_walker *walker, nimber_bytes list, bool *ended,
                            nimber_outcome *outcome) {
    nb_part part;
    *ended = false;
    if (!nb_parts_only(walker->members, list, &part) || part.key.size == 0) return NIMBER_OK;
    return nb_ask_result(walker->query, part.game, part.key, ended, outcome);
}

nimber_status nb_is_over(nb_walker *walker, nimber_bytes list, bool *is_over,
                         nimber_outcome *outcome) {
    NB_TRY(nb_has_result(walker, list, is_over, outcome));
    if (*is_over) return NIMBER_OK;
    bool has_moves = false;
    for (nb_part part; !has_moves && nb_parts_next(walker->members, &list, &part);)
        if (part.key.size > 0)
            NB_TRY(nb_ask_has_moves(walker->query, part.game, part.key, &has_moves));
    *is_over = !has_moves;
    *outcome = nb_outcome_when_stuck(walker);
    return NIMBER_OK;
}

nimber_status nb_recall(nb_walker *walker, nimber_bytes list, bool *is_known,
                        nimber_outcome *outcome) {
    const nb_kind *kind = walker->known;
    nb_part part;
    *is_known = false;
    if (!kind || (!kind->addition && !nb_parts_only(walker->members, list, &part)))
        return NIMBER_OK;
    uint64_t total = 0;
    while (nb_parts_next(walker->members, &list, &part)) {
        NB_TRY(nb_ask_normalize(walker->query, part.game, &part.key, &walker->representative));
        uint64_t fact = part.key.size == 0
                            ? kind->terminal
                            : nb_memo_find(nb_existing_memo(part.game, kind, NB_OF_KEYS), part.key);
        total = total && fact && kind->addition ? kind->addition->add(total, fact) : fact;
        if (total == 0) return NIMBER_OK;
    }
    *is_known = kind->outcome(kind, total, outcome, &(int64_t){0});
    return NIMBER_OK;
}
