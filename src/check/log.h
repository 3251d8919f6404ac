// SPDX-License-Identifier: GPL-2.0-or-later
/* What `check` keeps in --log-dir: the report and each host's facts. */
#ifndef IBTOP_CHECK_LOG_H
#define IBTOP_CHECK_LOG_H

#include "check/result.h"
#include "model/inventory.h"
#include "source/log_folder.h"

void log_add_facts(struct log_folder *log, const char *host, const struct inventory *inventory);
void log_add_report(struct log_folder *log, const struct report *report);

#endif
