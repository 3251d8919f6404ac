// SPDX-License-Identifier: GPL-2.0-or-later
/* --findings: a line on stderr when each finding starts, and when it ends. */
#ifndef IBTOP_OUTPUT_FINDING_LOG_H
#define IBTOP_OUTPUT_FINDING_LOG_H

#include "output/format.h"

struct output *finding_log_new(const struct style *style);

#endif
