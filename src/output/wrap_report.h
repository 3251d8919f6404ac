// SPDX-License-Identifier: GPL-2.0-or-later
/* What the ports did while a command ran. */
#ifndef IBTOP_OUTPUT_WRAP_REPORT_H
#define IBTOP_OUTPUT_WRAP_REPORT_H

#include "output/format.h"

struct wrap_report {
    int status;
    int64_t run_ns;
    bool is_cut_short; /* sampling ended before the command did */
};

/* On stderr. The session must have a digest that follows findings. */
void wrap_report_print(const struct wrap_report *report, const struct session *session,
                       const struct style *style, const char *command);

#endif
