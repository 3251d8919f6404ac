// SPDX-License-Identifier: GPL-2.0-or-later
/* Only open and opendir name files here: the fabric simulator's shim redirects no other call. */
#include "source/sysfs.h"

#include "base/number.h"
#include "base/text.h"
#include "source/stall.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void make_path(char path[PATH_MAX], const struct sysroot *root, const char *format,
                      va_list arguments)
{
    const size_t start = strlen(text_copy(path, PATH_MAX, root->path));
    vsnprintf(path + start, PATH_MAX - start, format, arguments);
    if (root->observe)
        root->observe(root->context, path + start);
}

/* Declares `path` and fills it from the calling function's `root`, `format` and "...". */
#define FULL_PATH()                                                                                \
    char path[PATH_MAX];                                                                           \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    make_path(path, root, format, arguments);                                                      \
    va_end(arguments)

bool sysroot_is_live(const struct sysroot *root)
{
    return !*root->path;
}

static int open_file(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

int sysfs_open(const struct sysroot *root, const char *format, ...)
{
    FULL_PATH();
    return open_file(path);
}

bool sysfs_exists(const struct sysroot *root, const char *format, ...)
{
    FULL_PATH();
    const int fd = open(path, O_PATH | O_CLOEXEC);
    return fd >= 0 && close(fd) == 0;
}

bool sysfs_reread(int fd, char *out, size_t size)
{
    const ssize_t length = stall_pread(fd, out, size - 1);
    size_t end = length > 0 ? (size_t)length : 0;
    while (end && (unsigned char)out[end - 1] <= ' ')
        end--;
    out[end] = '\0';
    return length >= 0;
}

static bool read_file(const char *path, char *out, size_t size)
{
    const int fd = open_file(path);
    *out = '\0';
    if (fd < 0)
        return false;
    const bool done = sysfs_reread(fd, out, size);
    const int cause = errno;
    close(fd);
    errno = cause;
    return done;
}

bool sysfs_read(const struct sysroot *root, char *out, size_t size, const char *format, ...)
{
    FULL_PATH();
    return read_file(path, out, size);
}

static bool parse_value(const char *text, uint64_t *value)
{
    if (number_parse_u64(text, value))
        return true;
    const size_t digits =
        text_starts_with(text, "0x") ? strspn(text + 2, "0123456789abcdefABCDEF") : 0;
    if (digits && digits <= 16 && !text[2 + digits]) {
        *value = strtoull(text, NULL, 16);
        return true;
    }
    errno = EILSEQ;
    return false;
}

bool sysfs_read_u64(const struct sysroot *root, uint64_t *value, const char *format, ...)
{
    char text[NUMBER_TEXT_SIZE];
    FULL_PATH();
    return read_file(path, text, sizeof(text)) && parse_value(text, value);
}

bool sysfs_read_link(const struct sysroot *root, char *out, size_t size, const char *format, ...)
{
    char target[PATH_MAX];
    FULL_PATH();
    const ssize_t length = readlink(path, target, sizeof(target) - 1);
    target[length > 0 ? length : 0] = '\0';
    const char *slash = strrchr(target, '/');
    text_copy(out, size, slash ? slash + 1 : target);
    return length > 0;
}

bool sysfs_resolve(const struct sysroot *root, char *out, size_t size, const char *format, ...)
{
    char resolved[PATH_MAX], base[PATH_MAX] = "";
    FULL_PATH();
    *out = '\0';
    if (!realpath(path, resolved) || (!sysroot_is_live(root) && !realpath(root->path, base)))
        return false;
    if (!text_starts_with(resolved, base)) {
        errno = ENOENT;
        return false;
    }
    text_copy(out, size, resolved + (strcmp(base, "/") ? strlen(base) : 0));
    return true;
}

bool sysfs_list(const struct sysroot *root, struct strings *names, const char *format, ...)
{
    FULL_PATH();
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            strings_add(names, entry->d_name);
    closedir(folder);
    VECTOR_SORT(names, text_compare_items);
    return true;
}
