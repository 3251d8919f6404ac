// SPDX-License-Identifier: GPL-2.0-or-later
/* The parsers for all_reduce_perf and TransferBench. */
#include "bench/readout.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* mpirun's --tag-output puts "[1,0]<stdout>:" before a line with no space after it. */
#define NCCL_SEPARATORS " \t\r:"

/* Places are counted from the "type" column, whatever a launcher has put before the line. */
struct nccl_layout {
    size_t bus[2], wrong[2];
    size_t bus_count, wrong_count;
    double scale;
};

static void read_heading(const struct words *words, struct nccl_layout *layout)
{
    const size_t type = words_find(words, "type", 0);
    if (words_find(words, "busbw", type) == words->count)
        return;
    *layout = (struct nccl_layout){0};
    for (size_t i = type; i < words->count; i++) {
        if (strcmp(words->items[i], "busbw") == 0 && layout->bus_count < 2)
            layout->bus[layout->bus_count++] = i - type;
        if (strcmp(words->items[i], "#wrong") == 0 && layout->wrong_count < 2)
            layout->wrong[layout->wrong_count++] = i - type;
    }
}

/* A row has a size, a count, and then a type such as float, int8 or f8e4m3. */
static size_t find_type(const struct words *words, uint64_t *bytes)
{
    static const char *const types[] = {"float", "half", "double", "int",
                                        "uint",  "bf",   "f8",     "fp8"};
    uint64_t elements = 0;
    for (size_t i = 2; i < words->count; i++)
        for (size_t k = 0; k < LENGTH(types); k++)
            if (text_starts_with(words->items[i], types[k]) &&
                number_parse_u64(words->items[i - 1], &elements) &&
                number_parse_u64(words->items[i - 2], bytes))
                return i;
    return 0;
}

static bool read_row(const struct words *words, const struct nccl_layout *layout,
                     struct curve *curve, struct error *error)
{
    struct point point = {.value = NAN};
    const size_t type = find_type(words, &point.bytes);
    double value = 0;
    if (!type || !layout->bus_count)
        return true;
    if (layout->scale == 0)
        return error_set(error, "its table doesn't give the bandwidth in GB/s");
    for (size_t i = 0; i < layout->wrong_count; i++)
        if (words_number(words, type + layout->wrong[i], &value) && value > 0)
            return error_set(error, "%.0f values came out wrong at %zu bytes", value,
                             (size_t)point.bytes);
    for (size_t i = 0; i < layout->bus_count; i++) {
        const size_t place = type + layout->bus[i];
        if (words_number(words, place, &value))
            point.value = fmin(point.value, value * layout->scale);
        else if (words_find(words, "N/A", place) != place || place >= words->count)
            point.value = -1;
    }
    /* A log line can cut a row in two. That matters only in the last, which is judged. */
    point.value = point.value < 0 ? NAN : point.value;
    VECTOR_PUSH(curve, point);
    return true;
}

bool readout_allreduce(const char *output, struct curve *curve, struct error *error)
{
    struct nccl_layout layout = {0};
    struct words words;
    bool good = true, has_ended = false;
    for (words_start(&words, output); good && words_next(&words, NCCL_SEPARATORS);) {
        const size_t bounds = words_find(&words, "bounds", 0);
        read_heading(&words, &layout);
        if (words_find(&words, "(GB/s)", 0) < words.count)
            layout.scale = 8e9;
        if (words_find(&words, "values", bounds) < words.count) {
            has_ended = true;
            good = words_find(&words, "FAILED", bounds) == words.count ||
                   error_set(error, "it found values out of bounds");
        }
        good = good && read_row(&words, &layout, curve, error);
    }
    words_free(&words);
    if (good && !curve->count)
        return error_set(error, "its output has no table of results");
    if (good && !has_ended)
        return error_set(error, "its output stops before the end of the table");
    return good && (!isnan(curve->items[curve->count - 1].value) ||
                    error_set(error, "the row of its largest size can't be read"));
}

struct copy_table {
    struct copy_end columns[WORDS_MAX / 2];
    size_t column_count, row_count;
    bool is_wanted;
};

static bool read_end(const struct words *words, size_t place, struct copy_end *end)
{
    uint64_t index = 0;
    if (place + 1 >= words->count || !number_parse_u64(words->items[place + 1], &index) ||
        index >= WORDS_MAX)
        return false;
    *end = (struct copy_end){strcmp(words->items[place], "GPU") == 0, (uint32_t)index};
    return end->is_gpu || strcmp(words->items[place], "CPU") == 0;
}

static bool read_copies(const struct words *words, struct copy_table *table,
                        struct copy_paths *paths)
{
    struct copy_path path;
    if (words->count && !table->column_count && strstr(words->items[0], "DST")) {
        while (read_end(words, 1 + 2 * table->column_count, &table->columns[table->column_count]))
            paths->gpu_count += table->columns[table->column_count++].is_gpu;
        return words->count == 1 + 2 * table->column_count;
    }
    if (!read_end(words, 0, &path.from) || words_find(words, "->", 2) != 2 || words->count == 2)
        return true;
    if (words->count != 3 + table->column_count || ++table->row_count > table->column_count)
        return false;
    for (size_t i = 0; i < table->column_count; i++) {
        path.to = table->columns[i];
        if (strcmp(words->items[3 + i], "N/A") == 0)
            path.bits_per_s = NAN;
        else if (!words_number(words, 3 + i, &path.bits_per_s))
            return false;
        path.bits_per_s *= 8e9;
        VECTOR_PUSH(paths, path);
    }
    return true;
}

bool readout_transferbench(const char *output, struct copy_paths *paths, struct error *error)
{
    struct copy_table table = {0};
    struct words words;
    bool good = true;
    for (words_start(&words, output); good && words_next(&words, " \t\r,");) {
        if (words.count && strstr(words.items[0], "directional"))
            table.is_wanted = strcmp(words.items[0], "Unidirectional") == 0 &&
                              words_find(&words, "GB/s", 0) < words.count;
        else if (table.is_wanted)
            good = read_copies(&words, &table, paths);
    }
    words_free(&words);
    if (!good)
        return error_set(error, "a row of its table can't be read");
    if (!paths->gpu_count)
        return error_set(error, "its output has no unidirectional table with a GPU");
    return table.row_count == table.column_count ||
           error_set(error, "its table has %zu of %zu rows", table.row_count, table.column_count);
}
