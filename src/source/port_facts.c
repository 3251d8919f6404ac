// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/port_facts.h"

#include "base/number.h"
#include "base/text.h"
#include "source/netdev.h"

#include <string.h>

/* On InfiniBand the port's own GUID is the second half of its first GID. */
static void set_guid(const struct sysroot *root, const struct port *port, struct subject *subject)
{
    enum {
        GUID_LENGTH = 19
    }; /* 0002:c903:0000:1000 */
    char text[64] = "", guid[24];
    if (port->layer != LAYER_INFINIBAND ||
        !sysfs_read(root, text, sizeof(text), "%s/gids/0", port->path))
        sysfs_read(root, text, sizeof(text), "%s/node_guid", port->device_path);
    if (strlen(text) < GUID_LENGTH)
        return;
    const char *at = text + strlen(text) - GUID_LENGTH;
    subject_set(
        subject, FACT_GUID,
        text_format(guid, sizeof(guid), "0x%.4s%.4s%.4s%.4s", at, at + 5, at + 10, at + 15));
}

static void set_from_file(const struct sysroot *root, const struct port *port,
                          struct subject *subject, enum fact fact, const char *file)
{
    char text[80];
    sysfs_read(root, text, sizeof(text), "%s/%s", port->device_path, file);
    subject_set(subject, fact, strcmp(text, "-1") ? text : NULL);
}

struct subject *port_describe(const struct sysroot *root, const struct port *port)
{
    struct subject *subject = subject_new(SUBJECT_PORT, port->name);
    struct buffer addresses = {0};
    char number[NUMBER_TEXT_SIZE], link[PCI_LINK_TEXT_SIZE];
    number_format_u64(number, port->number);
    subject_set(subject, FACT_DEVICE, port->device);
    subject_set(subject, FACT_PORT, number);
    subject_set(subject, FACT_DRIVER, port->driver);
    subject_set(subject, FACT_NETDEV, port->netdev);
    subject_set(subject, FACT_PCI, port->pci);
    subject_set(subject, FACT_PCIE, pci_format_link(link, pci_current_link(root, port->pci)));
    set_from_file(root, port, subject, FACT_MODEL, "hca_type");
    set_from_file(root, port, subject, FACT_BOARD, "board_id");
    set_from_file(root, port, subject, FACT_FIRMWARE, "fw_ver");
    set_from_file(root, port, subject, FACT_NUMA, "device/numa_node");
    set_guid(root, port, subject);
    netdev_list_addresses(root, port->netdev, &addresses);
    subject_set(subject, FACT_ADDRESSES, buffer_text(&addresses));
    buffer_free(&addresses);
    return subject;
}

/* Functions of one slot share all of their address before its last colon. */
static bool is_in_other_slot(const char *address, const char *own)
{
    const char *colon = strrchr(own, ':');
    return colon && strncmp(address, own, (size_t)(colon - own) + 1) != 0;
}

/* A virtual function may be on a bus of its own, but has no link. */
static bool has_link(const struct sysroot *root, const char *address)
{
    return pci_link_rate(pci_current_link(root, address)) > 0;
}

void port_find_second_slot(const struct sysroot *root, const struct port *port,
                           char address[PCI_ADDRESS_SIZE])
{
    struct strings devices = {0};
    char card[24], other[sizeof(card)], at[PCI_ADDRESS_SIZE];
    *address = '\0';
    if (has_link(root, port->pci) &&
        sysfs_read(root, card, sizeof(card), "%s/sys_image_guid", port->device_path) &&
        card[strspn(card, "0:")])
        sysfs_list(root, &devices, PORT_CLASS_PATH);
    VECTOR_EACH (device, &devices)
        if (sysfs_read(root, other, sizeof(other), PORT_CLASS_PATH "/%s/sys_image_guid", *device) &&
            strcmp(other, card) == 0 &&
            sysfs_read_link(root, at, sizeof(at), PORT_CLASS_PATH "/%s/device", *device) &&
            is_in_other_slot(at, port->pci) && has_link(root, at))
            text_copy(address, PCI_ADDRESS_SIZE, at);
    strings_free(&devices);
}
