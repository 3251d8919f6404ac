// SPDX-License-Identifier: GPL-2.0-or-later
/* TransferBench within each host, with the slowest path of each kind held against its limit. */
#ifndef IBTOP_BENCH_COPIES_H
#define IBTOP_BENCH_COPIES_H

#include "bench/survey.h"

bool copies_run(const struct bench_survey *survey, struct error *error);

#endif
