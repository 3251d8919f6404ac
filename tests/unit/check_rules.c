// SPDX-License-Identifier: GPL-2.0-or-later
/* Each rule on a healthy host, and on that host with one thing changed. */
#include "unit/unit.h"

#include "base/text.h"
#include "check/peers.h"

#include <string.h>

/* Parts are separated by ';' and fields by '|'. A later mention of a part adds to it. */
#define ERRORS                                                                                     \
    "|symbol_error=0|link_error_recovery=0|link_downed=1|port_rcv_errors=0|port_xmit_discards=0"   \
    "|port_rcv_remote_physical_errors=0|local_link_integrity_errors=0"                             \
    "|excessive_buffer_overrun_errors=0"
#define PORT                                                                                       \
    "|number=1|role=real|driver=mlx5_core|model=A|firmware=1.2|state=up|rate_mbits=400000"         \
    "|rdma_mtu=4096|rdma_mtu_max=4096|node=/dev/x|node_access=yes" ERRORS
#define IB PORT "|layer=InfiniBand|rate=400G NDR|lanes=4|sm_lid=1|ipoib_mode=datagram"
#define LINK "|generation=5|width=16|generation_max=5|width_max=16"
#define WIRE                                                                                       \
    "|port=r:1|link=up|master=bond0|member_link=up|member_state=active|pfc=32|trust=dscp"          \
    "|dcqcn_reaction=255|dcqcn_notification=255"
#define DOWN "port|b:1|state=down|physical=Polling|rate_mbits?|has_carried="
#define MANAGEMENT                                                                                 \
    "port|m:1|device=m" PORT "|layer=Ethernet|model=B|rate_mbits=25000|rate=25G|rdma_mtu=1024;"    \
    "netdev|eno1|port=m:1|link=up|mtu=1500|promiscuous=1;"
#define LOGGED "log|x|times=1|text=oops|recent=1|source=dsp1|topic="

static const char healthy[] =
    "ibtop-facts|1;"
    "host|host|kernel=6.8.0|virtual=0|port_list=3|pci_list=9|log_lines=9|user=alice|groups=users"
    "|modules=ib_uverbs rdma_ucm ib_umad|memlock=unlimited|tuned=hpc-compute|irqbalance=0"
    "|peer_memory=nvidia_peermem|open_nvidia=0|sdk=CUDA 12.4;"
    "port|a:1|device=a|pci=nic|netdev=ib0" IB ";port|b:1|device=b" IB ";"
    "port|r:1|device=r|netdev=bond0|layer=Ethernet|rate=400G|gid=v2|traffic_class=160" PORT
    "|traffic_class_file=/tc;"
    "netdev|bond0|port=r:1|link=up|mtu=9100|promiscuous=0|bond_mode=802.3ad;"
    "netdev|eth0" WIRE ";netdev|eth1" WIRE ";"
    "bridge|root|parent=|acs=29" LINK ";bridge|usp|parent=root|acs=none" LINK ";"
    "bridge|dsp0|parent=usp|acs=0" LINK ";bridge|dsp1|parent=usp|acs=0" LINK ";"
    "adapter|nic|label=a|driver=mlx5_core|parent=dsp0|ats=0|read_request=4096|iommu=off"
    "|interrupts=8|far_interrupts=0|local_cpus=0-3" LINK ";"
    "gpu|gpu|label=gpu0|driver=nvidia|driver_version=550|model=G|parent=dsp1|iommu=off|answers=1"
    "|lost=0|vbios=96|busy_percent=0|temperature_c=40|power_w=70|retirement=none|uncorrected=0" LINK
    ";command|sdk|exit_status=0|text=v1;";

#define SITE(key, value) .has[SITE_##key] = true, .values[SITE_##key] = (value)
#define NO_SITE                                                                                    \
    {                                                                                              \
        .hosts = NULL                                                                              \
    }
#define PASS RESULT_PASS
#define SKIP RESULT_SKIP
#define NOTE RESULT_ADVICE
#define WARN RESULT_WARN
#define FAIL RESULT_FAIL

/* The check's worst result, and some of its found, expected and fix. */
static const struct example {
    const char *check;
    enum result_status status;
    const char *change, *words;
    struct site site;
} examples[] = {
    // clang-format off
    {"port.state", PASS, DOWN "0", "", NO_SITE},
    {"port.state", FAIL, DOWN "1", "after carrying traffic|up|ibportstate -C b -P 1 -D 0 1 reset", NO_SITE},
    {"port.state", FAIL, DOWN "1|physical=Disabled", "-D 0 1 enable", NO_SITE},
    {"port.state", FAIL, DOWN "0", "down", {.devices = "a,b"}},
    {"port.state", SKIP, DOWN "0|has_carried?no counter", "no counter", NO_SITE},
    {"port.state", PASS, DOWN "0|role=vf", "", NO_SITE},
    {"port.state", PASS, DOWN "1|role=nvswitch", "", NO_SITE},
    {"port.state", FAIL, DOWN "1|device=$(id)", "-C '$(id)' -P", NO_SITE},
    {"port.state", FAIL, "port|b:1|state=init", "sminfo -C b -P 1", NO_SITE},
    {"port.sm", FAIL, "port|b:1|state=init", "no subnet manager", NO_SITE},
    {"port.sm", FAIL, "port|b:1|sm_lid=0", "no subnet manager", NO_SITE},
    {"port.rate", FAIL, "port|b:1|rate_mbits=100000|lanes=1|rate=100G NDR 1X", "100G NDR 1X|400G NDR", NO_SITE},
    {"port.rate", WARN, "port|b:1|rate_mbits=200000|rate=200G HDR", "200G HDR|400G NDR", NO_SITE},
    {"port.rate", PASS, "port|b:1|rate_mbits=200000|sm_lid=9", "", NO_SITE},
    {"port.rate", SKIP, "port|b:1|rate_mbits=100000|lanes=2|model=C", "can be its full width", NO_SITE},
    {"port.rate", PASS, MANAGEMENT, "", {SITE(RATE, 400000)}},
    {"port.rate", FAIL, "", "|800G|", {SITE(RATE, 800000)}},
    {"port.rate", PASS, "port|b:1|rate_mbits=54545", "", {SITE(RATE, 56000)}},
    {"port.rate", PASS, "port|b:1|rate_mbits=32000", "", {SITE(RATE, 40000)}},
    {"port.rate", FAIL, "port|b:1|rate_mbits=40000", "", {SITE(RATE, 56000)}},
    {"port.errors", WARN, "port|b:1|symbol_error=11", "symbol_error 11|few or none|perfquery -C b -P 1 -R", NO_SITE},
    {"port.errors", WARN, "port|b:1|local_link_integrity_errors=15", "15 (stuck", NO_SITE},
    {"port.errors", WARN, "port|b:1|link_downed=255|symbol_error?", "255 (stuck", NO_SITE},
    {"port.mtu", NOTE, "port|r:1|rdma_mtu=1024", "ip link set bond0 mtu 4200", NO_SITE},
    {"port.mtu", FAIL, "port|b:1|rdma_mtu=2048", "2048|4096", {SITE(RDMA_MTU, 4096)}},
    {"port.mtu", PASS, MANAGEMENT, "", {SITE(RDMA_MTU, 4096)}},
    {"port.count", PASS, MANAGEMENT "port|v:1" IB "|role=vf|has_carried=1", "3 up", {SITE(PORT_COUNT, 3)}},
    {"port.count", FAIL, DOWN "0", "2 up|3 up", {SITE(PORT_COUNT, 3)}},
    {"port.count", WARN, "", "3 up|2 up", {SITE(PORT_COUNT, 2)}},
    {"port.count", SKIP, "port|b:1|state?unreadable", "unreadable", {SITE(PORT_COUNT, 3)}},
    {"port.count", FAIL, "", "no port of c", {.devices = "a,c"}},
    {"pcie.link", FAIL, "adapter|nic|width=8", "Gen5 x8|Gen5 x16", NO_SITE},
    {"pcie.link", FAIL, "adapter|nic|generation=4", "Gen4 x16|Gen5 x16", NO_SITE},
    {"pcie.link", WARN, "adapter|nic|width=8;port|a:1|rate_mbits=200000", "Gen5 x8", NO_SITE},
    {"pcie.link", PASS, "adapter|nic|generation=4;bridge|dsp0|generation_max=4", "", NO_SITE},
    {"pcie.link", FAIL, "adapter|nic|generation=4;bridge|dsp0|generation_max=4", "Gen4 x16|Gen5 x16", {SITE(PCIE_GENERATION, 5)}},
    {"pcie.link", PASS, "", "", {SITE(PCIE_GENERATION, 4), SITE(PCIE_WIDTH, 16)}},
    {"pcie.link", SKIP, "adapter|nic|width=8;host|host|virtual=1", "can't be seen", NO_SITE},
    {"pcie.link", PASS, "gpu|gpu|generation=1;bridge|dsp1|generation=1", "", {SITE(GPU_GENERATION, 5)}},
    {"pcie.link", WARN, "gpu|gpu|generation=1|busy_percent=99", "Gen1 x16", NO_SITE},
    {"pcie.link", FAIL, "gpu|gpu|width=4", "Gen5 x4", NO_SITE},
    {"pcie.link", WARN, "bridge|usp|width=8", "uplink at Gen5 x8|Gen5 x16, which both ends can do|lspci -vv -s usp", NO_SITE},
    {"pcie.bandwidth", WARN, "adapter|nic|generation=4;bridge|dsp0|generation_max=4", "252 Gb/s through Gen4 x16|400 Gb/s", NO_SITE},
    {"pcie.bandwidth", WARN, "bridge|usp|width=4", "126 Gb/s through Gen5 x4 at usp", NO_SITE},
    {"pcie.bandwidth", NOTE, "adapter|nic|generation=4|generation_max=4", "252 Gb/s", NO_SITE},
    {"pcie.bandwidth", PASS, "adapter|nic|generation=4|second_slot=twin", "two slots", NO_SITE},
    {"pcie.bandwidth", PASS, "adapter|nic|generation=4;port|a:1|member_rate_mbits=200000", "", NO_SITE},
    {"pcie.acs", FAIL, "bridge|dsp0|acs=29", "between gpu0 and a to the CPU", NO_SITE},
    {"pcie.acs", FAIL, "bridge|dsp1|acs=4", "setpci -s dsp1 ECAP_ACS+0x6.w=0000", NO_SITE},
    {"pcie.acs", PASS, "bridge|dsp0|acs=1", "", NO_SITE},
    {"pcie.acs", PASS, "bridge|dsp0|acs=29;host|host|virtual=1", "", NO_SITE},
    {"pcie.acs", PASS, "bridge|dsp0|acs=29;gpu|gpu|driver=vfio-pci", "", NO_SITE},
    {"pcie.acs", PASS, "bridge|dsp0|acs=29;gpu|gpu|parent=", "", NO_SITE},
    {"pcie.acs", PASS, "bridge|dsp0|acs=93;adapter|nic|ats=1", "", NO_SITE},
    {"pcie.acs", FAIL, "", "on|off|setpci -s root", {SITE(ACS, 0)}},
    {"pcie.acs", FAIL, "", "off|on|setpci -s dsp0 ECAP_ACS+0x6.w=001d", {SITE(ACS, 1)}},
    {"pcie.ats", FAIL, "adapter|nic|ats=1", "mlxconfig -d nic set ATS_ENABLED=0", {SITE(ATS, 0)}},
    {"pcie.ats", PASS, "adapter|nic|ats=1", "on", NO_SITE},
    {"pcie.read_request", FAIL, "adapter|nic|read_request=512", "512|4096|setpci -s nic CAP_EXP+0x8.w=5000:7000", {SITE(READ_REQUEST, 4096)}},
    {"pcie.read_request", NOTE, "adapter|nic|read_request=128", "w=2000:7000", NO_SITE},
    {"pcie.iommu", WARN, "gpu|gpu|iommu=translated", "iommu.passthrough=1", NO_SITE},
    {"pcie.iommu", PASS, "gpu|gpu|iommu=translated|iommu_unit=smmu3.0x05", "", NO_SITE},
    {"pcie.iommu", FAIL, "", "off|passthrough", {SITE(IOMMU, SITE_IOMMU_PASSTHROUGH)}},
    {"roce.link", FAIL, "netdev|bond0|link=down", "ip link set bond0 up", NO_SITE},
    {"roce.mtu", FAIL, "netdev|bond0|mtu=1500", "1500|9100|ip link set bond0 mtu 9100", {SITE(NETDEV_MTU, 9100)}},
    {"roce.mtu", FAIL, "netdev|bond0|mtu=1500;port|r:1|rate_mbits=100000", "1500", {SITE(NETDEV_MTU, 9100)}},
    {"roce.mtu", PASS, MANAGEMENT, "9100", {SITE(NETDEV_MTU, 9100)}},
    {"roce.promiscuous", WARN, "netdev|bond0|promiscuous=1", "ip link set bond0 promisc off", NO_SITE},
    {"roce.promiscuous", PASS, "netdev|bond0|promiscuous=1|master=br0", "", NO_SITE},
    {"roce.bond_mode", FAIL, "netdev|bond0|bond_mode=active-backup", "active-backup|802.3ad", {SITE(BONDING_MODE, 4)}},
    {"roce.bond_mode", FAIL, "netdev|eth7|port=r:1", "not in a bond", {SITE(BONDING_MODE, 4)}},
    {"roce.bond_mode", WARN, "netdev|bond0|bond_mode=balance-rr", "balance-rr", NO_SITE},
    {"roce.bond_member", FAIL, "netdev|eth1|member_link=down", "down in bond0|up|ip link set eth1 up", NO_SITE},
    {"roce.bond_member", FAIL, "netdev|eth1|link=down", "down in bond0", NO_SITE},
    {"roce.bond_member", WARN, "netdev|eth1|link=down;port|r:1|rate_mbits=25000", "down in bond0", NO_SITE},
    {"roce.bond_member", WARN, "netdev|eth1|member_state=backup", "outside bond0's aggregate", NO_SITE},
    {"roce.bond_member", PASS, "netdev|eth1|member_state=backup;netdev|bond0|bond_mode=active-backup", "", NO_SITE},
    {"roce.pfc", PASS, "", "on for priority 5", {SITE(PFC_PRIORITY, 5)}},
    {"roce.pfc", FAIL, "netdev|eth1|pfc=9", "priority 0,3|on for priority 5|dcb pfc set dev eth1 prio-pfc 5:on", {SITE(PFC_PRIORITY, 5)}},
    {"roce.trust", FAIL, "netdev|eth1|trust=pcp", "pcp|dscp|mlnx_qos -i eth1 --trust dscp", {SITE(TRUST, 1)}},
    {"roce.traffic_class", PASS, "", "160", {SITE(TRAFFIC_CLASS, 162)}},
    {"roce.traffic_class", FAIL, "port|r:1|traffic_class=not set", "not set|160|echo 160 > /tc", {SITE(TRAFFIC_CLASS, 160)}},
    {"roce.dcqcn", FAIL, "netdev|eth1|dcqcn_reaction=8", "/sys/class/net/eth1/ecn/roce_[rn]p/enable/5", {SITE(PFC_PRIORITY, 5)}},
    {"roce.dcqcn", FAIL, "netdev|eth1|dcqcn_notification=0", "notification point off", {SITE(DCQCN, 1)}},
    {"roce.dcqcn", FAIL, "", "echo 0", {SITE(DCQCN, 0)}},
    {"roce.dcqcn", NOTE, "netdev|eth1|dcqcn_reaction=0", "reaction point off", NO_SITE},
    {"roce.gid", FAIL, "port|r:1|gid=none", "dev bond0", NO_SITE},
    {"roce.gid", WARN, "port|r:1|gid=v1", "only RoCE v1", NO_SITE},
    {"roce.gid", FAIL, "port|r:1|gid=v1", "only RoCE v1", {SITE(TRUST, 1)}},
    {"roce.gid", NOTE, "port|r:1|gid=v2-link-local", "link-local", NO_SITE},
    {"gpu.count", FAIL, "", "1|8", {SITE(GPU_COUNT, 8)}},
    {"gpu.bus", FAIL, "gpu|gpu|answers=0", "fallen off", NO_SITE},
    {"gpu.bus", FAIL, "gpu|gpu|lost=1", "fallen off", NO_SITE},
    {"gpu.temperature", WARN, "gpu|gpu|temperature_c=87|slowdown_c=87", "87 C|at most 86 C|nvidia-smi -i gpu", NO_SITE},
    {"gpu.temperature", FAIL, "", "40 C|at most 39 C", {SITE(GPU_TEMPERATURE, 39)}},
    {"gpu.power", FAIL, "gpu|gpu|power_w=NVML fails", "NVML fails", NO_SITE},
    {"gpu.power", WARN, "gpu|gpu|power_w=0", "0 W", NO_SITE},
    {"gpu.retirement", FAIL, "gpu|gpu|retirement=pending", "--gpu-reset", NO_SITE},
    {"gpu.retirement", FAIL, "gpu|gpu|retirement=failed", "replace", NO_SITE},
    {"gpu.ecc", FAIL, "gpu|gpu|uncorrected=2", "2 uncorrectable", NO_SITE},
    {"gpu.direct", WARN, "host|host|peer_memory=", "modprobe nvidia_peermem", NO_SITE},
    {"gpu.direct", PASS, "host|host|peer_memory=|open_nvidia=1", "dma-buf|", NO_SITE},
    {"gpu.direct", WARN, "host|host|peer_memory=|open_nvidia=1|kernel=5.4.0", "neither", NO_SITE},
    {"gpu.direct", SKIP, "host|host|peer_memory=;gpu|gpu|driver=metax", "doesn't know", NO_SITE},
    {"host.modules", WARN, "host|host|modules=rdma_ucm ib_umad", "modprobe ib_uverbs", NO_SITE},
    {"host.modules", NOTE, "host|host|modules=ib_uverbs rdma_ucm", "modprobe ib_umad", NO_SITE},
    {"host.modules", WARN, "host|host|dead_adapters=0000:5e:00.0", "0000:5e:00.0", NO_SITE},
    {"host.access", FAIL, "port|a:1|node_access=denied|node_group=rdma", "usermod -aG rdma alice", {.devices = "a"}},
    {"host.access", WARN, "port|a:1|node_access=missing", "/dev/x is missing", NO_SITE},
    {"host.memlock", WARN, "host|host|memlock=65536", "memlock unlimited", NO_SITE},
    {"host.memlock", NOTE, "host|host|memlock=65536|user=root", "", NO_SITE},
    {"host.command", WARN, "command|sdk|exit_status=127|text=not found", "exit status 127: not found", NO_SITE},
    {"log.rdma", FAIL, LOGGED "rdma|gravity=2", "1 line: oops", NO_SITE},
    {"log.gpu", FAIL, LOGGED "gpu|gravity=2", "grep -F dsp1", NO_SITE},
    {"log.gpu", WARN, LOGGED "gpu|gravity=2|recent=0", "over a day ago", NO_SITE},
    {"log.gpu", NOTE, LOGGED "gpu|gravity=0", "", NO_SITE},
    {"log.pcie", FAIL, LOGGED "pcie|gravity=2", "", NO_SITE},
    {"log.pcie", WARN, LOGGED "pcie|gravity=2|source=disk", "", NO_SITE},
    {"log.pcie", WARN, LOGGED "pcie|gravity=0|times=100", "100 lines", NO_SITE},
    {"advice.ipoib", NOTE, "port|a:1|ipoib_mode=connected", "/sys/class/net/ib0/mode", NO_SITE},
    {"advice.tuned", NOTE, "host|host|tuned=balanced", "tuned-adm", NO_SITE},
    {"advice.irqbalance", NOTE, "host|host|irqbalance=1", "running", NO_SITE},
    {"advice.interrupts", NOTE, "adapter|nic|far_interrupts=3", "3 of 8", NO_SITE},
    /* The changed host is the last of four. */
    {"cluster.firmware", WARN, "port|b:1|firmware=1.1", "3 hosts have 1.2; n4 has 1.1 and 1.2|1.2|", NO_SITE},
    {"cluster.firmware", PASS, "port|b:1|firmware=9|model=C", "", NO_SITE},
    {"cluster.driver", WARN, "port|a:1|driver_version=24.10", "n4 has 24.10", NO_SITE},
    {"cluster.kernel", WARN, "host|host|kernel=5.15", "3 hosts have 6.8.0; n4 has 5.15", NO_SITE},
    {"cluster.gpu_driver", WARN, "gpu|gpu|driver_version=535", "n4 has 535|550|modinfo nvidia", NO_SITE},
    {"cluster.vbios", WARN, "gpu|gpu|vbios=92", "n4 has 92", NO_SITE},
    {"cluster.vbios", SKIP, "gpu|gpu|vbios?no NVML", "no NVML", NO_SITE},
    {"cluster.sdk", WARN, "host|host|sdk=none", "n4 has none", NO_SITE},
    {"cluster.ports", WARN, DOWN "0", "3 hosts have 3 up; n4 has 2 up", NO_SITE},
    {"cluster.gpus", WARN, "gpu|another", "3 hosts have 1; n4 has 2", NO_SITE},
    {"cluster.settings", WARN, "netdev|eth1|pfc=8", "n4 has on for priority 3", NO_SITE},
    {"cluster.commands", WARN, "command|sdk|text=v2", "3 hosts have v1; n4 has v2", NO_SITE},
    // clang-format on
};

static void read_facts(struct inventory *inventory, const char *change)
{
    char *text = memory_format("%s%s", healthy, change);
    struct error error;
    for (char *bar = text; (bar = strchr(bar, '|'));)
        *bar = '\t';
    for (char *rest = text; rest;)
        assert_true(inventory_read_line(inventory, strsep(&rest, ";"), &error));
    free(text);
}

/* One host for each of `changes`, named n1, n2... */
static struct report judge_hosts(const char *check, const struct site *site,
                                 const char *const *changes, size_t count)
{
    struct report report = {0};
    struct strings only = {0};
    struct rule_choice choice = {0};
    struct spec devices = {0};
    struct peers peers = {0};
    struct error error;
    strings_add(&only, check);
    assert_true(rules_choose(&choice, &only, &(struct strings){0}, &error));
    assert_true(!site->devices || spec_parse(&devices, site->devices, &error));
    for (size_t i = 0; i < count; i++) {
        char name[24];
        struct inventory inventory = {0};
        struct judge judge = {
            .report = &report, .site = site, .devices = &devices, .inventory = &inventory};
        judge.host = text_format(name, sizeof(name), "n%zu", i + 1);
        read_facts(&inventory, changes[i]);
        if (count > 1)
            peers_add(&peers, &choice, &judge);
        else
            rules_apply(&choice, &judge);
        inventory_free(&inventory);
    }
    peers_finish(&peers, &report);
    report_sort(&report);
    peers_free(&peers);
    spec_free(&devices);
    VECTOR_FREE(&choice);
    strings_free(&only);
    return report;
}

static void expect_worst(struct report report, const char *check, enum result_status status,
                         const char *words)
{
    char text[4096];
    if (!report.count)
        fail_msg("%s gave no result", check);
    const struct result *worst = &report.items[0]->result;
    text_format(text, sizeof(text), "%s|%s|%s", worst->found, worst->expected, worst->fix);
    if (worst->status != status || !strstr(text, words))
        fail_msg("%s: wanted %d with '%s', got %d: %s", check, status, words, worst->status, text);
    assert_true(status < WARN || (*worst->expected && *worst->fix));
    report_free(&report);
}

static struct report judge_example(const struct example *example)
{
    const char *const changes[] = {"", "", "", example->change};
    const size_t count = text_starts_with(example->check, "cluster.") ? LENGTH(changes) : 1;
    return judge_hosts(example->check, &example->site, changes + LENGTH(changes) - count, count);
}

TEST(each_example_gets_its_verdict)
{
    for (const struct example *one = examples; one < examples + LENGTH(examples); one++)
        expect_worst(judge_example(one), one->check, one->status, one->words);
}

TEST(each_rule_passes_the_healthy_host_and_has_an_example_that_does_not_pass)
{
    struct rule_choice all = {0};
    struct error error;
    assert_true(rules_choose(&all, &(struct strings){0}, &(struct strings){0}, &error));
    VECTOR_EACH (rule, &all) {
        const struct example unchanged = {.check = (*rule)->name, .change = ""};
        bool can_object = false;
        if (!(*rule)->apply)
            continue;
        expect_worst(judge_example(&unchanged), unchanged.check, PASS, "");
        for (size_t i = 0; i < LENGTH(examples); i++)
            can_object |= !strcmp(examples[i].check, unchanged.check) && examples[i].status > SKIP;
        if (!can_object)
            fail_msg("%s has no failing example", unchanged.check);
    }
    VECTOR_FREE(&all);
}

TEST(what_could_not_be_read_neither_passes_nor_fails)
{
    static const char *const structure[] = {"device", "role", "layer", "port", "parent", "pci"};
    struct inventory inventory = {0};
    struct buffer change = {0};
    read_facts(&inventory, "");
    for (enum part_kind kind = 0; kind < PART_KIND_COUNT; kind++) {
        VECTOR_EACH (part, &inventory.parts[kind]) {
            buffer_format(&change, ";%s|%s", part_kind_names[kind], (*part)->name);
            for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
                bool is_kept =
                    !(*part)->values[trait] || (kind == PART_PORT && trait == TRAIT_STATE);
                for (size_t i = 0; i < LENGTH(structure); i++)
                    is_kept |= strcmp(structure[i], trait_specs[trait].name) == 0;
                if (!is_kept)
                    buffer_format(&change, "|%s?denied", trait_specs[trait].name);
            }
        }
    }
    const struct site site = {SITE(ACS, 0), SITE(NETDEV_MTU, 9100), SITE(GPU_COUNT, 8)};
    struct report report = judge_hosts("*", &site, (const char *[]){change.data}, 1);
    assert_in_range(report.totals[SKIP], 50, 100);
    VECTOR_EACH (entry, &report)
        if ((*entry)->result.status != SKIP)
            assert_string_equal((*entry)->result.check, "port.state");
    report_free(&report);
    buffer_free(&change);
    inventory_free(&inventory);
}

TEST(an_unused_port_fails_only_if_it_is_up_on_most_other_hosts)
{
    const struct site site = {.hosts = NULL};
    expect_worst(judge_hosts("port.state", &site, (const char *[]){"", "", DOWN "0", DOWN "0"}, 4),
                 "port.state", FAIL, "up on 2 of 3 other hosts|up|ibportstate -C b");
    expect_worst(judge_hosts("port.state", &site, (const char *[]){"", DOWN "0", DOWN "0"}, 3),
                 "port.state", PASS, "");
}

TEST(without_a_majority_each_side_is_named)
{
    const char *const changes[] = {"", "", "host|host|kernel=5.15", "host|host|kernel=5.15"};
    struct report report = judge_hosts("cluster.kernel", &(struct site){.hosts = NULL}, changes, 4);
    assert_int_equal(report.totals[WARN], 4);
    expect_worst(report, "cluster.kernel", WARN, "n[3-4] have 5.15; n[1-2] have 6.8.0");
}

TEST(facts_read_back_as_they_were_written)
{
    struct inventory first = {0}, second = {0};
    struct buffer text = {0}, again = {0};
    struct error error;
    read_facts(&first, "gpu|gpu|vbios?a cause = b?|newer=1;newer|thing|x=1");
    part_set(inventory_part(&first, PART_COMMAND, "a\tb"), TRAIT_TEXT, "one\ttwo\nend\033[m");
    inventory_write(&first, false, &text);
    char *copy = memory_copy_text(text.data);
    for (char *rest = copy; rest;)
        assert_true(inventory_read_line(&second, strsep(&rest, "\n"), &error));
    inventory_write(&second, false, &again);
    assert_true(second.is_complete);
    assert_string_equal(text.data, again.data);
    assert_non_null(strstr(again.data, "command\ta?b\ttext=one?two?end?[m\n"));
    assert_non_null(strstr(again.data, "\tvbios?a cause = b?\t"));
    free(copy);
    buffer_free(&text);
    buffer_free(&again);
    inventory_free(&first);
    inventory_free(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_gets_its_verdict),
        cmocka_unit_test(each_rule_passes_the_healthy_host_and_has_an_example_that_does_not_pass),
        cmocka_unit_test(what_could_not_be_read_neither_passes_nor_fails),
        cmocka_unit_test(an_unused_port_fails_only_if_it_is_up_on_most_other_hosts),
        cmocka_unit_test(without_a_majority_each_side_is_named),
        cmocka_unit_test(facts_read_back_as_they_were_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
