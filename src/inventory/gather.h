// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills an inventory with a host's facts. It only reads, and judges nothing. */
#ifndef IBTOP_INVENTORY_GATHER_H
#define IBTOP_INVENTORY_GATHER_H

#include "model/inventory.h"
#include "source/port.h"

/* In a captured tree: the facts that no copy of a file holds. */
#define GATHER_SAVED_PATH "/ibtop-facts"

struct gathering {
    const struct sysroot *root;
    struct inventory *inventory;
    int64_t gpu_timeout_ns; /* NVML can take seconds, or hang on a broken GPU; 0 asks it nothing */
};

bool gather_all(const struct gathering *gathering, struct error *error);

/* Its steps, in their order. */
void gather_host(const struct gathering *gathering, struct part *host);
/* False for one that needs no more looking at: an idle VF, or one that manages NVSwitch. */
bool gather_port(const struct gathering *gathering, const struct port *port);
void gather_roce(const struct gathering *gathering, const struct port *port, struct part *part);
void gather_verbs(const struct gathering *gathering, const struct ports *ports);
void gather_pci(const struct gathering *gathering, const struct ports *ports, struct part *host);
void gather_gpus(const struct gathering *gathering);
void gather_kernel_log(const struct gathering *gathering, struct part *host);

struct pci_device;

/* Adds an adapter or a GPU, and the bridges above it. */
struct part *gather_pci_device(const struct gathering *gathering, enum part_kind kind,
                               const struct pci_device *device);

/* Each sets the trait from the file at `folder`/`file`, or marks it unread with the cause. */
bool gather_text(const struct gathering *gathering, struct part *part, enum trait trait,
                 const char *folder, const char *file);
bool gather_number(const struct gathering *gathering, struct part *part, enum trait trait,
                   const char *folder, const char *file);
/* Marks it unread for the errno of a failed read of `what`. */
void gather_fail(struct part *part, enum trait trait, const char *what, int cause);
/* Sets the traits that `other` has. */
void gather_merge(struct inventory *inventory, const struct inventory *other);
/* Whether this host itself can be asked. Under --sysroot it marks the trait unread. */
bool gather_is_live(const struct gathering *gathering, struct part *part, enum trait trait);

#endif
