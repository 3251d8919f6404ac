// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/bench.h"

bench_view *const bench_view_json = NULL;
