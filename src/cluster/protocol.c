// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/protocol.h"

#include "base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char version[] = "1";

static void add_field(struct buffer *out, const char *text)
{
    buffer_add_char(out, '|');
    for (; *text; text++)
        if (*text < ' ' || *text > '~' || strchr("|='\\!%", *text))
            buffer_format(out, "=%02X", (unsigned char)*text);
        else
            buffer_add_char(out, *text);
}

void ticket_write(const struct ticket *ticket, struct buffer *out)
{
    buffer_format(out, "%s|%" PRId64, version, ticket->timeout_ns);
    add_field(out, ticket->payload);
    VECTOR_EACH (argument, &ticket->arguments)
        add_field(out, *argument);
}

static char *decode(char *field)
{
    char *out = field;
    for (const char *at = field; *at; at++, out++) {
        *out = *at;
        if (*at == '=' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *out = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
    }
    *out = '\0';
    return field;
}

bool ticket_parse(struct ticket *ticket, const char *text, struct error *error)
{
    char *copy = memory_copy_text(text), *rest = copy;
    uint64_t timeout_ns = 0;
    const bool valid = strcmp(strsep(&rest, "|"), version) == 0 && rest &&
                       number_parse_u64(strsep(&rest, "|"), &timeout_ns) && rest &&
                       timeout_ns <= INT64_MAX / 2;
    *ticket = (struct ticket){.timeout_ns = (int64_t)timeout_ns};
    if (valid)
        ticket->payload = memory_copy_text(decode(strsep(&rest, "|")));
    while (valid && rest)
        strings_add(&ticket->arguments, decode(strsep(&rest, "|")));
    free(copy);
    return valid ||
           error_set(error,
                     "the caller is another version of ibtop; install the same on all hosts");
}

void ticket_free(struct ticket *ticket)
{
    free(ticket->payload);
    strings_free(&ticket->arguments);
}
