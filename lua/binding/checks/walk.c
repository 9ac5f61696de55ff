#include "binding/checks/walk.h"

#include <stdlib.h>

/* --- Visits ----------------------------------------------------------------------------------- */

/* A slot holds part of a state's digest above its tests, and is never 0. Two states that share one
   only spare each other a check. */
static uint64_t name_of(nimber_bytes key) {
    return (nimber_digest(key) * UINT64_C(0x9E3779B97F4A7C15) | UINT64_C(1) << NB_TEST_BITS) >>
           NB_TEST_BITS;
}

static uint64_t *slot_of(const nimber_buffer *slots, uint64_t name) {
    uint64_t *all = NB_ITEMS(uint64_t, *slots);
    size_t mask = NB_COUNT(uint64_t, *slots) - 1, at = (size_t)(name >> 16) & mask;
    while (all[at] != 0 && all[at] >> NB_TEST_BITS != name) at = (at + 1) & mask;
    return &all[at];
}

void nb_visits_free(nb_visits *visits) {
    nimber_buffer_free(&visits->slots);
    visits->count = 0;
}

bool nb_is_visited(const nb_visits *visits, nimber_bytes key, unsigned tests) {
    return visits->count > 0 && (*slot_of(&visits->slots, name_of(key)) & tests) == tests;
}

static nimber_status make_room(nb_visits *visits) {
    enum { FEWEST_SLOTS = 32 };
    size_t count = NB_COUNT(uint64_t, visits->slots);
    if (2 * visits->count < count) return NIMBER_OK;
    nimber_buffer larger = {.context = visits->slots.context};
    if (!nb_buffer_extend(&larger, (count > 0 ? 2 * count : FEWEST_SLOTS) * sizeof(uint64_t)))
        return NIMBER_LIMIT;
    memset(larger.data, 0, larger.size);
    for (size_t i = 0; i < count; i++) {
        uint64_t slot = NB_ITEMS(uint64_t, visits->slots)[i];
        if (slot != 0) *slot_of(&larger, slot >> NB_TEST_BITS) = slot;
    }
    nimber_buffer_free(&visits->slots);
    visits->slots = larger;
    return NIMBER_OK;
}

static nimber_status visit(nb_visits *visits, nimber_bytes key, unsigned tests) {
    NB_TRY(make_room(visits));
    uint64_t name = name_of(key), *slot = slot_of(&visits->slots, name);
    visits->count += *slot == 0;
    *slot |= name << NB_TEST_BITS | tests;
    return NIMBER_OK;
}

static void take_back(nb_visits *visits, nimber_bytes key, unsigned tests) {
    *slot_of(&visits->slots, name_of(key)) &= ~(uint64_t)tests;
}

/* --- The stack -------------------------------------------------------------------------------- */

typedef struct frame {
    nimber_buffer key;
    unsigned tests;
    bool is_entered, is_too_wide;
} frame;

typedef struct walker {
    nb_walk *walk;
    nb_twin *twin;
    nimber_buffer frames;
    int64_t give_up_at;
} walker;

static size_t height(const walker *self) {
    return NB_COUNT(frame, self->frames);
}

static frame *frame_at(const walker *self, size_t index) {
    return NB_ITEMS(frame, self->frames) + index;
}

static void pop(walker *self) {
    nimber_buffer_free(&frame_at(self, height(self) - 1)->key);
    self->frames.size -= sizeof(frame);
}

/* Takes over the key. */
static nimber_status push(walker *self, frame next) {
    nimber_bytes key = nb_buffer_bytes(&next.key);
    bool is_new = key.size > 0 && !nb_is_visited(self->walk->visits, key, next.tests);
    if (is_new) nimber_buffer_append(&self->frames, &next, sizeof next);
    if (!is_new || self->frames.status != NIMBER_OK) nimber_buffer_free(&next.key);
    return self->frames.status;
}

static nimber_status push_parts(walker *self, const nimber_position *position, unsigned tests) {
    for (size_t i = 0; i < nimber_position_count(position); i++) {
        frame next = {.key.context = self->frames.context, .tests = tests};
        nimber_status status = nb_key_of_part(position, i, &next.key);
        NB_TRY(push(self, next));
        NB_TRY(status);
    }
    return NIMBER_OK;
}

/* A shorter key, or a smaller number, is taken to be nearer the end of play. It goes on top. */
static int compare_frames(const void *left, const void *right) {
    const nimber_buffer *a = &((const frame *)left)->key, *b = &((const frame *)right)->key;
    if (a->size != b->size) return a->size < b->size ? 1 : -1;
    return memcmp(b->data, a->data, a->size);
}

/* --- Steps ------------------------------------------------------------------------------------ */

static nimber_status push_listed(walker *self, size_t from, nb_lua_rule rule) {
    unsigned tests = frame_at(self, from)->tests, of_part = tests;
    if (tests & NB_MEASURES) of_part = nb_measures_of_part(self->twin->original, tests);
    nb_listing listing = {.rule = rule};
    nimber_status status =
        nb_list(self->twin, nb_buffer_bytes(&frame_at(self, from)->key), &listing);
    frame_at(self, from)->is_too_wide |= listing.is_cut;
    for (size_t i = 0; i < listing.moves.count && status == NIMBER_OK; i++) {
        const nimber_position *to = listing.moves.items[i].to;
        bool is_sum =
            rule == NB_RULE_SPLIT ? listing.moves.count > 1 : nimber_position_count(to) > 1;
        status = push_parts(self, to, is_sum ? of_part : tests);
    }
    nimber_moves_free(&listing.moves);
    return status;
}

/* A search goes on from representatives and their parts, which moves alone may never reach. */
static nimber_status enter(walker *self) {
    const nimber_rules *rules = nimber_game_rules(self->twin->original, NULL);
    size_t top = height(self) - 1;
    frame *entered = frame_at(self, top);
    NB_TRY(visit(self->walk->visits, nb_buffer_bytes(&entered->key), entered->tests));
    entered->is_entered = true;
    nimber_status status = rules->normalize ? push_listed(self, top, NB_RULE_NORMALIZE) : NIMBER_OK;
    if (status == NIMBER_OK && rules->split && height(self) == top + 1)
        status = push_listed(self, top, NB_RULE_SPLIT);
    if (status == NIMBER_OK) status = push_listed(self, top, NB_RULE_MOVES);
    qsort(frame_at(self, top + 1), height(self) - top - 1, sizeof(frame), compare_frames);
    return status;
}

static nimber_status step(walker *self) {
    nb_walk *walk = self->walk;
    const frame *top = frame_at(self, height(self) - 1);
    nimber_bytes key = nb_buffer_bytes(&top->key);
    if (!top->is_entered && !nb_is_visited(walk->visits, key, top->tests)) return enter(self);
    nimber_status status = NIMBER_DECLINED;
    if (top->is_entered && !top->is_too_wide) status = nb_judge_state(walk->judge, key, top->tests);
    if (status == NIMBER_OK) self->give_up_at = self->twin->meter->fuel - walk->patience;
    walk->has_judged_root = status == NIMBER_OK && height(self) == 1;
    if (status != NIMBER_OK && top->is_entered && height(self) == 1)
        take_back(walk->visits, key, top->tests);
    pop(self);
    return status;
}

/* A state at which a rule fails is passed over, since the query may never meet it. */
nimber_status nb_walk_from(nb_walk *walk, nimber_bytes root, unsigned tests) {
    walker self = {walk, walk->judge->twin, {.context = walk->visits->slots.context}};
    const nb_meter *meter = self.twin->meter;
    self.give_up_at = meter->fuel - walk->patience;
    frame first = {.key.context = self.frames.context, .tests = tests};
    nimber_buffer_append(&first.key, root.data, root.size);
    nimber_status status = push(&self, first);
    walk->has_given_up = walk->has_judged_root = false;
    while (height(&self) > 0 && !walk->judge->failed && !walk->has_given_up &&
           !nb_meter_is_stopped(meter, status)) {
        status = step(&self);
        walk->has_given_up = meter->has_undone || meter->fuel <= self.give_up_at;
    }
    for (; height(&self) > 0; pop(&self)) {
        const frame *top = frame_at(&self, height(&self) - 1);
        if (top->is_entered) take_back(walk->visits, nb_buffer_bytes(&top->key), top->tests);
    }
    nimber_buffer_free(&self.frames);
    return nb_stop_among(meter->host->context, status);
}
