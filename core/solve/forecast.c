/* One hidden layer of rectified units. Each bit of the input has a row of weights, so the layer is
   a sum of rows, and going from one option to the next changes only a few of them.

   Every sum has a fixed order, and no product is fused with one, so all machines round alike. */
#include "solve/forecast.h"

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

typedef float vector __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t mask __attribute__((vector_size(16)));

enum { WIDTH = 4, VECTORS = NB_UNITS / WIDTH };

/* Counts v through a layer. */
#define EACH_VECTOR _Pragma("GCC unroll 16") for (int v = 0; v < VECTORS; v++)

typedef struct layer {
    vector at[VECTORS];
} layer;

struct nb_network {
    nimber_context *context;
    size_t words; /* of input: the question, and then the key. A longer key wraps round. */
    uint64_t root[NB_INPUT_WORDS];
    uint64_t lessons;
    struct {
        layer bias, outputs[2];
        float levels[2];
    } sides[2];
    layer rows[];
};

static size_t size_of(size_t words) {
    return sizeof(nb_network) + 64 * words * sizeof(layer);
}

/* --- The input -------------------------------------------------------------------------------- */

/* Returns how many words it would take. Each integer of an array has its own, since their places
   in the key depend on their sizes. */
static inline size_t read_case(const nb_case *asked, size_t most, uint64_t input[NB_INPUT_WORDS]) {
    enum { FARTHEST = 16 };
    const nimber_words *key = asked->key;
    int64_t question = asked->question < -FARTHEST  ? -FARTHEST
                       : asked->question > FARTHEST ? FARTHEST
                                                    : asked->question;
    input[0] = (UINT64_C(1) << (question + FARTHEST)) - 1;
    for (size_t i = 3; i < most; i++) input[i] = 0;
    int length = nimber_array_length(key->shape);
    bool is_plain = length < 0 && key->shape != NB_SHAPE_LONG;
    input[1] = is_plain ? key->word[0] : 0;
    input[2] = is_plain ? key->word[1] : 0;
    if (is_plain) return 3;
    if (length >= 0) {
        nimber_unpack_array(key, (size_t)length, (int64_t *)input + 1);
        return 1 + (size_t)length;
    }
    nimber_bytes bytes = nb_long_key(key, asked->long_keys);
    size_t count = 0;
    for (size_t place = 1; count * sizeof *input < bytes.size; count++) {
        input[place] ^= nb_word_at(bytes, count);
        place = place + 1 < most ? place + 1 : 1;
    }
    return 1 + count;
}

/* Brings the sum of rows from the latest input to this one. */
static inline void move_to(nb_forecast *self, const nb_case *asked) {
    enum { MOST_USES = 1 << 12 }; /* before rounding errors add up */
    const nb_network *network = self->network;
    if (++self->uses > MOST_USES) *self = (nb_forecast){network};
    uint64_t input[NB_INPUT_WORDS];
    read_case(asked, network->words, input);
    vector *sum = (vector *)self->sum;
    for (size_t i = 0; i < network->words; i++) {
        uint64_t word = input[i] ^ network->root[i];
        for (uint64_t changed = word ^ self->input[i]; changed; changed &= changed - 1) {
            unsigned bit = (unsigned)__builtin_ctzll(changed);
            const layer *row = &network->rows[64 * i + bit];
            float sign = (float)(int)(word >> bit & 1) * 2 - 1;
            EACH_VECTOR sum[v] += sign * row->at[v];
        }
        self->input[i] = word;
    }
}

/* --- Forecasting ------------------------------------------------------------------------------ */

static inline vector where_positive(vector test, vector x) {
    return (vector)((mask)x & (test > 0));
}

static inline float total(vector x) {
    return (x[0] + x[1]) + (x[2] + x[3]);
}

static inline vector units_at(const nb_forecast *self, bool side, int v) {
    vector sum = ((const vector *)self->sum)[v] + self->network->sides[side].bias.at[v];
    return where_positive(sum, sum);
}

void nb_forecast_work(nb_forecast *self, const nb_case *asked, float logs[2]) {
    move_to(self, asked);
    const layer *outputs = self->network->sides[asked->side].outputs;
    vector first = {0}, second = {0};
    EACH_VECTOR {
        vector units = units_at(self, asked->side, v);
        first += units * outputs[0].at[v];
        second += units * outputs[1].at[v];
    }
    logs[0] = total(first) + self->network->sides[asked->side].levels[0];
    logs[1] = total(second) + self->network->sides[asked->side].levels[1];
}

/* --- Learning ----------------------------------------------------------------------------------
   Each lesson is a step down the gradient, of the length that takes away a given part of the error.
   So no size of game makes it overshoot. That part shrinks as the lessons go on. */

#define FIRST_PART 0.2F
#define LESSONS_TO_HALVE_IT 5e5F
#define LARGEST_ERROR 8.0F
#define OUTPUT_PACE 0.2F /* beside that of the rows */
#define LEVEL_PACE 4.0F

/* Corrects one output, and adds to `change` what each row of the input is to gain. */
static void correct(nb_network *network, bool side, int which, const layer *units, float rows,
                    float error, layer *change) {
    layer *output = &network->sides[side].outputs[which], slope;
    vector activity = {0}, steepness = {0};
    EACH_VECTOR {
        slope.at[v] = where_positive(units->at[v], output->at[v]);
        steepness += slope.at[v] * slope.at[v];
        activity += units->at[v] * units->at[v];
    }
    float part = FIRST_PART / (1 + (float)network->lessons / LESSONS_TO_HALVE_IT);
    float step =
        part * error / (LEVEL_PACE + OUTPUT_PACE * total(activity) + (rows + 1) * total(steepness));
    EACH_VECTOR {
        change->at[v] += step * slope.at[v];
        output->at[v] += step * OUTPUT_PACE * units->at[v];
    }
    network->sides[side].levels[which] += LEVEL_PACE * step;
}

void nb_network_learn(nb_network *network, nb_forecast *self, const nb_case *asked,
                      const float logs[2]) {
    float seen[2], rows = 0;
    nb_forecast_work(self, asked, seen);
    for (size_t i = 0; i < network->words; i++) rows += (float)__builtin_popcountll(self->input[i]);
    layer units, change = {0};
    EACH_VECTOR units.at[v] = units_at(self, asked->side, v);
    for (int which = 0; which < 2; which++) {
        float error = (logs[which] < NB_HOPELESS ? logs[which] : NB_HOPELESS) - seen[which];
        if (logs[which] >= NB_HOPELESS && error < 0) continue;
        error = error > LARGEST_ERROR ? LARGEST_ERROR : error;
        error = error < -LARGEST_ERROR ? -LARGEST_ERROR : error;
        correct(network, asked->side, which, &units, rows, error, &change);
    }
    network->lessons++;
    EACH_VECTOR {
        network->sides[asked->side].bias.at[v] += change.at[v];
        ((vector *)self->sum)[v] += rows * change.at[v];
    }
    for (size_t i = 0; i < network->words; i++)
        for (uint64_t bits = self->input[i]; bits; bits &= bits - 1) {
            layer *row = &network->rows[64 * i + (unsigned)__builtin_ctzll(bits)];
            EACH_VECTOR row->at[v] += change.at[v];
        }
}

/* --- Making one ------------------------------------------------------------------------------- */

static void scatter(layer *layers, size_t count, float reach, uint64_t *seed) {
    for (layer *at = layers; at < layers + count; at++)
        for (int unit = 0; unit < NB_UNITS; unit++)
            at->at[unit / WIDTH][unit % WIDTH] =
                reach * (float)(int32_t)(nb_mix(++*seed) >> 32) / 0x1p31F;
}

nb_network *nb_network_new(nimber_context *context, const nb_case *root) {
    nb_network head = {context};
    size_t words = read_case(root, NB_INPUT_WORDS, head.root);
    /* Keys whose size varies get room to grow. */
    if (root->key->shape != NIMBER_SHAPE_INTEGER && nimber_array_length(root->key->shape) != 2)
        words *= 2;
    head.words = words < 3 ? 3 : words < NB_INPUT_WORDS ? words : NB_INPUT_WORDS;
    nb_network *made = nimber_try_resize(context, NULL, 0, size_of(head.words));
    if (!made) return NULL;
    *made = head;
    uint64_t seed = nb_mix(1);
    scatter(made->rows, 64 * made->words, 0.3F, &seed);
    for (int side = 0; side < 2; side++) scatter(made->sides[side].outputs, 2, 0.5F, &seed);
    return made;
}

nb_network *nb_network_copy(const nb_network *network) {
    nb_network *made = nimber_try_resize(network->context, NULL, 0, size_of(network->words));
    return made ? memcpy(made, network, size_of(network->words)) : NULL;
}

void nb_network_free(nb_network *network) {
    if (network) nimber_free(network->context, network, size_of(network->words));
}
