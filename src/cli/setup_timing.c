// SPDX-License-Identifier: GPL-2.0-or-later
/* When to sample, and for how long. */
#include "cli/setup.h"

#include <string.h>

struct timing_settings {
    int64_t interval_ns, duration_ns, burst_ns;
};

static bool parse_interval(const struct option_spec *spec, const char *value, void *field,
                           struct error *error)
{
    return option_duration(spec, value, field, error) &&
           (*(int64_t *)field >= NS_PER_MS ||
            error_usage(error, "the shortest interval is 0.001 seconds"));
}

static bool parse_burst(const struct option_spec *spec, const char *value, void *field,
                        struct error *error)
{
    (void)spec;
    double milliseconds = 0;
    if (!number_scan_decimal(&value, &milliseconds) || (*value && strcmp(value, "ms") != 0) ||
        milliseconds < 1 || milliseconds > 60000)
        return error_usage(error, "give milliseconds, from 1 to 60000");
    *(int64_t *)field = (int64_t)(milliseconds * (double)NS_PER_MS);
    return true;
}

#define FIELD(name) offsetof(struct timing_settings, name)
static const struct option_spec table[] = {
    {"interval", 'i', "SECONDS", parse_interval, FIELD(interval_ns),
     "between samples, from 0.001 (5 in the stream, 1 on screen)"},
    {"time", 't', "TIME", option_duration, FIELD(duration_ns),
     "stop after this: seconds, or 10m, 1h; 0 is for ever"},
    {"burst", 0, "MS", parse_burst, FIELD(burst_ns),
     "also sample traffic every MS milliseconds, for each interval's peak and time above 90%"},
};
const struct option_group timing_options = OPTION_GROUP("Time", table, struct timing_settings);

static bool read_operands(const struct operands *operands, struct schedule *schedule,
                          struct error *error)
{
    size_t numbers = 0;
    VECTOR_EACH (word, &operands->words) {
        if (!operand_is_number(*word))
            continue;
        if (++numbers > 2)
            return error_usage(error, "'%s' is one number too many: they are INTERVAL and COUNT",
                               *word);
        if (numbers == 1 && schedule->interval_ns)
            return error_usage(error,
                               "the interval is given twice: by -i and as '%s'; write INTERVAL "
                               "COUNT, or -i and -t",
                               *word);
        if (numbers == 1 && !parse_interval(NULL, *word, &schedule->interval_ns, error))
            return error_prefix(error, "INTERVAL");
        if (numbers == 2 && !option_count(NULL, *word, &schedule->count, error))
            return error_prefix(error, "COUNT");
    }
    return true;
}

bool setup_timing(struct setup *setup, struct error *error)
{
    const struct timing_settings *settings =
        invocation_settings(setup->invocation, &timing_options);
    struct schedule *schedule = &setup->session.schedule;
    *schedule = (struct schedule){.interval_ns = settings->interval_ns,
                                  .duration_ns = settings->duration_ns,
                                  .burst_ns = settings->burst_ns};
    if (!read_operands(&setup->invocation->operands, schedule, error))
        return false;
    schedule->interval_given = schedule->interval_ns != 0;
    return true;
}
