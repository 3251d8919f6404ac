// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/prober.h"

#include "base/clock.h"
#include "ping/flight.h"
#include "ping/gate.h"
#include "ping/outlet.h"

#include <errno.h>
#include <math.h>

/* A probe this old is probably lost, and no longer holds back the others. */
#define YOUTH_NS (8 * NS_PER_MS)
#define NUDGE_AGE_NS (300 * NS_PER_MS)
#define QUICK_REPLY_NS (2 * NS_PER_MS)
#define BACK_OFF_NS NS_PER_MS
#define IDLE_NS (100 * NS_PER_MS)

enum {
    WINDOW = 256,
    BURST = 128, /* probes between two looks at the replies */
    ATTEMPTS_MAX = 10,
    COLD = 0,
    WARM = 1
};

struct course {
    uint32_t index; /* of the plan's link */
    uint16_t in_flight;
    uint8_t attempt; /* 0 while cold */
    bool is_ready, is_over;
};

struct prober {
    struct ping_plan *plan;
    struct prober_control *control;
    struct outlet outlet;
    struct gate gate;
    struct flights flights[2];
    VECTOR(struct course) courses;
    VECTOR(uint32_t) ready; /* courses whose next probe is due */
    size_t started, finished;
    size_t in_flight, young, window;
    uint64_t run;
    int64_t wake_ns;
};

static struct ping_link *link_of(const struct prober *prober, const struct course *course)
{
    return &prober->plan->links.items[course->index];
}

static void finish(struct prober *prober, struct course *course, enum ping_status status)
{
    struct ping_link *link = link_of(prober, course);
    link->status = (uint8_t)status;
    link->mdev_ms = link->received ? sqrt(link->mdev_ms / link->received) : 0;
    course->is_over = true;
    gate_leave(&prober->gate, course->index);
    prober->finished++;
    atomic_fetch_add_explicit(&prober->control->finished, 1, memory_order_relaxed);
    if (status == PING_FAILED)
        prober->control->failed++;
}

static void give_up(struct prober *prober, struct course *course, int cause)
{
    link_of(prober, course)->cause = cause;
    finish(prober, course, PING_UNTESTED);
}

static void advance(struct prober *prober, struct course *course)
{
    const struct ping_link *link = link_of(prober, course);
    if (course->is_over || course->is_ready)
        return;
    if (link->sent < prober->plan->options->count) {
        course->is_ready = true;
        VECTOR_PUSH(&prober->ready, (uint32_t)(course - prober->courses.items));
    } else if (!course->in_flight) {
        finish(prober, course, link->received == link->sent ? PING_OK : PING_FAILED);
    }
}

static void start_again(struct prober *prober, struct course *course)
{
    struct ping_link *link = link_of(prober, course);
    link->sent = link->received = 0;
    link->mean_ms = link->mdev_ms = 0;
    link->cause = 0;
    course->in_flight = 0;
    if (++course->attempt > ATTEMPTS_MAX)
        give_up(prober, course, ENOBUFS);
}

/* Welford's method; mdev_ms holds the sum of squares until the end. */
static void add_round_trip(struct ping_link *link, int64_t round_trip_ns)
{
    const double ms = (double)round_trip_ns / (double)NS_PER_MS, step = ms - link->mean_ms;
    link->min_ms = link->received ? fmin(link->min_ms, ms) : ms;
    link->max_ms = link->received ? fmax(link->max_ms, ms) : ms;
    link->mean_ms += step / ++link->received;
    link->mdev_ms += step * (ms - link->mean_ms);
}

/* Returns its course, or NULL if that has ended or started again since. */
static struct course *land(struct prober *prober, const struct flights *flights, uint64_t number)
{
    struct flight *flight = flights_find(flights, number);
    struct course *course = &prober->courses.items[flight->link];
    flight->is_over = true;
    prober->in_flight--;
    prober->young -= number >= flights->young;
    if (course->is_over || course->attempt != flight->attempt)
        return NULL;
    course->in_flight--;
    return course;
}

static void take_reply(void *context, const struct icmp_reply *reply)
{
    struct prober *prober = context;
    const struct flights *flights = &prober->flights[reply->mark.serial & 1];
    const struct flight *flight = flights_find(flights, reply->mark.serial >> 1);
    if (reply->mark.run != prober->run || !flight)
        return;
    struct ping_link *link = link_of(prober, &prober->courses.items[flight->link]);
    if (!address_equals(&reply->from, hostfile_address(prober->plan->file, link->host, link->to)))
        return;
    const int64_t trip_ns = reply->arrived_ns - flight->sent_ns;
    struct course *course = land(prober, flights, reply->mark.serial >> 1);
    if (!course)
        return;
    if (!course->attempt && (prober->plan->options->count > 1 || trip_ns > QUICK_REPLY_NS ||
                             trip_ns > prober->plan->options->timeout_ns))
        start_again(prober, course);
    else if (trip_ns <= flights->wait_ns)
        add_round_trip(link, trip_ns > 0 ? trip_ns : 0);
    advance(prober, course);
}

static struct icmp_mark mark_of(const struct prober *prober, size_t kind, uint64_t number)
{
    return (struct icmp_mark){prober->run, number << 1 | kind};
}

/* Returns false if this host has no room for the probe yet. */
static bool send_probe(struct prober *prober, uint32_t place)
{
    struct course *course = &prober->courses.items[place];
    struct ping_link *link = link_of(prober, course);
    const size_t kind = course->attempt ? WARM : COLD;
    struct flights *flights = &prober->flights[kind];
    const struct sending sending =
        outlet_send(&prober->outlet, link, mark_of(prober, kind, flights_next_number(flights)));
    if (sending.verdict == SEND_LATER)
        return false;
    prober->ready.count--;
    course->is_ready = false;
    /* Before Linux 6.1 a full neighbour table shows as EINVAL. */
    if (sending.verdict == SEND_UNABLE ||
        (sending.cause == EINVAL && gate_is_overrun(&prober->gate, course->index))) {
        give_up(prober, course, ENOBUFS);
    } else if (sending.verdict == SEND_REFUSED) {
        link->sent++;
        link->cause = sending.cause;
        advance(prober, course);
    } else {
        flights_add(flights, (struct flight){
                                 .sent_ns = sending.sent_ns,
                                 .link = place,
                                 .drops = prober->outlet.sockets.items[sending.socket].drops,
                                 .socket = sending.socket,
                                 .attempt = course->attempt,
                                 .is_first = !link->sent++,
                             });
        course->in_flight++;
        prober->in_flight++;
        prober->young++;
    }
    return true;
}

static bool start_next(struct prober *prober, int64_t now_ns)
{
    if (prober->started == prober->courses.count)
        return false;
    struct course *course = &prober->courses.items[prober->started];
    const enum gate_verdict verdict =
        gate_enter(&prober->gate, course->index, now_ns, &prober->wake_ns);
    if (verdict == GATE_WAIT)
        return false;
    prober->started++;
    if (verdict == GATE_JAMMED)
        give_up(prober, course, ENOBUFS);
    advance(prober, course);
    return true;
}

static void send_burst(struct prober *prober, int64_t now_ns)
{
    const size_t *counted = prober->plan->options->in_flight ? &prober->in_flight : &prober->young;
    for (size_t step = 0; step < 2 * BURST; step++) {
        if (*counted >= prober->window || (!prober->ready.count && !start_next(prober, now_ns)))
            return;
        if (!prober->ready.count)
            continue;
        const uint32_t place = prober->ready.items[prober->ready.count - 1];
        step++;
        if (prober->courses.items[place].is_over) {
            prober->ready.count--;
        } else if (!send_probe(prober, place)) {
            prober->wake_ns = now_ns + BACK_OFF_NS;
            return;
        }
    }
    prober->wake_ns = now_ns;
}

/* A reply that this host's own buffer may have dropped is no loss. */
static void expire(struct prober *prober, struct flights *flights, int64_t drained_ns)
{
    const struct flight *flight = NULL;
    while ((flight = flights_find_aged(flights, &flights->oldest, flights->wait_ns, drained_ns,
                                       &prober->wake_ns))) {
        struct course *course = land(prober, flights, flights->oldest);
        if (course && outlet_count_drops(&prober->outlet, flight->socket) != flight->drops) {
            start_again(prober, course);
            prober->window -= prober->window / 16;
        }
        if (course)
            advance(prober, course);
    }
}

static void age(struct prober *prober, struct flights *flights, int64_t now_ns)
{
    const struct flight *flight = NULL;
    for (;
         (flight = flights_find_aged(flights, &flights->young, YOUTH_NS, now_ns, &prober->wake_ns));
         flights->young++) {
        prober->young--;
        advance(prober, &prober->courses.items[flight->link]);
    }
}

/* Many routers drop the packet that makes them send an ARP request. */
static void nudge(struct prober *prober, int64_t now_ns)
{
    struct flights *cold = &prober->flights[COLD];
    const struct flight *flight = NULL;
    for (size_t sent = 0;
         (flight = flights_find_aged(cold, &cold->nudged, NUDGE_AGE_NS, now_ns, &prober->wake_ns));
         cold->nudged++) {
        const struct course *course = &prober->courses.items[flight->link];
        if (!flight->is_first || course->attempt || course->is_over)
            continue;
        if (sent++ == BURST || outlet_send(&prober->outlet, link_of(prober, course),
                                           mark_of(prober, COLD, cold->nudged))
                                       .verdict == SEND_LATER) {
            prober->wake_ns = now_ns + BACK_OFF_NS;
            return;
        }
    }
}

void prober_run(struct prober *prober)
{
    while (prober->finished < prober->courses.count && !prober->control->stop) {
        /* Only what was due before this last look at the sockets may be called lost. */
        const int64_t now_ns = clock_now_ns();
        outlet_receive(&prober->outlet, 0, take_reply, prober);
        prober->wake_ns = now_ns + IDLE_NS;
        nudge(prober, now_ns);
        for (size_t kind = COLD; kind <= WARM; kind++) {
            expire(prober, &prober->flights[kind], now_ns);
            age(prober, &prober->flights[kind], now_ns);
        }
        send_burst(prober, now_ns);
        if (prober->young && prober->wake_ns > now_ns + YOUTH_NS)
            prober->wake_ns = now_ns + YOUTH_NS;
        if (prober->wake_ns > now_ns && prober->finished < prober->courses.count)
            outlet_receive(&prober->outlet, prober->wake_ns - clock_now_ns(), take_reply, prober);
    }
    for (size_t i = 0; i < prober->started; i++)
        if (!prober->courses.items[i].is_over)
            gate_leave(&prober->gate, prober->courses.items[i].index);
    gate_close(&prober->gate);
    prober->gate.neighbours = NULL;
}

struct prober *prober_new(struct ping_plan *plan, size_t share, size_t share_count,
                          struct prober_control *control, struct error *error)
{
    struct prober *prober = memory_new(1, sizeof(*prober));
    *prober = (struct prober){
        .plan = plan,
        .control = control,
        .outlet.plan = plan,
        .flights =
            {[COLD].wait_ns = plan->first_wait_ns, [WARM].wait_ns = plan->options->timeout_ns},
        .window = plan->options->in_flight ? plan->options->in_flight : WINDOW / share_count,
        .run = (uint64_t)clock_wall_ns() + share,
    };
    for (size_t i = 0; i < plan->links.count; i++)
        if (plan->links.items[i].from % share_count == share &&
            plan->links.items[i].status == PING_UNTESTED)
            VECTOR_PUSH(&prober->courses, (struct course){.index = (uint32_t)i});
    if (gate_open(&prober->gate, plan, error))
        return prober;
    prober_free(prober);
    return NULL;
}

void prober_free(struct prober *prober)
{
    if (!prober)
        return;
    gate_close(&prober->gate);
    outlet_close(&prober->outlet);
    VECTOR_FREE(&prober->flights[COLD]);
    VECTOR_FREE(&prober->flights[WARM]);
    VECTOR_FREE(&prober->courses);
    VECTOR_FREE(&prober->ready);
    free(prober);
}
