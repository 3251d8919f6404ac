// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/trend.h"

#include "base/clock.h"

#include <string.h>

#define UNKNOWN UINT16_MAX

/* The upper half of a float, rounded. */
static uint16_t pack(double value)
{
    const union {
        float number;
        uint32_t bits;
    } packed = {.number = (float)value};
    return (uint16_t)((packed.bits + 0x8000) >> 16);
}

static double unpack(uint16_t half)
{
    const union {
        uint32_t bits;
        float number;
    } packed = {.bits = (uint32_t)half << 16};
    return packed.number;
}

static size_t slice_of(const struct trend *trend, size_t age)
{
    return (trend->newest + trend->depth - age) % trend->depth;
}

static void make_room(struct trend *trend, size_t rows)
{
    const size_t point_size = sizeof(*trend->points);
    struct trend larger = {.rows = rows + rows / 16 + 8};
    larger.depth = TREND_BYTES / point_size / larger.rows;
    if (larger.depth > TREND_DEPTH_MAX)
        larger.depth = TREND_DEPTH_MAX;
    if (larger.depth < TREND_DEPTH_MIN)
        larger.depth = TREND_DEPTH_MIN;
    larger.count = trend->count < larger.depth ? trend->count : larger.depth;
    larger.points = memory_new(larger.rows * larger.depth, point_size);
    for (size_t age = 0; age < larger.count && trend->points; age++) {
        const size_t from = slice_of(trend, age), to = slice_of(&larger, age);
        memset(larger.points + to * larger.rows, 0xff, larger.rows * point_size);
        memcpy(larger.points + to * larger.rows, trend->points + from * trend->rows,
               trend->rows * point_size);
        larger.wall_ns[to] = trend->wall_ns[from];
    }
    free(trend->points);
    *trend = larger;
}

static void open_slice(struct trend *trend, int64_t wall_ns)
{
    trend->newest = (trend->newest + 1) % trend->depth;
    trend->count += trend->count < trend->depth;
    trend->wall_ns[trend->newest] = wall_ns;
    memset(trend->points + trend->newest * trend->rows, 0xff, trend->rows * sizeof(*trend->points));
}

static void add_port(uint16_t *point, const struct monitor *monitor, const struct row *row)
{
    static const enum metric_id sources[] = {METRIC_IFUTIL, METRIC_RX_BYTES, METRIC_TX_BYTES};
    double value = 0;
    for (size_t series = 0; series < LENGTH(sources); series++)
        if (monitor_value(monitor, row, sources[series], &value))
            point[series] = pack(value);
}

/* GPUs are read once a second at most; at a shorter interval a reading stands until the next. */
static void add_gpu(uint16_t *point, const struct trend *trend, const struct monitor *monitor,
                    const struct row *row)
{
    double value = 0;
    if (monitor->wall_ns - trend_time_ns(trend, monitor->period - row->period) >
        NS_PER_S + NS_PER_S / 2)
        return;
    if (row_latest(row, METRIC_GPU_UTIL, &value))
        point[SERIES_USE] = pack(value);
    if (row_latest(row, METRIC_GPU_MEMORY, &value))
        point[SERIES_RX] = pack(value);
}

void trend_add(struct trend *trend, const struct monitor *monitor)
{
    if (!trend->points || monitor->rows.count > trend->rows)
        make_room(trend, monitor->rows.count);
    if (monitor->baseline) {
        const bool follows_values = trend_time_ns(trend, 0) != 0;
        for (int i = 0; i < TREND_GAP_PERIODS && follows_values; i++)
            open_slice(trend, 0);
        return;
    }
    open_slice(trend, monitor->wall_ns);
    VECTOR_EACH (row, &monitor->rows) {
        uint16_t *point = trend->points[trend->newest * trend->rows + (*row)->index];
        if ((*row)->subject->kind == SUBJECT_GPU)
            add_gpu(point, trend, monitor, *row);
        else
            add_port(point, monitor, *row);
    }
}

bool trend_value(const struct trend *trend, const struct row *row, enum series series, size_t age,
                 double *value)
{
    if (age >= trend->count || row->index >= trend->rows)
        return false;
    const uint16_t half = trend->points[slice_of(trend, age) * trend->rows + row->index][series];
    *value = unpack(half);
    return half != UNKNOWN;
}

int64_t trend_time_ns(const struct trend *trend, size_t age)
{
    return age < trend->count ? trend->wall_ns[slice_of(trend, age)] : 0;
}

void trend_copy(struct trend *copy, const struct trend *trend)
{
    const size_t count = trend->rows * trend->depth;
    *copy = *trend;
    if (trend->points)
        copy->points = memcpy(memory_new(count, sizeof(*copy->points)), trend->points,
                              count * sizeof(*copy->points));
}

void trend_free(struct trend *trend)
{
    free(trend->points);
    *trend = (struct trend){0};
}
