// SPDX-License-Identifier: GPL-2.0-or-later
/* Where a PCI device sits: the bridges above it, and what is near it. */
#ifndef IBTOP_CHECK_PCI_PATH_H
#define IBTOP_CHECK_PCI_PATH_H

#include "check/judge.h"
#include "source/pci.h"

enum {
    PATH_LENGTH_MAX = PCI_DEPTH_MAX + 1
};

/* From the root port down; the device itself is the last. */
struct part_path {
    const struct part *parts[PATH_LENGTH_MAX];
    size_t count;
};

struct part_path path_of(const struct inventory *inventory, const struct part *device);
/* How many parts two paths share from the root. From 2 on, they meet in a switch. */
size_t path_shared(const struct part_path *left, const struct part_path *right);
/* Adds the adapters that jobs use and that are nearest to the GPU. Returns what they share. */
size_t path_nearest_adapters(const struct judge *judge, const struct part *gpu,
                             struct parts *nearest);

#endif
