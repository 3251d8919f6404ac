// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/amdgpu.h"

#include "base/number.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

enum {
    FOLDER_SIZE = 160
};

struct value {
    enum value_status status;
    double number;
};

static void find_folders(const struct sysroot *root, const struct gpu *gpu,
                         char device[FOLDER_SIZE], char hwmon[FOLDER_SIZE])
{
    struct strings names = {0};
    text_format(device, FOLDER_SIZE, PCI_DEVICES_PATH "/%s", gpu->pci.address);
    sysfs_list(root, &names, "%s/hwmon", device);
    text_format(hwmon, FOLDER_SIZE, "%s/hwmon/%s", device, names.count ? names.items[0] : "");
    strings_free(&names);
}

/* A suspended GPU gives EPERM, which no privilege would mend. */
static enum value_status status_of_failure(void)
{
    if (errno == ENOENT || errno == EOPNOTSUPP)
        return VALUE_MISSING;
    return errno == EACCES ? VALUE_DENIED : VALUE_UNREADABLE;
}

/* Which of two files a GPU has depends on its generation. `second` may be NULL. */
static struct value read_value(const struct sysroot *root, const char *folder, const char *first,
                               const char *second)
{
    uint64_t number = 0;
    if (sysfs_read_u64(root, &number, "%s/%s", folder, first))
        return (struct value){VALUE_KNOWN, (double)number};
    const enum value_status status = status_of_failure();
    return status == VALUE_MISSING && second ? read_value(root, folder, second, NULL)
                                             : (struct value){.status = status};
}

void amdgpu_describe(const struct sysroot *root, struct gpu *gpu)
{
    char device[FOLDER_SIZE], hwmon[FOLDER_SIZE], name[GPU_TEXT_SIZE];
    find_folders(root, gpu, device, hwmon);
    if (sysfs_read(root, name, sizeof(name), "%s/product_name", device) && *name)
        text_copy(gpu->model, sizeof(gpu->model), name);
    sysfs_read(root, gpu->vbios, sizeof(gpu->vbios), "%s/vbios_version", device);
    gpu->slowdown_celsius = read_value(root, hwmon, "temp1_crit", "temp2_crit").number / 1e3;
}

static void set(struct gpu_reading *reading, enum metric_id metric, struct value value, double unit)
{
    gpu_reading_set(reading, metric, value.status, value.number * unit);
}

static void read_power(const struct sysroot *root, const char *hwmon, struct gpu_reading *reading)
{
    const struct value microwatts = read_value(root, hwmon, "power1_average", "power1_input");
    const struct value limit = read_value(root, hwmon, "power1_cap", NULL);
    set(reading, METRIC_GPU_POWER, microwatts, 1e-6);
    if (limit.number > 0)
        set(reading, METRIC_GPU_POWER_SHARE, microwatts, 100 / limit.number);
}

/* "ue: 0\nce: 2" */
static struct value read_ecc_errors(const struct sysroot *root, const char *device)
{
    char text[128];
    uint64_t count = 0;
    const char *number = text + strlen("ue: ");
    if (!sysfs_read(root, text, sizeof(text), "%s/ras/umc_err_count", device))
        return (struct value){.status = status_of_failure()};
    if (!text_starts_with(text, "ue: ") || !number_scan_u64(&number, &count))
        return (struct value){.status = VALUE_UNREADABLE};
    return (struct value){VALUE_KNOWN, (double)count};
}

/* A line for each bad page, "0x00000001 : 0x00001000 : R", with P where it is pending. */
static struct value read_pages_pending(const struct sysroot *root, const char *device)
{
    enum {
        ONE_READ = 4096,
        LINE = 28
    };
    char text[ONE_READ + 1];
    if (!sysfs_read(root, text, sizeof(text), "%s/ras/gpu_vram_bad_pages", device))
        return (struct value){.status = status_of_failure()};
    const bool pending = strstr(text, ": P"), is_whole = strlen(text) < ONE_READ - 2 * LINE;
    return (struct value){pending || is_whole ? VALUE_KNOWN : VALUE_UNREADABLE, pending};
}

void amdgpu_read(const struct sysroot *root, const struct gpu *gpu, struct gpu_reading *reading)
{
    char device[FOLDER_SIZE], hwmon[FOLDER_SIZE];
    find_folders(root, gpu, device, hwmon);
    set(reading, METRIC_GPU_UTIL, read_value(root, device, "gpu_busy_percent", NULL), 1);
    set(reading, METRIC_GPU_MEMORY, read_value(root, device, "mem_info_vram_used", NULL), 1);
    set(reading, METRIC_GPU_MEMORY_TOTAL, read_value(root, device, "mem_info_vram_total", NULL), 1);
    set(reading, METRIC_GPU_TEMP, read_value(root, hwmon, "temp1_input", "temp2_input"), 1e-3);
    set(reading, METRIC_GPU_ECC_ERRORS, read_ecc_errors(root, device), 1);
    set(reading, METRIC_GPU_PAGES_PENDING, read_pages_pending(root, device), 1);
    read_power(root, hwmon, reading);
}
