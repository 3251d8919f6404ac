// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/gpu.h"

#include "base/text.h"
#include "source/amdgpu.h"
#include "source/nvml.h"

#include <string.h>

enum {
    CLASS_DISPLAY = 0x03,
    CLASS_ACCELERATOR = 0x12,
    VENDOR_HABANA = 0x1da3,
    VENDOR_INTEL = 0x8086
};

/* Chips that only draw a console. A device of 0 stands for all of the maker's. */
static const struct {
    uint32_t vendor, device;
} consoles[] = {
    {0x1a03, 0},      /* ASPEED */
    {0x102b, 0},      /* Matrox, in iDRAC, iLO and others */
    {0x19e5, 0x1711}, /* Huawei iBMC */
    {0x18ca, 0},      /* XGI */
    {0x126f, 0},      /* Silicon Motion */
    {0x1002, 0x515e}, /* ATI ES1000 */
    {0x1002, 0x4752}, /* ATI Rage XL */
    {0x1013, 0},      /* Cirrus Logic, as hypervisors emulate it */
    {0x1234, 0},      /* QEMU */
    {0x1af4, 0},      /* virtio */
    {0x1b36, 0},      /* QXL */
    {0x15ad, 0},      /* VMware */
    {0x1414, 0},      /* Hyper-V */
    {0x1d0f, 0},      /* Amazon EC2 */
    {0x80ee, 0},      /* VirtualBox */
};

static bool may_be_gpu(uint32_t class_code)
{
    return class_code >> 16 == CLASS_DISPLAY || class_code >> 16 == CLASS_ACCELERATOR;
}

static bool is_gpu(const struct pci_device *pci)
{
    if (pci->is_virtual_function)
        return false;
    /* Instinct and Gaudi share this class with FPGAs and the neural units of CPUs. */
    if (pci->class_code >> 16 == CLASS_ACCELERATOR)
        return pci->vendor == PCI_VENDOR_AMD || pci->vendor == VENDOR_HABANA;
    for (size_t i = 0; i < LENGTH(consoles); i++)
        if (consoles[i].vendor == pci->vendor &&
            (!consoles[i].device || consoles[i].device == pci->device))
            return false;
    return true;
}

static const char *maker_of(uint32_t vendor)
{
    switch (vendor) {
    case PCI_VENDOR_NVIDIA:
        return "NVIDIA";
    case PCI_VENDOR_AMD:
        return "AMD";
    case VENDOR_INTEL:
    case VENDOR_HABANA:
        return "Intel";
    default:
        return "PCI";
    }
}

void gpus_list(const struct sysroot *root, struct gpus *gpus)
{
    struct pci_devices devices = {0};
    pci_list_devices(root, may_be_gpu, &devices);
    VECTOR_EACH (pci, &devices) {
        if (!is_gpu(pci))
            continue;
        struct gpu gpu = {.pci = *pci, .nearest_distance = PCI_SYSTEM};
        text_format(gpu.name, sizeof(gpu.name), "gpu%zu", gpus->count);
        text_format(gpu.model, sizeof(gpu.model), "%s %04x:%04x", maker_of(pci->vendor),
                    pci->vendor, pci->device);
        VECTOR_PUSH(gpus, gpu);
    }
    VECTOR_FREE(&devices);
}

struct candidate {
    const struct port *port;
    struct pci_device pci;
    size_t uses;
};

static bool is_second_port(const struct candidate *candidate)
{
    return !candidate->port->is_first || !strstr(candidate->pci.address, ".0");
}

/* Among equals, a card's first port, as the second is often uncabled; then one not yet taken. */
static bool is_nearer(const struct pci_device *gpu, const struct candidate *one,
                      const struct candidate *other)
{
    const size_t shared = pci_shared_bridges(gpu, &one->pci);
    if (shared != pci_shared_bridges(gpu, &other->pci))
        return shared > pci_shared_bridges(gpu, &other->pci);
    if (pci_distance(gpu, &one->pci) != pci_distance(gpu, &other->pci))
        return pci_distance(gpu, &one->pci) < pci_distance(gpu, &other->pci);
    if (is_second_port(one) != is_second_port(other))
        return is_second_port(other);
    return one->uses < other->uses;
}

void gpus_find_nearest_ports(const struct sysroot *root, struct gpus *gpus,
                             const struct ports *ports)
{
    VECTOR(struct candidate) candidates = {0};
    VECTOR_EACH (port, ports) {
        struct candidate candidate = {.port = port};
        if (port->role == ROLE_REAL && pci_describe(root, port->pci, &candidate.pci))
            VECTOR_PUSH(&candidates, candidate);
    }
    VECTOR_EACH (gpu, gpus) {
        struct candidate *best = NULL;
        VECTOR_EACH (candidate, &candidates)
            if (!best || is_nearer(&gpu->pci, candidate, best))
                best = candidate;
        if (!best)
            break;
        best->uses++;
        text_copy(gpu->nearest_port, sizeof(gpu->nearest_port), best->port->name);
        gpu->nearest_distance = pci_distance(&gpu->pci, &best->pci);
    }
    VECTOR_FREE(&candidates);
}

static bool is_amdgpu(const struct gpu *gpu)
{
    return strcmp(gpu->pci.driver, "amdgpu") == 0;
}

void gpus_open(const struct sysroot *root, struct gpus *gpus)
{
    VECTOR_EACH (gpu, gpus) {
        if (*gpu->pci.driver)
            sysfs_read(root, gpu->driver_version, sizeof(gpu->driver_version),
                       "/sys/module/%s/version", gpu->pci.driver);
        if (is_amdgpu(gpu))
            amdgpu_describe(root, gpu);
        if (gpu->pci.vendor != PCI_VENDOR_NVIDIA || !sysroot_is_live(root))
            continue;
        if (!gpus->nvml)
            gpus->nvml = nvml_open();
        nvml_describe(gpus->nvml, gpu);
    }
}

void gpu_reading_set(struct gpu_reading *reading, enum metric_id metric, enum value_status status,
                     double value)
{
    reading->statuses[metric] = status;
    reading->values[metric] = status == VALUE_KNOWN ? value : 0;
}

void gpu_reading_set_all(struct gpu_reading *reading, enum value_status status, const char *problem)
{
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++)
        gpu_reading_set(reading, metric, status, 0);
    reading->problem = problem;
}

void gpu_read(const struct sysroot *root, const struct gpus *gpus, const struct gpu *gpu,
              struct gpu_reading *reading)
{
    *reading = (struct gpu_reading){0};
    gpu_reading_set_all(reading, VALUE_MISSING, NULL);
    if (is_amdgpu(gpu))
        amdgpu_read(root, gpu, reading);
    else if (gpu->pci.vendor == PCI_VENDOR_NVIDIA && gpus->nvml)
        nvml_read(gpus->nvml, gpu, reading);
    else if (gpu->pci.vendor == PCI_VENDOR_NVIDIA)
        reading->problem = "NVML isn't used with --sysroot";
    else
        reading->problem = "only GPUs under NVIDIA's driver or amdgpu can be read";
    if (reading->statuses[METRIC_GPU_TEMP] != VALUE_KNOWN)
        reading->is_lost |= pci_is_lost(root, gpu->pci.address);
    if (reading->is_lost)
        gpu_reading_set_all(reading, VALUE_GONE, "the GPU has fallen off the bus; see 'dmesg'");
}

void gpus_free(struct gpus *gpus)
{
    nvml_close(gpus->nvml);
    gpus->nvml = NULL;
    VECTOR_FREE(gpus);
}
