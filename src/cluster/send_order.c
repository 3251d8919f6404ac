// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/send_order.h"

#include "base/buffer.h"
#include "base/clock.h"

#include <string.h>

static void add_groups(struct buffer *out, metric_groups groups)
{
    const size_t start = out->length;
    for (enum metric_group group = 0; group < GROUP_COUNT; group++)
        if (groups & GROUP_BIT(group))
            buffer_format(out, "%s%s", out->length > start ? "," : "", metric_group_names[group]);
}

static void add_term(struct strings *arguments, const struct spec_term *term)
{
    struct buffer text = {0};
    buffer_format(&text, "%s=%s", term->first_port_only ? "--device" : "--multi-devices",
                  term->pattern);
    VECTOR_EACH (range, &term->ports)
        buffer_format(&text, "%c%u-%u", range == term->ports.items ? ':' : ',', range->first,
                      range->last);
    VECTOR_PUSH(arguments, text.data);
}

void send_order_write(const struct send_order *order, struct strings *arguments)
{
    const struct schedule *schedule = &order->schedule;
    struct buffer send = {0};
    buffer_add(&send, "--send=");
    add_groups(&send, schedule->groups);
    buffer_add_char(&send, '/');
    add_groups(&send, schedule->slow_groups);
    VECTOR_PUSH(arguments, send.data);
    strings_add(arguments, "--format=none");
    strings_add(arguments, "--config=/dev/null"); /* or the host's own alerts would run too */
    VECTOR_PUSH(arguments, memory_format("--interval=%.9f", clock_seconds(schedule->interval_ns)));
    if (schedule->burst_ns && schedule->burst_ns < schedule->interval_ns)
        VECTOR_PUSH(arguments,
                    memory_format("--burst=%.6f", clock_seconds(schedule->burst_ns) * 1e3));
    if (order->source != SOURCE_AUTO)
        strings_add(arguments, order->source == SOURCE_MAD ? "--source=mad" : "--source=sysfs");
    if (order->selection->all)
        strings_add(arguments, "--all");
    VECTOR_EACH (term, &order->selection->spec)
        add_term(arguments, term);
    VECTOR_PUSH(arguments, NULL);
}

bool send_order_parse_groups(const char *text, metric_groups *groups, metric_groups *slow_groups,
                             struct error *error)
{
    for (metric_groups *target = groups; *text; text += *text != '\0') {
        const size_t length = strcspn(text, ",/");
        enum metric_group group = 0;
        while (group < GROUP_COUNT && (strlen(metric_group_names[group]) != length ||
                                       strncmp(metric_group_names[group], text, length) != 0))
            group++;
        if (group == GROUP_COUNT && length)
            return error_usage(error,
                               "--send: no group is called '%.*s'; install the same ibtop on "
                               "all hosts",
                               (int)length, text);
        *target |= length ? GROUP_BIT(group) : 0;
        text += length;
        target = *text == '/' ? slow_groups : target;
    }
    return true;
}
