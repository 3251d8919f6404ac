// SPDX-License-Identifier: GPL-2.0-or-later
/* Ending all that this process has started, even what has left its process group or its parent. */
#ifndef IBTOP_CLUSTER_DESCENDANTS_H
#define IBTOP_CLUSTER_DESCENDANTS_H

#include <stdint.h>

/* From now on, orphans among its descendants become its children. */
void descendants_adopt(void);
/* SIGTERM, and SIGKILL after `grace_ns`. Reaps every child, so finish those of base/child.h first.
 */
void descendants_end(int64_t grace_ns);

#endif
