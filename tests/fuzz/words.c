// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for what is typed on a command line. */
#include "base/buffer.h"
#include "base/clock.h"
#include "base/compiler.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/command.h"
#include "cluster/hostlist.h"
#include "fuzz/fuzz.h"
#include "model/rule.h"
#include "model/spec.h"
#include "record/moment.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int sign_of(int number)
{
    return (number > 0) - (number < 0);
}

/* Three lines: natural order is a total order, and safe text has no control characters. */
bool fuzz_text(const struct fuzz_input *input)
{
    char *rest = input->text, *a = strsep(&rest, "\n"), *b = strsep(&rest, "\n");
    if (!rest)
        return false;
    REQUIRE(sign_of(text_compare(a, b)) == -sign_of(text_compare(b, a)));
    REQUIRE(!text_compare(a, b) == !strcmp(a, b));
    REQUIRE(text_compare(a, b) > 0 || text_compare(b, rest) > 0 || text_compare(a, rest) <= 0);
    for (const uint8_t *at = (uint8_t *)text_make_word(rest); *at; at++)
        REQUIRE(*at > ' ' && *at != 0x7f && (*at != 0xc2 || at[1] >= 0xa0));
    REQUIRE(is_safe(rest));
    return true;
}

bool fuzz_duration(const struct fuzz_input *input)
{
    char text[NUMBER_TEXT_SIZE];
    int64_t ns = 0, again_ns = 0;
    if (!number_parse_duration(input->text, &ns))
        return false;
    REQUIRE(ns >= 0);
    /* It is printed to three digits, or to its second unit. */
    REQUIRE(number_parse_duration(number_format_duration(text, ns), &again_ns));
    REQUIRE(llabs(again_ns - ns) <= ns / 50);
    return true;
}

static void free_settings(const struct option_binding *binding)
{
    for (size_t i = 0; i < binding->group->count; i++)
        if (binding->group->options[i].parse == option_texts)
            strings_free((void *)((char *)binding->settings + binding->group->options[i].offset));
    free(binding->settings);
}

/* A word on each line; the first names the command. Nothing is run. */
bool fuzz_options(const struct fuzz_input *input)
{
    const struct command *command = commands[0];
    VECTOR(char *) words = {0};
    VECTOR(struct option_binding) bindings = {0};
    struct operands operands = {0};
    struct error error = {0};

    for (char *rest = input->text; rest;)
        VECTOR_PUSH(&words, strsep(&rest, "\n"));
    VECTOR_PUSH(&words, NULL);
    for (size_t i = 1; commands[i]; i++)
        if (text_starts_with(input->text, commands[i]->name))
            command = commands[i];
    for (size_t i = 0; i <= command->group_count; i++) {
        const struct option_group *group = i ? command->groups[i - 1] : &common_options;
        VECTOR_PUSH(&bindings, (struct option_binding){group, memory_new(1, group->settings_size)});
    }
    const bool parsed = options_parse(bindings.items, bindings.count, command->one_dash,
                                      (int)words.count - 1, words.items, &operands, &error);
    REQUIRE(parsed || (*error.text && error.usage));
    REQUIRE(operands.words.count < words.count);
    VECTOR_EACH (binding, &bindings)
        free_settings(binding);
    VECTOR_FREE(&bindings);
    VECTOR_FREE(&operands.words);
    VECTOR_FREE(&words);
    return parsed;
}

bool fuzz_spec(const struct fuzz_input *input)
{
    struct spec spec = {0};
    struct error error = {0};
    const bool parsed = spec_parse(&spec, input->text, &error);
    REQUIRE(parsed ? spec.count > 0 : *error.text != '\0');
    for (size_t i = 0; parsed && i < spec.count; i++) {
        const struct spec_term *term = &spec.items[i];
        REQUIRE(*term->pattern);
        REQUIRE(spec_term_matches_name(term, term->pattern) || spec_term_is_glob(term) ||
                strchr(term->pattern, '\\'));
        VECTOR_EACH (range, &term->ports)
            REQUIRE(range->first <= range->last && range->last <= SPEC_PORT_MAX &&
                    spec_term_matches_port(term, range->last, false));
    }
    spec_free(&spec);
    return parsed;
}

bool fuzz_rule(const struct fuzz_input *input)
{
    struct rule rule, again;
    struct error error = {0};
    if (!rule_parse(&rule, input->text, &error)) {
        REQUIRE(*error.text && error.usage);
        return false;
    }
    REQUIRE(rule.metric < METRIC_COUNT && rule.outcomes && rule.duration_ns >= 0);
    REQUIRE(is_amount(rule.threshold) && is_safe(rule.text));
    /* The rule that an alert quotes is the one that was applied. */
    REQUIRE(rule_parse(&again, rule.text, &error));
    REQUIRE(again.metric == rule.metric && again.outcomes == rule.outcomes &&
            again.threshold == rule.threshold && again.duration_ns == rule.duration_ns);
    return true;
}

bool fuzz_time(const struct fuzz_input *input)
{
    const int64_t first_ns = INT64_C(1798891200) * NS_PER_S, day_ns = 86400 * NS_PER_S;
    char text[TIME_TEXT_SIZE];
    struct moment moment, again;
    if (!moment_parse(input->text, &moment))
        return false;
    const int64_t wall_ns = moment_place(&moment, first_ns, first_ns + day_ns / 2);
    REQUIRE(moment.ns >= 0 && moment.resolution_ns > 0);
    REQUIRE(moment.has_date || llabs(wall_ns - first_ns) < 2 * day_ns);
    for (enum time_format format = TIME_ISO; format <= TIME_EPOCH; format++) {
        char marked[TIME_TEXT_SIZE + 1];
        text_format(marked, sizeof(marked), "%s%s", format == TIME_EPOCH ? "@" : "",
                    clock_format(text, wall_ns, format, true));
        /* Within a day of the ends of the years that are read, the time zone decides. */
        if (wall_ns > day_ns && wall_ns < INT64_C(4102358400) * NS_PER_S)
            REQUIRE(moment_parse(marked, &again) && llabs(again.ns - wall_ns) < NS_PER_MS);
    }
    return true;
}

static bool is_host_name(const char *name)
{
    const char *at = name;
    while (isalnum((unsigned char)*at) || (*at && strchr("._-", *at)))
        at++;
    return !*at && at > name && at - name <= HOST_NAME_LENGTH_MAX && *name != '-';
}

/* Frees the list. Its names are harmless in a command, and come back when folded. */
static bool check_hosts(struct hostlist *list, bool parsed, const struct error *error)
{
    struct hostlist again = {0};
    struct buffer folded = {0};
    struct error fold_error;
    size_t index = 0;

    REQUIRE(parsed ? list->names.count > 0 : *error->text != '\0');
    REQUIRE(list->names.count <= HOSTS_MAX);
    if (parsed) {
        hostlist_fold(list->names.items, list->names.count, &folded);
        REQUIRE(hostlist_parse(&again, buffer_text(&folded), &fold_error));
        REQUIRE(again.names.count == list->names.count);
        VECTOR_EACH (name, &list->names)
            REQUIRE(is_host_name(*name) && hostlist_find(&again, *name, &index));
    }
    buffer_free(&folded);
    hostlist_free(&again);
    hostlist_free(list);
    return parsed;
}

bool fuzz_host_list(const struct fuzz_input *input)
{
    struct hostlist list = {0};
    struct error error = {0};
    return check_hosts(&list, hostlist_parse(&list, input->text, &error), &error);
}

bool fuzz_hosts_file(const struct fuzz_input *input)
{
    struct hostlist list = {0};
    struct error error = {0};
    const int fd = fuzz_file(input->bytes, input->size);
    const bool parsed = hostlist_read(&list, fd, &error);
    close(fd);
    return check_hosts(&list, parsed, &error);
}
