#include "theory/followers.h"

#include "theory/arrays.h"

enum { STATE_BYTES = 60 };

/* A component whose options are being numbered. Its part list lies at `start` in the text, and then
   up to `end` its options: each is a size, as an encoded integer, and a part list. */
typedef struct frame {
    size_t start, options, end;
    size_t next, option_end; /* the next part to look up, and the end of its option */
} frame;

typedef struct exploration {
    nb_followers *followers;
    nb_sums *sums;
    uint64_t options_left;
    nb_memo *opened;
    nimber_buffer frames, text, component;
} exploration;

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

static nimber_status append_numbers(const nb_followers *followers, const nb_sums *sums,
                                    nimber_bytes list, nimber_buffer *sum) {
    while (list.size > 0) {
        uint64_t found = nb_memo_find(followers->numbers, take_part(sums, &list));
        if (found == 0) return NIMBER_DECLINED;
        NB_TRY(nb_push32(sum, (uint32_t)(found - 1)));
    }
    return NIMBER_OK;
}

static bool keep_option(void *data, nimber_bytes option) {
    exploration *e = data;
    nimber_write_integer(&e->text, (int64_t)option.size);
    nimber_buffer_append(&e->text, option.data, option.size);
    return e->text.status != NIMBER_OK || --e->options_left == 0;
}

static nimber_status refuse_cycle(nb_part part) {
    nimber_buffer text = {.context = part.game->context};
    nb_print_key(part.game, part.key, STATE_BYTES, &text);
    nb_fail(text.context, NIMBER_CYCLE, "play in %s can go round in a cycle through %s",
            nb_game_title(part.game), nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return NIMBER_CYCLE;
}

/* The whole list of moves is made before any is counted, so a long one is refused first. */
static nimber_status list_options(exploration *e, nb_part part, nimber_bytes component) {
    nb_options *options = &e->sums->options;
    if (e->options_left == 0) return NIMBER_DECLINED;
    options->most = e->options_left < NIMBER_MAX_MOVES ? (size_t)e->options_left : 0;
    const nimber_rules *rules = &part.game->rules;
    bool is_hopeless = options->most > 0 && rules->least_moves &&
                       rules->least_moves(part.game->self, part.key) > options->most;
    nimber_status status =
        is_hopeless ? NIMBER_DECLINED : nb_sum_moves(e->sums, component, keep_option, e);
    options->most = 0;
    NB_TRY(status);
    return e->options_left == 0 ? NIMBER_DECLINED : e->text.status;
}

static nimber_status open_component(exploration *e, nimber_bytes given) {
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
    NB_TRY(nb_memo_set(e->opened, component, 1));
    size_t start = e->text.size, options = start + component.size;
    NB_TRY(nb_push(&e->text, component.data, component.size));
    NB_TRY(list_options(e, part, component));
    return nb_push(&e->frames, &(frame){start, options, e->text.size, options, options},
                   sizeof(frame));
}

static nimber_status append_options(exploration *e, nimber_bytes rest) {
    nimber_buffer *options = &e->followers->options;
    for (int64_t size; nimber_read_integer(&rest, &size); rest.data += size, rest.size -= size) {
        size_t count_at = NB_COUNT(uint32_t, *options);
        NB_TRY(nb_push32(options, 0));
        NB_TRY(append_numbers(e->followers, e->sums, (nimber_bytes){rest.data, (size_t)size},
                              options));
        NB_ITEMS(uint32_t, *options)
        [count_at] = (uint32_t)(NB_COUNT(uint32_t, *options) - count_at - 1);
    }
    return NIMBER_OK;
}

static nimber_status close_component(exploration *e, frame at) {
    nb_followers *followers = e->followers;
    size_t count = nb_followers_count(followers);
    if (count == INT32_MAX) return nb_fail_memory(e->text.context, "there are too many followers");
    followers->options.size = count > 0 ? NB_ITEMS(size_t, followers->ends)[count - 1] : 0;
    NB_TRY(append_options(e, (nimber_bytes){e->text.data + at.options, at.end - at.options}));
    NB_TRY(nb_reserve(&followers->ends, sizeof(size_t)));
    NB_TRY(nb_memo_set(followers->numbers,
                       (nimber_bytes){e->text.data + at.start, at.options - at.start}, count + 1));
    e->text.size = at.start;
    e->frames.size -= sizeof at;
    return nb_push(&followers->ends, &followers->options.size, sizeof(size_t));
}

static nimber_status visit(exploration *e, nimber_bytes component) {
    return nb_memo_find(e->followers->numbers, component) ? NIMBER_OK
                                                          : open_component(e, component);
}

static nimber_status advance(exploration *e) {
    frame *top = &NB_ITEMS(frame, e->frames)[NB_COUNT(frame, e->frames) - 1];
    if (top->next == top->end) return close_component(e, *top);
    nimber_bytes rest = {e->text.data + top->next, top->end - top->next};
    if (top->next == top->option_end) {
        int64_t size = 0;
        nimber_read_integer(&rest, &size);
        top->next = top->end - rest.size;
        top->option_end = top->next + (size_t)size;
        return NIMBER_OK;
    }
    nimber_bytes component = take_part(e->sums, &rest);
    top->next += component.size;
    return visit(e, component);
}

static nimber_status explore(exploration *e, nimber_bytes canonical) {
    nimber_context *context = e->text.context;
    nb_followers *followers = e->followers;
    if (!followers->numbers) followers->numbers = nb_memo_new(context, NULL, false);
    if (!followers->numbers || !(e->opened = nb_memo_new(context, NULL, false)))
        return NIMBER_LIMIT;
    while (canonical.size > 0) {
        NB_TRY(visit(e, take_part(e->sums, &canonical)));
        while (e->frames.size > 0) NB_TRY(advance(e));
    }
    return NIMBER_OK;
}

nimber_status nb_followers_find(const nb_followers *followers, nb_sums *sums, nimber_bytes list,
                                nimber_buffer *sum) {
    sum->size = 0;
    NB_TRY(nb_sum_canonical(sums, list, &list));
    return append_numbers(followers, sums, list, sum);
}

nimber_status nb_followers_add(nb_followers *followers, nb_sums *sums, nimber_bytes list,
                               uint64_t most_options, nimber_buffer *sum) {
    nimber_status status = nb_followers_find(followers, sums, list, sum);
    if (status != NIMBER_DECLINED) return status;
    nimber_buffer empty = {.context = sum->context}, canonical = empty;
    exploration e = {followers, sums, most_options, NULL, empty, empty, empty};
    status = nb_push(&canonical, sums->canonical.data, sums->canonical.size);
    if (status == NIMBER_OK) status = explore(&e, nb_buffer_bytes(&canonical));
    sum->size = 0;
    if (status == NIMBER_OK)
        status = append_numbers(followers, sums, nb_buffer_bytes(&canonical), sum);
    nb_memo_free(e.opened);
    nimber_buffer_free(&e.frames);
    nimber_buffer_free(&e.text);
    nimber_buffer_free(&e.component);
    nimber_buffer_free(&canonical);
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
