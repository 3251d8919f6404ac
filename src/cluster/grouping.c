// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/grouping.h"

#include "cluster/hostlist.h"

#include <string.h>

struct host_group {
    char *text;
    struct strings hosts;
    struct map seen;
};

void grouping_add(struct grouping *grouping, const char *host, const char *text)
{
    struct host_group *group = map_get(&grouping->by_text, text);
    if (!group) {
        group = memory_new(1, sizeof(*group));
        group->text = memory_copy_text(text);
        map_put(&grouping->by_text, text, group);
        VECTOR_PUSH(&grouping->groups, group);
    }
    if (!map_get(&group->seen, host))
        strings_add(&group->hosts, host);
    map_put(&group->seen, host, group);
}

void grouping_take(struct grouping *grouping, struct strings *lines)
{
    VECTOR_EACH (entry, &grouping->groups) {
        struct host_group *group = *entry;
        struct buffer line = {0};
        hostlist_fold(group->hosts.items, group->hosts.count, &line);
        buffer_format(&line, ": %s", group->text);
        VECTOR_PUSH(lines, line.data);
        strings_free(&group->hosts);
        map_free(&group->seen, NULL);
        free(group->text);
        free(group);
    }
    VECTOR_FREE(&grouping->groups);
    map_free(&grouping->by_text, NULL);
    *grouping = (struct grouping){0};
}
