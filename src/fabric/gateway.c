// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/gateway.h"

#include "base/clock.h"
#include "base/message.h"

#include <errno.h>
#include <string.h>

#define TRY_HOSTS "'ibtop --hosts' reads each host's own ports instead"

static struct gateway *gateway_of(struct wire *wire)
{
    return CONTAINER_OF(wire, struct gateway, wire);
}

static bool send_mad(struct wire *wire, enum mad_kind kind, const struct pma_mad *request,
                     uint32_t lid, int timeout_ms)
{
    struct gateway *gateway = gateway_of(wire);
    gateway->broken =
        gateway->broken || !channel_send(&gateway->channels[kind], request, lid, timeout_ms);
    return !gateway->broken;
}

static enum channel_result receive_mad(struct wire *wire, enum mad_kind kind, struct pma_mad *reply,
                                       int wait_ms)
{
    struct gateway *gateway = gateway_of(wire);
    const enum channel_result result =
        gateway->broken ? CHANNEL_BROKEN
                        : channel_receive(&gateway->channels[kind], reply, wait_ms);
    gateway->broken = result == CHANNEL_BROKEN;
    return result;
}

static int64_t now_ns(struct wire *wire)
{
    (void)wire;
    return clock_now_ns();
}

static bool is_stopping(struct wire *wire)
{
    struct probe_host *host = gateway_of(wire)->host;
    return host->is_stopping(host);
}

static bool open_channels(struct gateway *gateway)
{
    gateway->broken =
        !channel_open(&gateway->channels[MAD_PERFORMANCE], &gateway->ports[MAD_PERFORMANCE]) ||
        !channel_open_subnet(&gateway->channels[MAD_SUBNET], &gateway->ports[MAD_SUBNET]);
    return !gateway->broken;
}

static bool choose_port(const struct sysroot *root, const struct ports *ports, struct port *chosen,
                        struct error *error)
{
    const struct port *first = &ports->items[0];
    error_set(error,
              "--fabric needs InfiniBand, but %s is %s, whose switches answer no InfiniBand "
              "management packets; " TRY_HOSTS,
              first->name,
              first->layer == LAYER_ETHERNET    ? "Ethernet (RoCE)"
              : first->layer == LAYER_OMNI_PATH ? "Omni-Path"
                                                : "of another kind");
    VECTOR_EACH (port, ports) {
        if (port->layer != LAYER_INFINIBAND)
            continue;
        const struct link link = port_read_link(root, port);
        if (link.state == LINK_UP && !port_manages_nvswitch(root, port)) {
            *chosen = *port;
            return true;
        }
        error_set(error, "--fabric needs an active InfiniBand port; %s is %s: %s", port->name,
                  link_state_names[link.state],
                  link.state == LINK_UP ? "it only manages NVSwitch" : link_explain_state(&link));
    }
    return false;
}

/* XDR adapters take SMPs on a twin device. */
static void find_smi_twin(const struct sysroot *root, struct port *port)
{
    struct ports all = {0};
    struct error error;
    ports_list(root, &all, &error);
    VECTOR_EACH (twin, &all)
        if (twin->role == ROLE_SMI_TWIN && twin->is_first && *twin->pci &&
            strcmp(twin->pci, port->pci) == 0)
            *port = *twin;
    VECTOR_FREE(&all);
}

static bool find_port(const struct sysroot *root, const struct selection *selection,
                      struct port *port, struct error *error)
{
    struct ports ports = {0};
    struct strings warnings = {0};
    const bool found = selection_resolve(selection, root, &ports, &warnings, error) &&
                       choose_port(root, &ports, port, error);
    VECTOR_EACH (warning, &warnings)
        message(MESSAGE_WARNING, "%s", *warning);
    strings_free(&warnings);
    VECTOR_FREE(&ports);
    return found;
}

bool gateway_open(struct gateway *gateway, const struct sysroot *root,
                  const struct selection *selection, struct error *error)
{
    *gateway = (struct gateway){.wire = {send_mad, receive_mad, now_ns, is_stopping},
                                .channels = {{.fd = -1}, {.fd = -1}}};
    struct port *port = &gateway->ports[MAD_PERFORMANCE];
    if (!find_port(root, selection, port, error))
        return false;
    if (!sysroot_is_live(root))
        return error_usage(error,
                           "--sysroot reads no device of this host, so it can't go with --fabric");
    gateway->ports[MAD_SUBNET] = *port;
    find_smi_twin(root, &gateway->ports[MAD_SUBNET]);
    if (open_channels(gateway))
        return true;
    const bool only_smps_fail = gateway->channels[MAD_PERFORMANCE].fd >= 0 && errno == EIO;
    error_set(error, "--fabric can't send management packets through %s: %s; " TRY_HOSTS,
              port->name,
              only_smps_fail ? "it may not send SMPs, as is usual for a virtual function"
                             : channel_explain(errno));
    gateway_close(gateway);
    return false;
}

void gateway_mend(struct gateway *gateway)
{
    if (!gateway->broken)
        return;
    gateway_close(gateway);
    open_channels(gateway);
}

void gateway_close(struct gateway *gateway)
{
    for (size_t kind = 0; kind < MAD_KIND_COUNT; kind++)
        channel_close(&gateway->channels[kind]);
}
