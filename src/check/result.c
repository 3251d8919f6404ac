// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/result.h"

#include "base/text.h"

#include <string.h>

enum {
    TEXT_COUNT = 5
};

static void list_texts(struct result *result, const char **texts[TEXT_COUNT])
{
    texts[0] = &result->check, texts[1] = &result->subject, texts[2] = &result->found;
    texts[3] = &result->expected, texts[4] = &result->fix;
}

/* The entry and its texts are one block. */
static struct report_entry *new_entry(const struct result *result, size_t text_size)
{
    struct report_entry *entry = memory_new(1, sizeof(*entry) + text_size);
    const char **texts[TEXT_COUNT];
    char *at = (char *)(entry + 1);
    entry->result = *result;
    list_texts(&entry->result, texts);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        char *end = stpcpy(at, *texts[i]);
        *texts[i] = text_make_safe(at);
        at = end + 1;
    }
    return entry;
}

static const char *keep_host(struct report *report, const char *host)
{
    char *kept = map_get(&report->hosts, host);
    if (!kept)
        map_put(&report->hosts, host, kept = text_make_word(memory_copy_text(host)));
    return kept;
}

void report_add(struct report *report, const char *host, const struct result *result)
{
    struct result whole = *result;
    const char **texts[TEXT_COUNT];
    list_texts(&whole, texts);
    buffer_truncate(&report->key, 0);
    buffer_add_char(&report->key, (char)('0' + result->status));
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        *texts[i] = *texts[i] ? *texts[i] : "";
        buffer_add(&report->key, *texts[i]);
        buffer_add_char(&report->key, '\n');
    }
    struct report_entry *entry = map_get(&report->entries, buffer_text(&report->key));
    if (!entry) {
        entry = new_entry(&whole, report->key.length);
        entry->order = report->count;
        map_put(&report->entries, buffer_text(&report->key), entry);
        VECTOR_PUSH(report, entry);
    }
    const char *name = keep_host(report, host);
    if (entry->hosts.count && entry->hosts.items[entry->hosts.count - 1] == name)
        return;
    VECTOR_PUSH(&entry->hosts, name);
    report->totals[result->status]++;
}

void report_add_problem(struct report *report, const char *host, struct result result,
                        const char *text)
{
    char *found = memory_copy_text(text), *remedy = strstr(found, "; ");
    for (char *at = found; (at = strchr(at, '\n'));)
        *at = ' ';
    if (remedy)
        *remedy = '\0';
    result.found = found;
    result.fix = remedy ? remedy + 2 : NULL;
    report_add(report, host, &result);
    free(found);
}

static int compare_entries(const void *left, const void *right)
{
    const struct report_entry *a = *(struct report_entry *const *)left;
    const struct report_entry *b = *(struct report_entry *const *)right;
    if (a->result.status != b->result.status)
        return a->result.status > b->result.status ? -1 : 1;
    int order = strcmp(a->result.check, b->result.check);
    if (!order)
        order = text_compare(a->result.subject, b->result.subject);
    if (!order)
        order = text_compare(*a->hosts.items, *b->hosts.items);
    return order ? order : a->order < b->order ? -1 : 1;
}

void report_sort(struct report *report)
{
    VECTOR_EACH (entry, report)
        VECTOR_SORT(&(*entry)->hosts, text_compare_items);
    VECTOR_SORT(report, compare_entries);
}

int report_exit_status(const struct report *report)
{
    return report->totals[RESULT_FAIL] ? 2
           : report->is_incomplete     ? 3
                                       : report->totals[RESULT_WARN] > 0;
}

void report_free(struct report *report)
{
    VECTOR_EACH (entry, report)
        VECTOR_FREE(&(*entry)->hosts);
    VECTOR_FREE(report);
    map_free(&report->entries, free);
    map_free(&report->hosts, free);
    buffer_free(&report->key);
}
