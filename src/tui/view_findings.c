// SPDX-License-Identifier: GPL-2.0-or-later
/* Findings: all of them, worst first, then the messages, latest first. */
#include "tui/columns.h"

static void add_entries(struct ui *ui)
{
    VECTOR_EACH (finding, &ui->overview.findings.current)
        list_add(ui,
                 (struct entry){.id = (uint64_t)(uintptr_t)finding->rule << 20 |
                                      (finding->row->index + 1),
                                .row = finding->row,
                                .item = finding,
                                .mark = (uint8_t)(1 + finding->severity)},
                 "", (const char *const[]){finding->text, severity_names[finding->severity], NULL});
    for (size_t i = ui->journal.count; i-- > 0;) {
        const struct note *note = &ui->journal.items[i];
        list_add(ui, (struct entry){.id = note->number, .item = note}, "",
                 (const char *const[]){note->text, NULL});
    }
}

static const char *text_of(const struct entry *entry)
{
    return entry->row ? ((const struct finding *)entry->item)->text
                      : ((const struct note *)entry->item)->text;
}

static void describe_kind(const struct place *place, struct field *field)
{
    const uint8_t mark = place->entry->mark;
    field_set(field, mark ? ink_of_mark(mark) : INK_DIM, "%s",
              mark ? severity_names[mark - 1] : "message");
}

static int64_t time_of(const struct entry *entry)
{
    return entry->row ? ((const struct finding *)entry->item)->since_wall_ns
                      : ((const struct note *)entry->item)->wall_ns;
}

static double since(const struct place *place)
{
    return (double)time_of(place->entry);
}

static void describe_since(const struct place *place, struct field *field)
{
    clock_format(field->text, time_of(place->entry), TIME_HMS, false);
}

static const char *text_word(const struct place *place)
{
    return text_of(place->entry);
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    (void)ui;
    struct column kind = column_new("KIND", 7, 8, 0), time = column_new("SINCE", 8, 9, 1);
    struct column text = column_new("WHAT, AND WHAT TO DO", 30, 30, 0);
    kind.describe = describe_kind;
    time.value = since;
    time.describe = describe_since;
    text.size.most = 1000;
    text.word = text_word;
    VECTOR_PUSH(columns, kind);
    VECTOR_PUSH(columns, time);
    VECTOR_PUSH(columns, text);
}

static void draw_detail(struct ui *ui, struct rect area, const struct entry *entry)
{
    canvas_wrap(&ui->canvas, canvas_box(&ui->canvas, area), INK_PLAIN, text_of(entry));
}

static const char *explain_emptiness(const struct ui *ui)
{
    (void)ui;
    return "No findings, and no messages.";
}

const struct view view_findings = {
    .title = "Findings",
    .add_entries = add_entries,
    .add_columns = add_columns,
    .explain_emptiness = explain_emptiness,
    .draw_detail = draw_detail,
    .detail_least = 4,
    .detail_most = 7,
    .open = ui_open_counters,
    .hides_findings = true,
};
