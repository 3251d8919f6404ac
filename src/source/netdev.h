// SPDX-License-Identifier: GPL-2.0-or-later
/* The network interface behind an RDMA port. An empty name is no interface. */
#ifndef IBTOP_SOURCE_NETDEV_H
#define IBTOP_SOURCE_NETDEV_H

#include "base/buffer.h"
#include "source/sysfs.h"

/* The name of the bond that `name` is, or is a member of. */
bool netdev_find_bond(const struct sysroot *root, const char *name, char *bond, size_t size);
/* Bits a second, or 0. For a bond, or a member that stands for one: of the members in use. */
uint64_t netdev_read_rate(const struct sysroot *root, const char *name);
bool netdev_is_representor(const struct sysroot *root, const char *name);
/* Adds its IP addresses, or its bond's, between commas. A tree has them if it was captured. */
void netdev_list_addresses(const struct sysroot *root, const char *name, struct buffer *out);

#endif
