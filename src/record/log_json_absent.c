// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/log_line.h"

enum log_line log_json_parse(const char *line, struct log_row *row)
{
    (void)line;
    return log_row_refuse(row, "JSON needs jansson, which this build of ibtop lacks");
}
