// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/ranking.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum {
    DIGIT_BITS = 8,
    DIGIT_VALUES = 1 << DIGIT_BITS
};

/* Of a key whose order as an integer is that of the numbers. Adding 0 makes -0 into 0. */
static size_t digit_of(double value, unsigned shift)
{
    const double number = value + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof(bits));
    return ((bits >> 63 ? ~bits : bits | UINT64_C(1) << 63) >> shift) % DIGIT_VALUES;
}

void ranks_sort(struct rank *ranks, size_t count)
{
    struct rank *spare = memory_resize(NULL, count, sizeof(*spare));
    for (unsigned shift = 0; count && shift < 64; shift += DIGIT_BITS) {
        size_t starts[DIGIT_VALUES + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[digit_of(ranks[i].value, shift) + 1]++;
        if (starts[digit_of(ranks->value, shift) + 1] == count)
            continue;
        for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[digit_of(ranks[i].value, shift)]++] = ranks[i];
        memcpy(ranks, spare, count * sizeof(*ranks));
    }
    free(spare);
}
