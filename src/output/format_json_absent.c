// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/formats.h"

const struct format *format_json(struct error *error)
{
    error_needs_library(error, "--format json", "jansson");
    return NULL;
}
