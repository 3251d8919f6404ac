// SPDX-License-Identifier: GPL-2.0-or-later
/* The formats that --format names. */
#ifndef IBTOP_OUTPUT_FORMATS_H
#define IBTOP_OUTPUT_FORMATS_H

#include "output/format.h"

enum format_choice {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_PROMETHEUS,
    FORMAT_NONE
};

extern const struct format format_csv, format_prometheus;

/* Both give NULL with an error if this build lacks it. */
const struct format *format_json(struct error *error);
const struct format *format_by_choice(enum format_choice choice, struct error *error);

#endif
