// SPDX-License-Identifier: GPL-2.0-or-later
/* The target for a host's sysfs: each line of the input goes into one file of a fixed tree. */
#include "base/compiler.h"
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "inventory/gather.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BRIDGE "sys/devices/pci0000:00/0000:00:01.0/"
#define CARD BRIDGE "0000:01:00.0/"
#define DEVICE "sys/class/infiniband/mlx5_0/"
#define PORT DEVICE "ports/1/"
#define NETDEV "sys/class/net/eth0/"

// clang-format off
static const char *const files[] = {
    PORT "state", PORT "phys_state", PORT "rate", PORT "link_layer", PORT "lid", PORT "sm_lid",
    PORT "gids/0", PORT "gid_attrs/types/0", PORT "gid_attrs/ndevs/0",
    PORT "counters/port_rcv_data", PORT "counters/symbol_error",
    DEVICE "fw_ver", DEVICE "board_id", DEVICE "hca_type", DEVICE "tc/1/traffic_class",
    CARD "class", CARD "vendor", CARD "device", CARD "numa_node", CARD "local_cpulist",
    CARD "current_link_speed", CARD "current_link_width", CARD "max_link_speed",
    CARD "max_link_width", CARD "config", BRIDGE "class", BRIDGE "max_link_speed",
    BRIDGE "max_link_width", NETDEV "speed", NETDEV "mtu", NETDEV "flags", NETDEV "operstate",
    NETDEV "bonding/mode", NETDEV "bonding/slaves", NETDEV "ecn/roce_rp/enable/3",
    "proc/irq/7/smp_affinity_list", CARD "msi_irqs/7", "proc/sys/kernel/osrelease"};
static const char *const links[][2] = {
    {DEVICE "device", "../../../../" CARD},
    {CARD "driver", "../../../../bus/pci/drivers/mlx5_core"},
    {"sys/bus/pci/devices/0000:00:01.0", "../../../../" BRIDGE},
    {"sys/bus/pci/devices/0000:01:00.0", "../../../../" CARD}};
// clang-format on

static const char *with_parents(const char *name)
{
    char parent[PATH_MAX];
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        mkdir(fuzz_path(text_copy(parent, (size_t)(slash - name) + 1, name)), 0700);
    return fuzz_path(name);
}

static void fill_tree(char *rest)
{
    static bool has_folders;
    for (size_t i = 0; !has_folders && i < LENGTH(links); i++)
        REQUIRE(symlink(links[i][1], with_parents(links[i][0])) == 0);
    for (size_t i = 0; i < LENGTH(files); i++) {
        const char *line = rest ? strsep(&rest, "\n") : "";
        const size_t length = strlen(line);
        const int fd = open(has_folders ? fuzz_path(files[i]) : with_parents(files[i]),
                            O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        /* Truncating first would have the file system write each file out. */
        REQUIRE(write(fd, line, length) == (ssize_t)length && ftruncate(fd, (off_t)length) == 0);
        close(fd);
    }
    has_folders = true;
}

bool fuzz_sysfs_tree(const struct fuzz_input *input)
{
    char path[PATH_MAX];
    const struct sysroot root = {.path = text_copy(path, sizeof(path), fuzz_path("."))};
    struct inventory inventory = {0};
    struct error error;

    fill_tree(input->text);
    REQUIRE(gather_all(&(struct gathering){&root, &inventory, 0}, &error));
    fuzz_judge(&inventory);
    const struct part *port = inventory_find(&inventory, PART_PORT, "mlx5_0:1");
    REQUIRE(port);
    const bool is_up = part_is(port, TRAIT_STATE, "up");
    inventory_free(&inventory);
    return is_up;
}
