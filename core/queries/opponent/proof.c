#include "queries/opponent/proof.h"

#include "nimber/queries.h"

/* How many positions the questions that are only worth a try may take. */
enum { RECALL_POSITIONS = 64, REPLY_POSITIONS = 5000, WORTH_POSITIONS = 20000 };

/* A player seldom overlooks a reply that wins at once. */
#define CHANCE_TO_MISS_A_PLAIN_WIN 0.1

nb_proof nb_proof_new(nb_solver *solver, nb_walker *walker, const nb_plies *plies) {
    nimber_context *context = solver->context;
    return (nb_proof){.solver = solver,
                      .walker = walker,
                      .plies = plies,
                      .limit = UINT64_MAX,
                      .chosen = nb_plies_new(context),
                      .replies = nb_plies_new(context),
                      .after.context = context,
                      .after_reply.context = context};
}

void nb_proof_free(nb_proof *proof) {
    nb_plies_free(&proof->chosen);
    nb_plies_free(&proof->replies);
    nimber_buffer_free(&proof->after);
    nimber_buffer_free(&proof->after_reply);
}

nb_verdict nb_proof_verdict(const nb_proof *proof) {
    if (nb_plies_count(&proof->chosen) == 0) return (nb_verdict){0};
    const nb_ply *ply = nb_ply_at(&proof->chosen, 0);
    return (nb_verdict){ply->part, nb_option_of_ply(ply, &proof->chosen.bytes), true,
                        proof->outcome};
}

static nimber_status choose(nb_proof *proof, size_t part, nb_option option) {
    nb_plies_reset(&proof->chosen);
    return nb_plies_add(&proof->chosen, part, option);
}

static nb_option option_at(const nb_proof *proof, size_t index) {
    return nb_option_of_ply(nb_ply_at(proof->plies, index), &proof->plies->bytes);
}

static nimber_status choose_ply(nb_proof *proof, size_t index) {
    return choose(proof, nb_ply_at(proof->plies, index)->part, option_at(proof, index));
}

/* --- The order of the stages ------------------------------------------------------------------ */

/* In a scoring game the points matter, and in a loopy one a win that is not the quickest may go
   round for ever. */
static bool needs_best(const nb_proof *proof) {
    return nb_solver_is(proof->solver, NIMBER_SCORING | NIMBER_LOOPY);
}

static void allow(nb_proof *proof, uint64_t positions) {
    proof->limit = positions ? proof->solver->query.positions + positions : UINT64_MAX;
}

static void begin_stage(nb_proof *proof, nb_stage stage) {
    proof->stage = stage;
    proof->next = 0;
    bool is_optional = stage == NB_FINDING_WORTH || stage == NB_FINDING_BEST;
    allow(proof, stage == NB_RECALLING_MOVE          ? RECALL_POSITIONS
                 : is_optional && !needs_best(proof) ? WORTH_POSITIONS
                                                     : 0);
}

static void finish(nb_proof *proof) {
    proof->is_final = nb_plies_count(&proof->chosen) > 0;
    begin_stage(proof, NB_PROOF_DONE);
}

static void finish_or_set_traps(nb_proof *proof) {
    if (proof->outcome == NIMBER_WIN || nb_solver_is(proof->solver, NIMBER_SCORING))
        finish(proof);
    else
        begin_stage(proof, NB_SETTING_TRAPS);
}

static bool query_may_help(const nb_proof *proof) {
    if (proof->plies->is_cut) return true;
    return proof->outcome == NIMBER_WIN && proof->solver->game->rules.moves_to_value &&
           !proof->is_repeatable;
}

/* After the stage's last ply. */
static void end_plies(nb_proof *proof) {
    if (proof->stage == NB_RECALLING_MOVE)
        begin_stage(proof, query_may_help(proof) ? NB_ASKING_QUERY : NB_FINDING_MOVE);
    else if (proof->stage == NB_FINDING_BEST && needs_best(proof) && proof->plies->is_cut)
        begin_stage(proof, NB_ASKING_QUERY);
    else if (proof->stage == NB_FINDING_BEST)
        finish_or_set_traps(proof);
    else
        finish(proof);
}

/* --- The outcome, and the move ---------------------------------------------------------------- */

static nimber_status follow_plan(nb_proof *proof, const nimber_plan *plan) {
    const nb_options *options = &proof->solver->options;
    proof->has_outcome = true;
    proof->outcome = plan->outcome;
    if (nb_options_count(options) > 0) NB_TRY(choose(proof, plan->part, nb_options_at(options, 0)));
    finish_or_set_traps(proof);
    return NIMBER_OK;
}

static nimber_status find_outcome(nb_proof *proof) {
    nb_solver *solver = proof->solver;
    nimber_plan plan;
    nimber_status status = nb_find_plan(solver, &plan);
    if (status == NIMBER_OK) return follow_plan(proof, &plan);
    if (status == NIMBER_PAUSED) return nb_fail(solver->context, NIMBER_RULE, "plan may not pause");
    if (status != NIMBER_DECLINED) return status;
    status = nb_find_outcome(solver, nb_buffer_bytes(&solver->list), &proof->outcome);
    proof->outcome_kind = solver->goal.kind;
    NB_TRY(status);
    proof->has_outcome = true;
    bool any_move_keeps_it = proof->outcome == NIMBER_LOSS;
    begin_stage(proof, any_move_keeps_it || nb_solver_is(solver, NIMBER_LOOPY) ? NB_FINDING_WORTH
                                                                               : NB_RECALLING_MOVE);
    return NIMBER_OK;
}

/* Whether the move that led to `after` gets its player this outcome or a better. */
static nimber_status achieves(nb_solver *solver, const nimber_buffer *after, bool again,
                              nimber_outcome outcome, bool *does) {
    *does = true;
    if (outcome == NIMBER_LOSS) return NIMBER_OK;
    nimber_outcome least = again ? outcome : nb_outcome_across(outcome, false) + 1;
    NB_TRY(nb_find_outcome_reaches(solver, nb_buffer_bytes(after), least, does));
    *does = *does == again;
    return NIMBER_OK;
}

static nimber_status keeps_outcome(nb_proof *proof, bool *keeps) {
    nb_solver *solver = proof->solver;
    size_t part = nb_ply_at(proof->plies, proof->next)->part;
    nb_option option = option_at(proof, proof->next);
    if (nb_solver_is(solver, NIMBER_SCORING))
        return nb_find_move_is_worth(solver, part, option, (int64_t)proof->outcome - NIMBER_DRAW,
                                     keeps);
    NB_TRY(nb_list_after(nb_buffer_bytes(&solver->list), part, option.list, &proof->after));
    return achieves(solver, &proof->after, option.again, proof->outcome, keeps);
}

static void pass_ply(nb_proof *proof) {
    proof->has_replies = false;
    if (proof->stage == NB_RECALLING_MOVE) allow(proof, RECALL_POSITIONS);
    if (proof->stage == NB_SETTING_TRAPS) allow(proof, 0);
    proof->next++;
}

static nimber_status try_ply(nb_proof *proof) {
    bool fits, seeks_best = proof->stage == NB_FINDING_BEST;
    NB_TRY(seeks_best
               ? nb_find_move_is_worth(proof->solver, nb_ply_at(proof->plies, proof->next)->part,
                                       option_at(proof, proof->next), proof->worth, &fits)
               : keeps_outcome(proof, &fits));
    if (!fits) {
        pass_ply(proof);
        return NIMBER_OK;
    }
    NB_TRY(choose_ply(proof, proof->next));
    if (seeks_best)
        finish_or_set_traps(proof);
    else
        begin_stage(proof, NB_FINDING_WORTH);
    return NIMBER_OK;
}

static nimber_status find_worth(nb_proof *proof) {
    NB_TRY(nb_find_worth(proof->solver, nb_buffer_bytes(&proof->solver->list), &proof->worth));
    begin_stage(proof, NB_FINDING_BEST);
    return NIMBER_OK;
}

/* A move has a position, where a ply has the parts that took the place of one. */
static nimber_status choose_move(nb_proof *proof, const nimber_move *move) {
    size_t part = move->part == NIMBER_ANY_PART ? 0 : move->part;
    size_t count = nimber_position_count(move->to) + 1 - nb_solver_count(proof->solver);
    nimber_buffer_reset(&proof->after);
    for (size_t i = part; i < part + count; i++) {
        nb_part left = nb_position_at(move->to, i);
        nb_parts_append(&proof->after, left.game, left.key);
    }
    NB_TRY(proof->after.status);
    return choose(proof, part,
                  (nb_option){nb_buffer_bytes(&proof->after), move->label, move->points,
                              nimber_move_is_again(move)});
}

nimber_status nb_proof_ask_query(nb_proof *proof, const nimber_limits *limits) {
    nb_solver *solver = proof->solver;
    bool any_win_will_do = proof->outcome == NIMBER_WIN && !needs_best(proof);
    nimber_moves moves;
    nimber_status status = (any_win_will_do ? nimber_winning_move
                                            : nimber_best_move)(solver->position, limits, &moves);
    if (status == NIMBER_OK) {
        if (moves.count > 0) status = choose_move(proof, moves.items);
        nimber_moves_free(&moves);
        finish(proof);
    } else if (status == NIMBER_LIMIT && !proof->plies->is_cut) {
        begin_stage(proof, NB_FINDING_MOVE);
        return NIMBER_OK;
    }
    /* The memo has kept what it could, so another try gets further. */
    return status == NIMBER_LIMIT && solver->context->limit == NIMBER_LIMIT_SECONDS ? NIMBER_OK
                                                                                    : status;
}

/* --- Traps -------------------------------------------------------------------------------------
   Without a win, the ply to make is the one after which most of the replies are mistakes. */

static nimber_status list_replies(nb_proof *proof) {
    bool keeps, ended = false;
    nimber_outcome outcome;
    NB_TRY(keeps_outcome(proof, &keeps));
    nimber_bytes after = nb_buffer_bytes(&proof->after);
    if (keeps) NB_TRY(nb_has_result(proof->walker, after, &ended, &outcome));
    nb_plies_reset(&proof->replies);
    if (keeps && !ended && !option_at(proof, proof->next).again)
        NB_TRY(nb_plies_list(proof->walker, after, NB_MOST_PLIES, &proof->replies));
    proof->has_replies = true;
    proof->has_plain_win = false;
    proof->next_reply = proof->mistakes = 0;
    allow(proof, REPLY_POSITIONS);
    return NIMBER_OK;
}

static void pass_reply(nb_proof *proof, bool is_mistake) {
    proof->mistakes += is_mistake;
    proof->next_reply++;
    allow(proof, REPLY_POSITIONS);
}

static nimber_status judge_reply(nb_proof *proof) {
    const nb_ply *reply = nb_ply_at(&proof->replies, proof->next_reply);
    nimber_outcome theirs = nb_outcome_across(proof->outcome, false), outcome;
    bool is_right, is_over = false;
    NB_TRY(nb_list_after(nb_buffer_bytes(&proof->after), reply->part,
                         nb_option_of_ply(reply, &proof->replies.bytes).list, &proof->after_reply));
    NB_TRY(achieves(proof->solver, &proof->after_reply, reply->again, theirs, &is_right));
    if (is_right && theirs == NIMBER_WIN)
        NB_TRY(nb_is_over(proof->walker, nb_buffer_bytes(&proof->after_reply), &is_over, &outcome));
    proof->has_plain_win |= is_over;
    pass_reply(proof, !is_right);
    return NIMBER_OK;
}

static nimber_status weigh_trap(nb_proof *proof) {
    size_t replies = nb_plies_count(&proof->replies);
    if (!proof->has_replies) return list_replies(proof);
    if (proof->next_reply < replies) return judge_reply(proof);
    double chance = replies ? (double)proof->mistakes / (double)replies : 0;
    if (proof->has_plain_win) chance *= CHANCE_TO_MISS_A_PLAIN_WIN;
    if (chance > proof->best_chance) {
        proof->best_chance = chance;
        proof->trap = proof->next;
    }
    pass_ply(proof);
    return NIMBER_OK;
}

/* --- Running ---------------------------------------------------------------------------------- */

/* Asks one question. After a pause it asks the same again, and the memo has the answer by then. */
static nimber_status advance(nb_proof *proof) {
    nb_solver *solver = proof->solver;
    if (proof->is_paused && solver->search) {
        nimber_status status = solver->search->run(solver->search, &(uint64_t){0});
        solver->needs_wider |= status == NIMBER_DECLINED;
        if (status != NIMBER_DECLINED) NB_TRY(status);
    }
    if (proof->stage == NB_FINDING_OUTCOME) return find_outcome(proof);
    if (proof->stage == NB_FINDING_WORTH) return find_worth(proof);
    if (proof->next < nb_plies_count(proof->plies))
        return proof->stage == NB_SETTING_TRAPS ? weigh_trap(proof) : try_ply(proof);
    if (proof->best_chance > 0) NB_TRY(choose_ply(proof, proof->trap));
    end_plies(proof);
    return NIMBER_OK;
}

/* A reply that is hard to judge is one that the other player may well get wrong. */
static void give_up_question(nb_proof *proof) {
    if (proof->stage == NB_RECALLING_MOVE)
        pass_ply(proof);
    else if (proof->stage == NB_SETTING_TRAPS)
        pass_reply(proof, true);
    else
        finish_or_set_traps(proof);
}

nimber_status nb_proof_run(nb_proof *proof) {
    nb_query *query = &proof->solver->query;
    uint64_t most = query->limits.positions;
    while (proof->stage != NB_PROOF_DONE) {
        if (query->pause_due || proof->stage == NB_ASKING_QUERY) return NIMBER_PAUSED;
        NB_TRY(nb_poll(query));
        query->limits.positions = proof->limit < most ? proof->limit : most;
        nimber_status status = advance(proof);
        bool is_too_hard = status == NIMBER_LIMIT && query->limits.positions < most &&
                           query->context->limit == NIMBER_LIMIT_POSITIONS;
        query->limits.positions = most;
        proof->is_paused = status == NIMBER_PAUSED;
        if (is_too_hard)
            give_up_question(proof);
        else
            NB_TRY(status);
    }
    return NIMBER_OK;
}
