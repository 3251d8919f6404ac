// SPDX-License-Identifier: GPL-2.0-or-later
#include "inventory/pci_config.h"

#include "base/text.h"
#include "inventory/gather.h"
#include "source/pci.h"

#include <errno.h>
#include <limits.h>
#include <pci/pci.h>
#include <string.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 64, /* all that sysfs gives to a user without CAP_SYS_ADMIN */
    BASIC_BYTES = 256,
    EXTENDED_BYTES = 4096
};

/* libpci reads what it is denied as all ones, which would pass for "no such capability". */
static size_t measure(const struct sysroot *root, const char *address)
{
    static const size_t sizes[] = {EXTENDED_BYTES, BASIC_BYTES, HEADER_BYTES};
    static const off_t firsts[] = {BASIC_BYTES, HEADER_BYTES * 2, 0}; /* CardBus shows 128 */
    const int fd = sysfs_open(root, PCI_DEVICES_PATH "/%s/config", address);
    size_t size = 0;
    uint32_t word = 0;
    for (size_t i = 0; fd >= 0 && !size && i < LENGTH(sizes); i++)
        size = pread(fd, &word, sizeof(word), firsts[i]) == sizeof(word) ? sizes[i] : 0;
    if (fd >= 0)
        close(fd);
    return size;
}

static void ignore(char *format, ...) // NOLINT(readability-non-const-parameter): libpci's type
{
    (void)format;
}

/* Returns whether the device has the capability. */
static bool read_control(struct pci_dev *device, unsigned id, unsigned type, int offset,
                         uint16_t *control)
{
    const struct pci_cap *capability = pci_find_cap(device, id, type);
    *control = capability ? pci_read_word(device, (int)capability->addr + offset) : 0;
    return capability;
}

static void read_registers(struct pci_dev *device, size_t size, struct part *part)
{
    enum {
        SMALLEST_REQUEST_BYTES = 128,
        REQUEST_SHIFT = 12
    };
    const enum trait trait = part->kind == PART_BRIDGE ? TRAIT_ACS : TRAIT_ATS;
    uint16_t control = 0;
    const bool is_express =
        read_control(device, PCI_CAP_ID_EXP, PCI_CAP_NORMAL, PCI_EXP_DEVCTL, &control);
    /* A virtual function's own field is reserved: it follows its physical function. */
    if (part->kind == PART_ADAPTER && is_express && pci_read_word(device, PCI_VENDOR_ID) != 0xffff)
        part_set_number(part, TRAIT_READ_REQUEST,
                        (uint64_t)SMALLEST_REQUEST_BYTES
                            << ((control & PCI_EXP_DEVCTL_READRQ) >> REQUEST_SHIFT));
    else if (part->kind == PART_ADAPTER)
        part_set_unread(part, TRAIT_READ_REQUEST,
                        "it has no such setting of its own; needs a physical PCIe function");
    if (is_express && size < EXTENDED_BYTES)
        part_set_unread(part, trait,
                        "extended configuration space is out of reach; needs a host that maps it");
    else if (trait == TRAIT_ATS &&
             read_control(device, PCI_EXT_CAP_ID_ATS, PCI_CAP_EXTENDED, PCI_ATS_CTRL, &control))
        part_set_number(part, trait, (control & PCI_ATS_CTRL_ENABLE) != 0);
    else if (trait == TRAIT_ACS &&
             read_control(device, PCI_EXT_CAP_ID_ACS, PCI_CAP_EXTENDED, PCI_ACS_CTRL, &control))
        part_set_number(part, trait, control);
    else
        part_set(part, trait, trait == TRAIT_ACS ? "none" : "0");
}

static bool read_device(const struct sysroot *root, size_t size, struct part *part)
{
    char parameter[] = "sysfs.path", path[PATH_MAX], address[PCI_ADDRESS_SIZE];
    struct pci_filter place;
    struct pci_access *access = pci_alloc();
    pci_filter_init(access, &place);
    access->method = PCI_ACCESS_SYS_BUS_PCI;
    access->warning = ignore;
    pci_set_param(access, parameter, text_format(path, sizeof(path), "%s/sys/bus/pci", root->path));
    pci_init(access);
    const bool is_placed =
        !pci_filter_parse_slot(&place, text_copy(address, sizeof(address), part->name)) &&
        place.domain >= 0 && place.bus >= 0 && place.slot >= 0 && place.func >= 0;
    if (is_placed) {
        struct pci_dev *device =
            pci_get_dev(access, place.domain, place.bus, place.slot, place.func);
        read_registers(device, size, part);
        pci_free_dev(device);
    }
    pci_cleanup(access);
    return is_placed;
}

void pci_config_gather(const struct sysroot *root, struct part *part)
{
    enum {
        LONGEST_ROOT = 900 /* libpci exits on a path of 1,024 bytes */
    };
    if (part->kind == PART_GPU)
        return;
    const size_t size = measure(root, part->name);
    const bool is_gone = size && part->kind == PART_BRIDGE && pci_is_lost(root, part->name);
    const int cause = strnlen(root->path, LONGEST_ROOT) == LONGEST_ROOT ? ENAMETOOLONG
                      : is_gone                                         ? ENODEV
                      : size == HEADER_BYTES                            ? EACCES
                      : !size || !read_device(root, size, part)         ? ENOENT
                                                                        : 0;
    for (enum trait trait = TRAIT_ACS; cause && trait <= TRAIT_READ_REQUEST; trait++)
        if ((trait == TRAIT_ACS) == (part->kind == PART_BRIDGE))
            gather_fail(part, trait, "PCI configuration space", cause);
}
