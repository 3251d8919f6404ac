// SPDX-License-Identifier: GPL-2.0-or-later
/* What only PCI configuration space tells, and mostly to root alone. */
#ifndef IBTOP_INVENTORY_PCI_CONFIG_H
#define IBTOP_INVENTORY_PCI_CONFIG_H

#include "model/inventory.h"
#include "source/sysfs.h"

/* Sets a bridge's ACS, or an adapter's ATS and read request size, or marks them unread. */
void pci_config_gather(const struct sysroot *root, struct part *part);

#endif
