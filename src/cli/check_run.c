// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/check_run.h"

#include "base/text.h"
#include "bench/bench.h"
#include "ping/ping.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define STEP_CHOICES BENCH_TEST_CHOICES "|ping|all"
#define STEP_BIT(step) (1U << (step))

/* The others are those of enum bench_test. */
enum {
    STEP_PING = BENCH_TEST_COUNT,
    STEP_ALL
};

struct run_settings {
    unsigned steps;
    const char *hostfile;
    bool force;
};

struct step_context {
    const struct check_run_setting *setting;
    const struct run_settings *settings;
    struct report *report;
    char check[24];
    bool is_named; /* and not just one of "all" */
    bool is_interrupted;
};

static bool parse_steps(const struct option_spec *spec, const char *value, void *field,
                        struct error *error)
{
    (void)spec;
    char *copy = memory_copy_text(value), *rest = copy;
    bool good = true;
    while (good && rest) {
        int step = 0;
        good = option_choice(&(struct option_spec){.value = STEP_CHOICES},
                             text_trim(strsep(&rest, ",")), &step, error);
        *(unsigned *)field |= STEP_BIT(step);
    }
    free(copy);
    return good;
}

#define FIELD(name) offsetof(struct run_settings, name)
static const struct option_spec table[] = {
    {"run", 0, "LIST", parse_steps, FIELD(steps),
     "then, if no check fails, test under load: ping,write,p2p,allreduce (all), or send, read, "
     "latency, tcp"},
    {"hostfile", 0, "FILE", option_text, FIELD(hostfile), "the addresses for ping (nodes_ip.txt)"},
    {"force", 0, NULL, option_flag, FIELD(force), "load ports that are already busy"},
};
const struct option_group check_run_options = OPTION_GROUP("Load", table, struct run_settings);

bool check_run_is_requested(const struct invocation *invocation)
{
    return ((struct run_settings *)invocation_settings(invocation, &check_run_options))->steps != 0;
}

bool check_run_check_options(const struct invocation *invocation, struct error *error)
{
    const struct run_settings *settings = invocation_settings(invocation, &check_run_options);
    return settings->steps || (!settings->hostfile && !settings->force) ||
           error_usage(error, "--hostfile and --force go with --run");
}

/* The report names the host before each subject, so "gpu3 rail 1" becomes "rail 1". */
static const char *without_host(const char *subject, const char *host)
{
    const size_t length = strlen(host);
    return length && text_starts_with(subject, host) && subject[length] &&
                   strchr(" /", subject[length])
               ? subject + length + 1
               : subject;
}

/* On one host every result is that host's, whatever ping and bench call it. */
static void add(const struct step_context *step, const char *host, struct result result)
{
    result.check = step->check;
    if (step->setting->cluster)
        result.subject = without_host(result.subject, host);
    report_add(step->report, step->setting->cluster ? host : step->setting->host, &result);
}

static bool skip(const struct step_context *step, const char *found, const char *fix)
{
    add(step, "", (struct result){RESULT_SKIP, NULL, "load", found, NULL, fix});
    return true;
}

static void add_ping_outcome(const struct step_context *step, const struct ping_outcome *outcome)
{
    const uint32_t *total = outcome->tally->total.of;
    char found[160];
    VECTOR_EACH (cause, &outcome->causes)
        add(step, cause->host ? cause->host : "",
            (struct result){RESULT_FAIL, NULL,
                            cause->kind == CAUSE_HOST && step->setting->cluster ? "host"
                                                                                : cause->subject,
                            cause->found, "no loss", cause->advice});
    VECTOR_EACH (sender, &outcome->tally->senders)
        if (sender->problem && !outcome->interrupted)
            report_add_problem(
                step->report, sender->name,
                (struct result){RESULT_FAIL, step->check, "host", .expected = "no loss"},
                sender->problem);
    if (total[PING_UNTESTED])
        skip(step, text_format(found, sizeof(found), "%u links untested", total[PING_UNTESTED]),
             "ibtop ping");
    if (!ping_tally_has_peer(outcome->tally))
        skip(step, "no other host was probed", "give --hostfile a row for each host");
    else if (total[PING_OK])
        add(step, "",
            (struct result){RESULT_PASS, NULL, "links",
                            text_format(found, sizeof(found), "%u without loss", total[PING_OK]),
                            "no loss", NULL});
}

static bool run_ping(struct step_context *step, struct error *error)
{
    const struct ping_job job = {.hostfile_path = step->settings->hostfile,
                                 .log_folder = step->setting->log->path,
                                 .root = &step->setting->invocation->root,
                                 .cluster = step->setting->cluster,
                                 .view = &(const struct ping_view){0}};
    struct ping_outcome outcome = {0};
    if (!step->is_named && !job.hostfile_path && access(PING_DEFAULT_HOSTFILE, F_OK) < 0)
        return skip(step, "there is no " PING_DEFAULT_HOSTFILE, "give --hostfile FILE");
    bool good = ping_run(&job, &outcome, error);
    if (good)
        add_ping_outcome(step, &outcome);
    good = good && (!outcome.interrupted || error_set(error, "interrupted"));
    step->is_interrupted = outcome.interrupted;
    ping_outcome_free(&outcome);
    return good;
}

static void add_pass(const struct step_context *step, const struct measurement *each)
{
    char value[NUMBER_TEXT_SIZE], limit[NUMBER_TEXT_SIZE], expected[64];
    char *subject = memory_format("%s to %s (%s)", each->from, each->to, each->path);
    text_format(expected, sizeof(expected), "at %s %s",
                each->unit == FIGURE_TIME ? "most" : "least",
                figure_format(limit, each->limit, each->unit));
    add(step, each->host,
        (struct result){RESULT_PASS, NULL, subject, figure_format(value, each->value, each->unit),
                        expected, NULL});
    free(subject);
}

/* One line for them all: a cluster has thousands, and no two are the same. */
static void add_unjudged(const struct step_context *step, const struct bench_outcome *outcome)
{
    const struct measurement *least = NULL, *most = NULL;
    char found[160], low[NUMBER_TEXT_SIZE], high[NUMBER_TEXT_SIZE];
    size_t count = 0;
    VECTOR_EACH (each, &outcome->measurements) {
        if (each->verdict != VERDICT_UNJUDGED)
            continue;
        if (isnan(each->value)) {
            add(step, each->host,
                (struct result){RESULT_SKIP, NULL, each->path, "the tool doesn't measure it here",
                                NULL, NULL});
            continue;
        }
        count++;
        least = least && least->value <= each->value ? least : each;
        most = most && most->value >= each->value ? most : each;
    }
    if (least && most)
        skip(step,
             text_format(found, sizeof(found), "%zu figure%s without a limit, from %s to %s", count,
                         count == 1 ? "" : "s", figure_format(low, least->value, least->unit),
                         figure_format(high, most->value, most->unit)),
             "set limits under [bench] in the INI file; 'ibtop bench' shows each figure");
}

static bool run_bench(struct step_context *step, enum bench_test test, struct error *error)
{
    static const enum result_status statuses[] = {RESULT_SKIP, RESULT_WARN, RESULT_FAIL};
    struct bench_job job = {.test = test,
                            .root = &step->setting->invocation->root,
                            .cluster = step->setting->cluster,
                            .log = step->setting->log,
                            .force = step->settings->force};
    struct bench_outcome outcome = {0};
    if (!bench_job_complete(&job, step->setting->config, error))
        return false;
    if (!step->is_named && test == BENCH_ALLREDUCE && !job.command)
        return skip(step, "there is no command for it", "set allreduce_command under [bench]");
    if (!step->is_named && test == BENCH_P2P &&
        !config_find(step->setting->config, &bench_section, "p2p_command"))
        return skip(step, "there is no command for it", "set p2p_command under [bench]");
    const bool good = bench_run(&job, &outcome, error);
    VECTOR_EACH (each, &outcome.measurements)
        if (each->verdict == VERDICT_PASS)
            add_pass(step, each);
    add_unjudged(step, &outcome);
    VECTOR_EACH (fault, &outcome.faults)
        add(step, fault->host,
            (struct result){statuses[fault->gravity], NULL, fault->subject, fault->found, NULL,
                            fault->advice});
    step->is_interrupted = outcome.interrupted;
    bench_outcome_free(&outcome);
    return good;
}

static void run_step(struct step_context *step, unsigned id)
{
    struct error error;
    if (id == STEP_PING ? run_ping(step, &error) : run_bench(step, id, &error))
        return;
    step->report->is_incomplete = true;
    report_add_problem(step->report, step->setting->cluster ? "" : step->setting->host,
                       (struct result){RESULT_SKIP, step->check, .subject = "load"}, error.text);
}

void check_run(const struct check_run_setting *setting, struct report *report)
{
    const unsigned of_all = STEP_BIT(STEP_PING) | STEP_BIT(BENCH_WRITE) | STEP_BIT(BENCH_P2P) |
                            STEP_BIT(BENCH_ALLREDUCE);
    const struct run_settings *settings =
        invocation_settings(setting->invocation, &check_run_options);
    const unsigned steps = settings->steps | (settings->steps & STEP_BIT(STEP_ALL) ? of_all : 0);
    const bool has_failed = report->totals[RESULT_FAIL] > 0;
    bool is_interrupted = false;
    for (unsigned i = 0; i <= STEP_PING; i++) {
        const unsigned id = i ? i - 1 : STEP_PING; /* the lightest comes first */
        const char *name = id == STEP_PING ? "ping" : bench_test_names[id];
        struct step_context step = {setting, settings, report, "", settings->steps & STEP_BIT(id),
                                    false};
        text_format(step.check, sizeof(step.check), "run.%s", name);
        if (!(steps & STEP_BIT(id)))
            continue;
        if (has_failed)
            skip(&step, "not run, since a check failed", "mend the failures first");
        else if (is_interrupted)
            skip(&step, "interrupted", NULL);
        else
            run_step(&step, id);
        is_interrupted |= step.is_interrupted;
    }
}
