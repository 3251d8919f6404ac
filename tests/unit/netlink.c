// SPDX-License-Identifier: GPL-2.0-or-later
/* DCB replies as the kernel builds them, whole and damaged. */
#include "source/netlink.h"

#include "source/dcb.h"
#include "unit/unit.h"

#include <linux/dcbnl.h>
#include <linux/rtnetlink.h>
#include <stdlib.h>
#include <string.h>

static struct nlmsghdr *build_reply(struct netlink_request *room, uint8_t selector)
{
    struct nlmsghdr *reply = netlink_start(room, RTM_GETDCB, false);
    struct ieee_pfc pfc;
    memset(&pfc, 0, sizeof(pfc));
    pfc.pfc_en = 1 << 5, pfc.requests[5] = 11, pfc.indications[5] = 22;
    mnl_nlmsg_put_extra_header(reply, sizeof(struct dcbmsg));
    mnl_attr_put_strz(reply, DCB_ATTR_IFNAME, "eth0");
    struct nlattr *ieee = mnl_attr_nest_start(reply, DCB_ATTR_IEEE);
    mnl_attr_put(reply, DCB_ATTR_IEEE_PFC, sizeof(pfc), &pfc);
    struct nlattr *table = mnl_attr_nest_start(reply, DCB_ATTR_IEEE_APP_TABLE);
    mnl_attr_put(reply, DCB_ATTR_IEEE_APP, sizeof(struct dcb_app),
                 &(struct dcb_app){selector, 5, 40});
    mnl_attr_nest_end(reply, table);
    mnl_attr_nest_end(reply, ieee);
    return reply;
}

TEST(pfc_and_trust)
{
    struct netlink_request room;
    struct dcb dcb;
    dcb_parse(build_reply(&room, IEEE_8021QAZ_APP_SEL_DSCP), &dcb);
    assert_true(dcb.has_pfc && dcb.trusts_dscp);
    assert_int_equal(dcb.pfc_enabled, 0x20);
    assert_int_equal(dcb.pauses_sent[5], 11);
    assert_int_equal(dcb.pauses_received[5], 22);
    assert_true(dcb.priority_of_dscp[40] == 5 && dcb.priority_of_dscp[41] == -1);
    dcb_parse(build_reply(&room, IEEE_8021QAZ_APP_SEL_DGRAM), &dcb);
    assert_false(dcb.trusts_dscp);
}

TEST(a_reply_that_is_cut_short_gives_nothing)
{
    struct netlink_request room;
    const struct nlmsghdr *whole = build_reply(&room, IEEE_8021QAZ_APP_SEL_DSCP);
    for (uint32_t length = sizeof(*whole); length < whole->nlmsg_len; length++) {
        struct nlmsghdr *part = memcpy(malloc(length), whole, length);
        struct dcb dcb;
        part->nlmsg_len = length;
        dcb_parse(part, &dcb);
        free(part);
        assert_false(dcb.has_pfc || dcb.trusts_dscp);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pfc_and_trust),
        cmocka_unit_test(a_reply_that_is_cut_short_gives_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
