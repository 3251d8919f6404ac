// SPDX-License-Identifier: GPL-2.0-or-later
/* The messages that came while the screen had the terminal. */
#ifndef IBTOP_TUI_JOURNAL_H
#define IBTOP_TUI_JOURNAL_H

#include "base/memory.h"
#include "base/message.h"

#include <stdint.h>

enum {
    JOURNAL_NOTES_MAX = 200
};

struct note {
    char *text;
    enum message_level level;
    uint64_t number; /* from 1 */
    int64_t wall_ns, arrived_ns;
};

/* A zeroed journal is empty. It keeps the latest notes, oldest first. */
struct journal {
    VECTOR_OF(struct note);
    uint64_t written, passed_on;
};

void journal_add(struct journal *journal, enum message_level level, const char *text);
/* The latest note, while it is still news; or NULL. */
const struct note *journal_news(const struct journal *journal);
/* Repeats on stderr what has not been there yet. Messages must no longer be redirected. */
void journal_pass_on(struct journal *journal);
void journal_free(struct journal *journal);

#endif
