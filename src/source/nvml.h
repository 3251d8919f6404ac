// SPDX-License-Identifier: GPL-2.0-or-later
/* NVIDIA's management library, loaded at run time. For gpu.c alone. */
#ifndef IBTOP_SOURCE_NVML_H
#define IBTOP_SOURCE_NVML_H

#include "source/gpu.h"

/* Never NULL: one that failed to load gives its reason with each reading. */
struct nvml *nvml_open(void);
void nvml_describe(const struct nvml *nvml, struct gpu *gpu);
void nvml_read(const struct nvml *nvml, const struct gpu *gpu, struct gpu_reading *reading);
void nvml_close(struct nvml *nvml);

#endif
