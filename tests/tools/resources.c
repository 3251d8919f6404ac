// SPDX-License-Identifier: GPL-2.0-or-later
/* resources COMMAND...: runs it without output, then prints wall seconds, CPU seconds and peak MB.
 */
#include "base/child.h"
#include "base/clock.h"

#include <stdio.h>
#include <sys/resource.h>

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    const struct child_setup setup = {.argv = (const char *const *)argv + 1, .output = CHILD_NULL};
    struct child child;
    struct error error = {.text = "usage: resources COMMAND..."};
    struct rusage usage;
    const int64_t start_ns = clock_now_ns();
    if (argc < 2 || !child_start(&child, &setup, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return 127;
    }
    const int status = child_finish(&child);
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%.6f %.6f %.2f\n", clock_seconds(clock_now_ns() - start_ns),
           seconds(usage.ru_utime) + seconds(usage.ru_stime), (double)usage.ru_maxrss / 1024);
    return status;
}
