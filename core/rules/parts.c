#include "rules/parts.h"

void nb_parts_append(nimber_buffer *list, const nimber_game *game, nimber_bytes key) {
    nimber_write_integer(list, (int64_t)game->id);
    nimber_write_integer(list, (int64_t)key.size);
    nimber_buffer_append(list, key.data, key.size);
}

static nimber_game *member(const nb_members *members, uint64_t id) {
    size_t low = 0, high = members->count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (members->games[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return members->games[low];
}

bool nb_parts_next(const nb_members *members, nimber_bytes *rest, nb_part *part) {
    int64_t id, size;
    if (!nb_read_integer(rest, &id) || !nb_read_integer(rest, &size)) return false;
    *part = (nb_part){member(members, (uint64_t)id), {rest->data, (size_t)size}};
    rest->data += size;
    rest->size -= (size_t)size;
    return true;
}

bool nb_parts_only(const nb_members *members, nimber_bytes list, nb_part *part) {
    return nb_parts_next(members, &list, part) && list.size == 0;
}

nimber_status nb_parts_unpack(const nb_members *members, nimber_bytes list, nimber_buffer *parts) {
    nb_buffer_reset(parts);
    for (nb_part part; nb_parts_next(members, &list, &part);)
        nimber_buffer_append(parts, &part, sizeof part);
    return parts->status;
}

nimber_game *nb_parts_of_one_game(const nb_members *members, nimber_bytes list,
                                  nimber_buffer *keys) {
    nimber_game *game = NULL;
    nb_buffer_reset(keys);
    for (nb_part part; nb_parts_next(members, &list, &part);) {
        if (part.key.size == 0) continue;
        if (game && part.game != game) return NULL;
        game = part.game;
        nimber_buffer_append(keys, &part.key, sizeof part.key);
    }
    return game;
}

/* The engine cannot read keys, so a longer one, or a larger number, counts as harder. */
static bool is_larger(const nb_part *a, const nb_part *b) {
    bool a_searched = a->key.size > 0 && !(a->game->rules.flags & NIMBER_DIRECT_VALUES);
    bool b_searched = b->key.size > 0 && !(b->game->rules.flags & NIMBER_DIRECT_VALUES);
    return a_searched != b_searched ? a_searched : nb_bytes_compare(a->key, b->key) > 0;
}

size_t nb_largest_part(const nb_part *parts, size_t count) {
    size_t largest = 0;
    for (size_t i = 1; i < count; i++)
        if (is_larger(&parts[i], &parts[largest])) largest = i;
    return largest;
}
