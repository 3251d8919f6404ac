// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/process_probe.h"

#include "base/clock.h"
#include "base/text.h"
#include "source/nldev.h"
#include "source/process.h"

#include <errno.h>
#include <string.h>

struct process_probe {
    struct probe probe;
    struct sysroot root;
    struct selection selection;
    struct ports ports; /* the selected ones */
    struct map users;
    struct processes processes;
    bool is_listed, has_told;
    int64_t next_ports_ns, next_list_ns;
};

/* The QPs that one thread, or one part of the kernel, has on one port. */
struct holding {
    uint32_t port, thread, qps;
    char kernel_user[32];
};

struct holdings {
    VECTOR_OF(struct holding);
};

static void take_device(void *indexes, const char *name, uint32_t index)
{
    if (map_get(indexes, name))
        return;
    uint32_t *kept = memory_new(1, sizeof(*kept));
    *kept = index;
    map_put(indexes, name, kept);
}

static int compare_holdings(const void *left, const void *right)
{
    const struct holding *a = left, *b = right;
    if (a->port != b->port)
        return a->port < b->port ? -1 : 1;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    return strcmp(a->kernel_user, b->kernel_user);
}

static void take_qp(void *context, const struct nldev_qp *qp)
{
    struct holding holding = {.port = qp->port, .thread = qp->thread, .qps = 1};
    text_copy(holding.kernel_user, sizeof(holding.kernel_user),
              qp->kernel_user ? qp->kernel_user : "");
    VECTOR_PUSH((struct holdings *)context, holding);
}

static void join_holdings(struct holdings *holdings)
{
    size_t kept = 0;
    VECTOR_SORT(holdings, compare_holdings);
    VECTOR_EACH (holding, holdings)
        if (kept && compare_holdings(&holdings->items[kept - 1], holding) == 0)
            holdings->items[kept - 1].qps++;
        else
            holdings->items[kept++] = *holding;
    holdings->count = kept;
}

static void add_holder(struct process_probe *self, const struct port *port,
                       const struct holding *holding, const char *why_nameless)
{
    struct process process = {.qps = holding->qps};
    text_copy(process.port, sizeof(process.port), port->name);
    if (holding->thread) {
        process_describe(&self->root, holding->thread, &self->users, &process);
    } else {
        text_copy(process.user, sizeof(process.user), *holding->kernel_user ? "kernel" : "");
        text_make_safe(text_copy(process.command, sizeof(process.command),
                                 *holding->kernel_user ? holding->kernel_user : why_nameless));
    }
    VECTOR_PUSH(&self->processes, process);
}

/* A QP has no port until it is set up; it is then counted on its device's first. */
static void add_holders(struct process_probe *self, const struct port *port,
                        const struct holdings *holdings)
{
    VECTOR_EACH (holding, holdings)
        if (holding->port == port->number || (!holding->port && port->is_first))
            add_holder(self, port, holding, "(in another PID namespace, or its thread ended)");
}

static int compare_processes(const void *left, const void *right)
{
    const struct process *a = left, *b = right;
    const int order = text_compare(a->port, b->port);
    if (order || a->pid == b->pid)
        return order ? order : strcmp(a->command, b->command);
    return a->pid < b->pid ? -1 : 1;
}

/* The kernel names the thread that made a QP, and a process can have many. */
static void join_threads(struct processes *processes)
{
    size_t kept = 0;
    VECTOR_SORT(processes, compare_processes);
    VECTOR_EACH (process, processes)
        if (kept && compare_processes(&processes->items[kept - 1], process) == 0)
            processes->items[kept - 1].qps += process->qps;
        else
            processes->items[kept++] = *process;
    processes->count = kept;
}

static void list_holders(struct process_probe *self, const struct map *indexes)
{
    struct holdings holdings = {0};
    bool known = false;
    self->processes.count = 0;
    VECTOR_EACH (port, &self->ports) {
        if (port == self->ports.items || strcmp(port->device, port[-1].device) != 0) {
            const uint32_t *index = map_get(indexes, port->device);
            holdings.count = 0;
            known = index && nldev_list_qps(*index, take_qp, &holdings);
            join_holdings(&holdings);
        }
        if (known)
            add_holders(self, port, &holdings);
        else
            add_holder(self, port, &(struct holding){0}, "(the kernel can't list its QPs)");
    }
    join_threads(&self->processes);
    VECTOR_FREE(&holdings);
}

static void select_ports(struct process_probe *self)
{
    struct strings warnings = {0};
    struct error error;
    self->ports.count = 0;
    selection_resolve(&self->selection, &self->root, &self->ports, &warnings, &error);
    strings_free(&warnings);
}

static void tell_why_not(struct process_probe *self, int cause, struct sample *sample)
{
    struct error error;
    if (!sysroot_is_live(&self->root))
        error_set(&error, "processes are unknown: a tree for --sysroot doesn't hold them");
    else if (cause == ENOSYS)
        error_needs_library(&error, "listing processes", "libmnl");
    else
        error_set(&error, "processes are unknown: RDMA netlink fails (%s); try 'rdma resource'",
                  strerror(cause));
    if (!self->has_told)
        sample_add_note(sample, "%s", error.text);
    self->has_told = true;
}

static void look(struct process_probe *self, int64_t now_ns, struct sample *sample)
{
    struct map indexes = {0};
    self->is_listed = sysroot_is_live(&self->root) && nldev_list_devices(take_device, &indexes);
    if (self->is_listed) {
        if (now_ns >= self->next_ports_ns) {
            select_ports(self);
            self->next_ports_ns = now_ns + 2 * NS_PER_S;
        }
        list_holders(self, &indexes);
    } else {
        tell_why_not(self, errno, sample);
    }
    map_free(&indexes, free);
}

static void read_processes(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    enum {
        REST_FACTOR = 20
    };
    struct process_probe *self = CONTAINER_OF(probe, struct process_probe, probe);
    /* Each QP costs a firmware command, so a long list is left alone for a while. */
    if (tick->due_ns >= self->next_list_ns) {
        const int64_t start_ns = clock_now_ns(), longest_ns = 10 * NS_PER_S;
        look(self, tick->due_ns, sample);
        const int64_t rest_ns = REST_FACTOR * (clock_now_ns() - start_ns);
        self->next_list_ns = tick->due_ns + (rest_ns < longest_ns ? rest_ns : longest_ns);
    }
    sample->has_processes = self->is_listed;
    if (self->is_listed)
        VECTOR_EACH (process, &self->processes)
            VECTOR_PUSH(&sample->processes, *process);
}

static void close_probe(struct probe *probe)
{
    struct process_probe *self = CONTAINER_OF(probe, struct process_probe, probe);
    spec_free(&self->selection.spec);
    VECTOR_FREE(&self->ports);
    VECTOR_FREE(&self->processes);
    map_free(&self->users, free);
    free(self);
}

struct probe *process_probe_new(const struct sysroot *root, struct selection *selection,
                                bool are_shown)
{
    static const struct probe_ops ops = {.read = read_processes, .close = close_probe};
    struct process_probe *self = memory_new(1, sizeof(*self));
    *self = (struct process_probe){.probe = {.ops = &ops, .groups = GROUP_BIT(GROUP_PROCESSES)},
                                   .root = *root,
                                   .selection = *selection,
                                   .has_told = !are_shown};
    selection->spec = (struct spec){0};
    return &self->probe;
}
