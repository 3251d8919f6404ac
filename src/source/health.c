// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/health.h"

struct health *health_new(void)
{
    return NULL;
}

void health_read(struct health *health, struct port_reader *reader, const struct tick *tick,
                 struct sample *sample)
{
    (void)health, (void)reader, (void)tick, (void)sample;
}

void health_free(struct health *health)
{
    (void)health;
}
