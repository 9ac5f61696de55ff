#include "binding/checks/purity.h"

/* A longer list or a larger state would cost a search more than its share to go through again. */
enum { MOST_REPEATED_OPTIONS = 4096, MOST_PROBED_OPTIONS = 64, MOST_PROBED_BYTES = 1024 };

/* Lua 5.4 keeps the generator in a userdata, the one upvalue of math.random. Where a host has put
   another function there, there is nothing to watch. */
void nb_lua_watch_chance(lua_State *L, nb_lua_host *host) {
    static const uint64_t constant = 0;
    if (host->chance && host->chance != &constant) return;
    host->chance = &constant;
    int top = lua_gettop(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "math") == LUA_TTABLE &&
        lua_getfield(L, -1, "random") == LUA_TFUNCTION && lua_iscfunction(L, -1) &&
        lua_getupvalue(L, -1, 1) && lua_type(L, -1) == LUA_TUSERDATA &&
        lua_rawlen(L, -1) >= sizeof constant) {
        host->chance = lua_touserdata(L, -1);
        nb_lua_host_set(L, NB_HOST_CHANCE);
    }
    lua_settop(L, top);
}

/* --- One run ---------------------------------------------------------------------------------- */

typedef struct run {
    const nb_ask *asked;
    nimber_call *engine; /* gets the options; null in a repetition */
    nimber_call *aside;
    size_t most_options;
    nb_answer answer;
} run;

static uint64_t mix(uint64_t word) {
    return nimber_digest((nimber_bytes){(const uint8_t *)&word, sizeof word});
}

static uint64_t digest_of(const nimber_option *option) {
    uint64_t digest = mix((uint64_t)option->points) + option->again;
    for (size_t i = 0; i < option->count; i++)
        if (option->parts[i].size > 0) digest += mix(nimber_digest(option->parts[i]));
    return mix(digest);
}

static bool add_option(void *data, const nimber_option *option) {
    run *self = data;
    nb_answer *answer = &self->answer;
    if (++answer->count <= self->most_options) answer->digest += digest_of(option);
    answer->has_sum |= option->count > 1;
    if (!self->engine) return answer->is_cut = answer->count >= self->most_options;
    answer->is_cut = nimber_emit_option(self->engine, option);
    nimber_pass_failure(self->aside, nimber_call_status(self->engine));
    return answer->is_cut;
}

static nimber_status run_rule(void *data, nimber_call *aside) {
    run *self = data;
    const nb_ask *asked = self->asked;
    self->aside = aside;
    NB_TRY(nimber_pass_failure(aside, asked->run(asked->runner, asked, aside)));
    if (asked->rule == NB_RULE_RESULT && *asked->ended)
        self->answer.digest += 1 + (uint64_t)*asked->outcome;
    return NIMBER_OK;
}

nimber_status nb_observe(const nb_ask *asked, nimber_call *call, nb_answer *answer) {
    run first = {.asked = asked, .engine = call, .most_options = MOST_REPEATED_OPTIONS};
    nimber_status status = nimber_run_aside(call, run_rule, add_option, &first);
    *answer = first.answer;
    return nimber_pass_failure(call, status);
}

bool nb_is_same_state(const nb_ask *asked, const nb_answer *answer) {
    return answer->digest == digest_of(&(nimber_option){&asked->key, 1});
}

/* The engine has had its answer, so an error of the rule's is none of the query's. That gives
   NIMBER_DECLINED. */
static nimber_status run_again(const nb_ask *asked, nimber_call *call, size_t most_options,
                               nb_answer *answer) {
    nb_ask copy = *asked;
    copy.ended = &(bool){false};
    copy.outcome = &(nimber_outcome){NIMBER_LOSS};
    run next = {.asked = &copy, .most_options = most_options};
    nimber_status status = nimber_run_aside(call, run_rule, add_option, &next);
    *answer = next.answer;
    if (status == NIMBER_OK) return NIMBER_OK;
    bool is_stopped = status == NIMBER_CANCELLED || status == NIMBER_LIMIT;
    return is_stopped ? nimber_pass_failure(call, status) : NIMBER_DECLINED;
}

/* --- Comparing runs --------------------------------------------------------------------------- */

static bool agree(const nb_answer *a, const nb_answer *b) {
    return a->digest == b->digest && a->count == b->count;
}

static nimber_status unless_declined(nimber_status status) {
    return status == NIMBER_DECLINED ? NIMBER_OK : status;
}

nimber_status nb_compare_runs(const nb_ask *asked, nimber_call *call, unsigned times,
                              size_t most_options, nimber_bytes *witness) {
    nb_answer first, next;
    for (unsigned i = 0; i < times && witness->size == 0; i++) {
        nimber_status status = run_again(asked, call, most_options, &next);
        if (status != NIMBER_OK || next.is_cut) return unless_declined(status);
        if (i == 0) first = next;
        if (!agree(&first, &next)) *witness = asked->key;
    }
    return NIMBER_OK;
}

/* A rule that the engine stopped is stopped at the same point, since the rest may cost far more. If
   it has given other options by then, it may only have changed their order. */
nimber_status nb_repeat(const nb_ask *asked, nimber_call *call, const nb_answer *first,
                        unsigned times, nimber_bytes *witness) {
    enum { WHOLE_RUNS = 4 };
    if (first->count > MOST_REPEATED_OPTIONS) return NIMBER_OK;
    for (unsigned i = 0; i < times; i++) {
        nb_answer next;
        nimber_status status = run_again(asked, call, first->count + !first->is_cut, &next);
        if (status != NIMBER_OK) return unless_declined(status);
        if (agree(first, &next)) continue;
        if (first->is_cut && next.is_cut)
            return nb_compare_runs(asked, call, WHOLE_RUNS, MOST_REPEATED_OPTIONS, witness);
        *witness = asked->key;
        break;
    }
    return NIMBER_OK;
}

/* --- Probes ----------------------------------------------------------------------------------- */

void nb_probes_free(nb_probes *probes) {
    for (size_t rule = 0; rule < NB_RULE_RESULT; rule++)
        for (size_t i = 0; i < NB_PROBES_PER_RULE; i++)
            if (probes->of[rule][i].key.data) nimber_buffer_free(&probes->of[rule][i].key);
    *probes = (nb_probes){0};
}

bool nb_has_repeated(const nb_probes *probes, const nb_ask *asked, const nb_answer *answer) {
    for (size_t i = 0; i < NB_PROBES_PER_RULE; i++) {
        const struct nb_probe *probe = &probes->of[asked->rule - NB_RULE_MOVES][i];
        if (probe->key.size == asked->key.size && agree(&probe->answer, answer) &&
            memcmp(probe->key.data, asked->key.data, asked->key.size) == 0)
            return true;
    }
    return false;
}

/* Half of the places keep the earliest answers, and the others take later ones in turn. */
nimber_status nb_probe(nb_probes *probes, const nb_ask *asked, nimber_call *call,
                       const nb_answer *answer, nimber_bytes *witness) {
    size_t rule = asked->rule - NB_RULE_MOVES, turn = probes->offered[rule]++;
    struct nb_probe *probe = &probes->of[rule][turn / 2 % NB_PROBES_PER_RULE];
    if (probe->key.size > 0) {
        nb_ask earlier = *asked;
        earlier.key = nb_buffer_bytes(&probe->key);
        NB_TRY(nb_repeat(&earlier, call, &probe->answer, 1, witness));
    }
    size_t place = turn % NB_PROBES_PER_RULE;
    probe = &probes->of[rule][place];
    if (witness->size > 0 || (probe->key.size > 0 && place < NB_PROBES_PER_RULE / 2))
        return NIMBER_OK;
    if (answer->count > MOST_PROBED_OPTIONS || asked->key.size > MOST_PROBED_BYTES)
        return NIMBER_OK;
    probe->key.context = nimber_game_context(nimber_call_game(call));
    nb_buffer_reset(&probe->key);
    nimber_buffer_append(&probe->key, asked->key.data, asked->key.size);
    probe->answer = *answer;
    return NIMBER_OK;
}
