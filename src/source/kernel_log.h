// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the kernel log, and picks out the errors of RDMA drivers, GPUs and PCIe. */
#ifndef IBTOP_SOURCE_KERNEL_LOG_H
#define IBTOP_SOURCE_KERNEL_LOG_H

#include "model/trait.h"
#include "source/sysfs.h"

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

typedef void kernel_log_handler(void *context, const char *record);
/* Hands over each record, the oldest first. On failure errno is the cause. */
bool kernel_log_read(const struct sysroot *root, kernel_log_handler *handler, void *context);

#endif
