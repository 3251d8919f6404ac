// SPDX-License-Identifier: GPL-2.0-or-later
/* One run of the checks, on this host or on many: gathers the facts, and has them judged. */
#ifndef IBTOP_CHECK_INSPECTION_H
#define IBTOP_CHECK_INSPECTION_H

#include "check/log.h"
#include "check/rules.h"
#include "cluster/launch.h"

struct inspection {
    const struct sysroot *root;
    struct loop *loop;
    struct site site;
    struct spec devices;
    struct rule_choice rules;
    struct strings commands; /* "NAME=COMMAND" */
    int64_t timeout_ns;
    struct log_folder log;
    struct report report;
};

/* This host's facts, as far as the chosen rules need them. `root` is the inspection's, or a
 * capture's.
 */
bool inspection_gather(const struct inspection *inspection, const struct sysroot *root,
                       struct inventory *inventory, struct error *error);
/* A judge of one host, for the inspection's report. The caller frees it. */
struct judge *inspection_new_judge(struct inspection *inspection, const char *host,
                                   const struct inventory *inventory);
/* Each host sends its facts, and they are judged here, so only this host needs the INI file. */
bool inspection_hosts(struct inspection *inspection, const struct cluster *cluster,
                      struct error *error);
void inspection_free(struct inspection *inspection);

#endif
