// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/nldev.h"

#include <errno.h>
#include <stddef.h>

bool nldev_list_devices(nldev_device_taker *take, void *context)
{
    (void)take, (void)context;
    errno = ENOSYS;
    return false;
}

bool nldev_read_counters(uint32_t index, uint32_t port, nldev_counter_taker *take, void *context)
{
    (void)index, (void)port, (void)take;
    return nldev_list_devices(NULL, context);
}

bool nldev_list_qps(uint32_t index, nldev_qp_taker *take, void *context)
{
    (void)index, (void)take;
    return nldev_list_devices(NULL, context);
}
