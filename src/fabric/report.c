// SPDX-License-Identifier: GPL-2.0-or-later
/* From a sweep that has been audited to the readings of a sample. */
#include "base/buffer.h"
#include "base/text.h"
#include "fabric/subnet.h"

#include <inttypes.h>

static bool has_counter(const struct end *end, size_t index)
{
    return end->node->is_confirmed && end->read_now >> index & 1;
}

static bool claims_counter(const struct end *end, size_t index)
{
    enum pma_attribute attribute = 0;
    return pma_attribute_of(subnet_counters[index].metric, end->node->abilities, &attribute);
}

/* Without PortXmitWait the field reads 0; mlx5's driver fills it without claiming to. */
static bool lacks_counter(const struct end *end, size_t index)
{
    return !end ||
           (!claims_counter(end, index) && has_counter(end, index) && !end->counters[index].raw);
}

static const char *explain_link(const struct link *link)
{
    if (link->state == LINK_DOWN)
        return "the link is down; check the cable and the node at each end";
    if (link->state == LINK_GONE)
        return "the link is no longer in the fabric; it is followed again if it returns";
    return link_explain_state(link);
}

/* Why an end of a link that is up has no value. */
static enum value_status explain_end(const struct cable *cable, const struct end *end,
                                     struct sample *sample)
{
    const struct node *node = end->node;
    if (node->has_moved) {
        sample_put_problem(sample, "a LID has changed; the link is followed at its new one");
        return VALUE_RESTARTED;
    }
    if (node->is_silent) {
        sample_put_problem(sample, end == cable->near
                                       ? "the node doesn't answer; check that it is running"
                                       : "the far end doesn't answer; check that it is running");
        return VALUE_UNREADABLE;
    }
    return VALUE_PENDING;
}

/* False where nothing is wrong, but there is no value yet: the next step then covers the gap. */
static bool get_datum(const struct cable *cable, const struct end *end, size_t index,
                      struct sample *sample, struct datum *datum)
{
    const bool is_known = has_counter(end, index);
    *datum = is_known ? end->counters[index]
                      : (struct datum){.status = (uint8_t)explain_end(cable, end, sample)};
    if (is_known)
        return end == cable->near || !cable->is_doubted;
    return datum->status != VALUE_PENDING;
}

static void put_traffic(const struct cable *cable, enum metric_id metric, struct sample *sample)
{
    static const enum metric_id mirrored[TRAFFIC_COUNTERS] = {
        [METRIC_RX_PACKETS] = METRIC_TX_PACKETS,
        [METRIC_TX_PACKETS] = METRIC_RX_PACKETS,
        [METRIC_RX_BYTES] = METRIC_TX_BYTES,
        [METRIC_TX_BYTES] = METRIC_RX_BYTES};
    const bool is_mirrored = cable->far && cable->traffic_end == cable->far;
    struct datum datum;
    if (!get_datum(cable, is_mirrored ? cable->far : cable->near,
                   is_mirrored ? mirrored[metric] : metric, sample, &datum))
        datum = (struct datum){.status = VALUE_PENDING};
    datum.metric = (uint8_t)metric;
    sample_put_datum(sample, datum);
}

static void put_error(const struct cable *cable, size_t index, struct sample *sample)
{
    struct datum near, far = {0};
    if (!get_datum(cable, cable->near, index, sample, &near))
        return;
    if (cable->far && !get_datum(cable, cable->far, index, sample, &far) &&
        near.status == VALUE_KNOWN)
        return;
    if (lacks_counter(cable->near, index) && lacks_counter(cable->far, index))
        near.status = VALUE_MISSING;
    near.metric = far.metric = (uint8_t)subnet_counters[index].metric;
    far.is_far = true;
    sample_put_datum(sample, near);
    if (cable->far)
        sample_put_datum(sample, far);
}

static struct link current_link(const struct cable *cable)
{
    struct link link = cable->link;
    link.lid = cable->near->node->facts.lid;
    if (link.state == LINK_UP &&
        (!cable->far || cable->near->node->is_silent || cable->far->node->is_silent))
        link.state = LINK_SILENT;
    return link;
}

static void report_cable(const struct cable *cable, metric_groups groups, int64_t now_ns,
                         struct sample *sample)
{
    const struct end *timed = cable->traffic_end ? cable->traffic_end : cable->near;
    const bool is_timed = has_counter(timed, METRIC_RX_BYTES);
    struct reading *reading = sample_add_reading(sample, cable->subject);
    reading->link = current_link(cable);
    reading->before_ns = is_timed ? timed->before_ns : now_ns;
    reading->after_ns = is_timed ? timed->after_ns : now_ns;
    reading->epoch = cable->epoch;
    if (cable->link.state != LINK_UP)
        sample_put_problem(sample, explain_link(&cable->link));
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const enum metric_id metric = subnet_counters[i].metric;
        if (!(groups & GROUP_BIT(metrics[metric].group)))
            continue;
        if (cable->link.state != LINK_UP)
            sample_put_unknown(sample, metric,
                               link_is_trained(&cable->link) ? VALUE_UNREADABLE : VALUE_GONE);
        else if (i < TRAFFIC_COUNTERS)
            put_traffic(cable, metric, sample);
        else
            put_error(cable, i, sample);
    }
}

static void report_replaced(const struct subject *subject, int64_t now_ns, struct sample *sample)
{
    struct reading *reading = sample_add_reading(sample, subject);
    reading->before_ns = reading->after_ns = now_ns;
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        sample_put_unknown(sample, subnet_counters[i].metric, VALUE_PENDING);
}

void subnet_report(struct subnet *subnet, metric_groups groups, struct sample *sample)
{
    const int64_t now_ns = subnet->exchange.wire->now_ns(subnet->exchange.wire);
    VECTOR_EACH (cable, &subnet->cables) {
        subnet_describe(subnet, *cable);
        report_cable(*cable, groups, now_ns, sample);
    }
    VECTOR_EACH (subject, &subnet->replaced) {
        report_replaced(*subject, now_ns, sample);
        subject_release(*subject);
    }
    subnet->replaced.count = 0;
}

static void list_end(const struct end *end, struct strings *lines)
{
    struct buffer line = {0};
    for (size_t i = TRAFFIC_COUNTERS; i < COUNTER_COUNT; i++) {
        if (!has_counter(end, i) || !end->counters[i].raw || !claims_counter(end, i))
            continue;
        if (!line.length)
            buffer_format(&line, "%s:%u", end->node->name, end->number);
        buffer_format(&line, " %s=%" PRIu64, subnet_counters[i].name, end->counters[i].raw);
    }
    if (line.length)
        strings_add(lines, buffer_text(&line));
    buffer_free(&line);
}

void subnet_list_standing(const struct subnet *subnet, struct strings *lines)
{
    VECTOR_EACH (node, &subnet->nodes)
        for (uint32_t i = 0; i < node_end_count(*node); i++)
            list_end(&(*node)->ends[i], lines);
    VECTOR_SORT(lines, text_compare_items);
}
