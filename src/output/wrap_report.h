// SPDX-License-Identifier: GPL-2.0-or-later
/* What the ports did while a command ran. */
#ifndef IBTOP_OUTPUT_WRAP_REPORT_H
#define IBTOP_OUTPUT_WRAP_REPORT_H

#include "output/format.h"

/* A zeroed one is empty. */
struct wrap_report {
    int status;
    int64_t run_ns;
    bool is_cut_short;           /* sampling ended before the command did */
    VECTOR(bool) missed_traffic; /* by row index: some of its bytes could not be counted */
};

/* Call it for each finished period. */
void wrap_report_note(struct wrap_report *report, const struct monitor *monitor);
/* On stderr. The session must have a digest that follows findings. */
void wrap_report_print(const struct wrap_report *report, const struct session *session,
                       const struct style *style, const char *command);
void wrap_report_free(struct wrap_report *report);

#endif
