// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/unit.h"

#include "base/text.h"
#include "source/kernel_log.h"

TEST(errors_get_their_topic_gravity_and_source)
{
    static const struct {
        const char *record, *verdict;
    } lines[] = {
        // clang-format off
        {"4,1,7,-;NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.", "gpu 2 0000:3b:00"},
        {"4,1,7,-;NVRM: Xid (PCI:000f:01:00): 13, Graphics Exception", "gpu 0 000f:01:00"},
        {"4,1,7,-;NVRM: Xid (0000:03:00): 63, Row Remapper", "gpu 0 0000:03:00"},
        {"4,1,7,-;NVRM: Xid (PCI:0000:03:00): 74, NVLink", "gpu 1 0000:03:00"},
        {"4,1,7,-;NVRM: Xid (PCI:0000:03:00): 137, an illegal access by a peer", "gpu 0 0000:03:00"},
        {"4,1,7,-;NVRM: Xid (PCI:0000:03:00): 158, timeout", "gpu 2 0000:03:00"},
        {"3,1,7,-;nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 20034, Fatal, Link 2", "gpu 2 0000:05:00.0"},
        {"6,1,7,-;amdgpu 0000:83:00.0: amdgpu: GPU reset begin!", "gpu 1 0000:83:00.0"},
        {"4,1,7,-;pcieport 0000:00:01.0: DPC: containment event, status:0x1f01", "pcie 1 0000:00:01.0"},
        {"3,1,7,-;mlx4_core 0000:04:00.0: Internal error detected:", "rdma 2 0000:04:00.0"},
        {"4,1,7,-;NVRM: Xid (PCI:0000:03:00): 335, a number that ends as 79 in a byte", "gpu 1 0000:03:00"},
        {"3,1,7,-;nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 12028, Non-fatal, Link 32", "gpu 0 0000:05:00.0"},
        {"3,1,7,-;pcieport 0000:00:01.0: PCIe Bus Error: severity=Uncorrected (Fatal), type=x", "pcie 2 0000:00:01.0"},
        {"3,1,7,-;mlx5_core 0000:5e:00.1: PCIe Bus Error: severity=Uncorrectable (Non-Fatal)", "pcie 1 0000:5e:00.1"},
        {"4,1,7,c;nvme 10000:01:00.0: PCIe Bus Error: severity=Corrected, type=x", "pcie 0 10000:01:00.0"},
        {"3,1,7,-;mlx5_core 0000:5e:00.0: poll_health:801:(pid 0): device's health compromised", "rdma 2 0000:5e:00.0"},
        {"3,1,7,-;mlx5_core 0000:5e:00.0: mlx5_cmd_out_err:806: ACCESS_REG failed", "rdma 0 0000:5e:00.0"},
        {"11,1,7,-;infiniband mlx5_0: create_qp:3149: failed", "rdma 0 infiniband "},
        {"6,1,7,-;mlx5_core 0000:5e:00.0: firmware version: 28.39.1002", ""},
        {"6,1,7,-;r8169 0000:02:00.0 eth0: RTL8168h, XID 541", ""},
        {"6,1,7,-;pcieport 0000:00:01.0: DPC: error containment capabilities: Int Msg #0", ""},
        {" DEVICE=+pci:0000:5e:00.0; NVRM: Xid (PCI:0000:3b:00): 79", ""},
        {"", ""},
        // clang-format on
    };
    for (size_t i = 0; i < LENGTH(lines); i++) {
        struct log_error found = {.time_us = 7};
        char verdict[128] = "";
        if (kernel_log_classify(lines[i].record, &found))
            text_format(verdict, sizeof(verdict), "%s %d %s", found.topic, found.gravity,
                        found.source);
        assert_string_equal(verdict, lines[i].verdict);
        assert_int_equal(found.time_us, 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(errors_get_their_topic_gravity_and_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
