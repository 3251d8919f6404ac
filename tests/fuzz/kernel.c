// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for what the kernel and the network hand over: sysfs values, log lines and packets. */
#include "base/compiler.h"
#include "fabric/description.h"
#include "fabric/smp.h"
#include "fuzz/fuzz.h"
#include "ping/icmp.h"
#include "source/kernel_log.h"
#include "source/pci.h"
#include "source/process.h"

#include <string.h>
#include <sys/socket.h>

static void check_link(const struct link *link)
{
    char text[LINK_TEXT_SIZE];
    REQUIRE(link->state < LINK_STATE_COUNT && link->physical < PHYSICAL_COUNT &&
            link->speed < SPEED_COUNT && link->lanes <= 12);
    REQUIRE(link->bits_per_s <= UINT64_C(1000000000000000));
    REQUIRE(!link->speed || !link->bits_per_s ||
            link->bits_per_s == link_data_rate(link->speed, link->lanes));
    REQUIRE(is_safe(link_format_rate(text, link)));
}

/* Each parser of one small file gets the same text. */
bool fuzz_sysfs_value(const struct fuzz_input *input)
{
    struct link link = {
        link_parse_state(input->text), link_parse_physical(input->text), 0, 0, 0, 0, 0};
    const struct pci_link pci = {pci_parse_generation(input->text), 16};
    const struct placement placement = description_place(input->text);
    struct process process;
    char text[PCI_LINK_TEXT_SIZE];

    for (link.layer = 0; link.layer < LAYER_COUNT; link.layer++) {
        link_parse_rate(&link, input->text);
        check_link(&link);
    }
    REQUIRE(!pci.generation == !pci_link_rate(pci) && is_safe(pci_format_link(text, pci)));
    REQUIRE(!pci_link_rate((struct pci_link){pci.generation, UINT32_MAX}));
    process_parse_cgroup(input->text, process.job, sizeof(process.job));
    REQUIRE(is_safe(process.job));
    REQUIRE(strlen(placement.host) + strlen(placement.device) <= input->size);
    return link.bits_per_s || link.state || pci.generation || *process.job || *placement.host;
}

bool fuzz_kernel_log(const struct fuzz_input *input)
{
    struct log_error found;
    if (!kernel_log_classify(input->text, &found))
        return false;
    REQUIRE(found.text > input->text && found.text <= input->text + input->size);
    REQUIRE(*found.topic && found.gravity <= GRAVITY_FATAL);
    REQUIRE(*found.source && is_safe(found.source));
    return true;
}

static bool decode_performance(const struct pma_mad *mad)
{
    const struct pma_abilities abilities = pma_decode_abilities(mad);
    enum pma_attribute attribute = PMA_COUNTERS;
    bool answers = false;
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        if (!pma_attribute_of(metric, abilities, &attribute) || !pma_is_answer(mad, attribute, 1))
            continue;
        const struct datum datum = pma_decode(mad, metric);
        REQUIRE(datum.metric == metric && datum.shape.scale && datum.shape.bits);
        REQUIRE(datum.shape.bits == 64 || !(datum.raw >> datum.shape.bits));
        answers = true;
    }
    return answers;
}

static bool decode_port_info(const struct pma_mad *mad)
{
    const uint8_t *info = smp_data(mad, SMP_PORT_INFO);
    if (!info)
        return false;
    const struct speed_fields fields = smp_speed_fields(info);
    const struct link link = smp_link(info, fields);
    const struct port_support support = smp_support(info, fields);
    check_link(&link);
    REQUIRE(smp_lid(info) <= UINT16_MAX);
    REQUIRE(port_support_best_rate(support, support) <= link_data_rate(SPEED_COUNT - 1, 12));
    return true;
}

bool fuzz_mad(const struct fuzz_input *input)
{
    struct pma_mad mad = {0};
    memcpy(mad.bytes, input->text, input->size < PMA_MAD_SIZE ? input->size : PMA_MAD_SIZE);
    const uint8_t *node = smp_data(&mad, SMP_NODE_INFO), *info = smp_data(&mad, SMP_SWITCH_INFO);
    REQUIRE(!node || smp_entry_port(node) <= UINT8_MAX);
    REQUIRE(!info || smp_top_lid(info) <= UINT16_MAX);
    return decode_performance(&mad) || decode_port_info(&mad) || node || info;
}

bool fuzz_icmp(const struct fuzz_input *input)
{
    struct icmp_mark mark;
    const bool taken = icmp_parse_reply(input->bytes, input->size, AF_INET, true, &mark) ||
                       icmp_parse_reply(input->bytes, input->size, AF_INET, false, &mark) ||
                       icmp_parse_reply(input->bytes, input->size, AF_INET6, false, &mark);
    REQUIRE(!taken || memmem(input->bytes, input->size, &mark, sizeof(mark)));
    return taken;
}
