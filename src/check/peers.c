// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/peers.h"

#include "base/text.h"
#include "check/port_use.h"
#include "cluster/hostlist.h"

#include <string.h>

static void count_ports_up(struct peers *peers, const struct judge *judge)
{
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT]) {
        if (!port_is_up(*port) || port_use(judge, *port) != USE_JOBS)
            continue;
        size_t *count = map_get(&peers->ports_up, (*port)->name);
        if (!count)
            map_put(&peers->ports_up, (*port)->name, count = memory_new(1, sizeof(*count)));
        ++*count;
    }
}

void peers_add(struct peers *peers, const struct rule_choice *choice, struct judge *judge)
{
    judge->undecided = &peers->undecided;
    judge->values = &peers->values;
    rules_apply(choice, judge);
    count_ports_up(peers, judge);
    peers->host_count++;
}

static void add_for_hosts(struct report *report, const struct report_entry *entry,
                          const struct result *result)
{
    VECTOR_EACH (host, &entry->hosts)
        report_add(report, *host, result);
}

static void decide_ports(const struct peers *peers, struct report *report)
{
    VECTOR_EACH (entry, &peers->undecided) {
        struct result result = (*entry)->result;
        const size_t *up = map_get(&peers->ports_up, result.subject);
        char found[96];
        if (up && 2 * *up > peers->host_count - 1) {
            result.status = RESULT_FAIL;
            result.found =
                text_format(found, sizeof(found), "down, but up on %zu of %zu other hosts", *up,
                            peers->host_count - 1);
            result.expected = "up";
            if ((*entry)->result.status == RESULT_SKIP)
                result.fix = "ibtop --list-ports  # then check the cable and the switch port";
        } else if (result.status == RESULT_PASS) {
            result.fix = NULL;
        }
        add_for_hosts(report, *entry, &result);
    }
}

/* "gpu117 has 1.2", or "263 hosts have 1.3". */
static void say_who_has(const struct report_entry *entry, bool by_name, struct buffer *out)
{
    enum {
        LONGEST_NAMES = 60
    };
    struct buffer names = {0};
    if (by_name || entry->hosts.count == 1)
        hostlist_fold((char *const *)entry->hosts.items, entry->hosts.count, &names);
    if (names.length && (names.length <= LONGEST_NAMES || entry->hosts.count == 1))
        buffer_add(out, names.data);
    else
        buffer_format(out, "%zu hosts", entry->hosts.count);
    buffer_format(out, " %s %s", entry->hosts.count == 1 ? "has" : "have", entry->result.found);
    buffer_free(&names);
}

/* `group` has the values of one thing, the commonest first. */
static void compare_group(struct report_entry *const *group, size_t count, struct report *report)
{
    const bool is_tie = count > 1 && group[0]->hosts.count == group[1]->hosts.count;
    for (size_t i = 0; i < count; i++) {
        struct result result = group[i]->result;
        struct buffer found = {0};
        const bool differs = i || is_tie;
        say_who_has(group[i || !is_tie ? 0 : 1], is_tie, &found);
        if (differs) {
            buffer_add(&found, "; ");
            say_who_has(group[i], true, &found);
        }
        result.status = pass_or(!differs, RESULT_WARN);
        result.found = buffer_text(&found);
        result.expected = is_tie ? "the same on all hosts" : group[0]->result.found;
        result.fix = differs ? result.fix : NULL;
        add_for_hosts(report, group[i], &result);
        buffer_free(&found);
    }
}

static int compare_things(const struct report_entry *a, const struct report_entry *b)
{
    const int order = strcmp(a->result.check, b->result.check);
    return order ? order : strcmp(a->result.subject, b->result.subject);
}

static int compare_values(const void *left, const void *right)
{
    const struct report_entry *a = *(struct report_entry *const *)left;
    const struct report_entry *b = *(struct report_entry *const *)right;
    const int order = compare_things(a, b);
    if (order || a->hosts.count == b->hosts.count)
        return order ? order : strcmp(a->result.found, b->result.found);
    return a->hosts.count > b->hosts.count ? -1 : 1;
}

void peers_finish(struct peers *peers, struct report *report)
{
    struct report_entry *const *values = peers->values.items;
    decide_ports(peers, report);
    VECTOR_SORT(&peers->values, compare_values);
    for (size_t first = 0, end = 0; first < peers->values.count; first = end) {
        while (end < peers->values.count && compare_things(values[first], values[end]) == 0)
            end++;
        compare_group(values + first, end - first, report);
    }
}

void peers_free(struct peers *peers)
{
    report_free(&peers->values);
    report_free(&peers->undecided);
    map_free(&peers->ports_up, free);
}
