// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum {
    HELP_COLUMN = 30,
    LINE_WIDTH = 80
};

static void print_wrapped(const char *text, int column)
{
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column > HELP_COLUMN && column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        column += printf(" %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_option(const struct option_spec *spec)
{
    int column =
        spec->letter ? printf("  -%c%s", spec->letter, spec->name ? ", " : "") : printf("      ");
    if (spec->name)
        column += printf("--%s", spec->name);
    if (spec->value)
        column += printf(" %s", spec->value);
    if (column >= HELP_COLUMN - 1)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - 1 - column, "");
    print_wrapped(spec->help, HELP_COLUMN - 1);
}

static void print_group(const struct option_group *group)
{
    printf("\n%s:\n", group->title);
    for (size_t i = 0; i < group->count; i++)
        if (group->options[i].help)
            print_option(&group->options[i]);
}

static void print_lines(const char *first_prefix, const char *prefix, const char *name,
                        const char *text)
{
    for (const char *lead = first_prefix; *text; lead = prefix) {
        const int length = (int)strcspn(text, "\n");
        printf("%s%s%s%.*s\n", lead, name, *name ? " " : "", length, text);
        text += length + (text[length] == '\n');
    }
}

void help_print(const struct command *command)
{
    print_lines("Usage: ibtop ", "       ibtop ", command->name, command->usage);
    printf("\n%s\n", command->summary);
    if (command == commands[0]) {
        puts("\nCommands, each with a --help of its own:");
        for (size_t i = 1; commands[i]; i++)
            printf("  %-7s%s\n", commands[i]->name, commands[i]->summary);
    }
    for (size_t i = 0; i < command->group_count; i++)
        print_group(command->groups[i]);
    print_group(&common_options);
    puts("\nExamples:");
    print_lines("  ", "  ", "", command->examples);
    printf("\nMore in 'man ibtop%s%s'.\n", *command->name ? "-" : "", command->name);
}
