// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/ethtool.h"

#include "base/text.h"

#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

/*
 * Most kernels write as many as the driver has at that moment, whatever they are told of the room.
 * So there is room for far more than any driver has; pages that aren't written cost nothing.
 */
enum {
    STATISTICS_MAX = 1 << 17
};

static bool ask(const char *netdev, void *command)
{
    struct ifreq request = {.ifr_data = command};
    text_copy(request.ifr_name, sizeof(request.ifr_name), netdev);
    const int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool done = fd >= 0 && ioctl(fd, SIOCETHTOOL, &request) == 0;
    if (fd >= 0)
        close(fd);
    return done;
}

bool ethtool_list_names(const char *netdev, struct strings *names)
{
    struct ethtool_gstrings *reply =
        memory_resize(NULL, 1, sizeof(*reply) + STATISTICS_MAX * ETH_GSTRING_LEN);
    *reply = (struct ethtool_gstrings){.cmd = ETHTOOL_GSTRINGS, .string_set = ETH_SS_STATS};
    const bool done = ask(netdev, reply) && reply->len;
    for (uint32_t i = 0; done && i < reply->len; i++)
        VECTOR_PUSH(names, memory_format("%.*s", ETH_GSTRING_LEN,
                                         (const char *)reply->data + i * ETH_GSTRING_LEN));
    free(reply);
    return done;
}

bool ethtool_read_values(const char *netdev, size_t count, struct ethtool_values *values)
{
    if (!values->reply)
        values->reply =
            memory_resize(NULL, 1, sizeof(*values->reply) + STATISTICS_MAX * sizeof(uint64_t));
    *values->reply = (struct ethtool_stats){.cmd = ETHTOOL_GSTATS};
    values->items = (const uint64_t *)values->reply->data;
    values->count = ask(netdev, values->reply) ? values->reply->n_stats : 0;
    return values->count == count;
}

void ethtool_free_values(struct ethtool_values *values)
{
    free(values->reply);
    *values = (struct ethtool_values){0};
}
