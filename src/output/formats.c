// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/formats.h"

const struct format *format_by_choice(enum format_choice choice, struct error *error)
{
    static const struct format *const formats[FORMAT_NONE + 1] = {[FORMAT_TEXT] = &format_text,
                                                                  [FORMAT_CSV] = &format_csv,
                                                                  [FORMAT_PROMETHEUS] =
                                                                      &format_prometheus};
    return choice == FORMAT_JSON ? format_json(error) : formats[choice];
}
