// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/port.h"

#include "base/number.h"
#include "base/text.h"
#include "model/spec.h"
#include "source/netdev.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static enum link_layer read_layer(const struct sysroot *root, const struct port *port)
{
    char text[32];
    if (strcmp(port->driver, "hfi1") == 0)
        return LAYER_OMNI_PATH;
    /* The file is as old as RoCE: without it, a port is InfiniBand. */
    if (!sysfs_read(root, text, sizeof(text), "%s/link_layer", port->path) ||
        !strcasecmp(text, "InfiniBand") || !strcasecmp(text, "IB"))
        return LAYER_INFINIBAND;
    return strcasecmp(text, "Ethernet") == 0 ? LAYER_ETHERNET : LAYER_UNKNOWN;
}

/* dev_port counts from 0; drivers before Linux 4.19 left it at 0 and set dev_id. */
static bool netdev_serves_port(const struct sysroot *root, const struct port *port,
                               const char *name)
{
    uint64_t index = 0;
    if (!sysfs_read_u64(root, &index, "%s/device/net/%s/dev_port", port->device_path, name) ||
        !index)
        sysfs_read_u64(root, &index, "%s/device/net/%s/dev_id", port->device_path, name);
    return index + 1 == port->number &&
           !sysfs_exists(root, "%s/device/net/%s/parent", port->device_path, name);
}

void port_find_netdev(const struct sysroot *root, struct port *port)
{
    struct strings names = {0};
    if (sysfs_read(root, port->netdev, sizeof(port->netdev), "%s/gid_attrs/ndevs/0", port->path) &&
        *port->netdev)
        return;
    sysfs_list(root, &names, "%s/device/net", port->device_path);
    VECTOR_EACH (name, &names)
        if (!*port->netdev && netdev_serves_port(root, port, *name))
            text_copy(port->netdev, sizeof(port->netdev), *name);
    strings_free(&names);
}

static enum port_role find_role(const struct sysroot *root, const struct port *port,
                                size_t port_count)
{
    if (text_starts_with(port->device, "smi"))
        return ROLE_SMI_TWIN;
    if (sysfs_exists(root, "%s/device/physfn", port->device_path))
        return ROLE_VIRTUAL_FUNCTION;
    if (port->layer != LAYER_ETHERNET)
        return ROLE_REAL;
    /* In switchdev mode the first port is the uplink, and each other one stands for a function. */
    const bool extra = text_starts_with(port->driver, "mlx5") && !port->is_first &&
                       (port_count > 2 || !*port->netdev);
    return extra || netdev_is_representor(root, port->netdev) ? ROLE_REPRESENTOR : ROLE_REAL;
}

static void describe_device(const struct sysroot *root, const char *device, struct port *port)
{
    text_copy(port->device, sizeof(port->device), device);
    text_format(port->device_path, sizeof(port->device_path), PORT_CLASS_PATH "/%s", device);
    sysfs_read_link(root, port->driver, sizeof(port->driver), "%s/device/driver",
                    port->device_path);
    sysfs_read_link(root, port->pci, sizeof(port->pci), "%s/device", port->device_path);
    if (!strchr(port->pci, ':') || port->pci[strspn(port->pci, "0123456789abcdef:.")])
        *port->pci = '\0';
}

void ports_list_device(const struct sysroot *root, const char *device, struct ports *ports)
{
    struct strings numbers = {0};
    struct port port = {.is_first = true};
    if (strlen(device) >= DEVICE_NAME_SIZE)
        return;
    describe_device(root, device, &port);
    sysfs_list(root, &numbers, "%s/ports", port.device_path);
    VECTOR_EACH (text, &numbers) {
        uint64_t number = 0;
        if (!number_parse_u64(*text, &number) || number > SPEC_PORT_MAX)
            continue;
        port.number = (uint32_t)number;
        text_make_word(text_format(port.name, sizeof(port.name), "%s:%u", device, port.number));
        text_format(port.path, sizeof(port.path), "%s/ports/%u", port.device_path, port.number);
        port.layer = read_layer(root, &port);
        port_find_netdev(root, &port);
        port.role = find_role(root, &port, numbers.count);
        VECTOR_PUSH(ports, port);
        port.is_first = false;
    }
    strings_free(&numbers);
}

static bool explain_no_ports(const struct sysroot *root, int cause, struct error *error)
{
    if (cause && cause != ENOENT)
        return error_set(
            error, "can't list %s" PORT_CLASS_PATH ": %s; %s", root->path, strerror(cause),
            cause == EACCES ? "run as a user who may read it" : "check the path and 'ulimit -n'");
    if (!sysroot_is_live(root))
        return error_set(error,
                         "no RDMA device under %s" PORT_CLASS_PATH
                         "; --sysroot takes the folder that holds sys/",
                         root->path);
    return error_set(error,
                     "no RDMA device found: %s; load the adapter's driver (such as 'modprobe "
                     "mlx5_ib'), or try 'ibtop --demo'",
                     cause ? "the kernel's RDMA stack isn't loaded"
                           : PORT_CLASS_PATH " lists no port");
}

bool ports_list(const struct sysroot *root, struct ports *ports, struct error *error)
{
    struct strings devices = {0};
    const int cause = sysfs_list(root, &devices, PORT_CLASS_PATH) ? 0 : errno;
    VECTOR_EACH (device, &devices)
        ports_list_device(root, *device, ports);
    strings_free(&devices);
    return ports->count || explain_no_ports(root, cause, error);
}

bool port_manages_nvswitch(const struct sysroot *root, const struct port *port)
{
    static const char mark[] = "SW_MNG";
    char data[1024] = {0};
    return sysfs_read(root, data, sizeof(data), "%s/device/vpd", port->device_path) &&
           memmem(data, sizeof(data), mark, strlen(mark));
}

void port_read_state(const struct sysroot *root, const struct port *port, struct link *link)
{
    char text[32];
    sysfs_read(root, text, sizeof(text), "%s/state", port->path);
    link->state = link_parse_state(text);
    link->layer = port->layer;
}

void port_read_physical(const struct sysroot *root, const struct port *port, struct link *link)
{
    char text[32];
    sysfs_read(root, text, sizeof(text), "%s/phys_state", port->path);
    link->physical = link_parse_physical(text);
}

void port_read_rate(const struct sysroot *root, const struct port *port, struct link *link)
{
    char text[64] = "";
    const uint64_t netdev_rate =
        port->layer == LAYER_ETHERNET ? netdev_read_rate(root, port->netdev) : 0;
    if (!netdev_rate)
        sysfs_read(root, text, sizeof(text), "%s/rate", port->path);
    link->layer = port->layer;
    link_parse_rate(link, text);
    if (netdev_rate)
        link->bits_per_s = netdev_rate;
}

void port_read_lid(const struct sysroot *root, const struct port *port, struct link *link)
{
    enum {
        FIRST_MULTICAST_LID = 0xc000
    };
    uint64_t lid = 0;
    if (port->layer == LAYER_INFINIBAND || port->layer == LAYER_OMNI_PATH)
        sysfs_read_u64(root, &lid, "%s/lid", port->path);
    link->lid = lid < FIRST_MULTICAST_LID ? (uint32_t)lid : 0;
}

struct link port_read_link(const struct sysroot *root, const struct port *port)
{
    struct link link = {0};
    port_read_state(root, port, &link);
    port_read_physical(root, port, &link);
    if (link.state != LINK_DOWN) {
        port_read_rate(root, port, &link);
        port_read_lid(root, port, &link);
    }
    return link;
}
