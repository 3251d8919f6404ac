// SPDX-License-Identifier: GPL-2.0-or-later
/* --hosts, and the two roles that it gives ibtop on each host. */
#include "cli/setup.h"

#include "cli/launch_options.h"
#include "cluster/agent.h"

struct cluster_settings {
    struct cluster_request request;
    const char *agent;
};

#define FIELD(name) offsetof(struct cluster_settings, name)
static const struct option_spec table[] = {
    LAUNCH_OPTION_SPECS,
    {"agent", 0, "ORDER", option_text, FIELD(agent), "what --hosts runs on each host"},
};
const struct option_group cluster_options =
    OPTION_GROUP("Many hosts", table, struct cluster_settings);

bool setup_hosts(struct setup *setup, struct error *error)
{
    const struct cluster_settings *settings =
        invocation_settings(setup->invocation, &cluster_options);
    setup->is_done = settings->agent != NULL;
    return !settings->agent ||
           agent_run(setup->session.loop, settings->agent, &setup->session.status, error);
}
