// SPDX-License-Identifier: GPL-2.0-or-later
/* The keys of [bench]. bench/job.c reads them. */
#include "config/config.h"

static const struct config_key keys[] = {
    {"write_min", 0},
    {"send_min", 0},
    {"read_min", 0},
    {"tcp_min", 0},
    {"latency_max", 0},
    {"p2p_command", CONFIG_COMMAND},
    {"gpu_to_gpu_min", 0},
    {"gpu_to_far_gpu_min", 0},
    {"cpu_to_gpu_min", 0},
    {"gpu_to_cpu_min", 0},
    {"gpu_pair_command", CONFIG_COMMAND},
    {"gpu_pair_min", 0},
    {"allreduce_command", CONFIG_COMMAND},
    {"allreduce_min", 0},
    {"hosts_per_group", 0},
    {"gpus_per_host", 0},
};
const struct config_section bench_section = CONFIG_SECTION("bench", keys);
