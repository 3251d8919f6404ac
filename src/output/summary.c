// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/summary.h"

#include "output/text.h"

static bool mean_value(const struct page *page, const struct row *row, enum metric_id metric,
                       double *value)
{
    (void)page;
    return cell_mean(row->cells[metric], value);
}

static bool peak_value(const struct page *page, const struct row *row, enum metric_id metric,
                       double *value)
{
    (void)page;
    const struct cell *cell = row->cells[metric];
    *value = cell ? cell->peak : 0;
    return cell && cell->peak_wall_ns;
}

static void add_total(const struct cell *cell, const char *verb, struct buffer *out)
{
    char size[NUMBER_TEXT_SIZE];
    if (cell && cell->total_seconds > 0)
        buffer_format(out, " %s %.0f bytes (%s)", verb, cell->total,
                      number_format_bytes(size, cell->total));
    else
        buffer_format(out, " %s - bytes (unknown)", verb);
}

void summary_add_text(const struct page *page, struct buffer *out)
{
    VECTOR_EACH (row, &page->rows)
        text_add_row(page, "Average:", *row, mean_value, out);
    VECTOR_EACH (row, &page->rows)
        text_add_row(page, "Peak:", *row, peak_value, out);
    VECTOR_EACH (row, &page->rows) {
        if ((*row)->subject->kind == SUBJECT_GPU)
            continue;
        text_add_label(page, "Total:", (*row)->subject->name, out);
        add_total((*row)->cells[METRIC_RX_BYTES], " rx", out);
        add_total((*row)->cells[METRIC_TX_BYTES], " tx", out);
        buffer_add_char(out, '\n');
    }
}
