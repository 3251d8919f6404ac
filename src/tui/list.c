// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/list.h"

#include "base/text.h"
#include "tui/ui.h"

#include <math.h>
#include <string.h>

static bool matches(const struct strings *terms, const char *name, const char *const *others)
{
    VECTOR_EACH (term, terms) {
        if (strcasestr(name, *term))
            return true;
        for (const char *const *other = others; other && *other; other++)
            if (**other && strcasestr(*other, *term))
                return true;
    }
    return !terms->count;
}

void list_add(struct ui *ui, struct entry entry, const char *name, const char *const *others)
{
    struct list *list = &ui->list;
    list->unfiltered++;
    if (!matches(&list->terms, name, others))
        return;
    if ((int)strlen(name) > list->name_width)
        list->name_width = int_max(list->name_width, canvas_measure(&ui->canvas, name));
    VECTOR_PUSH(list, entry);
}

void list_add_row(struct ui *ui, const struct row *row, bool is_flipped)
{
    const struct subject *subject = row->subject;
    const struct entry entry = {row->index + 1, row, NULL, overview_gist(&ui->overview, row)->mark,
                                is_flipped};
    if (!ui->list.terms.count) {
        list_add(ui, entry, subject->name, NULL);
        return;
    }
    list_add(ui, entry, subject->name,
             (const char *const[]){subject_fact(subject, FACT_PEER_NODE),
                                   subject_fact(subject, FACT_NETDEV),
                                   subject_fact(subject, FACT_NEAREST_PORT),
                                   link_state_names[row->link.state], NULL});
}

static void split_filter(struct strings *terms, const char *filter)
{
    char copy[FILTER_SIZE], *rest = NULL;
    strings_free(terms);
    for (char *term = strtok_r(text_copy(copy, sizeof(copy), filter), "|", &rest); term;
         term = strtok_r(NULL, "|", &rest))
        if (*(term = text_trim(term)))
            strings_add(terms, term);
}

struct ranked {
    double value, tie_break; /* the lowest comes first */
    const char *word;
    size_t place;
};

static int compare_ranked(const void *left, const void *right, void *direction)
{
    const struct ranked *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    if (a->tie_break != b->tie_break)
        return a->tie_break < b->tie_break ? -1 : 1;
    const int order = a->word && b->word ? text_compare(a->word, b->word) * *(int *)direction : 0;
    return order ? order : a->place < b->place ? -1 : 1;
}

/* Numbers go from high to low, and words from A to Z. The unknown comes last either way. */
static struct ranked rank(const struct place *place, size_t index, int direction)
{
    const struct column *column = place->column;
    struct ranked ranked = {.value = (double)index * direction, .place = index};
    if (column->value) {
        const double value = column->value(place);
        const double tie_break = column->tie_break ? column->tie_break(place) : 0;
        ranked.value = isnan(value) ? HUGE_VAL : -value * direction;
        ranked.tie_break = isnan(tie_break) ? HUGE_VAL : -tie_break * direction;
    } else if (column->word) {
        ranked.word = column->word(place);
        ranked.value = !ranked.word;
    }
    return ranked;
}

static void sort_entries(struct ui *ui, const struct list_state *state)
{
    struct list *list = &ui->list;
    const struct column *column = &list->columns.items[state->sort];
    int direction = state->is_reversed ? -1 : 1;
    if (!list->count || (!column->value && !column->word && !state->is_reversed))
        return;
    struct ranked *ranks = memory_resize(NULL, list->count, sizeof(*ranks));
    struct entry *sorted = memory_resize(NULL, list->capacity, sizeof(*sorted));
    for (size_t i = 0; i < list->count; i++)
        ranks[i] = rank(&(struct place){ui, &list->items[i], column}, i, direction);
    qsort_r(ranks, list->count, sizeof(*ranks), compare_ranked, &direction);
    for (size_t i = 0; i < list->count; i++)
        sorted[i] = list->items[ranks[i].place];
    free(list->items);
    list->items = sorted;
    free(ranks);
}

static struct total add_up(const struct ui *ui, const struct column *column)
{
    struct total total = {NAN, 0};
    double weights = 0;
    if (column->total == TOTAL_NONE)
        return total;
    VECTOR_EACH (entry, &ui->list) {
        const double value = column->value(&(struct place){ui, entry, column});
        const double weight =
            column->total == TOTAL_SHARE ? (double)entry->row->link.bits_per_s : 1;
        total.value = overview_sum(total.value, value * weight);
        total.known += isnan(value) ? 0 : 1;
        weights += isnan(value) ? 0 : weight;
    }
    if (column->total == TOTAL_SHARE)
        total.value = weights > 0 ? total.value / weights : NAN;
    return total;
}

/* What is followed stays on its line of the screen, and the list moves past it. */
static void follow(const struct list *list, struct list_state *state)
{
    for (size_t i = 0; state->followed && i < list->count; i++)
        if (list->items[i].id == state->followed) {
            state->top += (int)i - state->cursor;
            state->cursor = (int)i;
            return;
        }
    state->cursor = int_clamp(state->cursor, 0, (int)list->count - 1);
}

bool list_can_sort_by(const struct list *list, size_t column)
{
    const struct column *chosen =
        column < list->columns.count ? &list->columns.items[column] : NULL;
    return chosen && chosen->size.least && (!column || chosen->value || chosen->word);
}

void list_build(struct ui *ui)
{
    struct list *list = &ui->list;
    struct list_state *state = ui_state(ui);
    const struct view *view = ui_view(ui);
    list->count = list->unfiltered = list->columns.count = list->totals.count = 0;
    list->name_width = 0;
    split_filter(&list->terms, state->filter);
    view->add_entries(ui);
    view->add_columns(ui, &list->columns);
    if (state->sort >= list->columns.count)
        state->sort = 0;
    sort_entries(ui, state);
    for (size_t i = 0; view->has_totals && i < list->columns.count; i++)
        VECTOR_PUSH(&list->totals, add_up(ui, &list->columns.items[i]));
    follow(list, state);
}

void list_free(struct list *list)
{
    strings_free(&list->terms);
    VECTOR_FREE(&list->totals);
    VECTOR_FREE(&list->columns);
    VECTOR_FREE(list);
}

const struct entry *list_selected(const struct ui *ui)
{
    return ui->list.count ? &ui->list.items[ui->states[ui->view].cursor] : NULL;
}

void list_select(struct ui *ui, int position)
{
    struct list_state *state = ui_state(ui);
    state->cursor = int_clamp(position, 0, (int)ui->list.count - 1);
    /* Going past the top lets go, so that a ranking shows its leader again. */
    state->followed = position >= 0 && ui->list.count ? list_selected(ui)->id : 0;
}
