#include "engine/expand.h"

#include "engine/methods.h"

/* A listing keeps only so many unknown options; the frame solves those and lists again, with
   eight times the room. So a rule with countless moves can still win early, and a deep stack of
   wide frames takes memory by its depth alone. Nothing relies on the rule keeping its order. */
enum { ROOM = 1 << 16, ROOM_WHEN_DEEP = 4, DEEP_FRAMES = 64, DEEP_BYTES = 1 << 22 };

/* On the stack an option is a head, its points in a scoring game, and its bytes. */
typedef uint32_t head;
enum { FORM_BITS = 2 };

static size_t head_size(const nb_search *search) {
    return sizeof(head) + (search->kind == NB_SCORE ? sizeof(int64_t) : 0);
}

nimber_status nb_pending_push(nb_search *search, nb_form form, nimber_bytes bytes, int64_t points) {
    if (bytes.size > UINT32_MAX >> FORM_BITS)
        return nb_fail_limit(search->query->context, NIMBER_LIMIT_SIZE,
                             "the states of a sum take more than the limit of 1 GiB");
    uint8_t *at = nb_buffer_extend(&search->stack, head_size(search) + bytes.size);
    if (!at) return NIMBER_LIMIT;
    head packed = (head)bytes.size << FORM_BITS | form;
    memcpy(at, &packed, sizeof packed);
    if (search->kind == NB_SCORE) memcpy(at + sizeof packed, &points, sizeof points);
    if (bytes.size > 0) memcpy(at + head_size(search), bytes.data, bytes.size);
    return NIMBER_OK;
}

nb_pending nb_pending_next(const nb_search *search) {
    const nb_frame *frame = search->top;
    const uint8_t *at = search->stack.data + frame->next;
    nb_pending option = {.form = NB_FORM_KEY, .game = frame->game};
    if (frame->method == &nb_nim_sum_method) {
        nimber_bytes rest = {at, frame->end - frame->next};
        nb_part part;
        nb_parts_next(search->members, &rest, &part);
        option.game = part.game;
        option.bytes = part.key;
        option.end = frame->end - rest.size;
        return option;
    }
    head packed;
    memcpy(&packed, at, sizeof packed);
    if (search->kind == NB_SCORE) memcpy(&option.points, at + sizeof packed, sizeof option.points);
    option.form = (nb_form)(packed & ((1U << FORM_BITS) - 1));
    option.bytes = (nimber_bytes){at + head_size(search), packed >> FORM_BITS};
    option.end = frame->next + head_size(search) + option.bytes.size;
    return option;
}

static inline bool take(nb_search *search, uint64_t fact, int64_t points) {
    nb_frame *frame = search->top;
    return frame->decided = frame->method->take(search, frame, fact, points);
}

static bool keep(nb_search *search, nb_form form, nimber_bytes bytes, int64_t points) {
    search->top->cut = search->room == 0;
    if (search->top->cut) return true;
    search->room--;
    return nb_call_failed(&search->call, nb_pending_push(search, form, bytes, points));
}

static inline bool recall(const nb_search *search, const nb_table *table, nimber_bytes key,
                          unsigned wanted, uint64_t *fact) {
    if (key.size > 0) return nb_table_get(table, key, fact) && nb_answers(search, *fact, wanted);
    *fact = nb_terminal_fact(search->kind);
    return true;
}

/* A key that is not a representative is looked up all the same: any fact found is true of it. */
static inline bool receive_part(nb_search *search, nimber_bytes key, int64_t points) {
    uint64_t fact;
    if (recall(search, search->table, key, search->top->asking, &fact))
        return take(search, fact, points);
    return keep(search, NB_FORM_KEY, key, points);
}

static inline bool receive_code(nb_search *search, uint64_t code) {
    uint64_t fact;
    if (nb_table_get_code(search->table, code, &fact) &&
        nb_answers(search, fact, search->top->asking))
        return take(search, fact, 0);
    uint8_t key[NB_SHORT_KEY_BYTES];
    for (size_t i = 0; i < sizeof key; i++) key[i] = (uint8_t)(code >> 8 * i);
    return keep(search, NB_FORM_KEY, (nimber_bytes){key, code >> NB_SLOT_SIZE_SHIFT}, 0);
}

static bool receive_code_late(nb_search *search, uint64_t code) {
    nb_table_prefetch(search->table, code);
    uint64_t *place = &search->delayed[search->delayed_in++ % NB_DELAYED_KEYS], oldest = *place;
    *place = code;
    if (search->delayed_in - search->delayed_out <= NB_DELAYED_KEYS) return false;
    search->delayed_out++;
    return receive_code(search, oldest);
}

static nimber_status receive_delayed(nb_search *search) {
    bool enough = search->call.stopped;
    while (!enough && search->delayed_out != search->delayed_in)
        enough = receive_code(search, search->delayed[search->delayed_out++ % NB_DELAYED_KEYS]);
    return search->call.status;
}

static bool receive_key(nimber_call *call, const uint8_t *data, size_t size) {
    nb_search *search = (nb_search *)call;
    nimber_bytes key = {data, size};
    int64_t number;
    if (search->delays && size > 0 && size <= NB_SHORT_KEY_BYTES &&
        !nb_key_is_pageable(key, &number))
        return receive_code_late(search, nb_short_code(key));
    return receive_part(search, key, 0);
}

static bool receive_encoded(nb_search *search, int64_t state) {
    uint8_t bytes[NB_INTEGER_BYTES];
    return receive_part(search, (nimber_bytes){bytes, nb_encode_integer(bytes, state)}, 0);
}

static bool receive_integer(nimber_call *call, int64_t state) {
    nb_search *search = (nb_search *)call;
    uint64_t number = (uint64_t)state, fact;
    if (number >= NB_SHORT_INTEGER_LIMIT) return receive_encoded(search, state);
    const nb_page_entry *entry = nb_paged_entry(search->table, number);
    if (!entry)
        return search->delays ? receive_code_late(search, nb_integer_code(number))
                              : receive_code(search, nb_integer_code(number));
    if (nb_page_fact(entry, &fact) && nb_answers(search, fact, search->top->asking))
        return take(search, fact, 0);
    return receive_encoded(search, state);
}

static bool recall_nim_sum(const nb_search *search, const nimber_option *option, uint64_t *fact) {
    uint64_t sum = 0;
    for (size_t i = 0; i < option->count; i++) {
        if (!recall(search, search->table, option->parts[i], NB_ANY, fact)) return false;
        sum ^= nb_value_of(*fact);
    }
    *fact = nb_exactly(sum);
    return true;
}

static bool receive_option(nimber_call *call, const nimber_option *option) {
    nb_search *search = (nb_search *)call;
    if (option->count <= 1)
        return receive_part(search, option->count ? option->parts[0] : (nimber_bytes){0},
                            option->points);
    uint64_t fact;
    if (search->kind == NB_GRUNDY && recall_nim_sum(search, option, &fact))
        return take(search, fact, 0);
    nb_buffer_reset(&search->list);
    for (size_t i = 0; i < option->count; i++)
        nb_parts_append(&search->list, call->game, option->parts[i]);
    return nb_call_failed(call, search->list.status) ||
           keep(search, NB_FORM_LIST, nb_buffer_bytes(&search->list), 0);
}

static bool receive_sum(void *data, nimber_bytes sum) {
    nb_search *search = data;
    search->call.emitted++;
    nb_part first = {search->top->game, {0}};
    nimber_bytes rest = sum;
    nb_parts_next(search->members, &rest, &first);
    nb_form form = rest.size > 0 ? NB_FORM_SUM : NB_FORM_KEY;
    uint64_t fact;
    if (recall(search, nb_memo_of(search, first.game, form), form == NB_FORM_SUM ? sum : first.key,
               NB_ANY, &fact))
        return take(search, fact, 0);
    return keep(search, NB_FORM_SUM, sum, 0);
}

static nimber_status list_options(nb_search *search, const nb_frame *frame) {
    nimber_bytes key = nb_buffer_bytes(&search->key);
    const nimber_game *game = frame->game;
    search->call = (nimber_call){.query = search->query,
                                 .context = game->context,
                                 .game = game,
                                 .receive = receive_option,
                                 .receive_key = receive_key,
                                 .receive_integer = receive_integer};
    if (frame->form == NB_FORM_SUM) {
        NB_TRY(nb_sum_moves(&search->sums, key, receive_sum, search));
        return search->call.status;
    }
    if (game->rules.least_moves && game->rules.least_moves(game->self, key) > NIMBER_MAX_MOVES)
        return nb_too_many_moves(&search->call);
    search->table = nb_memo_of(search, frame->game, NB_FORM_KEY);
    search->delays = nb_table_is_large(search->table);
    search->delayed_in = search->delayed_out = 0;
    NB_TRY(nb_ask_moves(&search->call, key));
    return receive_delayed(search);
}

/* Where one good option ends the work, the rule's order is worth more than variety. */
static bool is_worth_shuffling(const nb_search *search) {
    enum { SHUFFLED_DEPTH = 8 };
    const nb_method *method = search->top->method;
    return method == &nb_mex_method || method == &nb_score_method ||
           method == &nb_remoteness_method || nb_search_depth(search) <= SHUFFLED_DEPTH;
}

/* Moves a random number of the `count` waiting options from the front to the back. */
static nimber_status shuffle(nb_search *search, size_t count) {
    nb_frame *frame = search->top;
    size_t first = frame->next;
    search->shuffle = nb_mix(search->shuffle) | 1;
    for (uint64_t skipped = (search->shuffle >> 32) * count >> 32; skipped > 0; skipped--)
        frame->next = nb_pending_next(search).end;
    size_t size = frame->next - first;
    uint8_t *back = nb_buffer_extend(&search->stack, size);
    if (!back) return NIMBER_LIMIT;
    memcpy(back, search->stack.data + first, size);
    frame->end += size;
    return NIMBER_OK;
}

nimber_status nb_expand(nb_search *search) {
    nb_frame *frame = search->top;
    search->stack.size = frame->next = frame->key_at + frame->key_size;
    frame->decided = frame->cut = frame->suspended = false;
    bool deep = search->stack.size > DEEP_BYTES && nb_search_depth(search) > DEEP_FRAMES;
    uint64_t room = (uint64_t)(deep ? ROOM_WHEN_DEEP : ROOM) << 3 * frame->round;
    if (room > NIMBER_MAX_MOVES) room = UINT32_MAX;
    search->room = (size_t)room;

    frame->method->begin(search, frame);
    NB_TRY(list_options(search, frame));
    frame->options = (uint32_t)search->call.emitted;
    frame->end = search->stack.size;
    if (frame->decided || frame->next == frame->end) return NIMBER_OK;
    if (search->shuffle && is_worth_shuffling(search))
        NB_TRY(shuffle(search, (size_t)room - search->room));
    if (frame->method->suspend) frame->method->suspend(search, frame);
    frame->suspended = true;
    return search->stack.status;
}
