// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that follows the rules, and tells of each alert on stderr or syslog, and to a hook. */
#ifndef IBTOP_ALERT_ALERTS_H
#define IBTOP_ALERT_ALERTS_H

#include "model/rule.h"
#include "output/format.h"

enum {
    EXIT_ALERT = 3,
    ALERT_RULES_MAX = 1000
};

struct alert_delivery {
    bool to_syslog;
    const char *command; /* or NULL */
    int64_t timeout_ns;
    bool silences_command; /* its output would garble a screen */
};

/* `style` must outlive it. */
struct output *alerts_new(const struct alert_delivery *delivery, const struct style *style);
/*
 * A rule that is there already is ignored. One that `must_apply` gets a warning if no row ever has
 * a value for it.
 */
bool alerts_add_rule(struct output *output, const struct rule *rule, bool must_apply,
                     struct error *error);

#endif
