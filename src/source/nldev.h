// SPDX-License-Identifier: GPL-2.0-or-later
/* The RDMA stack's own netlink family, open to any user. On failure errno is the cause. */
#ifndef IBTOP_SOURCE_NLDEV_H
#define IBTOP_SOURCE_NLDEV_H

#include <stdbool.h>
#include <stdint.h>

struct nldev_qp {
    uint32_t port;           /* 0 while it has none yet */
    uint32_t thread;         /* that made it; 0 if that has ended, or is in another PID namespace */
    const char *kernel_user; /* the module, for the kernel's own; else NULL */
};

typedef void nldev_device_taker(void *context, const char *name, uint32_t index);
typedef void nldev_counter_taker(void *context, const char *name, uint64_t value);
typedef void nldev_qp_taker(void *context, const struct nldev_qp *qp);

/* In a build without libmnl these fail with ENOSYS. */
bool nldev_list_devices(nldev_device_taker *take, void *context);
/* All of a port's hw_counters, by one query to the device, and past sysfs's cache. */
bool nldev_read_counters(uint32_t index, uint32_t port, nldev_counter_taker *take, void *context);
/* It costs a device query for each QP. Where one fails, an unused device still counts as listed. */
bool nldev_list_qps(uint32_t index, nldev_qp_taker *take, void *context);

/* The replies' parsers; only in builds with libmnl. */
struct nlmsghdr;
void nldev_parse_counters(const struct nlmsghdr *reply, nldev_counter_taker *take, void *context);
void nldev_parse_qps(const struct nlmsghdr *reply, nldev_qp_taker *take, void *context);

#endif
