// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/pairs.h"

#include "base/text.h"
#include "bench/tournament.h"

#include <string.h>

struct contest {
    const struct rail *rail;
    struct tournament tournament;
    struct matches matches;
};

static char *name_end(const struct crew *crew, const struct rail *rail, const struct rail_end *end)
{
    const char *host = crew->names.items[end->host];
    return end->port ? memory_format("%s/%s", host, end->port->name)
                     : memory_format("%s/GPU%zu", host, rail->index);
}

static struct pair pair_of(const struct contest *contest, struct match match)
{
    const struct rail *rail = contest->rail;
    return (struct pair){rail, &rail->ends.items[match.client], &rail->ends.items[match.server]};
}

static void warn_of_errors(const struct bench_survey *survey, const struct task *tasks,
                           size_t count)
{
    for (const struct task *task = tasks; task < tasks + count; task++)
        if (*task->errors && strcmp(task->errors, "none") != 0)
            bench_outcome_blame(survey->outcome, FAULT_WARNING,
                                survey->crew->names.items[task->host], task->metered,
                                "check its cable and switch port", "new errors under load: %s",
                                task->errors);
}

static void judge_match(const struct bench_survey *survey, const struct pair_method *method,
                        struct contest *contest, struct match match, const struct task *tasks)
{
    const struct pair pair = pair_of(contest, match);
    struct measurement *measurement = bench_outcome_measure(
        survey->outcome, pair.rail->name, survey->crew->names.items[pair.client->host],
        method->unit, pair.rail->limit);
    measurement->round = (unsigned)contest->tournament.rounds;
    measurement->from = name_end(survey->crew, pair.rail, pair.client);
    measurement->to = name_end(survey->crew, pair.rail, pair.server);
    method->read(survey->crew, &pair, tasks, measurement);
    tournament_record(&contest->tournament, match, measurement->verdict < VERDICT_FAIL,
                      survey->outcome->measurements.count - 1);
    warn_of_errors(survey, tasks, method->task_count);
}

/* Sets `is_over` if there was nothing left to try. */
static bool play_round(const struct bench_survey *survey, const struct pair_method *method,
                       struct contest *contests, size_t count, bool *is_over, struct error *error)
{
    struct tasks tasks = {0};
    char title[48];
    for (struct contest *contest = contests; contest < contests + count; contest++) {
        tournament_next(&contest->tournament, &contest->matches);
        VECTOR_EACH (match, &contest->matches) {
            const struct pair pair = pair_of(contest, *match);
            method->add_tasks(survey->crew, &pair, &tasks);
        }
    }
    *is_over = !tasks.count;
    if (*is_over)
        return true;
    text_format(title, sizeof(title), "round %zu, %zu pairs", contests->tournament.rounds,
                tasks.count / method->task_count);
    const bool has_run = round_run(survey->crew, &tasks, title, error);
    const struct task *next = tasks.items;
    for (size_t i = 0; has_run && i < count; i++)
        for (size_t j = 0; j < contests[i].matches.count; j++, next += method->task_count)
            judge_match(survey, method, &contests[i], contests[i].matches.items[j], next);
    tasks_free(&tasks);
    return has_run;
}

static bool came_up_slow(const struct rail *rail, size_t end)
{
    const struct bench_port *port = rail->ends.items[end].port;
    return port && port->rate < rail->usual_rate;
}

static void blame_end(const struct bench_survey *survey, const struct rail *rail, size_t index,
                      const struct contestant *contestant)
{
    const struct rail_end *end = &rail->ends.items[index];
    const struct measurement *evidence = &survey->outcome->measurements.items[contestant->evidence];
    char subject[PORT_NAME_SIZE + 40], link[128] = "", rates[2][NUMBER_TEXT_SIZE];
    struct error found;
    if (end->port)
        text_format(subject, sizeof(subject), "%s (%s)", end->port->name, rail->name);
    if (came_up_slow(rail, index))
        text_format(link, sizeof(link), "; its link runs at %s, most at %s",
                    figure_format(rates[0], end->port->rate, FIGURE_GBIT),
                    figure_format(rates[1], rail->usual_rate, FIGURE_GBIT));
    bench_outcome_blame(survey->outcome, FAULT_FAILURE, survey->crew->names.items[end->host],
                        end->port ? subject : rail->name,
                        *link ? "reseat or replace its cable"
                              : "run 'ibtop check' there, and check its switch port",
                        "with %s%s: %s%s",
                        contestant->standing == END_AT_FAULT ? "known-good " : "",
                        contestant->is_server ? evidence->from : evidence->to,
                        measurement_describe(evidence, &found), link);
}

static void blame_pair(const struct bench_survey *survey, const struct contestant *contestant)
{
    const struct measurement *evidence = &survey->outcome->measurements.items[contestant->evidence];
    char *subject = memory_format("%s to %s (%s)", evidence->from, evidence->to, evidence->path);
    const bool are_good = contestant->standing == END_GOOD;
    struct error found;
    bench_outcome_blame(survey->outcome, FAULT_FAILURE, "", subject,
                        are_good ? "check the switches between them, and run it again"
                                 : "test them together with hosts that pass",
                        "%s; %s", measurement_describe(evidence, &found),
                        are_good ? "each passes with another partner"
                                 : "no known-good partner could tell which end is at fault");
    free(subject);
}

static void name_faults(const struct bench_survey *survey, const struct contest *contest)
{
    const struct contestant *ends = contest->tournament.ends;
    const struct rail *rail = contest->rail;
    for (size_t i = 0; i < rail->ends.count; i++) {
        const struct contestant *end = &ends[i], *partner = &ends[end->partner];
        const bool is_mutual = partner->partner == i && partner->standing == end->standing;
        const bool is_first_of_pair = !is_mutual || i <= end->partner;
        if (end->standing == END_UNTRIED)
            bench_outcome_blame(survey->outcome, FAULT_FAILURE,
                                survey->crew->names.items[rail->ends.items[i].host], rail->name,
                                "run it again", "not tested: no partner was left for it");
        else if (end->standing == END_AT_FAULT ||
                 (end->standing == END_SUSPECT && (came_up_slow(rail, i) || end->partner == i)))
            blame_end(survey, rail, i, end);
        else if (is_first_of_pair &&
                 (end->standing == END_SUSPECT ? !came_up_slow(rail, end->partner)
                                               : end->failed_at_first && is_mutual))
            blame_pair(survey, end);
    }
}

bool pairs_run(const struct bench_survey *survey, const struct rails *rails,
               const struct pair_method *method, struct error *error)
{
    struct contest *contests = memory_new(rails->count, sizeof(*contests));
    bool good = true, is_over = false;
    for (size_t i = 0; i < rails->count; i++)
        contests[i] = (struct contest){.rail = &rails->items[i],
                                       .tournament = tournament_new(rails->items[i].ends.count)};
    while (good && !is_over)
        good = play_round(survey, method, contests, rails->count, &is_over, error);
    for (size_t i = 0; i < rails->count; i++) {
        if (good)
            name_faults(survey, &contests[i]);
        tournament_free(&contests[i].tournament);
        VECTOR_FREE(&contests[i].matches);
    }
    free(contests);
    return good;
}
