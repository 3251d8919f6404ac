// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/columns.h"

#include "base/text.h"
#include "tui/figure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum ink ink_of_mark(uint8_t mark)
{
    return mark > 1 + SEVERITY_WARNING ? INK_FAULT
           : mark > 1 + SEVERITY_NOTE  ? INK_WARNING
                                       : INK_ACCENT;
}

enum ink ink_of_use(double percent)
{
    return percent >= 95 ? INK_BUSY : INK_GOOD;
}

void field_set(struct field *field, enum ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(field->text, sizeof(field->text), format, arguments);
    va_end(arguments);
    field->ink = ink;
}

void field_set_unknown(struct field *field, enum value_status status)
{
    if (status == VALUE_STUCK)
        field_set(field, INK_WARNING, "stuck");
    else
        field_set(field, INK_DIM, "-");
}

void field_set_count(struct field *field, double count, bool is_growth)
{
    char text[NUMBER_TEXT_SIZE];
    const bool grew = is_growth && count > 0;
    if (isnan(count))
        field_set_unknown(field, VALUE_PENDING);
    else
        field_set(field,
                  grew        ? INK_FAULT
                  : count > 0 ? INK_PLAIN
                              : INK_DIM,
                  "%s%s", grew ? "+" : "", figure_fit(text, count, 0, field->width - grew));
}

void column_describe_count(const struct place *place, struct field *field)
{
    field_set_count(field, place->column->value(place), false);
}

void column_describe_growth(const struct place *place, struct field *field)
{
    field_set_count(field, place->column->value(place), true);
}

static void describe_figure(const struct place *place, struct field *field)
{
    const enum metric_id metric = place->column->metric;
    const enum metric_group group = metrics[metric].group;
    const struct row *row = place->entry->row;
    const double value = place->column->value(place);
    const bool is_trouble =
        group == GROUP_ERRORS || group == GROUP_CONGESTION || group == GROUP_PFC;
    if (isnan(value)) {
        field_set_unknown(field, row ? row_status(row, metric) : VALUE_PENDING);
        return;
    }
    figure_of_metric(field->text, metric, place->ui->style->units, value, field->width);
    field->ink = value == 0 ? INK_DIM : is_trouble ? INK_WARNING : INK_PLAIN;
}

void column_describe(const struct place *place, int width, struct field *field)
{
    const struct column *column = place->column;
    field->width = width;
    field_set_unknown(field, VALUE_PENDING);
    if (column->describe)
        column->describe(place, field);
    else if (column->value)
        describe_figure(place, field);
    else if (column->word(place) && *column->word(place))
        field_set(field, INK_PLAIN, "%s", column->word(place));
}

struct column column_new(const char *heading, int least, int full, int rank)
{
    least = int_max(least, (int)strlen(heading));
    struct column column = {.size = {least, int_max(full, least), 0, rank}};
    text_copy(column.heading, sizeof(column.heading), heading);
    return column;
}

void column_rename(struct column *column, const char *heading)
{
    text_copy(column->heading, sizeof(column->heading), heading);
    column->size.least = int_max(6, (int)strlen(heading));
}
