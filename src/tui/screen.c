// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/screen.h"

#include "base/text.h"
#include "output/stream.h"
#include "tui/frame.h"
#include "tui/terminal.h"

#include <langinfo.h>
#include <poll.h>
#include <string.h>

/* However fast samples come, the screen changes no more often than this. Keys don't wait for it. */
#define FRAME_NS (45 * NS_PER_MS)
/* After this much work, keys have their turn. */
#define WORK_NS (4 * NS_PER_MS)

struct screen {
    struct output output;
    struct ui ui;
    struct terminal *terminal; /* NULL before the start, and if there is no usable one */
    struct output *stream;
    metric_groups free_groups;
    struct watch watch;
    struct watch backlog; /* has a descriptor while the terminal has not taken the last frame */
    struct rect size;
    int64_t next_frame_ns;
    bool is_streaming, owes_frame;
};

static struct screen *screen_of(struct output *output)
{
    return CONTAINER_OF(output, struct screen, output);
}

static void request_frame(struct screen *screen)
{
    if (screen->terminal && !screen->is_streaming && !screen->watch.deadline_ns)
        screen->watch.deadline_ns = screen->next_frame_ns + 1;
}

static void take_message(void *context, enum message_level level, const char *text)
{
    struct screen *screen = context;
    journal_add(&screen->ui.journal, level, text);
    screen->ui.list_is_stale |= screen->ui.view == VIEW_FINDINGS;
    request_frame(screen);
}

/* Returns whether they have changed. */
static bool choose_groups(struct screen *screen)
{
    struct output *output = &screen->output;
    const struct output before = *output;
    output->groups = screen->is_streaming ? 0 : ui_prompt_groups(&screen->ui);
    output->slow_groups =
        screen->is_streaming ? 0 : ui_slow_groups(&screen->ui) | screen->free_groups;
    return output->groups != before.groups || output->slow_groups != before.slow_groups;
}

static void draw(struct screen *screen)
{
    struct ui *ui = &screen->ui;
    const int64_t start_ns = clock_now_ns();
    frame_draw(ui, screen->size.width, screen->size.height);
    screen->owes_frame = screen->backlog.fd >= 0;
    if (!screen->owes_frame) {
        terminal_show(screen->terminal, &ui->canvas, ui->wants_repaint);
        screen->backlog.fd = terminal_send(screen->terminal);
        ui->wants_repaint = false;
    }
    /* A frame that is slow to make, or to send, leaves as much time again for all else. */
    const int64_t end_ns = clock_now_ns(), twice_ns = end_ns + (end_ns - start_ns);
    screen->next_frame_ns = twice_ns > start_ns + FRAME_NS ? twice_ns : start_ns + FRAME_NS;
    screen->watch.deadline_ns = ui_has_work(ui);
    if (choose_groups(screen))
        session_adjust(ui->session);
}

static void send_backlog(void *context, short revents)
{
    struct screen *screen = context;
    (void)revents;
    screen->backlog.fd = terminal_send(screen->terminal);
    if (screen->backlog.fd < 0 && screen->owes_frame)
        request_frame(screen);
}

static void take_terminal(struct screen *screen)
{
    terminal_set_mode(screen->terminal, screen->is_streaming ? TERMINAL_LINES : TERMINAL_SCREEN);
    if (screen->is_streaming)
        return;
    message_redirect(take_message, screen);
    screen->size = terminal_measure(screen->terminal);
    screen->ui.wants_repaint = screen->ui.list_is_stale = true;
    request_frame(screen);
}

static void leave_screen(struct screen *screen, enum terminal_mode mode)
{
    terminal_set_mode(screen->terminal, mode);
    screen->watch.deadline_ns = 0;
    message_redirect(NULL, NULL);
    journal_pass_on(&screen->ui.journal);
}

static void set_streaming(struct screen *screen, bool streaming)
{
    screen->is_streaming = streaming;
    screen->ui.wants_stream = false;
    while (ui_work(&screen->ui))
        continue;
    if (streaming) {
        leave_screen(screen, TERMINAL_LINES);
        message(MESSAGE_NOTE, "s goes back to the screen, q quits");
    } else {
        take_terminal(screen);
    }
    stream_mute(screen->stream, !streaming);
    choose_groups(screen);
    session_adjust(screen->ui.session);
    if (!streaming)
        draw(screen);
}

static void handle_input(struct screen *screen, struct input input)
{
    if (!screen->is_streaming)
        keys_handle(&screen->ui, input);
    else if (input.key == 'q')
        session_interrupt(screen->ui.session);
    if (screen->is_streaming ? input.key == 's' : screen->ui.wants_stream)
        set_streaming(screen, !screen->is_streaming);
}

/* Returns whether there is something new to draw. */
static bool work_briefly(struct ui *ui)
{
    const int64_t until_ns = clock_now_ns() + WORK_NS;
    const bool was_updating = ui->overview.is_updating;
    while (ui_work(ui) && clock_now_ns() < until_ns)
        continue;
    return !ui_has_work(ui) || (was_updating && !ui->overview.is_updating);
}

static void on_ready(void *context, short revents)
{
    struct screen *screen = context;
    struct session *session = screen->ui.session;
    struct input input;
    if (revents & (POLLHUP | POLLERR | POLLNVAL))
        session_interrupt(session);
    while (revents && !session->stopping && terminal_read(screen->terminal, &input))
        if (input.key != PRESS_OTHER)
            handle_input(screen, input);
    if (session->stopping || screen->is_streaming)
        return;
    if (revents || work_briefly(&screen->ui))
        draw(screen);
    else
        screen->watch.deadline_ns = 1;
}

static void on_resize_or_continue(void *context, const siginfo_t *signal)
{
    struct screen *screen = context;
    (void)signal;
    if (screen->terminal)
        take_terminal(screen);
}

/* Stopping by the signal itself lets the kernel ignore it where no shell could continue the job. */
static void on_suspend(void *context, const siginfo_t *info)
{
    struct screen *screen = context;
    struct sigaction before;
    sigset_t stop;
    if (screen->terminal)
        leave_screen(screen, TERMINAL_AS_FOUND);
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
    raise(SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
    sigaction(SIGTSTP, &before, NULL);
    on_resize_or_continue(screen, info);
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    struct screen *screen = screen_of(output);
    screen->terminal = terminal_open(error);
    if (!screen->terminal) {
        message(MESSAGE_WARNING, "%s. Showing the stream", error->text);
        return true;
    }
    stream_mute(screen->stream, true);
    choose_groups(screen);
    screen->ui.canvas.unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    screen->watch =
        (struct watch){terminal_keyboard(screen->terminal), POLLIN, 0, on_ready, screen};
    screen->backlog = (struct watch){-1, POLLOUT, 0, send_backlog, screen};
    loop_add(session->loop, &screen->watch);
    loop_add(session->loop, &screen->backlog);
    loop_on_signal(session->loop, SIGWINCH, on_resize_or_continue, screen);
    loop_on_signal(session->loop, SIGCONT, on_resize_or_continue, screen);
    loop_on_signal(session->loop, SIGTSTP, on_suspend, screen);
    if (session->feed->playback)
        session->feed->playback->steer(session->feed);
    else if (session->schedule.duration_ns)
        stream_want_summary(screen->stream, true);
    take_terminal(screen);
    return true;
}

static bool take_sample(struct output *output, struct session *session, const struct sample *sample,
                        struct error *error)
{
    struct screen *screen = screen_of(output);
    (void)session, (void)error;
    ui_take_sample(&screen->ui, sample);
    if (!sample->partial)
        request_frame(screen);
    return true;
}

static void take_progress(struct output *output, const char *text)
{
    struct screen *screen = screen_of(output);
    text_make_safe(text_copy(screen->ui.progress, sizeof(screen->ui.progress), text));
    request_frame(screen);
}

static void attend(struct output *output)
{
    struct screen *screen = screen_of(output);
    struct pollfd keyboard = {.fd = screen->watch.fd, .events = POLLIN};
    if (screen->terminal && poll(&keyboard, 1, 0) > 0)
        on_ready(screen, keyboard.revents);
}

static bool finish(struct output *output, struct session *session, struct error *error)
{
    struct screen *screen = screen_of(output);
    (void)error;
    if (screen->terminal)
        leave_screen(screen, TERMINAL_AS_FOUND);
    loop_remove(session->loop, &screen->watch);
    loop_remove(session->loop, &screen->backlog);
    terminal_close(screen->terminal);
    screen->terminal = NULL;
    return true;
}

static void close_screen(struct output *output)
{
    ui_free(&screen_of(output)->ui);
    free(screen_of(output));
}

struct output *screen_new(const struct screen_setup *setup, struct session *session)
{
    static const struct output_ops ops = {.start = start,
                                          .sample = take_sample,
                                          .progress = take_progress,
                                          .attend = attend,
                                          .finish = finish,
                                          .close = close_screen};
    struct screen *screen = memory_new(1, sizeof(*screen));
    screen->output.ops = &ops;
    screen->stream = setup->stream;
    screen->free_groups = setup->free_groups;
    ui_init(&screen->ui, session, setup->style, setup->columns_given);
    return &screen->output;
}
