#include "theory/monoid.h"

#include "theory/arrays.h"

nb_monoid nb_monoid_new(nimber_context *context) {
    nimber_buffer empty = {.context = context};
    return (nb_monoid){empty, empty, empty, empty, {0}};
}

void nb_monoid_free(nb_monoid *monoid) {
    nimber_buffer_free(&monoid->elements);
    nimber_buffer_free(&monoid->generators);
    nimber_buffer_free(&monoid->products);
    nimber_buffer_free(&monoid->components);
    monoid->period = (nimber_period){0};
}

size_t nb_monoid_bytes(const nb_monoid *monoid) {
    return monoid->elements.capacity + monoid->generators.capacity + monoid->products.capacity +
           monoid->components.capacity;
}

nimber_status nb_monoid_copy(const nb_monoid *monoid, nb_monoid *copy) {
    copy->period = monoid->period;
    NB_TRY(nb_push(&copy->elements, monoid->elements.data, monoid->elements.size));
    NB_TRY(nb_push(&copy->generators, monoid->generators.data, monoid->generators.size));
    NB_TRY(nb_push(&copy->products, monoid->products.data, monoid->products.size));
    return nb_push(&copy->components, monoid->components.data, monoid->components.size);
}

nimber_status nb_monoid_multiply(nb_monoid *monoid, const uint16_t *actions, nb_query *query) {
    size_t order = nb_monoid_order(monoid);
    NB_TRY(nb_set_zeros(&monoid->products, order * order * sizeof(uint16_t)));
    uint16_t *products = NB_ITEMS(uint16_t, monoid->products);
    for (size_t b = 0; b < order; b++) products[b] = (uint16_t)b;
    for (size_t a = 1; a < order; a++) {
        nb_element element = NB_ITEMS(nb_element, monoid->elements)[a];
        const uint16_t *action = actions + element.generator * order;
        NB_TRY(nb_poll(query));
        for (size_t b = 0; b < order; b++)
            products[a * order + b] = action[products[element.parent * order + b]];
    }
    return NIMBER_OK;
}

/* The state is one array of integers: the numbers of elements, generators and components; each
   element's parent, generator and 1 if it is losing; each generator's component and its product
   with each element; and each component's element. */
void nb_monoid_write(const nb_monoid *monoid, nimber_buffer *state) {
    size_t order = nb_monoid_order(monoid), count = nb_monoid_count(monoid);
    size_t generators = NB_COUNT(uint32_t, monoid->generators);
    nimber_write_array(state, 3 + 3 * order + generators * (1 + order) + count);
    nimber_write_integer(state, (int64_t)order);
    nimber_write_integer(state, (int64_t)generators);
    nimber_write_integer(state, (int64_t)count);
    for (size_t i = 0; i < order; i++) {
        nb_element element = NB_ITEMS(nb_element, monoid->elements)[i];
        nimber_write_integer(state, element.parent);
        nimber_write_integer(state, element.generator);
        nimber_write_integer(state, element.is_losing);
    }
    for (size_t g = 0; g < generators; g++) {
        nimber_write_integer(state, NB_ITEMS(uint32_t, monoid->generators)[g]);
        for (size_t i = 0; i < order; i++)
            nimber_write_integer(state, nb_times(monoid, nb_generator_at(monoid, g), i));
    }
    for (size_t i = 0; i < count; i++)
        nimber_write_integer(state, nb_element_of(monoid, (int64_t)i));
}

static nimber_status read_below(nimber_bytes *state, size_t bound, size_t *number) {
    int64_t read;
    if (!nb_read_integer(state, &read) || (uint64_t)read >= bound) return NIMBER_STORAGE;
    *number = (size_t)read;
    return NIMBER_OK;
}

static nimber_status read_elements(nimber_bytes *state, size_t count, size_t order,
                                   nimber_buffer *into) {
    for (size_t i = 0, element; i < count; i++) {
        NB_TRY(read_below(state, order, &element));
        NB_TRY(nb_push16(into, (uint16_t)element));
    }
    return NIMBER_OK;
}

static nimber_status read_tables(nb_monoid *monoid, nimber_bytes state, nimber_buffer *actions) {
    nimber_token head;
    size_t order, generators, count, parent, generator, losing, component;
    if (!nimber_read(&state, &head) || head.type != NIMBER_ARRAY) return NIMBER_STORAGE;
    NB_TRY(read_below(&state, UINT16_MAX, &order));
    NB_TRY(read_below(&state, order, &generators));
    NB_TRY(read_below(&state, state.size, &count));
    for (size_t i = 0; i < order; i++) {
        NB_TRY(read_below(&state, i > 0 ? i : 1, &parent));
        NB_TRY(read_below(&state, i > 0 ? generators : 1, &generator));
        NB_TRY(read_below(&state, 2, &losing));
        nb_element element = {(uint16_t)parent, (uint16_t)generator, losing != 0};
        NB_TRY(nb_push(&monoid->elements, &element, sizeof element));
    }
    for (size_t g = 0; g < generators; g++) {
        NB_TRY(read_below(&state, count, &component));
        NB_TRY(nb_push32(&monoid->generators, (uint32_t)component));
        NB_TRY(read_elements(&state, order, order, actions));
    }
    NB_TRY(read_elements(&state, count, order, &monoid->components));
    return state.size == 0 ? NIMBER_OK : NIMBER_STORAGE;
}

nimber_status nb_monoid_read(nb_monoid *monoid, nimber_bytes state, nb_query *query) {
    nimber_buffer actions = {.context = query->context};
    nimber_status status = read_tables(monoid, state, &actions);
    if (status == NIMBER_OK)
        status = nb_monoid_multiply(monoid, NB_ITEMS(uint16_t, actions), query);
    nimber_buffer_free(&actions);
    return status;
}
