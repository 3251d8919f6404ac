// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/health.h"

#include "source/health_driver.h"
#include "source/health_ethernet.h"
#include "source/health_pma.h"
#include "source/pci.h"
#include "source/port_facts.h"

#define COUNTER_GROUPS                                                                             \
    (GROUP_BIT(GROUP_ERRORS) | GROUP_BIT(GROUP_CONGESTION) | GROUP_BIT(GROUP_PFC) |                \
     GROUP_BIT(GROUP_DRIVER))

/* What the adapter or the kernel has counted of the link going down, across resets. */
struct downs {
    uint64_t last, total;
    uint8_t bits; /* of `last`; 0 if there is none */
};

struct health {
    uint32_t epoch;
    struct health_pma pma;
    struct health_driver driver;
    struct health_ethernet ethernet;
    struct tally tally;
    struct downs downs;
    uint64_t pcie_rate;
    int64_t next_pcie_ns;
    bool knows_slots;
    char second_slot[PCI_ADDRESS_SIZE];
};

struct health *health_new(void)
{
    return memory_new(1, sizeof(struct health));
}

static void close_sources(struct health *health)
{
    health_pma_close(&health->pma);
    health_driver_close(&health->driver);
    health_ethernet_close(&health->ethernet);
    health->next_pcie_ns = 0;
    health->knows_slots = false;
}

static uint64_t read_pcie_rate(struct health *health, const struct sysroot *root,
                               const struct port *port)
{
    const uint64_t own = pci_link_rate(pci_current_link(root, port->pci));
    if (!own)
        return 0;
    if (!health->knows_slots)
        port_find_second_slot(root, port, health->second_slot);
    health->knows_slots = true;
    return own + pci_link_rate(pci_current_link(root, health->second_slot));
}

static void put_pcie_rate(struct health *health, const struct port_reader *reader, int64_t now_ns,
                          struct sample *sample)
{
    if (now_ns >= health->next_pcie_ns) {
        health->pcie_rate = read_pcie_rate(health, &reader->root, &reader->port);
        health->next_pcie_ns = now_ns + 10 * NS_PER_S;
    }
    if (health->pcie_rate)
        sample_put_gauge(sample, METRIC_PCIE_RATE, (double)health->pcie_rate);
    else
        sample_put_unknown(sample, METRIC_PCIE_RATE, VALUE_MISSING);
}

static struct datum read_carrier_losses(const struct port_reader *reader)
{
    struct datum datum = {.shape.bits = 32};
    if (!*reader->port.netdev ||
        !sysfs_read_u64(&reader->root, &datum.raw, "/sys/class/net/%s/carrier_down_count",
                        reader->port.netdev))
        datum.status = VALUE_MISSING;
    return datum;
}

/* Polling misses a short flap, and the counter may be stuck: the one that saw more is right. */
static void put_flaps(struct downs *downs, const struct port_reader *reader, struct datum counted,
                      struct sample *sample)
{
    if (counted.status == VALUE_KNOWN) {
        if (counted.shape.bits == downs->bits && counted.raw > downs->last)
            downs->total += counted.raw - downs->last;
        downs->last = counted.raw;
        downs->bits = counted.shape.bits;
    }
    sample_put_counter(sample, METRIC_LINK_FLAPS,
                       downs->total > reader->link.drops ? downs->total : reader->link.drops,
                       (struct counter_shape){.bits = 64, .scale = 1});
}

void health_read(struct health *health, struct port_reader *reader, const struct tick *tick,
                 struct sample *sample)
{
    const struct port *port = &reader->port;
    if (health->epoch != reader->epoch)
        close_sources(health);
    health->epoch = reader->epoch;
    if (tick->groups & GROUP_BIT(GROUP_LINK))
        put_pcie_rate(health, reader, tick->due_ns, sample);
    if (!(tick->groups & COUNTER_GROUPS))
        return;
    const struct datum downed = health_pma_read(&health->pma, reader, tick, sample);
    if (tick->groups & GROUP_BIT(GROUP_ERRORS))
        put_flaps(&health->downs, reader,
                  port->layer == LAYER_ETHERNET ? read_carrier_losses(reader) : downed, sample);
    health_driver_read(&health->driver, &reader->root, port, tick, &health->tally, sample);
    if (sysroot_is_live(&reader->root))
        health_ethernet_read(&health->ethernet, &reader->root, port, tick, &health->tally, sample);
    tally_put(&health->tally, tick->groups, sample);
}

void health_free(struct health *health)
{
    if (health)
        close_sources(health);
    free(health);
}
