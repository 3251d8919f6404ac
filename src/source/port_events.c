// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/port_events.h"

#include "base/text.h"

#include <fcntl.h>
#include <infiniband/verbs.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Each context takes descriptors, memory and a share of the adapter. */
enum {
    MOST_CONTEXTS = 16
};
static atomic_int open_contexts;

/* libibverbs prints warnings of its own without its folder of providers or enough locked memory. */
static bool library_is_quiet(void)
{
    enum {
        WARNED_BYTES = 32768
    };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    return access("/etc/libibverbs.d", R_OK) == 0 &&
           (geteuid() == 0 || limit.rlim_cur > WARNED_BYTES);
}

bool port_events_are_safe(const struct sysroot *root, const struct port *port)
{
    return sysroot_is_live(root) && port->layer == LAYER_INFINIBAND &&
           (text_starts_with(port->driver, "mlx5") || text_starts_with(port->driver, "mlx4"));
}

static struct ibv_context *open_device(const char *name)
{
    struct ibv_context *context = NULL;
    struct ibv_device **devices = library_is_quiet() ? ibv_get_device_list(NULL) : NULL;
    for (size_t i = 0; devices && devices[i] && !context; i++)
        if (strcmp(ibv_get_device_name(devices[i]), name) == 0)
            context = ibv_open_device(devices[i]);
    if (devices)
        ibv_free_device_list(devices);
    return context;
}

bool port_events_open(struct port_events *events, const struct port *port)
{
    events->port = port->number;
    events->context =
        atomic_fetch_add(&open_contexts, 1) < MOST_CONTEXTS ? open_device(port->device) : NULL;
    if (!events->context)
        atomic_fetch_sub(&open_contexts, 1);
    else if (fcntl(events->context->async_fd, F_SETFL, O_NONBLOCK) < 0)
        port_events_close(events);
    return events->context != NULL;
}

static bool is_about_link(enum ibv_event_type type)
{
    return type == IBV_EVENT_PORT_ACTIVE || type == IBV_EVENT_PORT_ERR ||
           type == IBV_EVENT_LID_CHANGE || type == IBV_EVENT_CLIENT_REREGISTER;
}

bool port_events_take(struct port_events *events)
{
    struct ibv_async_event event;
    bool changed = false;
    while (events->context && ibv_get_async_event(events->context, &event) == 0) {
        const bool fatal = event.event_type == IBV_EVENT_DEVICE_FATAL;
        changed |= fatal || (is_about_link(event.event_type) &&
                             (uint32_t)event.element.port_num == events->port);
        ibv_ack_async_event(&event);
        if (fatal)
            port_events_close(events);
    }
    return changed;
}

void port_events_close(struct port_events *events)
{
    if (!events->context)
        return;
    ibv_close_device(events->context);
    atomic_fetch_sub(&open_contexts, 1);
    events->context = NULL;
}
