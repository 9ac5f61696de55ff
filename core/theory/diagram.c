#include "theory/diagram.h"

#include "theory/arrays.h"

enum { WITHOUT_EMPTY_SUM, WITH_EMPTY_SUM }; /* the nodes of level 0 */

/* A list, as its first entry and the rest. A node that is on no cycle is newer than its tail. */
typedef struct node {
    nb_node head, tail;
    nb_node same_head; /* the next older node with this head */
    bool is_on_cycle;
    uint32_t reasons; /* where the first is, or 0 */
} node;

typedef struct level {
    nimber_buffer nodes;
    nimber_buffer by_head; /* the newest node, for each node of the level below */
    nimber_buffer shifts;  /* a row for each node, with an entry for each lower component */
    nimber_buffer meets;   /* a row of `stride` words for each node: those that share a sum */
    nimber_buffer scratch; /* two such rows */
    size_t stride, width;  /* the second is that of a row of shifts */
    bool is_narrow;
    /* Sets of nodes that are known to give a node as their `losses`: each is where the node's next
       one is, a count, and so many nodes, all as uint32_t. */
    nimber_buffer reasons;
    nimber_buffer options; /* of the component */
    /* For a node of the level below, its shifts by those options: a count, and so many nodes. */
    nimber_buffer moves, moves_at;
    nb_node root;
} level;

#define BUFFERS_OF(at)                                                                             \
    {                                                                                              \
        &(at)->nodes, &(at)->by_head, &(at)->shifts, &(at)->meets, &(at)->scratch, &(at)->reasons, \
            &(at)->options, &(at)->moves, &(at)->moves_at                                          \
    }
enum { BUFFERS = 9 };

static level *level_at(const nb_diagram *diagram, size_t index) {
    return &NB_ITEMS(level, diagram->levels)[index];
}

static node *node_at(const level *at, size_t index) {
    return &NB_ITEMS(node, at->nodes)[index];
}

static uint64_t *meets_of(const level *at, size_t index) {
    return NB_ITEMS(uint64_t, at->meets) + index * at->stride;
}

/* The stack moves as it grows, so those who use it hold indices. */
static nb_node *stack_at(const nb_diagram *diagram, size_t index) {
    return NB_ITEMS(nb_node, diagram->stack) + index;
}

static size_t stack_top(const nb_diagram *diagram) {
    return NB_COUNT(nb_node, diagram->stack);
}

static void pop_to(nb_diagram *diagram, size_t top) {
    diagram->stack.size = top * sizeof(nb_node);
}

static nimber_status spend(nb_diagram *diagram, uint64_t work) {
    enum { PER_POSITION = 256 }; /* its own work is about in nanoseconds */
    diagram->work += work;
    nb_spend(diagram->query, diagram->work / PER_POSITION - diagram->charged);
    diagram->charged = diagram->work / PER_POSITION;
    return diagram->work > diagram->most_work ? NIMBER_DECLINED : nb_poll(diagram->query);
}

/* --- Making nodes ----------------------------------------------------------------------------- */

static nimber_status widen(level *at, size_t count) {
    size_t stride = at->stride, wider = stride + stride / 2 + 1, rows = NB_COUNT(node, at->nodes);
    if (count <= 64 * stride) return NIMBER_OK;
    if (64 * wider < count) wider = count / 64 + 1;
    NB_TRY(nb_pad(&at->scratch, 2 * wider * sizeof(uint64_t), 0));
    NB_TRY(nb_pad(&at->meets, 64 * wider * wider * sizeof(uint64_t), 0));
    uint64_t *words = NB_ITEMS(uint64_t, at->meets);
    for (size_t row = rows; row-- > 0;) {
        memmove(words + row * wider, words + row * stride, stride * sizeof *words);
        memset(words + row * wider + stride, 0, (wider - stride) * sizeof *words);
    }
    at->stride = wider;
    return NIMBER_OK;
}

static nimber_status make_room(nb_diagram *diagram, size_t index, size_t more) {
    level *at = level_at(diagram, index);
    size_t count = NB_COUNT(node, at->nodes) + more;
    if (index <= diagram->frozen) return NIMBER_DECLINED;
    if (count > diagram->most_nodes)
        return nb_fail_limit(diagram->query->context, NIMBER_LIMIT_SIZE,
                             "the quotient passes the limit of %zu elements, and may be infinite",
                             diagram->most_nodes);
    NB_TRY(spend(diagram, 4 * more * count));
    NB_TRY(widen(at, count));
    NB_TRY(nb_pad(&at->by_head, NB_COUNT(node, at[-1].nodes) * sizeof(nb_node), 0xFF));
    NB_TRY(nb_pad(&at->shifts, count * at->width * sizeof(nb_node), 0xFF));
    return nb_reserve(&at->nodes, more * sizeof(node));
}

static void append_node(level *at, nb_node head, size_t tail, bool is_on_cycle) {
    nb_node *newest = &NB_ITEMS(nb_node, at->by_head)[head];
    size_t index = NB_COUNT(node, at->nodes);
    *node_at(at, index) = (node){head, (nb_node)tail, *newest, is_on_cycle, 0};
    at->nodes.size += sizeof(node);
    *newest = (nb_node)index;
}

static bool lists_meet(const level *at, size_t first, size_t second) {
    for (size_t a = first, b = second;;) {
        const node *x = node_at(at, a), *y = node_at(at, b);
        if (nb_has_bit(meets_of(at - 1, x->head), y->head)) return true;
        a = x->tail;
        b = y->tail;
        if (!x->is_on_cycle || !y->is_on_cycle) return nb_has_bit(meets_of(at, a), b);
        if (a == first && b == second) return false;
    }
}

/* The order of the loops has each pair of tails ready in time. */
static void note_meetings(level *at, size_t first_new) {
    size_t count = NB_COUNT(node, at->nodes);
    for (size_t other = 0; other < count; other++)
        for (size_t fresh = first_new; fresh < count; fresh++) {
            if (!lists_meet(at, fresh, other)) continue;
            nb_add_bit(meets_of(at, fresh), other);
            nb_add_bit(meets_of(at, other), fresh);
        }
}

static nb_node newest_with_head(const level *at, nb_node head) {
    return head < NB_COUNT(nb_node, at->by_head) ? NB_ITEMS(nb_node, at->by_head)[head]
                                                 : NB_NO_NODE;
}

/* Puts an entry in front of *list. */
static nimber_status prepend(nb_diagram *diagram, size_t index, nb_node head, nb_node *list) {
    level *at = level_at(diagram, index);
    nb_node found = newest_with_head(at, head);
    while (found != NB_NO_NODE && node_at(at, found)->tail != *list)
        found = node_at(at, found)->same_head;
    if (found == NB_NO_NODE) {
        NB_TRY(make_room(diagram, index, 1));
        found = (nb_node)NB_COUNT(node, at->nodes);
        append_node(at, head, *list, false);
        note_meetings(at, found);
    }
    *list = found;
    return NIMBER_OK;
}

static bool is_cycle_of(const level *at, nb_node start, const nb_node *entries, size_t length) {
    nb_node next = start;
    for (size_t i = 0; i < length; i++, next = node_at(at, next)->tail)
        if (node_at(at, next)->head != entries[i]) return false;
    return next == start;
}

/* Pops the entries from `from` up, and gives the list that repeats them for ever. */
static nimber_status pop_cycle(nb_diagram *diagram, size_t index, size_t from, nb_node *list) {
    level *at = level_at(diagram, index);
    const nb_node *entries = stack_at(diagram, from);
    size_t given = stack_top(diagram) - from, length = 1;
    while (given % length != 0 ||
           memcmp(entries, entries + length, (given - length) * sizeof *entries) != 0)
        length++;
    pop_to(diagram, from);
    for (*list = newest_with_head(at, entries[0]); *list != NB_NO_NODE;
         *list = node_at(at, *list)->same_head)
        if (is_cycle_of(at, *list, entries, length)) return NIMBER_OK;
    NB_TRY(make_room(diagram, index, length));
    *list = (nb_node)NB_COUNT(node, at->nodes);
    for (size_t i = 0; i < length; i++) append_node(at, entries[i], *list + (i + 1) % length, true);
    note_meetings(at, *list);
    return NIMBER_OK;
}

/* The same, where only the entries from `cycle` up repeat. */
static nimber_status pop_list(nb_diagram *diagram, size_t index, size_t from, size_t cycle,
                              nb_node *list) {
    NB_TRY(pop_cycle(diagram, index, cycle, list));
    while (cycle > from) NB_TRY(prepend(diagram, index, *stack_at(diagram, --cycle), list));
    pop_to(diagram, from);
    return NIMBER_OK;
}

/* --- Shifts ----------------------------------------------------------------------------------- */

static nb_node *known_shift(const nb_diagram *diagram, const level *at, size_t component,
                            nb_node of) {
    size_t column = at->is_narrow ? NB_ITEMS(uint16_t, diagram->columns)[component] : component;
    return &NB_ITEMS(nb_node, at->shifts)[of * at->width + column];
}

static nimber_status shift_cycle(nb_diagram *diagram, size_t index, size_t component,
                                 nb_node start) {
    const level *at = level_at(diagram, index);
    size_t from = stack_top(diagram);
    nb_node next = start, shifted;
    do {
        NB_TRY(nb_diagram_shift(diagram, index - 1, component, node_at(at, next)->head, &shifted));
        NB_TRY(nb_push16(&diagram->stack, shifted));
    } while ((next = node_at(at, next)->tail) != start);
    NB_TRY(pop_cycle(diagram, index, from, &shifted));
    do {
        *known_shift(diagram, at, component, next) = shifted;
        shifted = node_at(at, shifted)->tail;
    } while ((next = node_at(at, next)->tail) != start);
    return NIMBER_OK;
}

static nimber_status find_shift(nb_diagram *diagram, size_t index, size_t component, nb_node next,
                                nb_node *shifted) {
    const level *at = level_at(diagram, index);
    size_t from = stack_top(diagram);
    while ((*shifted = *known_shift(diagram, at, component, next)) == NB_NO_NODE) {
        NB_TRY(spend(diagram, 20));
        if (node_at(at, next)->is_on_cycle) {
            NB_TRY(shift_cycle(diagram, index, component, next));
            continue;
        }
        NB_TRY(nb_push16(&diagram->stack, next));
        next = node_at(at, next)->tail;
    }
    for (size_t i = stack_top(diagram); i-- > from;) {
        nb_node of = *stack_at(diagram, i), head;
        NB_TRY(nb_diagram_shift(diagram, index - 1, component, node_at(at, of)->head, &head));
        NB_TRY(prepend(diagram, index, head, shifted));
        *known_shift(diagram, at, component, of) = *shifted;
    }
    pop_to(diagram, from);
    return NIMBER_OK;
}

nimber_status nb_diagram_shift(nb_diagram *diagram, size_t index, size_t component, nb_node of,
                               nb_node *shifted) {
    const level *at = level_at(diagram, index);
    *shifted =
        component == index ? node_at(at, of)->tail : *known_shift(diagram, at, component, of);
    return *shifted != NB_NO_NODE ? NIMBER_OK : find_shift(diagram, index, component, of, shifted);
}

/* Gives the shifts of a node of the level below by each option of this level's component. They
   last until the next call for this level. */
static nimber_status find_moves(nb_diagram *diagram, size_t index, nb_node of,
                                const nb_node **moves) {
    level *at = level_at(diagram, index);
    NB_TRY(nb_pad(&at->moves_at, (of + 1U) * sizeof(size_t), 0xFF));
    size_t *place = &NB_ITEMS(size_t, at->moves_at)[of], from = stack_top(diagram);
    if (*place == SIZE_MAX) {
        const uint32_t *sum = NB_ITEMS(uint32_t, at->options);
        NB_TRY(spend(diagram, at->options.size));
        for (const uint32_t *end = sum + NB_COUNT(uint32_t, at->options); sum < end;
             sum += 1 + *sum) {
            nb_node shifted = of;
            for (size_t i = 1; i <= *sum; i++)
                NB_TRY(nb_diagram_shift(diagram, index - 1, sum[i], shifted, &shifted));
            NB_TRY(nb_push16(&diagram->stack, shifted));
        }
        uint64_t *seen = memset(at[-1].scratch.data, 0, at[-1].stride * sizeof *seen);
        nb_node *found = stack_at(diagram, from), count = 0;
        for (size_t i = 0; i < stack_top(diagram) - from; i++) {
            if (nb_has_bit(seen, found[i])) continue;
            nb_add_bit(seen, found[i]);
            found[count++] = found[i];
        }
        size_t start = NB_COUNT(nb_node, at->moves);
        NB_TRY(nb_push16(&at->moves, count));
        NB_TRY(nb_push(&at->moves, found, count * sizeof *found));
        *place = start;
        pop_to(diagram, from);
    }
    *moves = NB_ITEMS(nb_node, at->moves) + *place;
    return NIMBER_OK;
}

/* --- Losing positions ------------------------------------------------------------------------- */

/* Some nodes, the exits, hold the sums from which a move elsewhere wins. The losses are then the
   sums that are in no exit and have no move to a loss. The reason is those of the exits that
   matter: any exits that include them, and do not meet the losses, have the same losses. */
typedef struct losses {
    nb_node node;
    const uint32_t *reason; /* a count, and so many nodes */
} losses;

static nimber_status find_losses(nb_diagram *diagram, size_t index, size_t from, losses *found);

static bool has_reason(nb_diagram *diagram, level *at, const uint64_t *exits, losses *found) {
    uint32_t *reasons = NB_ITEMS(uint32_t, at->reasons),
             *first = &node_at(at, found->node)->reasons;
    for (uint32_t *link = first, place; (place = *link) != 0; link = &reasons[place]) {
        const uint32_t *reason = reasons + place + 1;
        size_t left = *reason;
        while (left > 0 && nb_has_bit(exits, reason[left])) left--;
        diagram->work += 4;
        if (left > 0) continue;
        *link = reasons[place]; /* what served once is tried first */
        reasons[place] = *first;
        *first = place;
        found->reason = reason;
        return true;
    }
    return false;
}

/* Also drops the exits that are on the stack twice. */
static bool recall_losses(nb_diagram *diagram, level *at, size_t from, losses *found) {
    size_t nodes = NB_COUNT(node, at->nodes), count = 0, stride = at->stride;
    uint64_t *exits = memset(at->scratch.data, 0, 2 * stride * sizeof *exits),
             *met = exits + stride;
    nb_node *given = stack_at(diagram, from);
    for (size_t i = 0, end = stack_top(diagram) - from; i < end; i++) {
        if (nb_has_bit(exits, given[i])) continue;
        nb_add_bit(exits, given[i]);
        const uint64_t *row = meets_of(at, given[count++] = given[i]);
        for (size_t word = 0; word < stride; word++) met[word] |= row[word];
    }
    pop_to(diagram, from + count);
    diagram->work += 40 + count * (4 + stride);
    for (size_t word = 0; word < stride; word++)
        for (uint64_t bits = ~met[word]; bits != 0; bits &= bits - 1) {
            size_t candidate = 64 * word + (size_t)__builtin_ctzll(bits);
            if (candidate >= nodes) return false;
            found->node = (nb_node)candidate;
            if (has_reason(diagram, at, exits, found)) return true;
        }
    return false;
}

/* Goes along the lists of the exits together. On the stack lie four arrays of `count` entries,
   and then the entries of the result so far. */
typedef struct walk {
    size_t index, count;
    size_t exits, rests, anchors, matters; /* the anchors are the first rests all on cycles */
    size_t entries;
} walk;

static void note_what_matters(nb_diagram *diagram, const walk *w, const uint32_t *reason,
                              const nb_node *moves) {
    const level *at = level_at(diagram, w->index);
    const nb_node *rests = stack_at(diagram, w->rests);
    nb_node *matters = stack_at(diagram, w->matters);
    for (size_t i = 1; i <= *reason; i++) {
        size_t move = *moves, chosen = 0;
        while (move > 0 && moves[move] != reason[i]) move--;
        if (move > 0) continue;
        for (size_t exit = 0; exit < w->count; exit++) {
            if (node_at(at, rests[exit])->head != reason[i]) continue;
            chosen = exit;
            if (matters[exit]) break;
        }
        matters[chosen] = true;
    }
    diagram->work += *reason * (w->count + *moves);
}

/* With one more copy of the component, a move in it is one more exit for the lower components. */
static nimber_status push_entry(nb_diagram *diagram, const walk *w) {
    static const nb_node no_moves[] = {0};
    const level *at = level_at(diagram, w->index);
    size_t from = stack_top(diagram);
    const nb_node *moves = no_moves;
    if (from > w->entries)
        NB_TRY(find_moves(diagram, w->index, *stack_at(diagram, from - 1), &moves));
    NB_TRY(nb_push(&diagram->stack, moves + 1, *moves * sizeof *moves));
    for (size_t i = 0; i < w->count; i++)
        NB_TRY(nb_push16(&diagram->stack, node_at(at, *stack_at(diagram, w->rests + i))->head));
    losses lower;
    NB_TRY(find_losses(diagram, w->index - 1, from, &lower));
    note_what_matters(diagram, w, lower.reason, moves);
    nb_node *rests = stack_at(diagram, w->rests);
    for (size_t i = 0; i < w->count; i++) rests[i] = node_at(at, rests[i])->tail;
    return nb_push16(&diagram->stack, lower.node);
}

static bool rests_are_on_cycles(const nb_diagram *diagram, const walk *w) {
    for (size_t i = 0; i < w->count; i++)
        if (!node_at(level_at(diagram, w->index), *stack_at(diagram, w->rests + i))->is_on_cycle)
            return false;
    return true;
}

/* The rests and the latest entry decide all that follows, so the list repeats once they do. */
static nimber_status finish_list(nb_diagram *diagram, const walk *w, nb_node *list) {
    size_t bytes = w->count * sizeof(nb_node), round = 0;
    while (stack_top(diagram) == w->entries || !rests_are_on_cycles(diagram, w))
        NB_TRY(push_entry(diagram, w));
    memcpy(stack_at(diagram, w->anchors), stack_at(diagram, w->rests), bytes);
    for (size_t anchored = stack_top(diagram);;) {
        NB_TRY(push_entry(diagram, w));
        if (memcmp(stack_at(diagram, w->anchors), stack_at(diagram, w->rests), bytes) != 0)
            continue;
        size_t top = stack_top(diagram);
        if (round == 0) round = top - anchored;
        for (size_t earlier = anchored; earlier < top; earlier += round)
            if (*stack_at(diagram, earlier - 1) == *stack_at(diagram, top - 1))
                return pop_list(diagram, w->index, w->entries, earlier, list);
    }
}

static nimber_status keep_reason(nb_diagram *diagram, const walk *w, losses *found) {
    level *at = level_at(diagram, w->index);
    size_t place = NB_COUNT(uint32_t, at->reasons);
    if (place > INT32_MAX)
        return nb_fail_memory(diagram->query->context, "the quotient is too large");
    NB_TRY(nb_reserve(&at->reasons, (2 + w->count) * sizeof(uint32_t)));
    uint32_t *kept = NB_ITEMS(uint32_t, at->reasons) + place, count = 0;
    for (size_t i = 0; i < w->count; i++)
        if (*stack_at(diagram, w->matters + i))
            kept[2 + count++] = *stack_at(diagram, w->exits + i);
    kept[0] = node_at(at, found->node)->reasons;
    kept[1] = count;
    node_at(at, found->node)->reasons = (uint32_t)place;
    at->reasons.size += (2 + count) * sizeof *kept;
    found->reason = kept + 1;
    return NIMBER_OK;
}

/* Pops the exits, which lie on the stack from `from` up. */
static nimber_status find_losses(nb_diagram *diagram, size_t index, size_t from, losses *found) {
    bool is_known = recall_losses(diagram, level_at(diagram, index), from, found);
    if (!is_known) {
        size_t count = stack_top(diagram) - from;
        walk w = {index,           count, from, from + count, from + 2 * count, from + 3 * count,
                  from + 4 * count};
        NB_TRY(nb_examine(diagram->query, 1));
        NB_TRY(nb_pad(&diagram->stack, w.entries * sizeof(nb_node), 0));
        memcpy(stack_at(diagram, w.rests), stack_at(diagram, from), count * sizeof(nb_node));
        NB_TRY(finish_list(diagram, &w, &found->node));
        NB_TRY(keep_reason(diagram, &w, found));
    }
    pop_to(diagram, from);
    return !is_known && diagram->query->pause_due ? NIMBER_PAUSED : spend(diagram, 0);
}

/* --- Levels ----------------------------------------------------------------------------------- */

static nimber_status push_level(nb_diagram *diagram) {
    level fresh = {.is_narrow = diagram->frozen > 0};
    fresh.width = fresh.is_narrow ? diagram->column_count : NB_COUNT(level, diagram->levels);
    nimber_buffer *buffers[] = BUFFERS_OF(&fresh);
    for (size_t i = 0; i < BUFFERS; i++) buffers[i]->context = diagram->levels.context;
    NB_TRY(nb_push(&diagram->levels, &fresh, sizeof fresh));
    level *at = level_at(diagram, nb_diagram_top(diagram));
    NB_TRY(widen(at, 1));
    return nb_push32(&at->reasons, 0);
}

/* The empty sum is a loss unless an exit has it. */
static nimber_status push_bottom(nb_diagram *diagram) {
    static const uint32_t reasons[] = {0, 1, WITH_EMPTY_SUM, 0, 0};
    static const node nodes[] = {{.reasons = 1}, {.reasons = 4}};
    NB_TRY(push_level(diagram));
    level *at = level_at(diagram, 0);
    NB_TRY(nb_push(&at->reasons, reasons, sizeof reasons));
    nb_add_bit(meets_of(at, WITH_EMPTY_SUM), WITH_EMPTY_SUM);
    return nb_push(&at->nodes, nodes, sizeof nodes);
}

static nimber_status find_root(nb_diagram *diagram, size_t index) {
    nb_node entry = nb_diagram_root(diagram, index - 1);
    for (;;) {
        size_t top = stack_top(diagram);
        for (size_t i = 0; i < top; i++)
            if (*stack_at(diagram, i) == entry)
                return pop_list(diagram, index, 0, i, &level_at(diagram, index)->root);
        const nb_node *moves;
        losses lower;
        NB_TRY(nb_push16(&diagram->stack, entry));
        NB_TRY(find_moves(diagram, index, entry, &moves));
        NB_TRY(nb_push(&diagram->stack, moves + 1, *moves * sizeof *moves));
        NB_TRY(find_losses(diagram, index - 1, top + 1, &lower));
        entry = lower.node;
    }
}

static void keep_levels(nb_diagram *diagram, size_t count) {
    for (; NB_COUNT(level, diagram->levels) > count; diagram->levels.size -= sizeof(level)) {
        nimber_buffer *buffers[] = BUFFERS_OF(level_at(diagram, nb_diagram_top(diagram)));
        for (size_t i = 0; i < BUFFERS; i++) nimber_buffer_free(buffers[i]);
    }
}

nimber_status nb_diagram_add(nb_diagram *diagram, const nimber_buffer *options) {
    size_t count = NB_COUNT(level, diagram->levels), index = nb_diagram_top(diagram) + 1;
    if (index > NB_MOST_LEVELS)
        return nb_fail_limit(diagram->query->context, NIMBER_LIMIT_SIZE,
                             "the quotient still changes after the limit of %d components",
                             NB_MOST_LEVELS);
    pop_to(diagram, 0);
    nimber_status status = count == 0 ? push_bottom(diagram) : NIMBER_OK;
    if (status == NIMBER_OK) status = push_level(diagram);
    if (status == NIMBER_OK)
        status = nb_push(&level_at(diagram, index)->options, options->data, options->size);
    if (status == NIMBER_OK) status = find_root(diagram, index);
    if (status != NIMBER_OK) keep_levels(diagram, count);
    return status;
}

nimber_status nb_diagram_allow(nb_diagram *diagram, size_t component) {
    NB_TRY(nb_pad(&diagram->columns, (component + 1) * sizeof(uint16_t), 0xFF));
    uint16_t *column = &NB_ITEMS(uint16_t, diagram->columns)[component];
    if (*column == UINT16_MAX) *column = (uint16_t)diagram->column_count++;
    return NIMBER_OK;
}

void nb_diagram_cut(nb_diagram *diagram, size_t top) {
    keep_levels(diagram, top + 1);
}

size_t nb_diagram_top(const nb_diagram *diagram) {
    return diagram->levels.size > 0 ? NB_COUNT(level, diagram->levels) - 1 : 0;
}

/* Under misère play, the player who has no move wins. */
nb_node nb_diagram_root(const nb_diagram *diagram, size_t index) {
    return index == 0 ? WITHOUT_EMPTY_SUM : level_at(diagram, index)->root;
}

bool nb_diagram_has_empty_sum(const nb_diagram *diagram, size_t index, nb_node of) {
    for (; index > 0; index--) of = node_at(level_at(diagram, index), of)->head;
    return of == WITH_EMPTY_SUM;
}

nb_diagram nb_diagram_new(nimber_context *context) {
    return (nb_diagram){
        .levels.context = context, .stack.context = context, .columns.context = context};
}

void nb_diagram_free(nb_diagram *diagram) {
    keep_levels(diagram, 0);
    nimber_buffer_free(&diagram->levels);
    nimber_buffer_free(&diagram->stack);
    nimber_buffer_free(&diagram->columns);
}

size_t nb_diagram_bytes(const nb_diagram *diagram) {
    size_t bytes = diagram->levels.capacity + diagram->stack.capacity + diagram->columns.capacity;
    for (size_t index = 0; index < NB_COUNT(level, diagram->levels); index++) {
        nimber_buffer *buffers[] = BUFFERS_OF(level_at(diagram, index));
        for (size_t i = 0; i < BUFFERS; i++) bytes += buffers[i]->capacity;
    }
    return bytes;
}
