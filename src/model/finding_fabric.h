// SPDX-License-Identifier: GPL-2.0-or-later
/* What the fabric's rules share. For model/ alone. */
#ifndef IBTOP_MODEL_FINDING_FABRIC_H
#define IBTOP_MODEL_FINDING_FABRIC_H

#include "model/finding.h"

enum {
    LINK_LABEL_SIZE = 160
};

/* "gpu17_mlx5_3:1 (to leaf04:17)". */
const char *fabric_link_label(char out[LINK_LABEL_SIZE], const struct row *row);

/* The rules that compare the links of a switch, and switches. */
struct hubs *hubs_new(void);
void hubs_add_link(struct hubs *hubs, const struct row *row);
/* Judges what was added, and frees `hubs`. */
void hubs_finish(struct hubs *hubs, struct findings *findings);

#endif
