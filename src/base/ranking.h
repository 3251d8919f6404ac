// SPDX-License-Identifier: GPL-2.0-or-later
/* Ordering tens of thousands of things by a number, in the time that a key press allows. */
#ifndef IBTOP_BASE_RANKING_H
#define IBTOP_BASE_RANKING_H

#include <stddef.h>

struct rank {
    double value; /* not NaN */
    size_t place; /* the caller's own */
};

/* The lowest comes first; equal ones keep their order. */
void ranks_sort(struct rank *ranks, size_t count);

#endif
