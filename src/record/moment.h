// SPDX-License-Identifier: GPL-2.0-or-later
/* Times as people type them and as logs hold them. */
#ifndef IBTOP_RECORD_MOMENT_H
#define IBTOP_RECORD_MOMENT_H

#include <stdbool.h>
#include <stdint.h>

struct moment {
    bool has_date;
    int64_t ns;            /* since 1970; without a date, since local midnight */
    int64_t resolution_ns; /* a day for a bare date, else a second or a millisecond */
};

/*
 * "14:30", "14:30:25.123", "2:30:25 PM", "2027-01-02", either after the other with a 'T' or a space
 * and perhaps an offset, or seconds since 1970 with or without an '@'. Moves past what it reads.
 */
bool moment_scan(const char **cursor, struct moment *moment);
bool moment_parse(const char *text, struct moment *moment);
/* For one without a date: when the local clock next shows it, from `earliest_ns` on. */
int64_t moment_next(const struct moment *moment, int64_t earliest_ns);
/* One without a date is put within the span, or else as near to it as can be. */
int64_t moment_place(const struct moment *moment, int64_t first_ns, int64_t last_ns);

#endif
