// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/dcb.h"

bool dcb_read(const char *netdev, struct dcb *dcb, struct error *error)
{
    (void)netdev;
    *dcb = (struct dcb){0};
    return error_needs_library(error, "reading PFC and trust settings", "libmnl");
}
