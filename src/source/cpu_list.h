// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel's lists of CPUs, such as "0-31,64-95". */
#ifndef IBTOP_SOURCE_CPU_LIST_H
#define IBTOP_SOURCE_CPU_LIST_H

#include <sched.h>

cpu_set_t cpu_list_parse(const char *text);

#endif
