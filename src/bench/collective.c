// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/collective.h"

#include "base/text.h"

#include <string.h>

struct members {
    char **names;
    size_t count, gpus, gpu;
};

void collective_add_shell(struct tasks *tasks, size_t host, const char *command)
{
    struct task *task = tasks_add(tasks, host);
    strings_add(&task->argv, "sh");
    strings_add(&task->argv, "-c");
    strings_add(&task->argv, command);
}

size_t collective_count_gpus(const struct bench_survey *survey)
{
    size_t most = 0;
    for (size_t i = 0; i < survey->crew->names.count; i++)
        if (survey->hosts[i].gpu_numa_nodes.count > most)
            most = survey->hosts[i].gpu_numa_nodes.count;
    return survey->crew->job->gpus_per_host ? survey->crew->job->gpus_per_host : most;
}

static bool take(const char **at, const char *placeholder)
{
    const bool matches = text_starts_with(*at, placeholder);
    *at += matches ? strlen(placeholder) : 0;
    return matches;
}

/* A list's names are plain words. This host's own could be anything, and goes as localhost. */
static void add_command(const struct crew *crew, const char *template, size_t host,
                        const struct members *members, struct tasks *tasks)
{
    struct buffer command = {0};
    for (const char *at = template; *at;) {
        const bool with_slots = take(&at, "{slots}");
        if (with_slots || take(&at, "{hosts}")) {
            for (size_t i = 0; i < members->count; i++) {
                buffer_format(&command, "%s%s", i ? "," : "",
                              crew->job->cluster ? members->names[i] : "localhost");
                if (with_slots)
                    buffer_format(&command, ":%zu", members->gpus);
            }
        } else if (take(&at, "{host_count}")) {
            buffer_format(&command, "%zu", members->count);
        } else if (take(&at, "{gpus}")) {
            buffer_format(&command, "%zu", members->gpus);
        } else if (take(&at, "{ranks}")) {
            buffer_format(&command, "%zu", members->count * members->gpus);
        } else if (take(&at, "{gpu}")) {
            buffer_format(&command, "%zu", members->gpu);
        } else {
            buffer_add_char(&command, *at++);
        }
    }
    collective_add_shell(tasks, host, buffer_text(&command));
    buffer_free(&command);
}

static void read_task(const struct crew *crew, const char *key, const struct task *task,
                      struct measurement *measurement)
{
    const char *output = buffer_text(&task->output);
    const struct point *largest = NULL;
    struct error error;
    if (!task_check(task, crew, key, bench_job_remedy(crew->job, true), &error) ||
        !(readout_allreduce(output, &measurement->curve, &error) ||
          error_prefix(&error, "%s", key))) {
        measurement_fail(measurement, &error, output);
        return;
    }
    /* The tool's own average includes the tiny sizes. */
    VECTOR_EACH (point, &measurement->curve)
        if (!largest || point->bytes >= largest->bytes)
            largest = point;
    if (largest)
        measurement_judge(measurement, largest->value);
}

static void add_pair(const struct crew *crew, const struct pair *pair, struct tasks *tasks)
{
    char *names[] = {crew->names.items[pair->client->host], crew->names.items[pair->server->host]};
    add_command(crew, crew->job->pair_command, pair->client->host,
                &(struct members){names, LENGTH(names), 1, pair->rail->index}, tasks);
}

static void read_pair(const struct crew *crew, const struct pair *pair, const struct task *task,
                      struct measurement *measurement)
{
    (void)pair;
    read_task(crew, "gpu_pair_command", task, measurement);
}

const struct pair_method gpu_pair_method = {FIGURE_GBYTE, 1, add_pair, read_pair};

static void judge_group(const struct bench_survey *survey, const struct members *members,
                        size_t number, unsigned round, const struct task *task)
{
    const struct crew *crew = survey->crew;
    struct buffer hosts = {0};
    struct error found;
    char path[32];
    struct measurement *measurement =
        bench_outcome_measure(survey->outcome, text_format(path, sizeof(path), "group %zu", number),
                              members->names[0], FIGURE_GBYTE, crew->job->min.value);
    hostlist_fold(members->names, members->count, &hosts);
    measurement->round = round;
    measurement->from = memory_copy_text(buffer_text(&hosts));
    measurement->to = memory_format("%zu GPUs", members->count * members->gpus);
    read_task(crew, "allreduce_command", task, measurement);
    if (measurement->verdict >= VERDICT_FAIL)
        bench_outcome_blame(survey->outcome, FAULT_FAILURE, "", measurement->from,
                            members->count > 1
                                ? "find the host with a smaller --hosts-per-group, or bench write"
                                : "run 'ibtop bench p2p' and 'ibtop check' there",
                            "%s", measurement_describe(measurement, &found));
    buffer_free(&hosts);
}

struct roster {
    VECTOR(char *) names;
    VECTOR(size_t) hosts;
    size_t size, gpus;
};

/* Groups side by side, from the host at `first` on. */
static bool run_groups(const struct bench_survey *survey, const struct roster *roster, size_t first,
                       struct error *error)
{
    const size_t size = roster->size, count = (roster->names.count - first) / size;
    const size_t earlier = survey->outcome->measurements.count;
    struct tasks tasks = {0};
    for (size_t i = 0, at = first; i < count; i++, at += size)
        add_command(survey->crew, survey->crew->job->command, roster->hosts.items[at],
                    &(struct members){&roster->names.items[at], size, roster->gpus, 0}, &tasks);
    const bool has_run = round_run(survey->crew, &tasks, "allreduce", error);
    for (size_t i = 0, at = first; has_run && i < count; i++, at += size)
        judge_group(survey, &(struct members){&roster->names.items[at], size, roster->gpus, 0},
                    earlier + i + 1, first ? 2 : 1, &tasks.items[i]);
    tasks_free(&tasks);
    return has_run;
}

bool collective_run_groups(const struct bench_survey *survey, struct error *error)
{
    const struct crew *crew = survey->crew;
    struct roster roster = {.size = crew->job->hosts_per_group,
                            .gpus = collective_count_gpus(survey)};
    for (size_t i = 0; i < crew->names.count; i++) {
        if (!bench_survey_takes_part(survey, i))
            continue;
        VECTOR_PUSH(&roster.names, crew->names.items[i]);
        VECTOR_PUSH(&roster.hosts, i);
    }
    const size_t count = roster.names.count;
    if (!roster.size || roster.size > count)
        roster.size = count;
    /* A limit holds for one size of group, so the hosts left over borrow some from the last. */
    const bool good =
        !count ||
        ((roster.gpus ||
          error_set(error, "no host has a GPU on its PCI bus; give --gpus-per-host")) &&
         run_groups(survey, &roster, 0, error) &&
         (count % roster.size == 0 || run_groups(survey, &roster, count - roster.size, error)));
    VECTOR_FREE(&roster.names);
    VECTOR_FREE(&roster.hosts);
    return good;
}
