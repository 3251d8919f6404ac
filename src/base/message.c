// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/message.h"

#include "base/colour.h"
#include "base/spool.h"
#include "base/text.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static message_handler *redirected;
static void *redirected_context;
static bool shows_progress;

static struct spool spool; /* open for one write, or as long as there is a loop */
static struct loop *sending_loop;
static struct watch watch;
static size_t left_out;

static void send_backlog(void *context, short revents)
{
    (void)context, (void)revents;
    if (left_out && !spool_is_full(&spool)) {
        buffer_format(&spool.text, "ibtop: %zu messages were left out, since none were read\n",
                      left_out);
        left_out = 0;
    }
    spool_send(&spool);
    watch.fd = spool.text.length ? spool.fd : -1;
}

static void finish_writing(void)
{
    spool_drain(&spool);
    spool_close(&spool);
}

void message_write(const char *text)
{
    if (!sending_loop) {
        spool_open(&spool, STDERR_FILENO);
        buffer_add(&spool.text, text);
        finish_writing();
    } else if (spool_is_full(&spool)) {
        left_out++;
    } else {
        buffer_add(&spool.text, text);
        send_backlog(NULL, 0);
    }
}

void message_send_from(struct loop *loop)
{
    if (sending_loop) {
        loop_remove(sending_loop, &watch);
        spool_drain(&spool);
        send_backlog(NULL, 0);
        finish_writing();
    }
    sending_loop = loop;
    if (loop) {
        spool_open(&spool, STDERR_FILENO);
        watch = (struct watch){.fd = -1, .events = POLLOUT, .ready = send_backlog};
        loop_add(loop, &watch);
    }
}

void message_progress(const char *text)
{
    char line[80], shown[sizeof(line) + 8];
    if (redirected || (!*text && !shows_progress) || !isatty(STDERR_FILENO))
        return;
    text_make_safe(text_copy(line, sizeof(line), text));
    message_write(text_format(shown, sizeof(shown), "\r%s\033[K", line));
    shows_progress = *text != '\0';
}

void message_redirect(message_handler *handler, void *context)
{
    redirected = handler;
    redirected_context = context;
}

/* Line breaks stay, but each further line is indented, so it can't pass for a message of its own.
 */
static void print(enum message_level level, char *text)
{
    struct buffer out = {0};
    buffer_add(&out, "ibtop: ");
    if (level != MESSAGE_NOTE) {
        const bool is_error = level == MESSAGE_ERROR;
        colour_add(&out, colour_is_wanted(STDERR_FILENO), is_error ? COLOUR_FAULT : COLOUR_WARNING,
                   is_error ? "error:" : "warning:");
        buffer_add_char(&out, ' ');
    }
    while (text) {
        const char *line = text_make_safe(strsep(&text, "\n"));
        buffer_format(&out, "%s\n%s", line, text ? "  " : "");
    }
    message_progress("");
    message_write(buffer_text(&out));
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
