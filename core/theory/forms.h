/* The misère canonical form of a sum of followers. */
#ifndef NB_FORMS_H
#define NB_FORMS_H

#include "nimber/misere.h"
#include "theory/followers.h"

nimber_status nb_form_of_sum(nimber_forms *forms, nb_query *query, const nb_followers *followers,
                             const nimber_buffer *sum, nimber_form *form);

#endif
