// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/new_file.h"

#include <stdio.h>

bool new_file_write(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wxe");
    if (!file)
        return false;
    const bool is_written = !length || fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && is_written;
}
