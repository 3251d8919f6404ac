// SPDX-License-Identifier: GPL-2.0-or-later
#include "config/sections.h"

#include "base/text.h"

#include <string.h>

static const struct config_section *const sections[] = {
    &cluster_section, &ports_section,    &pcie_section,   &roce_section,
    &gpus_section,    &commands_section, &alerts_section, &bench_section,
};

/* "Traffic-Class" and "traffic class" are traffic_class. */
static char *spell(char name[CONFIG_NAME_SIZE], const char *typed)
{
    text_copy(name, CONFIG_NAME_SIZE, text_trim(text_copy(name, CONFIG_NAME_SIZE, typed)));
    for (char *at = name; *at; at++) {
        if (strchr("- \t", *at))
            *at = '_';
        else if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    }
    return name;
}

const struct config_section *sections_find(const char *typed, struct error *error)
{
    char name[CONFIG_NAME_SIZE];
    struct text_nearest nearest = {.word = spell(name, typed)};
    for (size_t i = 0; i < LENGTH(sections); i++) {
        if (strcmp(sections[i]->name, name) == 0)
            return sections[i];
        text_nearest_offer(&nearest, sections[i]->name);
    }
    error_set(error, "unknown section [%s]; did you mean [%s]?", typed, nearest.best);
    return NULL;
}

static const struct config_key *find_key(const struct config_section *section, const char *name)
{
    for (size_t i = 0; section && i < section->key_count; i++)
        if (strcmp(section->keys[i].name, name) == 0)
            return &section->keys[i];
    return NULL;
}

static void offer_keys(struct text_nearest *nearest, const struct config_section *section)
{
    for (size_t i = 0; i < section->key_count; i++)
        if (strcmp(section->keys[i].name, "*") != 0)
            text_nearest_offer(nearest, section->keys[i].name);
}

static void refuse_key(const struct config_section *section, const char *typed, const char *name,
                       struct error *error)
{
    struct text_nearest nearest = {.word = name};
    const struct config_section *home = section;
    if (section)
        offer_keys(&nearest, section);
    for (size_t i = 0; i < LENGTH(sections); i++) {
        const struct text_nearest before = nearest;
        offer_keys(&nearest, sections[i]);
        if (!before.best || nearest.distance < before.distance)
            home = sections[i];
    }
    if (!section)
        error_set(error, "'%s' comes before any section; did you mean %s under [%s]?", typed,
                  nearest.best, home->name);
    else if (home == section)
        error_set(error, "unknown key '%s' in [%s]; did you mean %s?", typed, section->name,
                  nearest.best);
    else
        error_set(error, "unknown key '%s' in [%s]; did you mean %s under [%s]?", typed,
                  section->name, nearest.best, home->name);
}

const struct config_key *sections_find_key(const struct config_section *section, const char *typed,
                                           char name[CONFIG_NAME_SIZE], struct error *error)
{
    const struct config_key *key = find_key(section, spell(name, typed));
    if (!key && *name)
        key = find_key(section, "*");
    if (!key)
        refuse_key(section, typed, name, error);
    return key;
}
