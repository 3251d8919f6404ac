// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs each target on its corpus, without libFuzzer. A file named good-* must be taken, one named
 * bad-* refused, and for any file the target's properties must hold.
 */
#include "base/compiler.h"
#include "base/memory.h"
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "unit/unit.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool replay_file(const struct fuzz_target *target, const char *path)
{
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rbe");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof(bytes), file);
    assert_true(feof(file));
    fclose(file);
    fprintf(stderr, "%s\n", path); /* the last one named is the one that aborted */
    return fuzz_run(target, bytes, size);
}

static void replay_corpus(void **state)
{
    const struct fuzz_target *target = *state;
    const char *source = getenv("srcdir");
    char pattern[PATH_MAX];
    size_t good = 0;
    glob_t found;

    text_format(pattern, sizeof(pattern), "%s/tests/fuzz/corpus/%s/*", source ? source : ".",
                target->name);
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        const bool taken = replay_file(target, found.gl_pathv[i]);
        if (text_starts_with(name, taken ? "bad-" : "good-"))
            fail_msg("%s was %s", name, taken ? "taken" : "refused");
        good += taken;
    }
    globfree(&found);
    assert_true(good > 0);
}

int main(void)
{
    VECTOR(struct CMUnitTest) tests = {0};
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++)
        if (target->run) /* not without its library */
            VECTOR_PUSH(&tests, (struct CMUnitTest){.name = target->name,
                                                    .test_func = replay_corpus,
                                                    .initial_state = (void *)target});
    const int failures = _cmocka_run_group_tests("corpus", tests.items, tests.count, NULL, NULL);
    VECTOR_FREE(&tests);
    return failures;
}
