// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/message.h"

#include "base/buffer.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static message_handler *redirected;
static void *redirected_context;
static bool shows_progress;

void message_progress(const char *text)
{
    char line[80];
    if (redirected || (!*text && !shows_progress) || !isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r%s\033[K", text_make_safe(text_copy(line, sizeof(line), text)));
    shows_progress = *text != '\0';
}

void message_redirect(message_handler *handler, void *context)
{
    redirected = handler;
    redirected_context = context;
}

bool message_wants_colour(int fd)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fd) && !(no_colour && *no_colour) && terminal && strcmp(terminal, "dumb") != 0;
}

/* Line breaks stay, but each further line is indented, so it can't pass for a message of its own.
 */
static void print(enum message_level level, char *text)
{
    static const char *const plain[] = {"", "warning: ", "error: "};
    static const char *const coloured[] = {"", "\033[1;33mwarning:\033[0m ",
                                           "\033[1;31merror:\033[0m "};
    struct buffer out = {0};
    buffer_format(&out, "ibtop: %s",
                  (message_wants_colour(STDERR_FILENO) ? coloured : plain)[level]);
    while (text) {
        const char *line = text_make_safe(strsep(&text, "\n"));
        buffer_format(&out, "%s\n%s", line, text ? "  " : "");
    }
    message_progress("");
    fputs(buffer_text(&out), stderr);
    buffer_free(&out);
}

void message(enum message_level level, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_add(&text, "");
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    if (redirected)
        redirected(redirected_context, level, text_make_safe(text.data));
    else
        print(level, text.data);
    buffer_free(&text);
}
