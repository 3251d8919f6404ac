// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/process.h"

#include "base/number.h"
#include "base/text.h"

#include <pwd.h>
#include <string.h>

/* .../slurm/uid_1000/job_4711/step_0, or .../slurmstepd.scope/job_4711/step_0/user/task_0 */
static bool find_job(const char *text, char *job, size_t size)
{
    static const char mark[] = "/job_";
    const char *slurm = strstr(text, "slurm"), *at = slurm ? strstr(slurm, mark) : NULL;
    uint64_t id = 0;
    if (!at || (at += strlen(mark), !number_scan_u64(&at, &id)))
        return false;
    text_format(job, size, "job %llu", (unsigned long long)id);
    return true;
}

/* Docker, containerd, CRI-O and Podman all name the cgroup by an ID of 64 hexadecimal digits. */
static bool find_container(const char *text, char *job, size_t size)
{
    enum {
        ID_LENGTH = 64,
        SHORT_LENGTH = 12
    };
    static const char lxc[] = "/lxc.payload.";
    for (const char *at = text; *at;) {
        const size_t length = strspn(at, "0123456789abcdef");
        if (length == ID_LENGTH) {
            text_format(job, size, "container %.*s", SHORT_LENGTH, at);
            return true;
        }
        at += length ? length : 1;
    }
    const char *name = strstr(text, lxc);
    if (name)
        text_format(job, size, "container %.*s", (int)strcspn(name + strlen(lxc), "/\n"),
                    name + strlen(lxc));
    return name != NULL;
}

void process_parse_cgroup(const char *text, char *job, size_t size)
{
    if (!find_job(text, job, size) && !find_container(text, job, size))
        *job = '\0';
    text_make_safe(job);
}

/* The kernel escapes a line feed in the name, so no process can fake a line of this file. */
static bool find_field(const char *status, const char *label, uint64_t *value)
{
    const char *at = strstr(status, label);
    return at && (at += strlen(label), number_scan_u64(&at, value));
}

static const char *name_user(const struct sysroot *root, uint64_t uid, struct map *users)
{
    char number[NUMBER_TEXT_SIZE], room[16384];
    struct passwd entry, *found = NULL;
    number_format_u64(number, uid);
    if (!map_get(users, number)) {
        if (sysroot_is_live(root))
            getpwuid_r((uid_t)uid, &entry, room, sizeof(room), &found);
        map_put(users, number, memory_copy_text(found ? found->pw_name : number));
    }
    return map_get(users, number);
}

void process_describe(const struct sysroot *root, uint32_t thread, struct map *users,
                      struct process *process)
{
    char text[4096];
    uint64_t number = 0;
    sysfs_read(root, text, sizeof(text), "/proc/%u/status", thread);
    process->pid = find_field(text, "\nTgid:\t", &number) && number ? (uint32_t)number : thread;
    text_copy(process->user, sizeof(process->user),
              find_field(text, "\nUid:\t", &number) ? name_user(root, number, users) : "?");
    text_make_word(process->user);
    sysfs_read(root, text, sizeof(text), "/proc/%u/comm", process->pid);
    text_make_safe(text_copy(process->command, sizeof(process->command), *text ? text : "?"));
    sysfs_read(root, text, sizeof(text), "/proc/%u/cgroup", process->pid);
    process_parse_cgroup(text, process->job, sizeof(process->job));
}
