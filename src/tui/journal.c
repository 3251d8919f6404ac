// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/journal.h"

#include "base/clock.h"

#include <inttypes.h>
#include <string.h>

#define NEWS_NS (10 * NS_PER_S)

void journal_add(struct journal *journal, enum message_level level, const char *text)
{
    if (journal->count == JOURNAL_NOTES_MAX) {
        free(journal->items[0].text);
        memmove(journal->items, journal->items + 1, --journal->count * sizeof(*journal->items));
    }
    VECTOR_PUSH(journal, (struct note){memory_copy_text(text), level, ++journal->written,
                                       clock_wall_ns(), clock_now_ns()});
}

const struct note *journal_news(const struct journal *journal)
{
    const struct note *note = journal->count ? &journal->items[journal->count - 1] : NULL;
    return note && clock_now_ns() - note->arrived_ns < NEWS_NS ? note : NULL;
}

void journal_pass_on(struct journal *journal)
{
    if (journal->written - journal->passed_on > journal->count)
        message(MESSAGE_NOTE, "%" PRIu64 " earlier messages are left out",
                journal->written - journal->passed_on - journal->count);
    VECTOR_EACH (note, journal)
        if (note->number > journal->passed_on)
            message(note->level, "%s", note->text);
    journal->passed_on = journal->written;
}

void journal_free(struct journal *journal)
{
    VECTOR_EACH (note, journal)
        free(note->text);
    VECTOR_FREE(journal);
}
