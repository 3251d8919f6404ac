// SPDX-License-Identifier: GPL-2.0-or-later
/* An AMD GPU through amdgpu's sysfs and hwmon files. For gpu.c alone. */
#ifndef IBTOP_SOURCE_AMDGPU_H
#define IBTOP_SOURCE_AMDGPU_H

#include "source/gpu.h"

void amdgpu_describe(const struct sysroot *root, struct gpu *gpu);
void amdgpu_read(const struct sysroot *root, const struct gpu *gpu, struct gpu_reading *reading);

#endif
