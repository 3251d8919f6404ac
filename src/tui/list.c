// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/list.h"

#include "base/ranking.h"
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

/* Numbers go from high to low, and words from A to Z. The unknown comes last either way. */
static void sort_by_number(const struct ui *ui, const struct column *column,
                           double (*number)(const struct place *), int direction,
                           struct rank *ranks)
{
    for (struct rank *rank = ranks; rank < ranks + ui->list.count; rank++) {
        const double value = number(&(struct place){ui, &ui->list.items[rank->place], column});
        rank->value = isnan(value) ? HUGE_VAL : -value * direction;
    }
    ranks_sort(ranks, ui->list.count);
}

struct words {
    const char **by_place;
    int direction;
};

static int compare_words(const void *left, const void *right, void *context)
{
    const struct words *words = context;
    const size_t a = ((const struct rank *)left)->place, b = ((const struct rank *)right)->place;
    const char *first = words->by_place[a], *second = words->by_place[b];
    const int order =
        first && second ? text_compare(first, second) * words->direction : !first - !second;
    return order ? order : a < b ? -1 : 1;
}

static void sort_by_word(const struct ui *ui, const struct column *column, int direction,
                         struct rank *ranks)
{
    struct words words = {memory_new(ui->list.count, sizeof(const char *)), direction};
    for (size_t i = 0; i < ui->list.count; i++)
        words.by_place[i] = column->word(&(struct place){ui, &ui->list.items[i], column});
    qsort_r(ranks, ui->list.count, sizeof(*ranks), compare_words, &words);
    free(words.by_place);
}

static void sort_entries(struct ui *ui, const struct list_state *state)
{
    struct list *list = &ui->list;
    const struct column *column = &list->columns.items[state->sort];
    const int direction = state->is_reversed ? -1 : 1;
    const bool is_by_place = !column->value && !column->word;
    if (!list->count || (is_by_place && !state->is_reversed))
        return;
    struct rank *ranks = memory_resize(NULL, list->count, sizeof(*ranks));
    struct entry *sorted = memory_resize(NULL, list->capacity, sizeof(*sorted));
    for (size_t i = 0; i < list->count; i++)
        ranks[i] = (struct rank){.place = is_by_place ? list->count - 1 - i : i};
    if (column->value && column->tie_break)
        sort_by_number(ui, column, column->tie_break, direction, ranks);
    if (column->value)
        sort_by_number(ui, column, column->value, direction, ranks);
    else if (column->word)
        sort_by_word(ui, column, direction, ranks);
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

void list_build_columns(struct ui *ui)
{
    ui->list.columns.count = 0;
    ui_view(ui)->add_columns(ui, &ui->list.columns);
}

void list_build(struct ui *ui)
{
    struct list *list = &ui->list;
    struct list_state *state = ui_state(ui);
    const struct view *view = ui_view(ui);
    list->count = list->unfiltered = list->totals.count = 0;
    list->name_width = 0;
    split_filter(&list->terms, state->filter);
    view->add_entries(ui);
    list_build_columns(ui);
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
