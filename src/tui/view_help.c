// SPDX-License-Identifier: GPL-2.0-or-later
/* Help: the table of keys, then what the signs mean. */
#include "tui/columns.h"
#include "tui/keys.h"

static const struct binding signs[] = {
    {.label = "-", .help = "not known; it is never shown as 0"},
    {.label = "!! ! i *", .help = "a fault, a warning, a note, a message; all are on screen 6"},
    {.label = "+12  new", .help = "growth since the start, or since z"},
    {.label = "stuck", .help = "the counter is at its maximum, and counts no more"},
    {.label = "late", .help = "the port's reading is overdue"},
    {.label = "%ifutil", .help = "the busier direction's share of the link's data rate"},
    {.label = "%peak %busy", .help = "with --burst: the highest %ifutil; the time above 90%"},
    {.label = "wait/s", .help = "device ticks with data to send and no credit to send it"},
};

static void add_table(struct ui *ui, const struct binding *table, size_t count)
{
    for (const struct binding *binding = table; binding < table + count; binding++)
        if (keys_apply_here(ui, binding))
            list_add(ui, (struct entry){.id = (uintptr_t)binding, .item = binding}, binding->label,
                     (const char *const[]){binding->help, NULL});
}

static void add_entries(struct ui *ui)
{
    add_table(ui, bindings, binding_count);
    add_table(ui, signs, LENGTH(signs));
}

static void describe_label(const struct place *place, struct field *field)
{
    const struct binding *binding = place->entry->item;
    field_set(field, binding->strokes[0].act ? INK_ACCENT : INK_STRONG, "%s", binding->label);
}

static void describe_help(const struct place *place, struct field *field)
{
    field_set(field, INK_PLAIN, "%s", ((const struct binding *)place->entry->item)->help);
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    struct column label = column_name(ui, "KEY, SIGN"), help = column_new("MEANING", 0, 0, 0);
    label.describe = describe_label;
    help.size.most = 100;
    help.describe = describe_help;
    VECTOR_PUSH(columns, label);
    VECTOR_PUSH(columns, help);
}

const struct view view_help = {
    .title = "Help",
    .add_entries = add_entries,
    .add_columns = add_columns,
    .hides_findings = true,
};
