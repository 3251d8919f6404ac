// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/complete.h"

#include "base/text.h"
#include "model/metric.h"
#include "source/port.h"

#include <stdio.h>
#include <string.h>

/* In a list, only the part after the last separator is completed. */
static void offer(const char *typed, const char *candidate)
{
    const char *part = typed + strlen(typed);
    while (part > typed && !strchr(",;", part[-1]))
        part--;
    if (text_starts_with(candidate, part))
        printf("%.*s%s\n", (int)(part - typed), typed, candidate);
}

/* A name that the shell would have to quote is left for the user to type. */
static void offer_name(const char *typed, const char *name)
{
    if (*name &&
        !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.")])
        offer(typed, name);
}

static void offer_devices(char *const *words, size_t count)
{
    struct sysroot root = {.path = ""};
    struct ports ports = {0};
    struct error error;
    for (size_t i = 0; i + 2 < count; i++)
        if (strcmp(words[i], "--sysroot") == 0)
            root.path = words[i + 1];
    ports_list(&root, &ports, &error);
    VECTOR_EACH (port, &ports) {
        offer_name(words[count - 1], port->is_first ? port->device : "");
        offer_name(words[count - 1], port->netdev);
    }
    VECTOR_FREE(&ports);
}

static void offer_choices(const char *typed, const char *choices)
{
    char *copy = memory_copy_text(choices), *rest = copy;
    while (rest)
        offer(typed, strsep(&rest, "|"));
    free(copy);
}

static void offer_value(const char *kind, char *const *words, size_t count)
{
    const char *typed = words[count - 1];
    if (strchr(kind, '|'))
        offer_choices(typed, kind);
    else if (!strcmp(kind, "FILE") || !strcmp(kind, "DIR") || !strcmp(kind, "COMMAND"))
        puts(*kind == 'F' ? ":file" : *kind == 'D' ? ":dir" : ":command");
    else if (!strcmp(kind, "DEVICE") || !strcmp(kind, "SPEC"))
        offer_devices(words, count);
    for (size_t i = 0; text_starts_with(kind, "METRIC") && i < METRIC_COUNT; i++)
        offer(typed, metrics[i].name);
    for (size_t i = 0; !strcmp(kind, "GROUPS") && i < GROUP_DRIVER; i++)
        offer(typed, metric_group_names[i]);
}

static const struct option_group *group_at(const struct command *command, size_t index)
{
    return index < command->group_count ? command->groups[index] : &common_options;
}

static const struct option_spec *find_option(const struct command *command, const char *word)
{
    const char *name = word + strspn(word, "-");
    for (size_t i = 0; name > word && i <= command->group_count; i++)
        for (size_t j = 0; j < group_at(command, i)->count; j++) {
            const struct option_spec *spec = &group_at(command, i)->options[j];
            if ((spec->name && !strcmp(name, spec->name)) ||
                (*name && *name == spec->letter && !name[1]))
                return spec;
        }
    return NULL;
}

static void offer_options(const struct command *command, const char *typed)
{
    for (size_t i = 0; i <= command->group_count; i++)
        for (size_t j = 0; j < group_at(command, i)->count; j++) {
            const struct option_spec *spec = &group_at(command, i)->options[j];
            char word[64];
            if (spec->name && spec->help)
                offer(typed, text_format(word, sizeof(word), "--%s", spec->name));
        }
}

void complete_print(const struct command *command, char *const *words, size_t count)
{
    const char *typed = words[count - 1];
    const struct option_spec *previous = count > 1 ? find_option(command, words[count - 2]) : NULL;
    for (size_t i = 0; i + 1 < count; i++)
        if (strcmp(words[i], "--") == 0) {
            puts(i + 2 == count ? ":command" : ":file");
            return;
        }
    if (previous && previous->value) {
        offer_value(previous->value, words, count);
    } else if (*typed == '-') {
        offer_options(command, typed);
    } else if (command != commands[0]) {
        offer_choices(typed, command->operand_choices ? command->operand_choices : "--help");
    } else {
        for (size_t i = 1; count == 1 && commands[i]; i++)
            offer(typed, commands[i]->name);
        offer_devices(words, count);
    }
}
