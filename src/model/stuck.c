// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/stuck.h"

#include "base/number.h"

uint32_t stuck_mask(enum metric_id metric)
{
    /* In the order of CounterSelect's bits, and then CounterSelect2's. */
    static const enum metric_id selected[] = {METRIC_SYMBOL_ERRORS,
                                              METRIC_LINK_RECOVERIES,
                                              METRIC_LINK_DOWNED,
                                              METRIC_RCV_ERRORS,
                                              METRIC_REMOTE_PHYSICAL_ERRORS,
                                              METRIC_SWITCH_RELAY_ERRORS,
                                              METRIC_XMIT_DISCARDS,
                                              METRIC_XMIT_CONSTRAINT_ERRORS,
                                              METRIC_RCV_CONSTRAINT_ERRORS,
                                              METRIC_LINK_INTEGRITY_ERRORS,
                                              METRIC_BUFFER_OVERRUNS,
                                              METRIC_VL15_DROPPED,
                                              METRIC_TX_BYTES,
                                              METRIC_RX_BYTES,
                                              METRIC_TX_PACKETS,
                                              METRIC_RX_PACKETS,
                                              METRIC_XMIT_WAIT};
    for (uint32_t bit = 0; bit < LENGTH(selected); bit++)
        if (selected[bit] == metric)
            return 1U << bit;
    return 0;
}

void stuck_add_perfquery(struct stuck_place place, uint32_t mask, struct buffer *out)
{
    buffer_add(out, "perfquery");
    if (place.device) {
        buffer_add(out, " -C ");
        buffer_add_quoted(out, place.device);
        buffer_format(out, " -P %u", place.port);
    }
    /* A mask can only follow a LID. Without both, it clears all of the local port's counters. */
    buffer_add(out, " -R");
    if (place.lid)
        buffer_format(out, " %u %u 0x%x", place.lid, place.port, mask);
}

static uint32_t number_in(const struct row *row, enum fact fact)
{
    uint64_t number = 0;
    number_parse_u64(subject_fact(row->subject, fact), &number);
    return (uint32_t)number;
}

static uint32_t mask_at_end(const struct row *row, enum metric_id only, bool is_far)
{
    uint32_t mask = 0;
    for (size_t i = 0; i < row->present.count; i++) {
        const enum metric_id metric = row->present.ids[i];
        const struct last_count *last =
            is_far ? row->cells[metric]->far : &row->cells[metric]->near;
        if ((only == METRIC_COUNT || only == metric) && last && last->known &&
            count_is_stuck(&last->count))
            mask |= stuck_mask(metric);
    }
    return mask;
}

static void add_commands(const struct row *row, enum metric_id metric, struct buffer *out)
{
    const struct subject *subject = row->subject;
    const struct stuck_place ends[] = {
        {subject->kind == SUBJECT_PORT ? subject->facts[FACT_DEVICE] : NULL, row->link.lid,
         number_in(row, FACT_PORT)},
        {NULL, number_in(row, FACT_PEER_LID), number_in(row, FACT_PEER_PORT)}};
    for (size_t end = 0; end < LENGTH(ends); end++) {
        const uint32_t mask = mask_at_end(row, metric, end == 1);
        if (!mask || (!ends[end].device && !ends[end].lid))
            continue;
        buffer_join(out, "; ", "");
        stuck_add_perfquery(ends[end], mask, out);
    }
}

bool stuck_add_command(const struct row *row, enum metric_id metric, struct buffer *out)
{
    struct buffer commands = {0};
    const char *host = row->subject->facts[FACT_HOST];
    add_commands(row, metric, &commands);
    const bool any = commands.length > 0;
    if (any && host) {
        buffer_add(out, *host == '-' ? "ssh -- " : "ssh ");
        buffer_add_quoted(out, host);
        buffer_add_char(out, ' ');
        buffer_add_quoted(out, buffer_text(&commands));
    } else {
        buffer_add(out, buffer_text(&commands));
    }
    buffer_free(&commands);
    return any;
}
