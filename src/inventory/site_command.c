// SPDX-License-Identifier: GPL-2.0-or-later
#include "inventory/site_command.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    SHOWN_BYTES = 200
};

struct run {
    struct part *part;
    struct child child;
    struct watch output, end;
    struct loop *loop;
    size_t *running;
    /* The output with each run of white space as one space: its start, its length, its FNV-1a. */
    char start[SHOWN_BYTES + 1];
    size_t length;
    uint64_t digest;
    bool after_space;
};

static void add_byte(struct run *run, char byte)
{
    if (run->length < SHOWN_BYTES)
        run->start[run->length] = byte;
    run->length++;
    run->digest = (run->digest ^ (unsigned char)byte) * UINT64_C(0x100000001b3);
}

/* Returns whether there may be more to read now. */
static bool take_chunk(struct run *run)
{
    char chunk[1 << 16];
    const ssize_t length = read(run->output.fd, chunk, sizeof(chunk));
    for (ssize_t i = 0; i < length; i++) {
        const bool is_space = (unsigned char)chunk[i] <= ' ';
        if (!is_space && run->after_space && run->length)
            add_byte(run, ' ');
        if (!is_space)
            add_byte(run, chunk[i]);
        run->after_space = is_space;
    }
    if (length == 0)
        loop_remove(run->loop, &run->output);
    return length > 0;
}

static void on_output(void *context, short revents)
{
    (void)revents;
    take_chunk(context);
}

static void on_end(void *context, short revents)
{
    struct run *run = context;
    char text[TRAIT_TEXT_SIZE];
    kill(-run->child.pid, SIGKILL); /* it, or what it has left behind */
    take_chunk(run);
    if (run->length > SHOWN_BYTES)
        text_format(text, sizeof(text), "%s... (digest %016" PRIx64 ")", run->start, run->digest);
    part_set(run->part, TRAIT_TEXT, run->length > SHOWN_BYTES ? text : run->start);
    loop_remove(run->loop, &run->output);
    loop_remove(run->loop, &run->end);
    close(run->output.fd);
    --*run->running;
    if (revents) {
        part_set_number(run->part, TRAIT_EXIT_STATUS, (uint64_t)child_finish(&run->child));
        return;
    }
    /* A tool that hangs in a driver may not even die, so it is not waited for. */
    child_abandon(&run->child);
    part_set(run->part, TRAIT_EXIT_STATUS, "none");
    part_set(run->part, TRAIT_TEXT,
             text_format(text, sizeof(text), "it did not end in %d s", SITE_COMMAND_TIMEOUT_S));
}

static void start(struct run *run, const char *command)
{
    int ends[2] = {-1, -1};
    struct error error;
    if (pipe2(ends, O_CLOEXEC) < 0) {
        part_set_unread(run->part, TRAIT_EXIT_STATUS, "can't run it: %s", strerror(errno));
        return;
    }
    const struct child_setup setup = {.argv = (const char *[]){"sh", "-c", command, NULL},
                                      .input = CHILD_NULL,
                                      .output = ends[1],
                                      .errors = ends[1],
                                      .own_group = true,
                                      .orphan_signal = SIGKILL};
    const bool has_started = child_start(&run->child, &setup, &error);
    close(ends[1]);
    if (!has_started) {
        close(ends[0]);
        part_set_unread(run->part, TRAIT_EXIT_STATUS, "%s", error.text);
        return;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    run->output = (struct watch){ends[0], POLLIN, 0, on_output, run};
    run->end = (struct watch){run->child.exit_fd, POLLIN,
                              clock_now_ns() + SITE_COMMAND_TIMEOUT_S * NS_PER_S, on_end, run};
    loop_add(run->loop, &run->output);
    loop_add(run->loop, &run->end);
    ++*run->running;
}

static void on_interrupt(void *context, const siginfo_t *signal)
{
    (void)signal;
    *(bool *)context = true;
}

bool site_commands_run(const struct strings *commands, struct loop *loop,
                       struct inventory *inventory, struct error *error)
{
    static bool interrupted; /* the loop keeps the handler after this call */
    struct run *runs = memory_new(commands->count + 1, sizeof(*runs));
    size_t running = 0;
    if (commands->count)
        loop_on_interrupt(loop, on_interrupt, &interrupted);
    for (size_t i = 0; i < commands->count; i++) {
        const char *text = commands->items[i], *command = strchr(text, '=');
        char name[TRAIT_TEXT_SIZE];
        text_format(name, sizeof(name), "%.*s", (int)strcspn(text, "="), text);
        if (!command || inventory_find(inventory, PART_COMMAND, name))
            continue;
        runs[i] = (struct run){.part = inventory_part(inventory, PART_COMMAND, name),
                               .loop = loop,
                               .running = &running,
                               .digest = UINT64_C(0xcbf29ce484222325)};
        start(&runs[i], command + 1);
    }
    while (running) {
        loop_step(loop);
        for (size_t i = 0; interrupted && i < commands->count; i++)
            runs[i].end.deadline_ns = 1;
    }
    free(runs);
    return !interrupted || error_set(error, "interrupted");
}
