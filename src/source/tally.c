// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/tally.h"

void tally_add(struct tally *tally, enum metric_id metric, const char *name, uint64_t value)
{
    uint64_t mark = 1;
    while (*name)
        mark = mark * 131 + (unsigned char)*name++;
    tally->entries[metric].sum += value;
    tally->entries[metric].parts += mark;
}

void tally_spoil(struct tally *tally, enum metric_id metric, enum value_status status)
{
    tally->entries[metric].failure = status;
}

static bool is_tallied(enum metric_id metric)
{
    return metrics[metric].kind == KIND_COUNTER && !metrics[metric].bits &&
           metric != METRIC_LINK_FLAPS;
}

/* A part that comes or goes would show as a burst of events, or as a reset. */
static enum value_status status_of(const struct tally_entry *entry)
{
    if (entry->failure != VALUE_KNOWN)
        return entry->failure;
    if (!entry->parts)
        return VALUE_MISSING;
    return entry->earlier_parts && entry->parts != entry->earlier_parts ? VALUE_RESTARTED
                                                                        : VALUE_KNOWN;
}

void tally_put(struct tally *tally, metric_groups groups, struct sample *sample)
{
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        struct tally_entry *entry = &tally->entries[metric];
        uint64_t parts = entry->earlier_parts;
        if (is_tallied(metric) && (groups & GROUP_BIT(metrics[metric].group))) {
            const enum value_status status = status_of(entry);
            if (status == VALUE_KNOWN)
                sample_put_counter(sample, metric, entry->sum,
                                   (struct counter_shape){.bits = 32, .scale = 1});
            else
                sample_put_unknown(sample, metric, status);
            parts = status == VALUE_KNOWN ? entry->parts : 0;
        }
        *entry = (struct tally_entry){.earlier_parts = parts};
    }
}
