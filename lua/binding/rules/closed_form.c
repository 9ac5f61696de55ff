#include "binding/rules/closed_form.h"

#include "binding/arguments.h"

typedef struct request {
    nb_lua_callback callback; /* first, so that a reader finds the rest */
    bool declined;
    int64_t answer;
} request;

static void read_value(lua_State *L, nb_lua_callback *callback) {
    request *asked = (request *)callback;
    asked->declined = lua_isnil(L, -1);
    if (!asked->declined && (!nb_lua_to_integer(L, -1, &asked->answer) || asked->answer < 0))
        nb_lua_raise(L, NIMBER_RULE, "grundy must return an integer from 0 up, or nil, not %s",
                     nb_lua_describe(L, -1));
}

static void read_loss(lua_State *L, nb_lua_callback *callback) {
    request *asked = (request *)callback;
    asked->declined = lua_isnil(L, -1);
    asked->answer = lua_toboolean(L, -1);
    if (!asked->declined && !lua_isboolean(L, -1))
        nb_lua_raise(L, NIMBER_RULE, "loses must return true, false or nil, not %s",
                     nb_lua_describe(L, -1));
}

/* What `move` returns may be passed on, so false declines only while there is no option. */
static void read_options(lua_State *L, nb_lua_callback *callback) {
    if (nimber_call_count(callback->call) > 0 || lua_isnil(L, -1)) return;
    if (!lua_isboolean(L, -1))
        nb_lua_raise(L, NIMBER_RULE, "it returned %s, but must call move(next) for each option",
                     nb_lua_describe(L, -1));
    ((request *)callback)->declined = !lua_toboolean(L, -1);
}

static nimber_status ask(void *self, request *asked) {
    nb_lua_formulas *formulas = self;
    nb_meter *meter = &formulas->audit.meter;
    nimber_call *call = asked->callback.call;
    if (meter->is_on) NB_TRY(nb_meter_enter(meter, call));
    nimber_status status = formulas->call(self, &asked->callback);
    NB_TRY(meter->is_on ? nb_meter_leave(meter, call, status) : status);
    return asked->declined ? NIMBER_DECLINED : NIMBER_OK;
}

/* A closed form speaks of one position, under its game's own convention. */
static bool is_covered(const nimber_question *question, const nimber_call *call) {
    bool misere = nimber_game_flags(nimber_call_game(call)) & NIMBER_MISERE;
    return question->count == 1 && question->parts[0].size > 0 && question->misere == misere;
}

static nimber_status audit(void *self, unsigned tests, nimber_bytes key, nimber_bytes argument,
                           nimber_call *call) {
    return nb_audit_closed_form(&((nb_lua_formulas *)self)->audit, tests, key, argument, call);
}

/* Under misère play the memo keeps the whole of a value, whatever was asked. */
static nimber_status audit_claim(void *self, const nimber_question *question, nimber_call *call) {
    if (!is_covered(question, call)) return NIMBER_DECLINED;
    bool has_grundy = nimber_game_flags(nimber_call_game(call)) & NIMBER_DIRECT_VALUES;
    bool is_exact = has_grundy && (question->value != 0 || question->misere);
    return audit(self, NB_CLAIMED_OUTCOME | (is_exact ? NB_CLAIMED_GRUNDY : 0), question->parts[0],
                 (nimber_bytes){0}, call);
}

static nimber_status by_value(void *self, const nimber_question *question, nimber_call *call,
                              uint64_t *value) {
    NB_TRY(audit_claim(self, question, call));
    request asked = {.callback = {.rule = NB_RULE_GRUNDY,
                                  .state = question->parts[0],
                                  .call = call,
                                  .read_result = read_value}};
    NB_TRY(ask(self, &asked));
    *value = (uint64_t)asked.answer;
    return NIMBER_OK;
}

/* A loss has the value 0. Of a win, only that its value is another is known. */
static nimber_status by_loss(void *self, const nimber_question *question, nimber_call *call,
                             uint64_t *value) {
    NB_TRY(audit_claim(self, question, call));
    request asked = {.callback = {.rule = NB_RULE_LOSES,
                                  .state = question->parts[0],
                                  .call = call,
                                  .read_result = read_loss}};
    NB_TRY(ask(self, &asked));
    *value = asked.answer ? 0 : NIMBER_OTHER_VALUE;
    return asked.answer || question->value == 0 ? NIMBER_OK : NIMBER_DECLINED;
}

static nimber_status by_either(void *self, const nimber_question *question, nimber_call *call,
                               uint64_t *value) {
    nimber_status status = by_loss(self, question, call, value);
    return status == NIMBER_DECLINED ? by_value(self, question, call, value) : status;
}

static nimber_status ask_options(void *self, nb_lua_rule rule, nimber_bytes key,
                                 nimber_bytes argument, nimber_call *call) {
    return ask(self, &(request){.callback = {.rule = rule,
                                             .state = key,
                                             .argument = argument,
                                             .call = call,
                                             .read_result = read_options}});
}

typedef struct value_search {
    void *self;
    const nimber_question *question;
    nimber_call *call;
    bool declined;
} value_search;

static nimber_status list_to_value(void *data, nimber_call *call) {
    value_search *search = data;
    uint8_t value[NB_INTEGER_BYTES];
    size_t size = nb_encode_integer(value, (int64_t)search->question->value);
    nimber_status status =
        ask_options(search->self, NB_RULE_MOVES_TO_VALUE, search->question->parts[0],
                    (nimber_bytes){value, size}, call);
    search->declined = status == NIMBER_DECLINED;
    return search->declined ? NIMBER_OK : status;
}

/* The engine would say "enough" only at a second option, which may be far harder to find. */
static bool pass_on_first(void *data, const nimber_option *option) {
    nimber_call *call = ((value_search *)data)->call;
    if (nimber_call_count(call) == 0) nimber_emit_option(call, option);
    return true;
}

/* Where the checks need the values of options, they take those from the other closed forms. */
static nimber_status audit_moves_to_value(void *self, const nimber_question *question,
                                          nimber_call *call) {
    unsigned tests = NB_MOVES_TO_ZERO | NB_CLAIMED_OUTCOME;
    if (!question->first_only) tests |= NB_ALL_SUCH_MOVES;
    if (question->value == 0)
        return audit(self, tests, question->parts[0], (nimber_bytes){0}, call);
    uint8_t value[NB_INTEGER_BYTES];
    size_t size = nb_encode_integer(value, (int64_t)question->value);
    return audit(self, tests | NB_MOVES_TO_OTHERS | NB_CLAIMED_GRUNDY, question->parts[0],
                 (nimber_bytes){value, size}, call);
}

static nimber_status moves_to_value(void *self, const nimber_question *question,
                                    nimber_call *call) {
    if (!is_covered(question, call) || question->value > INT64_MAX) return NIMBER_DECLINED;
    NB_TRY(audit_moves_to_value(self, question, call));
    value_search search = {self, question, call};
    NB_TRY(question->first_only
               ? nimber_pass_failure(call,
                                     nimber_run_aside(call, list_to_value, pass_on_first, &search))
               : list_to_value(&search, call));
    return search.declined ? NIMBER_DECLINED : NIMBER_OK;
}

static nimber_status moves_with_label(void *self, nimber_bytes key, nimber_bytes label,
                                      nimber_call *call) {
    NB_TRY(audit(self, NB_LABELLED_MOVES, key, label, call));
    return ask_options(self, NB_RULE_MOVES_WITH_LABEL, key, label, call);
}

void nb_lua_add_closed_forms(lua_State *L, unsigned given, nimber_rules *rules) {
    bool has_values =
        !rules->result && !(rules->flags & (NIMBER_LOOPY | NIMBER_SCORING | NIMBER_PARTISAN));
    for (nb_lua_rule rule = NB_RULE_GRUNDY; rule <= NB_RULE_MOVES_TO_VALUE; rule++)
        if (given >> rule & 1 && !has_values)
            nb_lua_raise(L, NIMBER_UNSUPPORTED,
                         "%s needs a game with Grundy values, which is not loopy, scoring or "
                         "partisan and has no result",
                         nb_lua_rule_name(rule));
    bool has_grundy = given >> NB_RULE_GRUNDY & 1;
    if (given >> NB_RULE_LOSES & 1)
        rules->evaluate = has_grundy ? by_either : by_loss;
    else if (has_grundy)
        rules->evaluate = by_value;
    if (has_grundy) rules->flags |= NIMBER_DIRECT_VALUES;
    if (given >> NB_RULE_MOVES_TO_VALUE & 1) rules->moves_to_value = moves_to_value;
    if (given >> NB_RULE_MOVES_WITH_LABEL & 1) rules->moves_with_label = moves_with_label;
}
