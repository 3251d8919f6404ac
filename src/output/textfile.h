// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that keeps a file for node_exporter's textfile collector up to date. */
#ifndef IBTOP_OUTPUT_TEXTFILE_H
#define IBTOP_OUTPUT_TEXTFILE_H

#include "output/format.h"

struct output *textfile_new(const char *path, const struct columns *columns);

#endif
