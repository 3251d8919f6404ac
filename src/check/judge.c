// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/judge.h"

#include "base/text.h"
#include "model/metric.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *judge_say(struct judge *judge, const char *format, ...)
{
    char text[SAID_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    return text_copy(judge->said[judge->said_count++ % SAID_COUNT], SAID_SIZE, text);
}

const char *judge_quote(struct judge *judge, const char *name)
{
    struct buffer quoted = {0};
    buffer_add_quoted(&quoted, name);
    const char *said = judge_say(judge, "%s", buffer_text(&quoted));
    buffer_free(&quoted);
    return said;
}

const char *judge_quote_trait(struct judge *judge, const struct part *part, enum trait trait)
{
    return judge_quote(judge, part_text(part, trait));
}

const char *judge_say_priorities(struct judge *judge, uint64_t mask)
{
    char list[2 * PFC_PRIORITIES + 1] = "";
    for (unsigned priority = 0; priority < PFC_PRIORITIES; priority++)
        if (mask >> priority & 1)
            text_format(list + strlen(list), 3, ",%u", priority);
    return *list ? judge_say(judge, "on for priority %s", list + 1) : "off";
}

const char *judge_name(struct judge *judge, const struct part *part)
{
    const char *label = part_text(part, TRAIT_LABEL);
    return *label ? judge_say(judge, "%s (%s)", label, part->name) : part->name;
}

void judge_add(struct judge *judge, enum result_status status, const char *found,
               const char *expected, const char *fix)
{
    report_add(judge->report, judge->host,
               &(struct result){status, judge->rule->name, judge->subject, found, expected,
                                status == RESULT_PASS ? NULL : fix});
}

bool judge_needs(struct judge *judge, const struct part *part, enum trait trait)
{
    const char *cause = part->values[trait];
    if (part_knows(part, trait))
        return true;
    const char *need = cause ? strstr(cause, "; ") : NULL;
    if (!cause)
        judge_add(judge, RESULT_SKIP, judge_say(judge, "%s is not known", trait_specs[trait].name),
                  NULL, "needs a driver, and an ibtop on that host, that report it");
    else if (need)
        judge_add(judge, RESULT_SKIP, judge_say(judge, "%.*s", (int)(need - cause), cause), NULL,
                  need + 2);
    else
        judge_add(judge, RESULT_SKIP, cause, NULL, NULL);
    return false;
}

const char *judge_site_text(struct judge *judge, enum site_key key, uint64_t value)
{
    const char *word = value < UINT32_MAX ? site_word(key, (uint32_t)value) : NULL;
    return word ? word : judge_say(judge, "%" PRIu64, value);
}

uint32_t judge_site_value(enum site_key key, const char *text)
{
    uint32_t value = 0;
    while (site_word(key, value) && strcmp(site_word(key, value), text) != 0)
        value++;
    return value;
}

bool judge_by_site(struct judge *judge, enum site_key key, uint64_t value, const char *fix)
{
    const uint32_t wanted = judge->site->values[key];
    if (judge->site->has[key])
        judge_add(judge, pass_or(value == wanted, RESULT_FAIL), judge_site_text(judge, key, value),
                  judge_site_text(judge, key, wanted), fix);
    return judge->site->has[key];
}
