// SPDX-License-Identifier: GPL-2.0-or-later
#include "config/config.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define FILE_IN_FOLDER "/ibtop/ibtop.ini"

/* The XDG Base Directory Specification has relative and empty values ignored. */
static void list_default_paths(struct strings *paths)
{
    const char *own = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    const char *shared = getenv("XDG_CONFIG_DIRS");
    if (own && *own == '/')
        VECTOR_PUSH(paths, memory_format("%s" FILE_IN_FOLDER, own));
    else if (home && *home == '/')
        VECTOR_PUSH(paths, memory_format("%s/.config" FILE_IN_FOLDER, home));
    for (const char *at = shared && *shared ? shared : "/etc/xdg"; *at; at += *at == ':') {
        const size_t length = strcspn(at, ":");
        if (*at == '/')
            VECTOR_PUSH(paths, memory_format("%.*s" FILE_IN_FOLDER, (int)length, at));
        at += length;
    }
    strings_add(paths, SYSCONFDIR FILE_IN_FOLDER);
    strings_add(paths, "/etc" FILE_IN_FOLDER);
}

static char *find_default_path(void)
{
    struct strings paths = {0};
    char *found = NULL;
    list_default_paths(&paths);
    VECTOR_EACH (path, &paths)
        if (!found && access(*path, F_OK) == 0)
            found = memory_copy_text(*path);
    strings_free(&paths);
    return found;
}

bool config_load(struct config *config, const char *path, struct error *error)
{
    *config = (struct config){.path = path ? memory_copy_text(path) : find_default_path()};
    if (!config->path)
        return true;
    const int fd = open(config->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set(error, "can't read %s: %s; name a readable INI file with --config",
                         config->path, strerror(errno));
    const bool done = config_read(config, fd, error);
    close(fd);
    return done || error_prefix(error, "%s", config->path);
}

void config_free(struct config *config)
{
    VECTOR_EACH (entry, config) {
        free(entry->key);
        free(entry->value);
    }
    VECTOR_FREE(config);
    free(config->path);
    config->path = NULL;
}

const struct config_entry *config_find(const struct config *config,
                                       const struct config_section *section, const char *key)
{
    VECTOR_EACH (entry, config)
        if (entry->section == section && strcmp(entry->key, key) == 0)
            return entry;
    return NULL;
}

bool config_blame(const struct config *config, const struct config_entry *entry,
                  struct error *error)
{
    error->usage = false;
    error_prefix(error, "line %zu: %s", entry->line, entry->key);
    return config->path && error_prefix(error, "%s", config->path);
}
