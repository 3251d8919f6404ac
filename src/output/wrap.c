// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/wrap.h"

#include "base/child.h"
#include "base/message.h"
#include "base/spool.h"
#include "output/wrap_report.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* Over less than this, a late read or a cached counter would fake a peak or hide the last bytes. */
#define LAST_PERIOD_LEAST_NS (100 * NS_PER_MS)
#define ONLY_PERIOD_LEAST_NS (20 * NS_PER_MS)

enum phase {
    PHASE_WAITING,
    PHASE_RUNNING,
    PHASE_ENDED
};

struct wrap {
    struct output output;
    char *const *argv;
    const struct style *style;
    struct session *session;
    enum phase phase;
    struct child child;
    struct watch watch;
    int64_t start_ns, least_end_ns;
    struct wrap_report report;
};

static struct wrap *wrap_of(struct output *output)
{
    return CONTAINER_OF(output, struct wrap, output);
}

/* What the terminal sends, it has sent to the command too; a hang-up goes to the leader alone. */
static bool is_for_command(const struct wrap *wrap, const siginfo_t *signal)
{
    if (signal->si_code == SI_KERNEL)
        return signal->si_signo == SIGHUP && getsid(0) == getpid();
    return signal->si_pid != wrap->child.pid;
}

static void on_signal(void *context, const siginfo_t *signal)
{
    struct wrap *wrap = context;
    if (signal->si_signo == SIGTERM || wrap->phase != PHASE_RUNNING)
        spools_hurry();
    if (wrap->phase == PHASE_RUNNING) {
        if (is_for_command(wrap, signal))
            kill(wrap->child.pid, signal->si_signo);
        return;
    }
    if (wrap->phase == PHASE_WAITING) {
        wrap->phase = PHASE_ENDED;
        wrap->report.status = 128 + signal->si_signo;
    } else if (wrap->watch.deadline_ns) {
        return; /* the one that ended the command; the last sample is moments away */
    }
    session_interrupt(wrap->session);
}

static void take_signals(struct wrap *wrap, struct session *session)
{
    static const int others[] = {SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM};
    wrap->session = session;
    loop_on_interrupt(session->loop, on_signal, wrap);
    for (size_t i = 0; i < LENGTH(others); i++)
        loop_on_signal(session->loop, others[i], on_signal, wrap);
}

static void on_ready(void *context, short revents)
{
    struct wrap *wrap = context;
    if (revents) {
        const int64_t now_ns = clock_now_ns();
        wrap->report.status = child_finish(&wrap->child);
        wrap->report.run_ns = now_ns - wrap->start_ns;
        wrap->phase = PHASE_ENDED;
        wrap->watch.fd = -1;
        wrap->watch.deadline_ns = wrap->least_end_ns > now_ns ? wrap->least_end_ns : now_ns + 1;
    } else if (!wrap->session->stopping) {
        session_wind_up(wrap->session);
    }
}

static void launch(struct wrap *wrap)
{
    const struct child_setup setup = {.argv = (const char *const *)wrap->argv};
    struct error error;
    wrap->start_ns = clock_now_ns();
    if (!child_start(&wrap->child, &setup, &error)) {
        wrap->report.status = errno == ENOENT ? 127 : 126;
        wrap->phase = PHASE_ENDED;
        message(MESSAGE_ERROR, "%s", error.text);
        session_interrupt(wrap->session);
        return;
    }
    wrap->phase = PHASE_RUNNING;
    wrap->watch = (struct watch){wrap->child.exit_fd, POLLIN, 0, on_ready, wrap};
    loop_add(wrap->session->loop, &wrap->watch);
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    take_signals(wrap_of(output), session);
    return true;
}

static bool follow_period(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    struct wrap *wrap = wrap_of(output);
    wrap->least_end_ns =
        clock_now_ns() + (session->periods ? LAST_PERIOD_LEAST_NS : ONLY_PERIOD_LEAST_NS);
    if (wrap->phase == PHASE_WAITING)
        launch(wrap);
    return true;
}

static void close_wrap(struct output *output)
{
    free(wrap_of(output));
}

struct output *wrap_new(char *const *argv, const struct style *style)
{
    static const struct output_ops ops = {
        .start = start, .period = follow_period, .close = close_wrap};
    struct wrap *wrap = memory_new(1, sizeof(*wrap));
    *wrap = (struct wrap){.output = {.ops = &ops, .slow_groups = GROUP_BIT(GROUP_ERRORS)},
                          .argv = argv,
                          .style = style};
    return &wrap->output;
}

bool wrap_has_started(struct output *output)
{
    return wrap_of(output)->phase != PHASE_WAITING;
}

int wrap_conclude(struct output *output, struct session *session)
{
    struct wrap *wrap = wrap_of(output);
    wrap->report.is_cut_short = wrap->phase != PHASE_ENDED;
    session->stopping = true;
    take_signals(wrap, session);
    if (wrap->phase == PHASE_WAITING)
        launch(wrap);
    while (wrap->phase == PHASE_RUNNING)
        loop_step(session->loop);
    loop_remove(session->loop, &wrap->watch);
    if (session->measured && wrap->report.run_ns)
        wrap_report_print(&wrap->report, session, wrap->style, wrap->argv[0]);
    return wrap->report.status;
}
