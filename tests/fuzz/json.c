// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for JSON logs, and for the samples that hosts send. Needs jansson. */
#include "base/clock.h"
#include "base/compiler.h"
#include "cluster/merger.h"
#include "fuzz/fuzz.h"

#include <string.h>

/* One reader takes both kinds of log; only the corpus differs. */
bool fuzz_json_log(const struct fuzz_input *input)
{
    return fuzz_text_log(input);
}

struct line_feed {
    struct feed feed;
    char *rest;
};

/* Two hosts send the lines in turn, one a second each. */
static bool start(struct feed *feed, struct loop *loop, const struct schedule *schedule,
                  struct feed_listener *listener, struct error *error)
{
    (void)loop, (void)error;
    char **rest = &CONTAINER_OF(feed, struct line_feed, feed)->rest;
    struct relay_time now = {NS_PER_S, INT64_C(1798891200) * NS_PER_S};
    struct strings names = {0};
    struct sample sample = {0};
    struct merger merger;

    strings_add(&names, "gpu01");
    strings_add(&names, "gpu02");
    merger_init(&merger, &names, schedule);
    for (size_t host = 0; *rest && **rest; host ^= 1) {
        merger_take_line(&merger, host, strsep(rest, "\n"), now);
        now.now_ns += NS_PER_S / 2;
        now.wall_ns += NS_PER_S / 2;
        if (merger_take_round(&merger, now, &sample))
            listener->sample(listener, &sample);
        sample_clear(&sample);
    }
    listener->end(listener, merger.failed ? &(struct error){.text = "a host failed"} : NULL);
    sample_free(&sample);
    merger_free(&merger);
    strings_free(&names);
    return true;
}

static void keep_feed(struct feed *feed)
{
    (void)feed;
}

bool fuzz_samples(const struct fuzz_input *input)
{
    static const struct feed_ops ops = {.start = start, .close = keep_feed};
    struct line_feed lines = {{.ops = &ops}, input->text};
    return fuzz_watch(&lines.feed, (struct schedule){.interval_ns = NS_PER_S});
}
