// SPDX-License-Identifier: GPL-2.0-or-later
/* The probe for this host's GPUs: a row for each. */
#ifndef IBTOP_SOURCE_GPU_PROBE_H
#define IBTOP_SOURCE_GPU_PROBE_H

#include "source/probe.h"
#include "source/sysfs.h"

enum gpu_interest {
    GPUS_IF_ASKED,  /* nothing is read until a tick asks for GROUP_GPU */
    GPUS_ANNOUNCED, /* their rows are there from the start, so that a screen can offer them */
    GPUS_SHOWN,     /* among other things: it is worth a word if there are none */
    GPUS_ALONE,     /* nothing else is shown, so the run waits for them, and fails without any */
};

struct probe *gpu_probe_new(const struct sysroot *root, enum gpu_interest interest);

#endif
