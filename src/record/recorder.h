// SPDX-License-Identifier: GPL-2.0-or-later
/* The output behind -o. It copies each raw sample to a thread of its own, which does all the
 * waiting. */
#ifndef IBTOP_RECORD_RECORDER_H
#define IBTOP_RECORD_RECORDER_H

#include "session/session.h"
#include "source/sysfs.h"

/* `pattern` is a file name for strftime. It and `root` must outlive the output. */
struct output *recorder_new(const char *pattern, const struct sysroot *root, struct error *error);

#endif
