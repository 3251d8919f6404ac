// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/formats.h"

const struct format *format_by_choice(enum format_choice choice, struct error *error)
{
    if (choice == FORMAT_TEXT)
        return &format_text;
    error_usage(error, "this format is not built yet");
    return NULL;
}
