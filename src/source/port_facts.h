// SPDX-License-Identifier: GPL-2.0-or-later
/* A port's identity: driver, firmware, GUID, addresses, NUMA node. It costs no device query. */
#ifndef IBTOP_SOURCE_PORT_FACTS_H
#define IBTOP_SOURCE_PORT_FACTS_H

#include "model/subject.h"
#include "source/pci.h"
#include "source/port.h"

struct subject *port_describe(const struct sysroot *root, const struct port *port);
/* The PCI address at which a Socket Direct card's other slot feeds the port; "" for other cards. */
void port_find_second_slot(const struct sysroot *root, const struct port *port,
                           char address[PCI_ADDRESS_SIZE]);

#endif
