// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/option.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"

#include <getopt.h>
#include <string.h>

enum {
    OPERAND = 1,
    FIRST_LONG_CODE = 256
};

struct entry {
    const struct option_spec *spec;
    void *field;
};

struct parser {
    VECTOR(struct entry) entries;
    VECTOR(struct option) long_options;
    struct buffer letters;
};

bool option_flag(const struct option_spec *spec, const char *value, void *field,
                 struct error *error)
{
    (void)spec, (void)value, (void)error;
    *(bool *)field = true;
    return true;
}

bool option_text(const struct option_spec *spec, const char *value, void *field,
                 struct error *error)
{
    *(const char **)field = value;
    return *value || error_usage(error, "its %s is empty", spec->value);
}

bool option_texts(const struct option_spec *spec, const char *value, void *field,
                  struct error *error)
{
    strings_add(field, value);
    return *value || error_usage(error, "its %s is empty", spec->value);
}

bool option_count(const struct option_spec *spec, const char *value, void *field,
                  struct error *error)
{
    (void)spec;
    return (number_parse_u64(value, field) && *(uint64_t *)field) ||
           error_usage(error, "'%s' is not a whole number from 1", value);
}

bool option_duration(const struct option_spec *spec, const char *value, void *field,
                     struct error *error)
{
    (void)spec;
    return number_parse_duration(value, field) ||
           error_usage(
               error,
               "'%.60s' is not a time; write seconds (30, 0.5), or 10m, 1h, 2d, up to 100 years",
               value);
}

bool option_choice(const struct option_spec *spec, const char *value, void *field,
                   struct error *error)
{
    int index = 0;
    for (const char *choice = spec->value; *choice; index++) {
        const size_t length = strcspn(choice, "|");
        if (length == strlen(value) && strncasecmp(choice, value, length) == 0) {
            memcpy(field, &index, sizeof(index));
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return error_usage(error, "'%s' is not one of %s", value, spec->value);
}

static void add_option(struct parser *parser, const struct option_spec *spec, void *settings)
{
    const int code = FIRST_LONG_CODE + (int)parser->entries.count;
    VECTOR_PUSH(&parser->entries, (struct entry){spec, (char *)settings + spec->offset});
    if (spec->name)
        VECTOR_PUSH(
            &parser->long_options,
            (struct option){spec->name, spec->value ? required_argument : no_argument, NULL, code});
    if (spec->letter)
        buffer_format(&parser->letters, "%c%s", spec->letter, spec->value ? ":" : "");
}

static const struct entry *find_entry(const struct parser *parser, int code)
{
    VECTOR_EACH (entry, &parser->entries)
        if (code && (code == FIRST_LONG_CODE + (entry - parser->entries.items) ||
                     code == entry->spec->letter))
            return entry;
    return NULL;
}

static bool blame(const struct option_spec *spec, struct error *error)
{
    return spec->name ? error_prefix(error, "--%s", spec->name)
                      : error_prefix(error, "-%c", spec->letter);
}

static bool refuse(const struct parser *parser, const char *word, struct error *error)
{
    const struct entry *entry = find_entry(parser, optopt);
    char name[64];
    if (entry && entry->spec->value)
        return error_usage(error, "it needs a value: %s", entry->spec->value) ||
               blame(entry->spec, error);
    if (entry)
        return error_usage(error, "it takes no value") || blame(entry->spec, error);
    if (optopt)
        return error_usage(error, "unknown option -%c", optopt);
    text_copy(name, sizeof(name), word + strspn(word, "-"));
    name[strcspn(name, "=")] = '\0';
    struct text_nearest nearest = {.word = name};
    VECTOR_EACH (known, &parser->entries)
        if (known->spec->name && known->spec->help)
            text_nearest_offer(&nearest, known->spec->name);
    return error_usage(error, "unknown option --%s; did you mean --%s?", name, nearest.best);
}

static bool scan(const struct parser *parser, bool one_dash, int argc, char **argv,
                 struct operands *operands, struct error *error)
{
    optind = 0;
    for (int next = 1;; next = optind) {
        optopt = 0;
        const int code = (one_dash ? getopt_long_only : getopt_long)(
            argc, argv, buffer_text(&parser->letters), parser->long_options.items, NULL);
        const struct entry *entry = find_entry(parser, code);
        if (code == -1) {
            operands->command = next < argc ? argv + optind : NULL;
            return true;
        }
        if (code == OPERAND)
            VECTOR_PUSH(&operands->words, optarg);
        else if (!entry)
            return refuse(parser, argv[optind - 1], error);
        else if (!entry->spec->parse(entry->spec, optarg, entry->field, error))
            return blame(entry->spec, error);
    }
}

bool options_parse(const struct option_binding *bindings, size_t count, bool one_dash, int argc,
                   char **argv, struct operands *operands, struct error *error)
{
    struct parser parser = {0};
    buffer_add(&parser.letters, "-:"); /* operands in order, and no messages of getopt's own */
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < bindings[i].group->count; j++)
            add_option(&parser, &bindings[i].group->options[j], bindings[i].settings);
    VECTOR_PUSH(&parser.long_options, (struct option){0});
    const bool parsed = scan(&parser, one_dash, argc, argv, operands, error);
    VECTOR_FREE(&parser.entries);
    VECTOR_FREE(&parser.long_options);
    buffer_free(&parser.letters);
    return parsed;
}
