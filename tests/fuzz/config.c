// SPDX-License-Identifier: GPL-2.0-or-later
/* The target for the INI file. Needs inih. */
#include "bench/job.h"
#include "config/site.h"
#include "fuzz/fuzz.h"

#include <string.h>
#include <unistd.h>

static void check_bench_values(const struct config *config)
{
    for (enum bench_test test = 0; test < BENCH_TEST_COUNT; test++) {
        struct bench_job job = {.test = test};
        struct error error = {0};
        if (!bench_job_complete(&job, config, &error)) {
            REQUIRE(*error.text);
            continue;
        }
        REQUIRE(is_amount(job.min.value) && is_amount(job.max.value));
        for (size_t kind = 0; kind < PATH_KIND_COUNT; kind++)
            REQUIRE(is_amount(job.path_min[kind].value) && !job.path_min[kind].is_share);
    }
}

bool fuzz_config(const struct fuzz_input *input)
{
    struct config config = {.path = memory_copy_text("ibtop.ini")};
    struct site site = {0};
    struct error error = {0};
    const int fd = fuzz_file(input->bytes, input->size);
    const bool parsed = config_read(&config, fd, &error) && site_parse(&site, &config, &error);

    REQUIRE(parsed || *error.text);
    VECTOR_EACH (entry, &config)
        REQUIRE(entry->line && *entry->key && *entry->value && !strchr(entry->value, '\n') &&
                config_find(&config, entry->section, entry->key));
    REQUIRE(!parsed || site.values[SITE_PFC_PRIORITY] < 8);
    if (parsed)
        check_bench_values(&config);
    close(fd);
    config_free(&config);
    return parsed;
}
