// SPDX-License-Identifier: GPL-2.0-or-later
/* A text or JSON log as a history. It holds rates where a recording holds counters. */
#ifndef IBTOP_RECORD_LOG_H
#define IBTOP_RECORD_LOG_H

#include "record/history.h"

/* `path` may be "-". It reads up to the first sample, for its columns and its interval. */
struct history *log_open(const char *path, const struct history_request *request,
                         struct error *error);

#endif
