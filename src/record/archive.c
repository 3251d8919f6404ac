// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/archive.h"

#include "base/clock.h"
#include "base/text.h"
#include "record/file_kind.h"

#include <string.h>
#include <sys/stat.h>

enum {
    LOCK_PATIENCE_MS = 3000
};

static bool expand(char out[PATH_MAX], const char *pattern, int64_t wall_ns, struct error *error)
{
    const time_t seconds = clock_timespec(wall_ns).tv_sec;
    struct tm local;
    return (localtime_r(&seconds, &local) && strftime(out, PATH_MAX, pattern, &local)) ||
           error_usage(error, "-o: the name is empty, or longer than %d bytes", PATH_MAX - 1);
}

/* Those that are named after a date can't be made ahead. A failure shows when the file is opened.
 */
static void make_dated_folders(const char *pattern, char *path)
{
    for (char *slash = path + strcspn(pattern, "%"); (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

static struct database *open_file(const char *path, unsigned spill, struct error *error)
{
    char *name = file_spill_path(path, spill);
    struct database *database = NULL;
    enum file_kind kind = FILE_ABSENT;
    if (file_kind_find(name, &kind, error) &&
        ((kind != FILE_OTHER && kind != FILE_SPECIAL) ||
         error_set(error, "%s is not an ibtop recording, so it is left alone; name another file",
                   name)))
        database = database_open(name, true, error);
    free(name);
    return database;
}

bool archive_try(const char *pattern, int64_t wall_ns, struct error *error)
{
    char path[PATH_MAX];
    if (!expand(path, pattern, wall_ns, error))
        return false;
    make_dated_folders(pattern, path);
    struct database *database = open_file(path, 0, error);
    database_close(database);
    return database != NULL;
}

static void close_file(struct archive *archive)
{
    run_writer_free(archive->writer);
    database_close(archive->database);
    archive->writer = NULL;
    archive->database = NULL;
}

static void move_to(struct archive *archive, struct database *database, unsigned spill)
{
    close_file(archive);
    archive->database = database;
    archive->spill = spill;
    archive->writer = run_writer_new(database, &archive->facts);
    if (spill && !archive->has_spilled)
        text_format(
            archive->warning, sizeof(archive->warning),
            "another program keeps %s locked; until it lets go, samples go to the same name "
            "with " SPILL_SUFFIX "%u, which -f reads with it",
            archive->path, spill);
    archive->has_spilled |= spill > 0;
}

/* Locks the first of the path's files that is free. Only the one in use is worth a wait. */
static bool lock_file(struct archive *archive, struct error *error)
{
    if (archive->database && database_has_moved(archive->database))
        close_file(archive);
    for (unsigned spill = 0; spill <= SPILL_FILES_MAX; spill++) {
        const bool is_open = archive->database && spill == archive->spill;
        struct database *database =
            is_open ? archive->database : open_file(archive->path, spill, error);
        if (!database)
            return false;
        if (database_lock(database, spill >= archive->spill ? LOCK_PATIENCE_MS : 0)) {
            if (!is_open)
                move_to(archive, database, spill);
            return true;
        }
        if (!is_open)
            database_close(database);
    }
    return error_set(error, "can't record to %s: it and its spill files are locked; see 'fuser -v'",
                     archive->path);
}

static void repeat_as_baseline(struct archive *archive, const struct sample *previous)
{
    struct sample copy = *previous;
    copy.notes.count = 0;
    copy.partial = false;
    run_writer_add(archive->writer, &copy);
}

static bool write_to_path(struct archive *archive, const struct sample *previous,
                          const struct sample *samples, size_t count, struct error *error)
{
    if (!lock_file(archive, error))
        return false;
    if (run_writer_is_empty(archive->writer) && previous->wall_ns && !samples->baseline)
        repeat_as_baseline(archive, previous);
    for (size_t i = 0; i < count; i++)
        run_writer_add(archive->writer, &samples[i]);
    run_writer_update(archive->writer);
    return database_end(archive->database, error);
}

bool archive_write(struct archive *archive, struct sample *samples, size_t count,
                   struct error *error)
{
    char path[PATH_MAX];
    for (size_t first = 0, end = 0; first < count; first = end) {
        if (!expand(path, archive->pattern, samples[first].wall_ns, error))
            return false;
        if (strcmp(path, archive->path) != 0) {
            close_file(archive);
            archive->spill = 0;
            make_dated_folders(archive->pattern, text_copy(archive->path, PATH_MAX, path));
        }
        while (++end < count && expand(path, archive->pattern, samples[end].wall_ns, error) &&
               strcmp(path, archive->path) == 0)
            continue;
        if (!write_to_path(archive, first ? &samples[first - 1] : &archive->previous,
                           &samples[first], end - first, error))
            return false;
    }
    const struct sample older = archive->previous;
    archive->previous = samples[count - 1];
    samples[count - 1] = older;
    return true;
}

void archive_close(struct archive *archive)
{
    close_file(archive);
    sample_free(&archive->previous);
}
