// SPDX-License-Identifier: GPL-2.0-or-later
/* The target for netlink replies; the input is what follows the header. Needs libmnl. */
#include "base/memory.h"
#include "fuzz/fuzz.h"
#include "source/dcb.h"
#include "source/nldev.h"

#include <linux/netlink.h>
#include <stdlib.h>
#include <string.h>

struct reply {
    size_t size, taken;
};

static void take_counter(void *context, const char *name, uint64_t value)
{
    (void)value;
    struct reply *reply = context;
    REQUIRE(strlen(name) < reply->size && ++reply->taken < reply->size);
}

static void take_qp(void *context, const struct nldev_qp *qp)
{
    take_counter(context, qp->kernel_user ? qp->kernel_user : "", qp->port);
}

bool fuzz_netlink(const struct fuzz_input *input)
{
    struct nlmsghdr *message = memory_new(1, sizeof(*message) + input->size);
    struct reply reply = {input->size, 0};
    struct dcb dcb;

    message->nlmsg_len = (uint32_t)(sizeof(*message) + input->size);
    memcpy(message + 1, input->text, input->size);
    nldev_parse_counters(message, take_counter, &reply);
    nldev_parse_qps(message, take_qp, &reply);
    dcb_parse(message, &dcb);
    for (size_t i = 0; i < DSCP_COUNT; i++)
        REQUIRE(dcb.priority_of_dscp[i] >= -1 && dcb.priority_of_dscp[i] < PFC_PRIORITIES);
    free(message);
    return reply.taken || dcb.has_pfc || dcb.trusts_dscp;
}
