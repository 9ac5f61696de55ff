/* A game in progress: its history, and the verdicts that count the points in it. */
#include "queries/match/match.h"

#include "queries/lead.h"
#include "queries/moves.h"
#include "values/minimax.h"

/* How things stand between two moves. Players count from 0 here. */
typedef struct standing {
    int64_t points[2]; /* that moves have won. Their difference, and its negative, fit too. */
    int turn;
} standing;

/* What the rules say of the latest position. */
typedef struct ending {
    bool is_over;
    int64_t points;         /* of the player to move, with the final ones */
    nimber_outcome outcome; /* for that player */
} ending;

struct nimber_match {
    nimber_position *start;
    nimber_moves history;
    nimber_buffer standings; /* one before each move, and one after the last */
    ending end;
    bool is_moving; /* and so running rules, which might try to change it */
};

static nimber_context *context_of(const nimber_match *match) {
    return match ? match->history.context : NULL;
}

static standing latest(const nimber_match *match) {
    return NB_ITEMS(standing, match->standings)[match->history.count];
}

static int64_t lead_in(standing now) {
    return now.points[now.turn] - now.points[!now.turn];
}

static nimber_status add_points(nimber_context *context, standing *now, int64_t points) {
    int64_t *own = &now->points[now->turn], lead;
    if (!__builtin_add_overflow(*own, points, own) &&
        !__builtin_sub_overflow(*own, now->points[!now->turn], &lead) && lead != INT64_MIN)
        return NIMBER_OK;
    return nb_fail_limit(context, NIMBER_LIMIT_SIZE, "the points do not fit in 64 bits");
}

/* --- The end ---------------------------------------------------------------------------------- */

typedef struct judgement {
    standing now;
    ending *end;
} judgement;

/* Where no move is left, the score of the position is its final points. */
static nimber_status judge_job(nb_solver *solver, void *data) {
    standing now = ((judgement *)data)->now;
    ending *end = ((judgement *)data)->end;
    solver->options.most = 1;
    for (size_t i = 0; i < nb_solver_count(solver); i++) {
        NB_TRY(nb_options_legal(&solver->options, &solver->query, nb_solver_part(solver, i)));
        if (nb_options_count(&solver->options) > 0) return NIMBER_OK;
    }
    end->is_over = true;
    nimber_bytes whole = nb_buffer_bytes(&solver->list);
    if (!nb_solver_is(solver, NIMBER_SCORING)) return nb_find_outcome(solver, whole, &end->outcome);
    int64_t final_points;
    NB_TRY(nb_find_score(solver, whole, &final_points));
    NB_TRY(add_points(solver->context, &now, final_points));
    end->points = now.points[now.turn];
    end->outcome = nb_outcome_of_value(lead_in(now));
    return NIMBER_OK;
}

/* Records how things stand at a position, which is to become the latest. */
static nimber_status arrive(nimber_match *match, const nimber_position *position, standing now,
                            const nimber_limits *limits) {
    ending end = {0};
    NB_TRY(nb_solve(position, limits, judge_job, &(judgement){now, &end}));
    match->standings.status = NIMBER_OK;
    nimber_buffer_append(&match->standings, &now, sizeof now);
    if (match->standings.status == NIMBER_OK) match->end = end;
    return match->standings.status;
}

nimber_status nimber_match_new(const nimber_position *start, const nimber_limits *limits,
                               nimber_match **match) {
    nimber_context *context = nb_position_context(start);
    NB_REQUIRE(context, match);
    NB_TRY(nb_require_turn(start));
    nimber_match *made = nb_allocate(context, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    *made = (nimber_match){.start = nimber_position_retain((nimber_position *)start),
                           .history.context = context,
                           .standings.context = context};
    nimber_status status = arrive(made, start, (standing){0}, limits);
    if (status == NIMBER_OK)
        *match = made;
    else
        nimber_match_free(made);
    return status;
}

/* The start goes last, since it may be all that keeps the context. */
void nimber_match_free(nimber_match *match) {
    if (!match) return;
    nimber_position *start = match->start;
    nimber_moves_free(&match->history);
    nimber_buffer_free(&match->standings);
    nimber_free(context_of(match), match, sizeof *match);
    nimber_position_release(start);
}

/* --- Where it stands -------------------------------------------------------------------------- */

nimber_position *nimber_match_start(const nimber_match *match) {
    return match ? match->start : NULL;
}

nimber_position *nimber_match_position(const nimber_match *match) {
    size_t length = nimber_match_length(match);
    return length > 0 ? match->history.items[length - 1].to : nimber_match_start(match);
}

int nimber_match_turn(const nimber_match *match) {
    return match ? latest(match).turn + 1 : 0;
}

int64_t nimber_match_points(const nimber_match *match, int player) {
    if (!match || player < 1 || player > 2) return 0;
    bool has_final_points = match->end.is_over && player == nimber_match_turn(match);
    return has_final_points ? match->end.points : latest(match).points[player - 1];
}

bool nimber_match_is_over(const nimber_match *match) {
    return match && match->end.is_over;
}

int nimber_match_winner(const nimber_match *match) {
    if (!nimber_match_is_over(match) || match->end.outcome == NIMBER_DRAW) return 0;
    return 1 + (latest(match).turn ^ (match->end.outcome == NIMBER_LOSS));
}

size_t nimber_match_length(const nimber_match *match) {
    return match ? match->history.count : 0;
}

const nimber_move *nimber_match_move(const nimber_match *match, size_t index) {
    return index < nimber_match_length(match) ? &match->history.items[index] : NULL;
}

int nimber_match_mover(const nimber_match *match, size_t index) {
    if (index >= nimber_match_length(match)) return 0;
    return NB_ITEMS(standing, match->standings)[index].turn + 1;
}

/* --- Moving ----------------------------------------------------------------------------------- */

static nimber_status require_idle(const nimber_match *match) {
    if (!match->is_moving) return NIMBER_OK;
    return nb_fail(context_of(match), NIMBER_RULE, "a match cannot be changed during its own move");
}

/* Takes the one move of `found` into the history. */
static nimber_status record(nimber_match *match, nimber_moves *found, const nimber_limits *limits) {
    const nimber_move *move = found->items;
    standing now = latest(match);
    NB_TRY(add_points(context_of(match), &now, move->points));
    now.turn ^= !move->again;
    NB_TRY(nb_moves_make_room(&match->history));
    NB_TRY(arrive(match, move->to, now, limits));
    match->history.items[match->history.count++] = found->items[--found->count];
    return NIMBER_OK;
}

nimber_status nb_match_play(nimber_match *match, const nb_wanted *wanted,
                            const nimber_limits *limits) {
    NB_TRY(require_idle(match));
    nimber_moves found;
    match->is_moving = true;
    nimber_status status = nb_find_wanted(nimber_match_position(match), wanted, limits, &found);
    if (status == NIMBER_OK) status = record(match, &found, limits);
    match->is_moving = false;
    nimber_moves_free(&found);
    return status;
}

nimber_status nimber_match_play(nimber_match *match, const nimber_choice *choice,
                                const nimber_limits *limits) {
    NB_REQUIRE(context_of(match), choice);
    return nb_match_play(match, &(nb_wanted){.choice = *choice}, limits);
}

static nimber_status scores_alike(const void *data, const nimber_move *move, bool *fits) {
    const nimber_move *given = data;
    *fits = move->points == given->points && move->again == given->again;
    return NIMBER_OK;
}

nimber_status nimber_match_play_move(nimber_match *match, const nimber_move *move,
                                     const nimber_limits *limits) {
    NB_REQUIRE(context_of(match), move);
    NB_REQUIRE(context_of(match), move->to);
    nimber_move given = *move; /* which may lie in the history */
    nb_wanted wanted = {{given.label, given.part, given.to}, scores_alike, &given, true};
    return nb_match_play(match, &wanted, limits);
}

nimber_status nimber_match_reply(nimber_match *match, const nimber_opponent *opponent,
                                 const nimber_limits *limits) {
    nimber_decision decision;
    NB_TRY(nimber_match_choose(match, opponent, limits, &decision));
    /* The limits are on the thinking, which has used them up. */
    nimber_status status =
        decision.moves.count > 0
            ? nimber_match_play_move(match, decision.moves.items, NULL)
            : nb_fail(context_of(match), NIMBER_ARGUMENT, "there is no move: the game is over");
    nimber_moves_free(&decision.moves);
    return status;
}

nimber_status nimber_match_undo(nimber_match *match) {
    if (!match) return NIMBER_ARGUMENT;
    NB_TRY(require_idle(match));
    if (match->history.count == 0)
        return nb_fail(context_of(match), NIMBER_ARGUMENT, "there is no move to take back");
    nb_moves_drop_last(&match->history);
    match->standings.size -= sizeof(standing);
    match->end = (ending){0};
    return NIMBER_OK;
}

/* --- Verdicts --------------------------------------------------------------------------------- */

typedef struct verdict {
    int64_t lead;
    nb_solver_job job;
    void *answer;
} verdict;

static nimber_status verdict_job(nb_solver *solver, void *data) {
    const verdict *asked = data;
    solver->lead = asked->lead;
    return asked->job(solver, asked->answer);
}

static nimber_status solve(const nimber_match *match, const nimber_limits *limits,
                           nb_solver_job job, void *answer) {
    return nb_solve(nimber_match_position(match), limits, verdict_job,
                    &(verdict){lead_in(latest(match)), job, answer});
}

nimber_status nimber_match_outcome(const nimber_match *match, const nimber_limits *limits,
                                   nimber_outcome *outcome) {
    NB_REQUIRE(context_of(match), outcome);
    return solve(match, limits, nb_outcome_job, outcome);
}

nimber_status nimber_match_explain(const nimber_match *match, const nimber_limits *limits,
                                   nimber_buffer *text) {
    NB_REQUIRE(context_of(match), text);
    return solve(match, limits, nb_explain_job, text);
}

nimber_status nimber_match_think(const nimber_match *match, const nimber_opponent *opponent,
                                 const nimber_limits *limits, nimber_thinker **thinker) {
    NB_REQUIRE(context_of(match), thinker);
    int64_t lead = lead_in(latest(match));
    NB_TRY(nimber_thinker_new(nimber_match_position(match), opponent, limits, thinker));
    nb_thinker_set_lead(*thinker, lead);
    return NIMBER_OK;
}

nimber_status nimber_match_choose(const nimber_match *match, const nimber_opponent *opponent,
                                  const nimber_limits *limits, nimber_decision *decision) {
    if (decision) *decision = (nimber_decision){.moves.context = context_of(match)};
    NB_REQUIRE(context_of(match), decision);
    nimber_thinker *thinker = NULL;
    NB_TRY(nimber_match_think(match, opponent, limits, &thinker));
    return nb_thinker_conclude(thinker, decision);
}
