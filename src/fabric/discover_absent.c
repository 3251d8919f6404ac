// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/survey.h"

bool survey_is_possible(struct error *error)
{
    return error_needs_library(error, "--fabric", "libibnetdisc");
}

bool survey_discover(const char *port_name, uint32_t smps, struct survey *survey,
                     struct error *error)
{
    (void)port_name, (void)smps, (void)survey;
    return survey_is_possible(error);
}
