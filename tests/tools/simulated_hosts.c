// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Stands in for pdsh, and for the hosts behind it: each host after -w sends a line a second for 8
 * busy ports, with every group of metrics that the command names. It reaches no host.
 */
#include "base/clock.h"
#include "base/text.h"
#include "cluster/hostlist.h"
#include "cluster/protocol.h"
#include "cluster/relay.h"
#include "output/json.h"

#include <stdio.h>
#include <string.h>

enum {
    PORTS = 8
};

static void add_port(struct sample *sample, const struct subject *port, metric_groups groups,
                     int64_t now_ns)
{
    const metric_groups growing = GROUP_BIT(GROUP_TRAFFIC) | GROUP_BIT(GROUP_CONGESTION);
    struct reading *reading = sample_add_reading(sample, port);
    reading->link = (struct link){
        LINK_UP, PHYSICAL_LINK_UP, LAYER_INFINIBAND, SPEED_NDR, 4, 7, link_data_rate(SPEED_NDR, 4)};
    reading->before_ns = now_ns - 80000;
    reading->after_ns = now_ns - 20000;
    for (enum metric_id id = 0; id < METRIC_COUNT; id++) {
        const metric_groups group = GROUP_BIT(metrics[id].group);
        const uint64_t count =
            metrics[id].unit == UNIT_BYTES ? (uint64_t)now_ns * 10 : (uint64_t)now_ns / 100;
        if (metrics[id].kind == KIND_COUNTER && (groups & group))
            sample_put_counter(
                sample, id, growing & group ? count : 0,
                (struct counter_shape){64, true, metrics[id].unit == UNIT_BYTES ? 4 : 1});
    }
}

static void print_frames(const char *host, const struct buffer *line)
{
    for (size_t at = 0, length = line->length - 1; at < length; at += FRAME_TEXT_MAX) {
        const bool is_last = length - at <= FRAME_TEXT_MAX;
        printf("%s: %c%c%.*s.\n", host, FRAME_MARK, is_last ? FRAME_LINE : FRAME_PART,
               is_last ? (int)(length - at) : FRAME_TEXT_MAX, line->data + at);
        fflush(stdout);
    }
}

static void send_line(const char *host, struct relay_writer *writer, struct subject *const *ports,
                      metric_groups groups)
{
    const struct relay_time now = {clock_now_ns(), clock_wall_ns()};
    struct sample sample = {0};
    struct buffer line = {0};
    if (!writer->forms.count)
        printf("%s: %c%c\n%s: %c%c\n", host, FRAME_MARK, FRAME_NODE, host, FRAME_MARK,
               FRAME_STARTED);
    for (size_t i = 0; i < PORTS; i++)
        add_port(&sample, ports[i], groups, now.now_ns);
    json_add_line(&line, relay_write(writer, &sample, now));
    print_frames(host, &line);
    buffer_free(&line);
    sample_free(&sample);
}

int main(int argc, char **argv)
{
    static struct hostlist hosts;
    static struct subject *ports[PORTS];
    static struct relay_writer writers[HOSTS_MAX];
    metric_groups groups = 0;
    char name[16];
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i - 1], "-w") == 0)
            hostlist_parse(&hosts, argv[i], &(struct error){0});
    const char *order = strstr(argv[argc - 1], "--send");
    for (enum metric_group group = 0; order && group < GROUP_COUNT; group++)
        groups |= strstr(order, metric_group_names[group]) ? GROUP_BIT(group) : 0;
    for (size_t i = 0; i < PORTS; i++) {
        ports[i] = subject_new(SUBJECT_PORT, text_format(name, sizeof(name), "mlx5_%zu:1", i));
        subject_set(ports[i], FACT_DEVICE, text_format(name, sizeof(name), "mlx5_%zu", i));
        subject_set(ports[i], FACT_PORT, "1");
    }
    const int64_t start_ns = clock_now_ns(), count = (int64_t)hosts.names.count;
    for (int64_t sent = 0; count && !ferror(stdout); sent++) {
        const struct timespec due = clock_timespec(start_ns + sent * NS_PER_S / count);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        send_line(hosts.names.items[sent % count], &writers[sent % count], ports, groups);
    }
    return 0;
}
