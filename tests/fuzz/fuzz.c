// SPDX-License-Identifier: GPL-2.0-or-later
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define TARGET(name)                                                                               \
    {                                                                                              \
#name, fuzz_##name                                                                         \
    }
// clang-format off
const struct fuzz_target fuzz_targets[] = {
    TARGET(text), TARGET(duration), TARGET(options), TARGET(spec), TARGET(rule), TARGET(time),
    TARGET(sysfs_value), TARGET(sysfs_tree), TARGET(kernel_log), TARGET(mad), TARGET(netlink),
    TARGET(icmp),
    TARGET(host_list), TARGET(hosts_file), TARGET(ping_file), TARGET(name_map), TARGET(config),
    TARGET(text_log), TARGET(json_log), TARGET(recording),
    TARGET(ticket), TARGET(launcher), TARGET(samples), TARGET(facts), TARGET(squeue),
    TARGET(ping_hosts), TARGET(bench_hosts),
    TARGET(bench_limit), TARGET(bench_line),
    TARGET(perftest), TARGET(iperf), TARGET(allreduce), TARGET(transferbench),
    {0}};
// clang-format on

static void drop_message(void *context, enum message_level level, const char *text)
{
    (void)context, (void)level;
    REQUIRE(*text);
}

bool fuzz_run(const struct fuzz_target *target, const uint8_t *bytes, size_t size)
{
    const struct fuzz_input input = {bytes, size, memory_new(size + 1, 1)};
    if (size)
        memcpy(input.text, bytes, size);
    message_redirect(drop_message, NULL);
    const bool taken = target->run(&input);
    free(input.text);
    return taken;
}

void fuzz_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: this doesn't hold: %s\n", file, line, what);
    abort();
}

bool is_safe(const char *text)
{
    return !strchr(text, '\n') && is_safe_lines(text);
}

bool is_safe_lines(const char *text)
{
    char *copy = memory_copy_text(text);
    bool same = true;
    for (char *rest = copy; same && rest;) {
        const char *line = text_make_safe(strsep(&rest, "\n"));
        same = memcmp(line, text + (line - copy), strlen(line)) == 0;
    }
    free(copy);
    return same;
}

bool is_amount(double value)
{
    return isfinite(value) && value >= 0;
}

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_path(const char *name)
{
    static char path[PATH_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        text_format(folder, sizeof(folder), "%s/ibtop-fuzz-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    return text_format(path, sizeof(path), "%s/%s", folder, name);
}

int fuzz_file(const void *bytes, size_t size)
{
    const int fd = memfd_create("input", MFD_CLOEXEC);
    REQUIRE(fd >= 0 && pwrite(fd, bytes, size, 0) == (ssize_t)size);
    return fd;
}
