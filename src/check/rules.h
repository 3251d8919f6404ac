// SPDX-License-Identifier: GPL-2.0-or-later
/* All the rules, the user's choice among them, and their use on one host. */
#ifndef IBTOP_CHECK_RULES_H
#define IBTOP_CHECK_RULES_H

#include "check/judge.h"

/* A zeroed choice is empty. */
struct rule_choice {
    VECTOR_OF(const struct rule *);
};

/* Each text lists checks, groups ("pcie") or globs between commas. No `only` means all. */
bool rules_choose(struct rule_choice *choice, const struct strings *only,
                  const struct strings *skip, struct error *error);
/* Whether a chosen rule's name starts with `prefix`. */
bool rules_include(const struct rule_choice *choice, const char *prefix);
void rules_apply(const struct rule_choice *choice, struct judge *judge);

#endif
