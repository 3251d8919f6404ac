// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/survey.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define SURVEY_TIMEOUT_NS (120 * NS_PER_S)
#define BUSY_SHARE 0.01
#define BUSY_BITS_PER_S 1e8 /* where the link's rate is unknown */

static struct bench_port read_port(const char *const *fields)
{
    const int state = protocol_integer(fields[1]), layer = protocol_integer(fields[2]);
    const int members = protocol_integer(fields[7]);
    struct bench_port port = {
        .state = state > 0 && state < LINK_STATE_COUNT ? (enum link_state)state : LINK_UNKNOWN,
        .layer = layer > 0 && layer < LAYER_COUNT ? (enum link_layer)layer : LAYER_UNKNOWN,
        .rate = protocol_number(fields[3]),
        .load = protocol_number(fields[4]),
        .gid = protocol_integer(fields[5]),
        .numa = protocol_integer(fields[6]),
        .members = members > 1 && members <= 16 ? (unsigned)members : 1,
        .is_named = protocol_integer(fields[10]) == 1};
    text_make_word(text_copy(port.name, sizeof(port.name), fields[0]));
    text_make_word(text_copy(port.address, sizeof(port.address), fields[8]));
    text_make_word(text_copy(port.device_to_bind, sizeof(port.device_to_bind), fields[9]));
    return port;
}

static void on_line(void *context, size_t index, const struct line_fields *fields)
{
    const struct bench_survey *survey = context;
    struct bench_host *host = &survey->hosts[index];
    const char *verb = fields->items[0];
    if (strcmp(verb, "port") == 0 && host->ports.count < SURVEY_PORT_MAX) {
        VECTOR_PUSH(&host->ports, read_port(fields->items + 1));
    } else if (strcmp(verb, "gpu") == 0 && host->gpu_numa_nodes.count < SURVEY_GPU_MAX) {
        VECTOR_PUSH(&host->gpu_numa_nodes, protocol_integer(fields->items[1]));
    } else if (strcmp(verb, "surveyed") == 0) {
        host->is_surveyed = true;
        host->has_tool = protocol_integer(fields->items[1]) == 1;
        host->kernel_mark = protocol_number(fields->items[2]);
    } else if (strcmp(verb, "kernel") == 0) {
        bench_outcome_blame(survey->outcome, FAULT_WARNING, survey->crew->names.items[index],
                            "kernel log", "", "%.300s", fields->items[1]);
    }
}

static void on_surveyed(void *context, size_t index, const char *problem)
{
    const struct bench_survey *survey = context;
    const struct bench_job *job = survey->crew->job;
    const char *name = survey->crew->names.items[index];
    if (!survey->hosts[index].is_surveyed)
        bench_outcome_blame(survey->outcome, FAULT_FAILURE, name, "host", "", "not tested: %s",
                            *problem ? problem : "its report is incomplete");
    else if (!survey->hosts[index].has_tool)
        bench_outcome_blame(survey->outcome, FAULT_FAILURE, name, "host",
                            bench_job_remedy(job, false), "not tested: %s is not installed",
                            bench_job_tool(job));
}

bool bench_survey_takes_part(const struct bench_survey *survey, size_t host)
{
    return survey->hosts[host].is_surveyed && survey->hosts[host].has_tool;
}

static bool refuse_busy_ports(const struct bench_survey *survey, struct error *error)
{
    enum {
        SHOWN = 6
    };
    struct buffer busy = {0};
    size_t count = 0, unknown = 0;
    for (size_t i = 0; i < survey->crew->names.count; i++) {
        VECTOR_EACH (port, &survey->hosts[i].ports) {
            char load[NUMBER_TEXT_SIZE];
            if (!bench_survey_takes_part(survey, i) || port->state != LINK_UP)
                continue;
            unknown += isnan(port->load) != 0;
            if (port->load > (isnan(port->rate) ? BUSY_BITS_PER_S : port->rate * BUSY_SHARE) &&
                count++ < SHOWN)
                buffer_format(&busy, "%s%.60s/%s (%s)", count > 1 ? ", " : "",
                              survey->crew->names.items[i], port->name,
                              figure_format(load, port->load, FIGURE_GBIT));
        }
    }
    if (count > SHOWN)
        buffer_format(&busy, " and %zu more", count - SHOWN);
    if (count)
        error_set(error,
                  "already busy: %s; the test would slow that traffic down. Wait, leave them "
                  "out, or add --force",
                  buffer_text(&busy));
    else if (unknown)
        message(MESSAGE_WARNING, "%zu port%s no counters to tell whether a job is using them",
                unknown, unknown == 1 ? " has" : "s have");
    buffer_free(&busy);
    return !count;
}

bool bench_survey_run(struct bench_survey *survey, struct error *error)
{
    struct crew *crew = survey->crew;
    struct buffer *orders = crew_new_orders(crew);
    survey->hosts = memory_new(crew->names.count, sizeof(*survey->hosts));
    for (size_t i = 0; i < crew->names.count; i++) {
        struct buffer *order = crew_add_order(crew, orders, i, "survey");
        protocol_add(order, bench_job_tool(crew->job));
        protocol_add_number(order, crew->job->test == BENCH_TCP);
        protocol_add(order, crew->job->devices ? crew->job->devices : "");
    }
    message_progress("looking at the hosts");
    const bool has_run = shift_run(crew, orders, SURVEY_TIMEOUT_NS,
                                   &(struct shift_listener){on_line, on_surveyed, survey}, error);
    message_progress("");
    return has_run && (crew->job->force || refuse_busy_ports(survey, error));
}

static void on_log_read(void *context, size_t index, const char *problem)
{
    const struct bench_survey *survey = context;
    if (*problem)
        bench_outcome_blame(survey->outcome, FAULT_WARNING, survey->crew->names.items[index],
                            "kernel log", "", "not read after the run: %s", problem);
}

bool bench_survey_read_kernel_logs(struct bench_survey *survey, struct error *error)
{
    struct crew *crew = survey->crew;
    struct buffer *orders = crew_new_orders(crew);
    for (size_t i = 0; i < crew->names.count; i++) {
        if (!bench_survey_takes_part(survey, i))
            continue;
        if (isnan(survey->hosts[i].kernel_mark))
            bench_outcome_blame(survey->outcome, FAULT_NOTE, crew->names.items[i], "kernel log",
                                "run as root, or set kernel.dmesg_restrict=0", "can't be read");
        else
            protocol_add_number(crew_add_order(crew, orders, i, "kernel"),
                                survey->hosts[i].kernel_mark);
    }
    return shift_run(crew, orders, SURVEY_TIMEOUT_NS,
                     &(struct shift_listener){on_line, on_log_read, survey}, error);
}

void bench_survey_free(struct bench_survey *survey)
{
    for (size_t i = 0; survey->hosts && i < survey->crew->names.count; i++) {
        VECTOR_FREE(&survey->hosts[i].ports);
        VECTOR_FREE(&survey->hosts[i].gpu_numa_nodes);
    }
    free(survey->hosts);
}
