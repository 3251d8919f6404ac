// SPDX-License-Identifier: GPL-2.0-or-later
/* How a run is shown on stdout. */
#ifndef IBTOP_PING_VIEW_H
#define IBTOP_PING_VIEW_H

#include "ping/cause.h"

struct ping_outcome {
    struct hostfile file;
    struct ping_tally *tally;
    struct causes causes;
    int64_t duration_ns;
    char *log_path; /* or NULL */
    bool interrupted;
};

/* Each adds to `out`, and each is optional. */
struct ping_view {
    /* Once a sender's rails are known, before its links. */
    void (*sender)(const struct ping_tally *tally, size_t sender, struct buffer *out);
    void (*link)(const struct ping_tally *tally, size_t sender, const struct ping_link *link,
                 struct buffer *out);
    void (*end)(const struct ping_outcome *outcome, struct buffer *out);
};

extern const struct ping_view ping_text_view;
/* NULL in a build without jansson. */
extern const struct ping_view *const ping_json_view;

#endif
