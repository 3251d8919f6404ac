// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/finding.h"

void findings_of_fabric(const struct monitor *monitor, struct findings *findings)
{
    (void)monitor, (void)findings;
}
