// SPDX-License-Identifier: GPL-2.0-or-later
#include "inventory/gather.h"

#include "base/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void gather_fail(struct part *part, enum trait trait, const char *what, int cause)
{
    if (cause == ENOENT)
        part_set_unread(part, trait, "there is no %s; needs a kernel and driver that show it",
                        what);
    else if (cause == EACCES || cause == EPERM)
        part_set_unread(part, trait, "%s may not be read; needs root", what);
    else
        part_set_unread(part, trait, "can't read %s: %s; needs a device that answers: see dmesg",
                        what, cause == EILSEQ ? "it holds no valid value" : strerror(cause));
}

bool gather_text(const struct gathering *gathering, struct part *part, enum trait trait,
                 const char *folder, const char *file)
{
    char text[TRAIT_TEXT_SIZE];
    const bool is_read = sysfs_read(gathering->root, text, sizeof(text), "%s/%s", folder, file);
    if (is_read)
        part_set(part, trait, text);
    else
        gather_fail(part, trait, file, errno);
    return is_read;
}

bool gather_number(const struct gathering *gathering, struct part *part, enum trait trait,
                   const char *folder, const char *file)
{
    uint64_t number = 0;
    const bool is_read = sysfs_read_u64(gathering->root, &number, "%s/%s", folder, file);
    if (is_read)
        part_set_number(part, trait, number);
    else
        gather_fail(part, trait, file, errno);
    return is_read;
}

bool gather_is_live(const struct gathering *gathering, struct part *part, enum trait trait)
{
    if (!sysroot_is_live(gathering->root))
        part_set_unread(part, trait,
                        "no file of the tree holds this; needs the host itself, or its --capture");
    return sysroot_is_live(gathering->root);
}

/* A device that has since been taken out of the tree stays out. */
static void merge_part(struct inventory *inventory, const struct part *saved)
{
    if (saved->kind < PART_LOG && !inventory_find(inventory, saved->kind, saved->name))
        return;
    struct part *part = inventory_part(inventory, saved->kind, saved->name);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (part_knows(saved, trait))
            part_set(part, trait, saved->values[trait]);
        else if (saved->values[trait])
            part_set_unread(part, trait, "%s", saved->values[trait]);
    }
}

void gather_merge(struct inventory *inventory, const struct inventory *other)
{
    for (enum part_kind kind = 0; kind < PART_KIND_COUNT; kind++)
        VECTOR_EACH (part, &other->parts[kind])
            merge_part(inventory, *part);
}

static bool add_saved_facts(const struct gathering *gathering, struct error *error)
{
    const struct sysroot unobserved = {.path = gathering->root->path};
    struct lines lines = {.fd = sysfs_open(&unobserved, GATHER_SAVED_PATH)};
    struct inventory saved = {0};
    bool is_read = true;
    if (lines.fd < 0)
        return errno == ENOENT || error_set(error, "can't read %s" GATHER_SAVED_PATH ": %s",
                                            unobserved.path, strerror(errno));
    for (char *line = NULL; is_read && (line = lines_next(&lines));)
        is_read = inventory_read_line(&saved, line, error);
    close(lines.fd);
    lines_free(&lines);
    if (is_read && !saved.is_complete)
        is_read = error_set(error, "it is cut short, or not ibtop's; capture the host again");
    gather_merge(gathering->inventory, &saved);
    inventory_free(&saved);
    return is_read || error_prefix(error, "%s" GATHER_SAVED_PATH, unobserved.path);
}

static void list_ports(const struct gathering *gathering, struct ports *ports, struct part *host)
{
    struct strings devices = {0};
    /* Without the folder, the RDMA stack isn't loaded; that is a finding, if sysfs is there. */
    if (sysfs_list(gathering->root, &devices, PORT_CLASS_PATH) || errno == ENOENT)
        part_set_number(host, TRAIT_PORT_LIST, devices.count);
    else
        gather_fail(host, TRAIT_PORT_LIST, PORT_CLASS_PATH, errno);
    VECTOR_EACH (device, &devices)
        ports_list_device(gathering->root, *device, ports);
    strings_free(&devices);
}

bool gather_all(const struct gathering *gathering, struct error *error)
{
    const struct sysroot *root = gathering->root;
    struct ports all = {0}, ports = {0};
    if (!sysfs_exists(root, "/sys/class"))
        return error_set(error, "there is no %s/sys/class; %s", root->path,
                         sysroot_is_live(root) ? "mount sysfs"
                                               : "--sysroot takes the folder that holds sys/");
    struct part *host = inventory_part(gathering->inventory, PART_HOST, "host");
    gather_host(gathering, host);
    list_ports(gathering, &all, host);
    bool has_real_port = false;
    VECTOR_EACH (port, &all)
        has_real_port |= port->role == ROLE_REAL;
    VECTOR_EACH (port, &all) {
        /* A container may be given virtual functions alone: then they are its ports. */
        if (!has_real_port && port->role == ROLE_VIRTUAL_FUNCTION)
            port->role = ROLE_REAL;
        if (port->role != ROLE_REAL && port->role != ROLE_VIRTUAL_FUNCTION)
            continue;
        if (gather_port(gathering, port))
            VECTOR_PUSH(&ports, *port);
    }
    gather_verbs(gathering, &ports);
    gather_pci(gathering, &ports, host);
    gather_gpus(gathering);
    gather_kernel_log(gathering, host);
    VECTOR_FREE(&all);
    VECTOR_FREE(&ports);
    return sysroot_is_live(root) || add_saved_facts(gathering, error);
}
