// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/alarm.h"

#include "base/clock.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* As in a SPEC, a device or netdev stands for its ports; a host or node does too. */
static bool is_selected(const struct rule *rule, const struct row *row)
{
    static const enum fact facts[] = {FACT_DEVICE, FACT_NETDEV, FACT_HOST, FACT_NODE};
    const char *name = row->subject->name, *after_host = strchr(name, '/');
    bool matches = !*rule->pattern || !fnmatch(rule->pattern, name, 0) ||
                   (after_host && !fnmatch(rule->pattern, after_host + 1, 0));
    for (size_t i = 0; i < LENGTH(facts) && !matches; i++)
        matches = row->subject->facts[facts[i]] &&
                  !fnmatch(rule->pattern, row->subject->facts[facts[i]], 0);
    return matches && metric_suits(rule->metric, row->subject->kind);
}

/* False if the value is unknown. */
static bool judge(const struct rule *rule, struct alarm_event *event)
{
    enum rule_outcome outcome = RULE_EQUAL;
    if ((event->word = row_text(event->row, rule->metric)))
        outcome = strcasecmp(event->word, rule->word) == 0 ? RULE_EQUAL : RULE_ABOVE;
    else if (!row_latest(event->row, rule->metric, &event->value))
        return false;
    else if (event->value != rule->threshold)
        outcome = event->value < rule->threshold ? RULE_BELOW : RULE_ABOVE;
    event->firing = rule->outcomes & outcome;
    return true;
}

/* A rate speaks for its whole interval; a level or a state only for its instant. */
static double seconds_proven(const struct rule *rule, const struct row *row)
{
    const struct metric *metric = &metrics[rule->metric];
    const bool is_rate = metric->kind == KIND_COUNTER || metric->group == GROUP_TRAFFIC ||
                         metric->group == GROUP_BURST;
    return is_rate ? row->cells[rule->metric]->seconds : 0;
}

/* Six samples of 5 s are 30 s, even if they came a little early. */
static bool has_held(const struct rule *rule, const struct alarm_state *state, double step_seconds)
{
    const double duration = clock_seconds(rule->duration_ns);
    return state->held_seconds + fmin(step_seconds, duration) / 10 >= duration;
}

static void update_row(struct alarm *alarm, const struct monitor *monitor, const struct row *row,
                       struct alarm_events *events)
{
    const struct rule *rule = &alarm->rule;
    struct alarm_state *state = &alarm->states.items[row->index];
    struct alarm_event event = {.alarm = alarm, .row = row};
    if (row_is_retired(row)) { /* nothing else would ever resolve it */
        event.word = "replaced";
        if (state->firing)
            VECTOR_PUSH(events, event);
        state->firing = state->holds = false;
        return;
    }
    if (!(state->selected || state->firing) || row->period != monitor->period ||
        !judge(rule, &event))
        return;
    /* A host or node that is silent gives no times of its own. */
    const double step_seconds =
        row->seconds > 0 ? row->seconds : fmax(0, clock_seconds(monitor->wall_ns - alarm->wall_ns));
    if (state->holds)
        state->held_seconds += step_seconds;
    /* Some metrics are read less often than their row: an old value only lets the time run on. */
    if (!event.word && row->cells[rule->metric]->period != monitor->period)
        return;
    if (!state->holds)
        state->held_seconds = seconds_proven(rule, row);
    state->holds = event.firing;
    alarm->has_judged = true;
    if (event.firing == state->firing || (event.firing && !has_held(rule, state, step_seconds)))
        return;
    state->firing = event.firing;
    VECTOR_PUSH(events, event);
}

void alarm_update(struct alarm *alarm, const struct monitor *monitor, struct alarm_events *events)
{
    while (alarm->states.count < monitor->rows.count)
        VECTOR_PUSH(&alarm->states, (struct alarm_state){0});
    VECTOR_EACH (entry, &monitor->rows) {
        struct alarm_state *state = &alarm->states.items[(*entry)->index];
        if (state->subject != (*entry)->subject)
            state->selected = is_selected(&alarm->rule, *entry);
        state->subject = (*entry)->subject;
        if (monitor->baseline) /* nothing is known of the gap before it */
            state->holds = false;
        update_row(alarm, monitor, *entry, events);
    }
    alarm->wall_ns = monitor->wall_ns;
}

void alarm_reset(struct alarm *alarm)
{
    alarm->states.count = 0;
}

void alarm_free(struct alarm *alarm)
{
    VECTOR_FREE(&alarm->states);
}
