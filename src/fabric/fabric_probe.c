// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/fabric_probe.h"

#include "base/text.h"
#include "base/thread.h"
#include "fabric/description.h"
#include "fabric/resurvey.h"
#include "fabric/subnet.h"

#include <inttypes.h>

/* SMPs travel without flow control, beside the subnet manager's, so few may be out at once. */
enum {
    MADS_TO_A_NODE = 2,
    AUDIT_SMPS = 8,
    FIRST_SURVEY_SMPS = 8,
    LATER_SURVEY_SMPS = 2
};

struct fabric_probe {
    struct probe probe;
    struct fabric_settings settings;
    struct gateway gateway;
    struct subnet subnet;
    struct surveyor surveyor;
    struct resurvey resurvey;
    struct strings standing;
    bool told_of_failure;
};

static uint32_t at_most(const struct fabric_probe *self, uint32_t mads)
{
    return mads < self->settings.max_mads ? mads : self->settings.max_mads;
}

static bool start_survey(struct fabric_probe *self, uint32_t smps, struct error *error)
{
    resurvey_started(&self->resurvey, self->subnet.riddles, clock_now_ns());
    return surveyor_start(&self->surveyor, &self->gateway.ports[MAD_SUBNET], at_most(self, smps),
                          error);
}

/* A host that is still booting has not yet put its name on its adapters. */
static bool has_nameless_adapter(const struct subnet *subnet, size_t first)
{
    for (size_t i = first; i < subnet->nodes.count; i++)
        if (!node_is_switch(subnet->nodes.items[i]) &&
            description_is_default(subnet->nodes.items[i]->facts.description))
            return true;
    return false;
}

static bool finish_survey(struct fabric_probe *self, struct error *error)
{
    struct survey survey = {0};
    const size_t known = self->subnet.nodes.count;
    const bool succeeded = surveyor_collect(&self->surveyor, &survey, error);
    const bool changed = succeeded && subnet_adopt(&self->subnet, &survey);
    resurvey_ended(&self->resurvey, changed, survey.duration_ns,
                   known && has_nameless_adapter(&self->subnet, known));
    survey_free(&survey);
    return succeeded;
}

static void tell_of_strangers(const struct subnet *subnet, struct sample *sample)
{
    const struct cable *first = NULL;
    size_t count = 0;
    VECTOR_EACH (cable, &subnet->cables)
        if (!(*cable)->far && !count++)
            first = *cable;
    if (first)
        sample_add_note(sample,
                        "%s%s: the link is up, but the node at its other end doesn't answer; "
                        "'--show link' lists %s as silent",
                        first->subject->name, count > 1 ? " and others" : "",
                        count > 1 ? "them" : "it");
}

static void show_progress(const struct fabric_probe *self, struct probe_host *host,
                          int64_t elapsed_ns)
{
    char text[160], queries[48] = "";
    uint64_t count = 0;
    if (surveyor_count_queries(&self->surveyor, &count))
        text_format(queries, sizeof(queries), "%" PRIu64 " queries in ", count);
    host->progress(host, text_format(text, sizeof(text), "Discovering the fabric from %s: %s%.1f s",
                                     self->gateway.ports[MAD_PERFORMANCE].name, queries,
                                     clock_seconds(elapsed_ns)));
}

static bool discover(struct fabric_probe *self, struct probe_host *host, struct error *error)
{
    enum {
        STEP_MS = 50,
        QUIET_STEPS = 4
    };
    const char *name = self->gateway.ports[MAD_PERFORMANCE].name;
    const int64_t start_ns = clock_now_ns();
    /* Each of thousands of replies would otherwise take a CPU from whatever runs there. */
    thread_give_way();
    if (!start_survey(self, FIRST_SURVEY_SMPS, error))
        return false;
    for (unsigned step = 1; !surveyor_wait(&self->surveyor, STEP_MS); step++) {
        if (host->is_stopping(host))
            return error_set(error, "discovery was interrupted");
        if (step % QUIET_STEPS == 0)
            show_progress(self, host, clock_now_ns() - start_ns);
    }
    host->progress(host, "");
    return finish_survey(self, error) &&
           (self->subnet.cables.count ||
            error_set(error, "%s has no link; check the cable and 'ibstat'", name));
}

static void warn_once(struct fabric_probe *self, const struct error *error, struct sample *sample)
{
    if (!self->told_of_failure)
        sample_add_note(sample, "new links may be missed: %s", error->text);
    self->told_of_failure = true;
}

static void read_fabric(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    struct fabric_probe *self = CONTAINER_OF(probe, struct fabric_probe, probe);
    struct subnet *subnet = &self->subnet;
    const bool is_first = !subnet->sweeps, lists = is_first && self->settings.lists_standing;
    struct error error;
    self->gateway.host = tick->host;
    if (is_first && !discover(self, tick->host, &error)) {
        tick->host->fail(tick->host, &error);
        return;
    }
    if (is_first)
        tell_of_strangers(subnet, sample);
    if (self->surveyor.is_running && surveyor_wait(&self->surveyor, 0) &&
        !finish_survey(self, &error))
        warn_once(self, &error, sample);
    gateway_mend(&self->gateway);
    subnet_sweep(subnet, tick->groups, lists);
    subnet_audit(subnet, tick->due_ns);
    subnet_report(subnet, tick->groups, sample);
    if (lists)
        subnet_list_standing(subnet, &self->standing);
    if (!self->surveyor.is_running &&
        resurvey_is_due(&self->resurvey, subnet->riddles, clock_now_ns()) &&
        !start_survey(self, LATER_SURVEY_SMPS, &error))
        warn_once(self, &error, sample);
}

static void close_fabric(struct probe *probe)
{
    struct fabric_probe *self = CONTAINER_OF(probe, struct fabric_probe, probe);
    surveyor_stop(&self->surveyor);
    gateway_close(&self->gateway);
    subnet_free(&self->subnet);
    strings_free(&self->standing);
    free(self);
}

struct probe *fabric_probe_new(const struct gateway *gateway, const struct name_map *name_map,
                               struct fabric_settings settings)
{
    static const struct probe_ops ops = {.read = read_fabric, .close = close_fabric};
    struct fabric_probe *self = memory_new(1, sizeof(*self));
    *self = (struct fabric_probe){
        .probe = {.ops = &ops, .groups = GROUP_BIT(GROUP_TRAFFIC), .is_patient = true},
        .settings = settings,
        .gateway = *gateway,
        .subnet.name_map = *name_map};
    self->subnet.exchange =
        (struct exchange){.wire = &self->gateway.wire,
                          .limits = {[MAD_PERFORMANCE] = {settings.max_mads, MADS_TO_A_NODE},
                                     [MAD_SUBNET] = {at_most(self, AUDIT_SMPS), 1}}};
    return &self->probe;
}

const struct strings *fabric_probe_standing(const struct probe *probe)
{
    return &CONTAINER_OF(probe, struct fabric_probe, probe)->standing;
}
