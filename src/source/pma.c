// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/pma.h"

#include <infiniband/mad.h>
#include <string.h>

enum {
    BYTES_PER_WORD = 4
};

static const struct {
    enum MAD_FIELDS narrow, wide;
} fields[METRIC_COUNT] = {
    [METRIC_RX_PACKETS] = {IB_PC_RCV_PKTS_F, IB_PC_EXT_RCV_PKTS_F},
    [METRIC_TX_PACKETS] = {IB_PC_XMT_PKTS_F, IB_PC_EXT_XMT_PKTS_F},
    [METRIC_RX_BYTES] = {IB_PC_RCV_BYTES_F, IB_PC_EXT_RCV_BYTES_F},
    [METRIC_TX_BYTES] = {IB_PC_XMT_BYTES_F, IB_PC_EXT_XMT_BYTES_F},
    [METRIC_SYMBOL_ERRORS] = {IB_PC_ERR_SYM_F, IB_PC_EXT_ERR_SYM_F},
    [METRIC_LINK_RECOVERIES] = {IB_PC_LINK_RECOVERS_F, IB_PC_EXT_LINK_RECOVERS_F},
    [METRIC_LINK_DOWNED] = {IB_PC_LINK_DOWNED_F, IB_PC_EXT_LINK_DOWNED_F},
    [METRIC_RCV_ERRORS] = {IB_PC_ERR_RCV_F, IB_PC_EXT_ERR_RCV_F},
    [METRIC_REMOTE_PHYSICAL_ERRORS] = {IB_PC_ERR_PHYSRCV_F, IB_PC_EXT_ERR_PHYSRCV_F},
    [METRIC_SWITCH_RELAY_ERRORS] = {IB_PC_ERR_SWITCH_REL_F, IB_PC_EXT_ERR_SWITCH_REL_F},
    [METRIC_XMIT_DISCARDS] = {IB_PC_XMT_DISCARDS_F, IB_PC_EXT_XMT_DISCARDS_F},
    [METRIC_XMIT_CONSTRAINT_ERRORS] = {IB_PC_ERR_XMTCONSTR_F, IB_PC_EXT_ERR_XMTCONSTR_F},
    [METRIC_RCV_CONSTRAINT_ERRORS] = {IB_PC_ERR_RCVCONSTR_F, IB_PC_EXT_ERR_RCVCONSTR_F},
    [METRIC_LINK_INTEGRITY_ERRORS] = {IB_PC_ERR_LOCALINTEG_F, IB_PC_EXT_ERR_LOCALINTEG_F},
    [METRIC_BUFFER_OVERRUNS] = {IB_PC_ERR_EXCESS_OVR_F, IB_PC_EXT_ERR_EXCESS_OVR_F},
    [METRIC_VL15_DROPPED] = {IB_PC_VL15_DROPPED_F, IB_PC_EXT_VL15_DROPPED_F},
    [METRIC_XMIT_WAIT] = {IB_PC_XMT_WAIT_F, IB_PC_EXT_XMT_WAIT_F},
};

/* libibmad's getters take no const. */
static uint32_t get_field(const struct pma_mad *mad, int offset, enum MAD_FIELDS field)
{
    return mad_get_field((void *)mad->bytes, offset, field);
}

void pma_build_request(struct pma_mad *mad, enum pma_attribute attribute, uint32_t port,
                       uint32_t id)
{
    memset(mad, 0, sizeof(*mad));
    mad_set_field(mad->bytes, 0, IB_MAD_BASEVER_F, 1);
    mad_set_field(mad->bytes, 0, IB_MAD_MGMTCLASS_F, IB_PERFORMANCE_CLASS);
    mad_set_field(mad->bytes, 0, IB_MAD_CLASSVER_F, 1);
    mad_set_field(mad->bytes, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_GET);
    mad_set_field64(mad->bytes, 0, IB_MAD_TRID_F, id);
    mad_set_field(mad->bytes, 0, IB_MAD_ATTRID_F, attribute);
    if (attribute != PMA_CLASS_PORT_INFO)
        mad_set_field(mad->bytes, IB_PC_DATA_OFFS, IB_PC_PORT_SELECT_F, port);
}

/* The kernel keeps the upper half of the transaction ID for itself. */
uint32_t pma_id(const struct pma_mad *mad)
{
    return (uint32_t)mad_get_field64((void *)mad->bytes, 0, IB_MAD_TRID_F);
}

bool pma_is_answer(const struct pma_mad *mad, enum pma_attribute attribute, uint32_t port)
{
    if (!get_field(mad, 0, IB_MAD_RESPONSE_F) || get_field(mad, 0, IB_MAD_STATUS_F) ||
        get_field(mad, 0, IB_MAD_ATTRID_F) != attribute)
        return false;
    /* mlx4 and mlx5 answer for their own ports in the driver, and leave PortSelect at 0. */
    const uint32_t selected = get_field(mad, IB_PC_DATA_OFFS, IB_PC_PORT_SELECT_F);
    return attribute == PMA_CLASS_PORT_INFO || selected == port || selected == 0;
}

struct pma_abilities pma_decode_abilities(const struct pma_mad *mad)
{
    enum {
        EXTENDED_WIDTH = 1 << 9,
        EXTENDED_WIDTH_NO_IETF = 1 << 10,
        XMIT_WAIT = 1 << 12
    };
    enum {
        ADDITIONAL_EXTENDED_COUNTERS = 1 << 1
    }; /* in CapabilityMask2 */
    const uint32_t mask = get_field(mad, IB_PC_DATA_OFFS, IB_CPI_CAPMASK_F);
    const uint32_t mask2 = get_field(mad, IB_PC_DATA_OFFS, IB_CPI_CAPMASK2_F);
    const bool wide = mask & (EXTENDED_WIDTH | EXTENDED_WIDTH_NO_IETF);
    return (struct pma_abilities){wide, wide && (mask2 & ADDITIONAL_EXTENDED_COUNTERS),
                                  mask & XMIT_WAIT};
}

bool pma_attribute_of(enum metric_id metric, struct pma_abilities abilities,
                      enum pma_attribute *attribute)
{
    const bool wide =
        metrics[metric].group == GROUP_TRAFFIC ? abilities.wide_traffic : abilities.wide_errors;
    *attribute = wide ? PMA_COUNTERS_EXTENDED : PMA_COUNTERS;
    return fields[metric].narrow && (metric != METRIC_XMIT_WAIT || wide || abilities.xmit_wait);
}

struct datum pma_decode(const struct pma_mad *mad, enum metric_id metric)
{
    const bool wide = get_field(mad, 0, IB_MAD_ATTRID_F) == PMA_COUNTERS_EXTENDED;
    return (struct datum){
        .raw = wide ? mad_get_field64((void *)mad->bytes, IB_PC_DATA_OFFS, fields[metric].wide)
                    : get_field(mad, IB_PC_DATA_OFFS, fields[metric].narrow),
        .metric = (uint8_t)metric,
        .shape = {.bits = wide ? 64 : metrics[metric].bits,
                  .sticks = true,
                  .scale = metrics[metric].unit == UNIT_BYTES ? BYTES_PER_WORD : 1},
    };
}
