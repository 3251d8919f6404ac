// SPDX-License-Identifier: GPL-2.0-or-later
/* All that the screens show and remember. It draws on a canvas, and knows no terminal. */
#ifndef IBTOP_TUI_UI_H
#define IBTOP_TUI_UI_H

#include "output/format.h"
#include "tui/groups.h"
#include "tui/journal.h"
#include "tui/list.h"
#include "tui/overview.h"
#include "tui/snapshot.h"

enum tab {
    TAB_PORTS,
    TAB_HEALTH,
    TAB_PROCESSES,
    TAB_GPUS,
    TAB_FABRIC,
    TAB_FINDINGS,
    TAB_COUNT
};

/* What links are ranked by, and what the map shows. */
enum measure {
    MEASURE_USE,
    MEASURE_WAIT,
    MEASURE_ERRORS,
    MEASURE_COUNT
};

enum prompt {
    PROMPT_NONE,
    PROMPT_FILTER,
    PROMPT_TIME
};

typedef void action(struct ui *ui, int argument);

/* A part of the screen that the mouse can click. */
struct target {
    struct rect area;
    action *act;
    int argument;
};

struct ui {
    struct session *session;
    struct style *style;
    bool columns_given;
    struct canvas canvas;
    struct journal journal;
    char progress[256];
    char hint[256]; /* the answer to the latest key, until the next */

    /* What is shown: the session's own, or while paused, the snapshot's. */
    const struct monitor *monitor;
    const struct trend *trend;
    struct trend live_trend;
    struct snapshot *snapshot; /* being filled, shown, or being freed */
    bool snapshot_is_spoilt;   /* a sample came before it was full, or the pause is over */
    bool pause_was_spoilt;     /* a sample has come since the pause was asked for */
    bool pause_is_overdue;     /* so has another: the next snapshot is filled in one go */
    uint64_t processes_period; /* the latest that listed them */
    struct overview overview;
    struct groups groups;
    struct list list;
    bool overview_is_stale, list_is_stale;

    enum tab tab;
    bool tab_chosen; /* by the user */
    enum view_id view, fabric_view;
    enum view_id trail[VIEW_COUNT]; /* the views that led here */
    size_t trail_length;
    struct list_state states[VIEW_COUNT];
    enum measure measure;
    bool measure_chosen;
    char *opened_row;   /* the name of the one whose counters are listed */
    char *opened_group; /* and of the switch or host whose members are */
    enum grouping opened_grouping;
    enum prompt prompt;
    char typed_time[FILTER_SIZE];
    VECTOR(struct target) targets;
    struct rect timeline;

    bool is_paused;
    double speed;                     /* of a replay */
    bool wants_stream, wants_repaint; /* requests to whoever has the terminal */
};

void ui_init(struct ui *ui, struct session *session, struct style *style, bool columns_given);
void ui_free(struct ui *ui);

/* In ui_update.c: */
/* After the session's monitor has taken a sample. */
void ui_take_sample(struct ui *ui, const struct sample *sample);
/*
 * One short step of what is left to do after a sample, a pause or its end; false if there was
 * nothing. Keys can be answered between steps.
 */
bool ui_work(struct ui *ui);
bool ui_has_work(const struct ui *ui);
/* Brings the list up to date. */
void ui_refresh(struct ui *ui);

/* What must be read, beyond traffic, for the current view and for findings. */
metric_groups ui_slow_groups(const struct ui *ui);
/* Of those, what must not wait for a fabric's slow sweep, since the user is looking at it. */
metric_groups ui_prompt_groups(const struct ui *ui);

const struct view *ui_view(const struct ui *ui);
struct list_state *ui_state(struct ui *ui);
bool ui_has_tab(const struct ui *ui, enum tab tab);
const char *ui_tab_title(const struct ui *ui, enum tab tab);
void ui_show_tab(struct ui *ui, enum tab tab);
/* Puts a view in the place of the current one. */
void ui_show_view(struct ui *ui, enum view_id view);
/* Opens a view on top of the current one. */
void ui_open_view(struct ui *ui, enum view_id view);
/* The entry's counters; also a view's `open`. */
void ui_open_counters(struct ui *ui, const struct entry *entry);
void ui_open_group(struct ui *ui, enum grouping grouping, const char *name);
/* NULL unless this is a replay. */
const struct playback_ops *ui_playback(const struct ui *ui);
void ui_add_target(struct ui *ui, struct rect area, action *act, int argument);
void ui_hint(struct ui *ui, const char *format, ...) PRINTF_LIKE(2);

#endif
