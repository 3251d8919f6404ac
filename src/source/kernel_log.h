// SPDX-License-Identifier: GPL-2.0-or-later
/* Picks the errors of RDMA drivers, GPUs and PCIe out of the kernel log. */
#ifndef IBTOP_SOURCE_KERNEL_LOG_H
#define IBTOP_SOURCE_KERNEL_LOG_H

#include "model/trait.h"

#include <stdint.h>

struct log_error {
    const char *topic; /* rdma, gpu or pcie */
    enum gravity gravity;
    char source[64];  /* the PCI address in the line, or else the word that made it an error */
    uint64_t time_us; /* since boot */
    const char *text; /* within the record */
};

/* `record` is a line of /dev/kmsg: "LEVEL,NUMBER,MICROSECONDS,FLAGS;TEXT". False if it is no error.
 */
bool kernel_log_classify(const char *record, struct log_error *found);

#endif
