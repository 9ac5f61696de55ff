#include "games/heap/archive.h"

#include <stdlib.h>

#include "base/codec.h"
#include "nimber/store.h"

static const char topic[] = "values";

typedef struct block {
    uint64_t number;
    size_t width;
    size_t offset; /* of a waiting block's bytes */
} block;

nb_archive nb_archive_new(nimber_context *context) {
    return (nb_archive){.waiting.context = context, .waiting_bytes.context = context};
}

void nb_archive_clear(nb_archive *archive) {
    nimber_buffer_free(&archive->waiting);
    nimber_buffer_free(&archive->waiting_bytes);
}

size_t nb_archive_bytes(const nb_archive *archive) {
    return archive->waiting.capacity + archive->waiting_bytes.capacity;
}

static nimber_status save_block(const nb_column *values, size_t number, nimber_call *call) {
    size_t first = number * NB_BLOCK_HEAPS;
    uint32_t bits = 0;
    for (size_t i = 0; i < NB_BLOCK_HEAPS; i++) bits |= nb_column_at(values, first + i);
    uint8_t key[NB_INTEGER_BYTES];
    uint8_t text[1 + NB_INTEGER_BYTES + NB_BLOCK_HEAPS * sizeof(uint32_t)] = {NB_TAG_STRING};
    size_t width = nb_width_for(bits);
    size_t size = 1 + nb_encode_integer(text + 1, (int64_t)(NB_BLOCK_HEAPS * width));
    for (size_t i = 0; i < NB_BLOCK_HEAPS; i++)
        for (size_t byte = 0; byte < width; byte++)
            text[size++] = (uint8_t)(nb_column_at(values, first + i) >> 8 * byte);
    return nimber_save(
        call,
        &(nimber_record){topic, {key, nb_encode_integer(key, (int64_t)number)}, {text, size}});
}

nimber_status nb_archive_save_blocks(nb_archive *archive, const nb_column *values,
                                     nimber_call *call) {
    if (!nimber_is_saving(call)) return NIMBER_OK;
    for (; archive->saved < values->count / NB_BLOCK_HEAPS; archive->saved++)
        NB_TRY(save_block(values, archive->saved, call));
    return NIMBER_OK;
}

static uint32_t stored_value(const uint8_t *bytes, size_t width, size_t index) {
    uint32_t value = 0;
    for (size_t byte = width; byte-- > 0;) value = value << 8 | bytes[index * width + byte];
    return value;
}

/* The column must reach the block's start. Where the two overlap they must agree. */
static nimber_status merge(nb_archive *archive, nb_column *values, block at, const uint8_t *bytes) {
    size_t first = (size_t)at.number * NB_BLOCK_HEAPS;
    for (size_t i = 0; i < NB_BLOCK_HEAPS; i++) {
        uint32_t value = stored_value(bytes, at.width, i);
        if (first + i == values->count) NB_TRY(nb_column_append(values, value));
        if (nb_column_at(values, first + i) != value)
            return nb_fail(values->context, NIMBER_STORAGE,
                           "the stored value of heap %zu is %u, but it is known to be %u",
                           first + i, value, nb_column_at(values, first + i));
    }
    archive->saved += at.number == archive->saved;
    return NIMBER_OK;
}

static bool follows_on(const nb_column *values, block at) {
    return at.number <= values->count / NB_BLOCK_HEAPS;
}

static const uint8_t *read_block(const nimber_record *record, uint32_t largest, block *at) {
    int64_t number;
    nimber_token text;
    nimber_bytes value = record->value;
    if (strcmp(record->topic, topic) != 0 || !nb_state_integer(record->key, &number) ||
        number < 0 || !nimber_read(&value, &text) || text.type != NIMBER_STRING)
        return NULL;
    *at = (block){.number = (uint64_t)number, .width = (size_t)text.number / NB_BLOCK_HEAPS};
    if (text.number % NB_BLOCK_HEAPS != 0 || (at->width != 1 && at->width != 2 && at->width != 4))
        return NULL;
    const uint8_t *bytes = (const uint8_t *)text.text;
    for (size_t i = 0; i < NB_BLOCK_HEAPS; i++)
        if (stored_value(bytes, at->width, i) > largest) return NULL;
    return bytes;
}

nimber_status nb_archive_restore(nb_archive *archive, nb_column *values, uint32_t largest,
                                 const nimber_record *record, nimber_call *call) {
    block at;
    const uint8_t *bytes = read_block(record, largest, &at);
    if (!bytes) return nimber_fail(call, NIMBER_STORAGE, "a stored block of values is malformed");
    if (follows_on(values, at)) return merge(archive, values, at, bytes);
    at.offset = archive->waiting_bytes.size;
    nimber_buffer_append(&archive->waiting_bytes, bytes, at.width * NB_BLOCK_HEAPS);
    NB_TRY(archive->waiting_bytes.status);
    nimber_buffer_append(&archive->waiting, &at, sizeof at);
    return archive->waiting.status;
}

static int compare_blocks(const void *left, const void *right) {
    const block *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

nimber_status nb_archive_adopt(nb_archive *archive, nb_column *values) {
    block *blocks = NB_ITEMS(block, archive->waiting);
    size_t count = NB_COUNT(block, archive->waiting);
    if (count == 0) return NIMBER_OK;
    qsort(blocks, count, sizeof *blocks, compare_blocks);
    for (size_t i = 0; i < count && follows_on(values, blocks[i]); i++)
        NB_TRY(merge(archive, values, blocks[i], archive->waiting_bytes.data + blocks[i].offset));
    nb_archive_clear(archive);
    return NIMBER_OK;
}
