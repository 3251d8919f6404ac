// SPDX-License-Identifier: GPL-2.0-or-later
/* What the rules about a host's own ports share. For model/finding_*.c alone. */
#ifndef IBTOP_MODEL_FINDING_RULES_H
#define IBTOP_MODEL_FINDING_RULES_H

#include "base/clock.h"
#include "model/finding.h"

/*
 * A host's ports of one kind: the same link layer, driver, model and board. Those in the same seat,
 * such as each card's second port, stand together.
 */
struct kin {
    const struct monitor *monitor;
    const struct row *const *rows;
    size_t count;
};

/* The same port number, on the same PCI function of its card. */
int seat_compare(const struct row *left, const struct row *right);
/* Whether a counter grew in the last `seconds`. */
static inline bool grew_within(const struct monitor *monitor, const struct row *row,
                               enum metric_id metric, int seconds)
{
    const struct cell *cell = row->cells[metric];
    return cell && cell->grew_wall_ns && monitor->wall_ns - cell->grew_wall_ns < seconds * NS_PER_S;
}

void findings_of_links(const struct kin *kin, struct findings *findings);
void findings_of_load(const struct kin *kin, struct findings *findings);
void findings_of_errors(const struct monitor *monitor, const struct row *row,
                        struct findings *findings);

#endif
