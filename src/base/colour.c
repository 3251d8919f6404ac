// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/colour.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool colour_is_wanted(int fd)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fd) && !(no_colour && *no_colour) && terminal && strcmp(terminal, "dumb") != 0;
}

void colour_add(struct buffer *out, bool is_wanted, enum colour colour, const char *text)
{
    static const char *const codes[] = {[COLOUR_GOOD] = "32",
                                        [COLOUR_FAINT] = "2",
                                        [COLOUR_NOTE] = "36",
                                        [COLOUR_WARNING] = "1;33",
                                        [COLOUR_FAULT] = "1;31"};
    if (is_wanted && colour != COLOUR_NONE)
        buffer_format(out, "\033[%sm%s\033[0m", codes[colour], text);
    else
        buffer_add(out, text);
}
