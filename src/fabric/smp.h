// SPDX-License-Identifier: GPL-2.0-or-later
/* Subnet management packets: building Gets and decoding replies. No I/O. */
#ifndef IBTOP_FABRIC_SMP_H
#define IBTOP_FABRIC_SMP_H

#include "source/pma.h"

enum {
    SMP_DATA_SIZE = 64,
    SMP_HOPS_MAX = 63,
    SMP_DIRECTED_LID = 0xffff
};

enum smp_attribute {
    SMP_NODE_INFO = 0x11,
    SMP_SWITCH_INFO = 0x12,
    SMP_PORT_INFO = 0x15
};

/* The port to leave by at each hop. */
struct route {
    uint8_t ports[SMP_HOPS_MAX];
    uint8_t hops;
};

/* Which of PortInfo's speed fields mean anything on a node. */
struct speed_fields {
    bool extended, extended2;
};

/* The widths and speeds that a port can run at. */
struct port_support {
    uint32_t lanes, speeds; /* a bit for each number of lanes, and each enum link_speed */
};

/* Routed by LID if `route` is NULL. */
void smp_build_request(struct pma_mad *mad, enum smp_attribute attribute, uint32_t port,
                       const struct route *route, uint32_t id);
/* The attribute in a good reply, or NULL. */
const uint8_t *smp_data(const struct pma_mad *mad, enum smp_attribute attribute);

/* Of NodeInfo: */
uint64_t smp_node_guid(const uint8_t *info);
uint32_t smp_entry_port(const uint8_t *info);
/* Of SwitchInfo: */
bool smp_ports_changed(const uint8_t *info);
uint32_t smp_top_lid(const uint8_t *info);
/* Of PortInfo. A switch has its LID and its speed fields in that of port 0. */
uint32_t smp_lid(const uint8_t *info);
struct speed_fields smp_speed_fields(const uint8_t *info);
struct link smp_link(const uint8_t *info, struct speed_fields fields);
struct port_support smp_support(const uint8_t *info, struct speed_fields fields);

/* The highest data rate that both ports support; 0 if unknown. */
uint64_t port_support_best_rate(struct port_support left, struct port_support right);

#endif
