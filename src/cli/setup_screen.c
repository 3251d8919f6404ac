// SPDX-License-Identifier: GPL-2.0-or-later
/* The screen, where stdout is a terminal and nothing asks for the stream. */
#include "cli/setup.h"

#include "tui/screen.h"

#include <string.h>

bool setup_screen(struct setup *setup, struct error *error)
{
    struct session *session = &setup->session;
    (void)error;
    if (!setup->wants_screen || !setup->stream)
        return true;
    const struct screen_setup screen_setup = {
        .style = &setup->style,
        .columns_given = setup->columns_given,
        .stream = setup->stream,
        .free_groups = setup->is_demo ? GROUP_BIT(GROUP_GPU) | GROUP_BIT(GROUP_PROCESSES) : 0};
    struct output *screen = screen_new(&screen_setup, session);
    session_add_output(session, screen);
    memmove(session->outputs.items + 1, session->outputs.items,
            (session->outputs.count - 1) * sizeof(*session->outputs.items));
    session->outputs.items[0] = screen;
    return true;
}
