// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for the ping host file and the node name map. */
#include "base/buffer.h"
#include "fabric/name_map.h"
#include "fuzz/fuzz.h"
#include "ping/hostfile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_ping_file(struct hostfile *file, const void *bytes, size_t size)
{
    struct error error = {0};
    const int fd = fuzz_file(bytes, size);
    const bool parsed = hostfile_read(file, fd, &error);
    close(fd);
    REQUIRE(parsed || *error.text);
    return parsed;
}

/* What is sent on to the hosts reads as the same file there. */
bool fuzz_ping_file(const struct fuzz_input *input)
{
    struct hostfile file = {0}, again = {0};
    struct buffer text = {0};
    const bool parsed = read_ping_file(&file, input->bytes, input->size);
    if (parsed) {
        REQUIRE(file.names.count && file.rail_count && file.rail_count <= HOSTFILE_RAIL_MAX);
        REQUIRE(file.addresses.count == file.names.count * file.rail_count);
        hostfile_write(&file, &text);
        REQUIRE(read_ping_file(&again, buffer_text(&text), text.length));
        REQUIRE(again.names.count == file.names.count && again.rail_count == file.rail_count);
        for (size_t i = 0; i < file.names.count; i++)
            REQUIRE(is_safe(file.names.items[i]) &&
                    strcmp(file.names.items[i], again.names.items[i]) == 0);
        for (size_t i = 0; i < file.addresses.count; i++)
            REQUIRE(address_equals(&file.addresses.items[i], &again.addresses.items[i]) &&
                    address_is_unicast(&file.addresses.items[i]));
    }
    buffer_free(&text);
    hostfile_free(&again);
    hostfile_free(&file);
    return parsed;
}

bool fuzz_name_map(const struct fuzz_input *input)
{
    struct name_map map = {0};
    struct error error = {0};
    const int fd = fuzz_file(input->bytes, input->size);
    const bool parsed = name_map_read(&map, fd, &error);
    REQUIRE(parsed || *error.text);
    for (char *rest = input->text; parsed && rest;) {
        const char *name = name_map_find(&map, strtoull(strsep(&rest, "\n"), NULL, 0));
        REQUIRE(!name || (*name && strlen(name) <= NAME_MAP_NAME_MAX));
    }
    close(fd);
    name_map_free(&map);
    return parsed;
}
