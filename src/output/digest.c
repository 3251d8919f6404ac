// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/digest.h"

#include "model/finding_tracker.h"
#include "model/percentile.h"

#include <string.h>

struct row_digest {
    struct percentile *percentiles; /* one for each of the digest's columns */
    struct episodes episodes;
    bool missed_traffic;
};

struct digest {
    struct output output;
    unsigned wants;
    struct columns columns;
    VECTOR(struct row_digest) rows; /* by row index */
    int64_t start_wall_ns;          /* the monitor's, when these figures began */
    int64_t sample_wall_ns, period_wall_ns;
    struct coverage coverage;
    struct finding_tracker tracker;
    struct episodes sorted;
};

static struct digest *digest_of(struct output *output)
{
    return CONTAINER_OF(output, struct digest, output);
}

static void forget(struct digest *digest)
{
    VECTOR_EACH (row, &digest->rows) {
        for (size_t i = 0; row->percentiles && i < digest->columns.count; i++)
            percentile_clear(&row->percentiles[i]);
        free(row->percentiles);
        VECTOR_FREE(&row->episodes);
    }
    VECTOR_FREE(&digest->rows);
    digest->coverage = (struct coverage){0};
    digest->sample_wall_ns = 0;
}

static bool follow_sample(struct output *output, struct session *session,
                          const struct sample *sample, struct error *error)
{
    (void)error;
    struct digest *digest = digest_of(output);
    struct coverage *coverage = &digest->coverage;
    if (digest->start_wall_ns != session->monitor.start_wall_ns || sample->rewound)
        forget(digest);
    digest->start_wall_ns = session->monitor.start_wall_ns;
    const int64_t gap_ns = sample->wall_ns - digest->sample_wall_ns;
    if (sample->baseline && digest->sample_wall_ns && gap_ns > 0) {
        coverage->gap_count++;
        coverage->gaps_ns += gap_ns;
        if (gap_ns > coverage->longest_ns) {
            coverage->longest_ns = gap_ns;
            coverage->longest_wall_ns = digest->sample_wall_ns;
        }
    }
    digest->sample_wall_ns = sample->wall_ns;
    return true;
}

static void add_values(struct digest *digest, const struct monitor *monitor, const struct row *row)
{
    enum {
        MANY_ROWS = 256
    };
    struct row_digest *kept = &digest->rows.items[row->index];
    if (!kept->percentiles) {
        kept->percentiles = memory_new(digest->columns.count, sizeof(*kept->percentiles));
        for (size_t i = 0; i < digest->columns.count; i++)
            kept->percentiles[i].tolerance = monitor->rows.count > MANY_ROWS ? 0.01 : 0.002;
    }
    for (size_t i = 0; i < digest->columns.count; i++) {
        double value = 0;
        if (monitor_value(monitor, row, digest->columns.ids[i], &value))
            percentile_add(&kept->percentiles[i], value);
    }
}

static void add_finding(struct digest *digest, const struct finding *finding, int64_t period_ns)
{
    struct episodes *episodes = &digest->rows.items[finding->row->index].episodes;
    size_t i = 0;
    while (i < episodes->count && strcmp(episodes->items[i].finding.rule, finding->rule) != 0)
        i++;
    if (i == episodes->count)
        VECTOR_PUSH(episodes, (struct episode){.finding = *finding});
    struct episode *episode = &episodes->items[i];
    const int64_t since_ns = episode->finding.since_wall_ns;
    if (finding->severity >= episode->finding.severity)
        episode->finding = *finding;
    episode->finding.since_wall_ns = since_ns;
    episode->finding.seen_wall_ns = finding->seen_wall_ns;
    episode->starts += !episode->starts || finding->since_wall_ns == finding->seen_wall_ns;
    episode->held_ns += period_ns;
}

static bool lost_count(const struct row *row, enum metric_id metric)
{
    const double slack_seconds = 0.05;
    if (!status_has_amount(row_status(row, metric)))
        return true;
    /* A regrouped period is known if any part of it is. */
    const struct cell *cell = row->cells[metric];
    return row->subject->kind == SUBJECT_PORT && cell->period == row->period &&
           cell->seconds < row->seconds - slack_seconds;
}

static bool follow_period(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    struct digest *digest = digest_of(output);
    const struct monitor *monitor = &session->monitor;
    const int64_t period_ns = monitor->wall_ns - digest->period_wall_ns;
    digest->period_wall_ns = monitor->wall_ns;
    if (monitor->baseline)
        return true;
    digest->coverage.periods++;
    while (digest->rows.count < monitor->rows.count)
        VECTOR_PUSH(&digest->rows, (struct row_digest){0});
    VECTOR_EACH (row, &monitor->rows) {
        digest->rows.items[(*row)->index].missed_traffic |=
            lost_count(*row, METRIC_RX_BYTES) || lost_count(*row, METRIC_TX_BYTES);
        if (digest->wants & DIGEST_P95)
            add_values(digest, monitor, *row);
    }
    if (digest->wants & DIGEST_FINDINGS)
        finding_tracker_update(&digest->tracker, monitor);
    VECTOR_EACH (finding, &digest->tracker.current)
        if (finding->seen_wall_ns == monitor->wall_ns)
            add_finding(digest, finding, period_ns > 0 ? period_ns : 0);
    return true;
}

static void close_digest(struct output *output)
{
    struct digest *digest = digest_of(output);
    forget(digest);
    finding_tracker_free(&digest->tracker);
    VECTOR_FREE(&digest->sorted);
    free(digest);
}

static const struct output_ops ops = {
    .sample = follow_sample, .period = follow_period, .close = close_digest};

struct output *digest_new(const struct style *style, unsigned wants)
{
    struct digest *digest = memory_new(1, sizeof(*digest));
    digest->output =
        (struct output){.ops = &ops,
                        .groups = wants & DIGEST_P95 ? columns_groups(&style->columns) : 0,
                        .slow_groups = wants & DIGEST_FINDINGS ? FINDING_GROUPS : 0,
                        .is_brief = true};
    digest->wants = wants;
    digest->columns = style->columns;
    return &digest->output;
}

static struct digest *find_digest(const struct session *session, unsigned wanted)
{
    VECTOR_EACH (output, &session->outputs)
        if ((*output)->ops == &ops && (digest_of(*output)->wants & wanted) == wanted)
            return digest_of(*output);
    return NULL;
}

bool digest_p95(const struct session *session, const struct row *row, enum metric_id metric,
                double *value)
{
    const struct digest *digest = find_digest(session, DIGEST_P95);
    if (!digest || row->index >= digest->rows.count || !digest->rows.items[row->index].percentiles)
        return false;
    for (size_t i = 0; i < digest->columns.count; i++)
        if (digest->columns.ids[i] == metric)
            return percentile_95(&digest->rows.items[row->index].percentiles[i], value);
    return false;
}

bool digest_has_p95(const struct session *session)
{
    return find_digest(session, DIGEST_P95) != NULL;
}

bool digest_missed_traffic(const struct session *session, const struct row *row)
{
    const struct digest *digest = find_digest(session, 0);
    return digest &&
           (row->index >= digest->rows.count || digest->rows.items[row->index].missed_traffic);
}

const struct coverage *digest_coverage(const struct session *session)
{
    const struct digest *digest = find_digest(session, 0);
    return digest ? &digest->coverage : NULL;
}

static int compare_episodes(const void *left, const void *right)
{
    const struct finding *a = &((const struct episode *)left)->finding,
                         *b = &((const struct episode *)right)->finding;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->since_wall_ns != b->since_wall_ns)
        return a->since_wall_ns < b->since_wall_ns ? -1 : 1;
    return strcmp(a->text, b->text);
}

const struct episodes *digest_findings(const struct session *session)
{
    struct digest *digest = find_digest(session, DIGEST_FINDINGS);
    if (!digest)
        return NULL;
    digest->sorted.count = 0;
    VECTOR_EACH (row, &digest->rows)
        VECTOR_EACH (episode, &row->episodes)
            VECTOR_PUSH(&digest->sorted, *episode);
    VECTOR_SORT(&digest->sorted, compare_episodes);
    return &digest->sorted;
}
