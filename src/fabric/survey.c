// SPDX-License-Identifier: GPL-2.0-or-later
/* The child writes whatever libibnetdisc prints, a NUL, an outcome, its nodes and its links. */
#include "fabric/survey.h"

#include "base/clock.h"
#include "base/number.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct outcome {
    bool succeeded;
    struct error error;
    size_t node_count, link_count;
    int64_t duration_ns;
};

void survey_serve(const char *port_name, uint32_t smps)
{
    struct survey survey = {0};
    struct outcome outcome = {0};
    const int64_t start_ns = clock_now_ns();
    outcome.succeeded = survey_discover(port_name, smps, &survey, &outcome.error);
    outcome.duration_ns = clock_now_ns() - start_ns;
    outcome.node_count = survey.nodes.count;
    outcome.link_count = survey.links.count;
    putchar('\0');
    fwrite(&outcome, sizeof(outcome), 1, stdout);
    if (survey.nodes.count)
        fwrite(survey.nodes.items, sizeof(*survey.nodes.items), survey.nodes.count, stdout);
    if (survey.links.count)
        fwrite(survey.links.items, sizeof(*survey.links.items), survey.links.count, stdout);
    survey_free(&survey);
}

void survey_free(struct survey *survey)
{
    VECTOR_FREE(&survey->nodes);
    VECTOR_FREE(&survey->links);
}

/* The output is a file in memory: a pipe would stall the child between two sweeps. */
bool surveyor_start(struct surveyor *surveyor, const struct port *port, uint32_t smps,
                    struct error *error)
{
    char count[NUMBER_TEXT_SIZE];
    number_format_u64(count, smps);
    *surveyor = (struct surveyor){.output_fd = memfd_create("survey", MFD_CLOEXEC)};
    if (surveyor->output_fd < 0)
        return error_set(error, "can't start discovery: %s; raise 'ulimit -n'", strerror(errno));
    const char *const argv[] = {"/proc/self/exe", "--run-survey", port->name,
                                "--max-mads",     count,          NULL};
    const struct child_setup setup = {.argv = argv,
                                      .input = CHILD_NULL,
                                      .output = surveyor->output_fd,
                                      .errors = CHILD_NULL,
                                      .own_group = true,
                                      .orphan_signal = SIGKILL};
    surveyor->is_running = child_start(&surveyor->child, &setup, error);
    if (!surveyor->is_running)
        close(surveyor->output_fd);
    return surveyor->is_running || error_prefix(error, "can't start discovery");
}

bool surveyor_wait(const struct surveyor *surveyor, int wait_ms)
{
    return poll(&(struct pollfd){.fd = surveyor->child.exit_fd, .events = POLLIN}, 1, wait_ms) > 0;
}

/* Each is one write. libibnetdisc's own lines of progress would slow it down. */
bool surveyor_count_queries(const struct surveyor *surveyor, uint64_t *count)
{
    static const char label[] = "syscw: ";
    char text[256];
    sysfs_read(&(struct sysroot){.path = ""}, text, sizeof(text), "/proc/%d/io",
               (int)surveyor->child.pid);
    const char *at = strstr(text, label);
    if (!at)
        return false;
    at += strlen(label);
    return number_scan_u64(&at, count);
}

/* Stops at the NUL. */
static void skip_remarks(struct surveyor *surveyor)
{
    char text[1 << 14];
    size_t length = 0;
    do {
        const ssize_t got = pread(surveyor->output_fd, text, sizeof(text), surveyor->scanned);
        length = got > 0 ? strnlen(text, (size_t)got) : 0;
        surveyor->scanned += (off_t)length;
    } while (length == sizeof(text));
}

static bool read_part(struct surveyor *surveyor, void *part, size_t size)
{
    const off_t start = surveyor->scanned + 1;
    surveyor->scanned += (off_t)size;
    return pread(surveyor->output_fd, part, size, start) == (ssize_t)size;
}

static bool read_survey(struct surveyor *surveyor, const struct outcome *outcome,
                        struct survey *survey)
{
    const size_t node_size = sizeof(*survey->nodes.items), link_size = sizeof(*survey->links.items);
    survey->duration_ns = outcome->duration_ns;
    survey->nodes.count = survey->nodes.capacity = outcome->node_count;
    survey->links.count = survey->links.capacity = outcome->link_count;
    survey->nodes.items = memory_new(outcome->node_count, node_size);
    survey->links.items = memory_new(outcome->link_count, link_size);
    return read_part(surveyor, survey->nodes.items, outcome->node_count * node_size) &&
           read_part(surveyor, survey->links.items, outcome->link_count * link_size);
}

bool surveyor_collect(struct surveyor *surveyor, struct survey *survey, struct error *error)
{
    struct outcome outcome;
    skip_remarks(surveyor);
    const bool is_whole =
        read_part(surveyor, &outcome, sizeof(outcome)) && read_survey(surveyor, &outcome, survey);
    const int status = child_finish(&surveyor->child);
    surveyor_stop(surveyor);
    if (!is_whole)
        return error_set(error, "discovery ended early, with status %d; try 'ibnetdiscover'",
                         status);
    *error = outcome.error;
    return outcome.succeeded;
}

void surveyor_stop(struct surveyor *surveyor)
{
    if (!surveyor->is_running)
        return;
    if (surveyor->child.pid > 0)
        kill(surveyor->child.pid, SIGKILL);
    child_finish(&surveyor->child);
    close(surveyor->output_fd);
    surveyor->is_running = false;
}
