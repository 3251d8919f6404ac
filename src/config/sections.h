// SPDX-License-Identifier: GPL-2.0-or-later
/* The list of the INI file's sections, and the look-up of names as people type them. */
#ifndef IBTOP_CONFIG_SECTIONS_H
#define IBTOP_CONFIG_SECTIONS_H

#include "config/config.h"

enum {
    CONFIG_NAME_SIZE = 48
};

/* NULL, with an error that has the nearest name, for one that is unknown. */
const struct config_section *sections_find(const char *typed, struct error *error);
/* Likewise; `section` is NULL before the first heading. Sets `name` to the key's own spelling. */
const struct config_key *sections_find_key(const struct config_section *section, const char *typed,
                                           char name[CONFIG_NAME_SIZE], struct error *error);

#endif
