// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/log_frames.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/monitor.h"

#include <string.h>

static struct frame *frame_at(struct log_frames *frames, uint64_t number)
{
    return &frames->ring[number % FRAMES_AHEAD];
}

static struct track *find_track(struct log_frames *frames, const struct log_row *row)
{
    char key[sizeof(row->host) + sizeof(row->name)];
    stpcpy(stpcpy(stpcpy(key, row->host), " "), row->name);
    struct track *track = map_get(&frames->by_name, key);
    if (track || frames->tracks.count == MONITOR_ROW_MAX)
        return track;
    track = memory_new(1, sizeof(*track));
    *track =
        (struct track){.host = memory_copy_text(row->host),
                       .name = memory_copy_text(row->name),
                       .nearest_port = memory_copy_text(row->nearest_port),
                       .has_gpu_columns = columns_groups(&row->columns) & GROUP_BIT(GROUP_GPU)};
    map_put(&frames->by_name, key, track);
    VECTOR_PUSH(&frames->tracks, track);
    frames->has_many_hosts |= strcmp(track->host, frames->tracks.items[0]->host) != 0;
    return track;
}

static void add_row(struct log_frames *frames, struct track *track)
{
    struct log_reader *reader = &frames->reader;
    const struct log_row *row = &reader->row;
    struct frame *frame = frame_at(frames, frames->begun - 1);
    if (frames->begun == frames->taken || track->frame == frames->begun ||
        frame->wall_ns != reader->place.wall_ns) {
        frame = frame_at(frames, frames->begun++);
        frame->wall_ns = reader->place.wall_ns;
        frame->resolution_ns = row->time.resolution_ns;
        frame->after_header = reader->after_header;
        frame->rows.count = frame->data.count = 0;
    }
    reader->after_header = false;
    track->frame = frames->begun;
    VECTOR_PUSH(&frame->rows,
                (struct frame_row){track, row->link, row->interval_ns, (uint32_t)frame->data.count,
                                   (uint32_t)row->count});
    for (size_t i = 0; i < row->count; i++)
        VECTOR_PUSH(&frame->data, row->data[i]);
    for (size_t i = 0; !frames->taken && i < row->columns.count; i++)
        columns_add(&reader->history->columns, row->columns.ids[i]);
}

/* Reads until the frame with that number is whole. */
static enum history_result await_frame(struct log_frames *frames, uint64_t number)
{
    struct error error;
    while (!frames->ended && frames->begun < number + 2) {
        const enum history_result result = log_reader_next(&frames->reader);
        if (result == HISTORY_WAIT)
            return result;
        struct track *track =
            result == HISTORY_SAMPLE ? find_track(frames, &frames->reader.row) : NULL;
        frames->ended = !track;
        if (track) {
            add_row(frames, track);
        } else if (result == HISTORY_SAMPLE) {
            error_set(&error, "%s has more than %d ports; pick some with grep", frames->reader.name,
                      MONITOR_ROW_MAX);
            history_note_failure(frames->reader.history, &error);
        }
    }
    return number < frames->begun ? HISTORY_SAMPLE : HISTORY_END;
}

static bool are_alike(int64_t left_ns, int64_t right_ns)
{
    return left_ns > 0 && right_ns > 0 && left_ns <= right_ns + right_ns / 2 &&
           right_ns <= left_ns + left_ns / 2;
}

/* How long after the frame its first port comes again in the same run; 0 if it doesn't soon. */
static enum history_result look_ahead(struct log_frames *frames, int64_t *ahead_ns)
{
    const struct frame *frame = frame_at(frames, frames->taken);
    *ahead_ns = 0;
    for (uint64_t number = frames->taken + 1; number < frames->taken + FRAMES_AHEAD - 1; number++) {
        const enum history_result result = await_frame(frames, number);
        const struct frame *later = frame_at(frames, number);
        if (result != HISTORY_SAMPLE || later->after_header)
            return result;
        VECTOR_EACH (row, &later->rows)
            if (row->track == frame->rows.items[0].track && later->wall_ns > frame->wall_ns) {
                *ahead_ns = later->wall_ns - frame->wall_ns;
                return result;
            }
    }
    return HISTORY_END;
}

/*
 * Text has no intervals, and cron's runs follow each other without a header. So the usual interval
 * is learnt: a run's first step sets it, and later it changes only when two steps agree.
 */
static bool learn_interval(struct log_frames *frames, const struct frame *frame)
{
    const struct frame_row *row = &frame->rows.items[0];
    const int64_t behind_ns = row->track->last_ns ? frame->wall_ns - row->track->last_ns : 0;
    int64_t ahead_ns = 0;
    if (row->interval_ns)
        frames->usual_ns = row->interval_ns;
    if (row->interval_ns || (are_alike(behind_ns, frames->usual_ns) && !frame->after_header))
        return true;
    if (look_ahead(frames, &ahead_ns) == HISTORY_WAIT)
        return false;
    const bool is_steady = are_alike(behind_ns, ahead_ns) &&
                           (ahead_ns < frames->usual_ns || row->track->last_ns == frames->last_ns);
    const bool follows_gap = behind_ns > frames->usual_ns && ahead_ns < frames->usual_ns;
    if (ahead_ns && (!frames->usual_ns || frame->after_header || is_steady || follows_gap))
        frames->usual_ns = ahead_ns;
    if (!frames->usual_ns)
        frames->usual_ns = 5 * NS_PER_S; /* the stream's default */
    return true;
}

static int64_t time_row(const struct frame *frame, const struct frame_row *row, int64_t usual_ns)
{
    const int64_t nominal_ns = row->interval_ns ? row->interval_ns : usual_ns;
    const int64_t step_ns = frame->wall_ns - row->track->last_ns;
    if (!row->track->last_ns || step_ns < 0 || step_ns > nominal_ns + nominal_ns / 2)
        return nominal_ns;
    if (!step_ns)
        return nominal_ns <= frame->resolution_ns ? nominal_ns : 0;
    /* A stated interval stands, unless another run has plainly covered a part of it. */
    const bool overlaps = !are_alike(step_ns, nominal_ns) && nominal_ns - step_ns > NS_PER_S / 2;
    return row->interval_ns && !overlaps ? nominal_ns : step_ns;
}

static void time_frame(struct log_frames *frames, struct frame *frame)
{
    frame->longest_ns = 0;
    VECTOR_EACH (row, &frame->rows) {
        row->interval_ns = time_row(frame, row, frames->usual_ns);
        row->track->last_ns = frame->wall_ns;
        if (row->interval_ns > frame->longest_ns)
            frame->longest_ns = row->interval_ns;
    }
    const int64_t step_ns = frame->wall_ns - frames->last_ns,
                  spare_ns = step_ns - frame->longest_ns;
    frame->after_gap = !frames->last_ns || step_ns < -2 * NS_PER_S ||
                       (spare_ns > frames->usual_ns / 2 && spare_ns > frame->resolution_ns);
    frames->last_ns = frame->wall_ns;
}

enum history_result log_frames_take(struct log_frames *frames, const struct frame **frame)
{
    const enum history_result result = await_frame(frames, frames->taken);
    if (result != HISTORY_SAMPLE)
        return result;
    if (!learn_interval(frames, frame_at(frames, frames->taken)))
        return HISTORY_WAIT;
    time_frame(frames, frame_at(frames, frames->taken));
    *frame = frame_at(frames, frames->taken++);
    return HISTORY_SAMPLE;
}

void log_frames_restart(struct log_frames *frames)
{
    VECTOR_EACH (track, &frames->tracks)
        (*track)->last_ns = 0;
    frames->taken = frames->begun;
    frames->usual_ns = frames->last_ns = 0;
    frames->ended = false;
}

void log_frames_free(struct log_frames *frames)
{
    log_reader_close(&frames->reader);
    VECTOR_EACH (track, &frames->tracks) {
        subject_release((*track)->subject);
        free((*track)->host);
        free((*track)->name);
        free((*track)->nearest_port);
        free(*track);
    }
    for (size_t i = 0; i < FRAMES_AHEAD; i++) {
        VECTOR_FREE(&frames->ring[i].rows);
        VECTOR_FREE(&frames->ring[i].data);
    }
    VECTOR_FREE(&frames->tracks);
    map_free(&frames->by_name, NULL);
}
