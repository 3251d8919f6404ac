// SPDX-License-Identifier: GPL-2.0-or-later
/* floor sysfs|mad PORTS INTERVAL_MS: the least that reading labhca's traffic can cost. No output.
 */
#include "base/clock.h"
#include "base/number.h"
#include "source/channel.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct target {
    int files[TRAFFIC_COUNTERS];
    struct channel channel;
    struct pma_mad request;
    uint32_t lid;
};

static bool open_target(struct target *target, const struct port *port, bool by_mad)
{
    static const char *const names[TRAFFIC_COUNTERS] = {"port_rcv_data", "port_xmit_data",
                                                        "port_rcv_packets", "port_xmit_packets"};
    const struct sysroot root = {.path = ""};
    target->lid = port_read_link(&root, port).lid;
    pma_build_request(&target->request, PMA_COUNTERS_EXTENDED, port->number, 1);
    for (size_t i = 0; !by_mad && i < TRAFFIC_COUNTERS; i++)
        if ((target->files[i] = sysfs_open(&root, "%s/counters/%s", port->path, names[i])) < 0)
            return false;
    return !by_mad || channel_open(&target->channel, port);
}

static bool read_all(const struct target *targets, size_t count, bool by_mad)
{
    struct pma_mad reply;
    bool good = true;
    for (size_t i = 0; !by_mad && i < count * TRAFFIC_COUNTERS; i++)
        good &= pread(targets[i / TRAFFIC_COUNTERS].files[i % TRAFFIC_COUNTERS], &reply, 32, 0) > 0;
    for (size_t i = 0; by_mad && i < count; i++)
        good &= channel_send(&targets[i].channel, &targets[i].request, targets[i].lid, 1000);
    for (size_t i = 0; by_mad && i < count; i++)
        good &= channel_receive(&targets[i].channel, &reply, 1000) == CHANNEL_REPLY;
    return good;
}

int main(int argc, char **argv)
{
    static struct target targets[512];
    static struct ports ports;
    struct error error;
    uint64_t count = 0, interval_ms = 0;
    bool good = argc == 4 && number_parse_u64(argv[2], &count) &&
                number_parse_u64(argv[3], &interval_ms) &&
                ports_list(&(struct sysroot){.path = ""}, &ports, &error) && count <= ports.count &&
                count <= LENGTH(targets);
    const bool by_mad = good && strcmp(argv[1], "mad") == 0;
    for (size_t i = 0; good && i < count; i++)
        good = open_target(&targets[i], &ports.items[i], by_mad);
    for (int64_t due_ns = clock_now_ns(); good; good = read_all(targets, count, by_mad)) {
        const struct timespec until = clock_timespec(due_ns += (int64_t)interval_ms * NS_PER_MS);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    }
    fputs("floor: failed; usage: floor sysfs|mad PORTS INTERVAL_MS\n", stderr);
    return 1;
}
