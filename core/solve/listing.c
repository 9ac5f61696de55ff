#include "solve/listing.h"

/* A listing keeps only so many open options; the frame solves those and lists again, with eight
   times the room. So a rule with countless moves can still win early, and a deep stack of wide
   frames takes memory by its depth alone. Nothing relies on the rule keeping its order. */
enum { ROOM = 1 << 16, ROOM_WHEN_DEEP = 4, DEEP_FRAMES = 64, DEEP_BYTES = 1 << 22 };

static bool is_native(const nimber_game *game) {
    return game->rules.flags & NIMBER_THREAD_SAFE;
}

/* --- Calling a rule ----------------------------------------------------------------------------
   It writes its options straight onto their stack, a batch at a time. */

static inline bool open_batch(nb_depth_first *search) {
    size_t bytes = search->batch * sizeof(nimber_words);
    nimber_words *first = nimber_buffer_extend(&search->options, bytes);
    if (!first) return !nb_call_failed(&search->call, NIMBER_LIMIT);
    search->options.size -= bytes;
    nb_call_open_batch(&search->call, first, search->batch);
    return true;
}

/* The key must stay where it is while the stacks grow. */
static nimber_status copy_key(nb_depth_first *search, const nimber_words *state,
                              uint8_t room[NB_UNPACKED_BYTES], nimber_bytes *key) {
    *key = nb_unpack(state, search->bytes.data, room);
    if (state->shape != NB_SHAPE_LONG) return NIMBER_OK;
    nimber_buffer_reset(&search->key);
    nimber_buffer_append(&search->key, key->data, key->size);
    key->data = search->key.data;
    return search->key.status;
}

/* Readies the search's call. A rule that reads words gets an empty key where it can. */
static inline nimber_status open_call(nb_depth_first *search, const nimber_words *state,
                                      uint8_t room[NB_UNPACKED_BYTES], nimber_bytes *key) {
    const nimber_game *game = search->top->game;
    nb_call_reset(&search->call, game, search->query);
    search->call.batch.state = state;
    *key = (nimber_bytes){0};
    if (game->rules.flags & NIMBER_READS_WORDS && nb_is_numeric(state->shape)) return NIMBER_OK;
    return copy_key(search, state, room, key);
}

/* --- Options ---------------------------------------------------------------------------------- */

static bool check_bounds_by_bytes(nb_depth_first *search, const nimber_words *key) {
    uint8_t room[NB_UNPACKED_BYTES];
    return !nb_call_failed(
        &search->call,
        nb_check_bounds(search->top->game, nb_unpack(key, search->bytes.data, room)));
}

NB_ALWAYS_INLINE bool check_bounds(nb_depth_first *search, const nimber_words *key) {
    const nb_bounds *bounds = search->top->game->bounds;
    uint64_t number;
    return !bounds || nb_bounds_number(bounds, key, &number) || check_bounds_by_bytes(search, key);
}

/* Takes the options that lie just above the stack, and keeps those that stay open. Returns whether
   the rule may stop. */
static inline bool take_and_keep(nb_depth_first *search, const uint64_t *facts, size_t count) {
    nb_frame *frame = search->top;
    nimber_words *first = nb_option_at(search, nb_option_count(search));
    size_t kept = nb_take(search, first, facts, count);
    if (nb_call_failed(&search->call, search->folding.status) || frame->fold.decided) return true;
    frame->is_cut = kept > search->room || (kept > 0 && search->stops_early);
    if (kept > search->room) kept = search->room;
    search->room -= kept;
    search->options.size += kept * sizeof *first;
    return frame->is_cut;
}

/* A key that is not a representative is looked up all the same: any fact found is true of it.
   Where that means a wait for memory, the search first does what else it can with the options. */
static bool receive_batch(nimber_call *call, size_t count) {
    nb_depth_first *search = (nb_depth_first *)call;
    nimber_words *first = nb_option_at(search, nb_option_count(search));
    if (first[count - 1].shape == NIMBER_SHAPE_OVER) {
        nb_take(search, first + --count, &search->folding.kind->terminal, 1);
        if (search->top->fold.decided) return true;
    }
    if (search->top->waits_for_memory && count < search->batch && count <= search->room) {
        if (!call->game->rules.normalize) nb_memo_prefetch(search->top->memo, first, count);
        search->has_postponed = true;
        search->room -= count;
        search->options.size += count * sizeof *first;
        return !open_batch(search);
    }
    uint64_t facts[NB_MEMO_BATCH];
    bool are_inside = nb_memo_get_all(search->top->memo, first, count, NULL,
                                      search->folding.kind->terminal, facts);
    for (size_t i = 0; call->game->bounds && !are_inside && i < count; i++)
        if (facts[i] == 0 && !check_bounds(search, &first[i])) return true;
    return take_and_keep(search, facts, count) || !open_batch(search);
}

/* For a slow rule, which gives one option at a time. Each is looked up when the next arrives, so
   the rule runs while the memory is read, and gives only one option more than it had to. */

static inline bool settles_awaited(nb_depth_first *search, nimber_words *option) {
    uint64_t fact = nb_memo_redeem(search->top->memo, search->ticket, option);
    return fact != 0 && nb_take(search, option, &fact, 1) == 0;
}

static bool receive_with_delay(nimber_call *call, size_t one) {
    nb_depth_first *search = (nb_depth_first *)call;
    size_t index = nb_option_count(search);
    nimber_words *option = nb_option_at(search, index);
    nb_ticket ticket = nb_memo_fetch(search->top->memo, option);
    if (!ticket || search->room == 0) return receive_batch(call, one);
    bool is_settled = search->awaited_end == index && settles_awaited(search, option - 1);
    search->ticket = ticket;
    if (is_settled) {
        option[-1] = *option;
        nb_call_move_batch(call, option, 1);
        return search->top->fold.decided;
    }
    search->awaited_end = index + 1;
    search->room--;
    search->options.size += sizeof *option;
    return !open_batch(search);
}

/* For an option that is more than words. Its bytes are copied only if it stays open. */
static bool receive_bytes(nb_depth_first *search, nimber_words option, nimber_bytes bytes,
                          uint64_t fact) {
    size_t index = nb_option_count(search);
    *nb_option_at(search, index) = option;
    bool enough = take_and_keep(search, &fact, 1);
    if (nb_option_count(search) > index &&
        nb_call_failed(&search->call, nb_hold_key(search, bytes, nb_option_at(search, index))))
        return true;
    return enough || !open_batch(search);
}

static uint64_t find(const nb_depth_first *search, const nb_memo *memo, nimber_bytes key) {
    return key.size > 0 ? nb_memo_find(memo, key) : search->folding.kind->terminal;
}

static bool receive_option(nimber_call *call, const nimber_option *option) {
    nb_depth_first *search = (nb_depth_first *)call;
    const nb_memo *memo = search->top->memo;
    nimber_words words = {.points = option->points, .again = call->is_again};
    uint64_t fact = find(search, memo, option->parts[0]);
    if (option->count == 1) return receive_bytes(search, words, option->parts[0], fact);

    const nb_addition *addition = search->folding.kind->addition;
    for (size_t i = 1; i < option->count && fact != 0; i++)
        fact = addition ? addition->add(fact, find(search, memo, option->parts[i])) : 0;
    nimber_buffer_reset(&search->list);
    for (size_t i = 0; i < option->count && fact == 0; i++)
        nb_parts_append(&search->list, call->game, option->parts[i]);
    words.form = NB_FORM_LIST;
    return nb_call_failed(call, search->list.status) ||
           receive_bytes(search, words, nb_buffer_bytes(&search->list), fact);
}

/* With one part, or none, a canonical list is no sum. */
static nb_part position_of_sum(const nb_depth_first *search, nimber_bytes sum,
                               nb_subject *subject) {
    nb_part first = {search->top->game, {0}};
    nimber_bytes rest = sum;
    nb_parts_next(search->members, &rest, &first);
    *subject = rest.size > 0 ? NB_OF_SUMS : NB_OF_KEYS;
    return rest.size > 0 ? (nb_part){first.game, sum} : first;
}

static bool receive_sum(void *data, nimber_bytes sum) {
    nb_depth_first *search = data;
    search->call.emitted++;
    nb_subject subject;
    nb_part at = position_of_sum(search, sum, &subject);
    uint64_t fact = find(search, nb_existing_memo(at.game, search->folding.kind, subject), at.key);
    return receive_bytes(search, (nimber_words){.form = NB_FORM_SUM}, sum, fact);
}

static nimber_status list_sum(nb_depth_first *search, const nimber_words *sum) {
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes key;
    nb_call_reset(&search->call, search->top->game, search->query);
    NB_TRY(copy_key(search, sum, room, &key));
    if (open_batch(search)) NB_TRY(nb_sum_moves(&search->sums, key, receive_sum, search));
    return search->call.status;
}

static inline nimber_status list_key(nb_depth_first *search, const nimber_words *state) {
    const nimber_game *game = search->top->game;
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes key;
    NB_TRY(open_call(search, state, room, &key));
    search->call.receive = receive_option;
    search->call.receive_batch = search->delays ? receive_with_delay : receive_batch;
    if (game->rules.least_moves && game->rules.least_moves(game->self, key) > NIMBER_MAX_MOVES)
        return nb_too_many_moves(&search->call);
    return open_batch(search) ? nb_ask_moves(&search->call, key) : search->call.status;
}

/* A batch is looked up faster than its keys one by one, but the rule hears later that it may stop.
   That matters where one option can decide, and most for an interpreted rule. */
static inline void plan_listing(nb_depth_first *search, nb_frame *frame) {
    enum { SLOW_RULE = 4, FAST_RULE = 24 };
    bool is_slow = !frame->fold.needs_all && !is_native(frame->game);
    bool is_learning = nb_order_is_learning(search->order),
         is_large = nb_memo_is_large(frame->memo);
    search->stops_early =
        is_slow && frame->cuts == 0 && nb_order_trusts_first(search->order, frame->depth);
    search->delays = is_slow && is_large && !search->stops_early && !frame->game->bounds;
    frame->waits_for_memory = !frame->fold.needs_all && !is_slow && !frame->game->bounds &&
                              is_learning && is_large &&
                              (frame->game->rules.result || frame->game->rules.normalize);
    search->has_postponed = false;
    search->awaited_end = 0;
    if (frame->fold.needs_all || frame->waits_for_memory)
        search->batch = NB_MEMO_BATCH;
    else if (!is_slow && is_learning)
        search->batch = FAST_RULE;
    else
        search->batch = is_large && !search->stops_early && !search->delays ? SLOW_RULE : 1;
    bool is_deep =
        search->options.size + search->bytes.size > DEEP_BYTES && frame->depth > DEEP_FRAMES;
    uint64_t room = (uint64_t)(is_deep ? ROOM_WHEN_DEEP : ROOM)
                    << 3 * (frame->cuts < 12 ? frame->cuts : 12);
    search->room = room > NIMBER_MAX_MOVES ? NIMBER_MAX_MOVES : (size_t)room;
}

static inline nimber_status prepare(nb_depth_first *search, size_t index, bool looks_up,
                                    uint64_t *fact);

/* One of the options may be known as its representative, or end the game. */
static nimber_status prepare_all(nb_depth_first *search) {
    nb_frame *frame = search->top;
    uint32_t kept = frame->next;
    for (uint32_t i = frame->next; i < frame->end && !frame->fold.decided; i++) {
        uint64_t fact = 0;
        if (nb_option_at(search, i)->form == NB_FORM_KEY)
            NB_TRY(prepare(search, i, !search->has_postponed, &fact));
        if (fact == 0 || nb_take(search, nb_option_at(search, i), &fact, 1) > 0)
            *nb_option_at(search, kept++) = *nb_option_at(search, i);
    }
    frame->is_ended_at_once = frame->fold.decided && search->has_postponed;
    nb_keep_options(search, frame->end = kept);
    return NIMBER_OK;
}

static nimber_status estimate(nb_depth_first *search, const nimber_words *option, double *worth) {
    nimber_words state = *option;
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes key;
    double standing = 0;
    if (option->form == NB_FORM_KEY) {
        NB_TRY(open_call(search, &state, room, &key));
        NB_TRY(nb_ask_estimate(&search->call, key, &standing));
    }
    *worth = (double)state.points + (state.again ? standing : -standing);
    return NIMBER_OK;
}

/* Sorts the first few options by the game's estimate, which then stands for the rule's order. */
static nimber_status sort_by_estimate(nb_depth_first *search) {
    enum { MOST = 256 };
    const nb_frame *frame = search->top;
    nimber_words *options = nb_next_option(search);
    double worths[MOST];
    for (size_t i = 0; i < frame->end - frame->next && i < MOST; i++) {
        nimber_words option = options[i];
        double worth;
        NB_TRY(estimate(search, &option, &worth));
        size_t at = i;
        for (; at > 0 && worths[at - 1] < worth; at--)
            options[at] = options[at - 1], worths[at] = worths[at - 1];
        options[at] = option;
        worths[at] = worth;
        search->order->has_reordered |= at != i;
    }
    return NIMBER_OK;
}

/* Where every option is needed, each thread starts somewhere else among them. */
static void stagger(nb_depth_first *search) {
    const nb_frame *frame = search->top;
    nimber_words *options = nb_next_option(search);
    size_t count = frame->end - frame->next;
    size_t first =
        (nb_mix(search->opened + ((uint64_t)search->query->thread << 40)) >> 32) * count >> 32;
    for (size_t low = first, high = count - 1; low < high; low++, high--) {
        nimber_words swapped = options[low];
        options[low] = options[high];
        options[high] = swapped;
    }
    nimber_words swapped = options[0];
    options[0] = options[count - 1];
    options[count - 1] = swapped;
}

static inline nimber_status arrange(nb_depth_first *search, const nimber_words *position) {
    nb_frame *frame = search->top;
    nb_order *order = search->order;
    const nimber_rules *rules = &frame->game->rules;
    if (frame->fold.needs_all) {
        if (search->query->thread > 0) stagger(search);
        return NIMBER_OK;
    }
    bool is_cheap = nb_order_work(order, frame->depth) >= (is_native(frame->game) ? 0 : 4);
    bool is_learning = nb_order_is_learning(order);
    bool ranks = nb_order_may_help(order, frame->depth);
    if (ranks)
        nb_name_moves(position, nb_next_option(search), frame->end - frame->next,
                      search->bytes.data);
    if (is_learning && is_cheap && position->form == NB_FORM_KEY &&
        (rules->result || rules->normalize))
        NB_TRY(prepare_all(search));
    if (frame->fold.decided || frame->end - frame->next < 2 || order->keeps_rule_order)
        return NIMBER_OK;
    if (rules->estimate && is_cheap) NB_TRY(sort_by_estimate(search));
    frame->is_ranked = ranks && nb_order_rank(order, position, nb_next_option(search),
                                              frame->end - frame->next, frame->depth);
    return NIMBER_OK;
}

/* Any that this passes over are looked up when their turn comes. */
static inline void look_up_postponed(nb_depth_first *search) {
    nb_frame *frame = search->top;
    nimber_words *first = nb_next_option(search);
    size_t count = frame->end - frame->next;
    if (count > NB_MEMO_BATCH) return;
    for (size_t i = 0; i < count; i++)
        if (first[i].form != NB_FORM_KEY) return;
    uint64_t facts[NB_MEMO_BATCH];
    nb_memo_get_all(frame->memo, first, count, search->bytes.data, search->folding.kind->terminal,
                    facts);
    frame->end = frame->next + (uint32_t)nb_take(search, first, facts, count);
    nb_keep_options(search, frame->end);
}

nimber_status nb_list_options(nb_depth_first *search) {
    nb_frame *frame = search->top;
    nimber_words position = *nb_position_of(search, frame);
    nb_keep_options(search, frame->next = frame[-1].end);
    search->bytes.size = frame->bytes_at;
    frame->is_cut = frame->is_ranked = false;
    plan_listing(search, frame);
    NB_TRY(position.form == NB_FORM_SUM ? list_sum(search, &position)
                                        : list_key(search, &position));
    if (search->stops_early && frame->is_cut)
        nb_order_note_stop(search->order, search->call.ignored);
    frame->has_options = search->call.emitted > 0;
    if (search->awaited_end == nb_option_count(search) && !frame->fold.decided &&
        settles_awaited(search, nb_option_at(search, search->awaited_end - 1)))
        nb_keep_options(search, search->awaited_end - 1);
    frame->end = (uint32_t)nb_option_count(search);
    if (frame->fold.decided || frame->end - frame->next < 2) return NIMBER_OK;
    NB_TRY(arrange(search, &position));
    if (search->has_postponed && !frame->fold.decided) look_up_postponed(search);
    return NIMBER_OK;
}

nimber_status nb_take_known_options(nb_depth_first *search) {
    nb_frame *frame = search->top;
    for (size_t count = 2, kept = 0; kept == 0 && !frame->fold.decided;
         count *= count < NB_MEMO_BATCH ? 2 : 1) {
        nimber_words *first = nb_next_option(search);
        size_t keys = 0;
        while (keys < count && frame->next + keys < frame->end && first[keys].form == NB_FORM_KEY)
            keys++;
        if (keys < 2) break;
        uint64_t facts[NB_MEMO_BATCH];
        nb_memo_get_all(frame->memo, first, keys, search->bytes.data,
                        search->folding.kind->terminal, facts);
        kept = nb_take(search, first, facts, keys);
        if (kept > 0) memmove(first + keys - kept, first, kept * sizeof *first);
        frame->next += (uint32_t)(keys - kept);
    }
    return NIMBER_OK;
}

/* --- Representatives and parts -------------------------------------------------------------------
   The keys that these rules give go on top of the stack of options. */

static bool collect_batch(nimber_call *call, size_t count) {
    nb_depth_first *search = (nb_depth_first *)call;
    for (size_t i = 0; i < count; i++)
        if (!check_bounds(search, nb_option_at(search, nb_option_count(search) + i))) return true;
    search->options.size += count * sizeof(nimber_words);
    return !open_batch(search);
}

static nimber_status add_key(nb_depth_first *search, nimber_bytes key) {
    nimber_words *added = nimber_buffer_extend(&search->options, sizeof *added);
    if (!added) return NIMBER_LIMIT;
    *added = (nimber_words){.form = NB_FORM_KEY};
    return nb_hold_key(search, key, added);
}

static bool collect_option(nimber_call *call, const nimber_option *option) {
    nb_depth_first *search = (nb_depth_first *)call;
    for (size_t i = 0; i < option->count; i++)
        if (nb_call_failed(call, add_key(search, option->parts[i]))) return true;
    return !open_batch(search);
}

static nimber_status collect(nb_depth_first *search, nb_keys_rule rule, nimber_words state) {
    enum { BATCH = 8 };
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes key;
    NB_TRY(open_call(search, &state, room, &key));
    search->call.receive = collect_option;
    search->call.receive_batch = collect_batch;
    search->batch = BATCH;
    return open_batch(search) ? nb_ask_keys(&search->call, rule, key) : search->call.status;
}

static nimber_status normalize(nb_depth_first *search, size_t index) {
    const nimber_game *game = search->top->game;
    nimber_words *option = nb_option_at(search, index);
    if (!game->rules.normalize || option->marks & NB_NORMALIZED ||
        option->shape == NIMBER_SHAPE_OVER)
        return NIMBER_OK;
    size_t count = nb_option_count(search);
    NB_TRY(collect(search, game->rules.normalize, *option));
    NB_TRY(nb_require_one_key(game, nb_option_count(search) - count));
    nb_keep_options(search, count);
    option = nb_option_at(search, index);
    nb_copy_key(option, nb_option_at(search, count));
    option->marks |= NB_NORMALIZED;
    return NIMBER_OK;
}

static nimber_status find_representative(nb_depth_first *search, size_t index, bool looks_up,
                                         uint64_t *fact) {
    nimber_words given = *nb_option_at(search, index);
    NB_TRY(normalize(search, index));
    const nimber_words *option = nb_option_at(search, index);
    if (!looks_up)
        nb_memo_prefetch(search->top->memo, option, 1);
    else if (option->shape != NIMBER_SHAPE_OVER &&
             !nb_keys_equal(option, &given, search->bytes.data))
        *fact = nb_memo_get(search->top->memo, option, search->bytes.data);
    return NIMBER_OK;
}

static inline nimber_status prepare(nb_depth_first *search, size_t index, bool looks_up,
                                    uint64_t *fact) {
    const nb_frame *frame = search->top;
    const nb_kind *kind = search->folding.kind;
    if (frame->game->rules.normalize) NB_TRY(find_representative(search, index, looks_up, fact));
    nimber_words *option = nb_option_at(search, index);
    if (option->shape == NIMBER_SHAPE_OVER) {
        *fact = kind->terminal;
        return NIMBER_OK;
    }
    if (!frame->game->rules.result || option->marks & NB_UNENDED || *fact != 0) return NIMBER_OK;

    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes key;
    bool ended;
    nimber_outcome outcome;
    NB_TRY(open_call(search, option, room, &key));
    NB_TRY(nb_ask_result_in(&search->call, key, &ended, &outcome));
    if (!ended) {
        option->marks |= NB_UNENDED;
        return NIMBER_OK;
    }
    *fact = kind->of_result[outcome];
    /* A native rule tells this again sooner than the memo would. */
    if (is_native(frame->game)) return NIMBER_OK;
    return nb_memo_put(frame->memo, option, search->bytes.data, *fact, 0, search->query->thread);
}

nimber_status nb_prepare_option(nb_depth_first *search, size_t index, uint64_t *fact) {
    return prepare(search, index, true, fact);
}

/* The engine cannot read keys, so the longer key or the larger number counts as costlier. */
static bool is_costlier(const nb_depth_first *search, const nimber_words *a,
                        const nimber_words *b) {
    uint8_t room_a[NB_UNPACKED_BYTES], room_b[NB_UNPACKED_BYTES];
    return nb_bytes_compare(nb_unpack(a, search->bytes.data, room_a),
                            nb_unpack(b, search->bytes.data, room_b)) > 0;
}

static void put_costliest_last(nb_depth_first *search) {
    nimber_words *parts = nb_option_at(search, search->top->end);
    size_t count = nb_option_count(search) - search->top->end, costliest = 0;
    for (size_t i = 1; i < count; i++)
        if (is_costlier(search, &parts[i], &parts[costliest])) costliest = i;
    nimber_words last = parts[costliest];
    memmove(parts + costliest, parts + costliest + 1, (count - 1 - costliest) * sizeof *parts);
    parts[count - 1] = last;
}

nimber_status nb_split_option(nb_depth_first *search, bool *is_divided) {
    const nb_frame *frame = search->top;
    nimber_words whole = *nb_next_option(search);
    NB_TRY(collect(search, frame->game->rules.split, whole));
    size_t end = nb_option_count(search), kept = frame->end;
    *is_divided = false;
    for (size_t i = frame->end; i < end; i++) {
        if (!nb_keys_equal(nb_option_at(search, i), &whole, search->bytes.data))
            NB_TRY(normalize(search, i));
        const nimber_words *part = nb_option_at(search, i);
        if (nb_keys_equal(part, &whole, search->bytes.data)) { /* then it does not split */
            nb_keep_options(search, frame->end);
            return NIMBER_OK;
        }
        if (part->shape != NIMBER_SHAPE_OVER) *nb_option_at(search, kept++) = *part;
    }
    *is_divided = kept > frame->end + 1;
    if (!*is_divided)
        nb_copy_key(nb_next_option(search),
                    kept > frame->end ? nb_option_at(search, frame->end) : &(nimber_words){0});
    nb_keep_options(search, *is_divided ? kept : frame->end);
    if (*is_divided) put_costliest_last(search);
    return NIMBER_OK;
}

nimber_status nb_unpack_parts(nb_depth_first *search) {
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes rest;
    NB_TRY(copy_key(search, nb_next_option(search), room, &rest));
    for (nb_part part; nb_parts_next(search->members, &rest, &part);)
        NB_TRY(add_key(search, part.key));
    put_costliest_last(search);
    return NIMBER_OK;
}

nimber_status nb_join_parts(nb_depth_first *search) {
    const nb_frame *frame = search->top;
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_buffer_reset(&search->list);
    for (size_t i = frame->end; i < nb_option_count(search); i++)
        nb_parts_append(&search->list, frame->game,
                        nb_unpack(nb_option_at(search, i), search->bytes.data, room));
    nb_keep_options(search, frame->end);
    NB_TRY(search->list.status);
    nimber_bytes sum;
    NB_TRY(nb_sum_canonical(&search->sums, nb_buffer_bytes(&search->list), &sum));
    nb_next_option(search)->form = NB_FORM_SUM;
    return nb_hold_key(search, sum, nb_next_option(search));
}

nimber_status nb_locate_sum(nb_depth_first *search, nimber_game **game, nb_memo **memo) {
    nimber_words *option = nb_next_option(search);
    uint8_t room[NB_UNPACKED_BYTES];
    nimber_bytes sum = nb_unpack(option, search->bytes.data, room);
    nb_subject subject;
    nb_part at = position_of_sum(search, sum, &subject);
    *game = at.game;
    *memo = nb_memo_of(at.game, search->folding.kind, subject);
    if (!*memo) return NIMBER_LIMIT;
    if (subject == NB_OF_SUMS) return NIMBER_OK;
    option->form = NB_FORM_KEY;
    option->marks |= NB_DEFERRED; /* it is no key of the frame's game, so it must be opened now */
    if (nb_pack_short(at.key, option)) return NIMBER_OK;
    nimber_words inside = nb_pack_long(at.key, (size_t)(at.key.data - search->bytes.data));
    nb_copy_key(option, &inside);
    return NIMBER_OK;
}
