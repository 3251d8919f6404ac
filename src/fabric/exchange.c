// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/exchange.h"

#include "fabric/smp.h"

struct run {
    struct exchange *exchange;
    enum mad_kind kind;
    void *context;
    int timeout_ms;
    size_t oldest;      /* flights before it are over */
    size_t oldest_held; /* flights before it no longer count against the overall limit */
    size_t held;        /* those that do */
    struct destination local;
    bool has_heartbeat; /* one is out, or has failed */
    uint32_t empty_waits;
    bool stopping, is_abandoned;
};

static void give_turn(struct exchange *exchange, struct destination *to)
{
    if (to->has_turn || !to->first)
        return;
    to->has_turn = true;
    to->next_turn = NULL;
    *(exchange->first_turn ? &exchange->last_turn->next_turn : &exchange->first_turn) = to;
    exchange->last_turn = to;
}

void exchange_ask(struct exchange *exchange, struct destination *to,
                  const struct question_kind *kind, void *about)
{
    VECTOR_PUSH(&exchange->questions, (struct question){.kind = kind, .about = about, .to = to});
    const uint32_t number = (uint32_t)exchange->questions.count;
    *(to->first ? &exchange->questions.items[to->last - 1].next : &to->first) = number;
    to->last = number;
    give_turn(exchange, to);
}

static void conclude(const struct run *run, uint32_t number, const struct answer *answer)
{
    const struct question question = run->exchange->questions.items[number - 1];
    if (!run->stopping)
        question.kind->take(run->context, question.about, answer);
}

/* `answer` is NULL for a flight that failed. */
static void land(struct run *run, size_t index, const struct answer *answer)
{
    struct exchange *exchange = run->exchange;
    const uint32_t number = exchange->flights.items[index].question;
    struct question *question = &exchange->questions.items[number - 1];
    struct destination *to = question->to;
    exchange->flights.items[index].is_open = false;
    run->held -= index >= run->oldest_held;
    to->in_flight--;
    to->answers += answer != NULL;
    if (!answer && question->tries < EXCHANGE_TRIES) {
        question->next = to->first;
        to->last = to->first ? to->last : number;
        to->first = number;
    } else {
        if (to->answers == question->answers_before)
            to->dead_in_run = exchange->runs;
        conclude(run, number, answer);
    }
    give_turn(exchange, to);
}

static void launch(struct run *run, uint32_t number)
{
    struct exchange *exchange = run->exchange;
    struct question *question = &exchange->questions.items[number - 1];
    const size_t index = exchange->flights.count;
    struct pma_mad request;
    const uint32_t lid =
        question->kind->build(question->about, exchange->first_id + (uint32_t)index, &request);
    if (!question->tries++)
        question->answers_before = question->to->answers;
    question->to->in_flight++;
    run->held++;
    VECTOR_PUSH(&exchange->flights,
                (struct flight){exchange->wire->now_ns(exchange->wire), number, true});
    if (!lid || !exchange->wire->send(exchange->wire, run->kind, &request, lid, run->timeout_ms))
        land(run, index, NULL);
}

static void fill(struct run *run)
{
    struct exchange *exchange = run->exchange;
    const struct exchange_limits limits = exchange->limits[run->kind];
    while (exchange->first_turn && run->held < limits.overall) {
        struct destination *to = exchange->first_turn;
        exchange->first_turn = to->next_turn;
        to->has_turn = false;
        if (to->in_flight >= limits.each)
            continue; /* the next landing gives it its turn */
        const uint32_t number = to->first;
        to->first = exchange->questions.items[number - 1].next;
        if (to->dead_in_run == exchange->runs || run->stopping || run->is_abandoned)
            conclude(run, number, NULL);
        else
            launch(run, number);
        give_turn(exchange, to);
    }
}

static bool is_late(const struct flight *flight, int64_t now_ns)
{
    return now_ns - flight->sent_ns >= EXCHANGE_LOST_MS * NS_PER_MS;
}

/* Stops counting the late flights that the one at `end` has overtaken. */
static void release_lost(struct run *run, size_t end, int64_t now_ns)
{
    const struct flight *flights = run->exchange->flights.items;
    for (; run->oldest_held < end; run->oldest_held++) {
        if (flights[run->oldest_held].is_open && !is_late(&flights[run->oldest_held], now_ns))
            return;
        run->held -= flights[run->oldest_held].is_open;
    }
}

static uint32_t build_heartbeat(const void *about, uint32_t id, struct pma_mad *request)
{
    const struct run *run = about;
    if (run->kind == MAD_SUBNET)
        smp_build_request(request, SMP_NODE_INFO, 0, NULL, id);
    else
        pma_build_request(request, PMA_CLASS_PORT_INFO, 0, id);
    return run->exchange->local_lid;
}

static void take_heartbeat(void *context, void *about, const struct answer *answer)
{
    (void)context;
    ((struct run *)about)->has_heartbeat = !answer;
}

/* Silence alone frees no place, since the local port may be the one that is behind: ask it. */
static void send_heartbeat(struct run *run, int64_t now_ns)
{
    static const struct question_kind heartbeat = {build_heartbeat, take_heartbeat};
    struct exchange *exchange = run->exchange;
    const struct flight *latest = &exchange->flights.items[exchange->flights.count - 1];
    if (run->has_heartbeat || !exchange->first_turn ||
        (latest->is_open && !is_late(latest, now_ns)))
        return;
    run->has_heartbeat = true;
    VECTOR_PUSH(&exchange->questions, (struct question){.kind = &heartbeat,
                                                        .about = run,
                                                        .to = &run->local,
                                                        .tries = EXCHANGE_TRIES - 1});
    launch(run, (uint32_t)exchange->questions.count);
}

static void abandon(struct run *run)
{
    run->is_abandoned = true;
    for (size_t i = run->oldest; i < run->exchange->flights.count; i++)
        if (run->exchange->flights.items[i].is_open)
            land(run, i, NULL);
}

static bool came_back(enum channel_result result)
{
    return result == CHANNEL_REPLY || result == CHANNEL_EXPIRED;
}

static enum channel_result take_reply(struct run *run, int wait_ms)
{
    struct exchange *exchange = run->exchange;
    struct wire *wire = exchange->wire;
    struct answer answer;
    const enum channel_result result = wire->receive(wire, run->kind, &answer.mad, wait_ms);
    if (!came_back(result))
        return result;
    const int64_t now_ns = answer.after_ns = wire->now_ns(wire);
    const uint32_t index = pma_id(&answer.mad) - exchange->first_id;
    if (index >= exchange->flights.count || !exchange->flights.items[index].is_open)
        return result;
    answer.before_ns = exchange->flights.items[index].sent_ns;
    exchange->has_waited |=
        result == CHANNEL_EXPIRED && is_late(&exchange->flights.items[index], now_ns);
    land(run, index, result == CHANNEL_REPLY ? &answer : NULL);
    release_lost(run, index, now_ns);
    return result;
}

/* The kernel gives every request back, answered or timed out; one that it keeps is a fault. */
static void receive(struct run *run)
{
    enum {
        WAIT_MS = 2,
        KEPT_S = 3
    };
    struct wire *wire = run->exchange->wire;
    const enum channel_result result = take_reply(run, WAIT_MS);
    if (came_back(result)) {
        /* Those that are waiting go first: they need no poll, and their times stay exact. */
        while (run->held && came_back(take_reply(run, 0)))
            continue;
        run->empty_waits = 0;
        return;
    }
    run->stopping = wire->is_stopping(wire);
    if (result == CHANNEL_BROKEN || run->stopping || ++run->empty_waits > KEPT_S * 1000 / WAIT_MS)
        abandon(run);
    else
        send_heartbeat(run, wire->now_ns(wire));
}

static bool has_open_flight(struct run *run)
{
    const struct exchange *exchange = run->exchange;
    while (run->oldest < exchange->flights.count && !exchange->flights.items[run->oldest].is_open)
        run->oldest++;
    return run->oldest < exchange->flights.count;
}

void exchange_run(struct exchange *exchange, enum mad_kind kind, void *context)
{
    const bool is_brief = exchange->has_waited && kind == MAD_SUBNET;
    struct run run = {.exchange = exchange,
                      .kind = kind,
                      .context = context,
                      .timeout_ms = is_brief ? EXCHANGE_BRIEF_MS : EXCHANGE_TRY_MS,
                      .stopping = exchange->wire->is_stopping(exchange->wire)};
    exchange->runs++;
    for (fill(&run); has_open_flight(&run); fill(&run))
        receive(&run);
    exchange->first_id += (uint32_t)exchange->flights.count;
    exchange->questions.count = exchange->flights.count = 0;
}

void exchange_free(struct exchange *exchange)
{
    VECTOR_FREE(&exchange->questions);
    VECTOR_FREE(&exchange->flights);
}
