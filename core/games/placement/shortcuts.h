/* Normal play by the search in search_body.h. Each is a function of the rules interface. */
#ifndef NB_PLACEMENT_SHORTCUTS_H
#define NB_PLACEMENT_SHORTCUTS_H

#include "nimber/rules.h"

nimber_status nb_placement_evaluate(void *self, const nimber_question *question, nimber_call *call,
                                    uint64_t *value);
nimber_status nb_placement_moves_to_value(void *self, const nimber_question *question,
                                          nimber_call *call);

#endif
