// SPDX-License-Identifier: GPL-2.0-or-later
/* A metric's key in JSON and CSV: its name with its base unit, as in rx_bytes_per_s. */
#ifndef IBTOP_MODEL_METRIC_KEY_H
#define IBTOP_MODEL_METRIC_KEY_H

#include "model/metric.h"

enum {
    METRIC_KEY_SIZE = 48
};

const char *metric_key(char out[METRIC_KEY_SIZE], enum metric_id metric);
/* The way back; letter case doesn't matter. */
bool metric_from_key(const char *key, enum metric_id *metric);

#endif
