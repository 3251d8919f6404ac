// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/database.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

enum {
    READER_PATIENCE_MS = 10000,
    VALUE_BYTES_MAX = 1 << 20
};

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
};

struct database {
    sqlite3 *connection;
    char *path;
    bool to_write, failed;
    struct error error;
    VECTOR(struct prepared) prepared;
};

bool database_damaged(struct database *database, const char *cause)
{
    if (!database->failed)
        error_set(&database->error,
                  "%s is damaged (%s); %s'sqlite3 FILE .recover | sqlite3 NEW' saves what is left",
                  database->path, cause,
                  database->to_write ? "move it away or record elsewhere; " : "");
    database->failed = true;
    return false;
}

static const char *remedy_for(const struct database *database, int code, int cause)
{
    if (code == SQLITE_READONLY_ROLLBACK)
        return "its writer was killed in mid-write. Its owner's next 'ibtop -f' or 'ibtop -o' "
               "mends "
               "that; or copy it, with its -journal file, to a folder of your own";
    if ((code & 0xff) == SQLITE_BUSY)
        return "a program that writes it is stopped or very slow; see 'fuser -v FILE'";
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
        return "what was recorded so far is kept; free some space";
    if (cause == EMFILE)
        return "raise 'ulimit -n'";
    if (cause == ENOLCK)
        return "its file system has no locks; on NFS, start the lock daemon";
    if (cause == ENOENT)
        return "make its folder first";
    if ((code & 0xff) == SQLITE_IOERR)
        return "see 'dmesg'";
    return database->to_write ? "it takes write permission for the file and for its folder"
                              : "check its permissions";
}

static bool check(struct database *database, int code)
{
    const int kind = code & 0xff;
    if (kind == SQLITE_OK || kind == SQLITE_ROW || kind == SQLITE_DONE || database->failed)
        return !database->failed;
    const bool from_system = kind == SQLITE_IOERR || kind == SQLITE_CANTOPEN;
    const int cause = from_system ? sqlite3_system_errno(database->connection) : 0;
    if (!from_system && kind != SQLITE_BUSY && kind != SQLITE_FULL && kind != SQLITE_READONLY &&
        kind != SQLITE_PERM)
        return database_damaged(database, sqlite3_errmsg(database->connection));
    database->failed = true;
    return error_set(&database->error, "can't %s %s: %s; %s",
                     database->to_write ? "record to" : "read", database->path,
                     cause                     ? strerror(cause)
                     : kind == SQLITE_FULL     ? "the disk is full"
                     : kind == SQLITE_READONLY ? "no permission to write"
                                               : sqlite3_errstr(code),
                     remedy_for(database, code, cause));
}

/* Only tables are used, so a view or trigger in a file from elsewhere is never run. */
static int allow_tables_only(void *context, int action, const char *first, const char *second,
                             const char *schema, const char *view_or_trigger)
{
    (void)context, (void)action, (void)first, (void)second, (void)schema;
    return view_or_trigger ? SQLITE_DENY : SQLITE_OK;
}

struct database *database_open(const char *path, bool to_write, struct error *error)
{
    /* A reader that may write rolls back what a killed writer left; SQLite falls back by itself. */
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (to_write ? SQLITE_OPEN_CREATE : 0);
    struct database *database = memory_new(1, sizeof(*database));
    char *plain = memory_format("%s%s", *path == '/' ? "" : "./", path); /* no "file:" URI */
    *database = (struct database){.path = memory_copy_text(path), .to_write = to_write};
    if (check(database, sqlite3_open_v2(plain, &database->connection, flags, NULL))) {
        sqlite3_extended_result_codes(database->connection, true);
        sqlite3_limit(database->connection, SQLITE_LIMIT_LENGTH, VALUE_BYTES_MAX);
        sqlite3_set_authorizer(database->connection, allow_tables_only, NULL);
        if (to_write && sqlite3_db_readonly(database->connection, "main") == 1)
            check(database, SQLITE_READONLY);
    }
    free(plain);
    if (!database->failed)
        return database;
    *error = database->error;
    database_close(database);
    return NULL;
}

void database_close(struct database *database)
{
    if (!database)
        return;
    VECTOR_EACH (entry, &database->prepared)
        sqlite3_finalize(entry->statement);
    VECTOR_FREE(&database->prepared);
    sqlite3_close(database->connection);
    free(database->path);
    free(database);
}

void database_run_script(struct database *database, const char *script)
{
    if (!database->failed)
        check(database, sqlite3_exec(database->connection, script, NULL, NULL, NULL));
}

/* The whole lock is taken first, so that nothing later in the transaction can meet a reader. */
bool database_lock(struct database *database, int patience_ms)
{
    sqlite3_busy_timeout(database->connection, patience_ms);
    const int code = sqlite3_exec(database->connection, "BEGIN EXCLUSIVE", NULL, NULL, NULL);
    if ((code & 0xff) == SQLITE_BUSY)
        return false;
    check(database, code);
    return true;
}

void database_begin_reading(struct database *database)
{
    database->failed = false; /* one bad page doesn't hide the other runs */
    sqlite3_busy_timeout(database->connection, READER_PATIENCE_MS);
    database_do(database, "BEGIN", NULL);
}

bool database_end(struct database *database, struct error *error)
{
    VECTOR_EACH (entry, &database->prepared)
        sqlite3_reset(entry->statement);
    database_do(database, "COMMIT", NULL);
    if (!database->failed)
        return true;
    sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    *error = database->error;
    return false;
}

static sqlite3_stmt *find_statement(struct database *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    VECTOR_EACH (entry, &database->prepared)
        if (entry->sql == sql)
            return entry->statement;
    if (check(database, sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL)))
        VECTOR_PUSH(&database->prepared, (struct prepared){sql, statement});
    return statement;
}

sqlite3_stmt *database_query(struct database *database, const char *sql,
                             const struct sql_value *values)
{
    sqlite3_stmt *statement = database->failed ? NULL : find_statement(database, sql);
    sqlite3_reset(statement);
    for (int i = 0; statement && values && values[i].type; i++)
        if (values[i].type == SQLITE_INTEGER)
            sqlite3_bind_int64(statement, i + 1, values[i].number);
        else
            check(database, sqlite3_bind_text(statement, i + 1, values[i].text, -1, SQLITE_STATIC));
    return statement;
}

bool database_next_row(struct database *database, sqlite3_stmt *statement)
{
    const int code = database->failed ? SQLITE_DONE : sqlite3_step(statement);
    if (code != SQLITE_ROW)
        check(database, code);
    return code == SQLITE_ROW;
}

int64_t database_number(struct database *database, const char *sql, const struct sql_value *values)
{
    sqlite3_stmt *statement = database_query(database, sql, values);
    const int64_t number =
        database_next_row(database, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return number;
}

int64_t database_do(struct database *database, const char *sql, const struct sql_value *values)
{
    database_next_row(database, database_query(database, sql, values));
    return sqlite3_last_insert_rowid(database->connection);
}

const char *database_text(sqlite3_stmt *statement, int column)
{
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text ? (const char *)text : "";
}

bool database_is_ok(const struct database *database)
{
    return !database->failed;
}

bool database_has_moved(struct database *database)
{
    int moved = 0;
    sqlite3_file_control(database->connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}
