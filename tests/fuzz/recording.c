// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The target for recordings. SQLite reads the pages, so the input is what ibtop reads: rows. Each
 * line is a table's name and a row's values, between tabs; an empty value is NULL. Needs SQLite.
 */
#include "base/buffer.h"
#include "base/clock.h"
#include "base/compiler.h"
#include "fuzz/fuzz.h"
#include "record/archive.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

static const char *const tables[] = {"run",  "sample", "reading", "state",  "subject",
                                     "fact", "layout", "field",   "process"};

static sqlite3 *open_recording(const char *path)
{
    struct archive archive = {.pattern = path, .facts.interval_ns = NS_PER_S};
    struct sample sample = {.wall_ns = NS_PER_S, .baseline = true};
    struct error error;
    sqlite3 *database = NULL;

    REQUIRE(archive_write(&archive, &sample, 1, &error));
    archive_close(&archive);
    sample_free(&sample);
    REQUIRE(sqlite3_open(path, &database) == SQLITE_OK);
    sqlite3_exec(database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    return database;
}

/* A row that the schema refuses is left out. */
static void insert_row(sqlite3 *database, const char *table, char *values)
{
    struct buffer sql = {0};
    buffer_format(&sql, "INSERT OR IGNORE INTO %s VALUES (", table);
    while (values) {
        const char *value = strsep(&values, "\t");
        char *quoted = sqlite3_mprintf("%Q%c", *value ? value : NULL, values ? ',' : ')');
        buffer_add(&sql, quoted);
        sqlite3_free(quoted);
    }
    sqlite3_exec(database, buffer_text(&sql), NULL, NULL, NULL);
    buffer_free(&sql);
}

bool fuzz_recording(const struct fuzz_input *input)
{
    static sqlite3 *database;
    if (!database)
        database = open_recording(fuzz_path("recording"));

    REQUIRE(sqlite3_exec(database, "BEGIN", NULL, NULL, NULL) == SQLITE_OK);
    for (size_t i = 0; i < LENGTH(tables); i++) {
        char *sql = memory_format("DELETE FROM %s", tables[i]);
        REQUIRE(sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK);
        free(sql);
    }
    for (char *rest = input->text; rest;) {
        char *values = strsep(&rest, "\n");
        const char *table = strsep(&values, "\t");
        for (size_t i = 0; i < LENGTH(tables); i++)
            if (strcmp(table, tables[i]) == 0)
                insert_row(database, tables[i], values);
    }
    REQUIRE(sqlite3_exec(database, "COMMIT", NULL, NULL, NULL) == SQLITE_OK);
    return fuzz_replay(fuzz_path("recording"));
}
