/* Octal and hexadecimal games, subtraction games and Grundy's game, behind the rules interface. */
#include "nimber/heap.h"

#include <inttypes.h>

#include "games/heap/cut.h"
#include "games/heap/game.h"
#include "games/heap/moves.h"
#include "rules/call.h"

static bool is_misere(const nimber_call *call) {
    return nimber_game_flags(call->game) & NIMBER_MISERE;
}

static nimber_status evaluate_misere(nb_heap_game *game, const nimber_question *question,
                                     nimber_call *call, uint64_t *value) {
    const nb_monoid *quotient;
    NB_TRY(nb_quotients_cover(&game->quotients, question, call, &quotient));
    bool loses = nb_is_losing(quotient, nb_element_of_parts(quotient, question, SIZE_MAX));
    *value = loses ? 0 : NIMBER_OTHER_VALUE;
    return NIMBER_OK;
}

static nimber_status evaluate(void *self, const nimber_question *question, nimber_call *call,
                              uint64_t *value) {
    if (question->misere) return evaluate_misere(self, question, call, value);
    int64_t size = nb_heap_size(question->parts[0]);
    NB_TRY(nb_sequence_reach(self, size, call));
    *value = nb_sequence_at(self, (uint64_t)size);
    return NIMBER_OK;
}

static nimber_status values(void *self, int64_t first, size_t count, nimber_call *call,
                            int64_t *out) {
    if (is_misere(call) || first < 0) return NIMBER_DECLINED;
    NB_TRY(nb_sequence_reach(self, first, call));
    NB_TRY(nb_sequence_extend(self, first + (int64_t)(count - 1), call));
    for (size_t i = 0; i < count; i++) {
        NB_TRY(nb_poll(call->query));
        out[i] = nb_sequence_at(self, (uint64_t)first + i);
    }
    return NIMBER_OK;
}

static nimber_status period(void *self, int64_t heaps, nimber_call *call, nimber_period *out) {
    return is_misere(call) ? NIMBER_DECLINED : nb_sequence_period(self, heaps, call, out);
}

static void usage(void *self, uint64_t *positions, size_t *bytes) {
    const nb_heap_game *game = self;
    *positions +=
        game->sequence.values.count + nb_monoid_count(nb_quotients_best(&game->quotients));
    *bytes += nb_sequence_bytes(&game->sequence) + nb_quotients_bytes(&game->quotients);
}

static void clear(void *self) {
    nb_sequence_clear(self);
    nb_quotients_clear(&((nb_heap_game *)self)->quotients);
}

static void identify(void *self, nimber_buffer *text) {
    const nb_heap_rule *rule = &((nb_sequence *)self)->rule;
    if (rule->unequal) {
        nimber_buffer_print(text, "grundys_game");
    } else if (rule->is_subtraction) {
        nimber_buffer_print(text, "subtraction");
        for (size_t i = 0; i < nb_take_count(rule); i++)
            nimber_buffer_print(text, "%c%" PRId64, i ? ',' : ' ', nb_take_at(rule, i).amount);
    } else {
        nimber_buffer_print(text, "octal ");
        nb_print_code(rule, text);
    }
}

static nimber_status restore(void *self, const nimber_record *record, nimber_call *call) {
    nb_sequence *sequence = self;
    if (strcmp(record->topic, NB_QUOTIENT_TOPIC) == 0)
        return nb_quotients_restore(&((nb_heap_game *)self)->quotients, record, call);
    if (sequence->period.proved) return NIMBER_OK;
    uint32_t largest = sequence->rule.splits ? NB_LARGEST_SPLITTING_VALUE : NIMBER_MAX_MOVES;
    return nb_archive_restore(&sequence->archive, &sequence->values, largest, record, call);
}

static void release(void *self) {
    nb_sequence *sequence = self;
    nimber_context *context = sequence->values.context;
    clear(self);
    nimber_buffer_free(&sequence->rule.takes);
    nimber_free(context, self, sizeof(nb_heap_game));
}

static nimber_rules rules_for(const nb_heap_rule *rule, bool misere) {
    return (nimber_rules){.size = sizeof(nimber_rules),
                          .flags = NIMBER_ALWAYS_ENDS | NIMBER_DIRECT_VALUES |
                                   (misere ? NIMBER_MISERE : 0) |
                                   (rule->allows ? 0 : NIMBER_THREAD_SAFE),
                          .moves = nb_heap_moves,
                          .key_of_state = nb_heap_key_of_state,
                          .evaluate = evaluate,
                          .moves_to_value = nb_heap_moves_to_value,
                          .moves_with_label = nb_heap_moves_with_label,
                          .values = values,
                          .period = period,
                          .least_moves = nb_heap_least_moves,
                          .usage = usage,
                          .clear = clear,
                          .identify = rule->allows ? NULL : identify,
                          .restore = restore,
                          .release = release};
}

static nimber_status name_game(nimber_game *game, const nb_heap_rule *rule) {
    if (rule->unequal) return nimber_game_set_name(game, "grundys_game");
    if (rule->is_subtraction) return nimber_game_set_name(game, "subtraction");
    nimber_buffer code = {.context = rule->takes.context};
    nb_print_code(rule, &code);
    nimber_status status = code.status;
    if (status == NIMBER_OK) status = nimber_game_set_name(game, nimber_buffer_text(&code));
    nimber_buffer_free(&code);
    return status;
}

/* Takes over the rule, which `status` says was or was not read. */
static nimber_status make_game(nb_heap_rule *rule, nimber_status status, bool misere,
                               nimber_game **game) {
    nimber_context *context = rule->takes.context;
    nb_heap_game *self = status == NIMBER_OK ? nb_allocate(context, sizeof *self) : NULL;
    if (!self) {
        nimber_buffer_free(&rule->takes);
        return status == NIMBER_OK ? NIMBER_LIMIT : status;
    }
    self->sequence = nb_sequence_new(*rule);
    self->quotients = nb_quotients_new(&self->sequence.rule);
    nimber_rules rules = rules_for(rule, misere);
    nimber_game *made;
    status = nimber_game_new(context, &rules, self, &made);
    if (status != NIMBER_OK) {
        release(self);
        return status;
    }
    status = name_game(made, rule);
    if (status == NIMBER_OK)
        *game = made;
    else
        nimber_game_release(made);
    return status;
}

nimber_status nimber_octal_new(nimber_context *context, const char *code, bool misere,
                               nimber_game **game) {
    NB_REQUIRE(context, code);
    NB_REQUIRE(context, game);
    nb_heap_rule rule = {.takes.context = context};
    return make_game(&rule, nb_rule_of_code(&rule, code), misere, game);
}

nimber_status nimber_subtraction_new(nimber_context *context, const nimber_subtraction_spec *spec,
                                     nimber_game **game) {
    NB_REQUIRE(context, spec);
    NB_REQUIRE(context, game);
    nb_heap_rule rule = {.takes.context = context};
    return make_game(&rule, nb_rule_of_subtraction(&rule, spec), spec->misere, game);
}

nimber_status nimber_grundys_game_new(nimber_context *context, nimber_game **game) {
    NB_REQUIRE(context, game);
    nb_heap_rule rule = {.takes.context = context};
    return make_game(&rule, nb_rule_of_grundys_game(&rule), false, game);
}
