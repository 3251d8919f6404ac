// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/placement.h"

#include "source/address.h"
#include "source/cpu_list.h"

#include <errno.h>
#include <unistd.h>

/* The child inherits this thread's CPUs, and its memory then comes from their node. */
bool placement_start(const struct sysroot *root, int numa_node, struct child *child,
                     const struct child_setup *setup, struct error *error)
{
    cpu_set_t own;
    char list[4096];
    if (numa_node < 0 || sched_getaffinity(0, sizeof(own), &own) < 0)
        return child_start(child, setup, error);
    sysfs_read(root, list, sizeof(list), "/sys/devices/system/node/node%d/cpulist", numa_node);
    const cpu_set_t near = cpu_list_parse(list);
    sched_setaffinity(0, sizeof(near), &near);
    const bool started = child_start(child, setup, error);
    const int cause = errno;
    sched_setaffinity(0, sizeof(own), &own);
    errno = cause;
    return started;
}

/* The tools set SO_REUSEADDR too, so only a listener conflicts, and this can't get in their way. */
static bool is_taken(const struct address *any, uint16_t port)
{
    const int fd = socket(any->family, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;
    struct sockaddr_in6 name;
    const socklen_t length = address_to_socket(any, 0, &name);
    name.sin6_port = htons(port); /* at the same place in both families */
    if (fd < 0)
        return false;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    const bool taken = bind(fd, (const struct sockaddr *)&name, length) < 0;
    close(fd);
    return taken;
}

bool placement_is_listening(uint16_t port)
{
    return is_taken(&(struct address){.family = AF_INET}, port) ||
           is_taken(&(struct address){.family = AF_INET6}, port);
}

uint16_t placement_find_port(uint32_t first)
{
    while (first <= UINT16_MAX && placement_is_listening((uint16_t)first))
        first++;
    return first <= UINT16_MAX ? (uint16_t)first : 0;
}
