// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/bench.h"

#include "bench/collective.h"
#include "bench/copies.h"

static bool run_network(const struct bench_survey *survey, struct error *error)
{
    const struct pair_method method = pair_method_of_network(survey->crew->job);
    struct rails rails = {0};
    const bool good =
        rails_of_ports(survey, &rails, error) && pairs_run(survey, &rails, &method, error);
    rails_free(&rails);
    return good;
}

static bool run_gpu_pairs(const struct bench_survey *survey, struct error *error)
{
    const size_t gpus = collective_count_gpus(survey);
    struct rails rails = {0};
    if (survey->crew->names.count < 2)
        return true;
    if (!survey->crew->job->pair_command || !gpus) {
        bench_outcome_blame(survey->outcome, FAULT_NOTE, "", "GPU pairs between hosts",
                            survey->crew->job->pair_command ? "give --gpus-per-host"
                                                            : "set gpu_pair_command under [bench]",
                            "not tested");
        return true;
    }
    rails_of_gpus(survey, gpus, &rails);
    const bool good = pairs_run(survey, &rails, &gpu_pair_method, error);
    rails_free(&rails);
    return good;
}

static bool run_test(const struct bench_survey *survey, struct error *error)
{
    if (survey->crew->job->test == BENCH_P2P)
        return copies_run(survey, error) && run_gpu_pairs(survey, error);
    if (survey->crew->job->test == BENCH_ALLREDUCE)
        return collective_run_groups(survey, error);
    return run_network(survey, error);
}

static bool check_job(const struct bench_job *job, struct error *error)
{
    if (job->test == BENCH_TCP && (!job->cluster || job->cluster->hosts.names.count < 2))
        return error_usage(error, "tcp needs two --hosts or more: between a host's own addresses "
                                  "the kernel sends nothing over a link");
    return job->test != BENCH_ALLREDUCE || job->command ||
           error_set(error,
                     "the INI file has no command for allreduce; add under [bench], for one:\n"
                     "allreduce_command = mpirun -np {ranks} -H {slots} all_reduce_perf "
                     "-b 1G -e 8G -f 2");
}

bool bench_run(const struct bench_job *job, struct bench_outcome *outcome, struct error *error)
{
    struct crew crew = {0};
    struct bench_survey survey = {.crew = &crew, .outcome = outcome};
    outcome->test = bench_test_names[job->test];
    outcome->shows_curves = job->all_sizes;
    const bool good = check_job(job, error) && crew_open(&crew, job, error) &&
                      bench_survey_run(&survey, error) && run_test(&survey, error) &&
                      bench_survey_read_kernel_logs(&survey, error);
    outcome->interrupted = crew.interrupted;
    bench_survey_free(&survey);
    crew_close(&crew);
    return good;
}
