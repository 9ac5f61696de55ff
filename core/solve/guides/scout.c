/* The method that learns what is cheap to prove, and so answers nothing itself.

   It plays single games, in which one player tries to keep the proof small and the other to make it
   large. On the way back it teaches the network each position's numbers, as they follow from those
   of its options. From time to time it hands pruning a copy of the network, as a lesson. */
#include <math.h>

#include "solve/depth_first.h"
#include "solve/guides/guide.h"
#include "solve/survey.h"

enum {
    SMALL_SEARCH = 500000, /* positions, within which pruning is left alone */
    FIRST_LESSON = 40000,  /* positions of its own */
    /* After so many, starting again would lose more than a lesson is likely to gain. */
    MOST_TRIALS = 6,
    /* A network that sees so small a proof for one player, beside that for the other, is heeded
       without a trial. Its gain is in the first moves, which no trial reaches. */
    CLEAR_DOUBLINGS = 16
};

#define WORK_BETWEEN_LESSONS 1.3 /* as a multiple of the work so far */
#define SHARE_ON_TRIAL 0.15      /* at first: it falls as the search goes on */
#define SHARE_ONCE_PASSED 0.4

typedef struct level {
    float work[2];
    float spent;     /* on its options that have been solved */
    bool has_tried;  /* an option, so that it is on the way back */
    bool must_solve; /* it is in a part whose whole value is needed */
} level;

typedef struct scout {
    nb_depth_first search; /* first, so that the guide's functions find the rest */
    nimber_buffer levels;
    nb_network *network;
    nb_forecast forecast;
    uint64_t random;
    uint64_t lesson_at; /* a count of pruning's positions */
    bool is_playing, is_from_root;
    bool prover;        /* a side, in this game */
    float root_logs[2]; /* running means, of the work to prove that each side wins */
} scout;

static uint32_t random_below(scout *self, uint32_t count) {
    uint64_t step = self->random += UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((nb_mix(step ^ step >> 29) >> 32) * count >> 32);
}

/* --- The guide -------------------------------------------------------------------------------- */

static inline level *top_level(nb_depth_first *search) {
    return NB_ITEMS(level, ((scout *)search)->levels) + nb_frame_count(search) - 1;
}

static nimber_status open_frame(nb_depth_first *search) {
    level *added = nb_top_item(search, &((scout *)search)->levels, sizeof *added);
    if (!added) return NIMBER_LIMIT;
    if (search->top - 1 == nb_frames(search)) added[-1] = (level){0};
    *added =
        (level){.work = {1, 1},
                .must_solve = added[-1].must_solve || search->top->fold.wanted == NB_WHOLE_VALUE};
    return NIMBER_OK;
}

static inline uint16_t code_of_log(float log) {
    enum { MOST = NB_LARGEST_CODE / NB_CODES_PER_DOUBLING };
    return (uint16_t)((log > MOST ? MOST : log > 0 ? log : 0) * NB_CODES_PER_DOUBLING);
}

static void number_options(nb_depth_first *search) {
    for (uint32_t i = search->top->next; i < search->top->end; i++) {
        nimber_words *option = nb_option_at(search, i);
        nb_case asked = nb_case_of(search, option);
        float logs[2];
        nb_forecast_work(&((scout *)search)->forecast, &asked, logs);
        nb_set_codes(option, (uint16_t[]){code_of_log(logs[0]), code_of_log(logs[1])});
    }
}

/* Each player's view is blurred by so many doublings, and now and then they move at random. */
static nimber_words *pick(scout *self) {
    enum { PROVER_BLUR = 4, OTHER_BLUR = 16, ONE_RANDOM_MOVE_IN = 10, ANY_BLUR = 1 << 15 };
    const nb_frame *frame = self->search.top;
    bool proves = frame->side == self->prover;
    uint32_t blur = random_below(self, ONE_RANDOM_MOVE_IN) == 0 ? ANY_BLUR
                    : proves                                    ? PROVER_BLUR
                                                                : OTHER_BLUR;
    nimber_words *picked = nb_next_option(&self->search);
    int32_t least = INT32_MAX;
    for (uint32_t i = frame->next; i < frame->end; i++) {
        nimber_words *option = nb_option_at(&self->search, i);
        int32_t cost = (proves ? option->rank : -option->move) +
                       (int32_t)random_below(self, blur * NB_CODES_PER_DOUBLING);
        if (cost < least) least = cost, picked = option;
    }
    return picked;
}

static bool choose(nb_depth_first *search) {
    const nb_frame *frame = search->top;
    level *at = top_level(search);
    bool goes_on = at->must_solve || !at->has_tried;
    if (!frame->lists_moves || frame->fold.needs_all) return goes_on;
    nimber_words *best = nb_add_up(search, at->work, &(uint16_t){0});
    if (goes_on) nb_bring_forward(search, at->must_solve ? best : pick((scout *)search));
    return goes_on;
}

static void count_solved(const nb_depth_first *search, level *at) {
    const nb_frame *frame = search->top;
    bool is_decided = frame->fold.decided;
    at->work[is_decided ? NB_TO_EXHAUST : NB_TO_DECIDE] = nb_number_of(code_of_log(NB_HOPELESS));
    at->work[is_decided ? NB_TO_DECIDE : NB_TO_EXHAUST] =
        is_decided && at->has_tried && frame->next > frame[-1].end
            ? nb_number_of(nb_option_at(search, frame->next - 1)->rank)
            : 0;
}

static void close_frame(nb_depth_first *search, bool is_solved) {
    scout *self = (scout *)search;
    const nb_frame *frame = search->top;
    level *at = top_level(search);
    if (at->must_solve) return;
    if (frame->lists_moves) {
        if (is_solved) count_solved(search, at);
        at->work[NB_TO_DECIDE] += 1;
        at->work[NB_TO_EXHAUST] += 1 + at->spent;
    }
    nimber_words *option = nb_position_of(search, frame);
    uint16_t codes[2] = {nb_code_of(at->work[0]), nb_code_of(at->work[1])};
    float logs[2] = {(float)codes[0] / NB_CODES_PER_DOUBLING,
                     (float)codes[1] / NB_CODES_PER_DOUBLING};
    nb_network_learn(self->network, &self->forecast,
                     &(nb_case){option, nb_long_keys(search), frame->fold.wanted, frame->side},
                     logs);
    nb_set_codes(option, codes);
    if (is_solved) at[-1].spent += nb_number_of(option->move);
    if (!frame[-1].lists_moves) memcpy(at[-1].work, at->work, sizeof at->work);
    at[-1].has_tried = true;
    enum { GAMES_IN_THE_MEAN = 64 };
    for (int k = 0; k < 2 && self->is_from_root && frame - 1 == nb_frames(search); k++) {
        float *mean = &self->root_logs[k ^ frame->side];
        *mean += (logs[k] - *mean) / GAMES_IN_THE_MEAN;
    }
}

/* --- The method ------------------------------------------------------------------------------- */

/* A game starts from the outermost position about which pruning has one question. While lessons are
   on trial, half start from any on its path, since that is where they will be tried. */
static const nb_frame *starting_frame(scout *self, const nb_problem *problem) {
    const nb_depth_first *path = problem->survey.path;
    const nb_frame *chosen = NULL;
    uint32_t seen = 0, deepest = problem->lessons.trial_depth * random_below(self, 2);
    for (size_t i = 1; path && i < nb_frame_count(path) && i < NB_TRACKED_DEPTHS; i++) {
        const nb_frame *frame = nb_frames(path) + i;
        if (chosen && frame->depth > deepest) break;
        if (nb_asks_one_question(path, frame) && random_below(self, ++seen) == 0) chosen = frame;
    }
    self->is_from_root = deepest == 0;
    return chosen;
}

/* False when it gives up, or is out of memory. */
static bool give_lesson_if_due(scout *self, nb_problem *problem) {
    const nb_survey *survey = &problem->survey;
    if (survey->scouted < FIRST_LESSON || survey->pruned < self->lesson_at) return true;
    if (!problem->lessons.has_passed && problem->lessons.trials >= MOST_TRIALS) return false;
    self->lesson_at = (uint64_t)((double)survey->pruned * WORK_BETWEEN_LESSONS);
    bool is_clear = fabsf(self->root_logs[0] - self->root_logs[1]) > CLEAR_DOUBLINGS;
    return nb_lessons_give(&problem->lessons, &problem->order, self->network, is_clear);
}

static nimber_status run(void *state, nb_problem *problem) {
    enum { ONE_FOR_THE_UNDERDOG_IN = 7 };
    scout *self = state;
    do {
        if (!self->is_playing) {
            if (!give_lesson_if_due(self, problem)) return NIMBER_DECLINED;
            const nb_frame *frame = starting_frame(self, problem);
            if (!frame) return nb_give_turn_back(problem);
            bool favourite = self->root_logs[false] > self->root_logs[true];
            self->prover = favourite ^ (random_below(self, ONE_FOR_THE_UNDERDOG_IN) == 0);
            NB_TRY(nb_depth_first_start_at(&self->search, problem->survey.path, frame));
            nb_spend(problem->query, 1); /* even if the memo knows the position */
        }
        uint64_t before = self->search.opened;
        nimber_status status = nb_depth_first_advance(&self->search, UINT64_MAX);
        problem->survey.scouted += self->search.opened - before;
        self->is_playing = status == NIMBER_PAUSED;
        if (status != NIMBER_DECLINED && status != NIMBER_PAUSED) NB_TRY(status);
    } while (!problem->query->pause_due);
    return NIMBER_PAUSED;
}

static nb_role suits(const nb_problem *problem) {
    return nb_may_be_guided(problem) ? NB_AIDE : NB_UNSUITED;
}

/* A game that goes very deep has no small proofs to tell from large ones. */
static double share(const nb_problem *problem) {
    const nb_survey *survey = &problem->survey;
    if (survey->pruned < SMALL_SEARCH || !survey->path || survey->deepest >= NB_TRACKED_DEPTHS ||
        !nb_order_is_learning(&problem->order))
        return 0;
    return nb_pruning_share(problem) *
           (problem->lessons.has_passed ? SHARE_ONCE_PASSED
                                        : SHARE_ON_TRIAL * SMALL_SEARCH / (double)survey->pruned);
}

static nimber_status start(void *state, nb_problem *problem) {
    static const nb_guide guide = {open_frame, number_options, choose, close_frame};
    scout *self = state;
    nimber_context *context = problem->query->context;
    if (!self->search.guide) {
        nb_depth_first_init(&self->search, problem);
        self->search.guide = &guide;
        self->levels.context = context;
    }
    const nb_depth_first *path = problem->survey.path;
    if (!path) return NIMBER_DECLINED;
    nb_network_free(self->network);
    self->network = nb_network_new(context, &(nb_case){nb_option_at(path, 0), nb_long_keys(path)});
    self->forecast = (nb_forecast){self->network};
    self->lesson_at = 0;
    self->root_logs[0] = self->root_logs[1] = 0;
    self->is_playing = false;
    return self->network ? NIMBER_OK : NIMBER_DECLINED;
}

static void free_scout(void *state) {
    scout *self = state;
    nb_depth_first_free(&self->search);
    nimber_buffer_free(&self->levels);
    nb_network_free(self->network);
}

const nb_method nb_scout_method = {.size = sizeof(scout),
                                   .runs_on_threads = true,
                                   .suits = suits,
                                   .share = share,
                                   .start = start,
                                   .run = run,
                                   .free = free_scout};
