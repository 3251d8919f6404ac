// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/copies.h"

#include "base/text.h"
#include "bench/collective.h"

#include <math.h>

struct kind_summary {
    const struct copy_path *slowest, *unmeasured;
    size_t count, slow_count;
    size_t slow_at[WORDS_MAX]; /* by GPU */
};

/* PATH_KIND_COUNT for a path that isn't judged. GPUs are taken to be numbered in PCI order. */
static enum path_kind kind_of(const struct bench_host *host, const struct copy_paths *paths,
                              const struct copy_path *path)
{
    const size_t known = host->gpu_numa_nodes.count;
    const int *nodes = host->gpu_numa_nodes.items;
    if (path->from.is_gpu != path->to.is_gpu)
        return path->from.is_gpu ? PATH_GPU_TO_CPU : PATH_CPU_TO_GPU;
    if (!path->from.is_gpu || path->from.index == path->to.index)
        return PATH_KIND_COUNT;
    return known == paths->gpu_count && path->from.index < known && path->to.index < known &&
                   nodes[path->from.index] != nodes[path->to.index]
               ? PATH_GPU_TO_FAR_GPU
               : PATH_GPU_TO_GPU;
}

static void count_path(struct kind_summary *summary, const struct copy_path *path, double limit)
{
    summary->count++;
    if (isnan(path->bits_per_s))
        summary->unmeasured = path;
    else if (!summary->slowest || path->bits_per_s < summary->slowest->bits_per_s)
        summary->slowest = path;
    if (path->bits_per_s < limit) {
        summary->slow_count++;
        summary->slow_at[path->from.index] += path->from.is_gpu;
        summary->slow_at[path->to.index] += path->to.is_gpu;
    }
}

static char *name_end(const char *host, struct copy_end end)
{
    return memory_format("%s/%s%u", host, end.is_gpu ? "GPU" : "CPU", end.index);
}

static void blame(const struct bench_survey *survey, const struct measurement *measurement,
                  const struct kind_summary *summary)
{
    char common[48] = "";
    size_t suspects = 0;
    struct error found;
    for (size_t gpu = 0; summary->slow_count && gpu < LENGTH(summary->slow_at); gpu++)
        if (summary->slow_at[gpu] == summary->slow_count && !suspects++)
            text_format(common, sizeof(common), ", all of them at GPU %zu", gpu);
    if (measurement->verdict == VERDICT_ERROR)
        bench_outcome_blame(survey->outcome, FAULT_FAILURE, measurement->host, measurement->path,
                            "", "%s", measurement_describe(measurement, &found));
    else
        bench_outcome_blame(survey->outcome, FAULT_FAILURE, measurement->host, measurement->path,
                            "run 'ibtop check' there, for PCIe links and ACS",
                            "%zu of %zu paths are slow%s; %s to %s: %s", summary->slow_count,
                            summary->count, suspects == 1 ? common : "", measurement->from,
                            measurement->to, measurement_describe(measurement, &found));
}

static void judge_kind(const struct bench_survey *survey, size_t host,
                       const struct copy_paths *paths, enum path_kind kind)
{
    const char *name = survey->crew->names.items[host];
    const double limit = survey->crew->job->path_min[kind].value;
    struct kind_summary summary = {0};
    struct error error;
    VECTOR_EACH (path, paths)
        if (kind_of(&survey->hosts[host], paths, path) == kind)
            count_path(&summary, path, limit);
    /* N/A is usual with a CPU at one end: on NVIDIA's GPUs, and for a node without cores. */
    const bool has_gap = summary.unmeasured && kind <= PATH_GPU_TO_FAR_GPU;
    const struct copy_path *shown =
        has_gap || !summary.slowest ? summary.unmeasured : summary.slowest;
    if (!shown)
        return;
    struct measurement *measurement =
        bench_outcome_measure(survey->outcome, path_kind_names[kind], name, FIGURE_GBYTE, limit);
    measurement->from = name_end(name, shown->from);
    measurement->to = name_end(name, shown->to);
    measurement_judge(measurement, shown->bits_per_s);
    if (has_gap) {
        error_set(&error, "TransferBench has N/A from GPU %u to GPU %u", shown->from.index,
                  shown->to.index);
        measurement_fail(measurement, &error, "");
    }
    if (measurement->verdict >= VERDICT_FAIL)
        blame(survey, measurement, &summary);
}

static void judge_host(const struct bench_survey *survey, const struct task *task)
{
    const struct crew *crew = survey->crew;
    const char *name = crew->names.items[task->host], *output = buffer_text(&task->output);
    const size_t expected = collective_count_gpus(survey);
    struct copy_paths paths = {0};
    struct error error;
    if (task_check(task, crew, "p2p_command", bench_job_remedy(crew->job, false), &error) &&
        (readout_transferbench(output, &paths, &error) || error_prefix(&error, "p2p_command"))) {
        for (enum path_kind kind = 0; kind < PATH_GPU_PAIR; kind++)
            judge_kind(survey, task->host, &paths, kind);
        if (paths.gpu_count < expected)
            bench_outcome_blame(survey->outcome, FAULT_FAILURE, name, "GPUs",
                                "run 'ibtop check' there, or set --gpus-per-host",
                                "TransferBench found %zu of %zu", paths.gpu_count, expected);
    } else {
        struct measurement *measurement =
            bench_outcome_measure(survey->outcome, "p2p", name, FIGURE_GBYTE, 0);
        measurement->from = memory_copy_text(name);
        measurement->to = memory_copy_text(name);
        measurement_fail(measurement, &error, output);
        blame(survey, measurement, &(struct kind_summary){0});
    }
    VECTOR_FREE(&paths);
}

bool copies_run(const struct bench_survey *survey, struct error *error)
{
    struct tasks tasks = {0};
    for (size_t host = 0; host < survey->crew->names.count; host++)
        if (bench_survey_takes_part(survey, host))
            collective_add_shell(&tasks, host, survey->crew->job->command);
    const bool has_run = round_run(survey->crew, &tasks, "TransferBench", error);
    for (size_t i = 0; has_run && i < tasks.count; i++)
        judge_host(survey, &tasks.items[i]);
    tasks_free(&tasks);
    return has_run;
}
