// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/nvml.h"

#include "base/text.h"
#include "source/nvml_abi.h"

#include <dlfcn.h>

struct nvml {
    void *library;
    int result;                                      /* of loading and starting it */
#define DECLARE(name, ...) int (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
    NVML_FUNCTIONS(DECLARE)
};

/* An older driver lacks the newer functions. */
#define CALL(nvml, name, ...) ((nvml)->name ? (nvml)->name(__VA_ARGS__) : NVML_FUNCTION_NOT_FOUND)

struct nvml *nvml_open(void)
{
    struct nvml *nvml = memory_new(1, sizeof(*nvml));
    nvml->library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
    nvml->result = NVML_LIBRARY_NOT_FOUND;
    if (!nvml->library)
        return nvml;
#define LOAD(name, ...) nvml->name = (int (*)(__VA_ARGS__))dlsym(nvml->library, "nvml" #name);
    NVML_FUNCTIONS(LOAD)
    nvml->result = nvml->Init_v2 && nvml->Shutdown ? nvml->Init_v2() : NVML_FUNCTION_NOT_FOUND;
    return nvml;
}

void nvml_close(struct nvml *nvml)
{
    if (nvml && nvml->result == NVML_OK)
        nvml->Shutdown();
    if (nvml && nvml->library)
        dlclose(nvml->library);
    free(nvml);
}

void nvml_describe(const struct nvml *nvml, struct gpu *gpu)
{
    char text[GPU_TEXT_SIZE] = "";
    const unsigned size = sizeof(text) - 1;
    unsigned celsius = 0;
    gpu->nvml_result = nvml->result;
    if (nvml->result != NVML_OK)
        return;
    if (CALL(nvml, SystemGetDriverVersion, text, size) == NVML_OK)
        text_copy(gpu->driver_version, sizeof(gpu->driver_version), text);
    gpu->nvml_result = CALL(nvml, DeviceGetHandleByPciBusId_v2, gpu->pci.address, &gpu->handle);
    if (gpu->nvml_result != NVML_OK)
        return;
    if (CALL(nvml, DeviceGetName, gpu->handle, text, size) == NVML_OK)
        text_copy(gpu->model, sizeof(gpu->model), text);
    if (CALL(nvml, DeviceGetVbiosVersion, gpu->handle, text, size) == NVML_OK)
        text_copy(gpu->vbios, sizeof(gpu->vbios), text);
    if (CALL(nvml, DeviceGetTemperatureThreshold, gpu->handle, NVML_THRESHOLD_SLOWDOWN, &celsius) ==
        NVML_OK)
        gpu->slowdown_celsius = celsius;
}

static const char *explain(int result)
{
    switch (result) {
    case NVML_LIBRARY_NOT_FOUND:
        return "libnvidia-ml.so.1 isn't installed; it comes with NVIDIA's driver";
    case NVML_DRIVER_NOT_LOADED:
        return "NVIDIA's driver isn't loaded; try 'modprobe nvidia'";
    case NVML_VERSION_MISMATCH:
        return "NVML and the loaded driver differ in version; reload the driver, or reboot";
    case NVML_NO_PERMISSION:
    case NVML_NOT_FOUND:
        return "NVML doesn't offer this GPU, as in a job or container that wasn't given it";
    case NVML_RESET_REQUIRED:
        return "the GPU needs a reset; drain the host, then 'nvidia-smi -r'";
    default:
        return "NVML fails the query; see 'nvidia-smi' and 'dmesg'";
    }
}

static enum value_status judge(struct gpu_reading *reading, int result)
{
    if (result == NVML_OK)
        return VALUE_KNOWN;
    if (result == NVML_NOT_SUPPORTED || result == NVML_FUNCTION_NOT_FOUND)
        return VALUE_MISSING;
    reading->is_lost |= result == NVML_GPU_IS_LOST;
    if (!reading->problem)
        reading->problem = explain(result);
    if (result == NVML_LIBRARY_NOT_FOUND)
        return VALUE_MISSING;
    return result == NVML_NO_PERMISSION || result == NVML_NOT_FOUND ? VALUE_DENIED
                                                                    : VALUE_UNREADABLE;
}

static void set(struct gpu_reading *reading, enum metric_id metric, int result, double value)
{
    gpu_reading_set(reading, metric, judge(reading, result), value);
}

static void read_use(const struct nvml *nvml, struct nvml_device *gpu, struct gpu_reading *reading)
{
    struct nvml_utilization use = {0};
    unsigned percent = 0, period_us = 0;
    int result = CALL(nvml, DeviceGetUtilizationRates, gpu, &use);
    set(reading, METRIC_GPU_UTIL, result, use.gpu);
    result = CALL(nvml, DeviceGetEncoderUtilization, gpu, &percent, &period_us);
    set(reading, METRIC_GPU_ENCODER, result, percent);
    result = CALL(nvml, DeviceGetDecoderUtilization, gpu, &percent, &period_us);
    set(reading, METRIC_GPU_DECODER, result, percent);
}

/* The second version leaves out what the driver reserves, as nvidia-smi does. */
static void read_memory(const struct nvml *nvml, struct nvml_device *gpu,
                        struct gpu_reading *reading)
{
    struct nvml_memory_v2 newer = {.version = NVML_MEMORY_V2};
    int result = CALL(nvml, DeviceGetMemoryInfo_v2, gpu, &newer);
    struct nvml_memory memory = {.total = newer.total, .used = newer.used};
    if (result != NVML_OK)
        result = CALL(nvml, DeviceGetMemoryInfo, gpu, &memory);
    set(reading, METRIC_GPU_MEMORY, result, (double)memory.used);
    set(reading, METRIC_GPU_MEMORY_TOTAL, result, (double)memory.total);
}

static void read_heat(const struct nvml *nvml, struct nvml_device *gpu, struct gpu_reading *reading)
{
    unsigned celsius = 0, milliwatts = 0, limit = 0;
    int result = CALL(nvml, DeviceGetTemperature, gpu, NVML_SENSOR_GPU, &celsius);
    set(reading, METRIC_GPU_TEMP, result, celsius);
    result = CALL(nvml, DeviceGetPowerUsage, gpu, &milliwatts);
    set(reading, METRIC_GPU_POWER, result, milliwatts / 1e3);
    if (result == NVML_OK)
        result = CALL(nvml, DeviceGetEnforcedPowerLimit, gpu, &limit);
    if (result != NVML_OK || limit)
        set(reading, METRIC_GPU_POWER_SHARE, result, limit ? 100.0 * milliwatts / limit : 0);
}

static void read_faults(const struct nvml *nvml, struct nvml_device *gpu,
                        struct gpu_reading *reading)
{
    unsigned corrected = 0, uncorrected = 0, pending = 0, failed = 0;
    unsigned long long errors = 0;
    int result = CALL(nvml, DeviceGetRetiredPagesPendingStatus, gpu, &pending);
    set(reading, METRIC_GPU_PAGES_PENDING, result, pending != 0);
    result = CALL(nvml, DeviceGetRemappedRows, gpu, &corrected, &uncorrected, &pending, &failed);
    set(reading, METRIC_GPU_REMAP_PENDING, result, pending != 0);
    set(reading, METRIC_GPU_REMAP_FAILED, result, failed != 0);
    result = CALL(nvml, DeviceGetTotalEccErrors, gpu, NVML_UNCORRECTED, NVML_VOLATILE, &errors);
    set(reading, METRIC_GPU_ECC_ERRORS, result, (double)errors);
}

void nvml_read(const struct nvml *nvml, const struct gpu *gpu, struct gpu_reading *reading)
{
    if (gpu->nvml_result != NVML_OK) {
        gpu_reading_set_all(reading, judge(reading, gpu->nvml_result), explain(gpu->nvml_result));
        return;
    }
    read_use(nvml, gpu->handle, reading);
    read_memory(nvml, gpu->handle, reading);
    read_heat(nvml, gpu->handle, reading);
    read_faults(nvml, gpu->handle, reading);
}
