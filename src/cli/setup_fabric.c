// SPDX-License-Identifier: GPL-2.0-or-later
/* --fabric: every link of an InfiniBand subnet as the feed. */
#include "cli/setup.h"

#include "base/message.h"
#include "fabric/fabric_probe.h"
#include "fabric/survey.h"
#include "sample/sampler.h"

#include <stdio.h>
#include <unistd.h>

enum {
    DEFAULT_INTERVAL_S = 5,
    SWEEPS_FOR_EACH_SLOW_ONE = 3
};

struct fabric_choices {
    bool fabric;
    const char *name_map, *survey_port;
    uint64_t max_mads;
};

static bool parse_max_mads(const struct option_spec *spec, const char *value, void *field,
                           struct error *error)
{
    return option_count(spec, value, field, error) &&
           (*(uint64_t *)field <= FABRIC_MADS_MAX ||
            error_usage(error, "give a number from 1 to %d", FABRIC_MADS_MAX));
}

#define FIELD(name) offsetof(struct fabric_choices, name)
static const struct option_spec table[] = {
    {"fabric", 0, NULL, option_flag, FIELD(fabric),
     "every link of the InfiniBand subnet, through the first selected port that is active"},
    {"node-name-map", 0, "FILE", option_text, FIELD(name_map),
     "names for its nodes, by GUID (" NAME_MAP_DEFAULT_PATH ")"},
    {"max-mads", 0, "N", parse_max_mads, FIELD(max_mads), "MADs in flight in the fabric (128)"},
    {"run-survey", 0, "PORT", option_text, FIELD(survey_port), NULL},
};
const struct option_group fabric_options = OPTION_GROUP("Fabric", table, struct fabric_choices);

/* The output that lists the counters that were above zero at the start. */
struct standing {
    struct output output;
    const struct setup *setup;
    const struct probe *probe;
};

static bool print_standing(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    const struct standing *self = CONTAINER_OF(output, struct standing, output);
    if (session->monitor.period != 1 || self->setup->wants_screen)
        return true;
    VECTOR_EACH (line, fabric_probe_standing(self->probe))
        if (self->setup->format == FORMAT_TEXT)
            printf("Existing:    %s\n", *line);
        else
            message(MESSAGE_NOTE, "existing: %s", *line);
    fflush(stdout);
    return true;
}

static void close_standing(struct output *output)
{
    free(CONTAINER_OF(output, struct standing, output));
}

static void add_standing(struct setup *setup, const struct probe *probe)
{
    static const struct output_ops ops = {.period = print_standing, .close = close_standing};
    struct standing *self = memory_new(1, sizeof(*self));
    *self = (struct standing){{.ops = &ops, .slow_groups = GROUP_BIT(GROUP_ERRORS)}, setup, probe};
    session_add_output(&setup->session, &self->output);
}

/* A fault in the default map, which the user may not own, costs only its names. */
static bool load_name_map(const char *path, struct name_map *map, struct error *error)
{
    if (path)
        return name_map_load(map, path, error);
    if (access(NAME_MAP_DEFAULT_PATH, F_OK) == 0 &&
        !name_map_load(map, NAME_MAP_DEFAULT_PATH, error))
        message(MESSAGE_WARNING, "%s", error->text);
    return true;
}

static bool check_options(const struct setup *setup, struct error *error)
{
    if (setup->session.feed || setup->is_demo)
        return error_usage(error, "choose one of -f, --hosts, --fabric and --demo");
    if (setup->session.schedule.burst_ns)
        return error_usage(error, "--burst would flood the fabric with MADs; use it on a host's "
                                  "own ports, without --fabric");
    if (setup->source == SOURCE_SYSFS)
        return error_usage(error, "--fabric reads by MAD; leave out --source sysfs");
    return survey_is_possible(error);
}

static void set_pace(struct schedule *schedule)
{
    if (!schedule->interval_given)
        schedule->interval_ns = DEFAULT_INTERVAL_S * NS_PER_S;
    /* Errors cost four times the MADs of traffic; a long interval can afford them each time. */
    const int64_t sweep_ns = schedule->interval_ns < DEFAULT_INTERVAL_S * NS_PER_S
                                 ? schedule->interval_ns
                                 : DEFAULT_INTERVAL_S * NS_PER_S;
    if (SWEEPS_FOR_EACH_SLOW_ONE * sweep_ns > NS_PER_S)
        schedule->slow_interval_ns = SWEEPS_FOR_EACH_SLOW_ONE * sweep_ns;
}

bool setup_fabric(struct setup *setup, struct error *error)
{
    const struct fabric_choices *choices = invocation_settings(setup->invocation, &fabric_options);
    const struct fabric_settings settings = {
        .max_mads = choices->max_mads ? (uint32_t)choices->max_mads : FABRIC_MADS_DEFAULT,
        .lists_standing = columns_groups(&setup->style.columns) & GROUP_BIT(GROUP_ERRORS)};
    struct name_map name_map = {0};
    struct gateway gateway;
    if (choices->survey_port) {
        survey_serve(choices->survey_port, settings.max_mads);
        setup->is_done = true;
        return true;
    }
    if (!choices->fabric)
        return (!choices->name_map && !choices->max_mads) ||
               error_usage(error, "--node-name-map and --max-mads go with --fabric");
    if (!check_options(setup, error) || !load_name_map(choices->name_map, &name_map, error) ||
        !gateway_open(&gateway, &setup->invocation->root, &setup->selection, error)) {
        name_map_free(&name_map);
        return false;
    }
    struct probe *probe = fabric_probe_new(&gateway, &name_map, settings);
    struct feed *feed = sampler_new();
    sampler_add(feed, probe);
    set_pace(&setup->session.schedule);
    if (settings.lists_standing)
        add_standing(setup, probe);
    return session_set_feed(&setup->session, feed, error);
}
