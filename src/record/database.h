// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A connection to one recording. It keeps its statements prepared, and its first failure: after
 * that every call does nothing, so callers check once, at the end. One thread at a time.
 */
#ifndef IBTOP_RECORD_DATABASE_H
#define IBTOP_RECORD_DATABASE_H

#include "base/error.h"
#include "base/memory.h"

#include <sqlite3.h>
#include <stdint.h>

struct database;

struct sql_value {
    int type; /* SQLITE_INTEGER, SQLITE_TEXT or SQLITE_NULL */
    int64_t number;
    const char *text;
};

#define SQL_INT(value)                                                                             \
    {                                                                                              \
        SQLITE_INTEGER, (int64_t)(value), NULL                                                     \
    }
/* NULL stays NULL. */
#define SQL_TEXT(value)                                                                            \
    {                                                                                              \
        SQLITE_TEXT, 0, (value)                                                                    \
    }
#define SQL_INT_IF(known, value)                                                                   \
    {                                                                                              \
        (known) ? SQLITE_INTEGER : SQLITE_NULL, (int64_t)(value), NULL                             \
    }
#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__, {0, 0, NULL}})

/* Takes no lock. To write, the file is made if it is absent. */
struct database *database_open(const char *path, bool to_write, struct error *error);
/* Rolls back what is not committed. NULL is allowed. */
void database_close(struct database *database);

/* False, with no failure kept, if someone else holds the lock for all that time. */
bool database_lock(struct database *database, int patience_ms);
void database_begin_reading(struct database *database);
/* Ends every statement, commits, and reports the failure if there was one. */
bool database_end(struct database *database, struct error *error);

/* `sql` is a literal, and each has one statement object. `values` may be NULL. */
sqlite3_stmt *database_query(struct database *database, const char *sql,
                             const struct sql_value *values);
bool database_next_row(struct database *database, sqlite3_stmt *statement);
/* The first column of the first row, or 0. */
int64_t database_number(struct database *database, const char *sql, const struct sql_value *values);
/* Returns the new row's id, after an INSERT. */
int64_t database_do(struct database *database, const char *sql, const struct sql_value *values);
void database_run_script(struct database *database, const char *script);
/* "" for NULL. */
const char *database_text(sqlite3_stmt *statement, int column);

/* For rows that contradict each other. Returns false. */
bool database_damaged(struct database *database, const char *cause);
bool database_is_ok(const struct database *database);
/* Whether the file has been deleted or renamed since it was opened. */
bool database_has_moved(struct database *database);

#endif
