// SPDX-License-Identifier: GPL-2.0-or-later
/* What the parsers share, and those for perftest and iperf3. */
#include "bench/readout.h"

#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

void words_start(struct words *words, const char *text)
{
    words->rest = words->copy = memory_copy_text(text);
    words->count = 0;
}

bool words_next(struct words *words, const char *separators)
{
    char *line = strsep(&words->rest, "\n"), *rest = NULL;
    words->count = 0;
    for (char *word = line ? strtok_r(line, separators, &rest) : NULL;
         word && words->count < WORDS_MAX; word = strtok_r(NULL, separators, &rest))
        words->items[words->count++] = word;
    return line != NULL;
}

size_t words_find(const struct words *words, const char *word, size_t start)
{
    while (start < words->count && strcmp(words->items[start], word) != 0)
        start++;
    return start < words->count ? start : words->count;
}

bool words_number(const struct words *words, size_t place, double *value)
{
    char *end = NULL;
    if (place >= words->count || !isdigit((unsigned char)*words->items[place]) ||
        strpbrk(words->items[place], "xX"))
        return false;
    *value = strtod(words->items[place], &end);
    return !*end && *value < 1e18;
}

void words_free(struct words *words)
{
    free(words->copy);
}

struct perftest_layout {
    size_t width, column; /* 0 before the heading */
    double scale;
    bool is_bandwidth;
};

/* Each heading but the first two ends in a unit in brackets, so those count the columns. */
static struct perftest_layout read_heading(const struct words *words)
{
    static const struct {
        const char *heading;
        double scale;
    } known[] = {{"average[Gb/sec]", 1e9},
                 {"average[MB/sec]", 8 << 20},
                 {"average[MiB/sec]", 8 << 20},
                 {"t_typical[usec]", 1e-6},
                 {"t_avg[usec]", 1e-6}};
    struct perftest_layout layout = {.width = 2};
    for (size_t i = 2; i < words->count; i++) {
        for (size_t k = 0; !layout.column && k < LENGTH(known); k++)
            if (strcmp(words->items[i], known[k].heading) == 0)
                layout = (struct perftest_layout){layout.width, layout.width, known[k].scale,
                                                  known[k].scale > 1};
        layout.width += strchr(words->items[i], ']') != NULL;
    }
    return layout;
}

static bool read_row(const struct words *words, const struct perftest_layout *layout,
                     struct point *point)
{
    double mpps = 0;
    if (words->count < layout->width || !words_number(words, layout->column, &point->value))
        return false;
    /* Two decimals hide a low rate; the message rate beside it has six. */
    if (layout->is_bandwidth && point->value < 1 &&
        words_number(words, layout->column + 1, &mpps) &&
        fabs(mpps * 8e6 * (double)point->bytes / layout->scale - point->value) < 0.01)
        point->value = mpps * 8e6 * (double)point->bytes;
    else
        point->value *= layout->scale;
    return layout->is_bandwidth || point->value > 0;
}

bool readout_perftest(const char *output, struct curve *curve, struct error *error)
{
    struct perftest_layout layout = {0};
    struct words words;
    bool good = true;
    for (words_start(&words, output); good && words_next(&words, " \t\r");) {
        struct point point;
        if (words.count && strcmp(words.items[0], "#bytes") == 0)
            layout = read_heading(&words);
        if (!layout.column || !words.count || !number_parse_u64(words.items[0], &point.bytes))
            continue;
        good = read_row(&words, &layout, &point);
        if (good)
            VECTOR_PUSH(curve, point);
    }
    words_free(&words);
    return (good || error_set(error, "a row of its table can't be read")) &&
           (curve->count || error_set(error, "its output has no table of results"));
}

bool readout_iperf(const char *output, size_t streams, struct curve *curve, struct error *error)
{
    struct words words;
    size_t found = 0;
    double sum = 0;
    for (words_start(&words, output); words_next(&words, " \t\r");) {
        const size_t unit = words_find(&words, "Kbits/sec", 1);
        double kbits = 0;
        if (unit < words.count && words_find(&words, "receiver", unit) < words.count &&
            !text_starts_with(words.items[0], "[SUM]") && words_number(&words, unit - 1, &kbits)) {
            sum += kbits * 1000;
            found++;
        }
    }
    words_free(&words);
    if (found != streams)
        return error_set(error, "its output has the result of %zu of %zu streams", found, streams);
    VECTOR_PUSH(curve, (struct point){0, sum});
    return true;
}
