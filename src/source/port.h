// SPDX-License-Identifier: GPL-2.0-or-later
/* This host's RDMA ports as sysfs lists them. Nothing here but port_read_* queries a device. */
#ifndef IBTOP_SOURCE_PORT_H
#define IBTOP_SOURCE_PORT_H

#include "base/error.h"
#include "model/link.h"
#include "source/sysfs.h"

#include <net/if.h>

#define PORT_CLASS_PATH "/sys/class/infiniband"

enum {
    DEVICE_NAME_SIZE = 64,
    PORT_NAME_SIZE = DEVICE_NAME_SIZE + 8,
    PORT_PATH_SIZE = 128
};

enum port_role {
    ROLE_REAL,
    ROLE_VIRTUAL_FUNCTION, /* of an adapter in this host; inside a guest it is ROLE_REAL */
    ROLE_REPRESENTOR,
    ROLE_SMI_TWIN,
};

struct port {
    char name[PORT_NAME_SIZE]; /* mlx5_0:1 */
    char device[DEVICE_NAME_SIZE];
    uint32_t number;
    bool is_first; /* of its device */
    enum port_role role;
    enum link_layer layer;
    char driver[32];
    char pci[32];             /* 0000:3b:00.0, or "" */
    char netdev[IF_NAMESIZE]; /* or "" */
    char device_path[PORT_PATH_SIZE], path[PORT_PATH_SIZE];
};

struct ports {
    VECTOR_OF(struct port);
};

/* Adds every port, in natural order. It is an error, with its likely cause, if there is none. */
bool ports_list(const struct sysroot *root, struct ports *ports, struct error *error);
void ports_list_device(const struct sysroot *root, const char *device, struct ports *ports);
/* Looks again for the port's network interface, which can come later or be renamed. */
void port_find_netdev(const struct sysroot *root, struct port *port);
/* Whether this is a function that manages NVSwitch, and fails each counter read. Needs root. */
bool port_manages_nvswitch(const struct sysroot *root, const struct port *port);

/* Each of these costs one port query, and sets its part of `link`. */
void port_read_state(const struct sysroot *root, const struct port *port, struct link *link);
void port_read_physical(const struct sysroot *root, const struct port *port, struct link *link);
void port_read_rate(const struct sysroot *root, const struct port *port, struct link *link);
void port_read_lid(const struct sysroot *root, const struct port *port, struct link *link);
/* All of them. */
struct link port_read_link(const struct sysroot *root, const struct port *port);

#endif
