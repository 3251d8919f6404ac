// SPDX-License-Identifier: GPL-2.0-or-later
/* What no test bed has: ethtool's and DCB's pause counters, 64-bit error counters, job cgroups. */
#include "base/clock.h"
#include "base/text.h"
#include "source/dcb.h"
#include "source/health_driver.h"
#include "source/health_ethernet.h"
#include "source/health_pma.h"
#include "source/pci.h"
#include "source/process.h"
#include "unit/unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <linux/ethtool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Every interface's driver, in place of the kernel's: statistic N has the value 10 to the N. */
static struct {
    const char *const *names;
    int reads;
    struct dcb dcb;
} driver;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int ioctl(int fd, unsigned long command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *request = va_arg(arguments, struct ifreq *)->ifr_data;
    va_end(arguments);
    struct ethtool_gstrings *strings = request;
    struct ethtool_stats *stats = request;
    const bool wants_names = strings->cmd == ETHTOOL_GSTRINGS;
    uint32_t count = 0;
    for (uint64_t value = 1; driver.names[count]; count++, value *= 10)
        if (wants_names)
            text_copy((char *)strings->data + count * ETH_GSTRING_LEN, ETH_GSTRING_LEN,
                      driver.names[count]);
        else
            stats->data[count] = value;
    *(wants_names ? &strings->len : &stats->n_stats) = count;
    driver.reads += !wants_names;
    return fd < 0 ? -1 : 0;
}

bool dcb_read(const char *netdev, struct dcb *dcb, struct error *error)
{
    (void)netdev, (void)error;
    *dcb = driver.dcb;
    return true;
}

static char folder[] = "/tmp/ibtop-health-XXXXXX";
static const struct sysroot root = {.path = folder};
static struct health_ethernet ethernet;
static struct tally tally;
static struct sample sample;

static void put(const char *name, const char *text)
{
    char path[256];
    text_format(path, sizeof(path), "%s/%s", folder, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void start_reading(void)
{
    struct subject *subject = subject_new(SUBJECT_PORT, "p");
    sample_clear(&sample);
    sample_add_reading(&sample, subject);
    subject_release(subject);
}

static void read_ethernet(const char *netdev, metric_groups groups)
{
    static struct tick tick;
    struct port port = {.device = "mlx5_0", .layer = LAYER_ETHERNET};
    text_copy(port.netdev, sizeof(port.netdev), netdev);
    tick = (struct tick){.due_ns = tick.due_ns + NS_PER_S, .groups = groups};
    start_reading();
    health_ethernet_read(&ethernet, &root, &port, &tick, &tally, &sample);
    tally_put(&tally, groups, &sample);
}

#define USE_DRIVER(...)                                                                            \
    (health_ethernet_close(&ethernet), tally = (struct tally){0}, driver.reads = 0,                \
     driver.names = (const char *const[]){__VA_ARGS__, NULL})
#define ALL UINT32_MAX

/* Its count, or its status below zero. */
static int64_t value_of(enum metric_id metric)
{
    VECTOR_EACH (datum, &sample.data)
        if (datum->metric == metric)
            return datum->status ? -datum->status : (int64_t)datum->raw;
    return -VALUE_PENDING;
}

TEST(mlx5_pauses_by_direction_and_priority_and_its_discards)
{
    USE_DRIVER("rx_prio3_pause", "rx_prio3_pause_duration", "tx_prio3_pause", "rx_prio5_pause",
               "rx_prio3_pause_transition", "rx0_packets", "rx_discards_phy", "rx_prio3_discards");
    read_ethernet("eth0", ALL);
    assert_int_equal(value_of(METRIC_RX_PAUSE), 1001);
    assert_int_equal(value_of(METRIC_TX_PAUSE), 100);
    assert_int_equal(value_of(METRIC_RX_PAUSE_0 + 3), 1);
    assert_int_equal(value_of(METRIC_RX_PAUSE_0 + 5), 1000);
    assert_int_equal(value_of(METRIC_TX_PAUSE_0 + 3), 100);
    assert_int_equal(value_of(METRIC_RX_PAUSE_0), -VALUE_MISSING);
    assert_int_equal(value_of(METRIC_DISCARDS), 1000000);
    assert_int_equal(sample.driver_data.count, 6);
    assert_string_equal(sample.driver_data.items[1].name, "eth0.rx_prio3_pause_duration");
}

TEST(other_drivers_names_and_no_read_for_a_group_without_any)
{
    USE_DRIVER("rx_pause_prio_0", "rx_pfc_ena_frames_pri7", "tx_priority_2_xoff.nic",
               "tx_priority_2_xon.nic");
    read_ethernet("eth0", GROUP_BIT(GROUP_ERRORS));
    assert_int_equal(driver.reads, 0);
    read_ethernet("eth0", GROUP_BIT(GROUP_PFC));
    assert_int_equal(value_of(METRIC_RX_PAUSE_0), 1);
    assert_int_equal(value_of(METRIC_RX_PAUSE_0 + 7), 10);
    assert_int_equal(value_of(METRIC_TX_PAUSE_0 + 2), 100);
    assert_int_equal(value_of(METRIC_RX_PAUSE), -VALUE_PENDING);
}

TEST(a_change_of_the_statistics_is_no_burst_of_pauses)
{
    USE_DRIVER("rx_prio3_pause");
    read_ethernet("eth0", ALL);
    driver.names = (const char *const[]){"rx0_packets", "rx_prio5_pause", NULL};
    read_ethernet("eth0", ALL);
    assert_int_equal(value_of(METRIC_RX_PAUSE), -VALUE_UNREADABLE);
    read_ethernet("eth0", ALL);
    assert_int_equal(value_of(METRIC_RX_PAUSE), 10);
    driver.names = (const char *const[]){"rx_prio3_pause", "rx_prio5_pause", NULL};
    ethernet.next_look_ns = 0;
    read_ethernet("eth0", ALL);
    assert_int_equal(value_of(METRIC_RX_PAUSE), -VALUE_RESTARTED);
}

TEST(a_bond_counts_the_members_that_have_no_device_of_their_own)
{
    put("sys/class/net/bond0/bonding/slaves", "eth0 eth1 eth2\n");
    put("sys/class/net/eth0/device/infiniband/mlx5_0/x", "");
    put("sys/class/net/eth2/device/infiniband/mlx5_9/x", "");
    USE_DRIVER("tx_global_pause");
    read_ethernet("bond0", ALL);
    assert_int_equal(value_of(METRIC_TX_PAUSE), 2);
}

TEST(dcb_is_believed_once_it_has_counted_a_pause)
{
    USE_DRIVER("rx_packets");
    driver.dcb.has_pfc = true;
    read_ethernet("eth0", ALL);
    assert_int_equal(value_of(METRIC_RX_PAUSE), -VALUE_MISSING);
    driver.dcb.pauses_sent[4] = 9;
    read_ethernet("eth0", ALL);
    assert_int_equal(value_of(METRIC_RX_PAUSE), 0);
    assert_int_equal(value_of(METRIC_TX_PAUSE_0 + 4), 9);
}

TEST(wide_error_counters_come_with_the_traffic_reply)
{
    enum {
        METHOD = 3,
        SYMBOL_ERRORS = 64 + 72,
        XMIT_WAIT = 64 + 168
    };
    struct health_pma pma = {0};
    struct port_reader reader = {.port.layer = LAYER_INFINIBAND,
                                 .agent = {.port = 1, .abilities = {true, true, true}}};
    uint8_t *bytes = reader.agent.traffic_reply.bytes;
    pma_build_request(&reader.agent.traffic_reply, PMA_COUNTERS_EXTENDED, 1, 1);
    bytes[METHOD] |= 0x80;
    bytes[SYMBOL_ERRORS + 6] = bytes[SYMBOL_ERRORS + 7] = 0xff;
    bytes[XMIT_WAIT + 2] = 1;
    start_reading();
    health_pma_read(&pma, &reader, &(struct tick){.groups = ALL}, &sample);
    assert_int_equal(value_of(METRIC_SYMBOL_ERRORS), 65535);
    assert_int_equal(sample.data.items[0].shape.bits, 64);
    assert_int_equal(value_of(METRIC_XMIT_WAIT), INT64_C(1) << 40);
    assert_int_equal(reader.agent.last_id, 0);
    health_pma_close(&pma);
}

TEST(the_drivers_own_counters_are_listed_only_on_request_and_without_its_levels)
{
    const struct port port = {.path = "/port"};
    struct health_driver counters = {0};
    put("port/hw_counters/lifespan", "10\n");
    put("port/hw_counters/active_qps", "4\n");
    put("port/hw_counters/dup_req", "77\n");
    start_reading();
    health_driver_read(&counters, &root, &port, &(struct tick){.groups = GROUP_BIT(GROUP_ERRORS)},
                       &tally, &sample);
    assert_int_equal(sample.driver_data.count, 0);
    health_driver_read(&counters, &root, &port, &(struct tick){.groups = ALL}, &tally, &sample);
    assert_int_equal(sample.driver_data.count, 1);
    assert_string_equal(sample.driver_data.items[0].name, "dup_req");
    assert_int_equal(sample.driver_data.items[0].raw, 77);
    health_driver_close(&counters);
}

#define ID "3f2a9c01b7de0123456789abcdef0123456789abcdef0123456789abcdef0123"

TEST(jobs_and_containers_in_cgroups)
{
    static const char *const cases[][2] = {
        {"0::/system.slice/slurmstepd.scope/job_4711/step_0/user/task_0", "job 4711"},
        {"5:memory:/slurm_gpu17/uid_1000/job_12/step_batch\n1:name=systemd:/", "job 12"},
        {"0::/system.slice/docker-" ID ".scope", "container 3f2a9c01b7de"},
        {"0::/kubepods/burstable/pod1c9a0e1f-aaaa/" ID, "container 3f2a9c01b7de"},
        {"0::/system.slice/slurmstepd.scope/job_5/libpod-" ID, "job 5"},
        {"0::/lxc.payload.we\033b/init.scope", "container we?b"},
        {"0::/user.slice/job_7/session-3.scope", ""},
        {"0::/system.slice/slurmd.service", ""},
        {"", ""}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char job[64];
        process_parse_cgroup(cases[i][0], job, sizeof(job));
        assert_string_equal(job, cases[i][1]);
    }
}

TEST(a_thread_stands_for_its_process_and_one_that_is_hidden_is_still_listed)
{
    struct map users = {0};
    struct process process;
    put("proc/78/status", "Name:\tproxy\nTgid:\t70\nPid:\t78\nUid:\t1234\t0\t0\t0\n");
    put("proc/70/comm", "py\033[2Jthon\n");
    put("proc/70/cgroup", "0::/slurm/job_9\n");
    process_describe(&root, 78, &users, &process);
    assert_int_equal(process.pid, 70);
    assert_string_equal(process.user, "1234");
    assert_string_equal(process.command, "py?[2Jthon");
    assert_string_equal(process.job, "job 9");
    process_describe(&root, 99, &users, &process);
    assert_int_equal(process.pid, 99);
    assert_string_equal(process.user, "?");
    map_free(&users, free);
}

TEST(pcie_speeds_and_distances)
{
    const struct pci_device gpu = {
        .host_bridge = "pci0000:10", .bridges = {"root", "up", "down0"}, .bridge_count = 3};
    struct pci_device other = gpu;
    assert_int_equal(pci_parse_generation("2.5 GT/s"), 1);
    assert_int_equal(pci_parse_generation("32.0 GT/s PCIe"), 5);
    assert_int_equal(pci_parse_generation("Unknown"), 0);
    assert_near((double)pci_link_rate((struct pci_link){3, 16}), 126.03e9, 1e7);
    strcpy(other.bridges[2], "down1");
    assert_int_equal(pci_distance(&gpu, &other), PCI_ONE_SWITCH);
    other.bridge_count = 5;
    assert_int_equal(pci_distance(&gpu, &other), PCI_SWITCHES);
    strcpy(other.bridges[0], "root1");
    assert_int_equal(pci_distance(&gpu, &other), PCI_HOST_BRIDGE);
    strcpy(other.host_bridge, "pci0000:20");
    assert_int_equal(pci_distance(&gpu, &other), PCI_NUMA_NODE);
    other.numa_node = 1;
    assert_int_equal(pci_distance(&gpu, &other), PCI_SYSTEM);
}

static int make_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int clean_up(void **state)
{
    (void)state;
    health_ethernet_close(&ethernet);
    sample_free(&sample);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mlx5_pauses_by_direction_and_priority_and_its_discards),
        cmocka_unit_test(other_drivers_names_and_no_read_for_a_group_without_any),
        cmocka_unit_test(a_change_of_the_statistics_is_no_burst_of_pauses),
        cmocka_unit_test(a_bond_counts_the_members_that_have_no_device_of_their_own),
        cmocka_unit_test(dcb_is_believed_once_it_has_counted_a_pause),
        cmocka_unit_test(wide_error_counters_come_with_the_traffic_reply),
        cmocka_unit_test(
            the_drivers_own_counters_are_listed_only_on_request_and_without_its_levels),
        cmocka_unit_test(jobs_and_containers_in_cgroups),
        cmocka_unit_test(a_thread_stands_for_its_process_and_one_that_is_hidden_is_still_listed),
        cmocka_unit_test(pcie_speeds_and_distances),
    };
    return cmocka_run_group_tests(tests, make_folder, clean_up);
}
