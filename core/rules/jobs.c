/* A host's own code, run with a call as a rule would be. */
#include "rules/call.h"

nimber_status nimber_run_job(nimber_context *context, nimber_game *game, nimber_job job,
                             void *data) {
    nb_query query;
    nb_query_begin(&query, context, NULL);
    nimber_status status =
        job(data, &(nimber_call){.query = &query, .context = context, .game = game});
    nb_query_end(&query);
    return status;
}

typedef struct aside {
    nimber_call call;
    nimber_receiver receive;
    void *data;
} aside;

static bool receive_aside(nimber_call *call, const nimber_option *option) {
    const aside *self = (aside *)call;
    return self->receive(self->data, option);
}

nimber_status nimber_run_aside(const nimber_call *call, nimber_job job, nimber_receiver receive,
                               void *data) {
    aside self = {nb_call_of(call->game, call->query), receive, data};
    self.call.receive = receive_aside;
    self.call.relays = true;
    self.call.wants_labels = call->wants_labels;
    return job(data, &self.call);
}
