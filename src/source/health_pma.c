// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/health_pma.h"

#include "base/text.h"

static const char *const file_names[METRIC_COUNT] = {
    [METRIC_SYMBOL_ERRORS] = "symbol_error",
    [METRIC_LINK_RECOVERIES] = "link_error_recovery",
    [METRIC_LINK_DOWNED] = "link_downed",
    [METRIC_RCV_ERRORS] = "port_rcv_errors",
    [METRIC_REMOTE_PHYSICAL_ERRORS] = "port_rcv_remote_physical_errors",
    [METRIC_SWITCH_RELAY_ERRORS] = "port_rcv_switch_relay_errors",
    [METRIC_XMIT_DISCARDS] = "port_xmit_discards",
    [METRIC_XMIT_CONSTRAINT_ERRORS] = "port_xmit_constraint_errors",
    [METRIC_RCV_CONSTRAINT_ERRORS] = "port_rcv_constraint_errors",
    [METRIC_LINK_INTEGRITY_ERRORS] = "local_link_integrity_errors",
    [METRIC_BUFFER_OVERRUNS] = "excessive_buffer_overrun_errors",
    [METRIC_VL15_DROPPED] = "VL15_dropped",
    [METRIC_XMIT_WAIT] = "port_xmit_wait",
};

/* One PortCounters reply serves all of a tick's metrics. */
struct round {
    struct health_pma *pma;
    struct port_reader *reader;
    int64_t now_ns;
    struct pma_mad reply;
    bool asked, answered;
    const char *problem;
};

static struct datum unknown(enum metric_id metric, enum value_status status)
{
    return (struct datum){.metric = (uint8_t)metric, .status = (uint8_t)status};
}

static bool ask_for_counters(struct round *round)
{
    struct backoff *backoff = &round->pma->backoff;
    if (!round->asked && backoff_is_due(backoff, round->now_ns)) {
        round->answered = port_agent_query(&round->reader->agent, PMA_COUNTERS, &round->reply);
        if (round->answered)
            *backoff = (struct backoff){0};
        else
            backoff_fail(backoff, round->now_ns, 0);
    }
    round->asked = true;
    if (!round->answered)
        round->problem = "the port's performance agent doesn't give its error counters; try "
                         "--source sysfs";
    return round->answered;
}

static struct datum read_by_mad(struct round *round, enum metric_id metric)
{
    const struct port_agent *agent = &round->reader->agent;
    struct pma_abilities abilities = agent->abilities;
    enum pma_attribute attribute = PMA_COUNTERS;
    /* mlx5's driver answers for the port, and fills in PortXmitWait without claiming it. */
    abilities.xmit_wait |= text_starts_with(round->reader->port.driver, "mlx5");
    if (!pma_attribute_of(metric, abilities, &attribute))
        return unknown(metric, VALUE_MISSING);
    if (pma_is_answer(&agent->traffic_reply, attribute, agent->port))
        return pma_decode(&agent->traffic_reply, metric);
    if (attribute == PMA_COUNTERS && ask_for_counters(round))
        return pma_decode(&round->reply, metric);
    return unknown(metric, VALUE_UNREADABLE);
}

static struct datum read_from_file(struct round *round, enum metric_id metric)
{
    const struct sysroot *root = &round->reader->root;
    struct counter_file *file = &round->pma->files[metric];
    struct datum datum = {.metric = (uint8_t)metric, .shape = {metrics[metric].bits, true, 1}};
    if (!round->pma->looked_for[metric]) {
        char folder[2 * PORT_PATH_SIZE];
        text_format(folder, sizeof(folder), "%s/counters", round->reader->port.path);
        if (sysfs_exists(root, "%s/%s", folder, file_names[metric]))
            counter_file_init(file, folder, file_names[metric]);
        round->pma->looked_for[metric] = true;
    }
    datum.status = (uint8_t)counter_file_read(file, root, round->now_ns, &datum.raw);
    if (!round->problem)
        round->problem = counter_file_explain(file);
    return datum;
}

static struct datum read_counter(struct round *round, enum metric_id metric)
{
    const struct port_reader *reader = round->reader;
    /* RoCE ports have these files too, but an Ethernet link counts nothing in them. */
    if (reader->port.layer != LAYER_INFINIBAND && reader->port.layer != LAYER_OMNI_PATH)
        return unknown(metric, VALUE_MISSING);
    if (port_agent_is_open(&reader->agent))
        return read_by_mad(round, metric);
    if (reader->choice == SOURCE_MAD)
        return unknown(metric, reader->agent_failure.data[0].status);
    return read_from_file(round, metric);
}

struct datum health_pma_read(struct health_pma *pma, struct port_reader *reader,
                             const struct tick *tick, struct sample *sample)
{
    struct round round = {.pma = pma, .reader = reader, .now_ns = tick->due_ns};
    struct datum downed = unknown(METRIC_LINK_DOWNED, VALUE_PENDING);
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        if (!file_names[metric] || !(tick->groups & GROUP_BIT(metrics[metric].group)))
            continue;
        const struct datum datum = read_counter(&round, metric);
        sample_put_datum(sample, datum);
        if (metric == METRIC_LINK_DOWNED)
            downed = datum;
    }
    if (round.problem)
        sample_put_problem(sample, round.problem);
    return downed;
}

void health_pma_close(struct health_pma *pma)
{
    for (size_t i = 0; i < METRIC_COUNT; i++)
        counter_file_free(&pma->files[i]);
    *pma = (struct health_pma){0};
}
