// SPDX-License-Identifier: GPL-2.0-or-later
#include "inventory/pci_config.h"

void pci_config_gather(const struct sysroot *root, struct part *part)
{
    struct error error;
    (void)root;
    error_needs_library(&error, "reading PCI configuration space", "libpci");
    for (enum trait trait = TRAIT_ACS; trait <= TRAIT_READ_REQUEST; trait++)
        part_set_unread(part, trait, "%s", error.text);
}
