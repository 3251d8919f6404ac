// SPDX-License-Identifier: GPL-2.0-or-later
/* A thread that takes texts to a place that may hang, such as a disk or syslog, in their order. */
#ifndef IBTOP_BASE_COURIER_H
#define IBTOP_BASE_COURIER_H

#include "base/error.h"

struct courier;

/* Runs in the courier's thread. After a failure, nothing more is delivered. */
typedef bool courier_deliver(const void *address, int tag, const char *text, struct error *error);

struct courier_plan {
    courier_deliver *deliver;
    const void *address; /* copied, since a courier that hangs outlives its owner */
    size_t address_size;
    bool only_latest; /* a text replaces those that still wait */
};

enum {
    COURIER_BACKLOG_MB = 16,
    COURIER_PATIENCE_S = 3
};

struct courier *courier_start(const struct courier_plan *plan, struct error *error);
/* False if so much waits that the text was left out. */
bool courier_send(struct courier *courier, int tag, const char *text);
/* False, with its error, once a delivery has failed. */
bool courier_check(struct courier *courier, struct error *error);
/* Whether a delivery has been going on for COURIER_PATIENCE_S. */
bool courier_hangs(struct courier *courier);
/* Waits while deliveries go on. False if one hangs. */
bool courier_drain(struct courier *courier);
/* Drops what still waits. Takes NULL too. */
void courier_stop(struct courier *courier);

#endif
