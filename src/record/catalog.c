// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/catalog.h"

#include "base/text.h"
#include "record/file_kind.h"

#include <string.h>

static bool read_run(struct catalog *catalog, struct database *database, sqlite3_stmt *row)
{
    struct run run = {.file = catalog->files.count - 1,
                      .id = sqlite3_column_int64(row, 0),
                      .first_ns = sqlite3_column_int64(row, 1),
                      .last_ns = sqlite3_column_int64(row, 2),
                      .samples = sqlite3_column_int64(row, 3),
                      .facts = {.started_ns = sqlite3_column_int64(row, 4),
                                .interval_ns = sqlite3_column_int64(row, 5),
                                .burst_ns = sqlite3_column_int64(row, 6)}};
    text_make_word(text_copy(run.facts.host, sizeof(run.facts.host), database_text(row, 7)));
    text_copy(run.facts.boot_id, sizeof(run.facts.boot_id), database_text(row, 8));
    if (run.first_ns <= 0 || run.last_ns < run.first_ns || !time_is_sane(run.last_ns) ||
        run.facts.interval_ns <= 0 || !time_is_sane(run.facts.interval_ns) ||
        run.facts.burst_ns < 0 || !time_is_sane(run.facts.burst_ns) || run.samples <= 0)
        return database_damaged(database, "a run has impossible times");
    VECTOR_PUSH(&catalog->runs, run);
    catalog->has_many_hosts |= strcmp(run.facts.host, catalog->runs.items[0].facts.host) != 0;
    return true;
}

static bool read_runs(struct catalog *catalog, const char *path, struct error *error)
{
    struct database *database = database_open(path, false, error);
    if (!database)
        return false;
    VECTOR_PUSH(&catalog->files, (struct catalog_file){.path = memory_copy_text(path)});
    database_begin_reading(database);
    /* A first transaction that was cut short has just been rolled back to nothing. */
    if (database_number(database, "PRAGMA application_id", NULL)) {
        sqlite3_stmt *row = database_query(database,
                                           "SELECT id, first_ns, last_ns, samples, started_ns, "
                                           "interval_ns, burst_ns, host, boot_id FROM run",
                                           NULL);
        while (catalog->runs.count <= CATALOG_RUNS_MAX && database_next_row(database, row))
            read_run(catalog, database, row);
    }
    const bool read = database_end(database, error);
    database_close(database);
    return read && (catalog->runs.count <= CATALOG_RUNS_MAX ||
                    error_set(error, "more than %d runs; give -f fewer files", CATALOG_RUNS_MAX));
}

bool catalog_add(struct catalog *catalog, const char *path, struct error *error)
{
    bool added = true;
    for (unsigned spill = 0; spill <= SPILL_FILES_MAX && added; spill++) {
        char *name = file_spill_path(path, spill);
        enum file_kind kind = FILE_ABSENT;
        added = file_kind_find(name, &kind, error);
        if (added && kind == FILE_RECORDING)
            added = read_runs(catalog, name, error);
        else if (added && !spill && kind != FILE_EMPTY)
            added = error_set(error,
                              "%s is not a recording; to replay several logs, join them: cat A B | "
                              "ibtop -f -",
                              name);
        free(name);
    }
    return added;
}

static int compare_runs(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    if (a->first_ns != b->first_ns)
        return a->first_ns < b->first_ns ? -1 : 1;
    return (a->last_ns > b->last_ns) - (a->last_ns < b->last_ns);
}

void catalog_sort(struct catalog *catalog)
{
    VECTOR_SORT(&catalog->runs, compare_runs);
}

/* A file stays open after its run, since the next one is mostly in it too. */
struct database *catalog_borrow(struct catalog *catalog, const struct run *run, struct error *error)
{
    struct catalog_file *wanted = &catalog->files.items[run->file];
    if (!wanted->database) {
        VECTOR_EACH (file, &catalog->files)
            if (!file->users) {
                database_close(file->database);
                file->database = NULL;
            }
        wanted->database = database_open(wanted->path, false, error);
    }
    wanted->users += wanted->database != NULL;
    return wanted->database;
}

void catalog_return(struct catalog *catalog, const struct run *run)
{
    catalog->files.items[run->file].users--;
}

void catalog_free(struct catalog *catalog)
{
    VECTOR_EACH (file, &catalog->files) {
        database_close(file->database);
        free(file->path);
    }
    VECTOR_FREE(&catalog->files);
    VECTOR_FREE(&catalog->runs);
}
