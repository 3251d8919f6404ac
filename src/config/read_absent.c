// SPDX-License-Identifier: GPL-2.0-or-later
#include "config/config.h"

bool config_read(struct config *config, int fd, struct error *error)
{
    (void)config, (void)fd;
    return error_needs_library(error, "a configuration file", "inih");
}
