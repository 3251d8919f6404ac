// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes a commented configuration that holds other hosts to what this one has. */
#ifndef IBTOP_CHECK_SITE_DRAFT_H
#define IBTOP_CHECK_SITE_DRAFT_H

#include "check/judge.h"

void site_draft_write(struct judge *judge, struct buffer *out);

#endif
