// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/kernel_log.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>
#include <syslog.h>

/* The first that fits counts. `driver` must be in the line too. */
static const struct pattern {
    const char *driver, *words, *topic;
    enum gravity gravity;
} patterns[] = {
    {"NVRM", "fallen off the bus", "gpu", GRAVITY_FATAL},
    {"NVRM", "RmInitAdapter failed", "gpu", GRAVITY_SERIOUS},
    {"SXid", "Non-fatal", "gpu", GRAVITY_MINOR},
    {"SXid", "Fatal", "gpu", GRAVITY_FATAL},
    {"amdgpu", "GPU reset begin", "gpu", GRAVITY_SERIOUS},
    /* "Uncorrected" until Linux 6.8, then "Uncorrectable". */
    {"PCIe Bus Error", "(Fatal)", "pcie", GRAVITY_FATAL},
    {"PCIe Bus Error", "severity=Uncorrect", "pcie", GRAVITY_SERIOUS},
    {"PCIe Bus Error", "severity=Correct", "pcie", GRAVITY_MINOR},
    {"DPC", "containment event", "pcie", GRAVITY_SERIOUS},
    {"mlx", "health compromised", "rdma", GRAVITY_FATAL},
    {"mlx5", "Fatal error", "rdma", GRAVITY_FATAL},
    {"mlx4", "Internal error detected", "rdma", GRAVITY_FATAL},
    {"mlx5", "Health issue observed", "rdma", GRAVITY_SERIOUS},
    {"mlx5", "leak of a command resource", "rdma", GRAVITY_SERIOUS},
    {"mlx5", "High temperature", "rdma", GRAVITY_SERIOUS},
    {"mlx5", "Cable error", "rdma", GRAVITY_SERIOUS},
    {"mlx5", "insufficient power", "rdma", GRAVITY_MINOR},
};

/* Any other error of these is minor: a job's bad request is logged as one too. */
static const char *const rdma_drivers[] = {"mlx5_",   "mlx4_",  "infiniband ", "bnxt_re",
                                           "irdma",   "hfi1 ",  "efa ",        "erdma",
                                           "ib_core", "ib_qib", "rdma_rxe"};

/* After NVIDIA's catalogue: those that call for a reset, and those that end only an application. */
static enum gravity weigh_xid(uint64_t xid)
{
    static const uint8_t fatal[] = {48, 62, 64, 74, 79, 95, 119, 120, 140, 143};
    static const uint8_t minor[] = {8, 11, 13, 25, 31, 32, 43, 45, 68, 69, 94};
    if (xid <= UINT8_MAX && memchr(fatal, (int)xid, sizeof(fatal)))
        return GRAVITY_FATAL;
    return xid <= UINT8_MAX && memchr(minor, (int)xid, sizeof(minor)) ? GRAVITY_MINOR
                                                                      : GRAVITY_SERIOUS;
}

/* 0000:3b:00.0, or 0000:3b:00 as an Xid has it. */
static void find_source(struct log_error *found, const char *otherwise)
{
    static const char digits[] = "0123456789abcdef";
    text_copy(found->source, sizeof(found->source), otherwise);
    for (const char *at = found->text; *at;
         at += strspn(at, digits) + (*at && !strchr(digits, *at))) {
        const size_t domain = strspn(at, digits);
        const char *bus = at + domain;
        if (domain < 4 || domain > 8 || bus[0] != ':' || strspn(bus + 1, digits) != 2 ||
            bus[3] != ':' || strspn(bus + 4, digits) != 2)
            continue;
        const int length = (int)domain + (bus[6] == '.' && strspn(bus + 7, digits) ? 8 : 6);
        text_format(found->source, sizeof(found->source), "%.*s", length, at);
        return;
    }
}

static bool take(struct log_error *found, const char *topic, enum gravity gravity, const char *word)
{
    found->topic = topic;
    found->gravity = gravity;
    find_source(found, word);
    return true;
}

bool kernel_log_classify(const char *record, struct log_error *found)
{
    uint64_t priority = 0, number = 0;
    const char *end = strchr(record, ';');
    if (!end || !number_scan_u64(&record, &priority) || *record++ != ',' ||
        !number_scan_u64(&record, &number) || *record++ != ',' ||
        !number_scan_u64(&record, &found->time_us))
        return false;
    found->text = end + 1;
    const char *xid = strstr(found->text, "NVRM: Xid (");
    if (xid && (xid = strstr(xid, "): ")) && (xid += 3, number_scan_u64(&xid, &number)))
        return take(found, "gpu", weigh_xid(number), "Xid");
    for (const struct pattern *one = patterns; one < patterns + LENGTH(patterns); one++)
        if (strstr(found->text, one->driver) && strstr(found->text, one->words))
            return take(found, one->topic, one->gravity, one->driver);
    for (size_t i = 0; LOG_PRI(priority) <= LOG_ERR && i < LENGTH(rdma_drivers); i++)
        if (text_starts_with(found->text, rdma_drivers[i]))
            return take(found, "rdma", GRAVITY_MINOR, rdma_drivers[i]);
    return false;
}
