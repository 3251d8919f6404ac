// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/cpu_list.h"

#include "base/number.h"

cpu_set_t cpu_list_parse(const char *text)
{
    cpu_set_t cpus;
    uint64_t first = 0;
    CPU_ZERO(&cpus);
    for (; number_scan_u64(&text, &first); text += *text == ',') {
        uint64_t last = first;
        if (*text == '-' && (text++, !number_scan_u64(&text, &last)))
            break;
        for (uint64_t cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, &cpus);
    }
    return cpus;
}
