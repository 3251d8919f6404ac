// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/worker.h"

#include "base/lines.h"
#include "base/number.h"
#include "cluster/agent.h"
#include "source/kernel_log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

enum {
    KERNEL_LINES_MAX = 20
};

/* A record is "PRIORITY,NUMBER,MICROSECONDS,FLAGS;TEXT". Xids and some PCIe errors are warnings. */
static bool is_kernel_error(const char *record, uint64_t *number)
{
    const char *at = record;
    uint64_t priority = 0;
    struct log_error ignored;
    return number_scan_u64(&at, &priority) && *at++ == ',' && number_scan_u64(&at, number) &&
           strchr(at, ';') && (priority <= LOG_ERR || kernel_log_classify(record, &ignored));
}

struct log_scan {
    double mark;
    uint64_t number;
    size_t sent;
};

static void send_record(void *context, const char *record)
{
    struct log_scan *scan = context;
    struct buffer reply = {0};
    if (!is_kernel_error(record, &scan->number) || (double)scan->number < scan->mark ||
        scan->sent++ >= KERNEL_LINES_MAX)
        return;
    buffer_add(&reply, "kernel");
    protocol_add(&reply, strchr(record, ';') + 1);
    protocol_send(&reply);
}

double worker_read_kernel_log(const struct worker *worker, double mark)
{
    struct log_scan scan = {.mark = mark};
    return kernel_log_read(worker->root, send_record, &scan) ? (double)scan.number + 1 : -1;
}

static void on_interrupt(void *context, const siginfo_t *signal)
{
    (void)signal;
    ((struct worker *)context)->is_stopping = true;
}

static bool read_orders(struct strings *orders, struct error *error)
{
    const char *path = agent_payload_path(), *name = agent_host_name();
    struct lines lines = {.fd = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO};
    for (char *line = NULL; lines.fd >= 0 && !isatty(lines.fd) && (line = lines_next(&lines));) {
        const char *host = strsep(&line, "\t");
        if (line && (!name || strcmp(host, name) == 0))
            strings_add(orders, line);
    }
    if (path)
        close(lines.fd);
    lines_free(&lines);
    return orders->count ||
           error_usage(error, "'" WORKER_OPERAND "' is what ibtop bench starts on each host");
}

static bool obey(struct worker *worker, const struct strings *orders, struct error *error)
{
    struct line_fields *split = memory_new(orders->count, sizeof(*split));
    bool good = true;
    for (size_t i = 0; i < orders->count; i++)
        split[i] = protocol_split(orders->items[i]);
    if (strcmp(split->items[0], "survey") == 0)
        good = worker_survey(worker, split->items + 1, error);
    else if (strcmp(split->items[0], "task") == 0)
        good = worker_run_tasks(worker, split, orders->count, error);
    else if (strcmp(split->items[0], "kernel") == 0)
        good = worker_read_kernel_log(worker, protocol_number(split->items[1])) >= 0 ||
               error_set(error, "%s", strerror(errno));
    else
        good =
            error_set(error, "its ibtop doesn't know the order; install the same one everywhere");
    free(split);
    return good && (!worker->is_stopping || error_set(error, "interrupted"));
}

bool worker_run(const struct sysroot *root, struct error *error)
{
    struct worker worker = {.root = root};
    struct strings orders = {0};
    bool good = read_orders(&orders, error) && (worker.loop = loop_new(error));
    if (good) {
        loop_on_interrupt(worker.loop, on_interrupt, &worker);
        good = obey(&worker, &orders, error);
    }
    loop_free(worker.loop);
    strings_free(&orders);
    return good;
}
