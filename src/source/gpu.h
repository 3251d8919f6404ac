// SPDX-License-Identifier: GPL-2.0-or-later
/* This host's GPUs: listed from PCI, and read through NVML or amdgpu's files where those exist. */
#ifndef IBTOP_SOURCE_GPU_H
#define IBTOP_SOURCE_GPU_H

#include "model/metric.h"
#include "model/rate.h"
#include "source/pci.h"
#include "source/port.h"

enum {
    PCI_VENDOR_AMD = 0x1002,
    PCI_VENDOR_NVIDIA = 0x10de,
    GPU_TEXT_SIZE = 96
};

/* A text that isn't known is "". */
struct gpu {
    char name[16]; /* gpu0, in the order of PCI addresses */
    struct pci_device pci;
    char model[GPU_TEXT_SIZE];
    /* From gpus_find_nearest_ports: */
    char nearest_port[PORT_NAME_SIZE];
    enum pci_distance nearest_distance;
    /* From gpus_open: */
    char driver_version[GPU_TEXT_SIZE], vbios[GPU_TEXT_SIZE];
    double slowdown_celsius; /* where it throttles itself; 0 if unknown */
    struct nvml_device *handle;
    int nvml_result; /* of looking for the handle */
};

/* A zeroed list is empty. */
struct gpus {
    VECTOR_OF(struct gpu);
    struct nvml *nvml;
};

/* By metric; only those of GROUP_GPU mean anything. */
struct gpu_reading {
    double values[METRIC_COUNT]; /* in base units */
    enum value_status statuses[METRIC_COUNT];
    bool is_lost;        /* it has fallen off the bus */
    const char *problem; /* why values are unknown, with the remedy; or NULL. It lasts. */
};

/* From PCI alone, without BMC and virtual display chips. It asks no GPU anything. */
void gpus_list(const struct sysroot *root, struct gpus *gpus);
void gpus_find_nearest_ports(const struct sysroot *root, struct gpus *gpus,
                             const struct ports *ports);
/* Reads the static facts. It may take seconds: it loads NVML, unless the root is another tree. */
void gpus_open(const struct sysroot *root, struct gpus *gpus);
/* After gpus_open. */
void gpu_read(const struct sysroot *root, const struct gpus *gpus, const struct gpu *gpu,
              struct gpu_reading *reading);
void gpus_free(struct gpus *gpus);

/* For each maker's reader: */
void gpu_reading_set(struct gpu_reading *reading, enum metric_id metric, enum value_status status,
                     double value);
void gpu_reading_set_all(struct gpu_reading *reading, enum value_status status,
                         const char *problem);

#endif
