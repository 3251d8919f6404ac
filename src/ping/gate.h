// SPDX-License-Identifier: GPL-2.0-or-later
/* Lets one thread start a link only when the pace and the neighbour table allow it. */
#ifndef IBTOP_PING_GATE_H
#define IBTOP_PING_GATE_H

#include "ping/plan.h"

enum gate_verdict {
    GATE_OPEN,
    GATE_WAIT,
    GATE_JAMMED /* the table has had no room for minutes */
};

struct gate {
    const struct ping_plan *plan;
    struct neighbours *neighbours;
    struct budget budgets[FAMILY_COUNT];
    int64_t next_link_ns, next_reading_ns, closed_since_ns;
};

bool gate_open(struct gate *gate, const struct ping_plan *plan, struct error *error);
/* With GATE_WAIT, lowers `wake_ns` to when it is worth asking again. */
enum gate_verdict gate_enter(struct gate *gate, size_t link, int64_t now_ns, int64_t *wake_ns);
/* Gives back the entry of a link that had entered. */
void gate_leave(struct gate *gate, size_t link);
/* Whether others have filled the table. */
bool gate_is_overrun(struct gate *gate, size_t link);
void gate_close(struct gate *gate);

#endif
