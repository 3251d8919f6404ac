// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts that `ibtop check` gathers. Their names stand in files, and travel between hosts. */
#ifndef IBTOP_MODEL_TRAIT_H
#define IBTOP_MODEL_TRAIT_H

#include <stdbool.h>

/* Numbers are decimal, and a yes or no is 1 or 0. */
enum trait {
    /* The host */
    TRAIT_HOST_NAME,
    TRAIT_KERNEL,
    TRAIT_VIRTUAL,
    TRAIT_PORT_LIST, /* known if the ports, the PCI devices and the kernel log could be listed */
    TRAIT_PCI_LIST,
    TRAIT_LOG_LINES,
    TRAIT_MODULES,       /* those of RDMA that are there, between spaces */
    TRAIT_DEAD_ADAPTERS, /* InfiniBand PCI functions without an RDMA device */
    TRAIT_USER,
    TRAIT_GROUPS,
    TRAIT_MEMLOCK, /* bytes, or "unlimited" */
    TRAIT_TUNED,
    TRAIT_IRQBALANCE,
    TRAIT_PEER_MEMORY, /* the module that lends GPU memory to adapters, or "" */
    TRAIT_OPEN_NVIDIA,
    TRAIT_SDK,
    /* A port; drivers and models serve PCI devices too */
    TRAIT_DEVICE,
    TRAIT_NUMBER,
    TRAIT_ROLE,  /* real, vf or nvswitch */
    TRAIT_LAYER, /* of link_layer_names */
    TRAIT_DRIVER,
    TRAIT_DRIVER_VERSION,
    TRAIT_MODEL,
    TRAIT_FIRMWARE,
    TRAIT_PCI,
    TRAIT_NETDEV,
    TRAIT_STATE, /* of link_state_names */
    TRAIT_PHYSICAL,
    TRAIT_RATE,        /* Mb/s of data */
    TRAIT_MEMBER_RATE, /* of a bond's fastest member */
    TRAIT_RATE_TEXT,
    TRAIT_LANES,
    TRAIT_SM_LID,
    TRAIT_HAS_CARRIED,
    TRAIT_RDMA_MTU,
    TRAIT_RDMA_MTU_MAX,
    TRAIT_GID, /* the best that it has: v2, v2-link-local, v1 or none */
    TRAIT_TRAFFIC_CLASS,
    TRAIT_TRAFFIC_CLASS_FILE,
    TRAIT_IPOIB_MODE,
    TRAIT_NODE,
    TRAIT_NODE_ACCESS, /* yes, denied or missing */
    TRAIT_NODE_GROUP,  /* if that group may use it */
    /* Its error counters, named as their files */
    TRAIT_SYMBOL_ERRORS,
    TRAIT_LINK_RECOVERIES,
    TRAIT_LINK_DOWNS,
    TRAIT_RECEIVE_ERRORS,
    TRAIT_REMOTE_ERRORS,
    TRAIT_SEND_DISCARDS,
    TRAIT_INTEGRITY_ERRORS,
    TRAIT_OVERRUNS,
    /* A network interface of a RoCE port */
    TRAIT_PORT,
    TRAIT_LINK,
    TRAIT_MTU,
    TRAIT_PROMISCUOUS,
    TRAIT_MASTER,
    TRAIT_BOND_MODE,
    TRAIT_MEMBER_LINK,
    TRAIT_MEMBER_STATE,
    TRAIT_PFC, /* a bit for each priority, as are the two of DCQCN */
    TRAIT_TRUST,
    TRAIT_DCQCN_REACTION,
    TRAIT_DCQCN_NOTIFICATION,
    /* A PCI device */
    TRAIT_LABEL,       /* mlx5_0, gpu3 */
    TRAIT_PARENT,      /* the bridge above it */
    TRAIT_SECOND_SLOT, /* the address of a Socket Direct card's other half, or "" */
    TRAIT_NUMA,
    TRAIT_ANSWERS,
    TRAIT_GENERATION,
    TRAIT_WIDTH,
    TRAIT_GENERATION_MAX,
    TRAIT_WIDTH_MAX,
    TRAIT_ACS, /* the control register, or "none" */
    TRAIT_ATS,
    TRAIT_READ_REQUEST,
    TRAIT_IOMMU, /* off, passthrough or translated */
    TRAIT_IOMMU_UNIT,
    TRAIT_INTERRUPTS,
    TRAIT_FAR_INTERRUPTS,
    TRAIT_LOCAL_CPUS,
    /* A GPU */
    TRAIT_LOST,
    TRAIT_VBIOS,
    TRAIT_BUSY, /* percent */
    TRAIT_TEMPERATURE,
    TRAIT_SLOWDOWN,   /* the temperature at which it slows its clocks */
    TRAIT_POWER,      /* watts, or why its driver fails the query */
    TRAIT_RETIREMENT, /* of bad memory: none, pending or failed */
    TRAIT_UNCORRECTED,
    /* Like lines of the kernel log */
    TRAIT_TOPIC, /* rdma, gpu or pcie */
    TRAIT_SOURCE,
    TRAIT_GRAVITY, /* an enum gravity */
    TRAIT_RECENT,
    TRAIT_TIMES,
    /* The last of those lines, or what a site's command wrote */
    TRAIT_TEXT,
    TRAIT_EXIT_STATUS,
    TRAIT_COUNT,
    TRAIT_FIRST_ERROR = TRAIT_SYMBOL_ERRORS,
    TRAIT_LAST_ERROR = TRAIT_OVERRUNS
};

enum gravity {
    GRAVITY_MINOR, /* corrected, an application's fault, or often harmless */
    GRAVITY_SERIOUS,
    GRAVITY_FATAL
};

struct trait_spec {
    const char *name;
    bool is_live; /* it comes from no file that a captured tree could hold */
};

extern const struct trait_spec trait_specs[TRAIT_COUNT];

#endif
