// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * steer FILE SECONDS MOVE...: steers a paused replay, regrouped to that interval, as a screen does.
 * A move is steps ("+", "---"), "play" (to the end, at high speed) or a time in seconds since 1970.
 * After each, and at the start, it prints the time on show and the first row's bytes a second.
 */
#include "base/clock.h"
#include "base/number.h"
#include "record/replay.h"
#include "session/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct driver {
    struct watch watch;
    struct session *session;
    char **moves;
    uint64_t periods; /* when it last looked */
    unsigned idle_turns;
};

static void make_move(struct driver *driver, const char *move)
{
    struct feed *feed = driver->session->feed;
    uint64_t seconds = 0;
    if (strcmp(move, "play") == 0) {
        feed->playback->set_speed(feed, 1e9);
        feed->playback->pause(feed, false);
    } else if (number_parse_u64(move, &seconds)) {
        feed->playback->jump(feed, (int64_t)seconds * NS_PER_S);
    } else {
        for (; *move; move++)
            feed->playback->step(feed, *move == '-' ? -1 : 1);
    }
}

/* The replay is at rest once the loop has turned a few times without a period. */
static void on_turn(void *context, short revents)
{
    (void)revents;
    struct driver *driver = context;
    const struct monitor *monitor = &driver->session->monitor;
    double rate = -1;
    driver->idle_turns = driver->periods == driver->session->periods ? driver->idle_turns + 1 : 0;
    driver->periods = driver->session->periods;
    driver->watch.deadline_ns = clock_now_ns() + NS_PER_MS;
    if (driver->idle_turns < 5)
        return;
    driver->idle_turns = 0;
    monitor_value(monitor, monitor->rows.items[0], METRIC_RX_BYTES, &rate);
    printf("%" PRId64 " %.2f\n", monitor->wall_ns / NS_PER_S, rate / (1 << 20));
    if (*driver->moves)
        make_move(driver, *driver->moves++);
    else
        session_interrupt(driver->session);
}

int main(int argc, char **argv)
{
    static const struct spec spec;
    struct error error = {.text = "usage: steer FILE SECONDS MOVE..."};
    struct session session = {0};
    struct driver driver = {.session = &session};
    const struct history_request request = {
        .paths = {argv + 1, 1, 1}, .spec = &spec, .needs_end = true};
    struct history *history = NULL;
    bool done = argc > 2 && session_init(&session, &error) &&
                number_parse_duration(argv[2], &session.schedule.interval_ns) &&
                (history = history_open(&request, &error)) &&
                session_set_feed(&session, replay_new(history, 0, INT64_MAX), &error);
    if (done) {
        driver.moves = argv + 3;
        driver.watch = (struct watch){-1, 0, 1, on_turn, &driver};
        loop_add(session.loop, &driver.watch);
        session.feed->playback->steer(session.feed);
        session.feed->playback->pause(session.feed, true);
        done = session_run(&session, &error);
    }
    session_free(&session);
    if (!done)
        fprintf(stderr, "%s\n", error.text);
    return !done;
}
