// SPDX-License-Identifier: GPL-2.0-or-later
/* What a file is, by its first bytes. SQLite sees only those that are ours, so it changes no other.
 */
#ifndef IBTOP_RECORD_FILE_KIND_H
#define IBTOP_RECORD_FILE_KIND_H

#include "base/error.h"

/* FILE.spill1 and so on take the samples for which FILE was locked. */
#define SPILL_SUFFIX ".spill"

enum {
    RECORDING_APPLICATION_ID = 0x69627470, /* "ibtp" */
    RECORDING_VERSION = 1,
    SPILL_FILES_MAX = 9
};

enum file_kind {
    FILE_ABSENT,
    FILE_EMPTY,
    FILE_SPECIAL, /* a pipe or a device, which is left unread */
    FILE_RECORDING,
    FILE_OTHER
};

/* A folder, another program's database and a newer recording are errors. */
bool file_kind_find(const char *path, enum file_kind *kind, struct error *error);
/* The caller frees it. Number 0 is the file itself. */
char *file_spill_path(const char *path, unsigned number);

#endif
