// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/recorder.h"
#include "record/recording.h"

struct output *recorder_new(const char *pattern, const struct sysroot *root, struct error *error)
{
    (void)pattern, (void)root;
    error_needs_library(error, "-o", "SQLite");
    return NULL;
}

struct history *recording_open(const struct history_request *request, struct error *error)
{
    (void)request;
    error_needs_library(error, "reading a recording", "SQLite");
    return NULL;
}
