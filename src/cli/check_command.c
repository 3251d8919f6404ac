// SPDX-License-Identifier: GPL-2.0-or-later
/* `ibtop check`: its options, and which of its jobs they ask for. */
#include "cli/command.h"

#include "base/clock.h"
#include "base/colour.h"
#include "base/message.h"
#include "base/table.h"
#include "check/inspection.h"
#include "check/report_text.h"
#include "check/site_draft.h"
#include "check/topology.h"
#include "cli/check_run.h"
#include "cli/launch_options.h"
#include "inventory/capture.h"
#include "inventory/site_command.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_UNKNOWN = 3,
    DEFAULT_TIMEOUT_S = 90
};

struct check_settings {
    struct strings only, skip, commands;
    bool list, verbose, local, topology, print_config, facts;
    enum {
        REPORT_TEXT,
        REPORT_JSON
    } format;
    const char *log_folder, *capture_folder;
    int64_t timeout_ns;
};

#define FIELD(name) offsetof(struct check_settings, name)
static const struct option_spec table[] = {
    {"only", 0, "CHECKS", option_texts, FIELD(only), "only these checks or groups: port,pcie.acs"},
    {"skip", 0, "CHECKS", option_texts, FIELD(skip), "all but these"},
    {"list", 0, NULL, option_flag, FIELD(list), "list the checks, and exit"},
    {"verbose", 'v', NULL, option_flag, FIELD(verbose), "show each pass and each skip"},
    {"format", 0, "text|json", option_choice, FIELD(format), "json is one object a line (text)"},
    {"log-dir", 0, "DIR", option_text, FIELD(log_folder), "keep the report and each host's facts"},
    {"command", 0, "NAME=COMMAND", option_texts, FIELD(commands),
     "also compare this shell command's output across hosts"},
    {"local", 0, NULL, option_flag, FIELD(local), "this host alone, though the INI file has hosts"},
    {"timeout", 0, "TIME", option_duration, FIELD(timeout_ns),
     "how long hosts may take; GPUs get half (90s)"},
    {"topology", 0, NULL, option_flag, FIELD(topology),
     "draw which GPU is near which adapter and NUMA node, and exit"},
    {"print-config", 0, NULL, option_flag, FIELD(print_config),
     "write an INI file with this host's values, and exit"},
    {"facts", 0, NULL, option_flag, FIELD(facts), "write this host's facts unjudged, and exit"},
    {"capture", 0, "DIR", option_text, FIELD(capture_folder),
     "save what ibtop reads here as a tree for --sysroot, and exit"},
};
static const struct option_group check_options =
    OPTION_GROUP("Checks", table, struct check_settings);

struct job {
    const struct invocation *invocation;
    const struct check_settings *settings;
    struct config config;
    struct inspection inspection;
    struct cluster cluster;
    struct inventory inventory; /* of this host */
    struct buffer out;
};

static int count_side_jobs(const struct check_settings *settings)
{
    return settings->topology + settings->print_config + settings->facts +
           (settings->capture_folder != NULL);
}

static bool refuse_conflicts(const struct job *job, struct error *error)
{
    const struct check_settings *settings = job->settings;
    const struct invocation *invocation = job->invocation;
    const bool has_hosts = cluster_is_requested(invocation_settings(invocation, &launch_options));
    const int side_jobs = count_side_jobs(settings);
    if (invocation->operands.words.count)
        return error_usage(error,
                           "'%s' is no option; choose checks with --only, hosts with --hosts",
                           invocation->operands.words.items[0]);
    if (side_jobs > 1 || (side_jobs && (has_hosts || settings->format || settings->log_folder ||
                                        check_run_is_requested(invocation))))
        return error_usage(error,
                           "--topology, --print-config, --facts and --capture each describe "
                           "this host; give one, without --hosts, --run, --format or --log-dir");
    if (settings->local && has_hosts)
        return error_usage(error, "--local can't go with --hosts, --job or --launcher");
    return !settings->format || report_add_json(&(struct report){0}, &(struct buffer){0}, error);
}

static bool list_commands(struct job *job, struct error *error)
{
    struct strings *all = &job->inspection.commands;
    VECTOR_EACH (text, &job->settings->commands) {
        if (**text == '=' || !strchr(*text, '='))
            return error_usage(error, "--command: '%s' is not NAME=COMMAND", *text);
        strings_add(all, *text);
    }
    VECTOR_EACH (entry, &job->config)
        if (entry->section == &commands_section)
            VECTOR_PUSH(all, memory_format("%s=%s", entry->key, entry->value));
    return all->count <= SITE_COMMAND_COUNT_MAX ||
           error_set(error, "there are more than %d commands; put some together in a script",
                     SITE_COMMAND_COUNT_MAX);
}

static bool load_site(struct job *job, struct error *error)
{
    struct inspection *inspection = &job->inspection;
    /* Facts are judged by their reader, whose INI file alone counts. */
    if (job->settings->facts)
        return true;
    if (!config_load(&job->config, job->invocation->config_path, error) ||
        !site_parse(&inspection->site, &job->config, error))
        return false;
    if (job->invocation->config_path && !job->config.count)
        message(MESSAGE_WARNING, "%s sets nothing, so no site value is checked", job->config.path);
    return !inspection->site.devices ||
           spec_parse(&inspection->devices, inspection->site.devices, error) ||
           config_blame(&job->config, config_find(&job->config, &ports_section, "devices"), error);
}

static void list_checks(struct job *job)
{
    struct table list = {.alignment = "ll"};
    VECTOR_EACH (rule, &job->inspection.rules) {
        table_add(&list, "%s", (*rule)->name);
        table_add(&list, "%s", (*rule)->summary);
    }
    table_render(&list, &job->out);
}

static bool capture_host(struct job *job, struct error *error)
{
    const char *folder = job->settings->capture_folder;
    struct capture capture;
    const bool is_saved =
        capture_open(&capture, job->inspection.root, folder, error) &&
        inspection_gather(&job->inspection, &capture.root, &job->inventory, error) &&
        capture_finish(&capture, &job->inventory, error);
    capture_close(&capture);
    if (is_saved)
        message(MESSAGE_NOTE,
                "saved in %s, with this host's name, addresses and serial numbers; read it with "
                "--sysroot",
                folder);
    return is_saved;
}

static const char *own_name(const struct job *job)
{
    const char *name = part_text(inventory_host(&job->inventory), TRAIT_HOST_NAME);
    return *name ? name : "localhost";
}

static bool look_at_host(struct job *job, struct error *error)
{
    const struct check_settings *settings = job->settings;
    struct inspection *inspection = &job->inspection;
    if (!inspection_gather(inspection, inspection->root, &job->inventory, error))
        return false;
    struct judge *judge = inspection_new_judge(inspection, own_name(job), &job->inventory);
    if (settings->facts)
        inventory_write(&job->inventory, false, &job->out);
    else if (settings->topology)
        topology_draw(judge, &job->out);
    else
        rules_apply(&inspection->rules, judge);
    if (settings->print_config)
        site_draft_write(judge, &job->out);
    if (settings->print_config && inspection->report.totals[RESULT_FAIL])
        message(MESSAGE_WARNING, "this host fails 'ibtop check', so its values may be wrong");
    log_add_facts(&inspection->log, judge->host, &job->inventory);
    free(judge);
    return true;
}

static bool open_cluster(struct job *job, struct error *error)
{
    struct cluster_request *request = invocation_settings(job->invocation, &launch_options);
    const char *site_hosts = job->settings->local ? NULL : job->inspection.site.hosts;
    if (site_hosts && !request->hosts.count && !request->job) {
        struct hostlist hosts = {0};
        const bool is_list = hostlist_add(&hosts, site_hosts, error);
        hostlist_free(&hosts);
        if (!is_list)
            return config_blame(&job->config, config_find(&job->config, &cluster_section, "hosts"),
                                error);
        strings_add(&request->hosts, site_hosts);
    }
    return !cluster_is_requested(request) ||
           cluster_open(&job->cluster, request, job->inspection.root, error);
}

static bool make_report(struct job *job, int *status, struct error *error)
{
    const struct check_settings *settings = job->settings;
    struct inspection *inspection = &job->inspection;
    if (!open_cluster(job, error) ||
        (settings->log_folder &&
         !log_folder_open(&inspection->log, settings->log_folder, "check", error)))
        return false;
    const struct cluster *cluster = job->cluster.hosts.names.count ? &job->cluster : NULL;
    const bool has_run =
        cluster ? inspection_hosts(inspection, cluster, error) : look_at_host(job, error);
    if (!has_run && !inspection->report.count)
        return false;
    inspection->report.is_incomplete = !has_run;
    if (has_run)
        check_run(&(struct check_run_setting){job->invocation, &job->config, cluster, own_name(job),
                                              &inspection->log},
                  &inspection->report);
    else
        message(MESSAGE_ERROR, "%s", error->text);
    report_sort(&inspection->report);
    if (settings->format == REPORT_JSON)
        report_add_json(&inspection->report, &job->out, error);
    else
        report_add_text(&inspection->report,
                        (struct report_style){settings->verbose, colour_is_wanted(STDOUT_FILENO)},
                        &job->out);
    log_add_report(&inspection->log, &inspection->report);
    *status = report_exit_status(&inspection->report);
    return true;
}

static bool work(struct job *job, int *status, struct error *error)
{
    const struct check_settings *settings = job->settings;
    if (!refuse_conflicts(job, error) || !check_run_check_options(job->invocation, error) ||
        !rules_choose(&job->inspection.rules, &settings->only, &settings->skip, error))
        return false;
    if (settings->list) {
        list_checks(job);
        return true;
    }
    job->inspection.timeout_ns =
        settings->timeout_ns ? settings->timeout_ns : DEFAULT_TIMEOUT_S * NS_PER_S;
    if (!load_site(job, error) || !list_commands(job, error) ||
        !(job->inspection.loop = loop_new(error)))
        return false;
    if (settings->capture_folder)
        return capture_host(job, error);
    return count_side_jobs(settings) ? look_at_host(job, error) : make_report(job, status, error);
}

static bool run(const struct invocation *invocation, int *status, struct error *error)
{
    struct job job = {.invocation = invocation,
                      .settings = invocation_settings(invocation, &check_options),
                      .inspection.root = &invocation->root};
    const bool has_run = work(&job, status, error);
    fputs(buffer_text(&job.out), stdout);
    fflush(stdout);
    buffer_free(&job.out);
    inventory_free(&job.inventory);
    cluster_close(&job.cluster);
    inspection_free(&job.inspection);
    config_free(&job.config);
    return has_run;
}

static const struct option_group *const groups[] = {&check_options, &launch_options,
                                                    &check_run_options};

const struct command check_command = {
    .name = "check",
    .summary = "Say whether this host, or a cluster, is fit to run a job, and how to fix it.",
    .usage = "[OPTIONS]",
    .examples = "ibtop check                          this host; exits 0, 1 (WARN), 2 (FAIL) or 3\n"
                "ibtop check --hosts 'gpu[01-64]'     each host, and how they differ\n"
                "ibtop check --print-config >site.ini on a good host; then --config site.ini\n"
                "ibtop check --hosts @nodes --run all the checks, then the network under load\n",
    .groups = groups,
    .group_count = LENGTH(groups),
    .error_status = EXIT_UNKNOWN,
    .run = run,
};
