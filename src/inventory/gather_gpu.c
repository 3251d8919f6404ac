// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts of each GPU. */
#include "inventory/gather.h"

#include "base/number.h"
#include "base/text.h"
#include "inventory/apart.h"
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

static void set_health(const struct gathering *gathering, const struct gpu *gpu,
                       const struct gpu_reading *reading)
{
    struct part *part = inventory_part(gathering->inventory, PART_GPU, gpu->pci.address);
    part_set_number(part, TRAIT_LOST, reading->is_lost);
    if (*gpu->vbios)
        part_set(part, TRAIT_VBIOS, gpu->vbios);
    else
        set_unknown(part, TRAIT_VBIOS, reading);
    if (gpu->slowdown_celsius > 0)
        part_set_number(part, TRAIT_SLOWDOWN, (uint64_t)gpu->slowdown_celsius);
    set_value(part, TRAIT_BUSY, reading, METRIC_GPU_UTIL);
    set_value(part, TRAIT_TEMPERATURE, reading, METRIC_GPU_TEMP);
    set_value(part, TRAIT_POWER, reading, METRIC_GPU_POWER);
    set_value(part, TRAIT_UNCORRECTED, reading, METRIC_GPU_ECC_ERRORS);
    set_retirement(part, reading);
    /* Where nvidia-smi shows "ERR!". Under another driver, such as vfio, NVML fails by right. */
    if (reading->statuses[METRIC_GPU_POWER] == VALUE_UNREADABLE && reading->problem &&
        strcmp(gpu->pci.driver, "nvidia") == 0)
        part_set(part, TRAIT_POWER, reading->problem);
}

static void read_all(const struct gathering *gathering, void *context)
{
    struct gpus *gpus = context;
    struct gpu_reading reading;
    gpus_open(gathering->root, gpus);
    VECTOR_EACH (gpu, gpus) {
        gpu_read(gathering->root, gpus, gpu, &reading);
        set_health(gathering, gpu, &reading);
    }
}

/* A driver that hangs or crashes is a fault of the host, like one that gives an error. */
static void read_apart(const struct gathering *gathering, struct gpus *gpus)
{
    char problem[TRAIT_TEXT_SIZE], time[NUMBER_TEXT_SIZE];
    struct gpu_reading reading = {0};
    const enum apart_result result =
        gather_apart(gathering, read_all, gpus, gathering->gpu_timeout_ns);
    if (result == APART_DONE)
        return;
    if (result == APART_NOT_STARTED)
        text_format(problem, sizeof(problem),
                    "can't start a process: %s; needs a higher 'ulimit -u' or 'ulimit -n'",
                    strerror(errno));
    else if (result == APART_DIED)
        text_copy(problem, sizeof(problem), "the GPU driver's library crashed; see 'dmesg'");
    else
        text_format(problem, sizeof(problem),
                    "the GPU driver didn't answer within %s; see 'dmesg', or raise --timeout",
                    number_format_duration(time, gathering->gpu_timeout_ns));
    gpu_reading_set_all(&reading, result == APART_NOT_STARTED ? VALUE_PENDING : VALUE_UNREADABLE,
                        problem);
    VECTOR_EACH (gpu, gpus)
        set_health(gathering, gpu, &reading);
}

void gather_gpus(const struct gathering *gathering)
{
    struct gpus gpus = {0};
    gpus_list(gathering->root, &gpus);
    VECTOR_EACH (gpu, &gpus)
        describe(gathering, gpu);
    if (gathering->gpu_timeout_ns && gpus.count && sysroot_is_live(gathering->root))
        read_apart(gathering, &gpus);
    else if (gathering->gpu_timeout_ns)
        read_all(gathering, &gpus);
    gpus_free(&gpus);
}
