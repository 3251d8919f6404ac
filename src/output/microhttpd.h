// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * libmicrohttpd, loaded on demand. Linked, it and its TLS library would double the memory and the
 * start-up time of every run that serves nothing.
 */
#ifndef IBTOP_OUTPUT_MICROHTTPD_H
#define IBTOP_OUTPUT_MICROHTTPD_H

#include "base/error.h"

#include <microhttpd.h>

#if MHD_VERSION < 0x00097002
typedef int microhttpd_result;
#else
typedef enum MHD_Result microhttpd_result;
#endif

// clang-format off
#define MICROHTTPD_CALLS(CALL) \
    CALL(start_daemon) CALL(stop_daemon) CALL(get_daemon_info) CALL(get_timeout) CALL(run) \
    CALL(create_response_from_buffer) CALL(add_response_header) CALL(queue_response) \
    CALL(destroy_response) CALL(get_connection_info)
// clang-format on

struct microhttpd {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared here
#define MICROHTTPD_POINTER(name) __typeof__(&MHD_##name) name;
    MICROHTTPD_CALLS(MICROHTTPD_POINTER)
};

/* It stays loaded. */
bool microhttpd_load(struct microhttpd *library, struct error *error);

#endif
