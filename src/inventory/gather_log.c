// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel log's errors, with like lines counted together. */
#include "inventory/gather.h"

#include "base/lines.h"
#include "base/number.h"
#include "base/text.h"
#include "source/kernel_log.h"

#include <errno.h>
#include <unistd.h>

enum {
    RECENT_S = 24 * 60 * 60,
    SOURCES_MAX = 256,
    RECORDS_MAX = 1000000 /* a driver that floods the log must not keep the check from ending */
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

/* Each read gives one record, EAGAIN at the end, or EPIPE where the ring has overtaken the reader.
 */
static bool fill(struct lines *lines)
{
    const ssize_t length = lines->ended ? -1 : lines_fill(lines);
    if (lines->failure == EPIPE)
        lines->ended = false, lines->failure = 0;
    return length >= 0;
}

void gather_kernel_log(const struct gathering *gathering, struct part *host)
{
    /* Past the observer: a capture keeps the errors, and nothing else of the log. */
    const struct sysroot root = {.path = gathering->root->path};
    struct lines lines = {.fd = sysfs_open(&root, "/dev/kmsg")};
    struct log_error found;
    char text[64];
    const char *cursor = text;
    double uptime_s = 0;
    if (lines.fd < 0) {
        const int cause = errno;
        if (gather_is_live(gathering, host, TRAIT_LOG_LINES))
            gather_fail(host, TRAIT_LOG_LINES, "/dev/kmsg", cause);
        return;
    }
    sysfs_read(&root, text, sizeof(text), "/proc/uptime");
    number_scan_decimal(&cursor, &uptime_s);
    while (lines.number < RECORDS_MAX && fill(&lines))
        for (const char *line = NULL; (line = lines_take(&lines));)
            if (kernel_log_classify(line, &found))
                count_error(gathering->inventory, &found, uptime_s);
    if (lines.failure)
        gather_fail(host, TRAIT_LOG_LINES, "/dev/kmsg", lines.failure);
    else if (!lines.number)
        part_set_unread(host, TRAIT_LOG_LINES,
                        "the kernel log is empty; needs the host's /dev/kmsg");
    else
        part_set_number(host, TRAIT_LOG_LINES, lines.number);
    close(lines.fd);
    lines_free(&lines);
}
