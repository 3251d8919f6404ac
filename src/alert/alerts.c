// SPDX-License-Identifier: GPL-2.0-or-later
#include "alert/alerts.h"

#include "alert/hooks.h"
#include "base/courier.h"
#include "base/message.h"
#include "model/alarm.h"
#include "output/field.h"

#include <string.h>
#include <syslog.h>

struct entry {
    struct alarm alarm;
    bool must_apply;
};

struct alerts {
    struct output output;
    const struct style *style;
    struct alert_delivery delivery;
    char *command;
    struct hooks *hooks;
    struct courier *syslog;
    VECTOR(struct entry) entries;
    struct alarm_events events;
    int64_t latest_wall_ns, told_until_ns; /* a replay that goes back doesn't tell them again */
};

static struct alerts *alerts_of(struct output *output)
{
    return CONTAINER_OF(output, struct alerts, output);
}

static const char *event_name(const struct alarm_event *event)
{
    return event->firing ? "firing" : "resolved";
}

static char *describe(const struct alerts *alerts, const struct alarm_event *event,
                      const char *time)
{
    const struct rule *rule = &event->alarm->rule;
    char heading[HEADING_SIZE], number[NUMBER_TEXT_SIZE];
    display_value(number, rule->metric, alerts->style->units, event->value);
    return memory_format("alert %s on %s at %s: %s (%s is %s)", event_name(event),
                         event->row->subject->name, time, rule->text,
                         display_heading(heading, rule->metric, alerts->style->units),
                         event->word ? event->word : number);
}

static void call_hook(struct alerts *alerts, const struct monitor *monitor,
                      const struct alarm_event *event, const char *time, const char *text)
{
    const struct rule *rule = &event->alarm->rule;
    char value[NUMBER_TEXT_SIZE], threshold[NUMBER_TEXT_SIZE];
    const char *const facts[][2] = {
        {"EVENT", event_name(event)},
        {"TIME", time},
        {"HOST", monitor_host_of(monitor, event->row)},
        {"PORT", field_port(event->row)},
        {"RULE", rule->text},
        {"METRIC", metrics[rule->metric].name},
        {"VALUE", event->word ? event->word : field_number(value, event->value)},
        {"THRESHOLD", *rule->word ? rule->word : field_number(threshold, rule->threshold)},
        {"MESSAGE", text},
    };
    struct strings environment = {0};
    for (size_t i = 0; i < LENGTH(facts); i++)
        VECTOR_PUSH(&environment, memory_format("IBTOP_%s=%s", facts[i][0], facts[i][1]));
    const struct entry *entry = CONTAINER_OF(event->alarm, struct entry, alarm);
    const size_t rule_index = (size_t)(entry - alerts->entries.items);
    hooks_add(alerts->hooks, (uint64_t)rule_index * MONITOR_ROW_MAX + event->row->index,
              &environment);
}

static bool write_to_syslog(const void *address, int priority, const char *text,
                            struct error *error)
{
    (void)address, (void)error;
    syslog(priority, "%s", text);
    return true;
}

/* What a hung daemon can't take goes to stderr. */
static bool send_to_syslog(const struct alerts *alerts, bool is_firing, const char *text)
{
    return alerts->syslog && !courier_hangs(alerts->syslog) &&
           courier_send(alerts->syslog, is_firing ? LOG_WARNING : LOG_NOTICE, text);
}

static void deliver(struct alerts *alerts, struct session *session, const struct alarm_event *event)
{
    char time[TIME_TEXT_SIZE];
    clock_format(time, session->monitor.wall_ns, TIME_ISO, false);
    char *text = describe(alerts, event, time);
    if (!send_to_syslog(alerts, event->firing, text))
        message(event->firing ? MESSAGE_WARNING : MESSAGE_NOTE, "%s", text);
    if (alerts->hooks)
        call_hook(alerts, &session->monitor, event, time, text);
    if (event->firing)
        session->status = EXIT_ALERT;
    free(text);
}

static void tell_of_idle_rules(struct alerts *alerts)
{
    VECTOR_EACH (entry, &alerts->entries) {
        if (entry->must_apply && !entry->alarm.has_judged)
            message(MESSAGE_WARNING,
                    "the alert '%s' can't fire: nothing that it watches has had a value for %s",
                    entry->alarm.rule.text, metrics[entry->alarm.rule.metric].name);
        entry->must_apply = false;
    }
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    struct alerts *alerts = alerts_of(output);
    const struct hook_setup setup = {alerts->command, alerts->delivery.timeout_ns,
                                     alerts->delivery.silences_command};
    if (alerts->command)
        alerts->hooks = hooks_new(session->loop, &setup);
    if (!alerts->delivery.to_syslog)
        return true;
    openlog("ibtop", LOG_PID, LOG_DAEMON);
    alerts->syslog = courier_start(&(struct courier_plan){.deliver = write_to_syslog}, error);
    return alerts->syslog != NULL;
}

static bool follow_jump(struct output *output, struct session *session, const struct sample *sample,
                        struct error *error)
{
    (void)session, (void)error;
    struct alerts *alerts = alerts_of(output);
    if (!sample->rewound)
        return true;
    alerts->told_until_ns = alerts->latest_wall_ns;
    VECTOR_EACH (entry, &alerts->entries)
        alarm_reset(&entry->alarm);
    return true;
}

static bool judge_period(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    const int64_t patience_ns = 120 * NS_PER_S;
    struct alerts *alerts = alerts_of(output);
    const struct monitor *monitor = &session->monitor;
    alerts->events.count = 0;
    VECTOR_EACH (entry, &alerts->entries)
        alarm_update(&entry->alarm, monitor, &alerts->events);
    VECTOR_EACH (event, &alerts->events)
        if (monitor->wall_ns > alerts->told_until_ns)
            deliver(alerts, session, event);
    if (monitor->wall_ns > alerts->latest_wall_ns)
        alerts->latest_wall_ns = monitor->wall_ns;
    if (!session->feed->is_replay && session->periods > 1 &&
        monitor->wall_ns - monitor->start_wall_ns > patience_ns)
        tell_of_idle_rules(alerts);
    return true;
}

static bool finish(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    struct alerts *alerts = alerts_of(output);
    if (session->periods)
        tell_of_idle_rules(alerts);
    if (alerts->hooks)
        hooks_drain(alerts->hooks, &session->interrupted);
    if (alerts->syslog && !courier_drain(alerts->syslog))
        message(MESSAGE_WARNING,
                "syslog doesn't answer, so it lacks the last alerts; check its daemon");
    return true;
}

static void close_alerts(struct output *output)
{
    struct alerts *alerts = alerts_of(output);
    hooks_free(alerts->hooks);
    courier_stop(alerts->syslog);
    VECTOR_EACH (entry, &alerts->entries)
        alarm_free(&entry->alarm);
    VECTOR_FREE(&alerts->entries);
    VECTOR_FREE(&alerts->events);
    free(alerts->command);
    free(alerts);
}

struct output *alerts_new(const struct alert_delivery *delivery, const struct style *style)
{
    static const struct output_ops ops = {.start = start,
                                          .sample = follow_jump,
                                          .period = judge_period,
                                          .finish = finish,
                                          .close = close_alerts};
    struct alerts *alerts = memory_new(1, sizeof(*alerts));
    *alerts = (struct alerts){.output.ops = &ops, .style = style, .delivery = *delivery};
    alerts->command = delivery->command ? memory_copy_text(delivery->command) : NULL;
    alerts->delivery.command = alerts->command;
    alerts->output.is_brief = !delivery->command;
    return &alerts->output;
}

bool alerts_add_rule(struct output *output, const struct rule *rule, bool must_apply,
                     struct error *error)
{
    struct alerts *alerts = alerts_of(output);
    VECTOR_EACH (entry, &alerts->entries)
        if (strcmp(entry->alarm.rule.text, rule->text) == 0)
            return true;
    if (alerts->entries.count == ALERT_RULES_MAX)
        return error_usage(
            error, "there are more than %d rules; let a pattern after 'on' cover many ports",
            ALERT_RULES_MAX);
    VECTOR_PUSH(&alerts->entries, (struct entry){.alarm.rule = *rule, .must_apply = must_apply});
    output->slow_groups |= GROUP_BIT(metrics[rule->metric].group);
    return true;
}
