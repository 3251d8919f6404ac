// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A view is a list of entries under columns, with a panel about the selected one. It says what they
 * are; list.c filters, sorts and scrolls them. Each has a file view_NAME.c.
 */
#ifndef IBTOP_TUI_VIEW_H
#define IBTOP_TUI_VIEW_H

#include "model/display.h"
#include "model/row.h"
#include "tui/layout.h"

struct ui;
struct column;

enum view_id {
    VIEW_PORTS,
    VIEW_HEALTH,
    VIEW_PROCESSES,
    VIEW_GPUS,
    VIEW_LINKS,
    VIEW_SWITCHES,
    VIEW_HOSTS,
    VIEW_MAP,
    VIEW_FINDINGS,
    /* These open from another, and lead back to it: */
    VIEW_MEMBERS,
    VIEW_COUNTERS,
    VIEW_DRIVER,
    VIEW_HELP,
    VIEW_COUNT
};

struct entry {
    uint64_t id;           /* the same from one period to the next; never 0 */
    const struct row *row; /* what it is about, or NULL */
    const void *item;      /* the view's own */
    uint8_t mark;          /* as in struct gist */
    bool is_flipped;       /* a link, seen from its far end */
};

/* What stands in one column of one entry. */
struct field {
    int width;
    enum ink ink;
    char text[512];
};

struct place {
    const struct ui *ui;
    const struct entry *entry;
    const struct column *column;
};

enum column_total {
    TOTAL_NONE,
    TOTAL_SUM,
    TOTAL_SHARE /* a mean, weighted by link rate */
};

/* A column with `value` or `word` can be sorted by, and so can the first. */
struct column {
    char heading[HEADING_SIZE];
    struct column_size size;
    enum align align;
    enum metric_id metric;
    bool has_metric;
    int measure;     /* 0, or 1 + the measure that ranks by it */
    size_t argument; /* for its functions */
    enum column_total total;
    double (*value)(const struct place *place);     /* NaN if unknown */
    double (*tie_break)(const struct place *place); /* optional */
    const char *(*word)(const struct place *place); /* NULL if unknown */
    /* Without this, it shows `word`, or `value` as a figure of `metric`. */
    void (*describe)(const struct place *place, struct field *field);
    /* A graphic in place of text. */
    void (*draw)(struct canvas *canvas, struct rect line, const struct place *place);
};

struct column_set {
    VECTOR_OF(struct column);
};

struct view {
    const char *title;
    metric_groups groups; /* what it needs, beyond what findings do */
    /* Calls list_add for each entry, in natural order. */
    void (*add_entries)(struct ui *ui);
    /* Always the same ones in the same order; a size of 0 hides one. */
    void (*add_columns)(const struct ui *ui, struct column_set *columns);
    /* The rest is optional. */
    const char *(*explain_emptiness)(const struct ui *ui);
    void (*draw_list)(struct ui *ui, struct rect area); /* in place of a table */
    void (*draw_detail)(struct ui *ui, struct rect area, const struct entry *entry);
    int detail_least, detail_most;
    void (*open)(struct ui *ui, const struct entry *entry);
    bool has_totals, has_gallery, hides_findings;
    bool lists_rows;  /* its ids are those of rows, so a selection carries over */
    bool is_measured; /* the measure key ranks it */
};

extern const struct view view_ports, view_health, view_processes, view_gpus, view_links,
    view_switches, view_hosts, view_map, view_findings, view_members, view_counters, view_driver,
    view_help;

#endif
