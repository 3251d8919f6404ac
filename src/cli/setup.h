// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Putting a monitor run together. Each feature has a file cli/setup_NAME.c with its options and a
 * step that adds its feed, probes or outputs if they ask for it; monitor_command.c has their order.
 */
#ifndef IBTOP_CLI_SETUP_H
#define IBTOP_CLI_SETUP_H

#include "cli/command.h"
#include "output/formats.h"
#include "source/selection.h"

struct setup {
    const struct invocation *invocation;
    struct session session;
    struct selection selection;
    enum source_choice source;
    bool is_demo;
    struct style style;
    bool columns_given;
    enum format_choice format;
    bool format_given;
    bool stream_asked; /* by -q or --format */
    bool wants_summary;
    bool wants_screen;    /* a step may still take this back, as long as setup_screen has not run */
    struct feed *sampler; /* once setup_local has run, if this host's ports are the feed */
    struct output *stream; /* once setup_stream has run, unless the format is none */
    bool is_done;          /* a step has done all that was asked, as --list-ports does */
};

/* Whether an operand is INTERVAL or COUNT, and so no SPEC. */
bool operand_is_number(const char *word);

typedef bool setup_step(struct setup *setup, struct error *error);

extern const struct option_group port_options, timing_options, stream_options, health_options,
    record_options, export_options, fabric_options, cluster_options;

/* What to watch, when, and how to show it. */
setup_step setup_selection, setup_timing, setup_style;
/* Feeds. The first three do nothing unless their options are given; then the last does nothing. */
setup_step setup_replay, setup_hosts, setup_fabric, setup_local;
/* The probes for GPUs and processes, and --findings. */
setup_step setup_health;
/* Outputs. */
setup_step setup_recording, setup_export, setup_wrap, setup_stream, setup_screen;

#endif
