// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/tournament.h"

enum {
    SHUFFLES_MAX = 2,
    RETRIES_MAX = 5
};

struct tournament tournament_new(size_t count)
{
    return (struct tournament){memory_new(count, sizeof(struct contestant)), count, 0, 0};
}

static size_t find_good(const struct tournament *tournament, bool is_server, size_t start)
{
    while (start < tournament->count && (tournament->ends[start].standing != END_GOOD ||
                                         tournament->ends[start].is_server != is_server))
        start++;
    return start;
}

/* Each keeps its role, and gets a partner that has passed in the other. */
static void pair_with_good(const struct tournament *tournament, struct matches *matches)
{
    size_t next_good[2] = {0, 0};
    for (size_t i = tournament->count; i-- > 0;) {
        const struct contestant *end = &tournament->ends[i];
        if (end->standing != END_UNTRIED && end->standing != END_SUSPECT)
            continue;
        const size_t good = find_good(tournament, !end->is_server, next_good[end->is_server]);
        next_good[end->is_server] = good + 1;
        if (good < tournament->count)
            VECTOR_PUSH(matches,
                        end->is_server ? (struct match){good, i} : (struct match){i, good});
    }
}

/* With no good end yet, other pairs may find two. */
static void shuffle(struct tournament *tournament, struct matches *matches)
{
    const size_t count = tournament->count;
    if (count < 3 || tournament->shuffles == SHUFFLES_MAX)
        return;
    tournament->shuffles++;
    for (size_t i = 0; i < count / 2; i++) {
        const size_t one = (2 * i + tournament->shuffles) % count, other = (one + 1) % count;
        VECTOR_PUSH(matches, tournament->ends[one].is_server ? (struct match){other, one}
                                                             : (struct match){one, other});
    }
}

void tournament_next(struct tournament *tournament, struct matches *matches)
{
    const size_t count = tournament->count;
    matches->count = 0;
    if (!tournament->rounds) {
        for (size_t i = 0; i < (count == 1 ? 1 : count / 2); i++)
            VECTOR_PUSH(matches, (struct match){i, i + count / 2});
    } else if (find_good(tournament, true, 0) == count) {
        shuffle(tournament, matches);
    } else if (tournament->rounds <= tournament->shuffles + RETRIES_MAX) {
        pair_with_good(tournament, matches);
    }
    tournament->rounds++;
}

void tournament_record(struct tournament *tournament, struct match match, bool passed,
                       size_t evidence)
{
    const size_t pair[] = {match.client, match.server};
    const bool had_good = tournament->ends[match.client].standing == END_GOOD ||
                          tournament->ends[match.server].standing == END_GOOD;
    for (size_t role = 0; role < LENGTH(pair); role++) {
        struct contestant *end = &tournament->ends[pair[role]];
        if (passed) {
            end->standing = END_GOOD;
            end->is_server = role;
        } else if (end->standing == END_UNTRIED || (had_good && end->standing == END_SUSPECT)) {
            *end = (struct contestant){.standing = had_good ? END_AT_FAULT : END_SUSPECT,
                                       .is_server = role,
                                       .failed_at_first = tournament->rounds == 1,
                                       .partner = pair[!role],
                                       .evidence = evidence};
        }
    }
}

void tournament_free(struct tournament *tournament)
{
    free(tournament->ends);
}
