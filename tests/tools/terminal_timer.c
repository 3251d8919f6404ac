// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * terminal_timer COLUMNS LINES SETTLE WATCH KEYS COMMAND...: runs a screen on a terminal of its
 * own. It lets it settle, watches it for a time, types each key, then q. It prints the percent of a
 * core and the bytes a second while it watched, the median and the worst milliseconds from a key to
 * its answer, the main thread's most CPU milliseconds for a key, and the peak MB. Each key must
 * change the screen.
 */
#include "base/child.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

static int outside, inside;

static size_t drain_for(int64_t duration_ns)
{
    const int64_t until_ns = clock_now_ns() + duration_ns;
    size_t total = 0;
    for (int64_t left_ns = duration_ns; left_ns > 0; left_ns = until_ns - clock_now_ns()) {
        const struct timespec timeout = clock_timespec(left_ns);
        char bytes[1 << 16];
        if (ppoll(&(struct pollfd){outside, POLLIN, 0}, 1, &timeout, NULL) > 0) {
            const ssize_t length = read(outside, bytes, sizeof(bytes));
            total += length > 0 ? (size_t)length : 0;
        }
    }
    return total;
}

/* What is sent before the key has been read belongs to an earlier frame. */
static double time_key(char key)
{
    const int64_t start_ns = clock_now_ns();
    if (write(outside, &key, 1) != 1)
        return -1;
    for (int unread = 1; clock_now_ns() - start_ns < 2 * NS_PER_S;)
        if (drain_for(100 * NS_PER_US) && ioctl(inside, FIONREAD, &unread) == 0 && !unread)
            break;
    return clock_seconds(clock_now_ns() - start_ns) * 1000;
}

static double cpu_seconds(pid_t pid)
{
    clockid_t clock = 0;
    struct timespec time = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Unlike the time to an answer, this doesn't grow on a busy machine. */
static double main_thread_ms(pid_t pid)
{
    char text[64] = "";
    FILE *file = fopen(text_format(text, sizeof(text), "/proc/%d/schedstat", pid), "re");
    const double run_ns = file && fgets(text, sizeof(text), file) ? strtod(text, NULL) : NAN;
    if (file)
        fclose(file);
    return run_ns / 1e6;
}

static int compare_times(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static bool open_terminal(const char *columns, const char *lines)
{
    const struct winsize size = {.ws_col = (unsigned short)strtoul(columns, NULL, 10),
                                 .ws_row = (unsigned short)strtoul(lines, NULL, 10)};
    outside = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    return outside >= 0 && unlockpt(outside) == 0 && ioctl(outside, TIOCSWINSZ, &size) == 0 &&
           (inside = open(ptsname(outside), O_RDWR | O_NOCTTY | O_CLOEXEC)) >= 0;
}

int main(int argc, char **argv)
{
    struct error error = {.text =
                              "usage: terminal_timer COLUMNS LINES SETTLE WATCH KEYS COMMAND..."};
    VECTOR(double) times = {0};
    int64_t settle_ns = 0, watch_ns = 0;
    struct child child;
    struct rusage usage;
    if (argc < 7 || !number_parse_duration(argv[3], &settle_ns) ||
        !number_parse_duration(argv[4], &watch_ns) || !open_terminal(argv[1], argv[2]) ||
        !child_start(
            &child,
            &(struct child_setup){.argv = (const char *const *)argv + 6,
                                  .environment = (const char *const[]){"TERM=xterm-256color", NULL},
                                  .input = inside,
                                  .output = inside,
                                  .errors = inside,
                                  .orphan_signal = SIGTERM},
            &error)) {
        fprintf(stderr, "%s\n", error.text);
        return 127;
    }
    drain_for(settle_ns);
    const double cpu_before = cpu_seconds(child.pid);
    const size_t bytes = drain_for(watch_ns);
    const double cpu = cpu_seconds(child.pid) - cpu_before;
    double most_cpu_ms = NAN;
    for (const char *key = argv[5]; *key; key++) {
        const double before_ms = main_thread_ms(child.pid);
        VECTOR_PUSH(&times, time_key(*key));
        most_cpu_ms = fmax(most_cpu_ms, main_thread_ms(child.pid) - before_ms);
        drain_for(137 * NS_PER_MS);
    }
    time_key('q');
    while (poll(&(struct pollfd){child.exit_fd, POLLIN, 0}, 1, 0) == 0)
        drain_for(10 * NS_PER_MS);
    const int status = child_finish(&child);
    getrusage(RUSAGE_CHILDREN, &usage);
    VECTOR_SORT(&times, compare_times);
    printf("%.3f %.0f %.2f %.2f %.2f %.1f\n", 100 * cpu / clock_seconds(watch_ns),
           (double)bytes / clock_seconds(watch_ns), times.count ? times.items[times.count / 2] : 0,
           times.count ? times.items[times.count - 1] : 0, most_cpu_ms,
           (double)usage.ru_maxrss / 1024);
    VECTOR_FREE(&times);
    return status;
}
