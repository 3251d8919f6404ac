// SPDX-License-Identifier: GPL-2.0-or-later
/* Numbers to and from text. ibtop never sets LC_NUMERIC, so no locale changes one. */
#ifndef IBTOP_BASE_NUMBER_H
#define IBTOP_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NUMBER_TEXT_SIZE = 48
};

/* The scanners read one number at *cursor and move past it; the parsers take a whole string. */
bool number_scan_u64(const char **cursor, uint64_t *value);
/* Plain decimals only: no sign, exponent, "inf" or hexadecimal. */
bool number_scan_decimal(const char **cursor, double *value);
bool number_parse_u64(const char *text, uint64_t *value);
bool number_parse_decimal(const char *text, double *value);
/* Seconds, or parts with a unit of ms, s, m, h or d: "0.5", "10m", "1h30m". Up to 100 years. */
bool number_parse_duration(const char *text, int64_t *duration_ns);

/* Like "%.*f" for up to 9 decimals, at a fraction of printf's cost. Returns the length. */
size_t number_format_fixed(char out[NUMBER_TEXT_SIZE], double value, unsigned decimals);
size_t number_format_u64(char out[NUMBER_TEXT_SIZE], uint64_t value);
/* "6.4 TB", in powers of 1024 as in MB/s. */
const char *number_format_bytes(char out[NUMBER_TEXT_SIZE], double bytes);
/* "250ms", "5s", "1h30m". */
const char *number_format_duration(char out[NUMBER_TEXT_SIZE], int64_t duration_ns);

#endif
