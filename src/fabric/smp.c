// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/smp.h"

#include <infiniband/mad.h>
#include <string.h>

enum {
    /* XDR's fields, which libibmad 44 has no names for, share one byte of PortInfo. */
    EXTENDED2_BYTE = 56,
    EXTENDED2_ACTIVE = 0x60,
    EXTENDED2_SUPPORTED = 0x18
};

/* What each bit of PortInfo's fields stands for. */
static const uint8_t width_bits[] = {1, 4, 8, 12, 2};
static const uint8_t speed_bits[] = {SPEED_SDR, SPEED_DDR, SPEED_QDR};
static const uint8_t extended_bits[] = {SPEED_FDR, SPEED_EDR, SPEED_HDR, SPEED_NDR};

/* libibmad's getters take no const. */
static uint32_t get_field(const uint8_t *data, enum MAD_FIELDS field)
{
    return mad_get_field((void *)data, 0, field);
}

void smp_build_request(struct pma_mad *mad, enum smp_attribute attribute, uint32_t port,
                       const struct route *route, uint32_t id)
{
    /* The two classes share their first words. */
    pma_build_request(mad, PMA_CLASS_PORT_INFO, 0, id);
    mad_set_field(mad->bytes, 0, IB_MAD_MGMTCLASS_F, route ? IB_SMI_DIRECT_CLASS : IB_SMI_CLASS);
    mad_set_field(mad->bytes, 0, IB_MAD_ATTRID_F, attribute);
    mad_set_field(mad->bytes, 0, IB_MAD_ATTRMOD_F, port);
    if (!route)
        return;
    uint8_t path[SMP_HOPS_MAX + 1] = {0};
    memcpy(path + 1, route->ports, route->hops);
    mad_set_field(mad->bytes, 0, IB_DRSMP_HOPCNT_F, route->hops);
    mad_set_field(mad->bytes, 0, IB_DRSMP_DRSLID_F, SMP_DIRECTED_LID);
    mad_set_field(mad->bytes, 0, IB_DRSMP_DRDLID_F, SMP_DIRECTED_LID);
    mad_set_array(mad->bytes, 0, IB_DRSMP_PATH_F, path);
}

const uint8_t *smp_data(const struct pma_mad *mad, enum smp_attribute attribute)
{
    const bool good = get_field(mad->bytes, IB_MAD_RESPONSE_F) &&
                      !get_field(mad->bytes, IB_DRSMP_STATUS_F) &&
                      get_field(mad->bytes, IB_MAD_ATTRID_F) == attribute;
    return good ? mad->bytes + IB_SMP_DATA_OFFS : NULL;
}

uint64_t smp_node_guid(const uint8_t *info)
{
    return mad_get_field64((void *)info, 0, IB_NODE_GUID_F);
}

uint32_t smp_entry_port(const uint8_t *info)
{
    return get_field(info, IB_NODE_LOCAL_PORT_F);
}

bool smp_ports_changed(const uint8_t *info)
{
    return get_field(info, IB_SW_STATE_CHANGE_F);
}

uint32_t smp_top_lid(const uint8_t *info)
{
    return get_field(info, IB_SW_LINEAR_FDB_TOP_F);
}

uint32_t smp_lid(const uint8_t *info)
{
    const uint32_t lid = get_field(info, IB_PORT_LID_F);
    return lid <= IB_MAX_UCAST_LID ? lid : 0;
}

struct speed_fields smp_speed_fields(const uint8_t *info)
{
    enum {
        HAS_EXTENDED_SPEEDS = 1 << 14,
        HAS_MASK2 = 1 << 15,
        HAS_EXTENDED_SPEEDS2 = 1 << 11 /* in CapabilityMask2 */
    };
    const uint32_t mask = get_field(info, IB_PORT_CAPMASK_F);
    const uint32_t mask2 = mask & HAS_MASK2 ? get_field(info, IB_PORT_CAPMASK2_F) : 0;
    return (struct speed_fields){mask & HAS_EXTENDED_SPEEDS, mask2 & HAS_EXTENDED_SPEEDS2};
}

/* Moves bit N of the field to bit meanings[N]. */
static uint32_t get_set(const uint8_t *info, enum MAD_FIELDS field, const uint8_t *meanings,
                        size_t count)
{
    const uint32_t bits = get_field(info, field);
    uint32_t set = 0;
    for (size_t i = 0; i < count; i++)
        set |= (bits >> i & 1) << meanings[i];
    return set;
}

static struct port_support get_sets(const uint8_t *info, struct speed_fields fields, bool active)
{
    struct port_support sets = {
        get_set(info, active ? IB_PORT_LINK_WIDTH_ACTIVE_F : IB_PORT_LINK_WIDTH_SUPPORTED_F,
                width_bits, LENGTH(width_bits)),
        get_set(info, active ? IB_PORT_LINK_SPEED_ACTIVE_F : IB_PORT_LINK_SPEED_SUPPORTED_F,
                speed_bits, LENGTH(speed_bits))};
    if (fields.extended)
        sets.speeds |= get_set(
            info, active ? IB_PORT_LINK_SPEED_EXT_ACTIVE_F : IB_PORT_LINK_SPEED_EXT_SUPPORTED_F,
            extended_bits, LENGTH(extended_bits));
    if (fields.extended2 &&
        info[EXTENDED2_BYTE] & (active ? EXTENDED2_ACTIVE : EXTENDED2_SUPPORTED))
        sets.speeds |= 1U << SPEED_XDR;
    return sets;
}

static uint32_t highest(uint32_t set)
{
    return set ? 31 - (uint32_t)__builtin_clz(set) : 0;
}

struct link smp_link(const uint8_t *info, struct speed_fields fields)
{
    static const enum link_state states[] = {LINK_DOWN,  LINK_DOWN, LINK_INIT,
                                             LINK_ARMED, LINK_UP,   LINK_UP};
    const uint32_t state = get_field(info, IB_PORT_STATE_F);
    const uint32_t physical = get_field(info, IB_PORT_PHYS_STATE_F);
    struct link link = {.state = state < LENGTH(states) ? states[state] : LINK_DOWN,
                        .physical = physical < PHYSICAL_COUNT ? physical : PHYSICAL_UNKNOWN,
                        .layer = LAYER_INFINIBAND};
    if (!link_is_trained(&link))
        return link;
    const struct port_support active = get_sets(info, fields, true);
    link.lanes = highest(active.lanes);
    link.speed = highest(active.speeds);
    link.bits_per_s = link_data_rate(link.speed, link.lanes);
    return link;
}

struct port_support smp_support(const uint8_t *info, struct speed_fields fields)
{
    return get_sets(info, fields, false);
}

uint64_t port_support_best_rate(struct port_support left, struct port_support right)
{
    return link_data_rate(highest(left.speeds & right.speeds), highest(left.lanes & right.lanes));
}
