// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A stand-in for libnvidia-ml.so.1. A GPU's bus number picks its story: 11 is healthy, 12 has bad
 * memory and an old interface, 13 has fallen off the bus, and any other isn't offered.
 * NVML_MOCK_INIT is the result of starting it or "crash", and NVML_MOCK_LOG a file to create then.
 * With NVML_MOCK_HANG a query never returns, and holds a lock that unloading needs.
 */
#include "source/nvml_abi.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DECLARE(name, ...) int nvml##name(__VA_ARGS__);
NVML_FUNCTIONS(DECLARE)

struct nvml_device {
    int result;
    unsigned faults;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((destructor)) static void unload(void)
{
    pthread_mutex_lock(&lock);
}

static int give(const struct nvml_device *device, unsigned *out, unsigned value)
{
    if (getenv("NVML_MOCK_HANG") && pthread_mutex_lock(&lock) == 0)
        pause();
    *out = value;
    return device->result;
}

static int give_text(char *out, unsigned size, const char *text)
{
    snprintf(out, size, "%s", text);
    return NVML_OK;
}

int nvmlInit_v2(void)
{
    const char *result = getenv("NVML_MOCK_INIT"), *log = getenv("NVML_MOCK_LOG");
    FILE *file = log ? fopen(log, "w") : NULL;
    if (file)
        fclose(file);
    if (result && strcmp(result, "crash") == 0)
        raise(SIGKILL);
    return result ? (int)strtol(result, NULL, 10) : NVML_OK;
}

int nvmlShutdown(void)
{
    return NVML_OK;
}

int nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    return give_text(text, size, "550.54.15");
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, struct nvml_device **device)
{
    static struct nvml_device devices[] = {{NVML_OK, 0}, {NVML_OK, 1}, {NVML_GPU_IS_LOST, 0}};
    const unsigned long index = strtoul(address + sizeof("0000"), NULL, 16) - 0x11;
    if (index >= sizeof(devices) / sizeof(*devices))
        return NVML_NOT_FOUND;
    *device = &devices[index];
    return NVML_OK;
}

int nvmlDeviceGetName(struct nvml_device *device, char *text, unsigned size)
{
    return device->result ? device->result : give_text(text, size, "Mock H100");
}

int nvmlDeviceGetVbiosVersion(struct nvml_device *device, char *text, unsigned size)
{
    return device->result ? device->result : give_text(text, size, "96.00.74.00.01");
}

int nvmlDeviceGetUtilizationRates(struct nvml_device *device, struct nvml_utilization *use)
{
    use->memory = 41;
    return give(device, &use->gpu, 97);
}

int nvmlDeviceGetEncoderUtilization(struct nvml_device *device, unsigned *percent,
                                    unsigned *period_us)
{
    *period_us = 167000;
    return give(device, percent, 3);
}

int nvmlDeviceGetDecoderUtilization(struct nvml_device *device, unsigned *percent,
                                    unsigned *period_us)
{
    *period_us = 167000;
    return give(device, percent, 4);
}

int nvmlDeviceGetMemoryInfo(struct nvml_device *device, struct nvml_memory *memory)
{
    *memory = (struct nvml_memory){81920ULL << 20, 20920ULL << 20, 61000ULL << 20};
    return device->result;
}

int nvmlDeviceGetMemoryInfo_v2(struct nvml_device *device, struct nvml_memory_v2 *memory)
{
    if (memory->version != 0x02000028 || device->faults)
        return NVML_NOT_SUPPORTED;
    *memory = (struct nvml_memory_v2){memory->version, 81920ULL << 20, 1000ULL << 20,
                                      20920ULL << 20, 60000ULL << 20};
    return device->result;
}

int nvmlDeviceGetPowerUsage(struct nvml_device *device, unsigned *milliwatts)
{
    return give(device, milliwatts, 525000);
}

int nvmlDeviceGetEnforcedPowerLimit(struct nvml_device *device, unsigned *milliwatts)
{
    return give(device, milliwatts, 700000);
}

int nvmlDeviceGetTemperature(struct nvml_device *device, unsigned sensor, unsigned *celsius)
{
    return give(device, celsius, sensor == 0 ? 63 : 0);
}

int nvmlDeviceGetTemperatureThreshold(struct nvml_device *device, unsigned which, unsigned *celsius)
{
    return give(device, celsius, which == 1 ? 89 : 92);
}

int nvmlDeviceGetRetiredPagesPendingStatus(struct nvml_device *device, unsigned *pending)
{
    return device->faults ? give(device, pending, 1) : NVML_NOT_SUPPORTED;
}

int nvmlDeviceGetRemappedRows(struct nvml_device *device, unsigned *corrected,
                              unsigned *uncorrected, unsigned *pending, unsigned *failed)
{
    *corrected = *uncorrected = 5;
    *failed = 0;
    return give(device, pending, device->faults);
}

int nvmlDeviceGetTotalEccErrors(struct nvml_device *device, unsigned kind, unsigned span,
                                unsigned long long *count)
{
    *count = kind == 1 && span == 0 ? 2 * device->faults : 1000;
    return device->result;
}
