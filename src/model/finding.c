// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/finding.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

const char *const severity_names[] = {"note", "warning", "fault"};

void findings_add(struct findings *findings, const char *rule, const struct row *row,
                  enum severity severity, const char *format, ...)
{
    struct finding finding = {.rule = rule, .row = row, .severity = severity};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.text, sizeof(finding.text), format, arguments);
    va_end(arguments);
    text_make_safe(finding.text);
    VECTOR_PUSH(findings, finding);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    const int order = text_compare(a->row->subject->name, b->row->subject->name);
    return order ? order : strcmp(a->rule, b->rule);
}

void findings_sort(struct findings *findings)
{
    VECTOR_SORT(findings, compare_findings);
}

void findings_collect(const struct monitor *monitor, struct findings *findings)
{
    findings->count = 0;
    /* Each walks all rows, which on a large fabric keeps a key waiting. */
    if (monitor->has_kind[SUBJECT_PORT] || monitor->has_kind[SUBJECT_GPU])
        findings_of_ports(monitor, findings);
    if (monitor->has_kind[SUBJECT_LINK])
        findings_of_fabric(monitor, findings);
    if (monitor->has_kind[SUBJECT_PORT])
        findings_of_hosts(monitor, findings);
    findings_sort(findings);
}
