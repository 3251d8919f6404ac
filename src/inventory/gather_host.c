// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts of the host as a whole, and of the user who runs the check. */
#include "inventory/gather.h"

#include "base/text.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A cloud's bare-metal servers carry its name too, but say "metal". */
static bool is_virtual(const struct sysroot *root)
{
    static const char *const products[] = {"KVM",         "Virtual Machine", "VMware",
                                           "Standard PC", "OpenStack",       "Compute Engine"};
    char text[8192], vendor[64];
    if (sysfs_read(root, text, sizeof(text), "/proc/cpuinfo") && strstr(text, "\nflags"))
        return strstr(text, " hypervisor");
    sysfs_read(root, vendor, sizeof(vendor), "/sys/class/dmi/id/sys_vendor");
    const bool flagged = strstr(text, " hypervisor") || strcmp(vendor, "QEMU") == 0;
    sysfs_read(root, text, sizeof(text), "/sys/class/dmi/id/product_name");
    for (size_t i = 0; i < LENGTH(products); i++)
        if (strstr(text, products[i]))
            return true;
    return flagged || (strcmp(vendor, "Amazon EC2") == 0 && !strstr(text, "metal"));
}

/* A module that is built in may have no folder of its own, but has what it registers. */
static void find_modules(const struct sysroot *root, struct part *host)
{
    static const char *const modules[][2] = {{"ib_uverbs", "infiniband_verbs"},
                                             {"rdma_ucm", "misc/rdma_cm"},
                                             {"ib_umad", "infiniband_mad"}};
    struct buffer loaded = {0};
    for (size_t i = 0; i < LENGTH(modules); i++)
        if (sysfs_exists(root, "/sys/module/%s", modules[i][0]) ||
            sysfs_exists(root, "/sys/class/%s", modules[i][1]))
            buffer_join(&loaded, " ", modules[i][0]);
    if (sysfs_exists(root, "/sys/module"))
        part_set(host, TRAIT_MODULES, buffer_text(&loaded));
    else
        gather_fail(host, TRAIT_MODULES, "/sys/module", errno);
    buffer_free(&loaded);
}

static void find_peer_memory(const struct gathering *gathering, struct part *host)
{
    const struct sysroot *root = gathering->root;
    struct strings peers = {0};
    char text[256];
    sysfs_list(root, &peers, "/sys/kernel/mm/memory_peers");
    if (sysfs_exists(root, "/sys/module/nvidia_peermem"))
        part_set(host, TRAIT_PEER_MEMORY, "nvidia_peermem");
    else if (peers.count || part_knows(host, TRAIT_MODULES))
        part_set(host, TRAIT_PEER_MEMORY, peers.count ? *peers.items : "");
    else
        gather_fail(host, TRAIT_PEER_MEMORY, "/sys/module", ENOENT);
    strings_free(&peers);
    if (sysfs_read(root, text, sizeof(text), "/proc/driver/nvidia/version"))
        part_set_number(host, TRAIT_OPEN_NVIDIA, strstr(text, "Open Kernel Module") != NULL);
    else
        gather_fail(host, TRAIT_OPEN_NVIDIA, "/proc/driver/nvidia/version", errno);
}

/* CUDA's version.json starts with the toolkit as a whole: {"cuda": {..., "version": "12.4.1"}. */
static void find_sdk(const struct sysroot *root, struct part *host)
{
    char text[512];
    struct buffer sdk = {0};
    sysfs_read(root, text, sizeof(text), "/usr/local/cuda/version.json");
    const char *version = strstr(text, "\"version\"");
    if (version && (version = strpbrk(version, "0123456789")))
        buffer_format(&sdk, "CUDA %.*s", (int)strspn(version, "0123456789."), version);
    if (sysfs_read(root, text, sizeof(text), "/opt/rocm/.info/version"))
        buffer_format(&sdk, "%sROCm %s", sdk.length ? ", " : "", text);
    part_set(host, TRAIT_SDK, sdk.length ? buffer_text(&sdk) : "none");
    buffer_free(&sdk);
}

static void find_user(struct part *host)
{
    const struct passwd *user = getpwuid(geteuid());
    const int count = getgroups(0, NULL);
    gid_t *ids = memory_new((size_t)count + 1, sizeof(*ids));
    struct buffer names = {0};
    const int listed = getgroups(count, ids + 1);
    ids[0] = getegid();
    /* Each name can cost a query to a directory server. */
    for (int i = 0; i <= listed && names.length < TRAIT_TEXT_SIZE / 4; i++) {
        const struct group *group = i && ids[i] == ids[0] ? NULL : getgrgid(ids[i]);
        if (group)
            buffer_join(&names, ",", group->gr_name);
    }
    part_set(host, TRAIT_GROUPS, buffer_text(&names));
    if (user)
        part_set(host, TRAIT_USER, user->pw_name);
    else
        part_set_number(host, TRAIT_USER, geteuid());
    buffer_free(&names);
    free(ids);
}

static void find_memlock(struct part *host)
{
    struct rlimit limit = {0};
    if (getrlimit(RLIMIT_MEMLOCK, &limit) < 0)
        gather_fail(host, TRAIT_MEMLOCK, "the limit", errno);
    else if (limit.rlim_cur == RLIM_INFINITY)
        part_set(host, TRAIT_MEMLOCK, "unlimited");
    else
        part_set_number(host, TRAIT_MEMLOCK, limit.rlim_cur);
}

/* Past the observer: a capture has no business with the list of processes. */
static void find_irqbalance(struct part *host)
{
    const struct sysroot root = {.path = ""};
    struct strings entries = {0};
    char name[32] = "";
    if (!sysfs_read(&root, name, sizeof(name), "/proc/2/comm") || strcmp(name, "kthreadd") != 0) {
        part_set_unread(host, TRAIT_IRQBALANCE,
                        "the host's processes are hidden; needs root, outside a container");
        return;
    }
    sysfs_list(&root, &entries, "/proc");
    VECTOR_EACH (entry, &entries)
        if (strcmp(name, "irqbalance") != 0 && **entry >= '1' && **entry <= '9')
            sysfs_read(&root, name, sizeof(name), "/proc/%s/comm", *entry);
    part_set_number(host, TRAIT_IRQBALANCE, strcmp(name, "irqbalance") == 0);
    strings_free(&entries);
}

void gather_host(const struct gathering *gathering, struct part *host)
{
    const struct sysroot *root = gathering->root;
    char name[256] = "";
    if (!gather_text(gathering, host, TRAIT_HOST_NAME, "/proc/sys/kernel", "hostname") &&
        gethostname(name, sizeof(name) - 1) == 0)
        part_set(host, TRAIT_HOST_NAME, name);
    gather_text(gathering, host, TRAIT_KERNEL, "/proc/sys/kernel", "osrelease");
    part_set_number(host, TRAIT_VIRTUAL, is_virtual(root));
    find_modules(root, host);
    find_peer_memory(gathering, host);
    find_sdk(root, host);
    if (!gather_text(gathering, host, TRAIT_TUNED, "/etc", "tuned/active_profile") &&
        !sysfs_exists(root, "/etc/tuned") && errno == ENOENT && sysfs_exists(root, "/etc"))
        part_set(host, TRAIT_TUNED, "");
    if (gather_is_live(gathering, host, TRAIT_USER))
        find_user(host);
    if (gather_is_live(gathering, host, TRAIT_MEMLOCK))
        find_memlock(host);
    if (gather_is_live(gathering, host, TRAIT_IRQBALANCE))
        find_irqbalance(host);
}
