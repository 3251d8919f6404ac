// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/recording.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/message.h"
#include "base/text.h"
#include "record/run_reader.h"

#include <string.h>

enum {
    CONCURRENT_RUNS_MAX = 4096
};

/* A run that is under way. */
struct strand {
    const struct run *run;
    struct run_reader *reader;
    struct sample *head;
    uint64_t rank; /* in the order of their first showing; 0 before that */
    bool is_guest; /* it began beside another, so its subjects join one by one */
    struct map joined;
};

struct recording {
    struct history history;
    struct catalog catalog;
    size_t next_run;
    int64_t from_ns;
    VECTOR(struct strand) strands;
    uint64_t ranks;
    const struct run *last_run; /* of the last sample given */
    int64_t last_ns;
    struct sample joint;
    bool told_of_overlap;
};

static struct recording *recording_of(struct history *history)
{
    return CONTAINER_OF(history, struct recording, history);
}

static void end_strand(struct recording *recording, struct strand *strand)
{
    run_reader_free(strand->reader);
    catalog_return(&recording->catalog, strand->run);
    map_free(&strand->joined, NULL);
    recording->strands.count--;
    memmove(strand, strand + 1,
            (size_t)(recording->strands.items + recording->strands.count - strand) *
                sizeof(*strand));
}

static void begin_strand(struct recording *recording, const struct run *run)
{
    struct error error;
    struct database *database = NULL;
    if (recording->strands.count == CONCURRENT_RUNS_MAX)
        error_set(&error, "more than %d runs overlap; give -f fewer files", CONCURRENT_RUNS_MAX);
    else
        database = catalog_borrow(&recording->catalog, run, &error);
    if (!database) {
        history_note_failure(&recording->history, &error);
        return;
    }
    struct run_reader *reader = run_reader_new(
        &recording->history, database, run, recording->catalog.has_many_hosts, recording->from_ns);
    VECTOR_PUSH(&recording->strands, (struct strand){.run = run, .reader = reader});
}

/* Cron starts a run just before the last one ends. Letting that one end first loses no interval. */
static int64_t turn_ns(const struct strand *strand)
{
    return strand->head->wall_ns + (strand->rank ? 0 : strand->run->facts.interval_ns / 8 + 1);
}

static struct strand *find_earliest(struct recording *recording)
{
    struct strand *earliest = NULL;
    for (size_t i = 0; i < recording->strands.count;) {
        struct strand *strand = &recording->strands.items[i];
        if (!(strand->head = run_reader_peek(strand->reader))) {
            end_strand(recording, strand);
            continue;
        }
        if (!earliest || turn_ns(strand) < turn_ns(earliest))
            earliest = strand;
        i++;
    }
    return earliest;
}

static struct strand *find_next_strand(struct recording *recording)
{
    struct strand *earliest = find_earliest(recording);
    while (recording->next_run < recording->catalog.runs.count) {
        const struct run *run = &recording->catalog.runs.items[recording->next_run];
        if (earliest && run->first_ns > turn_ns(earliest))
            break;
        recording->next_run++;
        if (run->last_ns < recording->from_ns)
            continue;
        begin_strand(recording, run);
        earliest = find_earliest(recording);
    }
    return earliest;
}

/* Whether a run that was shown first has the subject; with NULL, whether there is such a run. */
static bool is_taken(const struct recording *recording, const struct strand *strand,
                     const char *name)
{
    VECTOR_EACH (other, &recording->strands)
        if (other->rank && (!strand->rank || other->rank < strand->rank) &&
            (!name || run_reader_has_subject(other->reader, name)))
            return true;
    return false;
}

static void copy_reading(struct sample *to, const struct sample *from, size_t place, size_t *driver)
{
    const struct reading *reading = &from->readings.items[place];
    sample_add_copy_of(to, reading);
    for (uint32_t i = 0; i < reading->count; i++)
        sample_put_datum(to, from->data.items[reading->first + i]);
    for (; *driver < from->driver_data.count && from->driver_data.items[*driver].reading <= place;
         ++*driver)
        if (from->driver_data.items[*driver].reading == place)
            sample_put_driver_counter(to, from->driver_data.items[*driver].name,
                                      from->driver_data.items[*driver].raw);
}

/* What is left of a guest's sample without the subjects of earlier runs; NULL if nothing is. */
static struct sample *join(struct recording *recording, struct strand *strand)
{
    struct sample *head = strand->head, *joint = &recording->joint;
    size_t driver = 0;
    bool has_rates = false;
    sample_clear(joint);
    if (head->baseline)
        map_free(&strand->joined, NULL);
    VECTOR_EACH (reading, &head->readings) {
        const char *name = reading->subject->name;
        if (is_taken(recording, strand, name)) {
            if (!recording->told_of_overlap && !head->baseline)
                message(MESSAGE_NOTE, "two runs recorded %s at once; the earlier one is shown",
                        name);
            recording->told_of_overlap |= !head->baseline;
            continue;
        }
        if (map_get(&strand->joined, name))
            has_rates = true;
        else
            sample_add_fresh_start(joint, reading,
                                   reading->count ? &head->data.items[reading->first] : NULL);
        copy_reading(joint, head, (size_t)(reading - head->readings.items), &driver);
    }
    VECTOR_EACH (reading, &joint->readings)
        map_put(&strand->joined, reading->subject->name, strand);
    VECTOR_EACH (process, &head->processes)
        VECTOR_PUSH(&joint->processes, *process);
    joint->has_processes = head->has_processes;
    joint->wall_ns = head->wall_ns;
    joint->partial = head->partial || !has_rates;
    return joint->readings.count ? joint : NULL;
}

/* A run that moves to another file starts there with a copy of its last sample. */
static bool carries_on(const struct recording *recording, const struct strand *strand)
{
    const struct run *last = recording->last_run;
    return last && last->facts.started_ns == strand->run->facts.started_ns &&
           recording->last_ns == strand->head->wall_ns;
}

static struct sample *take_head(struct recording *recording, struct strand *strand)
{
    const struct run *last = recording->last_run;
    struct sample *sample = strand->head;
    const bool is_first = !strand->rank;
    run_reader_skip(strand->reader);
    if (is_first)
        strand->is_guest = is_taken(recording, strand, NULL);
    if (is_first && !strand->is_guest && carries_on(recording, strand)) {
        strand->rank = ++recording->ranks;
        return NULL;
    }
    sample->baseline |= is_first && !strand->is_guest;
    if (strand->is_guest && !(sample = join(recording, strand)))
        return NULL;
    if (is_first)
        strand->rank = ++recording->ranks;
    const struct run_facts *facts = &strand->run->facts;
    recording->history.rebooted = sample->baseline && last && *facts->boot_id &&
                                  *last->facts.boot_id && !strcmp(facts->host, last->facts.host) &&
                                  strcmp(facts->boot_id, last->facts.boot_id) != 0;
    recording->last_run = strand->run;
    recording->last_ns = sample->wall_ns;
    return sample;
}

static enum history_result next(struct history *history, struct sample **sample)
{
    struct recording *recording = recording_of(history);
    for (struct strand *strand; (strand = find_next_strand(recording));)
        if ((*sample = take_head(recording, strand)))
            return HISTORY_SAMPLE;
    return HISTORY_END;
}

static void seek(struct history *history, int64_t from_ns)
{
    struct recording *recording = recording_of(history);
    while (recording->strands.count)
        end_strand(recording, &recording->strands.items[recording->strands.count - 1]);
    recording->next_run = 0;
    recording->from_ns = from_ns;
    recording->last_run = NULL;
}

static void close_recording(struct history *history)
{
    struct recording *recording = recording_of(history);
    seek(history, 0);
    VECTOR_FREE(&recording->strands);
    catalog_free(&recording->catalog);
    sample_free(&recording->joint);
    free(recording);
}

static void describe(struct history *history, const struct catalog *catalog)
{
    const struct run *first = &catalog->runs.items[0];
    history->first_ns = first->first_ns;
    history->interval_ns = first->facts.interval_ns;
    text_copy(history->host, sizeof(history->host), first->facts.host);
    VECTOR_EACH (run, &catalog->runs) {
        if (run->last_ns > history->last_ns)
            history->last_ns = run->last_ns;
        if (run->facts.interval_ns < history->interval_ns)
            history->interval_ns = run->facts.interval_ns;
        if (run->facts.burst_ns)
            history->burst_ns = run->facts.burst_ns;
    }
}

struct history *recording_open(const struct history_request *request, struct error *error)
{
    static const struct history_ops ops = {next, seek, close_recording};
    struct recording *recording = memory_new(1, sizeof(*recording));
    struct history *history = &recording->history;
    *history =
        (struct history){.ops = &ops, .can_rewind = true, .wait_fd = -1, .spec = request->spec};
    VECTOR_EACH (path, &request->paths) {
        if (catalog_add(&recording->catalog, *path, error))
            continue;
        if (recording->catalog.runs.count > CATALOG_RUNS_MAX) {
            history_close(history);
            return NULL;
        }
        history_note_failure(history, error);
    }
    if (!recording->catalog.runs.count) {
        *error = history->error;
        if (!history->failed)
            error_set(error, "%s holds no samples yet", request->paths.items[0]);
        history_close(history);
        return NULL;
    }
    catalog_sort(&recording->catalog);
    describe(history, &recording->catalog);
    return history;
}
