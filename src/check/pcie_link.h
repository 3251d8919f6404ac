// SPDX-License-Identifier: GPL-2.0-or-later
/* The rules for the speed and width of PCIe links. */
#ifndef IBTOP_CHECK_PCIE_LINK_H
#define IBTOP_CHECK_PCIE_LINK_H

#include "check/judge.h"

/* Against what both ends can do, and the site's values. */
void pcie_check_link(struct judge *judge, const struct part *device);
/* Against what the adapter's network link needs. */
void pcie_check_bandwidth(struct judge *judge, const struct part *adapter);

#endif
