// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that keeps what a summary needs and the model doesn't: percentiles, gaps and findings.
 */
#ifndef IBTOP_OUTPUT_DIGEST_H
#define IBTOP_OUTPUT_DIGEST_H

#include "model/finding.h"
#include "output/format.h"

enum {
    DIGEST_P95 = 1,
    DIGEST_FINDINGS = 2
};

/* One rule on one row, over the whole run. */
struct episode {
    struct finding finding; /* the latest of the worst; from its first start to its last end */
    uint64_t starts;
    int64_t held_ns;
};

struct episodes {
    VECTOR_OF(struct episode);
};

/* The periods that the figures rest on, and the gaps between them. */
struct coverage {
    uint64_t periods, gap_count;
    int64_t gaps_ns, longest_ns;
    int64_t longest_wall_ns; /* when that one began */
};

/* `style` must outlive it. */
struct output *digest_new(const struct style *style, unsigned wants);

/* Each asks the session's digest, and gives false or NULL if none keeps that. */
bool digest_p95(const struct session *session, const struct row *row, enum metric_id metric,
                double *value);
bool digest_has_p95(const struct session *session);
/* Whether some of its bytes could not be counted, so that its totals are lower bounds. */
bool digest_missed_traffic(const struct session *session, const struct row *row);
const struct coverage *digest_coverage(const struct session *session);
/* Worst first, then by time. For the end of a run. */
const struct episodes *digest_findings(const struct session *session);

#endif
