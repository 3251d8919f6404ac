// SPDX-License-Identifier: GPL-2.0-or-later
/* many_findings HOSTS: prints the CPU milliseconds that findings take for a period, and their
 * count. */
#include "base/clock.h"
#include "base/text.h"
#include "model/finding_tracker.h"

#include <stdio.h>

enum {
    RAILS = 8,
    PERIODS = 10
};

/* One host in ten has a narrow rail. */
static void add_port(struct sample *sample, long host, int rail, int second)
{
    char name[64];
    struct subject *subject =
        subject_new(SUBJECT_PORT, text_format(name, sizeof(name), "gpu%ld/mlx5_%d:1", host, rail));
    const uint32_t lanes = host % 10 == 0 && rail == 3 ? 1 : 4;
    subject_set(subject, FACT_HOST, text_format(name, sizeof(name), "gpu%ld", host));
    subject_set(subject, FACT_MODEL, "MT4129");
    struct reading *reading = sample_add_reading(sample, subject);
    reading->link = (struct link){.state = LINK_UP,
                                  .speed = SPEED_NDR,
                                  .lanes = lanes,
                                  .bits_per_s = link_data_rate(SPEED_NDR, lanes)};
    reading->before_ns = reading->after_ns = sample->wall_ns;
    for (enum metric_id metric = 0; metric <= METRIC_TX_PAUSE; metric++)
        if (metrics[metric].kind == KIND_COUNTER)
            sample_put_counter(sample, metric,
                               metric <= METRIC_TX_BYTES ? (uint64_t)second * 10000000000 : 0,
                               (struct counter_shape){64, true, 1});
    subject_release(subject);
}

int main(int argc, char **argv)
{
    const long hosts = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    struct monitor monitor = {0};
    struct finding_tracker tracker = {0};
    struct sample sample = {0};
    for (int second = 1; second <= 2; second++) {
        sample.wall_ns = second * NS_PER_S;
        for (long port = 0; port < hosts * RAILS; port++)
            add_port(&sample, port / RAILS, (int)(port % RAILS), second);
        monitor_apply(&monitor, &sample);
        sample_free(&sample);
    }
    const clock_t start = clock();
    for (int period = 0; period < PERIODS; period++)
        finding_tracker_update(&tracker, &monitor);
    printf("%.3f %zu\n", (double)(clock() - start) * 1000 / CLOCKS_PER_SEC / PERIODS,
           tracker.current.count);
    finding_tracker_free(&tracker);
    monitor_free(&monitor);
    return 0;
}
