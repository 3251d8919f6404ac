// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Links are followed here, by name, and written again as relative ones. So nothing is ever written
 * through a link, and none leads out of the tree.
 */
#include "inventory/capture.h"

#include "base/text.h"
#include "inventory/gather.h"
#include "source/new_file.h"
#include "source/port_facts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_BYTES_MAX = 16384,
    LINKS_MAX = 40
};

static void note(struct capture *self, bool is_done, const char *path)
{
    if (is_done || self->has_failed)
        return;
    self->has_failed = true;
    error_set(&self->error, "can't write %s: %s; name another folder", path, strerror(errno));
}

/* A file that fails to read is left out, as it is then unknown in the copy too. */
static void copy_file(struct capture *self, const char *from, const char *to)
{
    char data[FILE_BYTES_MAX];
    const int fd = open(from, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    size_t length = 0;
    ssize_t more = fd < 0 ? -1 : 1;
    while (more > 0 && (more = read(fd, data + length, sizeof(data) - length)) > 0)
        length += (size_t)more;
    if (fd >= 0)
        close(fd);
    if (length || !more)
        note(self, new_file_write(to, data, length), to);
}

/* Adds the names of `relative` to the absolute `path`, taking ".." by name. */
static void extend(struct buffer *path, const char *relative)
{
    for (const char *at = relative; *(at += strspn(at, "/"));) {
        const size_t length = strcspn(at, "/");
        if (length == 2 && text_starts_with(at, "..") && path->length)
            buffer_truncate(path, (size_t)(strrchr(path->data, '/') - path->data));
        else if (length > 2 || strspn(at, ".") < length)
            buffer_format(path, "/%.*s", (int)length, at);
        at += length;
    }
}

static void copy_link(struct capture *self, const char *path, const char *from, const char *to,
                      struct buffer *target)
{
    char text[PATH_MAX] = "";
    struct buffer relative = {0};
    if (readlink(from, text, sizeof(text) - 1) < 0)
        return;
    if (*text != '/') {
        extend(target, path);
        extend(target, "..");
    }
    const size_t root_length = strlen(self->root.path);
    extend(target, text_starts_with(text, self->root.path) && text[root_length] == '/'
                       ? text + root_length
                       : text);
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        buffer_add(&relative, "../");
    buffer_add(&relative, target->length ? target->data + 1 : ".");
    note(self, symlink(buffer_text(&relative), to) == 0 || errno == EEXIST, to);
    buffer_free(&relative);
}

/* `path` has no link in it but maybe its last name; then `target` is set. Returns its type, or 0.
 */
static mode_t copy_entry(struct capture *self, const char *path, bool takes_file,
                         struct buffer *target)
{
    char from[PATH_MAX], to[PATH_MAX];
    struct stat status;
    text_format(from, sizeof(from), "%s%s", self->root.path, path);
    text_format(to, sizeof(to), "%s%s", self->folder, path);
    if (lstat(from, &status) < 0)
        return 0;
    if (S_ISLNK(status.st_mode)) {
        copy_link(self, path, from, to, target);
    } else if (!map_get(&self->done, path) && (S_ISDIR(status.st_mode) || takes_file)) {
        map_put(&self->done, path, self);
        if (S_ISDIR(status.st_mode))
            note(self, mkdir(to, 0777) == 0, to);
        else if (S_ISREG(status.st_mode))
            copy_file(self, from, to);
    }
    return status.st_mode & S_IFMT;
}

/* A listing must come out the same. Reading a file unasked can harm, unless it is one of a table.
 */
static void copy_listing(struct capture *self, const char *folder)
{
    const struct sysroot source = {.path = self->root.path};
    const bool is_table = strstr(folder, "counters") || strstr(folder, "/msi_irqs");
    struct strings names = {0};
    char path[PATH_MAX];
    sysfs_list(&source, &names, "%s", folder);
    VECTOR_EACH (name, &names) {
        struct buffer target = {0};
        copy_entry(self, text_format(path, sizeof(path), "%s/%s", folder, *name), is_table,
                   &target);
        buffer_free(&target);
    }
    strings_free(&names);
}

static void copy_path(struct capture *self, const char *path, unsigned links)
{
    struct buffer at = {0}, target = {0};
    mode_t type = S_IFDIR;
    while (type == S_IFDIR && *(path += strspn(path, "/"))) {
        char name[NAME_MAX + 1];
        const size_t length = strcspn(path, "/");
        extend(&at, text_format(name, sizeof(name), "%.*s", (int)length, path));
        path += length;
        type = at.length ? copy_entry(self, at.data, true, &target) : S_IFDIR;
    }
    if (type == S_IFLNK && links < LINKS_MAX) {
        buffer_add(&target, path);
        copy_path(self, buffer_text(&target), links + 1);
    } else if (type == S_IFDIR && text_starts_with(buffer_text(&at), "/sys/")) {
        copy_listing(self, at.data);
    }
    buffer_free(&at);
    buffer_free(&target);
}

static void observe(void *context, const char *path)
{
    copy_path(context, path, 0);
}

bool capture_open(struct capture *capture, const struct sysroot *source, const char *folder,
                  struct error *error)
{
    struct strings entries = {0};
    *capture = (struct capture){.root = {source->path, observe, capture}, .folder = folder};
    if (mkdir(folder, 0777) == 0)
        return true;
    if (errno != EEXIST || !sysfs_list(&(struct sysroot){.path = ""}, &entries, "%s", folder))
        return error_set(error, "can't make the folder %s: %s", folder, strerror(errno));
    const bool is_empty = !entries.count;
    strings_free(&entries);
    return is_empty || error_set(error, "%s is not empty; name a new folder", folder);
}

static void add_addresses(struct capture *self, const char *netdev, const char *addresses)
{
    char path[PATH_MAX];
    if (!*addresses || strchr(netdev, '/'))
        return;
    mkdir(text_format(path, sizeof(path), "%s/ibtop-addresses", self->folder), 0777);
    text_format(path, sizeof(path), "%s/ibtop-addresses/%s", self->folder, netdev);
    note(self, new_file_write(path, addresses, strlen(addresses)) || errno == EEXIST, path);
}

static void add_monitor_files(struct capture *self, const struct port *port)
{
    static const char *const files[] = {"counters",   "counters_ext", "hw_counters", "state",
                                        "phys_state", "rate",         "lid",         "sm_lid"};
    const struct sysroot source = {.path = self->root.path};
    /* Such a function logs a kernel error for each counter that is read. */
    const bool has_counters = !port_manages_nvswitch(&source, port);
    for (size_t i = 0; i < LENGTH(files); i++)
        if (has_counters || !strstr(files[i], "counters"))
            sysfs_exists(&self->root, "%s/%s", port->path, files[i]);
    port_read_link(&self->root, port);
    const struct subject *subject = port_describe(&self->root, port);
    add_addresses(self, port->netdev, subject_fact(subject, FACT_ADDRESSES));
    subject_release(subject);
}

bool capture_finish(struct capture *capture, const struct inventory *inventory, struct error *error)
{
    struct ports ports = {0};
    struct buffer facts = {0};
    char path[PATH_MAX];
    ports_list(&capture->root, &ports, error);
    VECTOR_EACH (port, &ports)
        add_monitor_files(capture, port);
    VECTOR_FREE(&ports);
    inventory_write(inventory, true, &facts);
    text_format(path, sizeof(path), "%s" GATHER_SAVED_PATH, capture->folder);
    note(capture, new_file_write(path, facts.data, facts.length), path);
    buffer_free(&facts);
    *error = capture->error;
    return !capture->has_failed;
}

void capture_close(struct capture *capture)
{
    map_free(&capture->done, NULL);
}
