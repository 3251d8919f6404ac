// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/dcb.h"

#include "source/netlink.h"

#include <errno.h>
#include <linux/dcbnl.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <string.h>

static void parse_applications(struct netlink_attributes table, struct dcb *dcb)
{
    struct dcb_app entry;
    while (netlink_copy(netlink_next(&table, DCB_ATTR_IEEE_APP), &entry, sizeof(entry)))
        if (entry.selector == IEEE_8021QAZ_APP_SEL_DSCP && entry.protocol < DSCP_COUNT &&
            entry.priority < PFC_PRIORITIES) {
            dcb->trusts_dscp = true;
            dcb->priority_of_dscp[entry.protocol] = (int8_t)entry.priority;
        }
}

void dcb_parse(const struct nlmsghdr *reply, struct dcb *dcb)
{
    const struct netlink_attributes ieee = netlink_in_nest(
        netlink_find(netlink_in_message(reply, sizeof(struct dcbmsg)), DCB_ATTR_IEEE));
    struct ieee_pfc pfc = {0};
    *dcb = (struct dcb){0};
    memset(dcb->priority_of_dscp, -1, sizeof(dcb->priority_of_dscp));
    dcb->has_pfc = netlink_copy(netlink_find(ieee, DCB_ATTR_IEEE_PFC), &pfc, sizeof(pfc));
    dcb->pfc_enabled = pfc.pfc_en;
    memcpy(dcb->pauses_sent, pfc.requests, sizeof(dcb->pauses_sent));
    memcpy(dcb->pauses_received, pfc.indications, sizeof(dcb->pauses_received));
    parse_applications(netlink_in_nest(netlink_find(ieee, DCB_ATTR_IEEE_APP_TABLE)), dcb);
}

static int take_reply(const struct nlmsghdr *reply, void *dcb)
{
    dcb_parse(reply, dcb);
    return MNL_CB_OK;
}

bool dcb_read(const char *netdev, struct dcb *dcb, struct error *error)
{
    struct netlink_request request;
    struct nlmsghdr *message = netlink_start(&request, RTM_GETDCB, false);
    struct dcbmsg *header = mnl_nlmsg_put_extra_header(message, sizeof(*header));
    header->cmd = DCB_CMD_IEEE_GET;
    *dcb = (struct dcb){0};
    if (strlen(netdev) >= IF_NAMESIZE)
        return error_set(error, "%s: too long for an interface's name", netdev);
    mnl_attr_put_strz(message, DCB_ATTR_IFNAME, netdev);
    if (netlink_ask(NETLINK_ROUTE, message, take_reply, dcb))
        return true;
    return error_set(error, "%s: %s", netdev,
                     errno == EOPNOTSUPP ? "its driver or the kernel has no DCB" : strerror(errno));
}
