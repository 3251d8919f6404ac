// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/agent_order.h"

#include "base/clock.h"
#include "base/text.h"
#include "cluster/launch.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    INPUT_PATIENCE_MS = 30000
};

/* Lines that may be far longer than base/lines.h takes. */
struct input {
    struct buffer held;
    size_t start;
};

static const char *next_line(struct input *input, struct error *error)
{
    char chunk[1 << 16];
    for (size_t searched = input->start;;) {
        char *end = strchr(buffer_text(&input->held) + searched, '\n');
        if (end) {
            const char *line = input->held.data + input->start;
            *end = '\0';
            input->start = (size_t)(end + 1 - input->held.data);
            return line;
        }
        searched = input->held.length;
        const bool ready =
            searched <= (size_t)4 * LAUNCH_PAYLOAD_MAX &&
            poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, INPUT_PATIENCE_MS) > 0;
        const ssize_t length = ready ? read(STDIN_FILENO, chunk, sizeof(chunk)) : 0;
        if (length <= 0) {
            error_set(error, "the launcher passed no input on; use clush 1.9 or later, or pdsh");
            return NULL;
        }
        buffer_add_bytes(&input->held, chunk, (size_t)length);
    }
}

/* clush has no way to tell a host its name, but it labels output, and copies input to every host.
 */
static bool ask_name(struct agent_order *order, struct input *input, struct error *error)
{
    char token[40];
    const uint64_t moment = (uint64_t)clock_now_ns() * 1000003 ^ (uint64_t)clock_wall_ns();
    text_format(token, sizeof(token), "%" PRIx64 ".%x", moment, (unsigned)getpid());
    printf("%c%c%s\n", FRAME_MARK, FRAME_WHO, token);
    fflush(stdout);
    for (const char *line = NULL; (line = next_line(input, error));)
        if (text_starts_with(line, token) && line[strlen(token)] == ' ') {
            text_copy(order->name, sizeof(order->name), line + strlen(token) + 1);
            return true;
        }
    return false;
}

static bool find_name(struct agent_order *order, struct input *input, struct error *error)
{
    if (strcmp(order->name, NAME_ON_REQUEST) == 0)
        return ask_name(order, input, error);
    /* pdsh's rsh and mrsh modules leave "%h" as it is. */
    if (!*order->name || *order->name == '%') {
        gethostname(order->name, sizeof(order->name) - 1);
        order->name[strcspn(order->name, ".")] = '\0';
    }
    return true;
}

bool agent_order_receive(struct agent_order *order, const char *text, struct error *error)
{
    struct input input = {0};
    const char *ticket = strchr(text, ':');
    *order = (struct agent_order){0};
    if (!ticket)
        return error_usage(error, "--agent is what --hosts runs on each host; use --hosts");
    text_format(order->name, sizeof(order->name), "%.*s", (int)(ticket++ - text), text);
    if (strcmp(ticket, TICKET_ON_INPUT) == 0)
        ticket = next_line(&input, error);
    const bool received =
        ticket && ticket_parse(&order->ticket, ticket, error) && find_name(order, &input, error);
    buffer_free(&input.held);
    return received;
}
