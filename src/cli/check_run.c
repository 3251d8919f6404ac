// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/check_run.h"

#include "base/text.h"
#include "ping/ping.h"

#include <string.h>

enum step_id {
    STEP_PING,
    STEP_COUNT
};

struct run_settings {
    unsigned steps; /* a bit for each */
    const char *hostfile;
};

static const char *const step_names[STEP_COUNT] = {"ping"};

static bool parse_steps(const struct option_spec *spec, const char *value, void *field,
                        struct error *error)
{
    (void)spec, (void)error;
    *(unsigned *)field |= strstr(value, "ping") || strstr(value, "all");
    return true;
}

#define FIELD(name) offsetof(struct run_settings, name)
static const struct option_spec table[] = {
    {"run", 0, "LIST", parse_steps, FIELD(steps), "then, if no check fails, test under load"},
    {"hostfile", 0, "FILE", option_text, FIELD(hostfile), "the addresses for ping (nodes_ip.txt)"},
};
const struct option_group check_run_options = OPTION_GROUP("Load", table, struct run_settings);

bool check_run_is_requested(const struct invocation *invocation)
{
    return ((struct run_settings *)invocation_settings(invocation, &check_run_options))->steps != 0;
}

bool check_run(const struct check_run_setting *setting, struct report *report, struct error *error)
{
    (void)report;
    return !check_run_is_requested(setting->invocation) ||
           error_set(error, "--run %s is not built yet", step_names[0]);
}
