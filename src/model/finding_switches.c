// SPDX-License-Identifier: GPL-2.0-or-later
/* The rules that compare a fabric's links with their like: degraded links and uneven uplinks. */
#include "model/finding_fabric.h"

#include "base/number.h"

#include <string.h>

enum {
    RATES_MAX = 8,
    LEAST_LIKE = 3,
    FULL_PERCENT = 80,
    UNEVEN_FACTOR = 3
};

enum link_class {
    HOST_LINK,
    TRUNK,
    CLASS_COUNT
};

/* How many links run at each rate. */
struct tally {
    const struct link *examples[RATES_MAX];
    size_t counts[RATES_MAX], total;
};

/* One switch. */
struct hub {
    struct tally tallies[CLASS_COUNT];
    size_t hosts, uplinks, measured;
    const struct row *first_uplink, *busiest;
    double total_percent, busiest_percent;
};

/* A link, and the switch that it is compared within. */
struct member {
    const struct row *row;
    struct hub *hub, *far_hub; /* only a trunk has the second */
};

struct hubs {
    VECTOR(struct member) members;
    struct map by_name;
    VECTOR(struct hub *) all;
    struct tally tallies[CLASS_COUNT];
};

static enum link_class class_of(const struct row *row)
{
    return strcmp(subject_fact(row->subject, FACT_NODE_KIND), "switch") == 0 ? TRUNK : HOST_LINK;
}

static struct hub *find_hub(struct hubs *hubs, const struct row *row, enum fact end)
{
    const char *name = subject_fact(row->subject, end);
    struct hub *hub = map_get(&hubs->by_name, name);
    if (!hub) {
        map_put(&hubs->by_name, name, hub = memory_new(1, sizeof(*hub)));
        VECTOR_PUSH(&hubs->all, hub);
    }
    return hub;
}

static void tally_add(struct tally *tally, const struct link *link)
{
    size_t i = 0;
    while (i < RATES_MAX && tally->counts[i] && tally->examples[i]->bits_per_s != link->bits_per_s)
        i++;
    if (i == RATES_MAX || !link->bits_per_s)
        return;
    tally->examples[i] = link;
    tally->counts[i]++;
    tally->total++;
}

/* The commonest of the faster rates, if most of the other links are faster. */
static const struct link *find_faster(const struct tally *tally, const struct link *link)
{
    const struct link *commonest = NULL;
    size_t faster = 0, most = 0;
    for (size_t i = 0; i < RATES_MAX && tally->counts[i]; i++) {
        if (tally->examples[i]->bits_per_s <= link->bits_per_s)
            continue;
        faster += tally->counts[i];
        if (tally->counts[i] > most) {
            most = tally->counts[i];
            commonest = tally->examples[i];
        }
    }
    return 2 * faster >= tally->total ? commonest : NULL;
}

static bool is_at_its_best(const struct row *row)
{
    double gbits = 0;
    return number_parse_decimal(subject_fact(row->subject, FACT_BEST_RATE), &gbits) &&
           (double)row->link.bits_per_s >= gbits * 1e9 * 0.99;
}

/* What both ends support is no measure by itself: the cable, or a setting, may allow less. */
static void judge_rate(const struct row *row, const struct tally *like, struct findings *findings)
{
    char label[LINK_LABEL_SIZE], rate[LINK_TEXT_SIZE], better[LINK_TEXT_SIZE];
    const struct cell *history = row->cells[METRIC_LINK_RATE];
    const struct link earlier = {.bits_per_s = history ? link_rate_if_possible(history->peak) : 0};
    const struct link *faster = find_faster(like, &row->link);
    if (!row->link.bits_per_s || (!faster && earlier.bits_per_s <= row->link.bits_per_s) ||
        is_at_its_best(row))
        return;
    findings_add(findings, "degraded_link", row, SEVERITY_FAULT,
                 "%s is degraded: it runs at %s, and %s at %s. Reseat or replace the cable.",
                 fabric_link_label(label, row), link_format_rate(rate, &row->link),
                 faster ? "its like" : "earlier it ran",
                 link_format_rate(better, faster ? faster : &earlier));
}

/* A trunk to a switch with about as many hosts leads sideways. */
static void add_if_uplink(struct hub *hub, const struct hub *far_hub, const struct row *row)
{
    double percent = 0;
    if (2 * far_hub->hosts > hub->hosts)
        return;
    if (!hub->uplinks++)
        hub->first_uplink = row;
    if (!row_latest(row, METRIC_IFUTIL, &percent))
        return;
    cell_recent(row->cells[METRIC_IFUTIL], &percent);
    hub->measured++;
    hub->total_percent += percent;
    if (percent > hub->busiest_percent) {
        hub->busiest_percent = percent;
        hub->busiest = row;
    }
}

static void judge_load(const struct hub *hub, struct findings *findings)
{
    char label[LINK_LABEL_SIZE];
    if (hub->measured < 2 || hub->busiest_percent < FULL_PERCENT)
        return;
    const double others = (hub->total_percent - hub->busiest_percent) / (double)(hub->measured - 1);
    if (others * UNEVEN_FACTOR <= hub->busiest_percent)
        findings_add(findings, "uneven_uplinks", hub->busiest, SEVERITY_WARNING,
                     "%s is %.0f%% full while the switch's other %zu uplinks average %.0f%%: its "
                     "uplinks are uneven. Check the routing engine, and adaptive routing.",
                     fabric_link_label(label, hub->busiest), hub->busiest_percent,
                     hub->measured - 1, others);
}

static int compare_hubs(const void *left, const void *right)
{
    const struct hub *a = *(struct hub *const *)left, *b = *(struct hub *const *)right;
    if (a->hosts != b->hosts)
        return a->hosts < b->hosts ? -1 : 1;
    return (a->uplinks > b->uplinks) - (a->uplinks < b->uplinks);
}

/* Finds cables that were out before the start. `like` have equally many hosts, in sorted order. */
static void judge_counts(struct hub *const *like, size_t count, struct findings *findings)
{
    const size_t usual = like[count / 2]->uplinks;
    size_t agreeing = 0;
    for (size_t i = 0; i < count; i++)
        agreeing += like[i]->uplinks == usual;
    if (!like[0]->hosts || count < LEAST_LIKE || 3 * agreeing < 2 * count)
        return;
    /* With half as many or fewer it was built that way. */
    for (size_t i = 0; like[i]->uplinks < usual; i++)
        if (2 * like[i]->uplinks > usual)
            findings_add(findings, "few_uplinks", like[i]->first_uplink, SEVERITY_WARNING,
                         "%s has %zu uplinks, and switches with as many hosts have %zu: its "
                         "uplinks are uneven. Look for a cable that is out with 'iblinkinfo'.",
                         subject_fact(like[i]->first_uplink->subject, FACT_NODE), like[i]->uplinks,
                         usual);
}

static void judge_hubs(struct hubs *hubs, struct findings *findings)
{
    size_t first = 0;
    VECTOR_SORT(&hubs->all, compare_hubs);
    for (size_t i = 0; i < hubs->all.count; i++) {
        judge_load(hubs->all.items[i], findings);
        if (i + 1 < hubs->all.count && hubs->all.items[i + 1]->hosts == hubs->all.items[i]->hosts)
            continue;
        judge_counts(hubs->all.items + first, i + 1 - first, findings);
        first = i + 1;
    }
}

struct hubs *hubs_new(void)
{
    return memory_new(1, sizeof(struct hubs));
}

void hubs_add_link(struct hubs *hubs, const struct row *row)
{
    if (!row->subject->facts[FACT_PEER_NODE])
        return;
    const enum link_class class = class_of(row);
    struct hub *far_hub = find_hub(hubs, row, FACT_PEER_NODE);
    struct hub *hub = class == TRUNK ? find_hub(hubs, row, FACT_NODE) : far_hub;
    hub->hosts += class == HOST_LINK;
    tally_add(&hub->tallies[class], &row->link);
    tally_add(&hubs->tallies[class], &row->link);
    VECTOR_PUSH(&hubs->members, (struct member){row, hub, class == TRUNK ? far_hub : NULL});
}

void hubs_finish(struct hubs *hubs, struct findings *findings)
{
    VECTOR_EACH (member, &hubs->members) {
        const enum link_class class = member->far_hub ? TRUNK : HOST_LINK;
        const struct tally *own = &member->hub->tallies[class];
        judge_rate(member->row, own->total >= LEAST_LIKE ? own : &hubs->tallies[class], findings);
        if (member->far_hub)
            add_if_uplink(member->hub, member->far_hub, member->row);
    }
    judge_hubs(hubs, findings);
    VECTOR_FREE(&hubs->members);
    VECTOR_FREE(&hubs->all);
    map_free(&hubs->by_name, free);
    free(hubs);
}
