#include "theory/builder.h"

#include "theory/arrays.h"

#define BUFFERS_OF(builder)                                                                        \
    {                                                                                              \
        &(builder)->levels, &(builder)->partners, &(builder)->witnesses, &(builder)->wins,         \
            &(builder)->seen, &(builder)->options, &(builder)->nodes                               \
    }
enum { BUFFERS = 7 };

nb_builder nb_builder_new(nimber_context *context) {
    nb_builder builder = {.monoid = nb_monoid_new(context), .diagram = nb_diagram_new(context)};
    nimber_buffer *buffers[] = BUFFERS_OF(&builder);
    for (size_t i = 0; i < BUFFERS; i++) buffers[i]->context = context;
    builder.must_grow = true;
    return builder;
}

void nb_builder_free(nb_builder *builder) {
    nimber_buffer *buffers[] = BUFFERS_OF(builder);
    for (size_t i = 0; i < BUFFERS; i++) nimber_buffer_free(buffers[i]);
    nb_monoid_free(&builder->monoid);
    nb_diagram_free(&builder->diagram);
    *builder = nb_builder_new(builder->levels.context);
}

size_t nb_builder_bytes(const nb_builder *builder) {
    const nimber_buffer *buffers[] = BUFFERS_OF(builder);
    size_t bytes = nb_monoid_bytes(&builder->monoid) + nb_diagram_bytes(&builder->diagram);
    for (size_t i = 0; i < BUFFERS; i++) bytes += buffers[i]->capacity;
    return bytes;
}

void nb_builder_begin(nb_builder *builder, nb_query *query, size_t most_order, uint64_t most_work) {
    builder->diagram.query = query;
    builder->diagram.most_nodes = most_order;
    builder->diagram.most_work = most_work;
}

static size_t level_of(const nb_builder *builder, size_t component) {
    return NB_ITEMS(uint32_t, builder->levels)[component];
}

static size_t row_words(const nb_builder *builder) {
    return nb_monoid_order(&builder->monoid) / 64 + 1;
}

static const uint64_t *partners_of(const nb_builder *builder, size_t element) {
    return NB_ITEMS(uint64_t, builder->partners) + element * row_words(builder);
}

/* --- A component that is an element already --------------------------------------------------- */

static nimber_status mark_options(nb_builder *builder, const nb_components *components,
                                  size_t component) {
    const nb_monoid *monoid = &builder->monoid;
    NB_TRY(nb_set_zeros(&builder->seen, nb_monoid_order(monoid)));
    if (components->mark) {
        builder->diagram.work +=
            components->mark(components->data, component, monoid, builder->seen.data);
        return NIMBER_OK;
    }
    builder->options.size = 0;
    NB_TRY(components->list(components->data, component, &builder->options));
    const uint32_t *sums = NB_ITEMS(uint32_t, builder->options);
    for (size_t at = 0; at < NB_COUNT(uint32_t, builder->options); at += 1 + sums[at]) {
        size_t element = 0;
        for (size_t i = 1; i <= sums[at]; i++)
            element = nb_times(monoid, element, nb_element_of(monoid, sums[at + i]));
        builder->seen.data[element] = true;
    }
    builder->diagram.work += builder->options.size;
    return NIMBER_OK;
}

static nimber_status find_wins(nb_builder *builder, const nb_components *components,
                               size_t component, bool *has_moves) {
    size_t words = row_words(builder), order = nb_monoid_order(&builder->monoid);
    NB_TRY(nb_poll(builder->diagram.query));
    NB_TRY(mark_options(builder, components, component));
    NB_TRY(nb_set_zeros(&builder->wins, words * sizeof(uint64_t)));
    uint64_t *wins = NB_ITEMS(uint64_t, builder->wins);
    *has_moves = false;
    for (size_t element = 0; element < order; element++) {
        if (!builder->seen.data[element]) continue;
        *has_moves = true;
        for (size_t i = 0; i < words; i++) wins[i] |= partners_of(builder, element)[i];
    }
    builder->diagram.work += 50 + order + builder->witnesses.size / 16;
    return NIMBER_OK;
}

/* A component has a witness's element if it has a winning move wherever the witness has one, and
   none where that element loses. The quotient then stays as it is. */
static bool has_witness(const nb_builder *builder, uint16_t *element) {
    size_t words = row_words(builder);
    const uint64_t *wins = NB_ITEMS(uint64_t, builder->wins);
    for (size_t at = 0; at < NB_COUNT(uint64_t, builder->witnesses); at += 1 + words) {
        const uint64_t *witness = NB_ITEMS(uint64_t, builder->witnesses) + at;
        const uint64_t *partners = partners_of(builder, (size_t)*witness);
        size_t i = 0;
        while (i < words && !(witness[1 + i] & ~wins[i]) && !(partners[i] & wins[i])) i++;
        if (i < words) continue;
        *element = (uint16_t)*witness;
        return true;
    }
    return false;
}

static nimber_status add_witness(nb_builder *builder, uint64_t element) {
    NB_TRY(nb_reserve(&builder->witnesses, sizeof element + builder->wins.size));
    NB_TRY(nb_push(&builder->witnesses, &element, sizeof element));
    return nb_push(&builder->witnesses, builder->wins.data, builder->wins.size);
}

static size_t generator_level(const nb_builder *builder, const nb_monoid *monoid, size_t index) {
    return level_of(builder, NB_ITEMS(uint32_t, monoid->generators)[index]);
}

/* Lists, for each element that was seen, a sum of generators. */
static nimber_status list_seen(nb_builder *builder) {
    const nb_monoid *monoid = &builder->monoid;
    const nb_element *elements = NB_ITEMS(nb_element, monoid->elements);
    nimber_buffer *options = &builder->options;
    options->size = 0;
    for (size_t seen = 0; seen < nb_monoid_order(monoid); seen++) {
        if (!builder->seen.data[seen]) continue;
        size_t count_at = NB_COUNT(uint32_t, *options);
        NB_TRY(nb_push32(options, 0));
        for (size_t e = seen; e != 0; e = elements[e].parent) {
            NB_TRY(nb_push32(options,
                             (uint32_t)generator_level(builder, monoid, elements[e].generator)));
            NB_ITEMS(uint32_t, *options)[count_at]++;
        }
    }
    return NIMBER_OK;
}

/* The element that shifts the losing positions as the top component does, or NIMBER_DECLINED.
   Every element gets its node, since the level will be frozen for the next one. */
static nimber_status match_top(nb_builder *builder, uint16_t *element) {
    nb_diagram *diagram = &builder->diagram;
    const nb_monoid *monoid = &builder->monoid;
    size_t top = nb_diagram_top(diagram), order = nb_monoid_order(monoid);
    NB_TRY(nb_set_zeros(&builder->nodes, order * sizeof(nb_node)));
    nb_node *nodes = NB_ITEMS(nb_node, builder->nodes), wanted;
    nodes[0] = nb_diagram_root(diagram, top);
    NB_TRY(nb_diagram_shift(diagram, top, top, nodes[0], &wanted));
    for (size_t e = 1; e < order; e++) {
        nb_element at = NB_ITEMS(nb_element, monoid->elements)[e];
        NB_TRY(nb_diagram_shift(diagram, top, generator_level(builder, monoid, at.generator),
                                nodes[at.parent], &nodes[e]));
    }
    for (*element = 0; *element < order; ++*element)
        if (nodes[*element] == wanted) return NIMBER_OK;
    return NIMBER_DECLINED;
}

/* While the quotient stays as it is, only the elements of a component's options count. */
static nimber_status try_level(nb_builder *builder, uint16_t *element) {
    nb_diagram *diagram = &builder->diagram;
    size_t top = nb_diagram_top(diagram);
    NB_TRY(list_seen(builder));
    for (size_t g = 0; g < NB_COUNT(uint32_t, builder->monoid.generators); g++)
        NB_TRY(nb_diagram_allow(diagram, generator_level(builder, &builder->monoid, g)));
    diagram->frozen = top;
    nimber_status status = nb_diagram_add(diagram, &builder->options);
    diagram->frozen = 0;
    if (status == NIMBER_OK) status = match_top(builder, element);
    if (status == NIMBER_OK) status = add_witness(builder, *element);
    if (status != NIMBER_OK) nb_diagram_cut(diagram, top);
    return status;
}

static nimber_status add_as_element(nb_builder *builder, const nb_components *components) {
    bool has_moves;
    uint16_t element = 0;
    NB_TRY(nb_reserve(&builder->monoid.components, sizeof element));
    NB_TRY(find_wins(builder, components, nb_monoid_count(&builder->monoid), &has_moves));
    if (has_moves && !has_witness(builder, &element)) NB_TRY(try_level(builder, &element));
    return nb_push16(&builder->monoid.components, element);
}

/* --- A component that makes the quotient grow ------------------------------------------------- */

static nimber_status add_true_level(nb_builder *builder, const nb_components *components) {
    nimber_buffer *options = &builder->options;
    options->size = 0;
    NB_TRY(components->list(components->data, NB_COUNT(uint32_t, builder->levels), options));
    if (options->size == 0) return nb_push32(&builder->levels, 0);
    uint32_t *sums = NB_ITEMS(uint32_t, *options);
    size_t kept = 0;
    for (size_t at = 0; at < NB_COUNT(uint32_t, *options);) {
        size_t end = at + 1 + sums[at], count_at = kept++;
        for (at++; at < end; at++)
            if (level_of(builder, sums[at]) != 0)
                sums[kept++] = (uint32_t)level_of(builder, sums[at]);
        sums[count_at] = (uint32_t)(kept - count_at - 1);
    }
    options->size = kept * sizeof *sums;
    NB_TRY(nb_reserve(&builder->levels, sizeof(uint32_t)));
    NB_TRY(nb_diagram_add(&builder->diagram, options));
    return nb_push32(&builder->levels, (uint32_t)++builder->true_levels);
}

/* The elements are the shifts of the losing positions. */
typedef struct orbit {
    nb_builder *builder;
    nb_monoid monoid;
    nimber_buffer element_of_node, actions;
} orbit;

static nimber_status shift_element(orbit *o, size_t element, size_t level, nb_node *shifted) {
    nb_diagram *diagram = &o->builder->diagram;
    *shifted = NB_ITEMS(nb_node, o->builder->nodes)[element];
    if (level > 0)
        NB_TRY(nb_diagram_shift(diagram, nb_diagram_top(diagram), level, *shifted, shifted));
    return nb_pad(&o->element_of_node, (*shifted + 1U) * sizeof(uint16_t), 0xFF);
}

static uint16_t *element_at(const orbit *o, nb_node node) {
    return &NB_ITEMS(uint16_t, o->element_of_node)[node];
}

static nimber_status add_element(orbit *o, nb_node node, size_t parent, size_t generator) {
    const nb_diagram *diagram = &o->builder->diagram;
    nb_element element = {(uint16_t)parent, (uint16_t)generator,
                          nb_diagram_has_empty_sum(diagram, nb_diagram_top(diagram), node)};
    NB_TRY(nb_pad(&o->element_of_node, (node + 1U) * sizeof(uint16_t), 0xFF));
    *element_at(o, node) = (uint16_t)nb_monoid_order(&o->monoid);
    NB_TRY(nb_push16(&o->builder->nodes, node));
    return nb_push(&o->monoid.elements, &element, sizeof element);
}

static nimber_status add_generator(orbit *o, size_t component) {
    size_t generator = NB_COUNT(uint32_t, o->monoid.generators);
    for (size_t element = 0; element < nb_monoid_order(&o->monoid); element++) {
        nb_node node;
        NB_TRY(shift_element(o, element, level_of(o->builder, component), &node));
        if (*element_at(o, node) == UINT16_MAX) NB_TRY(add_element(o, node, element, generator));
    }
    return nb_push32(&o->monoid.generators, (uint32_t)component);
}

static nimber_status find_monoid(orbit *o) {
    nb_builder *builder = o->builder;
    nb_node node = nb_diagram_root(&builder->diagram, builder->true_levels);
    builder->nodes.size = 0;
    NB_TRY(add_element(o, node, 0, 0));
    for (size_t component = 0; component < NB_COUNT(uint32_t, builder->levels); component++) {
        NB_TRY(shift_element(o, 0, level_of(builder, component), &node));
        if (*element_at(o, node) == UINT16_MAX) NB_TRY(add_generator(o, component));
        NB_TRY(nb_push16(&o->monoid.components, *element_at(o, node)));
    }
    for (size_t g = 0; g < NB_COUNT(uint32_t, o->monoid.generators); g++)
        for (size_t element = 0; element < nb_monoid_order(&o->monoid); element++) {
            NB_TRY(shift_element(o, element, generator_level(builder, &o->monoid, g), &node));
            NB_TRY(nb_push16(&o->actions, *element_at(o, node)));
        }
    return nb_monoid_multiply(&o->monoid, NB_ITEMS(uint16_t, o->actions), builder->diagram.query);
}

static nimber_status grow(nb_builder *builder, const nb_components *components) {
    nimber_context *context = builder->levels.context;
    nb_diagram_cut(&builder->diagram, builder->true_levels);
    while (NB_COUNT(uint32_t, builder->levels) <= nb_monoid_count(&builder->monoid))
        NB_TRY(add_true_level(builder, components));
    orbit o = {builder, nb_monoid_new(context), {.context = context}, {.context = context}};
    nimber_status status = find_monoid(&o);
    nimber_buffer_free(&o.element_of_node);
    nimber_buffer_free(&o.actions);
    nb_monoid_free(status == NIMBER_OK ? &builder->monoid : &o.monoid);
    NB_TRY(status);
    builder->monoid = o.monoid;
    builder->partners.size = builder->witnesses.size = 0;
    builder->must_grow = false;
    return NIMBER_OK;
}

static nimber_status find_witnesses(nb_builder *builder, const nb_components *components) {
    const nb_monoid *monoid = &builder->monoid;
    size_t order = nb_monoid_order(monoid), words = row_words(builder);
    NB_TRY(nb_set_zeros(&builder->partners, order * words * sizeof(uint64_t)));
    builder->diagram.work += 2 * order * order;
    for (size_t a = 0; a < order; a++) {
        uint64_t *row = NB_ITEMS(uint64_t, builder->partners) + a * words;
        NB_TRY(nb_poll(builder->diagram.query));
        for (size_t b = 0; b < order; b++)
            if (nb_is_losing(monoid, nb_times(monoid, a, b))) nb_add_bit(row, b);
    }
    for (size_t component = 0; component < nb_monoid_count(monoid); component++) {
        bool has_moves;
        NB_TRY(find_wins(builder, components, component, &has_moves));
        if (has_moves && !has_witness(builder, &(uint16_t){0}))
            NB_TRY(add_witness(builder, nb_element_of(monoid, (int64_t)component)));
    }
    return NIMBER_OK;
}

nimber_status nb_builder_extend(nb_builder *builder, const nb_components *components) {
    const nb_diagram *diagram = &builder->diagram;
    if (diagram->work > diagram->most_work) return NIMBER_DECLINED;
    NB_TRY(nb_examine(diagram->query, 1));
    if (builder->must_grow) return grow(builder, components);
    if (builder->partners.size == 0) {
        nimber_status status = find_witnesses(builder, components);
        if (status != NIMBER_OK) builder->partners.size = builder->witnesses.size = 0;
        NB_TRY(status);
    }
    nimber_status status = add_as_element(builder, components);
    if (status != NIMBER_DECLINED || diagram->work > diagram->most_work) return status;
    builder->must_grow = true;
    return grow(builder, components);
}
