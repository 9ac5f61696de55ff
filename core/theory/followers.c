#include "theory/followers.h"

#include "theory/arrays.h"

enum { STATE_BYTES = 60 };

/* A component whose options are being numbered. Its part list lies at `start` in the text, and then
   up to `end` its options: each is a size, as an encoded integer, and a part list. */
typedef struct frame {
    size_t start, options, end;
    size_t next, option_end; /* the next part to look up, and the end of its option */
} frame;

nb_followers nb_followers_new(nimber_context *context) {
    return (nb_followers){.options.context = context, .ends.context = context};
}

void nb_followers_free(nb_followers *followers) {
    nb_memo_free(followers->numbers);
    followers->numbers = NULL;
    nimber_buffer_free(&followers->options);
    nimber_buffer_free(&followers->ends);
}

size_t nb_followers_bytes(const nb_followers *followers) {
    return followers->options.capacity + followers->ends.capacity +
           (followers->numbers ? nb_memo_usage_of(followers->numbers).bytes : 0);
}

/* Takes the first part off the list, as a list of its own. */
static nimber_bytes take_part(const nb_sums *sums, nimber_bytes *list) {
    const uint8_t *start = list->data;
    nb_parts_next(sums->members, list, &(nb_part){0});
    return (nimber_bytes){start, (size_t)(list->data - start)};
}

/* Sets *has_all, and stops at the first part that has no number. */
static nimber_status append_numbers(const nb_followers *followers, const nb_sums *sums,
                                    nimber_bytes list, nimber_buffer *sum, bool *has_all) {
    for (*has_all = false; list.size > 0;) {
        uint64_t found = nb_memo_find(followers->numbers, take_part(sums, &list));
        if (found == 0) return NIMBER_OK;
        NB_TRY(nb_push32(sum, (uint32_t)(found - 1)));
    }
    *has_all = true;
    return NIMBER_OK;
}

static bool keep_option(void *data, nimber_bytes option) {
    nb_exploration *e = data;
    nimber_write_integer(&e->text, (int64_t)option.size);
    nimber_buffer_append(&e->text, option.data, option.size);
    return e->text.status != NIMBER_OK || --e->options_left == 0;
}

static nimber_status refuse_cycle(nb_part part) {
    nimber_buffer text = {.context = part.game->context};
    nb_print_key(part.game, part.key, STATE_BYTES, &text);
    nb_fail(text.context, NIMBER_CYCLE, "play in %s can go round in a cycle through %s",
            nimber_game_title(part.game), nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return NIMBER_CYCLE;
}

/* Leaves no options_left if there are too many. The whole list of moves is made before any is
   counted, so a long one is refused first. */
static nimber_status list_options(nb_exploration *e, nb_part part, nimber_bytes component) {
    nb_options *options = &e->sums->options;
    const nimber_rules *rules = &part.game->rules;
    e->options_left = e->widest;
    bool is_bounded = e->widest < NIMBER_MAX_MOVES;
    if (is_bounded && rules->least_moves &&
        rules->least_moves(part.game->self, part.key) >= e->widest) {
        nb_spend(e->sums->query,
                 e->widest); /* as if it had tried, which it need not do soon again */
        e->options_left = 0;
        return NIMBER_OK;
    }
    options->most = is_bounded ? (size_t)e->widest : 0;
    nimber_status status = nb_sum_moves(e->sums, component, keep_option, e);
    options->most = 0;
    return status != NIMBER_OK ? status : e->text.status;
}

static nimber_status open_component(nb_exploration *e, nimber_bytes given) {
    nb_query *query = e->sums->query;
    e->component.size = 0;
    NB_TRY(nb_push(&e->component, given.data, given.size));
    nimber_bytes component = nb_buffer_bytes(&e->component);
    nb_part part;
    nb_parts_only(e->sums->members, component, &part);
    if (nb_memo_find(e->opened, component)) return refuse_cycle(part);
    if ((query->depth = NB_COUNT(frame, e->frames)) > query->limits.depth)
        return nb_fail_limit(query->context, NIMBER_LIMIT_DEPTH,
                             "depth limit of %zu moves reached; does the rule forget to stop?",
                             query->limits.depth);
    NB_TRY(nb_examine(query, 1));
    size_t start = e->text.size, options = start + component.size;
    NB_TRY(nb_push(&e->text, component.data, component.size));
    NB_TRY(list_options(e, part, component));
    if (e->options_left == 0) {
        e->text.size = start;
        return NIMBER_PAUSED;
    }
    NB_TRY(nb_memo_set(e->opened, component, 1));
    return nb_push(&e->frames, &(frame){start, options, e->text.size, options, options},
                   sizeof(frame));
}

static nimber_status append_options(nb_exploration *e, nimber_bytes rest) {
    nimber_buffer *options = &e->followers->options;
    for (int64_t size; nb_read_integer(&rest, &size); rest.data += size, rest.size -= size) {
        size_t count_at = NB_COUNT(uint32_t, *options);
        NB_TRY(nb_push32(options, 0));
        bool has_all;
        NB_TRY(append_numbers(e->followers, e->sums, (nimber_bytes){rest.data, (size_t)size},
                              options, &has_all));
        if (!has_all) return NIMBER_DECLINED; /* the followers were dropped during a pause */
        NB_ITEMS(uint32_t, *options)
        [count_at] = (uint32_t)(NB_COUNT(uint32_t, *options) - count_at - 1);
    }
    return NIMBER_OK;
}

static nimber_status close_component(nb_exploration *e, frame at) {
    nb_followers *followers = e->followers;
    nimber_bytes component = {e->text.data + at.start, at.options - at.start};
    e->text.size = at.start;
    e->frames.size -= sizeof at;
    /* Another query may have got here during a pause. */
    if (nb_memo_find(followers->numbers, component)) return NIMBER_OK;
    size_t count = nb_followers_count(followers);
    if (count == INT32_MAX) return nb_fail_memory(e->text.context, "there are too many followers");
    followers->options.size = count > 0 ? NB_ITEMS(size_t, followers->ends)[count - 1] : 0;
    NB_TRY(append_options(e, (nimber_bytes){e->text.data + at.options, at.end - at.options}));
    NB_TRY(nb_reserve(&followers->ends, sizeof(size_t)));
    NB_TRY(nb_memo_set(followers->numbers, component, count + 1));
    return nb_push(&followers->ends, &followers->options.size, sizeof(size_t));
}

/* Opens the first part of the list unless it has a number, and sets *size to that of the part. */
static nimber_status visit(nb_exploration *e, nimber_bytes list, size_t *size) {
    nimber_bytes component = take_part(e->sums, &list);
    *size = component.size;
    return nb_memo_find(e->followers->numbers, component) ? NIMBER_OK
                                                          : open_component(e, component);
}

static nimber_status advance(nb_exploration *e) {
    size_t depth = NB_COUNT(frame, e->frames), size;
    if (depth == 0) {
        NB_TRY(visit(e, (nimber_bytes){e->root.data + e->next, e->root.size - e->next}, &size));
        e->next += size;
        return NIMBER_OK;
    }
    frame *top = &NB_ITEMS(frame, e->frames)[depth - 1];
    if (top->next == top->end) return close_component(e, *top);
    nimber_bytes rest = {e->text.data + top->next, top->end - top->next};
    if (top->next == top->option_end) {
        int64_t option_size = 0;
        nb_read_integer(&rest, &option_size);
        top->next = top->end - rest.size;
        top->option_end = top->next + (size_t)option_size;
        return NIMBER_OK;
    }
    NB_TRY(visit(e, rest, &size));
    NB_ITEMS(frame, e->frames)[depth - 1].next += size;
    return NIMBER_OK;
}

void nb_exploration_free(nb_exploration *e) {
    nb_memo_free(e->opened);
    nimber_buffer *buffers[] = {&e->root, &e->frames, &e->text, &e->component};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) nimber_buffer_free(buffers[i]);
    *e = (nb_exploration){0};
}

nimber_status nb_exploration_start(nb_exploration *e, nb_sums *sums, nimber_bytes list) {
    nimber_buffer empty = {.context = sums->query->context};
    nb_exploration_free(e);
    e->sums = sums;
    e->root = e->frames = e->text = e->component = empty;
    NB_TRY(nb_sum_canonical(sums, list, &list));
    return nb_push(&e->root, list.data, list.size);
}

nimber_status nb_explore(nb_exploration *e, nb_followers *followers, uint64_t widest,
                         nimber_buffer *sum) {
    nimber_context *context = e->text.context;
    bool has_all;
    e->followers = followers;
    e->widest = widest;
    if (!followers->numbers) followers->numbers = nb_memo_new(context, NULL, false);
    if (!e->opened) e->opened = nb_memo_new(context, NULL, false);
    if (!followers->numbers || !e->opened) return NIMBER_LIMIT;
    while (e->frames.size > 0 || e->next < e->root.size) {
        NB_TRY(advance(e));
        if (e->sums->query->pause_due) return NIMBER_PAUSED;
    }
    sum->size = 0;
    NB_TRY(append_numbers(followers, e->sums, nb_buffer_bytes(&e->root), sum, &has_all));
    return has_all ? NIMBER_OK : NIMBER_DECLINED;
}

nimber_status nb_followers_find(const nb_followers *followers, nb_sums *sums, nimber_bytes list,
                                nimber_buffer *sum, bool *has_all) {
    sum->size = 0;
    NB_TRY(nb_sum_canonical(sums, list, &list));
    return append_numbers(followers, sums, list, sum, has_all);
}

nimber_status nb_followers_add(nb_followers *followers, nb_sums *sums, nimber_bytes list,
                               nimber_buffer *sum) {
    nb_exploration e = {0};
    nimber_status status = nb_exploration_start(&e, sums, list);
    if (status == NIMBER_OK) status = nb_explore(&e, followers, UINT64_MAX, sum);
    NB_ASSERT(status != NIMBER_PAUSED && status != NIMBER_DECLINED);
    nb_exploration_free(&e);
    return status;
}

const uint32_t *nb_followers_options(const nb_followers *followers, size_t component,
                                     const uint32_t **end) {
    const uint32_t *all = NB_ITEMS(uint32_t, followers->options);
    const size_t *ends = NB_ITEMS(size_t, followers->ends);
    *end = all + ends[component] / sizeof *all;
    return all + (component > 0 ? ends[component - 1] / sizeof *all : 0);
}

static nimber_status list_component(void *followers, size_t component, nimber_buffer *options) {
    const uint32_t *end, *start = nb_followers_options(followers, component, &end);
    return nb_push(options, start, (size_t)(end - start) * sizeof *start);
}

nb_components nb_followers_components(nb_followers *followers) {
    return (nb_components){followers, list_component, NULL};
}
