// SPDX-License-Identifier: GPL-2.0-or-later
/* Which ports the user asked for: "mlx5_0:1-3;mlx5_1:2,4", "mlx5_*", "ib0". */
#ifndef IBTOP_MODEL_SPEC_H
#define IBTOP_MODEL_SPEC_H

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

enum {
    SPEC_PORT_MAX = 65535,
    SPEC_LENGTH_MAX = 1 << 16
};

struct port_range {
    uint32_t first, last;
};

struct spec_term {
    char *pattern;                   /* a device or netdev name, or a glob */
    VECTOR(struct port_range) ports; /* none: all of them */
    bool first_port_only;
};

/* A zeroed spec is empty. */
struct spec {
    VECTOR_OF(struct spec_term);
};

/* Adds the terms of `text`. An error points at the character at fault. */
bool spec_parse(struct spec *spec, const char *text, struct error *error);
/* Adds one term, for the ports in a list like "1,3-5"; with NULL, for the device's first port. */
bool spec_add_ports(struct spec *spec, const char *pattern, const char *ports, struct error *error);
bool spec_term_is_glob(const struct spec_term *term);
bool spec_term_matches_name(const struct spec_term *term, const char *name);
bool spec_term_matches_port(const struct spec_term *term, uint32_t port, bool is_first_port);
void spec_free(struct spec *spec);

#endif
