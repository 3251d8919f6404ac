// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists of host names: "gpu[01-64],login1", a file with a name first on each line, and back. */
#ifndef IBTOP_CLUSTER_HOSTLIST_H
#define IBTOP_CLUSTER_HOSTLIST_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

enum {
    HOSTS_MAX = 16384,
    HOST_NAME_LENGTH_MAX = 100
};

/* Names in the order given, each once, of letters, digits, '.', '_' and '-'. Zeroed, it is empty.
 */
struct hostlist {
    struct strings names;
    struct map places;
};

/* Adds "@FILE", or else what hostlist_parse takes. */
bool hostlist_add(struct hostlist *list, const char *text, struct error *error);
/* Adds names and ranges such as "rack[1-2]n[01-04,07]", separated by commas or spaces. */
bool hostlist_parse(struct hostlist *list, const char *text, struct error *error);
/* Adds the first field of each line. */
bool hostlist_read(struct hostlist *list, int fd, struct error *error);
bool hostlist_find(const struct hostlist *list, const char *name, size_t *index);
void hostlist_free(struct hostlist *list);

/* Adds distinct names, given in any order, as ranges that hostlist_parse reads back. */
void hostlist_fold(char *const *names, size_t count, struct buffer *out);

#endif
