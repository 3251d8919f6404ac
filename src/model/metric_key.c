// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/metric_key.h"

#include <string.h>

static const char *suffix_of(enum metric_id metric)
{
    static const char *const levels[] = {[UNIT_BYTES] = "_bytes",
                                         [UNIT_PERCENT] = "_percent",
                                         [UNIT_BITS_PER_S] = "_bits_per_s",
                                         [UNIT_WATTS] = "_watts",
                                         [UNIT_CELSIUS] = "_celsius"};
    const enum metric_unit unit = metrics[metric].unit;
    if (metrics[metric].kind == KIND_COUNTER)
        return "_per_s";
    return unit < LENGTH(levels) && levels[unit] ? levels[unit] : "";
}

const char *metric_key(char out[METRIC_KEY_SIZE], enum metric_id metric)
{
    stpcpy(stpcpy(out, metrics[metric].name), suffix_of(metric));
    return out;
}

bool metric_from_key(const char *key, enum metric_id *metric)
{
    for (enum metric_id id = 0; id < METRIC_COUNT; id++) {
        const size_t length = strlen(metrics[id].name);
        if (!strncasecmp(key, metrics[id].name, length) &&
            !strcasecmp(key + length, suffix_of(id))) {
            *metric = id;
            return true;
        }
    }
    return false;
}
