// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/rail.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static int compare_rates(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The rate that most have; a tie goes to the higher. */
static double find_usual_rate(const struct rail *rail)
{
    VECTOR(double) rates = {0};
    double usual = NAN;
    VECTOR_EACH (end, &rail->ends)
        if (!isnan(end->port->rate))
            VECTOR_PUSH(&rates, end->port->rate);
    VECTOR_SORT(&rates, compare_rates);
    for (size_t i = 0, run = 0, longest = 0; i < rates.count; i++) {
        run = i && rates.items[i] == rates.items[i - 1] ? run + 1 : 1;
        if (run >= longest) {
            longest = run;
            usual = rates.items[i];
        }
    }
    VECTOR_FREE(&rates);
    return usual;
}

/* The host whose port names most hosts share; a tie goes to the one with more ports. */
static const struct bench_host *find_model(const struct bench_survey *survey)
{
    const struct bench_host *model = NULL;
    struct map counts = {0};
    struct buffer names = {0};
    size_t most = 0;
    for (size_t i = 0; i < survey->crew->names.count; i++) {
        const struct bench_host *host = &survey->hosts[i];
        if (!bench_survey_takes_part(survey, i))
            continue;
        buffer_truncate(&names, 0);
        VECTOR_EACH (port, &host->ports)
            buffer_join(&names, " ", port->name);
        size_t *count = map_get(&counts, buffer_text(&names));
        if (!count)
            map_put(&counts, buffer_text(&names), count = memory_new(1, sizeof(*count)));
        if (++*count > most ||
            (model && *count == most && host->ports.count > model->ports.count)) {
            most = *count;
            model = host;
        }
    }
    buffer_free(&names);
    map_free(&counts, free);
    return model;
}

static const struct bench_port *find_named(const struct bench_host *host, const char *name)
{
    VECTOR_EACH (port, &host->ports)
        if (strcmp(port->name, name) == 0)
            return port;
    return NULL;
}

/* With as many ports as the others, a host has them in the same order, whatever their names. */
static const struct bench_port *find_port(const struct bench_host *host,
                                          const struct bench_host *model, size_t rail)
{
    return host->ports.count == model->ports.count
               ? &host->ports.items[rail]
               : find_named(host, model->ports.items[rail].name);
}

static void blame_port(const struct bench_survey *survey, size_t host, const char *subject,
                       const struct bench_port *port)
{
    const char *name = survey->crew->names.items[host];
    if (!port)
        bench_outcome_blame(survey->outcome, FAULT_FAILURE, name, subject,
                            "run 'ibtop check' there",
                            "not tested: other hosts have it, this one not");
    else
        bench_outcome_blame(survey->outcome, FAULT_FAILURE, name, subject,
                            "check its cable, switch port and subnet manager",
                            "not tested: its state is %s", link_state_names[port->state]);
}

static void add_rail(const struct bench_survey *survey, const struct bench_host *model,
                     size_t index, size_t host_count, struct rails *rails)
{
    struct rail rail = {.index = index};
    const struct bench_port *like = &model->ports.items[index];
    char subject[PORT_NAME_SIZE + 40];
    text_format(rail.name, sizeof(rail.name), "rail %zu", index);
    text_format(subject, sizeof(subject), "%s (%s)", like->name, rail.name);
    for (size_t i = 0; i < survey->crew->names.count; i++) {
        const struct bench_port *port = find_port(&survey->hosts[i], model, index);
        if (bench_survey_takes_part(survey, i) && port && port->state == LINK_UP)
            VECTOR_PUSH(&rail.ends, (struct rail_end){i, port});
    }
    /* A port that is down on most hosts was never cabled. */
    const bool is_in_use = like->is_named || 2 * rail.ends.count >= host_count;
    for (size_t i = 0; is_in_use && i < survey->crew->names.count; i++) {
        const struct bench_port *port = find_port(&survey->hosts[i], model, index);
        if (bench_survey_takes_part(survey, i) && (!port || port->state != LINK_UP))
            blame_port(survey, i, subject, port);
    }
    if (rail.ends.count && (!is_in_use || rail.ends.count == 1))
        bench_outcome_blame(survey->outcome, FAULT_WARNING, "", subject, "",
                            "not tested: it is up on only %zu of %zu hosts", rail.ends.count,
                            host_count);
    if (is_in_use && rail.ends.count > 1)
        VECTOR_PUSH(rails, rail);
    else
        VECTOR_FREE(&rail.ends);
}

static void add_rails_of_one_host(const struct bench_survey *survey, struct rails *rails)
{
    for (enum link_layer layer = 0; layer < LAYER_COUNT; layer++) {
        struct rail rail = {0};
        text_copy(rail.name, sizeof(rail.name), link_layer_names[layer]);
        VECTOR_EACH (port, &survey->hosts->ports) {
            if (port->layer == layer && port->state == LINK_UP)
                VECTOR_PUSH(&rail.ends, (struct rail_end){0, port});
            else if (port->layer == layer && port->is_named)
                blame_port(survey, 0, port->name, port);
        }
        if (rail.ends.count == 1)
            bench_outcome_blame(survey->outcome, FAULT_NOTE, survey->crew->names.items[0],
                                rail.ends.items->port->name, "add a second host with --hosts",
                                "paired with itself, so its link carries nothing");
        if (rail.ends.count)
            VECTOR_PUSH(rails, rail);
    }
}

static bool set_limit(const struct bench_job *job, struct rail *rail, struct error *error)
{
    rail->usual_rate = find_usual_rate(rail);
    if (job->test == BENCH_LATENCY)
        rail->limit = job->max.value;
    else if (job->min.is_share)
        rail->limit = job->min.value * rail->usual_rate * (job->bidirectional ? 2 : 1);
    else
        rail->limit = job->min.value;
    return !isnan(rail->limit) ||
           error_set(error, "no host knows the data rate of %s; give --min a rate such as 180Gb/s",
                     rail->ends.items->port->name);
}

bool rails_of_ports(const struct bench_survey *survey, struct rails *rails, struct error *error)
{
    const struct bench_host *model = find_model(survey);
    size_t host_count = 0;
    for (size_t i = 0; i < survey->crew->names.count; i++)
        host_count += bench_survey_takes_part(survey, i);
    if (model && survey->crew->names.count == 1)
        add_rails_of_one_host(survey, rails);
    for (size_t i = 0; model && survey->crew->names.count > 1 && i < model->ports.count; i++)
        add_rail(survey, model, i, host_count, rails);
    VECTOR_EACH (rail, rails)
        if (!set_limit(survey->crew->job, rail, error))
            return false;
    return rails->count || bench_outcome_count_failures(survey->outcome) ||
           error_set(error, "there is no rail whose ports are up; run 'ibtop check'");
}

void rails_of_gpus(const struct bench_survey *survey, size_t gpu_count, struct rails *rails)
{
    for (size_t index = 0; index < gpu_count; index++) {
        struct rail rail = {.index = index,
                            .usual_rate = NAN,
                            .limit = survey->crew->job->path_min[PATH_GPU_PAIR].value};
        text_format(rail.name, sizeof(rail.name), "GPU %zu", index);
        for (size_t i = 0; i < survey->crew->names.count; i++)
            if (bench_survey_takes_part(survey, i))
                VECTOR_PUSH(&rail.ends, (struct rail_end){i, NULL});
        if (rail.ends.count > 1)
            VECTOR_PUSH(rails, rail);
        else
            VECTOR_FREE(&rail.ends);
    }
}

void rails_free(struct rails *rails)
{
    VECTOR_EACH (rail, rails)
        VECTOR_FREE(&rail->ends);
    VECTOR_FREE(rails);
}
