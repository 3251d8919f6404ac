// SPDX-License-Identifier: GPL-2.0-or-later
/* Sorts each host's ports into their kin, and hands those to the rules. */
#include "model/finding_rules.h"

#include <string.h>

/* A replay of a day asks this millions of times, and most facts are unknown on both sides. */
static int compare_texts(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) : (left != NULL) - (right != NULL);
}

static int compare_kinds(const struct row *left, const struct row *right)
{
    static const enum fact facts[] = {FACT_HOST, FACT_DRIVER, FACT_MODEL, FACT_BOARD};
    for (size_t i = 0; i < LENGTH(facts); i++) {
        const int order =
            compare_texts(left->subject->facts[facts[i]], right->subject->facts[facts[i]]);
        if (order)
            return order;
    }
    return (int)left->link.layer - (int)right->link.layer;
}

static const char *pci_function(const struct row *row)
{
    const char *address = row->subject->facts[FACT_PCI];
    return address ? strrchr(address, '.') : NULL;
}

int seat_compare(const struct row *left, const struct row *right)
{
    const int order =
        compare_texts(left->subject->facts[FACT_PORT], right->subject->facts[FACT_PORT]);
    return order ? order : compare_texts(pci_function(left), pci_function(right));
}

static int compare_ports(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    const int order = compare_kinds(a, b);
    return order ? order : seat_compare(a, b);
}

static bool is_set(const struct row *row, enum metric_id metric, double *value)
{
    return row_latest(row, metric, value) && *value > 0;
}

static void find_gpu_trouble(const struct row *row, struct findings *findings)
{
    const char *name = row->subject->name;
    double value = 0;
    if (row_status(row, METRIC_GPU_TEMP) == VALUE_GONE)
        findings_add(findings, "gpu_lost", row, SEVERITY_FAULT,
                     "%s has fallen off the bus. Drain the host, and see 'dmesg'.", name);
    else if (is_set(row, METRIC_GPU_REMAP_FAILED, &value))
        findings_add(findings, "gpu_memory", row, SEVERITY_FAULT,
                     "%s failed to remap a bad row of memory. Have it replaced.", name);
    else if (is_set(row, METRIC_GPU_ECC_ERRORS, &value))
        findings_add(findings, "gpu_memory", row, SEVERITY_FAULT,
                     "%s has had %.0f uncorrectable memory error%s. Drain the host, and reset it.",
                     name, value, value > 1 ? "s" : "");
    else if (is_set(row, METRIC_GPU_REMAP_PENDING, &value) ||
             is_set(row, METRIC_GPU_PAGES_PENDING, &value))
        findings_add(findings, "gpu_memory", row, SEVERITY_WARNING,
                     "%s has bad memory that is still in use. Reset it between jobs.", name);
}

void findings_of_ports(const struct monitor *monitor, struct findings *findings)
{
    VECTOR(const struct row *) ports = {0};
    bool in_order = true;
    VECTOR_EACH (entry, &monitor->rows) {
        const struct row *row = *entry;
        if (row->link.state == LINK_SILENT || row_is_retired(row))
            continue;
        if (row->subject->kind == SUBJECT_GPU)
            find_gpu_trouble(row, findings);
        if (row->subject->kind == SUBJECT_PORT) {
            findings_of_errors(monitor, row, findings);
            in_order = in_order &&
                       (!ports.count || compare_ports(&ports.items[ports.count - 1], &row) <= 0);
            VECTOR_PUSH(&ports, row);
        }
    }
    if (!in_order)
        VECTOR_SORT(&ports, compare_ports);
    for (size_t first = 0, end = 0; first < ports.count; first = end) {
        while (end < ports.count && compare_kinds(ports.items[first], ports.items[end]) == 0)
            end++;
        const struct kin kin = {monitor, &ports.items[first], end - first};
        findings_of_links(&kin, findings);
        findings_of_load(&kin, findings);
    }
    VECTOR_FREE(&ports);
}
