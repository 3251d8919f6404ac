// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/port_reader.h"

#include <string.h>

void port_reader_init(struct port_reader *reader, const struct sysroot *root,
                      const struct port *port, enum source_choice choice)
{
    *reader = (struct port_reader){
        .root = *root, .port = *port, .choice = choice, .agent.channel.fd = -1};
}

static bool link_takes_mads(const struct port_reader *reader)
{
    return reader->link.link.state == LINK_UP && reader->link.link.lid;
}

static bool open_agent(struct port_reader *reader, int64_t now_ns)
{
    struct traffic *failure = &reader->agent_failure;
    if (reader->choice == SOURCE_SYSFS || !sysroot_is_live(&reader->root))
        return false;
    if (reader->port.layer != LAYER_INFINIBAND) {
        traffic_set_unknown(failure, VALUE_MISSING,
                            "only InfiniBand ports take MADs; leave out --source mad");
        return false;
    }
    if (!link_takes_mads(reader)) {
        traffic_set_unknown(failure, VALUE_UNREADABLE,
                            "a port takes MADs only while it is up; leave out --source mad");
        reader->agent_backoff = (struct backoff){0};
        return false;
    }
    if (!backoff_is_due(&reader->agent_backoff, now_ns))
        return false;
    if (port_agent_open(&reader->agent, &reader->port, reader->link.link.lid, failure)) {
        if (reader->choice == SOURCE_MAD || (reader->agent.abilities.wide_traffic &&
                                             descriptor_is_affordable(reader->agent.channel.fd)))
            return true;
        port_agent_close(&reader->agent);
        traffic_set_unknown(failure, VALUE_MISSING, NULL);
    }
    const bool may_pass =
        failure->data[0].status == VALUE_UNREADABLE || reader->choice == SOURCE_MAD;
    backoff_fail(&reader->agent_backoff, now_ns, (may_pass ? 1 : 60) * NS_PER_S);
    return false;
}

static void open_files(struct port_reader *reader)
{
    if (!reader->has_files && reader->choice != SOURCE_MAD)
        traffic_sysfs_open(&reader->files, &reader->root, &reader->port);
    reader->has_files = reader->choice != SOURCE_MAD;
}

static void close_files(struct port_reader *reader)
{
    traffic_sysfs_close(&reader->files);
    reader->has_files = false;
}

/* Another driver, or another link layer, may have come back under the same name. */
static bool find_port_again(struct port_reader *reader)
{
    struct ports ports = {0};
    bool found = false;
    ports_list_device(&reader->root, reader->port.device, &ports);
    VECTOR_EACH (port, &ports)
        if (port->number == reader->port.number) {
            reader->port = *port;
            found = true;
        }
    VECTOR_FREE(&ports);
    return found;
}

bool port_reader_open(struct port_reader *reader, int64_t now_ns)
{
    if (reader->epoch++ && !find_port_again(reader))
        return false;
    reader->agent_backoff = (struct backoff){0};
    link_poll_open(&reader->link, &reader->root, &reader->port, now_ns);
    if (!open_agent(reader, now_ns))
        open_files(reader);
    reader->is_open = true;
    return true;
}

void port_reader_close(struct port_reader *reader)
{
    port_agent_close(&reader->agent);
    close_files(reader);
    link_poll_close(&reader->link);
    reader->link.link = (struct link){.state = LINK_GONE, .layer = reader->port.layer};
    reader->is_open = false;
}

bool port_reader_ask(struct port_reader *reader)
{
    if (!port_agent_is_open(&reader->agent))
        return false;
    port_agent_ask_traffic(&reader->agent);
    return true;
}

static void leave_agent(struct port_reader *reader, const char *cause)
{
    port_agent_close(&reader->agent);
    open_files(reader);
    reader->move_cause = cause;
    reader->epoch++;
}

static void read_by_mad(struct port_reader *reader, int64_t now_ns, struct traffic *traffic)
{
    enum {
        PROMPT_MS = 40
    };
    const bool is_prompt = reader->usual_ns < PROMPT_MS * NS_PER_MS / 2;
    if (port_agent_read_traffic(&reader->agent, is_prompt ? PROMPT_MS : PORT_AGENT_TIMEOUT_MS,
                                traffic))
        return;
    /* No answer will come from a link that has just gone down, so don't wait for one. */
    link_poll_update(&reader->link, &reader->root, &reader->port, now_ns, HINT_SUSPECT);
    if (link_takes_mads(reader))
        port_agent_read_traffic(&reader->agent, PORT_AGENT_TIMEOUT_MS, traffic);
}

static void read_source(struct port_reader *reader, int64_t now_ns, struct traffic *traffic)
{
    if (port_agent_is_open(&reader->agent)) {
        read_by_mad(reader, now_ns, traffic);
        if (traffic_is_known(traffic))
            reader->agent_backoff = (struct backoff){0};
        if (traffic_is_known(traffic) || traffic->device_lost)
            return;
        reader->agent_failure = *traffic;
        backoff_fail(&reader->agent_backoff, now_ns,
                     (reader->choice == SOURCE_MAD ? 0 : 10) * NS_PER_S);
        leave_agent(reader, link_takes_mads(reader)
                                ? "its MADs went unanswered, so it is read from sysfs now"
                                : "its link went down, so it is read from sysfs now");
    }
    if (reader->has_files) {
        traffic_sysfs_read(&reader->files, &reader->root, &reader->port, traffic);
        return;
    }
    *traffic = reader->agent_failure;
    traffic->before_ns = traffic->after_ns = clock_now_ns();
    traffic->device_lost = !sysfs_exists(&reader->root, "%s", reader->port.path);
}

void port_reader_read(struct port_reader *reader, int64_t now_ns, struct traffic *traffic)
{
    if (reader->is_open) {
        read_source(reader, now_ns, traffic);
        reader->usual_ns += (traffic->after_ns - traffic->before_ns - reader->usual_ns) /
                            (reader->usual_ns ? 2 : 1);
        if (!traffic->device_lost)
            return;
        port_reader_close(reader);
    }
    if (port_reader_open(reader, now_ns)) {
        reader->move_cause = reader->epoch > 1 ? "its device went away and came back" : NULL;
        read_source(reader, now_ns, traffic);
        if (!traffic->device_lost)
            return;
        port_reader_close(reader);
    }
    *traffic = (struct traffic){.before_ns = clock_now_ns()};
    traffic->after_ns = traffic->before_ns;
    traffic_set_unknown(traffic, VALUE_GONE, NULL);
}

bool port_reader_revise(struct port_reader *reader, int64_t now_ns)
{
    if (!reader->is_open)
        return false;
    if (port_agent_is_open(&reader->agent)) {
        if (link_takes_mads(reader) && reader->agent.lid == reader->link.link.lid)
            return false;
        leave_agent(reader, "its link went down, or its LID changed");
        return true;
    }
    if (!open_agent(reader, now_ns))
        return false;
    close_files(reader);
    reader->move_cause = NULL;
    reader->epoch++;
    return true;
}

const char *port_reader_source(const struct port_reader *reader)
{
    if (port_agent_is_open(&reader->agent))
        return "mad";
    return reader->files.family ? "sysfs" : "none";
}
