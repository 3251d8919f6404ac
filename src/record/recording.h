// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Recordings as one history. Runs are merged by time. Where two watched the same port at once, the
 * earlier one is shown until it ends, so that nothing counts twice.
 */
#ifndef IBTOP_RECORD_RECORDING_H
#define IBTOP_RECORD_RECORDING_H

#include "record/history.h"

struct history *recording_open(const struct history_request *request, struct error *error);

#endif
