// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/outcome.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum {
    OUTPUT_LINES_SHOWN = 8,
    OUTPUT_WIDTH = 200
};

const char *const verdict_names[VERDICT_COUNT] = {"pass", "unjudged", "fail", "error"};
const char *const fault_gravity_names[FAULT_FAILURE + 1] = {"NOTE", "WARN", "FAIL"};

struct measurement *bench_outcome_measure(struct bench_outcome *outcome, const char *path,
                                          const char *host, enum figure_unit unit, double limit)
{
    VECTOR_PUSH(&outcome->measurements, (struct measurement){.round = 1,
                                                             .path = memory_copy_text(path),
                                                             .host = memory_copy_text(host),
                                                             .unit = unit,
                                                             .value = NAN,
                                                             .limit = limit > 0 ? limit : NAN,
                                                             .verdict = VERDICT_UNJUDGED,
                                                             .sent = NAN,
                                                             .received = NAN});
    return &outcome->measurements.items[outcome->measurements.count - 1];
}

void measurement_judge(struct measurement *measurement, double value)
{
    /* So that a figure which equals its limit in decimal doesn't miss it in binary. */
    const double slack = measurement->limit * 1e-9;
    measurement->value = value;
    if (isnan(value) || isnan(measurement->limit))
        measurement->verdict = VERDICT_UNJUDGED;
    else if (measurement->unit == FIGURE_TIME ? value <= measurement->limit + slack
                                              : value >= measurement->limit - slack)
        measurement->verdict = VERDICT_PASS;
    else
        measurement->verdict = VERDICT_FAIL;
}

void measurement_add_output(struct measurement *measurement, const char *label, const char *output)
{
    const char *last[OUTPUT_LINES_SHOWN];
    struct buffer tail = {0};
    size_t count = 0;
    buffer_add(&tail, measurement->output ? measurement->output : "");
    for (const char *at = output; *at; at += strcspn(at, "\n"), at += *at == '\n')
        if (strspn(at, " -*#") < strcspn(at, "\n"))
            last[count++ % OUTPUT_LINES_SHOWN] = at;
    for (size_t i = count > OUTPUT_LINES_SHOWN ? count - OUTPUT_LINES_SHOWN : 0; i < count; i++) {
        const char *start = last[i % OUTPUT_LINES_SHOWN];
        const size_t length = strcspn(start, "\n");
        char line[OUTPUT_WIDTH];
        text_copy(line, length < sizeof(line) ? length + 1 : sizeof(line), start);
        buffer_join(&tail, "\n", label);
        buffer_add(&tail, text_trim(text_make_safe(line)));
    }
    free(measurement->output);
    measurement->output = memory_copy_text(buffer_text(&tail));
    buffer_free(&tail);
}

void measurement_fail(struct measurement *measurement, const struct error *error,
                      const char *output)
{
    measurement->verdict = VERDICT_ERROR;
    measurement->problem = text_make_safe(memory_copy_text(error->text));
    measurement_add_output(measurement, "", output);
}

const char *measurement_describe(const struct measurement *measurement, struct error *out)
{
    char value[NUMBER_TEXT_SIZE], limit[NUMBER_TEXT_SIZE];
    const char *output = measurement->output ? measurement->output : "";
    const char *last = strrchr(output, '\n') ? strrchr(output, '\n') + 1 : output;
    if (measurement->problem)
        error_set(out, "%s%s%s%s", measurement->problem, *last ? " ('" : "", last,
                  *last ? "')" : "");
    else
        error_set(out, "%s, %s %s", figure_format(value, measurement->value, measurement->unit),
                  measurement->unit == FIGURE_TIME ? "above" : "below",
                  figure_format(limit, measurement->limit, measurement->unit));
    return out->text;
}

void bench_outcome_blame(struct bench_outcome *outcome, enum gravity_of_fault gravity,
                         const char *host, const char *subject, const char *advice,
                         const char *format, ...)
{
    struct buffer found = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&found, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(&outcome->faults,
                (struct bench_fault){gravity, memory_copy_text(host),
                                     text_make_safe(memory_copy_text(subject)),
                                     text_make_safe(memory_copy_text(buffer_text(&found))),
                                     memory_copy_text(advice)});
    buffer_free(&found);
}

size_t bench_outcome_count_failures(const struct bench_outcome *outcome)
{
    size_t count = 0;
    VECTOR_EACH (fault, &outcome->faults)
        count += fault->gravity == FAULT_FAILURE;
    return count;
}

void bench_outcome_free(struct bench_outcome *outcome)
{
    VECTOR_EACH (each, &outcome->measurements) {
        char *const texts[] = {each->path,       each->host,    each->from,  each->to,
                               each->new_errors, each->problem, each->output};
        for (size_t i = 0; i < LENGTH(texts); i++)
            free(texts[i]);
        VECTOR_FREE(&each->curve);
    }
    VECTOR_EACH (fault, &outcome->faults) {
        free(fault->host);
        free(fault->subject);
        free(fault->found);
        free(fault->advice);
    }
    VECTOR_FREE(&outcome->measurements);
    VECTOR_FREE(&outcome->faults);
}
