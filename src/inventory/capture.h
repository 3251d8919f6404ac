// SPDX-License-Identifier: GPL-2.0-or-later
/* Copies each file that is read through a sysroot into a tree that can serve as one. */
#ifndef IBTOP_INVENTORY_CAPTURE_H
#define IBTOP_INVENTORY_CAPTURE_H

#include "base/error.h"
#include "base/map.h"
#include "model/inventory.h"
#include "source/sysfs.h"

struct capture {
    struct sysroot root; /* what is read through this is copied */
    const char *folder;
    struct map done;
    struct error error; /* the first, if `has_failed` */
    bool has_failed;
};

/* `folder` must be new or empty. The capture must stay where it is until it is closed. */
bool capture_open(struct capture *capture, const struct sysroot *source, const char *folder,
                  struct error *error);
/* Adds the files that only the monitor reads, and the facts that no file holds. */
bool capture_finish(struct capture *capture, const struct inventory *inventory,
                    struct error *error);
void capture_close(struct capture *capture);

#endif
