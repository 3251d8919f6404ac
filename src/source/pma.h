// SPDX-License-Identifier: GPL-2.0-or-later
/* Performance management MADs: building requests and decoding replies. No I/O. */
#ifndef IBTOP_SOURCE_PMA_H
#define IBTOP_SOURCE_PMA_H

#include "model/sample.h"

enum {
    PMA_MAD_SIZE = 256
};

enum pma_attribute {
    PMA_CLASS_PORT_INFO = 0x01,
    PMA_COUNTERS = 0x12,
    PMA_COUNTERS_EXTENDED = 0x1d
};

/* From ClassPortInfo. */
struct pma_abilities {
    bool wide_traffic; /* PortCountersExtended exists */
    bool wide_errors;  /* it has 64-bit error counters and PortXmitWait too */
    bool xmit_wait;
};

struct pma_mad {
    _Alignas(8) uint8_t bytes[PMA_MAD_SIZE];
};

/* Always a Get: ibtop never clears a counter. */
void pma_build_request(struct pma_mad *mad, enum pma_attribute attribute, uint32_t port,
                       uint32_t id);
uint32_t pma_id(const struct pma_mad *mad);
/* Whether this is a good reply for that attribute and port. */
bool pma_is_answer(const struct pma_mad *mad, enum pma_attribute attribute, uint32_t port);
struct pma_abilities pma_decode_abilities(const struct pma_mad *mad);
/* The attribute that holds the metric at its widest; false if the node has no such counter. */
bool pma_attribute_of(enum metric_id metric, struct pma_abilities abilities,
                      enum pma_attribute *attribute);
/* The metric from a reply to the attribute that pma_attribute_of named. */
struct datum pma_decode(const struct pma_mad *mad, enum metric_id metric);

#endif
