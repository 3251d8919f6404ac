// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/pci.h"

#include "base/number.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_LANES = 32 /* a device that doesn't answer shows 63 or 255 */
};

#define DEVICE PCI_DEVICES_PATH "/%s"

/* By generation: GT/s, and the share of it that line coding leaves. */
static const struct {
    double gigatransfers, coding;
} generations[] = {{0, 0},           {2.5, 8.0 / 10},   {5, 8.0 / 10},
                   {8, 128.0 / 130}, {16, 128.0 / 130}, {32, 128.0 / 130},
                   {64, 1},          {128, 1}};

static uint32_t read_number(const struct sysroot *root, const char *address, const char *file)
{
    uint64_t value = 0;
    return sysfs_read_u64(root, &value, DEVICE "/%s", address, file) && value <= UINT32_MAX
               ? (uint32_t)value
               : 0;
}

static bool is_address(const char *text)
{
    return strchr(text, ':') && strchr(text, '.') && !text[strspn(text, "0123456789abcdef:.")];
}

/* Such as /sys/devices/pci0000:3a/0000:3a:00.0/0000:3b:00.0. */
static void find_place(const struct sysroot *root, struct pci_device *device)
{
    char path[PATH_MAX], *rest = NULL;
    sysfs_resolve(root, path, sizeof(path), DEVICE, device->address);
    for (const char *part = strtok_r(path, "/", &rest); part && strcmp(part, device->address) != 0;
         part = strtok_r(NULL, "/", &rest))
        if (text_starts_with(part, "pci") && strchr(part, ':') && !*device->host_bridge)
            text_copy(device->host_bridge, sizeof(device->host_bridge), part);
        else if (is_address(part) && device->bridge_count < PCI_DEPTH_MAX)
            text_copy(device->bridges[device->bridge_count++], PCI_ADDRESS_SIZE, part);
}

bool pci_describe(const struct sysroot *root, const char *address, struct pci_device *device)
{
    uint64_t node = 0;
    *device = (struct pci_device){.numa_node = -1};
    text_copy(device->address, sizeof(device->address), address);
    if (!*address || !sysfs_exists(root, DEVICE, address))
        return false;
    device->class_code = read_number(root, address, "class");
    device->vendor = read_number(root, address, "vendor");
    device->device = read_number(root, address, "device");
    if (sysfs_read_u64(root, &node, DEVICE "/numa_node", address) && node <= INT_MAX)
        device->numa_node = (int)node;
    device->is_virtual_function = sysfs_exists(root, DEVICE "/physfn", address);
    sysfs_read_link(root, device->driver, sizeof(device->driver), DEVICE "/driver", address);
    find_place(root, device);
    return true;
}

/* Addresses are hexadecimal, which the natural order would get wrong. */
static int compare_addresses(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    return strlen(a) != strlen(b) ? (strlen(a) < strlen(b) ? -1 : 1) : strcmp(a, b);
}

void pci_list_devices(const struct sysroot *root, bool (*wanted)(uint32_t class_code),
                      struct pci_devices *devices)
{
    struct strings addresses = {0};
    struct pci_device device;
    sysfs_list(root, &addresses, PCI_DEVICES_PATH);
    VECTOR_SORT(&addresses, compare_addresses);
    VECTOR_EACH (address, &addresses)
        if (wanted(read_number(root, *address, "class")) && pci_describe(root, *address, &device))
            VECTOR_PUSH(devices, device);
    strings_free(&addresses);
}

bool pci_is_lost(const struct sysroot *root, const char *address)
{
    char vendor[3];
    sysfs_read(root, vendor, sizeof(vendor), DEVICE "/config", address);
    return strcmp(vendor, "\xff\xff") == 0 || !sysfs_exists(root, DEVICE, address);
}

uint32_t pci_parse_generation(const char *text)
{
    double gigatransfers = 0;
    if (number_scan_decimal(&text, &gigatransfers))
        for (uint32_t generation = 1; generation < LENGTH(generations); generation++)
            if (generations[generation].gigatransfers == gigatransfers)
                return generation;
    return 0;
}

static struct pci_link read_link(const struct sysroot *root, const char *address, const char *which)
{
    char speed[32];
    uint64_t lanes = 0;
    if (!*address ||
        !sysfs_read(root, speed, sizeof(speed), DEVICE "/%s_link_speed", address, which))
        return (struct pci_link){0};
    sysfs_read_u64(root, &lanes, DEVICE "/%s_link_width", address, which);
    return (struct pci_link){pci_parse_generation(speed),
                             lanes <= MOST_LANES ? (uint32_t)lanes : 0};
}

struct pci_link pci_current_link(const struct sysroot *root, const char *address)
{
    return read_link(root, address, "current");
}

struct pci_link pci_max_link(const struct sysroot *root, const char *address)
{
    return read_link(root, address, "max");
}

uint64_t pci_link_rate(struct pci_link link)
{
    if (link.generation >= LENGTH(generations) || link.lanes > MOST_LANES)
        return 0;
    return (uint64_t)(generations[link.generation].gigatransfers * 1e9 *
                      generations[link.generation].coding * link.lanes);
}

const char *pci_format_link(char out[PCI_LINK_TEXT_SIZE], struct pci_link link)
{
    if (!link.generation || !link.lanes)
        return text_copy(out, PCI_LINK_TEXT_SIZE, "");
    return text_format(out, PCI_LINK_TEXT_SIZE, "Gen%u x%u", link.generation, link.lanes);
}

size_t pci_shared_bridges(const struct pci_device *left, const struct pci_device *right)
{
    size_t shared = 0;
    while (shared < left->bridge_count && shared < right->bridge_count &&
           strcmp(left->bridges[shared], right->bridges[shared]) == 0)
        shared++;
    return shared;
}

enum pci_distance pci_distance(const struct pci_device *left, const struct pci_device *right)
{
    const size_t shared = pci_shared_bridges(left, right);
    /* Under one switch, each has only its own downstream port to itself. */
    if (shared)
        return left->bridge_count <= shared + 1 && right->bridge_count <= shared + 1
                   ? PCI_ONE_SWITCH
                   : PCI_SWITCHES;
    if (*left->host_bridge && strcmp(left->host_bridge, right->host_bridge) == 0)
        return PCI_HOST_BRIDGE;
    return left->numa_node >= 0 && left->numa_node == right->numa_node ? PCI_NUMA_NODE : PCI_SYSTEM;
}
