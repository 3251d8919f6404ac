// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for `ibtop bench`: its limits, its workers' lines, and the output of the tools. */
#include "bench/limit.h"
#include "bench/protocol.h"
#include "bench/readout.h"
#include "fuzz/fuzz.h"

#include <math.h>
#include <string.h>

bool fuzz_bench_limit(const struct fuzz_input *input)
{
    struct limit limit;
    struct error error;
    const bool parsed = limit_parse_rate(input->text, &limit, &error) ||
                        limit_parse_time(input->text, &limit, &error);
    REQUIRE(!parsed || (is_amount(limit.value) && limit.value > 0));
    REQUIRE(!parsed || !limit.is_share || limit.value <= 1);
    return parsed;
}

bool fuzz_bench_line(const struct fuzz_input *input)
{
    const struct line_fields fields = protocol_split(input->text);
    struct buffer line = {0};
    for (size_t i = 0; i < fields.count; i++) {
        const double number = protocol_number(fields.items[i]);
        REQUIRE((isnan(number) || is_amount(number)) && protocol_integer(fields.items[i]) >= -1);
        protocol_add(&line, fields.items[i]);
    }
    REQUIRE(line.data && !strpbrk(line.data, "\r\n") &&
            protocol_split(line.data + 1).count == fields.count);
    buffer_free(&line);
    return fields.count > 1;
}

/* Frees the curve. Its last point is the one that is judged. */
static bool check_curve(struct curve *curve, bool parsed, const struct error *error)
{
    REQUIRE(parsed ? curve->count && is_amount(curve->items[curve->count - 1].value)
                   : *error->text != '\0');
    for (size_t i = 0; parsed && i < curve->count; i++)
        REQUIRE(isnan(curve->items[i].value) || is_amount(curve->items[i].value));
    VECTOR_FREE(curve);
    return parsed;
}

bool fuzz_perftest(const struct fuzz_input *input)
{
    struct curve curve = {0};
    struct error error = {0};
    return check_curve(&curve, readout_perftest(input->text, &curve, &error), &error);
}

bool fuzz_iperf(const struct fuzz_input *input)
{
    struct curve curve = {0};
    struct error error = {0};
    return check_curve(&curve, readout_iperf(input->text, 2, &curve, &error), &error);
}

bool fuzz_allreduce(const struct fuzz_input *input)
{
    struct curve curve = {0};
    struct error error = {0};
    return check_curve(&curve, readout_allreduce(input->text, &curve, &error), &error);
}

bool fuzz_transferbench(const struct fuzz_input *input)
{
    struct copy_paths paths = {0};
    struct error error = {0};
    const bool parsed = readout_transferbench(input->text, &paths, &error);
    REQUIRE(parsed ? paths.gpu_count && paths.count >= paths.gpu_count * paths.gpu_count
                   : *error.text != '\0');
    for (size_t i = 0; parsed && i < paths.count; i++)
        REQUIRE(isnan(paths.items[i].bits_per_s) || is_amount(paths.items[i].bits_per_s));
    VECTOR_FREE(&paths);
    return parsed;
}
