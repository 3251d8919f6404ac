// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/command.h"

#include "base/message.h"
#include "cli/complete.h"
#include "cli/help.h"

#include "config.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool parse_sysroot(const struct option_spec *spec, const char *value, void *field,
                          struct error *error)
{
    struct stat status;
    if (!option_text(spec, value, field, error))
        return false;
    if (stat(value, &status) < 0)
        return error_set(error, "%s: %s; name the folder that holds sys/", value, strerror(errno));
    return S_ISDIR(status.st_mode) ||
           error_set(error, "%s is not a folder; name the one that holds sys/", value);
}

#define FIELD(name) offsetof(struct invocation, name)
static const struct option_spec common_table[] = {
    {"sysroot", 0, "DIR", parse_sysroot, FIELD(root.path),
     "read DIR/sys and DIR/proc, and nothing of this host's devices"},
    {"config", 0, "FILE", option_text, FIELD(config_path),
     "read this INI file, in place of ibtop/ibtop.ini in ~/.config or /etc"},
    {"help", 'h', NULL, option_flag, FIELD(wants_help), "show this help"},
    {"version", 'V', NULL, option_flag, FIELD(wants_version), "show the version"},
    /* A command's own -v comes first. */
    {NULL, 'v', NULL, option_flag, FIELD(wants_version), NULL},
};
const struct option_group common_options = OPTION_GROUP("General", common_table, struct invocation);

void *invocation_settings(const struct invocation *invocation, const struct option_group *group)
{
    size_t i = 0;
    while (invocation->command->groups[i] != group)
        i++;
    return invocation->settings[i];
}

static const struct command *find_command(const char *word)
{
    for (size_t i = 1; word && commands[i]; i++)
        if (strcmp(commands[i]->name, word) == 0)
            return commands[i];
    return commands[0];
}

static bool parse(struct invocation *invocation, int argc, char **argv, struct error *error)
{
    const struct command *command = invocation->command;
    struct option_binding *bindings = memory_new(command->group_count + 1, sizeof(*bindings));
    invocation->settings = memory_new(command->group_count, sizeof(*invocation->settings));
    for (size_t i = 0; i < command->group_count; i++) {
        invocation->settings[i] = memory_new(1, command->groups[i]->settings_size);
        bindings[i] = (struct option_binding){command->groups[i], invocation->settings[i]};
    }
    bindings[command->group_count] = (struct option_binding){&common_options, invocation};
    const bool parsed = options_parse(bindings, command->group_count + 1, command->one_dash, argc,
                                      argv, &invocation->operands, error);
    free(bindings);
    for (char **word = invocation->operands.command; word && *word && !command->takes_command;
         word++)
        VECTOR_PUSH(&invocation->operands.words, *word);
    return parsed;
}

static void release(struct invocation *invocation)
{
    for (size_t i = 0; i < invocation->command->group_count; i++) {
        const struct option_group *group = invocation->command->groups[i];
        for (size_t j = 0; j < group->count; j++)
            if (group->options[j].parse == option_texts)
                strings_free((void *)((char *)invocation->settings[i] + group->options[j].offset));
        free(invocation->settings[i]);
    }
    free(invocation->settings);
    VECTOR_FREE(&invocation->operands.words);
}

static bool run(const struct invocation *invocation, int *status, struct error *error)
{
    if (invocation->wants_help)
        help_print(invocation->command);
    else if (invocation->wants_version)
        puts(PACKAGE_STRING);
    else if (!invocation->command->run(invocation, status, error))
        return false;
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return true;
    return error_set(error, "can't write the output: %s", strerror(errno));
}

static int report(const struct command *command, const struct error *error)
{
    if (error->usage && !strchr(error->text, '\n'))
        message(MESSAGE_ERROR, "%s (see 'ibtop %s%s--help')", error->text, command->name,
                *command->name ? " " : "");
    else
        message(MESSAGE_ERROR, "%s", error->text);
    if (command->error_status)
        return command->error_status;
    return error->usage ? EXIT_USAGE : EXIT_FAILURE;
}

int command_dispatch(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "--complete") == 0) {
        complete_print(find_command(argc > 3 ? argv[2] : NULL), argv + 2, (size_t)argc - 2);
        return EXIT_SUCCESS;
    }
    struct invocation invocation = {.command = find_command(argc > 1 ? argv[1] : NULL),
                                    .root.path = ""};
    const int skipped = invocation.command != commands[0];
    struct error error = {0};
    int status = EXIT_SUCCESS;
    if (!parse(&invocation, argc - skipped, argv + skipped, &error) ||
        !run(&invocation, &status, &error))
        status = report(invocation.command, &error);
    release(&invocation);
    return status;
}
