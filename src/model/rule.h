// SPDX-License-Identifier: GPL-2.0-or-later
/* An alert's rule, as in "ifutil > 80 for 30s on mlx5_*". */
#ifndef IBTOP_MODEL_RULE_H
#define IBTOP_MODEL_RULE_H

#include "model/metric.h"

enum {
    RULE_LENGTH_MAX = 255
};

/* A comparison is the set of outcomes for which it holds. */
enum rule_outcome {
    RULE_BELOW = 1,
    RULE_EQUAL = 2,
    RULE_ABOVE = 4
};

struct rule {
    char text[RULE_LENGTH_MAX + 1]; /* as it was typed, made safe for a terminal */
    enum metric_id metric;
    unsigned outcomes;
    double threshold;                  /* in base units; a second, for a counter */
    char word[RULE_LENGTH_MAX + 1];    /* in its place, for a KIND_TEXT metric */
    int64_t duration_ns;               /* for which it must hold */
    char pattern[RULE_LENGTH_MAX + 1]; /* of the rows that it is for; "" for all */
};

bool rule_parse(struct rule *rule, const char *text, struct error *error);

#endif
