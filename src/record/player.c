// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/player.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/number.h"

enum {
    MOST_GAPS_TOLD = 5
};

static void tell_of_gap(struct player *player, const struct sample *sample)
{
    char from[TIME_TEXT_SIZE], length[NUMBER_TEXT_SIZE];
    const int64_t gap_ns = sample->wall_ns - player->last_ns;
    const bool rebooted = player->history->rebooted;
    if (!player->last_ns || sample->wall_ns <= player->gaps_until_ns ||
        (gap_ns < player->regroup.recorded_ns && !rebooted))
        return;
    player->gaps_until_ns = sample->wall_ns;
    const bool is_told = rebooted || ++player->gaps_told <= MOST_GAPS_TOLD;
    if (is_told)
        message(MESSAGE_NOTE, "a gap of %s after %s%s%s",
                number_format_duration(length, gap_ns > 0 ? gap_ns : 0),
                clock_format(from, player->last_ns,
                             player->history->lacks_dates ? TIME_HMS : TIME_ISO, false),
                rebooted ? ", in which the host rebooted" : "",
                !rebooted && player->gaps_told == MOST_GAPS_TOLD ? "; --summary counts any more"
                                                                 : "");
}

static enum player_result give(struct player *player, const struct sample *sample)
{
    player->last_ns = sample->wall_ns;
    if (sample->readings.count)
        player->readings = sample->readings.count;
    if (!player->listener->sample(player->listener, sample))
        return PLAYER_STOPPED;
    return sample->partial || sample->baseline ? PLAYER_BUSY : PLAYER_PERIOD;
}

static enum player_result close_period(struct player *player)
{
    player->regroup.is_open = false;
    return give(player, &(struct sample){.wall_ns = player->last_ns});
}

enum player_result player_advance(struct player *player)
{
    struct sample *sample = player->held;
    const enum history_result result =
        sample ? HISTORY_SAMPLE : player->history->ops->next(player->history, &sample);
    if (result == HISTORY_WAIT)
        return PLAYER_WAIT;
    player->held = result == HISTORY_SAMPLE ? sample : NULL;
    if (!player->held || sample->wall_ns > player->to_ns)
        return player->regroup.is_open ? close_period(player) : PLAYER_END;
    if (regroup_excludes(&player->regroup, sample))
        return close_period(player);
    player->held = NULL;
    if (sample->baseline)
        tell_of_gap(player, sample);
    regroup_take(&player->regroup, sample);
    sample->rewound = player->is_rewound;
    player->is_rewound = false;
    const struct sample *prelude = thinning_apply(&player->thinning, sample);
    if (prelude && give(player, prelude) == PLAYER_STOPPED)
        return PLAYER_STOPPED;
    return give(player, sample);
}

void player_rewind(struct player *player, int64_t from_ns)
{
    if (player->regroup.is_open)
        close_period(player);
    player->history->ops->seek(player->history,
                               from_ns > player->from_ns ? from_ns : player->from_ns);
    player->held = NULL;
    player->last_ns = 0;
    player->is_rewound = true;
}

int64_t player_find_before(struct player *player, int64_t wall_ns)
{
    struct history *history = player->history;
    const int64_t first_ns =
        player->from_ns > history->first_ns ? player->from_ns : history->first_ns;
    int64_t found_ns = 0, from_ns = wall_ns;
    for (int64_t span_ns = 2 * history->interval_ns; !found_ns && from_ns > first_ns;) {
        struct sample *sample = NULL;
        from_ns = span_ns < wall_ns - first_ns ? wall_ns - span_ns : first_ns;
        span_ns = 2 * (wall_ns - from_ns);
        history->ops->seek(history, from_ns);
        while (history->ops->next(history, &sample) == HISTORY_SAMPLE && sample->wall_ns < wall_ns)
            if (!sample->baseline && !sample->partial)
                found_ns = sample->wall_ns;
    }
    return found_ns;
}
