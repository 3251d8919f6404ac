// SPDX-License-Identifier: GPL-2.0-or-later
/* libFuzzer's entry points. FUZZ_TARGET names the target; without it they are listed. */
#include "base/compiler.h"
#include "fuzz/fuzz.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's own
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const struct fuzz_target *chosen;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("FUZZ_TARGET");
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++) {
        if (target->run && !name)
            puts(target->name);
        else if (target->run && strcmp(target->name, name) == 0)
            chosen = target;
    }
    if (name && !chosen)
        fprintf(stderr, "this build has no target '%s'\n", name);
    if (!chosen)
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_run(chosen, bytes, size);
    return 0;
}

static bool is_numeric(uint8_t byte)
{
    return isdigit(byte) || byte == '.';
}

/* Changing bytes seldom makes a number at an edge and leaves the rest whole, so this does. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    // clang-format off
    static const char *const edges[] = {
        "0", "1", "-1", "64", "255", "65535", "2147483648", "4294967295", "4294967296",
        "999999999999999999", "1152921504606846975", "4611686018427387903", "9223372036854775807",
        "-9223372036854775808", "18446744073709551615", "0.000000001", "999.9", "1e29", "1e308",
        "-1e308", "1e-320", "nan", "inf", "null"};
    // clang-format on
    const char *edge = edges[(size_t)rand_r(&seed) % LENGTH(edges)];
    const size_t length = strlen(edge);
    size_t start = size ? (size_t)rand_r(&seed) % size : 0;

    while (start < size && !isdigit(bytes[start]))
        start++;
    if (start == size || size + length > room || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(bytes, size, room);
    size_t end = start;
    while (start && is_numeric(bytes[start - 1]))
        start--;
    while (end < size && is_numeric(bytes[end]))
        end++;
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t i = 0; i < length; i++)
        bytes[start + i] = (uint8_t)edge[i];
    return start + length + size - end;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
