// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/descendants.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/number.h"
#include "source/sysfs.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RECHECK_MS = 20
};

static const struct sysroot this_host = {.path = ""};

void descendants_adopt(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool has_children(void)
{
    pid_t pid = 0;
    while ((pid = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return pid == 0;
}

/* In "PID (NAME) STATE PARENT ...", the name may hold anything. */
static bool is_child(const char *pid)
{
    char stat[256];
    uint64_t parent = 0;
    sysfs_read(&this_host, stat, sizeof(stat), "/proc/%s/stat", pid);
    const char *at = strrchr(stat, ')');
    if (!at || strlen(at) < strlen(") S 1"))
        return false;
    at += strlen(") S ");
    return number_scan_u64(&at, &parent) && parent == (uint64_t)getpid();
}

/* A second SIGTERM would make mpirun and its like skip their own cleaning up. */
static void signal_children(int signal, struct map *warned)
{
    struct strings entries = {0};
    uint64_t pid = 0;
    sysfs_list(&this_host, &entries, "/proc");
    VECTOR_EACH (entry, &entries)
        if (number_parse_u64(*entry, &pid) && (signal == SIGKILL || !map_get(warned, *entry)) &&
            is_child(*entry)) {
            map_put(warned, *entry, warned);
            kill((pid_t)pid, signal);
        }
    strings_free(&entries);
}

void descendants_end(int64_t grace_ns)
{
    const int64_t kill_ns = clock_now_ns() + grace_ns;
    struct map warned = {0};
    while (has_children() && clock_now_ns() < kill_ns + grace_ns) {
        signal_children(clock_now_ns() < kill_ns ? SIGTERM : SIGKILL, &warned);
        poll(NULL, 0, RECHECK_MS);
    }
    map_free(&warned, NULL);
}
