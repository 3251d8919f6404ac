// SPDX-License-Identifier: GPL-2.0-or-later
/* --hosts, and the two roles that it gives ibtop on each host. */
#include "cli/setup.h"

#include "cli/launch_options.h"
#include "cluster/agent.h"
#include "cluster/hosts_feed.h"
#include "cluster/send_order.h"
#include "output/sender.h"

struct cluster_settings {
    struct cluster_request request;
    const char *agent, *send;
};

#define FIELD(name) offsetof(struct cluster_settings, name)
static const struct option_spec table[] = {
    LAUNCH_OPTION_SPECS,
    {"agent", 0, "ORDER", option_text, FIELD(agent), NULL},
    {"send", 0, "GROUPS", option_text, FIELD(send), NULL},
};
const struct option_group cluster_options =
    OPTION_GROUP("Many hosts", table, struct cluster_settings);

static bool add_sender(struct setup *setup, const char *text, struct error *error)
{
    metric_groups groups = 0, slow_groups = 0;
    if (setup->session.feed)
        return error_usage(error, "--send is for this host's own ports; leave out -f");
    struct output *sender = send_order_parse_groups(text, &groups, &slow_groups, error)
                                ? sender_new(groups, slow_groups, error)
                                : NULL;
    if (!sender)
        return false;
    session_add_output(&setup->session, sender);
    setup->format = FORMAT_NONE;
    setup->wants_screen = false;
    return true;
}

bool setup_hosts(struct setup *setup, struct error *error)
{
    const struct cluster_settings *settings =
        invocation_settings(setup->invocation, &cluster_options);
    if (settings->agent) {
        setup->is_done = true;
        return agent_run(setup->session.loop, settings->agent, &setup->session.status, error);
    }
    if (!cluster_is_requested(&settings->request))
        return !settings->send || add_sender(setup, settings->send, error);
    struct feed *feed = hosts_feed_new(&settings->request, &setup->invocation->root,
                                       &setup->selection, setup->source, error);
    return feed && session_set_feed(&setup->session, feed, error);
}
