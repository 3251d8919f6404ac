// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/setup_alerts.h"

#include "alert/alerts.h"
#include "config/config.h"

#include <string.h>

struct alert_settings {
    struct strings rules;
    struct alert_delivery delivery;
};

static bool parse_timeout(const struct option_spec *spec, const char *value, void *field,
                          struct error *error)
{
    return option_duration(spec, value, field, error) &&
           (*(int64_t *)field > 0 || error_usage(error, "give a time above 0, such as 30s"));
}

#define FIELD(name) offsetof(struct alert_settings, name)
static const struct option_spec table[] = {
    {"alert", 0, "RULE", option_texts, FIELD(rules),
     "report when this holds, and exit 3: 'ifutil > 80 for 30s', 'state != up on mlx5_*'"},
    {"on-alert", 0, "COMMAND", option_text, FIELD(delivery.command),
     "run this for each alert, with the facts in IBTOP_* variables"},
    {"alert-timeout", 0, "TIME", parse_timeout, FIELD(delivery.timeout_ns),
     "kill that command after this (30s)"},
    {"syslog", 0, NULL, option_flag, FIELD(delivery.to_syslog),
     "send alerts to syslog, not stderr"},
};
const struct option_group alert_options = OPTION_GROUP("Alerts", table, struct alert_settings);

bool setup_check_rules(struct setup *setup, struct error *error)
{
    const struct alert_settings *settings = invocation_settings(setup->invocation, &alert_options);
    struct rule rule;
    VECTOR_EACH (text, &settings->rules)
        if (!rule_parse(&rule, *text, error))
            return error_prefix(error, "--alert");
    return true;
}

static bool read_delivery(const struct config *config, struct alert_delivery *delivery,
                          struct error *error)
{
    static const struct option_spec answers = {.value = "no|yes|off|on|false|true|0|1"};
    const struct config_entry *entry = config_find(config, &alerts_section, "on_alert");
    int answer = 0;
    *delivery = (struct alert_delivery){.command = entry ? entry->value : NULL,
                                        .timeout_ns = 30 * NS_PER_S};
    if ((entry = config_find(config, &alerts_section, "alert_timeout")) &&
        !parse_timeout(NULL, entry->value, &delivery->timeout_ns, error))
        return config_blame(config, entry, error);
    if ((entry = config_find(config, &alerts_section, "syslog")) &&
        !option_choice(&answers, entry->value, &answer, error))
        return config_blame(config, entry, error);
    delivery->to_syslog = answer % 2;
    return true;
}

/* The command line wins. What is past or simulated wakes nobody, unless that is asked for there. */
static void merge_delivery(const struct setup *setup, const struct alert_delivery *given,
                           struct alert_delivery *delivery)
{
    const bool is_real = !setup->session.feed->is_replay && !setup->is_demo;
    if (given->command || !is_real)
        delivery->command = given->command;
    if (given->timeout_ns)
        delivery->timeout_ns = given->timeout_ns;
    delivery->to_syslog = given->to_syslog || (delivery->to_syslog && is_real);
    delivery->silences_command = setup->wants_screen;
}

static bool add_rule(const struct setup *setup, struct output *alerts, const char *text,
                     bool is_typed, struct error *error)
{
    struct rule rule;
    if (!rule_parse(&rule, text, error))
        return false;
    if (is_typed && metrics[rule.metric].group == GROUP_BURST &&
        !setup->session.schedule.burst_ns && !setup->session.feed->is_replay)
        return error_usage(error, "%s needs --burst MS", metrics[rule.metric].name);
    return alerts_add_rule(alerts, &rule, is_typed, error);
}

static bool add_alerts(struct setup *setup, const struct config *config, struct error *error)
{
    const struct alert_settings *settings = invocation_settings(setup->invocation, &alert_options);
    struct alert_delivery delivery;
    if (!read_delivery(config, &delivery, error))
        return false;
    if (!settings->rules.count && !config_find(config, &alerts_section, "alert"))
        return (!settings->delivery.command && !settings->delivery.to_syslog) ||
               error_usage(error, "--on-alert and --syslog need a rule; add --alert RULE");
    merge_delivery(setup, &settings->delivery, &delivery);
    struct output *alerts = alerts_new(&delivery, &setup->style);
    session_add_output(&setup->session, alerts);
    VECTOR_EACH (text, &settings->rules)
        if (!add_rule(setup, alerts, *text, true, error))
            return error_prefix(error, "--alert");
    VECTOR_EACH (entry, config)
        if (entry->section == &alerts_section && strcmp(entry->key, "alert") == 0 &&
            !add_rule(setup, alerts, entry->value, false, error))
            return config_blame(config, entry, error);
    return true;
}

bool setup_alerts(struct setup *setup, struct error *error)
{
    struct config config;
    const bool done = config_load(&config, setup->invocation->config_path, error) &&
                      add_alerts(setup, &config, error);
    config_free(&config);
    return done;
}
