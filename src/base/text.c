// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

char *text_copy(char *out, size_t size, const char *text)
{
    const size_t length = strnlen(text, size - 1);
    memmove(out, text, length);
    out[length] = '\0';
    return out;
}

char *text_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return out;
}

char *text_trim(char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length && strchr(" \t\r\n", text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (is_digit(text[count]))
        count++;
    return count;
}

/* Not strverscmp: that reads a leading zero as a fraction. */
int text_compare(const char *left, const char *right)
{
    size_t same = 0;
    while (left[same] && left[same] == right[same])
        same++;
    while (same && is_digit(left[same - 1]))
        same--;
    const char *a = left + same, *b = right + same;
    while (*a && *b) {
        if (!is_digit(*a) || !is_digit(*b)) {
            if (*a != *b)
                break;
            a++, b++;
            continue;
        }
        while (*a == '0')
            a++;
        while (*b == '0')
            b++;
        const size_t digits = count_digits(a), other_digits = count_digits(b);
        if (digits != other_digits)
            return digits < other_digits ? -1 : 1;
        const int order = strncmp(a, b, digits);
        if (order)
            return order;
        a += digits, b += digits;
    }
    return *a != *b ? (unsigned char)*a - (unsigned char)*b : strcmp(left, right);
}

int text_compare_items(const void *left, const void *right)
{
    return text_compare(*(const char *const *)left, *(const char *const *)right);
}

/* The length of the harmless character at `text`, or 0. Independent of the locale: cron has none.
 */
static size_t safe_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (*text < 0x80)
        return *text >= 0x20 && *text != 0x7f;
    if (*text < 0xc2 || *text > 0xf4)
        return 0;
    const size_t length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    uint32_t code = *text & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool invalid =
        code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff);
    return reorders || invalid ? 0 : length;
}

char *text_make_safe(char *text)
{
    for (char *at = text; *at;) {
        const size_t length = safe_length((const unsigned char *)at);
        if (!length)
            *at++ = '?';
        at += length;
    }
    return text;
}

char *text_make_word(char *text)
{
    for (char *at = text; (at = strpbrk(at, " \t"));)
        *at = '_';
    return text_make_safe(text);
}

static size_t edit_distance(const char *word, const char *candidate)
{
    enum {
        LONGEST = 63
    };
    size_t row[LONGEST + 1];
    const size_t length = strnlen(candidate, LONGEST);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; word[i] && i < LONGEST; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const bool differs =
                tolower((unsigned char)word[i]) != tolower((unsigned char)candidate[j - 1]);
            const size_t gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            const size_t change = diagonal + differs;
            diagonal = row[j];
            row[j] = gap < change ? gap : change;
        }
    }
    return row[length];
}

void text_nearest_offer(struct text_nearest *nearest, const char *candidate)
{
    size_t distance = edit_distance(nearest->word, candidate) * 4;
    /* Part of a long name ("symbol") is nearer to it than to any short name. */
    if (strlen(nearest->word) > 2 && strcasestr(candidate, nearest->word))
        distance /= 4;
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
