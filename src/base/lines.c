// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/lines.h"

#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

ssize_t lines_fill(struct lines *lines)
{
    char chunk[1 << 16];
    buffer_drop_front(&lines->held, lines->start);
    lines->start = 0;
    const ssize_t length = read(lines->fd, chunk, sizeof(chunk));
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return -1;
    if (length <= 0) {
        lines->failure = length < 0 ? errno : 0;
        lines->ended = true;
        return 0;
    }
    lines->bytes_read += (size_t)length;
    if (lines->is_typed && lines->bytes_read > TYPED_FILE_BYTES_MAX) {
        buffer_truncate(&lines->held, 0); /* a part of a line would get an error of its own */
        lines->failure = EFBIG;
        lines->ended = true;
        return 0;
    }
    const char *from = lines->skipping ? memchr(chunk, '\n', (size_t)length) : chunk;
    if (from) {
        from += lines->skipping;
        lines->skipping = false;
        buffer_add_bytes(&lines->held, from, (size_t)(chunk + length - from));
    }
    return length;
}

char *lines_take(struct lines *lines)
{
    const size_t available = lines->held.length - lines->start;
    if (!available)
        return NULL;
    char *line = lines->held.data + lines->start;
    const char *end = memchr(line, '\n', available);
    if (!end && !lines->ended && available <= LINE_LENGTH_MAX)
        return NULL;
    size_t length = end ? (size_t)(end - line) : available;
    lines->start += length + (end != NULL);
    lines->number++;
    lines->overlong = length > LINE_LENGTH_MAX;
    lines->unfinished = !end && lines->ended;
    lines->skipping = lines->skipping || (!end && !lines->ended);
    if (lines->overlong)
        length = LINE_LENGTH_MAX;
    lines->binary = memchr(line, '\0', length) != NULL;
    while (length && line[length - 1] == '\r')
        length--;
    line[length] = '\0';
    return text_starts_with(line, "\xef\xbb\xbf") ? line + 3 : line;
}

char *lines_next(struct lines *lines)
{
    char *line = NULL;
    while (!(line = lines_take(lines)) && !lines->ended)
        if (lines_fill(lines) < 0)
            poll(&(struct pollfd){.fd = lines->fd, .events = POLLIN}, 1, -1);
    return line;
}

const char *lines_explain(const struct lines *lines)
{
    _Static_assert(TYPED_FILE_BYTES_MAX >> 20 == 64, "the text below names it");
    return lines->failure == EFBIG ? "it is over 64 MB" : strerror(lines->failure);
}

void lines_free(struct lines *lines)
{
    buffer_free(&lines->held);
}
