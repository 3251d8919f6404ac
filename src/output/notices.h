// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that says on stderr, once for each row and reason, why a shown value is unknown. */
#ifndef IBTOP_OUTPUT_NOTICES_H
#define IBTOP_OUTPUT_NOTICES_H

#include "output/format.h"

/* It also ends a live run in which nothing can ever be read. */
struct output *notices_new(const struct style *style);

#endif
