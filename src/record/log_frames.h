// SPDX-License-Identifier: GPL-2.0-or-later
/* Gathers a log's rows into frames, one for each time, and works out how long each row lasted. */
#ifndef IBTOP_RECORD_LOG_FRAMES_H
#define IBTOP_RECORD_LOG_FRAMES_H

#include "base/map.h"
#include "record/log_reader.h"

enum {
    FRAMES_AHEAD = 6
};

/* One port, link or GPU of the log. */
struct track {
    char *host, *name, *nearest_port;
    struct subject *subject; /* once it has been shown */
    bool has_gpu_columns, is_left_out;
    uint64_t frame;  /* the latest that holds it */
    int64_t last_ns; /* the end of the last row that was timed */
};

struct frame_row {
    struct track *track;
    struct link link;
    int64_t interval_ns; /* 0 for a row that repeats a time already covered */
    uint32_t first, count;
};

struct frame {
    int64_t wall_ns, resolution_ns;
    bool after_header;
    bool after_gap;     /* set when it is taken, as are the rows' intervals, */
    int64_t longest_ns; /* and the longest of those */
    VECTOR(struct frame_row) rows;
    VECTOR(struct datum) data;
};

/* Zeroed, with `reader` set up, it is ready. */
struct log_frames {
    struct log_reader reader;
    struct map by_name;
    VECTOR(struct track *) tracks;
    bool has_many_hosts, ended;
    struct frame ring[FRAMES_AHEAD];
    uint64_t taken, begun; /* the last frame begun is whole only once the log has ended */
    int64_t usual_ns, last_ns;
};

/* The frame lasts until the next call. */
enum history_result log_frames_take(struct log_frames *frames, const struct frame **frame);
/* After the reader has moved. */
void log_frames_restart(struct log_frames *frames);
void log_frames_free(struct log_frames *frames);

#endif
