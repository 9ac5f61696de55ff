#include "binding/checks/refusals.h"

#include <stdarg.h>

/* The key of such a record is the message, and its value is true. */
#define TOPIC "mistake"

typedef struct refusal {
    unsigned tests;
    nimber_status status;
    char message[NIMBER_MESSAGE_SIZE];
} refusal;

static nimber_status report(nimber_context *context, const refusal *found) {
    return nimber_report(context, found->status, NIMBER_LIMIT_NONE, "%s", found->message);
}

nimber_status nb_refuse(nb_refusals *refusals, unsigned tests, nimber_status status,
                        const char *format, ...) {
    refusal found = {tests, status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found.message, sizeof found.message, format, arguments);
    va_end(arguments);
    refusals->all.status = NIMBER_OK;
    nimber_buffer_append(&refusals->all, &found, sizeof found);
    refusals->is_new = true;
    return report(refusals->all.context, &found);
}

nimber_status nb_repeat_refusal(const nb_refusals *refusals, unsigned tests) {
    for (size_t i = NB_COUNT(refusal, refusals->all); i-- > 0;) {
        const refusal *found = &NB_ITEMS(refusal, refusals->all)[i];
        if ((found->tests & tests) == found->tests) return report(refusals->all.context, found);
    }
    return NIMBER_OK;
}

void nb_save_refusal(const nb_refusals *refusals, const nimber_call *call) {
    size_t count = NB_COUNT(refusal, refusals->all);
    if (count == 0 || !nimber_is_saving(call)) return;
    const char *message = NB_ITEMS(refusal, refusals->all)[count - 1].message;
    const nimber_store *store = nimber_game_store(nimber_call_game(call));
    nimber_buffer key = {.context = refusals->all.context};
    nimber_write_string(&key, message, strlen(message));
    nimber_record record = {TOPIC, nimber_buffer_bytes(&key), {&(uint8_t){NB_TAG_TRUE}, 1}};
    if (nimber_save(call, &record) == NIMBER_OK && store->settle) store->settle(store->data);
    nimber_buffer_free(&key);
}

nimber_status nb_restore_refusal(void *self, const nimber_record *record, nimber_call *call) {
    (void)self;
    nimber_bytes key = record->key;
    nimber_token message;
    if (strcmp(record->topic, TOPIC) != 0 || !nimber_read(&key, &message) ||
        message.type != NIMBER_STRING)
        return NIMBER_OK;
    return nimber_fail(
        call, NIMBER_STORAGE,
        "the book's facts about %s may be false, so mend its rules and give it a new "
        "version. The run that saved them found that %.*s",
        nimber_game_title(nimber_call_game(call)), (int)message.number, message.text);
}
