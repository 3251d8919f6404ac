// SPDX-License-Identifier: GPL-2.0-or-later
/* GPUs: how many, whether they answer, their health, and GPUDirect. */
#include "check/port_use.h"

#include "base/number.h"

#include <inttypes.h>

static const char *aim(struct judge *judge, const struct part *gpu, const char *arguments)
{
    if (part_is(gpu, TRAIT_DRIVER, "amdgpu"))
        return judge_say(judge, "amd-smi metric -g %s", judge_quote(judge, gpu->name));
    return judge_say(judge, "nvidia-smi -i %s %s", judge_quote(judge, gpu->name), arguments);
}

static void check_count(struct judge *judge, const struct part *host)
{
    const size_t count = judge->inventory->parts[PART_GPU].count;
    if (judge_needs(judge, host, TRAIT_PCI_LIST) &&
        !judge_by_site(judge, SITE_GPU_COUNT, count,
                       "lspci | grep -Ei '3d|vga|display|accel'  # then power the host off and on"))
        judge_add(judge, RESULT_PASS, judge_say(judge, "%zu", count), NO_SITE_VALUE, NULL);
}

static void check_bus(struct judge *judge, const struct part *gpu)
{
    const char *address = judge_quote(judge, gpu->name);
    if (part_number(gpu, TRAIT_LOST) || part_is(gpu, TRAIT_ANSWERS, "0"))
        judge_add(judge, RESULT_FAIL, "it has fallen off the bus", "it answers",
                  judge_say(judge, "lspci -v -s %s  # power the host off and on; reseat the GPU",
                            address));
    else if (judge_needs(judge, gpu, TRAIT_ANSWERS))
        judge_add(judge, pass_or(*part_text(gpu, TRAIT_DRIVER), RESULT_ADVICE),
                  *part_text(gpu, TRAIT_DRIVER) ? "it answers" : "it answers, but has no driver",
                  "it answers", judge_say(judge, "lspci -k -s %s  # load its driver", address));
}

static void check_temperature(struct judge *judge, const struct part *gpu)
{
    enum {
        USUAL_SLOWDOWN_C = 90
    };
    const bool has_site = judge->site->has[SITE_GPU_TEMPERATURE];
    const uint64_t slowdown = part_number(gpu, TRAIT_SLOWDOWN);
    const uint64_t most = has_site ? judge->site->values[SITE_GPU_TEMPERATURE]
                                   : (slowdown ? slowdown : USUAL_SLOWDOWN_C) - 1;
    const uint64_t degrees = part_number(gpu, TRAIT_TEMPERATURE);
    const char *expected = judge_say(judge, "at most %" PRIu64 " C", most);
    if (!judge_needs(judge, gpu, TRAIT_TEMPERATURE))
        return;
    /* A pass leaves the figure out, so that it folds with those of other hosts. */
    if (degrees <= most)
        judge_add(judge, RESULT_PASS, expected, expected, NULL);
    else
        judge_add(judge, has_site ? RESULT_FAIL : RESULT_WARN,
                  judge_say(judge, "%" PRIu64 " C", degrees), expected,
                  aim(judge, gpu, "-q -d TEMPERATURE  # check its cooling"));
}

static void check_power(struct judge *judge, const struct part *gpu)
{
    if (!judge_needs(judge, gpu, TRAIT_POWER))
        return;
    if (part_number(gpu, TRAIT_POWER))
        judge_add(judge, RESULT_PASS, "a reading", "a reading", NULL);
    else if (part_is(gpu, TRAIT_POWER, "0"))
        judge_add(judge, RESULT_WARN, "0 W", "a reading", aim(judge, gpu, "--gpu-reset"));
    else
        judge_add(judge, RESULT_FAIL, part_text(gpu, TRAIT_POWER), "a reading",
                  aim(judge, gpu, "--gpu-reset"));
}

static void check_retirement(struct judge *judge, const struct part *gpu)
{
    if (!judge_needs(judge, gpu, TRAIT_RETIREMENT))
        return;
    if (part_is(gpu, TRAIT_RETIREMENT, "none"))
        judge_add(judge, RESULT_PASS, "none pending", "none pending", NULL);
    else if (part_is(gpu, TRAIT_RETIREMENT, "failed"))
        judge_add(judge, RESULT_FAIL, "bad memory could not be remapped", "none pending",
                  aim(judge, gpu, "-q -d ROW_REMAPPER  # replace the GPU"));
    else
        judge_add(judge, RESULT_FAIL, "bad memory stays in use until a reset", "none pending",
                  aim(judge, gpu, "--gpu-reset"));
}

static void check_ecc(struct judge *judge, const struct part *gpu)
{
    if (judge_needs(judge, gpu, TRAIT_UNCORRECTED))
        judge_add(judge, pass_or(!part_number(gpu, TRAIT_UNCORRECTED), RESULT_FAIL),
                  judge_say(judge, "%s uncorrectable", part_text(gpu, TRAIT_UNCORRECTED)),
                  "0 since the driver was loaded",
                  aim(judge, gpu, "--gpu-reset  # if they return, replace the GPU"));
}

/* RDMA has taken dma-buf memory since Linux 5.12. */
static bool kernel_has_dma_buf(const char *release)
{
    uint64_t major = 0, minor = 0;
    return number_scan_u64(&release, &major) && *release++ == '.' &&
           number_scan_u64(&release, &minor) && (major > 5 || (major == 5 && minor >= 12));
}

static bool has_gpu_of(const struct judge *judge, const char *driver)
{
    VECTOR_EACH (gpu, &judge->inventory->parts[PART_GPU])
        if (part_is(*gpu, TRAIT_DRIVER, driver))
            return true;
    return false;
}

static void check_direct(struct judge *judge, const struct part *host)
{
    const char *expected = "a peer memory module, or dma-buf";
    const bool has_nvidia = has_gpu_of(judge, "nvidia");
    if (!judge->inventory->parts[PART_GPU].count || !port_count_up(judge) ||
        !judge_needs(judge, host, TRAIT_PEER_MEMORY))
        return;
    if (*part_text(host, TRAIT_PEER_MEMORY)) {
        judge_add(judge, RESULT_PASS, part_text(host, TRAIT_PEER_MEMORY), expected, NULL);
    } else if (!has_nvidia && !has_gpu_of(judge, "amdgpu")) {
        judge_add(judge, RESULT_SKIP, "no peer memory module, and ibtop doesn't know this driver",
                  NULL, "needs NVIDIA's or AMD's driver; or put the maker's test under [commands]");
    } else if (judge_needs(judge, host, TRAIT_KERNEL) &&
               (!has_nvidia || judge_needs(judge, host, TRAIT_OPEN_NVIDIA))) {
        const bool works = kernel_has_dma_buf(part_text(host, TRAIT_KERNEL)) &&
                           (!has_nvidia || part_number(host, TRAIT_OPEN_NVIDIA));
        judge_add(judge, pass_or(works, RESULT_WARN),
                  works ? "dma-buf" : "neither: GPU traffic is copied through host memory",
                  expected,
                  has_nvidia ? "modprobe nvidia_peermem" : "uname -r  # dma-buf needs Linux 5.12");
    }
}

const struct rule gpu_rules[] = {
    {"gpu.count", KIND(HOST), check_count, "the host has as many GPUs as the site says"},
    {"gpu.bus", KIND(GPU), check_bus, "no GPU has fallen off the bus"},
    {"gpu.temperature", KIND(GPU), check_temperature, "no GPU is hot"},
    {"gpu.power", KIND(GPU), check_power, "each GPU's power can be read"},
    {"gpu.retirement", KIND(GPU), check_retirement, "no bad memory is waiting to be retired"},
    {"gpu.ecc", KIND(GPU), check_ecc, "no memory error was left uncorrected"},
    {"gpu.direct", KIND(HOST), check_direct, "adapters can reach GPU memory (GPUDirect)"},
    {0},
};
