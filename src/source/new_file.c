// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/new_file.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

bool new_file_write(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wxe");
    if (!file)
        return false;
    const bool is_written = !length || fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && is_written;
}

static bool make_folders(const char *folder)
{
    char *path = memory_format("%s/", folder);
    int cause = 0;
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) < 0 && errno != EEXIST && !cause)
            cause = errno;
    }
    free(path);
    errno = cause;
    return !cause;
}

char *new_file_make_dated(const char *parent, const char *stem, const char *ending)
{
    const time_t now = time(NULL);
    char stamp[32], suffix[16] = "";
    struct tm local;
    strftime(stamp, sizeof(stamp), "%Y%m%d_%H%M%S", localtime_r(&now, &local));
    const int folder_cause = make_folders(parent) ? 0 : errno;
    for (unsigned number = 2;; text_format(suffix, sizeof(suffix), "_%u", number++)) {
        char *path =
            memory_format("%s/%s_%s%s%s", parent, stem, stamp, suffix, ending ? ending : "");
        if (ending ? new_file_write(path, NULL, 0) : mkdir(path, 0777) == 0)
            return path;
        const int cause = errno == ENOENT && folder_cause ? folder_cause : errno;
        free(path);
        errno = cause;
        if (cause != EEXIST)
            return NULL;
    }
}
