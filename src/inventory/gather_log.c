// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel log's errors, with like lines counted together. */
#include "inventory/gather.h"

#include "base/number.h"
#include "base/text.h"
#include "source/kernel_log.h"

#include <errno.h>

enum {
    RECENT_S = 24 * 60 * 60,
    SOURCES_MAX = 256
};

static void count_error(struct inventory *inventory, struct log_error *found, double uptime_s)
{
    char name[128], text[200];
    const bool is_recent = uptime_s - (double)found->time_us / 1e6 < RECENT_S;
    if (inventory->parts[PART_LOG].count >= SOURCES_MAX)
        text_copy(found->source, sizeof(found->source), "others");
    text_format(name, sizeof(name), "%s/%s/%d", found->topic, found->source, found->gravity);
    struct part *part = inventory_part(inventory, PART_LOG, name);
    part_set(part, TRAIT_TOPIC, found->topic);
    part_set(part, TRAIT_SOURCE, found->source);
    part_set_number(part, TRAIT_GRAVITY, found->gravity);
    part_set_number(part, TRAIT_RECENT, is_recent);
    part_set_number(part, TRAIT_TIMES, part_number(part, TRAIT_TIMES) + 1);
    part_set(part, TRAIT_TEXT, text_copy(text, sizeof(text), found->text));
}

struct scan {
    struct inventory *inventory;
    double uptime_s;
    size_t records;
};

static void take_record(void *context, const char *record)
{
    struct scan *scan = context;
    struct log_error found;
    scan->records++;
    if (kernel_log_classify(record, &found))
        count_error(scan->inventory, &found, scan->uptime_s);
}

void gather_kernel_log(const struct gathering *gathering, struct part *host)
{
    /* Past the observer: a capture keeps the errors, and nothing else of the log. */
    const struct sysroot root = {.path = gathering->root->path};
    struct scan scan = {.inventory = gathering->inventory};
    char text[64];
    const char *cursor = text;
    sysfs_read(&root, text, sizeof(text), "/proc/uptime");
    number_scan_decimal(&cursor, &scan.uptime_s);
    if (!kernel_log_read(&root, take_record, &scan)) {
        const int cause = errno;
        if (gather_is_live(gathering, host, TRAIT_LOG_LINES))
            gather_fail(host, TRAIT_LOG_LINES, "/dev/kmsg", cause);
    } else if (!scan.records) {
        part_set_unread(host, TRAIT_LOG_LINES,
                        "the kernel log is empty; needs the host's /dev/kmsg");
    } else {
        part_set_number(host, TRAIT_LOG_LINES, scan.records);
    }
}
