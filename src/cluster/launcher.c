// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/launcher.h"

#include "cluster/protocol.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Linux takes 128 KiB in one argument, and the remote shell gets its whole command as one. */
enum {
    TICKET_ARGUMENT_MAX = 120000,
    NAMES_ARGUMENT_MAX = 8000
};

/*
 * What each host's sh runs, with two paths to try, the host's name and the ticket as its arguments.
 * The shell reports the status itself, since no launcher does so for every host. See protocol.h.
 */
static const char script[] =
    "exec 2>&1; echo; echo \"~n$SLURMD_NODENAME\"; p=$1; [ -x \"$p\" ] %s|| p=$2; "
    "\"$p\" --agent \"${3:-$SLURMD_NODENAME}:$4\"; s=$?; echo; echo \"~=$s\"";

int launcher_stop_signal(enum launcher launcher)
{
    return launcher == LAUNCHER_PDSH ? SIGINT : SIGTERM;
}

static void add_all(struct strings *argv, const char *const *words)
{
    for (; *words; words++)
        strings_add(argv, *words);
}

static bool lies_in_public_folder(const char *path)
{
    char *folder = memory_copy_text(path);
    struct stat status;
    bool is_public = false;
    for (char *slash = NULL; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        is_public |= stat(folder, &status) == 0 && (status.st_mode & S_IWOTH);
    }
    free(folder);
    return is_public;
}

/* This very file is tried first; under /tmp, only if it is the user's own on that host too. */
static void add_shell_words(struct strings *words, const struct cluster *cluster, const char *name,
                            const char *ticket)
{
    char own[PATH_MAX] = "";
    if (readlink("/proc/self/exe", own, sizeof(own) - 1) < 0)
        *own = '\0';
    const bool is_public = !cluster->program && lies_in_public_folder(own);
    add_all(words, (const char *[]){"sh", "-c", NULL});
    VECTOR_PUSH(words, memory_format(script, is_public ? "&& [ -O \"$p\" ] " : ""));
    add_all(words,
            (const char *[]){"sh", cluster->program ? "" : own,
                             cluster->program ? cluster->program : "ibtop", name, ticket, NULL});
}

/* pdsh puts the host's name in place of %h, so any other '%' is doubled. */
static void add_shell_command(struct strings *argv, const struct strings *words, bool for_pdsh)
{
    struct buffer quoted = {0}, line = {0};
    VECTOR_EACH (word, words) {
        buffer_truncate(&quoted, 0);
        buffer_add_quoted(&quoted, *word);
        buffer_join(&line, " ", "");
        for (const char *at = buffer_text(&quoted); *at; at++) {
            if (*at == '%' && for_pdsh && strcmp(*word, "%h") != 0)
                buffer_add_char(&line, '%');
            buffer_add_char(&line, *at);
        }
    }
    VECTOR_PUSH(argv, line.data);
    buffer_free(&quoted);
}

/* Spelled out, since the launchers differ on ranges with leading zeros. */
static void add_names(struct strings *argv, const struct hostlist *hosts)
{
    struct buffer names = {0};
    for (size_t i = 0; i < hosts->names.count; i++) {
        buffer_join(&names, ",", hosts->names.items[i]);
        if (names.length > NAMES_ARGUMENT_MAX || i + 1 == hosts->names.count) {
            add_all(argv, (const char *[]){"-w", names.data, NULL});
            buffer_truncate(&names, 0);
        }
    }
    buffer_free(&names);
}

static void add_pdsh(struct launcher_command *command, const struct hostlist *hosts)
{
    const char *site_options = getenv("PDSH_SSH_ARGS_APPEND"), *module = getenv("PDSH_RCMD_TYPE");
    add_all(&command->argv, (const char *[]){"pdsh", "-b", "-K", "-f", NULL});
    VECTOR_PUSH(&command->argv, memory_format("%zu", hosts->names.count));
    add_names(&command->argv, hosts);
    /* exec would run the command here, under each host's name. */
    if (!module || strcmp(module, "exec") == 0)
        strings_add(&command->environment, "PDSH_RCMD_TYPE=ssh");
    VECTOR_PUSH(&command->environment,
                memory_format("PDSH_SSH_ARGS_APPEND=-oBatchMode=yes %s -oConnectTimeout=15 "
                              "-oServerAliveInterval=15",
                              site_options ? site_options : ""));
}

static void add_clush(struct launcher_command *command, const struct hostlist *hosts)
{
    add_all(&command->argv, (const char *[]){"clush", "--color=never", "-Overbosity=1",
                                             "-Ocommand_timeout=0", NULL});
    VECTOR_PUSH(&command->argv, memory_format("--fanout=%zu", hosts->names.count));
    VECTOR_PUSH(&command->argv, memory_format("-Ofd_max=%zu", 4 * hosts->names.count + 1024));
    add_names(&command->argv, hosts);
    strings_add(&command->environment, "PYTHONUNBUFFERED=1");
}

static void add_srun(struct launcher_command *command, const struct cluster *cluster,
                     const struct hostlist *hosts)
{
    struct buffer nodes = {0};
    buffer_add(&nodes, "--nodelist=");
    hostlist_fold(hosts->names.items, hosts->names.count, &nodes);
    add_all(&command->argv,
            (const char *[]){"srun", "--jobid", cluster->job, "--overlap", "--job-name=ibtop",
                             "--label", "--input=all", "--mpi=none", "--cpu-bind=none",
                             "--kill-on-bad-exit=0", "--no-kill", "--wait=0", "--ntasks-per-node=1",
                             nodes.data, NULL});
    VECTOR_PUSH(&command->argv, memory_format("--nodes=%zu", hosts->names.count));
    VECTOR_PUSH(&command->argv, memory_format("--ntasks=%zu", hosts->names.count));
    buffer_free(&nodes);
}

static void write_ticket(const struct cluster *cluster, const struct launch_plan *plan,
                         struct buffer *out)
{
    struct ticket ticket = {.timeout_ns = plan->timeout_ns,
                            .payload = memory_copy_text(plan->payload ? plan->payload : "")};
    const char *const *rest = plan->arguments;
    for (; *rest && strcmp(*rest, "--") != 0; rest++)
        strings_add(&ticket.arguments, *rest);
    if (*cluster->sysroot)
        add_all(&ticket.arguments, (const char *[]){"--sysroot", cluster->sysroot, NULL});
    add_all(&ticket.arguments, rest);
    ticket_write(&ticket, out);
    ticket_free(&ticket);
}

static void add_launcher(struct launcher_command *command, const struct cluster *cluster,
                         const struct hostlist *hosts, bool tells_names, const char *ticket)
{
    struct strings words = {0};
    if (cluster->launcher == LAUNCHER_SRUN) {
        add_srun(command, cluster, hosts);
        add_shell_words(&command->argv, cluster, "", ticket);
    } else if (cluster->launcher == LAUNCHER_PDSH) {
        add_pdsh(command, hosts);
        add_shell_words(&words, cluster, "%h", ticket);
        add_shell_command(&command->argv, &words, true);
    } else {
        add_clush(command, hosts);
        add_shell_words(&words, cluster, tells_names ? NAME_ON_REQUEST : "", ticket);
        add_shell_command(&command->argv, &words, false);
    }
    VECTOR_PUSH(&command->argv, NULL);
    VECTOR_PUSH(&command->environment, NULL);
    strings_free(&words);
}

bool launcher_compose(struct launcher_command *command, const struct cluster *cluster,
                      const struct hostlist *hosts, const struct launch_plan *plan,
                      struct buffer *input, struct error *error)
{
    if (!hosts->names.count)
        return error_set(error, "there is no host to run on");
    if (plan->payload && strlen(plan->payload) > LAUNCH_PAYLOAD_MAX)
        return error_set(error, "over %d MB would go to each host; take the hosts in parts",
                         LAUNCH_PAYLOAD_MAX >> 20);
    write_ticket(cluster, plan, input);
    const bool fits = input->length <= TICKET_ARGUMENT_MAX;
    if (!fits && cluster->launcher == LAUNCHER_PDSH)
        return error_set(error,
                         "%zu kB must go to each host, and pdsh carries only %d; use --launcher "
                         "clush, or take the hosts in parts",
                         input->length / 1000 + 1, TICKET_ARGUMENT_MAX / 1000);
    add_launcher(command, cluster, hosts, plan->tells_names,
                 fits ? buffer_text(input) : TICKET_ON_INPUT);
    if (fits)
        buffer_truncate(input, 0);
    else
        buffer_add_char(input, '\n');
    return true;
}

void launcher_command_free(struct launcher_command *command)
{
    strings_free(&command->argv);
    strings_free(&command->environment);
}
