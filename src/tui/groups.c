// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/groups.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

const char *groups_name_at(const struct row *row, enum grouping grouping, bool far)
{
    char *const *facts = row->subject->facts;
    if (!overview_is_port(row))
        return NULL;
    if (grouping == BY_HOST)
        return far ? NULL : facts[FACT_HOST];
    const char *kind = facts[far ? FACT_PEER_KIND : FACT_NODE_KIND];
    return kind && strcmp(kind, "switch") == 0 ? facts[far ? FACT_PEER_NODE : FACT_NODE] : NULL;
}

/* The map holds places counted from 1, since the vector moves. */
static struct group *find_or_add(struct groups *groups, struct map *places, const char *name)
{
    if (groups->count && strcmp(groups->items[groups->count - 1].name, name) == 0)
        return &groups->items[groups->count - 1];
    const uintptr_t place = (uintptr_t)map_get(places, name);
    if (place)
        return &groups->items[place - 1];
    VECTOR_PUSH(groups, (struct group){.name = name,
                                       .rx = NAN,
                                       .tx = NAN,
                                       .wait = NAN,
                                       .new_errors = NAN,
                                       .errors = NAN,
                                       .use_least = NAN,
                                       .use_most = NAN});
    map_put(places, name, (void *)(uintptr_t)groups->count); // NOLINT(performance-no-int-to-ptr)
    return &groups->items[groups->count - 1];
}

static void add_member(struct group *group, const struct row *row, const struct gist *gist,
                       bool far)
{
    group->first = row;
    group->members++;
    group->up += row->link.state == LINK_UP;
    group->rx = overview_sum(group->rx, far ? gist->tx : gist->rx);
    group->tx = overview_sum(group->tx, far ? gist->rx : gist->tx);
    group->wait = overview_sum(group->wait, gist->wait);
    group->new_errors = overview_sum(group->new_errors, gist->new_errors);
    group->errors = overview_sum(group->errors, gist->errors);
    if (gist->mark > group->mark)
        group->mark = gist->mark;
    if (isnan(gist->use))
        return;
    group->measured++;
    group->use_sum += gist->use;
    group->use_least = fmin(group->use_least, gist->use);
    group->use_most = fmax(group->use_most, gist->use);
}

int groups_rail_of(const struct groups *groups, const struct row *row)
{
    const char *device = row->subject->facts[FACT_DEVICE];
    for (size_t i = 0; device && i < groups->rail_count; i++)
        if (strcmp(groups->rails[i].device, device) == 0 &&
            strcmp(groups->rails[i].port, subject_fact(row->subject, FACT_PORT)) == 0)
            return (int)i;
    return -1;
}

static void add_rail(struct groups *groups, const struct row *row)
{
    const char *device = row->subject->facts[FACT_DEVICE];
    if (device && groups->rail_count < RAILS_MAX && groups_rail_of(groups, row) < 0)
        groups->rails[groups->rail_count++] =
            (struct rail){device, subject_fact(row->subject, FACT_PORT)};
}

static int compare_rails(const void *left, const void *right)
{
    const struct rail *a = left, *b = right;
    const int order = text_compare(a->device, b->device);
    return order ? order : text_compare(a->port, b->port);
}

static int compare_groups(const void *left, const void *right)
{
    return text_compare(((const struct group *)left)->name, ((const struct group *)right)->name);
}

void groups_build(struct groups *groups, enum grouping grouping, const struct monitor *monitor,
                  const struct overview *overview)
{
    struct map places = {0};
    groups->count = groups->rail_count = 0;
    while (groups->next.count < monitor->rows.count)
        VECTOR_PUSH(&groups->next, NULL);
    /* Backwards, so that each group's members end up in natural order. */
    for (size_t i = monitor->rows.count; i-- > 0;) {
        const struct row *row = monitor->rows.items[i];
        for (int far = 0; far < 2; far++) {
            const char *name = groups_name_at(row, grouping, far);
            if (!name)
                continue;
            struct group *group = find_or_add(groups, &places, name);
            groups->next.items[row->index] = group->first;
            add_member(group, row, overview_gist(overview, row), far);
            if (grouping == BY_HOST)
                add_rail(groups, row);
        }
    }
    map_free(&places, NULL);
    VECTOR_SORT(groups, compare_groups);
    qsort(groups->rails, groups->rail_count, sizeof(*groups->rails), compare_rails);
}

void groups_free(struct groups *groups)
{
    VECTOR_FREE(&groups->next);
    VECTOR_FREE(groups);
}
