/* The misère canonical form of a position. */
#include "queries/solver.h"
#include "theory/forms.h"

typedef struct request {
    nimber_forms *forms;
    nimber_form *form;
} request;

static nimber_status form_job(nb_solver *solver, void *data) {
    const request *r = data;
    for (size_t i = 0; i < solver->members.count; i++)
        NB_TRY(nimber_require_values(solver->members.games[i], "misere theory"));
    NB_TRY(nb_audit(solver, NIMBER_BY_FORM));
    nb_followers followers = nb_followers_new(solver->context);
    nb_sums sums = nb_sums_new(&solver->query, &solver->members);
    nimber_status status =
        nb_followers_add(&followers, &sums, nb_buffer_bytes(&solver->list), &solver->scratch);
    nb_sums_free(&sums);
    if (status == NIMBER_OK)
        status = nb_form_of_sum(r->forms, &solver->query, &followers, &solver->scratch, r->form);
    nb_followers_free(&followers);
    return status;
}

nimber_status nimber_misere_form(nimber_forms *forms, const nimber_position *position,
                                 const nimber_limits *limits, nimber_form *form) {
    NB_REQUIRE(nb_position_context(position), forms);
    NB_REQUIRE(nb_position_context(position), form);
    return nb_solve(position, limits, form_job, &(request){forms, form});
}
