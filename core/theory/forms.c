/* Misère canonical forms, each with its genus. A form is newer than all its options. */
#include "theory/forms.h"

#include <stdlib.h>

#include "theory/arrays.h"

typedef struct record {
    size_t options, exponents; /* where they are among the numbers */
    uint32_t option_count, exponent_count, birthday, value;
    bool is_nim_heap, is_tame, has_only_tame_options;
} record;

struct nimber_forms {
    nimber_context *context;
    nimber_buffer records, numbers;
    nb_memo *by_options, *sums; /* each gives a form plus 1 */
    nimber_buffer stack, marks;
    nb_query *query;
};

static const record *record_of(const nimber_forms *forms, nimber_form form) {
    return &NB_ITEMS(record, forms->records)[form];
}

static const uint32_t *numbers_at(const nimber_forms *forms, size_t index) {
    return NB_ITEMS(uint32_t, forms->numbers) + index;
}

static const nimber_form *options_of(const nimber_forms *forms, nimber_form form) {
    return numbers_at(forms, record_of(forms, form)->options);
}

/* --- The genus -------------------------------------------------------------------------------- */

enum { NORMAL_VALUE = -1 };

/* Exponent `index` of the genus, or its base. */
static uint32_t value_at(const nimber_forms *forms, const record *of, int64_t index) {
    if (index == NORMAL_VALUE) return of->value;
    if (index >= of->exponent_count)
        index = of->exponent_count - 2 + (index - of->exponent_count) % 2;
    return *numbers_at(forms, of->exponents + (size_t)index);
}

/* Past the first exponent, a move may also take one of the Nim heaps of 2 to 1 or to 0. */
static uint32_t mex_at(nimber_forms *forms, const record *of, int64_t index, bool only_tame) {
    uint8_t *marks = memset(forms->marks.data, 0, forms->marks.size);
    for (size_t i = 0; i < of->option_count; i++) {
        const record *option = record_of(forms, *numbers_at(forms, of->options + i));
        uint32_t value = value_at(forms, option, index);
        if (value < forms->marks.size && (option->is_tame || !only_tame)) marks[value] = true;
    }
    uint32_t fewer = index > 0 ? value_at(forms, of, index - 1) : UINT32_MAX, mex = 0;
    while (marks[mex] || mex / 2 == fewer / 2) mex++;
    return index == 0 && of->option_count == 0 ? 1 : mex;
}

static nimber_status find_exponents(nimber_forms *forms, record *of, uint32_t longest) {
    of->exponents = NB_COUNT(uint32_t, forms->numbers);
    for (uint32_t i = 0;
         i < longest + 3 || value_at(forms, of, i - 1) != value_at(forms, of, i - 3);
         of->exponent_count = ++i)
        NB_TRY(nb_push32(&forms->numbers, mex_at(forms, of, i, false)));
    const uint32_t *exponents = numbers_at(forms, of->exponents);
    while (of->exponent_count > 2 &&
           exponents[of->exponent_count - 1] == exponents[of->exponent_count - 3])
        of->exponent_count--;
    forms->numbers.size = (of->exponents + of->exponent_count) * sizeof *exponents;
    return NIMBER_OK;
}

static bool has_tame_option_like(const nimber_forms *forms, nimber_form form, const record *like,
                                 int64_t index) {
    for (size_t i = 0; i < record_of(forms, form)->option_count; i++) {
        const record *option = record_of(forms, options_of(forms, form)[i]);
        if (option->is_tame && value_at(forms, option, index) == value_at(forms, like, index))
            return true;
    }
    return false;
}

/* The tame options alone must give the genus of a sum of Nim heaps, and every wild one must have
   a tame reply that restores the base, and one that restores the first exponent. */
static bool is_tame(nimber_forms *forms, const record *of) {
    uint32_t misere = value_at(forms, of, 0);
    if (of->value != misere && of->value + misere != 1) return false;
    if (of->has_only_tame_options) return true;
    for (int64_t index = NORMAL_VALUE; index <= 0; index++) {
        if (mex_at(forms, of, index, true) != value_at(forms, of, index)) return false;
        for (size_t i = 0; i < of->option_count; i++) {
            nimber_form option = *numbers_at(forms, of->options + i);
            if (!record_of(forms, option)->is_tame &&
                !has_tame_option_like(forms, option, of, index))
                return false;
        }
    }
    return true;
}

/* --- Making forms ----------------------------------------------------------------------------- */

static nimber_status refuse_birthday(const nimber_forms *forms) {
    return nb_fail_limit(forms->context, NIMBER_LIMIT_SIZE,
                         "the canonical form is born after the limit of day %d",
                         NIMBER_MAX_BIRTHDAY);
}

static nimber_status add_record(nimber_forms *forms, const nimber_form *options, uint32_t count) {
    record made = {.options = NB_COUNT(uint32_t, forms->numbers),
                   .option_count = count,
                   .is_nim_heap = true,
                   .has_only_tame_options = true};
    uint32_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        const record *option = record_of(forms, options[i]);
        if (option->birthday >= made.birthday) made.birthday = option->birthday + 1;
        if (option->exponent_count > longest) longest = option->exponent_count;
        made.is_nim_heap &= option->is_nim_heap && option->value < count;
        made.has_only_tame_options &= option->is_tame;
    }
    if (made.birthday > NIMBER_MAX_BIRTHDAY) return refuse_birthday(forms);
    if (NB_COUNT(record, forms->records) == INT32_MAX)
        return nb_fail_memory(forms->context, "there are too many canonical forms");
    NB_TRY(nb_push(&forms->numbers, options, count * sizeof *options));
    NB_TRY(nb_set_zeros(&forms->marks, count + 3));
    made.value = mex_at(forms, &made, NORMAL_VALUE, false);
    NB_TRY(find_exponents(forms, &made, longest));
    made.is_tame = is_tame(forms, &made);
    return nb_push(&forms->records, &made, sizeof made);
}

static bool has_option(const nimber_forms *forms, nimber_form form, nimber_form option) {
    size_t count = record_of(forms, form)->option_count;
    return count > 0 &&
           bsearch(&option, options_of(forms, form), count, sizeof option, nb_compare32);
}

/* Whether the options are those of `simpler`, and others from which a move reverts to it. */
static bool simplifies_to(const nimber_forms *forms, const nimber_form *options, size_t count,
                          nimber_form simpler) {
    size_t shared = 0, wanted = record_of(forms, simpler)->option_count;
    bool wins = false;
    for (size_t i = 0; i < count; i++) {
        if (shared < wanted && options[i] == options_of(forms, simpler)[shared])
            shared++;
        else if (options[i] < simpler || !has_option(forms, options[i], simpler))
            return false;
        wins |= value_at(forms, record_of(forms, options[i]), 0) == 0;
    }
    return shared == wanted && (simpler != 0 || wins);
}

/* Pops the options, which lie on the stack from `from` up. */
static nimber_status pop_form(nimber_forms *forms, size_t from, nimber_form *form) {
    size_t given = NB_COUNT(nimber_form, forms->stack) - from, count = 1;
    *form = 0;
    if (given == 0) return NIMBER_OK;
    nimber_form *options = NB_ITEMS(nimber_form, forms->stack) + from;
    forms->stack.size = from * sizeof *options;
    qsort(options, given, sizeof *options, nb_compare32);
    for (size_t i = 1; i < given; i++)
        if (options[i] != options[count - 1]) options[count++] = options[i];
    /* If any option reverts, the newest does. */
    nimber_form newest = options[count - 1];
    for (size_t i = 0; i < record_of(forms, newest)->option_count; i++)
        if (simplifies_to(forms, options, count, *form = options_of(forms, newest)[i]))
            return NIMBER_OK;
    nimber_bytes key = {(const uint8_t *)options, count * sizeof *options};
    uint64_t found = nb_memo_find(forms->by_options, key);
    *form = (nimber_form)(found != 0 ? found - 1 : NB_COUNT(record, forms->records));
    if (found != 0) return NIMBER_OK;
    NB_TRY(add_record(forms, options, (uint32_t)count));
    nimber_status status = nb_memo_set(forms->by_options, key, *form + UINT64_C(1));
    if (status != NIMBER_OK) forms->records.size -= sizeof(record);
    return status;
}

/* The recursion is no deeper than the two birthdays together. */
static nimber_status add(nimber_forms *forms, nimber_form left, nimber_form right,
                         nimber_form *sum) {
    nimber_form pair[] = {left < right ? left : right, left < right ? right : left};
    nimber_bytes key = {(const uint8_t *)pair, sizeof pair};
    uint64_t found = pair[0] == 0 ? pair[1] + UINT64_C(1) : nb_memo_find(forms->sums, key);
    *sum = (nimber_form)(found - 1);
    if (found != 0) return nb_poll(forms->query);
    NB_TRY(nb_examine(forms->query, 1));
    size_t from = NB_COUNT(nimber_form, forms->stack);
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < record_of(forms, pair[side])->option_count; i++) {
            NB_TRY(add(forms, options_of(forms, pair[side])[i], pair[!side], sum));
            NB_TRY(nb_push32(&forms->stack, *sum));
        }
    NB_TRY(pop_form(forms, from, sum));
    return nb_memo_set(forms->sums, key, *sum + UINT64_C(1));
}

/* --- The forms of positions ------------------------------------------------------------------- */

/* `known` has the form of each follower. */
static nimber_status add_components(nimber_forms *forms, const nimber_buffer *known,
                                    const uint32_t *components, size_t count, nimber_form *sum) {
    *sum = 0;
    for (size_t i = 0; i < count; i++) {
        NB_ASSERT(known->data && components[i] < NB_COUNT(nimber_form, *known));
        NB_TRY(add(forms, *sum, NB_ITEMS(nimber_form, *known)[components[i]], sum));
    }
    return NIMBER_OK;
}

static nimber_status add_followers(nimber_forms *forms, const nb_followers *followers,
                                   nimber_buffer *known) {
    forms->stack.size = 0;
    for (size_t i = 0; i < nb_followers_count(followers); i++) {
        nimber_form form;
        const uint32_t *end, *sum = nb_followers_options(followers, i, &end);
        for (; sum < end; sum += 1 + *sum) {
            NB_TRY(add_components(forms, known, sum + 1, *sum, &form));
            NB_TRY(nb_push32(&forms->stack, form));
        }
        NB_TRY(pop_form(forms, 0, &form));
        NB_TRY(nb_push32(known, form));
    }
    return NIMBER_OK;
}

nimber_status nb_form_of_sum(nimber_forms *forms, nb_query *query, const nb_followers *followers,
                             const nimber_buffer *sum, nimber_form *form) {
    if (forms->context != query->context)
        return nb_fail(query->context, NIMBER_ARGUMENT, "the forms belong to another context");
    /* No rule runs from here on, but a progress function may use the collection too. */
    if (forms->query) return nb_fail(query->context, NIMBER_RULE, "the forms are in use");
    forms->query = query;
    nimber_buffer known = {.context = query->context};
    nimber_status status = add_followers(forms, followers, &known);
    if (status == NIMBER_OK)
        status =
            add_components(forms, &known, NB_ITEMS(uint32_t, *sum), NB_COUNT(uint32_t, *sum), form);
    nimber_buffer_free(&known);
    forms->query = NULL;
    return status;
}

static nimber_status require_form(const nimber_forms *forms, nimber_form form) {
    if (form < NB_COUNT(record, forms->records)) return NIMBER_OK;
    return nb_fail(forms->context, NIMBER_ARGUMENT, "the collection has no form %u", form);
}

nimber_status nimber_form_add(nimber_forms *forms, nimber_form left, nimber_form right,
                              const nimber_limits *limits, nimber_form *sum) {
    NB_REQUIRE(forms ? forms->context : NULL, sum);
    NB_TRY(require_form(forms, left));
    NB_TRY(require_form(forms, right));
    if (forms->query) return nb_fail(forms->context, NIMBER_RULE, "the forms are in use");
    nb_query query;
    nb_query_begin(forms->query = &query, forms->context, limits);
    forms->stack.size = 0;
    nimber_status status = add(forms, left, right, sum);
    nb_query_end(&query);
    forms->query = NULL;
    return status;
}

nimber_status nimber_form_describe(const nimber_forms *forms, nimber_form form,
                                   nimber_form_facts *facts) {
    NB_REQUIRE(forms ? forms->context : NULL, facts);
    NB_TRY(require_form(forms, form));
    const record *of = record_of(forms, form);
    bool is_nearly_tame = !of->is_tame && of->has_only_tame_options;
    *facts = (nimber_form_facts){.options = options_of(forms, form),
                                 .option_count = of->option_count,
                                 .birthday = of->birthday,
                                 .value = of->value,
                                 .exponents = numbers_at(forms, of->exponents),
                                 .exponent_count = of->exponent_count,
                                 .is_nim_heap = of->is_nim_heap,
                                 .is_tame = of->is_tame,
                                 .is_restive = is_nearly_tame && of->value < 2,
                                 .is_restless = is_nearly_tame && of->value >= 2};
    return NIMBER_OK;
}

void nimber_forms_free(nimber_forms *forms) {
    if (!forms) return;
    nb_memo_free(forms->by_options);
    nb_memo_free(forms->sums);
    nimber_buffer_free(&forms->records);
    nimber_buffer_free(&forms->numbers);
    nimber_buffer_free(&forms->stack);
    nimber_buffer_free(&forms->marks);
    nimber_free(forms->context, forms, sizeof *forms);
}

nimber_status nimber_forms_new(nimber_context *context, nimber_forms **forms) {
    NB_REQUIRE(context, forms);
    nimber_forms *made = nb_allocate(context, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    nimber_buffer empty = {.context = context};
    *made = (nimber_forms){
        context, empty, empty, nb_memo_new(context, NULL, false), nb_memo_new(context, NULL, false),
        empty,   empty, NULL};
    nimber_status status =
        made->by_options && made->sums ? add_record(made, NULL, 0) : NIMBER_LIMIT;
    if (status == NIMBER_OK)
        *forms = made;
    else
        nimber_forms_free(made);
    return status;
}
