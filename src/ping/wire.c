// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/wire.h"

#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#define NS_IN_MS 1e6

void wire_write(const struct wire_message *message, struct buffer *out)
{
    const struct ping_link *link = &message->link;
    if (message->kind == WIRE_RAIL) {
        buffer_format(out, "rail %d %zu", message->own_row + 1, message->rail_index);
        for (size_t i = 0; i < RAIL_FACT_COUNT; i++)
            buffer_format(out, " =%s", message->rail.facts[i]);
    } else if (message->kind == WIRE_PROGRESS) {
        buffer_format(out, "progress %zu %zu %zu", message->finished, message->failed,
                      message->total);
    } else if (message->kind == WIRE_LINK) {
        buffer_format(out, "link %u %u %u %u %u %d %u %u %.0f %.0f %.0f %.0f", link->host,
                      link->from, link->to, link->status, link->is_own, link->cause, link->sent,
                      link->received, link->min_ms * NS_IN_MS, link->mean_ms * NS_IN_MS,
                      link->max_ms * NS_IN_MS, link->mdev_ms * NS_IN_MS);
    } else {
        buffer_format(out, "end %zu", message->total);
    }
    buffer_add_char(out, '\n');
}

/* `limits` are the highest values allowed. */
static bool take_numbers(char **rest, const uint64_t *limits, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!*rest || !number_parse_u64(strsep(rest, " "), &numbers[i]) || numbers[i] > limits[i])
            return false;
    return true;
}

static bool parse_rail(char *rest, const struct hostfile *file, struct wire_message *message)
{
    const uint64_t limits[] = {file->names.count, file->rail_count - 1};
    uint64_t n[LENGTH(limits)];
    if (!take_numbers(&rest, limits, n, LENGTH(n)))
        return false;
    *message = (struct wire_message){
        .kind = WIRE_RAIL, .own_row = (int32_t)n[0] - 1, .rail_index = n[1], .rail.is_used = true};
    for (size_t i = 0; i < RAIL_FACT_COUNT; i++) {
        if (!rest || *rest != '=')
            return false;
        char *fact = message->rail.facts[i];
        text_make_word(text_copy(fact, sizeof(message->rail.facts[i]), strsep(&rest, " ") + 1));
    }
    return !rest;
}

static bool parse_link(char *rest, const struct hostfile *file, struct wire_message *message)
{
    const uint64_t rail = file->rail_count - 1, ns = INT64_C(1) << 50;
    const uint64_t limits[] = {file->names.count - 1, rail,           rail, PING_FAILED, 1,  4095,
                               PING_COUNT_MAX,        PING_COUNT_MAX, ns,   ns,          ns, ns};
    uint64_t n[LENGTH(limits)];
    if (!take_numbers(&rest, limits, n, LENGTH(n)) || rest || n[7] > n[6])
        return false;
    message->kind = WIRE_LINK;
    message->link = (struct ping_link){.host = (uint32_t)n[0],
                                       .from = (uint8_t)n[1],
                                       .to = (uint8_t)n[2],
                                       .status = (uint8_t)n[3],
                                       .is_own = n[4],
                                       .cause = (int32_t)n[5],
                                       .sent = (uint32_t)n[6],
                                       .received = (uint32_t)n[7],
                                       .min_ms = (double)n[8] / NS_IN_MS,
                                       .mean_ms = (double)n[9] / NS_IN_MS,
                                       .max_ms = (double)n[10] / NS_IN_MS,
                                       .mdev_ms = (double)n[11] / NS_IN_MS};
    return true;
}

bool wire_parse(char *line, const struct hostfile *file, struct wire_message *message)
{
    const uint64_t limits[] = {PING_LINK_MAX, PING_LINK_MAX, PING_LINK_MAX};
    const char *kind = strsep(&line, " ");
    uint64_t n[LENGTH(limits)] = {0};
    if (strcmp(kind, "link") == 0)
        return parse_link(line, file, message);
    if (strcmp(kind, "rail") == 0)
        return parse_rail(line, file, message);
    const bool is_end = strcmp(kind, "end") == 0;
    if (is_end ? !take_numbers(&line, limits, &n[2], 1)
               : strcmp(kind, "progress") != 0 || !take_numbers(&line, limits, n, LENGTH(n)))
        return false;
    *message = (struct wire_message){
        .kind = is_end ? WIRE_END : WIRE_PROGRESS, .finished = n[0], .failed = n[1], .total = n[2]};
    return !line;
}
