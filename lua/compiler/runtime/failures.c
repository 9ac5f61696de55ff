/* Compiled code knows that Lua would raise an error, but not in what words. Rules are pure, so the
   interpreter meets the same error on the same state, provided that `move` answers as before. */
#include "compiler/runtime/heap.h"
#include "compiler/runtime/runner.h"

typedef struct replay {
    const nc_runner *runner;
    const nc_request *asked;
    nimber_bytes key;
    size_t seen, emitted; /* by this run, and by the compiled one */
    bool forwards;        /* further options go to the engine */
} replay;

static bool answer_as_before(void *data, const nimber_option *option) {
    replay *self = data;
    if (++self->seen <= self->emitted || !self->forwards)
        return self->seen >= self->runner->machine.enough_at;
    return nimber_emit_option(self->asked->call, option);
}

static nimber_status ask_interpreter(void *data, nimber_call *call) {
    const replay *self = data;
    const nc_request *asked = self->asked;
    const nimber_rules *rules = &self->runner->interpreted->rules;
    void *game = self->runner->interpreted->self;
    if (asked->rule == NB_RULE_MOVES) return rules->moves(game, self->key, call);
    if (asked->rule == NB_RULE_NORMALIZE) return rules->normalize(game, self->key, call);
    if (asked->rule == NB_RULE_SPLIT) return rules->split(game, self->key, call);
    if (asked->rule == NB_RULE_RESULT)
        return rules->result(game, self->key, call, asked->answer, asked->outcome);
    return rules->estimate(game, self->key, call, asked->answer);
}

static nimber_bytes key_of(const nc_request *asked, nimber_buffer *room) {
    if (asked->key.size > 0) return asked->key;
    nimber_write_words(room, nimber_batch_of(asked->call)->state);
    return nb_buffer_bytes(room);
}

static nimber_status interpret(const nc_runner *self, const nc_request *asked, bool forwards) {
    nimber_buffer room = {.context = self->machine.context};
    replay again = {self, asked, key_of(asked, &room), 0, nimber_call_count(asked->call), forwards};
    nimber_status status = room.status;
    if (status == NIMBER_OK)
        status = nimber_run_aside(asked->call, ask_interpreter, answer_as_before, &again);
    nimber_buffer_free(&room);
    return nimber_pass_failure(asked->call, status);
}

nimber_status nc_fall_back(nc_runner *self, const nc_request *asked) {
    self->program->is_given_up = true;
    if (!self->may_call_lua)
        return nimber_fail(asked->call, NIMBER_RULE,
                           "only the querying thread can interpret a rule");
    if (nimber_call_count(asked->call) > 0) return interpret(self, asked, true);
    return ask_interpreter(&(replay){self, asked, asked->key}, asked->call);
}

/* For a failure that the interpreter did not share, or could not be asked about. */
static void describe_failure(nc_runner *self, const nc_request *asked) {
    enum { STATE_BYTES = 200 };
    nc_machine *machine = &self->machine;
    nb_buffer_reset(&machine->text);
    nb_buffer_reset(&machine->encoded);
    nimber_state_print(&machine->text, key_of(asked, &machine->encoded), STATE_BYTES);
    const char *state = nimber_buffer_text(&machine->text), *rule = nb_lua_rule_name(asked->rule),
               *title = nimber_game_title(self->interpreted->game);
    nc_value site = nc_get(&machine->vm, 0, self->program->sites, nc_integer(machine->vm.site));
    if (machine->refusal)
        nimber_fail(asked->call, NIMBER_UNSUPPORTED,
                    "%s cannot compile %s (in the %s rule of %s, on the state %s)",
                    site.tag == NC_STRING ? nc_as_string(site)->text : "?:", machine->refusal, rule,
                    title, state);
    else
        nimber_fail(asked->call, NIMBER_RULE, "the compiled %s rule of %s failed on the state %s%s",
                    rule, title, state,
                    self->may_call_lua ? ", but not when interpreted: its upvalues have changed "
                                         "since the game was made, or it relies on the order of "
                                         "pairs"
                                       : "");
}

nimber_status nc_explain_failure(nc_runner *self, const nc_request *asked) {
    nimber_call *call = asked->call;
    if (nimber_call_status(call) != NIMBER_OK) return nimber_call_status(call);
    if (self->program->is_automatic) return nc_fall_back(self, asked);
    if (!self->may_call_lua || interpret(self, asked, false) == NIMBER_OK)
        describe_failure(self, asked);
    return nimber_call_status(call);
}
