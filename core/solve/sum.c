#include "solve/sum.h"

#include <stdlib.h>

#include "memo/memos.h"

nb_sums nb_sums_new(nb_query *query, const nb_members *members) {
    nimber_buffer empty = {.context = query->context};
    return (nb_sums){
        query, members, nb_options_new(query->context, false), nb_stack_new(query), empty, empty,
        empty, empty};
}

void nb_sums_free(nb_sums *sums) {
    nb_options_free(&sums->options);
    nimber_buffer_free(&sums->pieces);
    nimber_buffer_free(&sums->split);
    nb_stack_free(&sums->stack);
    nimber_buffer_free(&sums->sorted);
    nimber_buffer_free(&sums->canonical);
}

static nimber_status add_if_alive(nb_sums *sums, nb_part part) {
    enum { STUCK = 1, MOBILE };
    nb_memo *memo = nb_memo_of(part.game, NULL, NB_OF_MOBILITY);
    if (!memo) return NIMBER_LIMIT;
    nimber_words key = nb_pack(part.game->layout, part.key);
    uint64_t fact = nb_memo_get(memo, &key, part.key.data);
    if (fact == 0) {
        bool has_moves;
        NB_TRY(nb_ask_has_moves(sums->query, part.game, part.key, &has_moves));
        fact = has_moves ? MOBILE : STUCK;
        NB_TRY(nb_memo_put(memo, &key, part.key.data, fact, 1, sums->query->thread));
    }
    if (fact == MOBILE) nb_parts_append(&sums->pieces, part.game, part.key);
    return NIMBER_OK;
}

static nimber_status add_pieces_of(nb_sums *sums, nb_part part) {
    nb_buffer_reset(&sums->split);
    NB_TRY(nb_representative(&sums->stack, part.game, &part.key));
    NB_TRY(nb_append_parts(&sums->stack, part, &sums->split));
    nimber_bytes rest = nb_buffer_bytes(&sums->split);
    for (nb_part piece; nb_parts_next(sums->members, &rest, &piece);)
        NB_TRY(add_if_alive(sums, piece));
    return NIMBER_OK;
}

static int compare_parts(const void *left, const void *right) {
    const nb_part *a = left, *b = right;
    if (a->game != b->game) return a->game->id < b->game->id ? -1 : 1;
    return nb_bytes_compare(a->key, b->key);
}

/* Sets sums->sorted to the parts that the list comes to. */
static nimber_status sort_pieces(nb_sums *sums, nimber_bytes list) {
    nb_buffer_reset(&sums->pieces);
    for (nb_part part; nb_parts_next(sums->members, &list, &part);)
        NB_TRY(add_pieces_of(sums, part));
    NB_TRY(sums->pieces.status);
    NB_TRY(nb_parts_unpack(sums->members, nb_buffer_bytes(&sums->pieces), &sums->sorted));
    size_t count = NB_COUNT(nb_part, sums->sorted);
    if (count > 1) qsort(sums->sorted.data, count, sizeof(nb_part), compare_parts);
    return NIMBER_OK;
}

/* Merges the pieces of `list` with the parts of `sum`, less the one that ends at `left_out`. */
static nimber_status merge(nb_sums *sums, nimber_bytes sum, const uint8_t *left_out,
                           nimber_bytes list) {
    NB_TRY(sort_pieces(sums, list));
    const nb_part *pieces = NB_ITEMS(nb_part, sums->sorted);
    size_t count = NB_COUNT(nb_part, sums->sorted), next = 0;
    nimber_buffer *out = &sums->canonical;
    nb_buffer_reset(out);
    for (nb_part part; nb_parts_next(sums->members, &sum, &part);) {
        for (; next < count && compare_parts(&pieces[next], &part) < 0; next++)
            nb_parts_append(out, pieces[next].game, pieces[next].key);
        if (sum.data != left_out) nb_parts_append(out, part.game, part.key);
    }
    for (; next < count; next++) nb_parts_append(out, pieces[next].game, pieces[next].key);
    return out->status;
}

nimber_status nb_sum_canonical(nb_sums *sums, nimber_bytes list, nimber_bytes *canonical) {
    NB_TRY(merge(sums, (nimber_bytes){0}, NULL, list));
    *canonical = nb_buffer_bytes(&sums->canonical);
    return NIMBER_OK;
}

nimber_status nb_sum_moves(nb_sums *sums, nimber_bytes sum,
                           bool (*receive)(void *data, nimber_bytes option), void *data) {
    nimber_bytes rest = sum;
    for (nb_part part, previous = {0}; nb_parts_next(sums->members, &rest, &part);
         previous = part) {
        if (previous.game && compare_parts(&previous, &part) == 0) continue;
        NB_TRY(nb_options_of_rule(&sums->options, sums->query, part));
        for (size_t i = 0; i < nb_options_count(&sums->options); i++) {
            nb_spend(sums->query, 1); /* an option of a sum costs as much as most positions */
            NB_TRY(nb_poll(sums->query));
            NB_TRY(merge(sums, sum, rest.data, nb_options_at(&sums->options, i).list));
            if (receive(data, nb_buffer_bytes(&sums->canonical))) return NIMBER_OK;
        }
    }
    return NIMBER_OK;
}
