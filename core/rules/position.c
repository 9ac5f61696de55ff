/* A position's parts are the leaves of a balanced tree that positions share, so adding to a long
   sum, or moving in one, costs its logarithm and not its length. */
#include "rules/position.h"

#include "rules/ask.h"

typedef struct tree {
    size_t references;
    size_t count; /* of leaves */
    int height;   /* 0 for a leaf */
    struct tree *child[2];
    nimber_game *game; /* of the first leaf; only a leaf holds a reference */
    size_t key_size;
    uint8_t key[];
} tree;

struct nimber_position {
    size_t references;
    tree *parts;
    bool misere;
};

/* The functions below that build trees consume the references they are given, and pass null, the
   sign of a failure, along. */

static tree *retain(tree *node) {
    if (node) node->references++;
    return node;
}

static void release(tree *node) {
    if (!node || --node->references > 0) return;
    tree dead = *node;
    nimber_free(dead.game->context, node, sizeof *node + dead.key_size);
    if (dead.height == 0) nimber_game_release(dead.game);
    release(dead.child[0]);
    release(dead.child[1]);
}

static tree *leaf(nb_part part) {
    tree *node = nb_allocate(part.game->context, sizeof *node + part.key.size);
    if (!node) return NULL;
    *node = (tree){.references = 1,
                   .count = 1,
                   .game = nimber_game_retain(part.game),
                   .key_size = part.key.size};
    if (part.key.size > 0) memcpy(node->key, part.key.data, part.key.size);
    return node;
}

/* `near` goes on `side`, and `far` on the other. */
static tree *pair(int side, tree *near, tree *far) {
    tree *node = near && far ? nb_allocate(near->game->context, sizeof *node) : NULL;
    if (!node) {
        release(near);
        release(far);
        return NULL;
    }
    *node = (tree){.references = 1,
                   .count = near->count + far->count,
                   .height = 1 + (near->height > far->height ? near->height : far->height)};
    node->child[side] = near;
    node->child[!side] = far;
    node->game = node->child[0]->game;
    return node;
}

/* As `pair`, where `far` may be two levels higher: an AVL rotation. */
static tree *rotate(int side, tree *near, tree *far) {
    if (!near || !far || far->height <= near->height + 1) return pair(side, near, far);
    tree *inner = far->child[side], *outer = far->child[!side];
    tree *joined = inner->height <= outer->height
                       ? pair(side, pair(side, near, retain(inner)), retain(outer))
                       : pair(side, pair(side, near, retain(inner->child[side])),
                              pair(side, retain(inner->child[!side]), retain(outer)));
    release(far);
    return joined;
}

/* As `pair`, for trees of any heights. */
static tree *join(int side, tree *near, tree *far) {
    if (!near || !far) return pair(side, near, far);
    if (far->height > near->height + 1) return join(!side, far, near);
    if (near->height <= far->height + 1) return pair(side, near, far);
    tree *joined =
        rotate(side, retain(near->child[side]), join(side, retain(near->child[!side]), far));
    release(near);
    return joined;
}

/* Which child holds leaf *index; makes the index relative to that child. */
static int descend(const tree *node, size_t *index) {
    int side = *index >= node->child[0]->count;
    if (side) *index -= node->child[0]->count;
    return side;
}

/* Does not consume `node`. */
static tree *replace(const tree *node, size_t index, tree *replacement) {
    if (node->height == 0) return replacement;
    int side = descend(node, &index);
    return join(side, replace(node->child[side], index, replacement), retain(node->child[!side]));
}

static tree *leaf_at(tree *node, size_t index) {
    while (node->height > 0) node = node->child[descend(node, &index)];
    return node;
}

static nimber_status wrap(tree *parts, bool misere, nimber_position **position) {
    if (!parts) return NIMBER_LIMIT;
    nimber_context *context = parts->game->context;
    nimber_position *made = NULL;
    if (parts->count > NIMBER_MAX_PARTS)
        nb_fail_limit(context, NIMBER_LIMIT_SIZE, "a sum has more than the limit of %d parts",
                      NIMBER_MAX_PARTS);
    else
        made = nb_allocate(context, sizeof *made);
    if (!made) {
        release(parts);
        return NIMBER_LIMIT;
    }
    *made = (nimber_position){1, parts, misere};
    *position = made;
    return NIMBER_OK;
}

nimber_status nimber_position_of_key(nimber_game *game, nimber_bytes key,
                                     nimber_position **position) {
    return wrap(leaf((nb_part){game, key}), game->rules.flags & NIMBER_MISERE, position);
}

nimber_status nimber_position_new(nimber_game *game, nimber_bytes state,
                                  nimber_position **position) {
    NB_REQUIRE(nimber_game_context(game), position);
    nimber_buffer key = {.context = game->context};
    nimber_status status = nimber_game_key(game, state, &key);
    if (status == NIMBER_OK) status = nimber_position_of_key(game, nb_buffer_bytes(&key), position);
    nimber_buffer_free(&key);
    return status;
}

nimber_status nimber_position_of_integer(nimber_game *game, int64_t state,
                                         nimber_position **position) {
    uint8_t bytes[NB_INTEGER_BYTES];
    return nimber_position_new(game, (nimber_bytes){bytes, nb_encode_integer(bytes, state)},
                               position);
}

nimber_status nimber_game_set_start(nimber_game *game, nimber_bytes state) {
    if (!game) return NIMBER_ARGUMENT;
    nimber_buffer key = {.context = game->context};
    return nb_buffer_replace(&game->start_key, &key, nimber_game_key(game, state, &key));
}

nimber_status nimber_position_start(nimber_game *game, nimber_position **position) {
    NB_REQUIRE(nimber_game_context(game), position);
    if (game->start_key.size == 0)
        return nb_fail(game->context, NIMBER_ARGUMENT, "%s has no start, so it needs a state",
                       nimber_game_title(game));
    return nimber_position_of_key(game, nb_buffer_bytes(&game->start_key), position);
}

nimber_status nimber_position_over(nimber_game *game, nimber_position **position) {
    NB_REQUIRE(nimber_game_context(game), position);
    return nimber_position_of_key(game, (nimber_bytes){0}, position);
}

/* The parts of a sum have been admitted already. */
static nimber_status admit(const tree *parts) {
    const nimber_game *game = parts->game;
    if (!game->rules.admit_to_sum || parts->height > 0 || parts->key_size == 0) return NIMBER_OK;
    nimber_call call = nb_call_of(game, NULL);
    nimber_bytes key = {parts->key, parts->key_size};
    return nb_call_finish(&call, game->rules.admit_to_sum(game->self, key, &call));
}

nimber_status nimber_position_add(const nimber_position *left, const nimber_position *right,
                                  nimber_position **sum) {
    nimber_context *context = nb_position_context(left ? left : right);
    NB_REQUIRE(context, left);
    NB_REQUIRE(context, right);
    NB_REQUIRE(context, sum);
    if (nb_position_context(right) != context)
        return nb_fail(context, NIMBER_ARGUMENT, "the positions belong to different contexts");
    NB_TRY(nb_require_addable(left->parts->game, "a sum"));
    NB_TRY(nb_require_addable(right->parts->game, "a sum"));
    if (left->misere != right->misere)
        return nb_fail(context, NIMBER_UNSUPPORTED,
                       "a sum of a misere and a normal position has no meaning: one convention "
                       "must say who wins the whole");
    NB_TRY(admit(left->parts));
    NB_TRY(admit(right->parts));
    return wrap(join(0, retain(left->parts), retain(right->parts)), left->misere, sum);
}

static bool has_sides(const tree *parts) {
    if (parts->height == 0) return nb_has_sides(parts->game);
    return has_sides(parts->child[0]) || has_sides(parts->child[1]);
}

nimber_status nb_require_turn(const nimber_position *position) {
    if (!has_sides(position->parts)) return NIMBER_OK;
    return nb_fail(nb_position_context(position), NIMBER_UNSUPPORTED,
                   "no one is to move in a game with left and right: ask for its value or its "
                   "outcome_class, or give it a turn, as in p:turn \"left\"");
}

nimber_status nimber_position_misere(const nimber_position *position, nimber_position **misere) {
    NB_REQUIRE(nb_position_context(position), misere);
    const nimber_game *game = position->parts->game;
    if (has_sides(position->parts))
        return nb_fail(game->context, NIMBER_UNSUPPORTED,
                       "a game with left and right has no misere play: there are no misere "
                       "partisan values");
    if (!(game->rules.flags & NIMBER_EITHER_CONVENTION))
        NB_TRY(nb_require_addable(game, "changing to misere play"));
    return wrap(retain(position->parts), true, misere);
}

nimber_status nimber_position_part(const nimber_position *position, size_t index,
                                   nimber_position **part) {
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, part);
    if (index >= position->parts->count)
        return nb_fail(context, NIMBER_ARGUMENT, "there is no part at index %zu of %zu", index,
                       position->parts->count);
    return wrap(retain(leaf_at(position->parts, index)), position->misere, part);
}

nimber_status nb_position_replace(const nimber_position *position, size_t index,
                                  const nb_members *members, nimber_bytes list,
                                  nimber_position **replaced) {
    nb_part part;
    nb_parts_next(members, &list, &part);
    tree *parts = leaf(part);
    while (parts && nb_parts_next(members, &list, &part)) parts = join(0, parts, leaf(part));
    return wrap(replace(position->parts, index, parts), position->misere, replaced);
}

nimber_position *nimber_position_retain(nimber_position *position) {
    if (position) position->references++;
    return position;
}

void nimber_position_release(nimber_position *position) {
    if (!position || --position->references > 0) return;
    tree *parts = position->parts;
    nimber_free(parts->game->context, position, sizeof *position);
    release(parts);
}

nimber_context *nb_position_context(const nimber_position *position) {
    return position ? position->parts->game->context : NULL;
}

nb_part nb_position_at(const nimber_position *position, size_t index) {
    const tree *node = leaf_at(position->parts, index);
    return (nb_part){node->game, {node->key, node->key_size}};
}

bool nimber_position_equal(const nimber_position *a, const nimber_position *b) {
    if (!a || !b || a->misere != b->misere || a->parts->count != b->parts->count) return false;
    for (size_t i = 0; i < a->parts->count; i++) {
        nb_part left = nb_position_at(a, i), right = nb_position_at(b, i);
        if (left.game != right.game || !nb_bytes_equal(left.key, right.key)) return false;
    }
    return true;
}

bool nimber_position_is_misere(const nimber_position *position) {
    return position && position->misere;
}

size_t nimber_position_count(const nimber_position *position) {
    return position ? position->parts->count : 0;
}

nimber_game *nimber_position_game(const nimber_position *position) {
    return position ? position->parts->game : NULL;
}

nimber_status nimber_position_state(const nimber_position *position, nimber_buffer *state) {
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, state);
    if (position->parts->count > 1)
        return nb_fail(context, NIMBER_ARGUMENT, "a sum has parts, not a state");
    nb_part part = nb_position_at(position, 0);
    nb_state_of_key(part.game, part.key, state);
    return state->status;
}

nimber_game *nimber_position_game_at(const nimber_position *position, size_t index) {
    return nb_position_at(position, index).game;
}
