#include "store/partisan_values.h"

#include "values/partisan/arithmetic.h"

/* A value with more forms than this is not saved, though the smaller ones within it may be. */
enum { MOST_FORMS = 1 << 14, SPARE_BITS = 64 - NB_DYADIC_BITS };

typedef struct writer {
    const nimber_value_table *table;
    nb_pairs places;
    nimber_buffer stack, forms;
} writer;

static void write_form(writer *self, const nb_canonical *form) {
    nimber_write_array(&self->forms, form->is_simple ? 4 : 2);
    if (form->is_simple) {
        int64_t fields[] = {form->stops[0].whole, (int64_t)(form->stops[0].fraction >> SPARE_BITS),
                            form->ups, form->star};
        for (int i = 0; i < 4; i++) nimber_write_integer(&self->forms, fields[i]);
        return;
    }
    const nimber_value *option = NB_ITEMS(nimber_value, self->table->options) + form->first;
    for (int player = 0; player < 2; player++) {
        nimber_write_array(&self->forms, form->counts[player]);
        for (uint32_t i = 0; i < form->counts[player]; i++)
            nimber_write_integer(&self->forms, nb_pairs_get(&self->places, *option++, 0));
    }
}

static nimber_status write_forms(writer *self, nimber_value whole) {
    nimber_buffer *stack = &self->stack;
    nimber_buffer_append(stack, &whole, sizeof whole);
    while (stack->size > 0 && stack->status == NIMBER_OK) {
        size_t size = stack->size;
        if (self->places.count == MOST_FORMS) return NIMBER_DECLINED;
        nimber_value value = NB_ITEMS(nimber_value, *stack)[size / sizeof value - 1];
        const nb_canonical *form = nb_canonical_of(self->table, value);
        for (size_t i = 0; !form->is_simple && i < form->counts[0] + form->counts[1]; i++) {
            nimber_value option = NB_ITEMS(nimber_value, self->table->options)[form->first + i];
            if (!nb_pairs_get(&self->places, option, 0))
                nimber_buffer_append(stack, &option, sizeof option);
        }
        if (stack->size > size) continue;
        stack->size -= sizeof value;
        if (nb_pairs_get(&self->places, value, 0)) continue;
        write_form(self, form);
        NB_TRY(nb_pairs_put(stack->context, &self->places,
                            (nb_pair){value, 0, (uint32_t)self->places.count + 1}));
    }
    return stack->status != NIMBER_OK ? stack->status : self->forms.status;
}

void nb_claim_partisan_value(const nb_kind *kind, uint64_t fact, nb_claims *claims) {
    (void)kind;
    nimber_context *context = claims->value.context;
    writer self = {context->value_table, .stack.context = context, .forms.context = context};
    nimber_status status = write_forms(&self, (nimber_value)fact);
    if (status == NIMBER_OK) {
        nimber_write_array(&claims->value, self.places.count);
        nimber_buffer_append(&claims->value, self.forms.data, self.forms.size);
        nb_make_claim(claims, "value", 0);
    } else if (status != NIMBER_DECLINED) {
        claims->status = status;
    }
    nb_pairs_free(context, &self.places);
    nimber_buffer_free(&self.stack);
    nimber_buffer_free(&self.forms);
}

/* --- Reading ---------------------------------------------------------------------------------- */

static bool read_simple(nimber_value_table *table, nimber_bytes *rest, nimber_value *value) {
    nimber_token fields[4];
    for (int i = 0; i < 4; i++)
        if (!nimber_read(rest, &fields[i]) || fields[i].type != NIMBER_INTEGER) return false;
    uint64_t fraction = (uint64_t)fields[1].number;
    if (fraction >> NB_DYADIC_BITS || fields[3].number < 0) return false;
    *value = nb_simple(table, (nimber_simple_value){{fields[0].number, fraction << SPARE_BITS},
                                                    fields[2].number,
                                                    fields[3].number});
    return true;
}

/* It is simplified anew, so that a damaged book cannot put a false form into the table. */
static bool read_form(nimber_value_table *table, nimber_bytes *rest, const nimber_buffer *earlier,
                      nimber_value *value) {
    int64_t fields = nb_read_array(rest), place;
    if (fields != 2) return fields == 4 && read_simple(table, rest, value);
    for (int player = 0; player < 2; player++) {
        int64_t count = nb_read_array(rest);
        if (count < 0) return false;
        while (count-- > 0) {
            if (!nb_read_natural(rest, &place) || place == 0 ||
                (uint64_t)place > NB_COUNT(nimber_value, *earlier))
                return false;
            nb_push_value(table, &table->given[player],
                          NB_ITEMS(nimber_value, *earlier)[place - 1]);
        }
    }
    *value = nb_simplify(table);
    return true;
}

bool nb_read_partisan_value(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                            uint64_t *fact) {
    (void)kind;
    if (!nb_has_sides(game) || nb_hold_table((nimber_game *)game) != NIMBER_OK) return false;
    nimber_value_table *table = game->context->value_table;
    if (nb_table_enter(table, NULL) != NIMBER_OK) return false;
    nimber_bytes rest = claim->value;
    nimber_buffer forms = {.context = game->context};
    nimber_value value = NB_ZERO;
    int64_t count = nb_read_array(&rest);
    bool is_sound = count > 0 && count <= MOST_FORMS;
    while (is_sound && count-- > 0) {
        is_sound = read_form(table, &rest, &forms, &value);
        nb_push_value(table, &forms, value);
    }
    nimber_buffer_free(&forms);
    *fact = value;
    return nb_table_leave(table) == NIMBER_OK && is_sound;
}
