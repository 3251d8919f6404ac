// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts of each GPU. */
#include "inventory/gather.h"

#include "base/text.h"
#include "source/gpu.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static void describe(const struct gathering *gathering, const struct gpu *gpu)
{
    char text[GPU_TEXT_SIZE];
    struct part *part = gather_pci_device(gathering, PART_GPU, &gpu->pci);
    part_set(part, TRAIT_LABEL, gpu->name);
    part_set(part, TRAIT_MODEL, gpu->model);
    if (sysfs_read(gathering->root, text, sizeof(text), "/sys/module/%s/version", gpu->pci.driver))
        part_set(part, TRAIT_DRIVER_VERSION, text);
    if (sysfs_read(gathering->root, text, 3, PCI_DEVICES_PATH "/%s/config", part->name))
        part_set_number(part, TRAIT_ANSWERS, !pci_is_lost(gathering->root, part->name));
    else
        gather_fail(part, TRAIT_ANSWERS, "PCI configuration space", errno);
}

static void set_unknown(struct part *part, enum trait trait, const struct gpu_reading *reading)
{
    const char *problem = reading->problem ? reading->problem : "this GPU doesn't report it";
    part_set_unread(part, trait, "%s%s", problem,
                    strchr(problem, ';') ? "" : "; needs NVML, and a GPU that supports the query");
}

static void set_value(struct part *part, enum trait trait, const struct gpu_reading *reading,
                      enum metric_id metric)
{
    if (reading->statuses[metric] == VALUE_KNOWN && reading->values[metric] >= 0)
        part_set_number(part, trait, (uint64_t)ceil(reading->values[metric]));
    else
        set_unknown(part, trait, reading);
}

/* Up to Volta a GPU retires pages; from Ampere on it remaps rows. */
static void set_retirement(struct part *part, const struct gpu_reading *reading)
{
    if (reading->values[METRIC_GPU_REMAP_FAILED] > 0)
        part_set(part, TRAIT_RETIREMENT, "failed");
    else if (reading->values[METRIC_GPU_PAGES_PENDING] + reading->values[METRIC_GPU_REMAP_PENDING] >
             0)
        part_set(part, TRAIT_RETIREMENT, "pending");
    else if (reading->statuses[METRIC_GPU_PAGES_PENDING] == VALUE_KNOWN ||
             reading->statuses[METRIC_GPU_REMAP_PENDING] == VALUE_KNOWN)
        part_set(part, TRAIT_RETIREMENT, "none");
    else
        set_unknown(part, TRAIT_RETIREMENT, reading);
}

static void read_health(const struct gathering *gathering, const struct gpus *gpus,
                        const struct gpu *gpu)
{
    struct gpu_reading reading;
    struct part *part = inventory_part(gathering->inventory, PART_GPU, gpu->pci.address);
    gpu_read(gathering->root, gpus, gpu, &reading);
    part_set_number(part, TRAIT_LOST, reading.is_lost);
    if (*gpu->vbios)
        part_set(part, TRAIT_VBIOS, gpu->vbios);
    else
        set_unknown(part, TRAIT_VBIOS, &reading);
    if (gpu->slowdown_celsius > 0)
        part_set_number(part, TRAIT_SLOWDOWN, (uint64_t)gpu->slowdown_celsius);
    set_value(part, TRAIT_BUSY, &reading, METRIC_GPU_UTIL);
    set_value(part, TRAIT_TEMPERATURE, &reading, METRIC_GPU_TEMP);
    set_value(part, TRAIT_POWER, &reading, METRIC_GPU_POWER);
    set_value(part, TRAIT_UNCORRECTED, &reading, METRIC_GPU_ECC_ERRORS);
    set_retirement(part, &reading);
    /* Where nvidia-smi shows "ERR!". Under another driver, such as vfio, NVML fails by right. */
    if (reading.statuses[METRIC_GPU_POWER] == VALUE_UNREADABLE && reading.problem &&
        strcmp(gpu->pci.driver, "nvidia") == 0)
        part_set(part, TRAIT_POWER, reading.problem);
}

void gather_gpus(const struct gathering *gathering)
{
    struct gpus gpus = {0};
    gpus_list(gathering->root, &gpus);
    VECTOR_EACH (gpu, &gpus)
        describe(gathering, gpu);
    if (!gathering->skips_gpu_readings) {
        gpus_open(gathering->root, &gpus);
        VECTOR_EACH (gpu, &gpus)
            read_health(gathering, &gpus, gpu);
    }
    gpus_free(&gpus);
}
