// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/csv.h"

#include <stdbool.h>
#include <string.h>

static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@\t\r\n", *text);
}

void csv_add_text(struct buffer *out, const char *text)
{
    /* Spreadsheets in many locales split at semicolons, which would let a formula start mid-name.
     */
    const bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    if (quoted)
        buffer_add_char(out, '"');
    if (looks_like_formula(text))
        buffer_add_char(out, '\'');
    for (const char *quote = NULL; (quote = strchr(text, '"')); text = quote + 1) {
        buffer_add_bytes(out, text, (size_t)(quote - text));
        buffer_add(out, "\"\"");
    }
    buffer_add(out, text);
    if (quoted)
        buffer_add_char(out, '"');
}
