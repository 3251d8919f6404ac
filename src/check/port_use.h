// SPDX-License-Identifier: GPL-2.0-or-later
/* What each port is for. A site's values bind only the ports that jobs use. */
#ifndef IBTOP_CHECK_PORT_USE_H
#define IBTOP_CHECK_PORT_USE_H

#include "check/judge.h"

enum port_use {
    USE_JOBS,
    USE_OTHER, /* management or storage: up, but not of the host's fastest kind, or not named */
    USE_SPARE, /* down, and not known to have carried traffic */
    USE_IDLE,  /* a virtual function without traffic, or one that manages NVSwitch */
};

/* Call it first, for each inventory. */
void port_use_survey(struct judge *judge);
enum port_use port_use(const struct judge *judge, const struct part *port);
bool port_is_up(const struct part *port);
bool port_is_named(const struct judge *judge, const struct part *port);
/* Whether jobs use this port, or a port of this network interface or adapter. */
bool part_serves_jobs(const struct judge *judge, const struct part *part);
/* The same; and where the site has RoCE values, also the best Ethernet beside faster InfiniBand. */
bool part_serves_roce(const struct judge *judge, const struct part *part);
/* A network interface's port, or NULL; any other part itself. */
const struct part *port_of(const struct judge *judge, const struct part *part);
/* Those that are up and that jobs use, without the virtual functions of this host's adapters. */
size_t port_count_up(const struct judge *judge);

#endif
