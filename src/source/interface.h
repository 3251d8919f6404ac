// SPDX-License-Identifier: GPL-2.0-or-later
/* This host's network interfaces, with their addresses and the RDMA port behind each. */
#ifndef IBTOP_SOURCE_INTERFACE_H
#define IBTOP_SOURCE_INTERFACE_H

#include "source/address.h"
#include "source/port.h"

struct interface_address {
    struct address address;
    int prefix_bits;
};

struct interface {
    char name[IF_NAMESIZE];
    unsigned index;
    bool is_up, has_carrier;
    bool is_rail; /* by its RDMA device or its name, or because the user said so */
    VECTOR(struct interface_address) addresses;
    bool has_port;
    struct port port;
};

struct interfaces {
    VECTOR_OF(struct interface);
};

/* Lists all in natural order, and marks the likely rails. */
bool interfaces_list(const struct sysroot *root, struct interfaces *interfaces,
                     struct error *error);
/* Makes those in a list like "ib0,mlx5_1" the only rails, and puts them first, in its order. */
bool interfaces_choose(struct interfaces *interfaces, const char *list, struct error *error);
/* The one that has this address, or NULL. */
const struct interface *interfaces_find_owner(const struct interfaces *interfaces,
                                              const struct address *address);
/* Its address that is nearest to `target`; none if it has none of that family. */
struct address interface_pick_address(const struct interface *interface,
                                      const struct address *target);
void interfaces_free(struct interfaces *interfaces);

#endif
