// SPDX-License-Identifier: GPL-2.0-or-later
/* The CSV file of one run, with a row for each link. It never replaces a file. */
#ifndef IBTOP_PING_LOG_H
#define IBTOP_PING_LOG_H

#include "ping/tally.h"

struct ping_log;

/* Makes the folder if need be. */
struct ping_log *ping_log_open(const char *folder, const struct ping_tally *tally,
                               struct error *error);
/* NULL while it has no row. */
const char *ping_log_path(const struct ping_log *log);
void ping_log_add(struct ping_log *log, size_t sender, const struct ping_link *link);
/* Writes the rest. A log without a row is removed. */
bool ping_log_finish(struct ping_log *log, struct error *error);
void ping_log_free(struct ping_log *log);

#endif
