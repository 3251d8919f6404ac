// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The lines between `ibtop bench` and its worker on each host: fields separated by tabs.
 *
 * Orders, each after the host's name:
 *   survey TOOL IS_TCP DEVICES
 *   task ID FIRST_PORT METERED NUMA TIMEOUT_MS ARGUMENT...   FIRST_PORT is 0 but for a server
 *   kernel MARK
 * Replies:
 *   port NAME STATE LAYER RATE LOAD GID NUMA MEMBERS ADDRESS DEVICE_TO_BIND IS_NAMED
 *   gpu NUMA
 *   surveyed HAS_TOOL MARK                                   MARK is a place in the kernel log
 *   listening ID PORT
 *   out ID TEXT
 *   counters ID RX TX ERRORS
 *   done ID STATUS
 *   kernel TEXT
 * A number that isn't known is "-".
 */
#ifndef IBTOP_BENCH_PROTOCOL_H
#define IBTOP_BENCH_PROTOCOL_H

#include "base/buffer.h"

#include <stdbool.h>

#define PORT_PLACEHOLDER "{port}"

enum {
    LINE_FIELDS_MAX = 48,
    STATUS_TIMED_OUT = 256,
    STATUS_NOT_FOUND = 127
};

struct line_fields {
    const char *items[LINE_FIELDS_MAX]; /* "" past the last */
    size_t count;
};

/* Changes `line`. */
struct line_fields protocol_split(char *line);
/* Adds a tab and `text`, whose own tabs and line breaks become spaces. */
void protocol_add(struct buffer *line, const char *text);
/* Adds a tab and a whole number from 0, or "-" for NAN and what is negative. */
void protocol_add_number(struct buffer *line, double value);
/* NAN if it is no number. */
double protocol_number(const char *field);
/* -1 if it is no number below 2^31. */
int protocol_integer(const char *field);
/* Prints the line on stdout at once, and frees it. */
void protocol_send(struct buffer *line);

#endif
