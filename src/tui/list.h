// SPDX-License-Identifier: GPL-2.0-or-later
/* The current view's entries: filtered, sorted, with a cursor that stays on what it was put on. */
#ifndef IBTOP_TUI_LIST_H
#define IBTOP_TUI_LIST_H

#include "tui/view.h"

enum {
    FILTER_SIZE = 128
};

/* What a view remembers while another is shown. */
struct list_state {
    int cursor, top;
    uint64_t followed; /* the id under the cursor once the user has moved it; or 0 */
    size_t sort;       /* a column */
    bool has_sort;     /* `sort` has been given its first value */
    bool is_reversed;
    char filter[FILTER_SIZE];
};

struct total {
    double value;
    size_t known;
};

struct list {
    VECTOR_OF(struct entry);
    struct column_set columns;
    VECTOR(struct total) totals; /* for each column */
    struct strings terms;        /* of the filter */
    size_t unfiltered;
    int name_width; /* the longest that list_add was given */
    /* Set when it is drawn: */
    int page;   /* entries in sight */
    int stride; /* entries from one block to the next where they stand side by side; or 0 */
};

/* Builds ui->list anew. */
void list_build(struct ui *ui);
/* Enough after a change that leaves the entries and their order as they are. */
void list_build_columns(struct ui *ui);
void list_free(struct list *list);
/* For views. The filter looks at the name and at `others`, which ends in NULL. */
void list_add(struct ui *ui, struct entry entry, const char *name, const char *const *others);
void list_add_row(struct ui *ui, const struct row *row, bool is_flipped);
/* NULL if the list is empty. */
const struct entry *list_selected(const struct ui *ui);
/* Any position will do: it stops at the ends. */
void list_select(struct ui *ui, int position);
bool list_can_sort_by(const struct list *list, size_t column);

/* In list_draw.c: */
void list_draw(struct ui *ui, struct rect area);
/* The sign in front of an entry: the cursor, or that it has a finding. */
void list_draw_mark(struct ui *ui, struct rect line, int position);
/* Where in the list the part in sight is, if that is not all of it. */
void list_draw_position(struct ui *ui, struct rect line);

#endif
