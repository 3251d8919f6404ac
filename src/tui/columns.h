// SPDX-License-Identifier: GPL-2.0-or-later
/* The columns that several views have. */
#ifndef IBTOP_TUI_COLUMNS_H
#define IBTOP_TUI_COLUMNS_H

#include "tui/ui.h"

/* Fills the field with what a column of text or figures shows. */
void column_describe(const struct place *place, int width, struct field *field);
void field_set(struct field *field, enum ink ink, const char *format, ...) PRINTF_LIKE(3);
/* A whole number, or "-". With `is_growth` one above 0 has a plus and stands out. */
void field_set_count(struct field *field, double count, bool is_growth);
/* Why a value isn't there: "stuck", or "-". */
void field_set_unknown(struct field *field, enum value_status status);

/* A column as wide as its heading or as `least`, and `full` if there is room. */
struct column column_new(const char *heading, int least, int full, int rank);
void column_rename(struct column *column, const char *heading);
/* The first column, as wide as the list's names; it shows the row's. */
struct column column_name(const struct ui *ui, const char *heading);
struct column column_state(int rank);
struct column column_link(int rank);
struct column column_fact(const char *heading, enum fact fact, int full, int rank);
/* Its latest value. rx and tx change places in an entry that is flipped. */
struct column column_metric(const struct ui *ui, enum metric_id metric, int rank);
/* Of the percentage in the column before it. */
struct column column_bar(int rank);
/* Of %ifutil, or of a GPU's use. */
struct column column_sparkline(const struct ui *ui, int rank);
/* The sum of a row's error counters: since the start, and on the device. */
struct column column_new_errors(int rank);
struct column column_errors(int rank);
/* Hides the column unless some row has the metric. */
struct column column_if_present(const struct ui *ui, enum metric_id metric, struct column column);

/* For `describe`: `value` as a count, and as a growth. */
void column_describe_count(const struct place *place, struct field *field);
void column_describe_growth(const struct place *place, struct field *field);

enum ink ink_of_mark(uint8_t mark);
enum ink ink_of_use(double percent);

#endif
