// SPDX-License-Identifier: GPL-2.0-or-later
/* The part of NVML's binary interface that ibtop uses, as of API version 13. */
#ifndef IBTOP_SOURCE_NVML_ABI_H
#define IBTOP_SOURCE_NVML_ABI_H

#include <stdint.h>

enum nvml_result {
    NVML_OK = 0,
    NVML_NOT_SUPPORTED = 3,
    NVML_NO_PERMISSION = 4,
    NVML_NOT_FOUND = 6,
    NVML_DRIVER_NOT_LOADED = 9,
    NVML_LIBRARY_NOT_FOUND = 12,
    NVML_FUNCTION_NOT_FOUND = 13,
    NVML_GPU_IS_LOST = 15,
    NVML_RESET_REQUIRED = 16,
    NVML_VERSION_MISMATCH = 18
};

enum {
    NVML_SENSOR_GPU = 0,
    NVML_THRESHOLD_SLOWDOWN = 1,
    NVML_UNCORRECTED = 1,
    NVML_VOLATILE = 0
};

struct nvml_device;

struct nvml_utilization {
    unsigned gpu, memory;
};

/* `used` includes what the driver reserves. */
struct nvml_memory {
    unsigned long long total, free, used;
};

struct nvml_memory_v2 {
    unsigned version;
    unsigned long long total, reserved, free, used;
};

#define NVML_MEMORY_V2 ((unsigned)sizeof(struct nvml_memory_v2) | 2U << 24)

/* Each function's name after "nvml", and its parameters. All return an enum nvml_result. */
// clang-format off
#define NVML_FUNCTIONS(F) \
    F(Init_v2, void) \
    F(Shutdown, void) \
    F(SystemGetDriverVersion, char *text, unsigned size) \
    F(DeviceGetHandleByPciBusId_v2, const char *address, struct nvml_device **device) \
    F(DeviceGetName, struct nvml_device *device, char *text, unsigned size) \
    F(DeviceGetVbiosVersion, struct nvml_device *device, char *text, unsigned size) \
    F(DeviceGetUtilizationRates, struct nvml_device *device, struct nvml_utilization *use) \
    F(DeviceGetEncoderUtilization, struct nvml_device *device, unsigned *percent, unsigned *period_us) \
    F(DeviceGetDecoderUtilization, struct nvml_device *device, unsigned *percent, unsigned *period_us) \
    F(DeviceGetMemoryInfo, struct nvml_device *device, struct nvml_memory *memory) \
    F(DeviceGetMemoryInfo_v2, struct nvml_device *device, struct nvml_memory_v2 *memory) \
    F(DeviceGetPowerUsage, struct nvml_device *device, unsigned *milliwatts) \
    F(DeviceGetEnforcedPowerLimit, struct nvml_device *device, unsigned *milliwatts) \
    F(DeviceGetTemperature, struct nvml_device *device, unsigned sensor, unsigned *celsius) \
    F(DeviceGetTemperatureThreshold, struct nvml_device *device, unsigned which, unsigned *celsius) \
    F(DeviceGetRetiredPagesPendingStatus, struct nvml_device *device, unsigned *pending) \
    F(DeviceGetRemappedRows, struct nvml_device *device, unsigned *corrected, unsigned *uncorrected, unsigned *pending, unsigned *failed) \
    F(DeviceGetTotalEccErrors, struct nvml_device *device, unsigned kind, unsigned span, unsigned long long *count)
// clang-format on

#endif
