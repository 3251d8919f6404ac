// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/channel.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <infiniband/mad.h>
#include <infiniband/umad.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define UMAD_CLASS_PATH "/sys/class/infiniband_mad"
/* IB_USER_MAD_ENABLE_PKEY; the kernel's header can't be included beside libibumad's. */
#define ENABLE_PKEY_REQUEST _IO(0x1b, 3)

union packet {
    struct ib_user_mad header;
    uint8_t bytes[sizeof(struct ib_user_mad) + PMA_MAD_SIZE];
};

static bool serves_port(const struct sysroot *root, const char *folder, const char *name,
                        const struct port *port)
{
    char device[DEVICE_NAME_SIZE];
    uint64_t number = 0;
    return text_starts_with(name, "umad") &&
           sysfs_read(root, device, sizeof(device), "%s/%s/ibdev", folder, name) &&
           strcmp(device, port->device) == 0 &&
           sysfs_read_u64(root, &number, "%s/%s/port", folder, name) && number == port->number;
}

/* Finds the devices that libibumad can't: past its first 64, with a long name, or on port 10. */
static int open_by_sysfs(const struct port *port)
{
    const struct sysroot root = {.path = ""};
    struct strings names = {0};
    char path[PORT_PATH_SIZE] = "";
    sysfs_list(&root, &names, UMAD_CLASS_PATH);
    VECTOR_EACH (name, &names)
        if (!*path && serves_port(&root, UMAD_CLASS_PATH, *name, port))
            text_format(path, sizeof(path), "/dev/infiniband/%s", *name);
    strings_free(&names);
    const int fd = open(path, O_RDWR | O_NONBLOCK);
    if (fd >= 0)
        ioctl(fd, ENABLE_PKEY_REQUEST, NULL);
    return fd;
}

static bool open_for_class(struct channel *channel, const struct port *port, int class)
{
    /* libibumad prints a warning where ib_umad isn't loaded, and hides why an open failed. */
    const bool loaded =
        sysfs_read(&(struct sysroot){.path = ""}, (char[8]){0}, 8, UMAD_CLASS_PATH "/abi_version");
    channel->fd = loaded && port->number ? umad_open_port(port->device, (int)port->number) : -1;
    if (channel->fd < 0)
        channel->fd = open_by_sysfs(port);
    if (channel->fd < 0)
        return false;
    fcntl(channel->fd, F_SETFD, FD_CLOEXEC);
    channel->agent = umad_register(channel->fd, class, 1, 0, NULL);
    channel->direct_agent =
        class == IB_SMI_CLASS ? umad_register(channel->fd, IB_SMI_DIRECT_CLASS, 1, 0, NULL) : 0;
    if (channel->agent >= 0 && channel->direct_agent >= 0)
        return true;
    channel_close(channel);
    errno = EIO;
    return false;
}

bool channel_open(struct channel *channel, const struct port *port)
{
    return open_for_class(channel, port, IB_PERFORMANCE_CLASS);
}

bool channel_open_subnet(struct channel *channel, const struct port *port)
{
    return open_for_class(channel, port, IB_SMI_CLASS);
}

const char *channel_explain(int cause)
{
    if (cause == EACCES || cause == EPERM)
        return "no permission to open /dev/infiniband/umad*; run as root";
    if (cause == ENOENT)
        return "there is no umad device for the port; run 'modprobe ib_umad', or pass "
               "/dev/infiniband into the container";
    if (cause == EMFILE || cause == ENFILE)
        return "too many files are open; raise 'ulimit -n'";
    return "the port's umad device can't be used; see 'dmesg'";
}

void channel_close(struct channel *channel)
{
    if (channel->fd >= 0)
        umad_close_port(channel->fd);
    channel->fd = -1;
}

/* libibumad adds its idea of the header's size, which is too small until it has opened a port. */
static int length_for_library(void)
{
    return (int)(sizeof(union packet) - umad_size());
}

bool channel_send(const struct channel *channel, const struct pma_mad *request, uint32_t lid,
                  int timeout_ms)
{
    union packet packet = {0};
    memcpy(packet.bytes + sizeof(packet.header), request, sizeof(*request));
    const uint8_t class = request->bytes[1];
    if (class == IB_PERFORMANCE_CLASS)
        umad_set_addr(&packet, (int)lid, 1, 0, (int)IB_DEFAULT_QP1_QKEY);
    else
        umad_set_addr(&packet, (int)lid, 0, 0, 0);
    const int agent = class == IB_SMI_DIRECT_CLASS ? channel->direct_agent : channel->agent;
    return umad_send(channel->fd, agent, &packet, length_for_library(), timeout_ms, 0) == 0;
}

enum channel_result channel_receive(const struct channel *channel, struct pma_mad *reply,
                                    int wait_ms)
{
    union packet packet = {0};
    int length = length_for_library();
    const int result = umad_recv(channel->fd, &packet, &length, wait_ms);
    if (result < 0)
        return result == -ETIMEDOUT || errno == EAGAIN || errno == EINTR ? CHANNEL_NOTHING
                                                                         : CHANNEL_BROKEN;
    memcpy(reply, packet.bytes + sizeof(packet.header), sizeof(*reply));
    return umad_status(&packet) ? CHANNEL_EXPIRED : CHANNEL_REPLY;
}
