// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/kernel_log.h"

#include "base/lines.h"
#include "base/number.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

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
    {"mlx5", "health compromised", "rdma", GRAVITY_FATAL},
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

/*
 * By the immediate action in NVIDIA's Xid catalogue: fatal where that is a reset or a reboot, minor
 * where it is none or to restart the application. Left in between are those whose action depends on
 * their details (74, 144 to 150), one that a user's program can cause (155), and signs of worn
 * memory (92, 93, 157, 161).
 */
static enum gravity weigh_xid(uint64_t xid)
{
    static const uint8_t fatal[] = {46,  48,  62,  64,  79,  95,  109, 110,
                                    119, 120, 136, 140, 143, 156, 158};
    static const struct {
        uint8_t first, last;
    } minor[] = {{8, 8},     {11, 11},   {13, 13},   {25, 25},   {31, 32},   {37, 41},
                 {43, 45},   {60, 60},   {63, 63},   {66, 72},   {75, 77},   {80, 80},
                 {82, 86},   {88, 89},   {94, 94},   {96, 107},  {121, 121}, {126, 135},
                 {137, 137}, {139, 139}, {141, 141}, {152, 153}, {160, 160}};
    for (size_t i = 0; i < LENGTH(minor); i++)
        if (xid >= minor[i].first && xid <= minor[i].last)
            return GRAVITY_MINOR;
    return xid <= UINT8_MAX && memchr(fatal, (int)xid, sizeof(fatal)) ? GRAVITY_FATAL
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

/* Each read gives one record, EAGAIN at the end, or EPIPE where the ring has overtaken the reader.
 */
static bool fill(struct lines *lines)
{
    const ssize_t length = lines->ended ? -1 : lines_fill(lines);
    if (lines->failure == EPIPE)
        lines->ended = false, lines->failure = 0;
    return length >= 0;
}

bool kernel_log_read(const struct sysroot *root, kernel_log_handler *handler, void *context)
{
    enum {
        RECORDS_MAX = 1000000 /* a driver that floods the log must not keep this from ending */
    };
    struct lines lines = {.fd = sysfs_open(root, "/dev/kmsg")};
    if (lines.fd < 0)
        return false;
    while (lines.number < RECORDS_MAX && fill(&lines))
        for (const char *record = NULL; (record = lines_take(&lines));)
            handler(context, record);
    const int cause = lines.failure;
    close(lines.fd);
    lines_free(&lines);
    errno = cause;
    return !cause;
}
