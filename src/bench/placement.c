// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/placement.h"

#include "base/lines.h"
#include "base/number.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

/* From a list such as "0-15,32-47". */
static void read_node_cpus(const struct sysroot *root, int node, cpu_set_t *cpus)
{
    char list[4096];
    uint64_t first = 0;
    CPU_ZERO(cpus);
    sysfs_read(root, list, sizeof(list), "/sys/devices/system/node/node%d/cpulist", node);
    for (const char *at = list; number_scan_u64(&at, &first); at += *at == ',') {
        uint64_t last = first;
        if (*at == '-' && (at++, !number_scan_u64(&at, &last)))
            return;
        for (; first <= last && first < CPU_SETSIZE; first++)
            CPU_SET(first, cpus);
    }
}

/* The child inherits this thread's CPUs, and its memory then comes from their node. */
bool placement_start(const struct sysroot *root, int numa_node, struct child *child,
                     const struct child_setup *setup, struct error *error)
{
    cpu_set_t own, near;
    if (numa_node < 0 || sched_getaffinity(0, sizeof(own), &own) < 0)
        return child_start(child, setup, error);
    read_node_cpus(root, numa_node, &near);
    sched_setaffinity(0, sizeof(near), &near);
    const bool started = child_start(child, setup, error);
    const int cause = errno;
    sched_setaffinity(0, sizeof(own), &own);
    errno = cause;
    return started;
}

static bool table_has_listener(const char *path, uint16_t port)
{
    struct lines lines = {.fd = open(path, O_RDONLY | O_CLOEXEC)};
    char local[16];
    bool found = false;
    text_format(local, sizeof(local), ":%04X ", port);
    for (const char *line = NULL; lines.fd >= 0 && !found && (line = lines_next(&lines));)
        found = strstr(line, local) && strstr(line, ":0000 0A ");
    close(lines.fd);
    lines_free(&lines);
    return found;
}

bool placement_is_listening(uint16_t port)
{
    return table_has_listener("/proc/net/tcp", port) || table_has_listener("/proc/net/tcp6", port);
}

uint16_t placement_find_port(uint32_t first)
{
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;
    uint32_t port = first;
    /* As the tools do, so that the last round's connections don't push the ports up. */
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    for (; port <= UINT16_MAX; port++) {
        const struct sockaddr_in name = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
        if (!placement_is_listening((uint16_t)port) &&
            bind(fd, (const struct sockaddr *)&name, sizeof(name)) == 0)
            break;
    }
    close(fd);
    return port <= UINT16_MAX ? (uint16_t)port : 0;
}
