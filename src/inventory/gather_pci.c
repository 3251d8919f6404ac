// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts of adapters as PCI devices, and of the bridges above adapters and GPUs. */
#include "inventory/gather.h"

#include "base/text.h"
#include "inventory/pci_config.h"
#include "source/cpu_list.h"
#include "source/pci.h"
#include "source/port_facts.h"

#include <errno.h>
#include <string.h>

static void set_link_part(struct part *part, enum trait trait, uint32_t value)
{
    if (value)
        part_set_number(part, trait, value);
    else
        part_set_unread(part, trait,
                        "it shows no PCIe link; needs a physical function, on bare "
                        "metal or passed through whole");
}

static void read_place(const struct gathering *gathering, const struct pci_device *device,
                       size_t depth, struct part *part)
{
    const struct pci_link now = pci_current_link(gathering->root, part->name);
    const struct pci_link best = pci_max_link(gathering->root, part->name);
    part_set(part, TRAIT_PARENT, depth ? device->bridges[depth - 1] : "");
    if (device->numa_node >= 0)
        part_set_number(part, TRAIT_NUMA, (uint64_t)device->numa_node);
    set_link_part(part, TRAIT_GENERATION, now.generation);
    set_link_part(part, TRAIT_WIDTH, now.lanes);
    set_link_part(part, TRAIT_GENERATION_MAX, best.generation);
    set_link_part(part, TRAIT_WIDTH_MAX, best.lanes);
    pci_config_gather(gathering->root, part);
}

static void read_iommu(const struct sysroot *root, const char *folder, struct part *part)
{
    char text[64];
    if (sysfs_read_link(root, text, sizeof(text), "%s/iommu", folder))
        part_set(part, TRAIT_IOMMU_UNIT, text);
    if (!sysfs_read_link(root, text, sizeof(text), "%s/iommu_group", folder))
        part_set(part, TRAIT_IOMMU, "off");
    else if (sysfs_read(root, text, sizeof(text), "%s/iommu_group/type", folder))
        part_set(part, TRAIT_IOMMU, strcmp(text, "identity") ? "translated" : "passthrough");
    else
        gather_fail(part, TRAIT_IOMMU, "iommu_group/type", errno);
}

struct part *gather_pci_device(const struct gathering *gathering, enum part_kind kind,
                               const struct pci_device *device)
{
    char folder[PORT_PATH_SIZE];
    struct part *part = inventory_part(gathering->inventory, kind, device->address);
    text_format(folder, sizeof(folder), PCI_DEVICES_PATH "/%s", device->address);
    part_set(part, TRAIT_DRIVER, device->driver);
    read_place(gathering, device, device->bridge_count, part);
    read_iommu(gathering->root, folder, part);
    for (size_t depth = 0; depth < device->bridge_count; depth++)
        if (!inventory_find(gathering->inventory, PART_BRIDGE, device->bridges[depth]))
            read_place(gathering, device, depth,
                       inventory_part(gathering->inventory, PART_BRIDGE, device->bridges[depth]));
    return part;
}

/* An interrupt that no driver has asked for yet has no folder, or no CPU. */
static void count_interrupts(const struct gathering *gathering, struct part *part)
{
    char folder[PORT_PATH_SIZE], text[TRAIT_TEXT_SIZE];
    struct strings numbers = {0};
    uint64_t count = 0, far = 0;
    text_format(folder, sizeof(folder), PCI_DEVICES_PATH "/%s", part->name);
    if (gather_text(gathering, part, TRAIT_LOCAL_CPUS, folder, "local_cpulist"))
        sysfs_list(gathering->root, &numbers, "%s/msi_irqs", folder);
    const cpu_set_t local = cpu_list_parse(part_text(part, TRAIT_LOCAL_CPUS));
    VECTOR_EACH (number, &numbers) {
        if (!sysfs_read(gathering->root, text, sizeof(text), "/proc/irq/%s/effective_affinity_list",
                        *number))
            sysfs_read(gathering->root, text, sizeof(text), "/proc/irq/%s/smp_affinity_list",
                       *number);
        cpu_set_t cpus = cpu_list_parse(text);
        if (!CPU_COUNT(&cpus))
            continue;
        CPU_AND(&cpus, &cpus, &local);
        count++;
        far += !CPU_COUNT(&cpus);
    }
    strings_free(&numbers);
    part_set_number(part, TRAIT_INTERRUPTS, count);
    if (count && CPU_COUNT(&local))
        part_set_number(part, TRAIT_FAR_INTERRUPTS, far);
    else
        gather_fail(part, TRAIT_FAR_INTERRUPTS, "list of its interrupts and their CPUs", ENOENT);
}

static void add_adapter(const struct gathering *gathering, const struct port *port)
{
    struct pci_device device;
    char second_slot[PCI_ADDRESS_SIZE];
    if (!*port->pci || inventory_find(gathering->inventory, PART_ADAPTER, port->pci))
        return;
    const bool is_listed = pci_describe(gathering->root, port->pci, &device);
    struct part *part = gather_pci_device(gathering, PART_ADAPTER, &device);
    if (!is_listed)
        gather_fail(part, TRAIT_IOMMU, "folder for it in " PCI_DEVICES_PATH, ENOENT);
    part_set(part, TRAIT_LABEL, port->device);
    port_find_second_slot(gathering->root, port, second_slot);
    part_set(part, TRAIT_SECOND_SLOT, second_slot);
    count_interrupts(gathering, part);
}

static bool is_infiniband(uint32_t class_code)
{
    return class_code >> 8 == 0x0207 || class_code >> 8 == 0x0c06;
}

/* One that is lent to a guest, or to another network namespace, has its driver and is not dead. */
static void find_dead_adapters(const struct gathering *gathering, const struct ports *ports,
                               struct part *host)
{
    struct pci_devices devices = {0};
    struct buffer dead = {0};
    pci_list_devices(gathering->root, is_infiniband, &devices);
    VECTOR_EACH (device, &devices) {
        bool is_served =
            device->is_virtual_function || text_starts_with(device->driver, "vfio") ||
            sysfs_exists(gathering->root, PCI_DEVICES_PATH "/%s/infiniband", device->address);
        VECTOR_EACH (port, ports)
            is_served = is_served || strcmp(port->pci, device->address) == 0;
        if (!is_served)
            buffer_join(&dead, ", ", device->address);
    }
    part_set(host, TRAIT_DEAD_ADAPTERS, buffer_text(&dead));
    buffer_free(&dead);
    VECTOR_FREE(&devices);
}

void gather_pci(const struct gathering *gathering, const struct ports *ports, struct part *host)
{
    struct strings addresses = {0};
    if (sysfs_list(gathering->root, &addresses, PCI_DEVICES_PATH))
        part_set_number(host, TRAIT_PCI_LIST, addresses.count);
    else
        gather_fail(host, TRAIT_PCI_LIST, PCI_DEVICES_PATH, errno);
    strings_free(&addresses);
    VECTOR_EACH (port, ports)
        add_adapter(gathering, port);
    find_dead_adapters(gathering, ports, host);
}
