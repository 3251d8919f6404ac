// SPDX-License-Identifier: GPL-2.0-or-later
/* Lines for the user on stderr. The text is made safe for a terminal. Main thread only. */
#ifndef IBTOP_BASE_MESSAGE_H
#define IBTOP_BASE_MESSAGE_H

#include "base/compiler.h"
#include "base/loop.h"

#include <stdbool.h>

enum message_level {
    MESSAGE_NOTE,
    MESSAGE_WARNING,
    MESSAGE_ERROR
};

typedef void message_handler(void *context, enum message_level level, const char *text);

void message(enum message_level level, const char *format, ...) PRINTF_LIKE(2);
/* A line that the next one, or a message, replaces; "" clears it. Only on a terminal. */
void message_progress(const char *text);
/* Text for stderr as it stands, in order with the messages. */
void message_write(const char *text);
/* From now on, what stderr doesn't take at once is left to that loop. NULL waits for the rest. */
void message_send_from(struct loop *loop);
/* While a screen owns the terminal it takes the messages. NULL gives them back to stderr. */
void message_redirect(message_handler *handler, void *context);

#endif
