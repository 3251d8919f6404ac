// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/file_kind.h"

#include "base/memory.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* From "Database File Format" in SQLite's manual; the numbers are big-endian. */
struct sqlite_header {
    char magic[16];
    uint32_t before[11], user_version, vacuum, application_id;
};

static bool judge_header(const char *path, const struct sqlite_header *header, size_t length,
                         enum file_kind *kind, struct error *error)
{
    *kind = length ? FILE_OTHER : FILE_EMPTY;
    if (memcmp(header->magic, "SQLite format 3", sizeof(header->magic)) != 0)
        return true;
    if (length < sizeof(*header))
        return error_set(error, "%s is damaged: it ends inside its header; copy it again", path);
    if (be32toh(header->application_id) != RECORDING_APPLICATION_ID)
        return error_set(
            error, "%s is an SQLite database, but not an ibtop recording; name another file", path);
    if (be32toh(header->user_version) > RECORDING_VERSION)
        return error_set(
            error,
            "%s comes from a newer ibtop: its format is version %u, and this one knows "
            "up to %d; upgrade ibtop",
            path, be32toh(header->user_version), RECORDING_VERSION);
    *kind = FILE_RECORDING;
    return true;
}

bool file_kind_find(const char *path, enum file_kind *kind, struct error *error)
{
    struct sqlite_header header = {0};
    struct stat status;
    *kind = FILE_ABSENT;
    if (stat(path, &status) < 0)
        return errno == ENOENT || error_set(error, "can't open %s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return error_set(
            error, "%s is a folder; name a file in it, or one for each day: '%s/%%Y%%m%%d.db'",
            path, path);
    *kind = FILE_SPECIAL;
    if (!S_ISREG(status.st_mode))
        return true;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? -1 : read(fd, &header, sizeof(header));
    if (length < 0)
        error_set(error, "can't read %s: %s%s", path, strerror(errno),
                  errno == EACCES ? "; ask its owner, or use sudo" : "");
    if (fd >= 0)
        close(fd);
    return length >= 0 && judge_header(path, &header, (size_t)length, kind, error);
}

char *file_spill_path(const char *path, unsigned number)
{
    return number ? memory_format("%s" SPILL_SUFFIX "%u", path, number) : memory_copy_text(path);
}
