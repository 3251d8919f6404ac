// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/counter_file.h"

#include "base/number.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

void counter_file_init(struct counter_file *file, const char *folder, const char *name)
{
    *file =
        (struct counter_file){.path = name ? memory_format("%s/%s", folder, name) : NULL, .fd = -1};
}

void counter_file_free(struct counter_file *file)
{
    if (file->path && file->fd >= 0)
        close(file->fd);
    free(file->path);
    *file = (struct counter_file){.fd = -1};
}

bool descriptor_is_affordable(int fd)
{
    enum {
        SPARE = 128
    };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlim_t spare = limit.rlim_cur / 2 < SPARE ? limit.rlim_cur / 2 : SPARE;
    return (rlim_t)fd + spare < limit.rlim_cur || (rlim_t)fd >= limit.rlim_cur;
}

/* An ordinary file can be replaced or removed while its old contents still read well. */
static bool is_in_sysfs(int fd)
{
    struct statfs system;
    return fstatfs(fd, &system) == 0 && system.f_type == SYSFS_MAGIC;
}

static bool open_and_read(struct counter_file *file, const struct sysroot *root, char *out,
                          size_t size)
{
    const int fd = sysfs_open(root, "%s", file->path);
    *out = '\0';
    if (fd < 0)
        return false;
    const bool done = sysfs_reread(fd, out, size);
    const int cause = errno;
    if (is_in_sysfs(fd) && descriptor_is_affordable(fd))
        file->fd = fd;
    else
        close(fd);
    errno = cause;
    return done;
}

bool counter_file_read_text(struct counter_file *file, const struct sysroot *root, char *out,
                            size_t size)
{
    return file->fd >= 0 ? sysfs_reread(file->fd, out, size) : open_and_read(file, root, out, size);
}

static int read_value(struct counter_file *file, const struct sysroot *root, uint64_t *value)
{
    char text[NUMBER_TEXT_SIZE];
    if (!counter_file_read_text(file, root, text, sizeof(text)))
        return errno;
    return number_parse_u64(text, value) ? 0 : EILSEQ;
}

enum value_status counter_file_read(struct counter_file *file, const struct sysroot *root,
                                    int64_t now_ns, uint64_t *value)
{
    if (!file->path)
        return VALUE_MISSING;
    if (backoff_is_due(&file->backoff, now_ns)) {
        file->cause = read_value(file, root, value);
        if (file->cause)
            backoff_fail(&file->backoff, now_ns, 0);
        else
            file->backoff = (struct backoff){0};
    }
    switch (file->cause) {
    case 0:
        return VALUE_KNOWN;
    case ENODEV:
    case ENOENT:
        return VALUE_GONE;
    case EACCES:
    case EPERM:
        return VALUE_DENIED;
    default:
        return VALUE_UNREADABLE;
    }
}

const char *counter_file_explain(const struct counter_file *file)
{
    switch (file->cause) {
    case EACCES:
    case EPERM:
        return "no permission to read the counters in sysfs; run as root";
    case EILSEQ:
        return "the counter's file in sysfs holds no number, as on an adapter without a "
               "performance agent";
    case EMFILE:
    case ENFILE:
        return "too many files are open; raise 'ulimit -n'";
    case 0:
    case ENODEV:
    case ENOENT:
        return NULL;
    default:
        return "the adapter fails the query; see 'dmesg'";
    }
}
