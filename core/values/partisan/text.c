/* Values as text: {a,b|c,d}, and a simple one as in -3/2^2*5. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "values/partisan/table.h"

/* A numerator can take 124 bits, so it is worked out in decimal. */
static void print_numerator(nimber_buffer *text, nimber_dyadic size, int exponent) {
    enum { DIGITS = 40 };
    char digits[DIGITS + 1];
    snprintf(digits, sizeof digits, "%0*" PRId64, DIGITS, size.whole);
    for (int bit = 63; bit > 63 - exponent; bit--) {
        int carry = (int)(size.fraction >> bit & 1);
        for (int i = DIGITS; i-- > 0; carry /= 10) {
            carry += 2 * (digits[i] - '0');
            digits[i] = (char)('0' + carry % 10);
        }
    }
    nimber_buffer_print(text, "%s", digits + strspn(digits, "0"));
}

static void print_number(nimber_buffer *text, nimber_dyadic number) {
    if (number.fraction == 0) {
        nimber_buffer_print(text, "%" PRId64, number.whole);
        return;
    }
    int exponent = 64 - __builtin_ctzll(number.fraction);
    if (number.whole < 0) nimber_buffer_print(text, "-");
    print_numerator(text, number.whole < 0 ? nb_dyadic_negative(number) : number, exponent);
    nimber_buffer_print(text, "/%" PRIu64, UINT64_C(1) << exponent);
}

static void print_times(nimber_buffer *text, char sign, int64_t count) {
    if (count > 0) nimber_buffer_print(text, "%c", sign);
    if (count > 1) nimber_buffer_print(text, "%" PRId64, count);
}

static void print_simple(nimber_buffer *text, const nb_canonical *form) {
    if (!form->is_all_small || nb_is_number(form)) print_number(text, form->stops[0]);
    print_times(text, '^', form->ups);
    print_times(text, 'v', -form->ups);
    print_times(text, '*', form->star);
}

/* A form whose brace is open, and how many of its options have been begun. */
typedef struct open_form {
    nimber_value value;
    uint32_t next;
} open_form;

/* Prints what comes before the next option, and gives that; or NB_TRIAL at the end. */
static nimber_value advance(const nimber_value_table *table, nimber_buffer *stack,
                            nimber_buffer *text) {
    for (; stack->size > 0; stack->size -= sizeof(open_form)) {
        open_form *top = NB_ITEMS(open_form, *stack) + NB_COUNT(open_form, *stack) - 1;
        const nb_canonical *form = nb_canonical_of(table, top->value);
        uint32_t lefts = form->counts[NIMBER_LEFT], next = top->next++;
        bool is_done = next == lefts + form->counts[NIMBER_RIGHT];
        nimber_buffer_print(text, "%c",
                            is_done         ? '}'
                            : next == 0     ? '{'
                            : next == lefts ? '|'
                                            : ',');
        if (!is_done) return NB_ITEMS(nimber_value, table->options)[form->first + next];
    }
    return NB_TRIAL;
}

nimber_status nimber_value_print(nimber_value_table *table, nimber_value value, size_t most,
                                 nimber_buffer *text) {
    NB_TRY(nimber_value_describe(table, value, &(nimber_value_facts){0}));
    NB_REQUIRE(table->context, text);
    nimber_buffer stack = {.context = table->context};
    size_t start = text->size;
    do {
        const nb_canonical *form = nb_canonical_of(table, value);
        if (form->is_simple)
            print_simple(text, form);
        else
            nimber_buffer_append(&stack, &(open_form){value, 0}, sizeof(open_form));
        value = advance(table, &stack, text);
    } while (value != NB_TRIAL && text->size - start < most && !text->status && !stack.status);
    if (value != NB_TRIAL) nimber_buffer_print(text, "...");
    nimber_status status = stack.status != NIMBER_OK ? stack.status : text->status;
    nimber_buffer_free(&stack);
    return status;
}
