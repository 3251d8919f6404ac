// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that puts the screens on the terminal. */
#ifndef IBTOP_TUI_SCREEN_H
#define IBTOP_TUI_SCREEN_H

#include "output/format.h"

struct screen_setup {
    struct style *style; /* it must outlive the screen, which changes its units */
    bool columns_given;
    struct output *stream;     /* muted while the screen is up; `s` switches to it */
    metric_groups free_groups; /* they cost nothing, so they are always asked for */
};

/* It must be the session's first output, so that it is gone before the others print their last. */
struct output *screen_new(const struct screen_setup *setup, struct session *session);

#endif
