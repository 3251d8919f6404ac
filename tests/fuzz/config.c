// SPDX-License-Identifier: GPL-2.0-or-later
/* The target for the INI file. Needs inih. */
#include "config/site.h"
#include "fuzz/fuzz.h"

#include <string.h>
#include <unistd.h>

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
    close(fd);
    config_free(&config);
    return parsed;
}
