/* The memo's facts as records of a store, and back. Records name states, not keys or ids.

   A record's topic is [sum ][misere ] and then the topic of one of the kinds of value. */
#ifndef NB_TOPICS_H
#define NB_TOPICS_H

#include "solve/observer.h"
#include "store/store_state.h"

#define NB_SPOT_CHECK_TOPIC "probe"

/* Fails for a key that holds an object, whose class would mean something else later. */
nimber_status nb_require_plain(const nimber_game *game, nimber_bytes key);

/* Leaves the store's reason as the context's message, if `status` is a failure. */
nimber_status nb_store_failure(const nimber_game *game, nimber_status status);

/* Saves a record with this key and value, unless writing either of them failed. */
nimber_status nb_save_record(const nimber_game *game, const char *topic, const nimber_buffer *key,
                             const nimber_buffer *value);

/* Appends the key's state. False, with no failure in `state`, if none leads back to the key. */
bool nb_storable_state(const nimber_game *game, nimber_bytes key, nimber_buffer *state);

/* This skips what no record can say, such as a fact about a sum of several games. */
nimber_status nb_save_fact(const nb_finding *finding);
nimber_status nb_save_run(const nimber_game *game, const nb_run *run);

bool nb_is_engine_topic(const char *topic);

/* Puts a record on one of the engine's topics into the memo. */
nimber_status nb_restore_record(nimber_game *game, const nimber_record *record);

#endif
