// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/replay.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/message.h"
#include "record/player.h"

#include <poll.h>

enum {
    SLICE_MS = 15, /* then keys, signals and the screen have their turn */
    LEAD_IN_PERIODS = 120,
    LEAD_IN_READINGS = 40000
};

struct replay {
    struct feed feed;
    struct player player;
    struct loop *loop;
    struct watch watch;
    uint64_t count, periods;
    bool is_steered, is_paused;
    double speed;
    int64_t due_ns;    /* when a screen gets its next period */
    int64_t shown_ns;  /* the time of the last one */
    int64_t target_ns; /* run without a pause until a period reaches this; 0 if there is none */
    bool has_jump, jumps_back;
    int steps; /* still to take, since keys can come faster than they are followed */
};

static struct replay *replay_of(const struct feed *feed)
{
    return CONTAINER_OF(feed, struct replay, feed);
}

static void wake(struct replay *replay)
{
    replay->watch.deadline_ns = 1;
}

static void explain_emptiness(const struct player *player, struct error *error)
{
    const struct history *history = player->history;
    char first[TIME_TEXT_SIZE], last[TIME_TEXT_SIZE];
    struct buffer text = {0};
    if (history->spec->count && !history->has_match && history->passed_over.count) {
        VECTOR_EACH (name, &history->passed_over)
            buffer_format(&text, " %s", *name);
        error_set(error, "no such port was recorded; there are%s%s", buffer_text(&text),
                  history->passed_over.count == HISTORY_NAMES_MAX ? " and more" : "");
    } else if (player->from_ns || player->to_ns < INT64_MAX) {
        error_set(error, "nothing was recorded between -s and -e; the samples start at %s%s%s",
                  clock_format(first, history->first_ns, TIME_ISO, false),
                  history->last_ns ? " and end at " : "",
                  history->last_ns ? clock_format(last, history->last_ns, TIME_ISO, false) : "");
    } else {
        error_set(error, "no run was recorded for as long as one interval, so there are no rates");
    }
    buffer_free(&text);
}

static void end(struct replay *replay)
{
    const struct history *history = replay->player.history;
    struct error error = history->error;
    const bool is_empty = !replay->periods || (history->spec->count && !history->has_match);
    if (replay->is_steered && !is_empty) {
        if (history->failed)
            message(MESSAGE_ERROR, "%s", error.text);
        replay->target_ns = replay->steps = 0;
        replay->is_paused = true;
        return;
    }
    if (is_empty && !history->failed)
        explain_emptiness(&replay->player, &error);
    loop_remove(replay->loop, &replay->watch);
    replay->player.listener->end(replay->player.listener,
                                 is_empty || history->failed ? &error : NULL);
}

/* At the last sample up to that time. */
static void aim_at(struct replay *replay, int64_t wall_ns)
{
    const struct player *player = &replay->player;
    const int64_t last_ns =
        player->history->last_ns < player->to_ns ? player->history->last_ns : player->to_ns;
    replay->target_ns = wall_ns < 1 ? 1 : wall_ns < last_ns ? wall_ns : last_ns;
    replay->jumps_back = wall_ns <= replay->shown_ns || wall_ns >= last_ns;
    replay->has_jump = true;
}

static void take_step(struct replay *replay)
{
    const struct regroup *regroup = &replay->player.regroup;
    const int64_t back_ns =
        regroup_is_needed(regroup) ? regroup->interval_ns - regroup->recorded_ns / 2 : 1;
    if (replay->steps < 0)
        aim_at(replay, replay->shown_ns - back_ns);
    else
        replay->target_ns = 1;
    replay->steps += replay->steps < 0 ? 1 : -1;
}

/* Starts some periods early and hurries on, so that the screen's graphs are full. */
static void make_jump(struct replay *replay)
{
    struct player *player = &replay->player;
    const int64_t interval_ns = player->regroup.interval_ns,
                  recorded_ns = player->regroup.recorded_ns;
    const int64_t found_ns = player_find_before(player, replay->target_ns + 1);
    int64_t periods =
        LEAD_IN_READINGS / (int64_t)(player->readings + 1) / (interval_ns / recorded_ns);
    if (periods > LEAD_IN_PERIODS)
        periods = LEAD_IN_PERIODS;
    /* Forward into a gap means past it. */
    if (found_ns && (replay->jumps_back || found_ns > replay->shown_ns))
        replay->target_ns = found_ns;
    const bool reaches_start = replay->target_ns / interval_ns <= periods + 1;
    player_rewind(player, reaches_start
                              ? 0
                              : replay->target_ns - (periods + 1) * interval_ns + recorded_ns / 2);
    if (regroup_is_needed(&player->regroup))
        replay->target_ns -= recorded_ns / 2;
    replay->has_jump = false;
}

static void plan_next_period(struct replay *replay)
{
    const int64_t interval_ns = replay->player.regroup.interval_ns, now_ns = clock_now_ns();
    const int64_t step_ns = replay->player.last_ns - replay->shown_ns;
    const bool is_plain_step = step_ns >= 0 && step_ns < interval_ns;
    if (replay->target_ns || replay->due_ns < now_ns - NS_PER_S)
        replay->due_ns = now_ns;
    replay->due_ns += (int64_t)((double)(is_plain_step ? step_ns : interval_ns) / replay->speed);
    replay->shown_ns = replay->player.last_ns;
    if (replay->shown_ns >= replay->target_ns)
        replay->target_ns = 0;
}

/* False if that was all for now. */
static bool play_one(struct replay *replay)
{
    if (replay->steps && !replay->target_ns)
        take_step(replay);
    if (replay->has_jump)
        make_jump(replay);
    if (replay->is_steered && !replay->target_ns &&
        (replay->is_paused || replay->due_ns > clock_now_ns())) {
        replay->watch.deadline_ns = replay->is_paused ? 0 : replay->due_ns;
        return false;
    }
    const enum player_result result = player_advance(&replay->player);
    replay->periods += result == PLAYER_PERIOD;
    if (result == PLAYER_PERIOD && replay->is_steered)
        plan_next_period(replay);
    if (result == PLAYER_WAIT)
        replay->watch.fd = replay->player.history->wait_fd;
    if (result == PLAYER_END || (replay->count && replay->periods == replay->count)) {
        end(replay);
        return false;
    }
    return result == PLAYER_BUSY || result == PLAYER_PERIOD;
}

static void on_ready(void *context, short revents)
{
    (void)revents;
    struct replay *replay = context;
    const int64_t until_ns = clock_now_ns() + SLICE_MS * NS_PER_MS;
    replay->watch.fd = -1;
    while (play_one(replay))
        if (clock_now_ns() >= until_ns) {
            wake(replay);
            return;
        }
}

static void set_interval(struct replay *replay, int64_t interval_ns)
{
    struct regroup *regroup = &replay->player.regroup;
    regroup->recorded_ns = replay->player.history->interval_ns;
    regroup->interval_ns = interval_ns > regroup->recorded_ns ? interval_ns : regroup->recorded_ns;
    regroup->end_ns = replay->player.last_ns + regroup->interval_ns;
}

static bool start(struct feed *feed, struct loop *loop, const struct schedule *schedule,
                  struct feed_listener *listener, struct error *error)
{
    (void)error;
    struct replay *replay = replay_of(feed);
    struct history *history = replay->player.history;
    /* A screen may want any group later. */
    history->groups =
        replay->is_steered ? ~(metric_groups)0 : schedule->groups | schedule->slow_groups;
    if (!replay->is_steered)
        replay->player.thinning.groups = schedule->slow_groups & ~schedule->groups;
    if (replay->player.from_ns)
        history->ops->seek(history, replay->player.from_ns);
    set_interval(replay, schedule->interval_ns);
    replay->player.listener = listener;
    replay->count = schedule->count;
    replay->loop = loop;
    replay->watch = (struct watch){-1, POLLIN, 1, on_ready, replay};
    loop_add(loop, &replay->watch);
    return true;
}

static void adjust(struct feed *feed, const struct schedule *schedule)
{
    struct replay *replay = replay_of(feed);
    if (schedule->interval_ns != replay->player.regroup.interval_ns) {
        set_interval(replay, schedule->interval_ns);
        replay->due_ns = 0;
        wake(replay);
    }
}

static void close_replay(struct feed *feed)
{
    struct replay *replay = replay_of(feed);
    if (replay->loop)
        loop_remove(replay->loop, &replay->watch);
    thinning_free(&replay->player.thinning);
    history_close(replay->player.history);
    free(replay);
}

static void steer(struct feed *feed)
{
    replay_of(feed)->is_steered = true;
    replay_of(feed)->target_ns = 1;
}

static void set_paused(struct feed *feed, bool paused)
{
    replay_of(feed)->is_paused = paused;
    replay_of(feed)->due_ns = 0;
    wake(replay_of(feed));
}

static void jump(struct feed *feed, int64_t wall_ns)
{
    struct replay *replay = replay_of(feed);
    const int64_t half_ns = replay->player.history->interval_ns / 2;
    replay->steps = 0;
    aim_at(replay, wall_ns < INT64_MAX - half_ns ? wall_ns + half_ns : wall_ns);
    replay->jumps_back |= wall_ns <= replay->shown_ns;
    wake(replay);
}

static void step(struct feed *feed, int direction)
{
    replay_of(feed)->steps += direction < 0 ? -1 : 1;
    set_paused(feed, true);
}

static void set_speed(struct feed *feed, double speed)
{
    const double slowest = 0.001;
    replay_of(feed)->speed = speed > slowest ? speed : slowest;
    replay_of(feed)->due_ns = 0;
    wake(replay_of(feed));
}

static void get_bounds(const struct feed *feed, int64_t *first_wall_ns, int64_t *last_wall_ns)
{
    const struct player *player = &replay_of(feed)->player;
    const struct history *history = player->history;
    *first_wall_ns = player->from_ns > history->first_ns ? player->from_ns : history->first_ns;
    *last_wall_ns = player->to_ns < history->last_ns ? player->to_ns : history->last_ns;
}

struct feed *replay_new(struct history *history, int64_t from_ns, int64_t to_ns)
{
    static const struct feed_ops ops = {.start = start, .adjust = adjust, .close = close_replay};
    static const struct playback_ops playback = {steer, set_paused, step,
                                                 jump,  set_speed,  get_bounds};
    struct replay *replay = memory_new(1, sizeof(*replay));
    replay->feed = (struct feed){.ops = &ops, .playback = &playback, .is_replay = true};
    replay->player = (struct player){.history = history, .from_ns = from_ns, .to_ns = to_ns};
    replay->speed = 1;
    return &replay->feed;
}
