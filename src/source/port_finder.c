// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/port_finder.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/map.h"
#include "source/counter_file.h"

#include <string.h>

struct port_finder {
    struct probe probe;
    struct sysroot root;
    struct selection selection;
    enum source_choice choice;
    struct map watched;
    struct buffer devices;      /* their names at the last look */
    struct counter_file events; /* counts the kernel's announcements, of any device */
    uint64_t listed_events;     /* that count when the devices were last listed, or 0 */
    int64_t next_ns, settled_ns;
};

static void add_new_ports(struct port_finder *self, const struct tick *tick)
{
    struct ports ports = {0};
    struct error error;
    enum port_standing standing = STANDING_NAMED;
    if (!ports_list(&self->root, &ports, &error) && tick->is_baseline)
        tick->host->fail(tick->host, &error);
    VECTOR_EACH (port, &ports) {
        if (map_get(&self->watched, port->name) ||
            !selection_takes(&self->selection, &ports, port, &standing))
            continue;
        if (self->watched.count == WATCHED_PORT_MAX) {
            error_set(&error, "more than %d ports are selected; name fewer", WATCHED_PORT_MAX);
            tick->host->fail(tick->host, &error);
            break;
        }
        map_put(&self->watched, port->name, self);
        tick->host->add(tick->host, port_probe_new(&self->root, port, self->choice, standing));
    }
    VECTOR_FREE(&ports);
}

/* The kernel announces each device that it adds or renames, so without news there is no listing. */
static bool devices_changed(struct port_finder *self, int64_t now_ns)
{
    uint64_t events = 0;
    counter_file_read(&self->events, &self->root, now_ns, &events);
    if (events && events == self->listed_events)
        return false;
    struct strings names = {0};
    struct buffer devices = {0};
    self->listed_events = sysfs_list(&self->root, &names, PORT_CLASS_PATH) ? events : 0;
    VECTOR_EACH (name, &names)
        buffer_join(&devices, "/", *name);
    strings_free(&names);
    const bool changed = strcmp(buffer_text(&devices), buffer_text(&self->devices)) != 0;
    buffer_free(&self->devices);
    self->devices = devices;
    return changed;
}

static void look(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    (void)sample;
    struct port_finder *self = CONTAINER_OF(probe, struct port_finder, probe);
    if (tick->due_ns < self->next_ns)
        return;
    self->next_ns = tick->due_ns + 2 * NS_PER_S;
    const bool changed = devices_changed(self, tick->due_ns);
    /* A device's ports and network interface appear a little after it. */
    if (changed && !tick->is_baseline)
        self->settled_ns = tick->due_ns + 10 * NS_PER_S;
    if (changed || self->settled_ns || tick->is_baseline)
        add_new_ports(self, tick);
    if (tick->due_ns >= self->settled_ns)
        self->settled_ns = 0;
}

static void close_finder(struct probe *probe)
{
    struct port_finder *self = CONTAINER_OF(probe, struct port_finder, probe);
    spec_free(&self->selection.spec);
    map_free(&self->watched, NULL);
    buffer_free(&self->devices);
    counter_file_free(&self->events);
    free(self);
}

struct probe *port_finder_new(const struct sysroot *root, struct selection *selection,
                              enum source_choice choice)
{
    static const struct probe_ops ops = {.read = look, .close = close_finder};
    struct port_finder *self = memory_new(1, sizeof(*self));
    *self = (struct port_finder){
        .probe = {.ops = &ops, .groups = GROUP_BIT(GROUP_TRAFFIC), .is_vital = true},
        .root = *root,
        .selection = *selection,
        .choice = choice};
    counter_file_init(&self->events, "/sys/kernel", sysroot_is_live(root) ? "uevent_seqnum" : NULL);
    selection->spec = (struct spec){0};
    return &self->probe;
}
