// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/gpu_probe.h"

#include "base/clock.h"
#include "base/number.h"
#include "source/gpu.h"

struct gpu_probe {
    struct probe probe;
    struct sysroot root;
    enum gpu_interest interest;
    struct gpus gpus;
    struct subject **subjects; /* one for each; NULL until they are listed */
    bool is_open;
};

static void describe(struct gpu_probe *self)
{
    for (size_t i = 0; i < self->gpus.count; i++) {
        const struct gpu *gpu = &self->gpus.items[i];
        struct subject *subject = subject_new(SUBJECT_GPU, gpu->name);
        char node[NUMBER_TEXT_SIZE] = "", link[PCI_LINK_TEXT_SIZE];
        if (gpu->pci.numa_node >= 0)
            number_format_u64(node, (uint64_t)gpu->pci.numa_node);
        subject_set(subject, FACT_DEVICE, gpu->name);
        subject_set(subject, FACT_DRIVER, gpu->pci.driver);
        subject_set(subject, FACT_MODEL, gpu->model);
        subject_set(subject, FACT_FIRMWARE, gpu->vbios);
        subject_set(subject, FACT_PCI, gpu->pci.address);
        /* An idle GPU slows its link on purpose, so the link of the moment is no lasting fact. */
        subject_set(subject, FACT_PCIE,
                    pci_format_link(link, pci_max_link(&self->root, gpu->pci.address)));
        subject_set(subject, FACT_NUMA, node);
        subject_set(subject, FACT_NEAREST_PORT, gpu->nearest_port);
        subject_release(self->subjects[i]);
        self->subjects[i] = subject;
    }
}

static void find_gpus(struct gpu_probe *self, const struct tick *tick, struct sample *sample)
{
    struct ports ports = {0};
    struct error error;
    gpus_list(&self->root, &self->gpus);
    if (self->gpus.count && ports_list(&self->root, &ports, &error))
        gpus_find_nearest_ports(&self->root, &self->gpus, &ports);
    VECTOR_FREE(&ports);
    self->subjects = memory_new(self->gpus.count + 1, sizeof(*self->subjects));
    describe(self);
    if (self->gpus.count)
        return;
    error_set(&error, "no GPU was found in %s" PCI_DEVICES_PATH "; see 'lspci'", self->root.path);
    if (self->interest == GPUS_ALONE)
        tick->host->fail(tick->host, &error);
    else if (self->interest == GPUS_SHOWN)
        sample_add_note(sample, "%s", error.text);
}

static void add_reading(const struct subject *subject, struct sample *sample)
{
    struct reading *reading = sample_add_reading(sample, subject);
    reading->before_ns = reading->after_ns = clock_now_ns();
}

static void put_values(const struct gpu_reading *values, struct sample *sample)
{
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        if (metrics[metric].group != GROUP_GPU || metrics[metric].kind == KIND_TEXT)
            continue;
        if (values->statuses[metric] == VALUE_KNOWN)
            sample_put_gauge(sample, metric, values->values[metric]);
        else
            sample_put_unknown(sample, metric, values->statuses[metric]);
    }
    if (values->problem)
        sample_put_problem(sample, values->problem);
}

static void read_gpus(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    struct gpu_probe *self = CONTAINER_OF(probe, struct gpu_probe, probe);
    const bool is_first = !self->subjects, is_asked = tick->groups & GROUP_BIT(GROUP_GPU);
    if (is_first)
        find_gpus(self, tick, sample);
    if (is_asked && !self->is_open) {
        gpus_open(&self->root, &self->gpus);
        describe(self);
        self->is_open = true;
    }
    for (size_t i = 0; i < self->gpus.count && (is_first || is_asked); i++) {
        struct gpu_reading values;
        add_reading(self->subjects[i], sample);
        if (is_asked) {
            gpu_read(&self->root, &self->gpus, &self->gpus.items[i], &values);
            put_values(&values, sample);
        }
    }
}

static void close_probe(struct probe *probe)
{
    struct gpu_probe *self = CONTAINER_OF(probe, struct gpu_probe, probe);
    for (size_t i = 0; i < self->gpus.count; i++)
        subject_release(self->subjects[i]);
    free(self->subjects);
    gpus_free(&self->gpus);
    free(self);
}

struct probe *gpu_probe_new(const struct sysroot *root, enum gpu_interest interest)
{
    static const struct probe_ops ops = {.read = read_gpus, .close = close_probe};
    struct gpu_probe *self = memory_new(1, sizeof(*self));
    const metric_groups always = interest == GPUS_ANNOUNCED ? GROUP_BIT(GROUP_TRAFFIC) : 0;
    *self = (struct gpu_probe){.probe = {.ops = &ops,
                                         .name = "the GPU driver",
                                         .groups = GROUP_BIT(GROUP_GPU) | always,
                                         .is_vital = interest == GPUS_ALONE},
                               .root = *root,
                               .interest = interest};
    return &self->probe;
}
