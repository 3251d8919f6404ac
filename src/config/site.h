// SPDX-License-Identifier: GPL-2.0-or-later
/* What a site says that its hosts should be like: the INI file's values for `check`, parsed. */
#ifndef IBTOP_CONFIG_SITE_H
#define IBTOP_CONFIG_SITE_H

#include "config/config.h"

#include <stdint.h>

enum site_key {
    SITE_PORT_COUNT,
    SITE_RATE, /* Mb/s */
    SITE_RDMA_MTU,
    SITE_PCIE_GENERATION,
    SITE_PCIE_WIDTH,
    SITE_READ_REQUEST,
    SITE_ACS, /* 0 off, 1 on */
    SITE_ATS,
    SITE_IOMMU, /* an enum site_iommu */
    SITE_NETDEV_MTU,
    SITE_BONDING_MODE,
    SITE_PFC_PRIORITY,
    SITE_TRUST, /* 0 PCP, 1 DSCP */
    SITE_TRAFFIC_CLASS,
    SITE_DCQCN,
    SITE_GPU_COUNT,
    SITE_GPU_GENERATION,
    SITE_GPU_WIDTH,
    SITE_GPU_TEMPERATURE,
    SITE_KEY_COUNT
};

enum site_iommu {
    SITE_IOMMU_OFF,
    SITE_IOMMU_PASSTHROUGH,
    SITE_IOMMU_TRANSLATED
};

/* A zeroed one says nothing. Its text is the config's. */
struct site {
    bool has[SITE_KEY_COUNT];
    uint32_t values[SITE_KEY_COUNT];
    const char *hosts;   /* a host list, or NULL */
    const char *devices; /* a SPEC of the ports that jobs use, or NULL */
};

bool site_parse(struct site *site, const struct config *config, struct error *error);
/* The word for the value of a key that takes words, as the file has it; NULL past the last. */
const char *site_word(enum site_key key, uint32_t value);

#endif
