// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Bursts through the sysfs reader, from hw_counters that are cached as the kernel caches them. This
 * program has its own clock and its own files, in place of the C library's.
 */
#include "base/clock.h"
#include "base/text.h"
#include "model/burst.h"
#include "source/traffic_sysfs.h"
#include "unit/unit.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    int64_t now_us, fetched_us;
    int64_t on_us, period_us;
    uint64_t percent, cached_bytes;
} kernel;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = clock_timespec(kernel.now_us * NS_PER_US);
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void note_path(void *context, const char *path)
{
    char text[32];
    if (!strstr(path, "_bytes") && !strstr(path, "_pkts"))
        return;
    kernel.now_us += 30;
    if (kernel.now_us > kernel.fetched_us + 10000) {
        const int64_t into_us = kernel.now_us % kernel.period_us;
        kernel.fetched_us = kernel.now_us;
        kernel.cached_bytes = (uint64_t)(kernel.now_us / kernel.period_us * kernel.on_us +
                                         (into_us < kernel.on_us ? into_us : kernel.on_us)) *
                              kernel.percent * 500;
    }
    text_format(text, sizeof(text), "%020llu\n", (unsigned long long)kernel.cached_bytes);
    assert_int_equal(pwrite(*(int *)context, text, 21, 0), 21);
}

static double highest_peak(uint64_t percent, int64_t on_us, int64_t period_us)
{
    static const char *const names[] = {"rx_pkts", "tx_pkts", "rx_bytes", "tx_bytes"};
    char folder[] = "/tmp/ibtop-cache-XXXXXX", path[128], target[64];
    int value = memfd_create("value", 0);
    const struct sysroot root = {mkdtemp(folder), note_path, &value};
    const struct port port = {0};
    struct traffic_sysfs source;
    struct burst burst = {0};
    uint64_t seed = percent;
    mkdir(text_format(path, sizeof(path), "%s/hw_counters", folder), 0700);
    text_format(target, sizeof(target), "/proc/self/fd/%d", value);
    for (size_t i = 0; i < LENGTH(names); i++)
        assert_int_equal(
            symlink(target, text_format(path, sizeof(path), "%s/hw_counters/%s", folder, names[i])),
            0);
    kernel.now_us = 1000000, kernel.fetched_us = 0;
    kernel.percent = percent, kernel.on_us = on_us, kernel.period_us = period_us;
    traffic_sysfs_open(&source, &root, &port);
    for (int step = 0; step < 2000; step++) {
        struct traffic traffic;
        kernel.now_us += 700 + (int64_t)random_below(&seed, 300);
        traffic_sysfs_read(&source, &root, &port, &traffic);
        struct burst_point point = {.rx = {traffic.data[METRIC_RX_BYTES].raw, traffic.before_ns,
                                           traffic.after_ns, 1,
                                           traffic.data[METRIC_RX_BYTES].shape}};
        point.tx = point.rx;
        point.tx.raw = traffic.data[METRIC_TX_BYTES].raw;
        if (!traffic.is_repeat)
            burst_add(&burst, &point, UINT64_C(400000000000));
    }
    traffic_sysfs_close(&source);
    for (size_t i = 0; i < LENGTH(names); i++)
        unlink(text_format(path, sizeof(path), "%s/hw_counters/%s", folder, names[i]));
    rmdir(text_format(path, sizeof(path), "%s/hw_counters", folder));
    rmdir(folder);
    close(value);
    return burst_take(&burst).peak_percent;
}

TEST(a_steady_port_fakes_no_peak_when_the_cache_expires_between_two_files)
{
    assert_near(highest_peak(20, 1000, 1000), 19.5, 0.501);
    assert_near(highest_peak(50, 1000, 1000), 49.5, 0.501);
}

TEST(traffic_that_begins_behind_the_cache_fakes_no_peak)
{
    assert_near(highest_peak(20, 50000, 107000), 19, 1.001);
    assert_near(highest_peak(50, 50000, 107000), 48, 2.001);
}

TEST(a_burst_that_outlasts_the_cache_is_seen)
{
    assert_near(highest_peak(100, 20000, 200000), 95, 5.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_port_fakes_no_peak_when_the_cache_expires_between_two_files),
        cmocka_unit_test(traffic_that_begins_behind_the_cache_fakes_no_peak),
        cmocka_unit_test(a_burst_that_outlasts_the_cache_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
