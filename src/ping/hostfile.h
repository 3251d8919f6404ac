// SPDX-License-Identifier: GPL-2.0-or-later
/* The host file: a row for each host, with its name and then its address on each rail. */
#ifndef IBTOP_PING_HOSTFILE_H
#define IBTOP_PING_HOSTFILE_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "source/address.h"

enum {
    HOSTFILE_HOST_MAX = 65536,
    HOSTFILE_RAIL_MAX = 64,
    HOSTFILE_NAME_MAX = 253
};

/* A zeroed one is empty. */
struct hostfile {
    struct strings names;
    size_t rail_count;
    VECTOR(struct address) addresses; /* row after row */
};

/* An error lists each bad row with its line. Free the result either way. */
bool hostfile_read(struct hostfile *file, int fd, struct error *error);
bool hostfile_load(struct hostfile *file, const char *path, struct error *error);
/* In its shortest form. */
void hostfile_write(const struct hostfile *file, struct buffer *out);
void hostfile_free(struct hostfile *file);

static inline const struct address *hostfile_address(const struct hostfile *file, size_t host,
                                                     size_t rail)
{
    return &file->addresses.items[host * file->rail_count + rail];
}

#endif
