// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/view.h"

const struct ping_view *const ping_json_view = NULL;
