// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/spec.h"

#include "base/number.h"

#include <fnmatch.h>
#include <string.h>

static const char blanks[] = " \t\r\n";

struct scanner {
    const char *text, *at;
    struct error *error;
};

static bool fail(const struct scanner *scanner, const char *problem)
{
    enum {
        CONTEXT = 60
    };
    const ptrdiff_t column = scanner->at - scanner->text;
    const ptrdiff_t cut = column > CONTEXT ? column - CONTEXT : 0;
    return error_usage(scanner->error,
                       "bad port list: %s at character %td\n%.*s\n%*s^\nwrite it like "
                       "'mlx5_0:1-3;mlx5_1:2,4'; 'ibtop --list-ports' shows the names",
                       problem, column + 1, 2 * CONTEXT, scanner->text + cut, (int)(column - cut),
                       "");
}

/* The next character that isn't blank. */
static char peek(struct scanner *scanner)
{
    scanner->at += strspn(scanner->at, blanks);
    return *scanner->at;
}

static bool accept(struct scanner *scanner, char wanted)
{
    const bool found = peek(scanner) == wanted;
    scanner->at += found;
    return found;
}

static bool scan_port(struct scanner *scanner, uint32_t least, uint32_t *port)
{
    uint64_t number = 0;
    const char first = peek(scanner);
    const char *end = scanner->at;
    if (first < '0' || first > '9')
        return fail(scanner, "expected a port number");
    if (!number_scan_u64(&end, &number) || number > SPEC_PORT_MAX)
        return fail(scanner, "a port number above 65535");
    if (number < least)
        return fail(scanner, "a range that runs backwards");
    scanner->at = end;
    *port = (uint32_t)number;
    return true;
}

/* Takes a comma only if a port follows it: "mlx5_0:1,mlx5_1:1" is two terms. */
static bool accept_port_comma(struct scanner *scanner)
{
    struct scanner ahead = *scanner;
    if (!accept(&ahead, ',') || peek(&ahead) < '0' || peek(&ahead) > '9')
        return false;
    *scanner = ahead;
    return true;
}

static bool scan_ports(struct scanner *scanner, struct spec_term *term)
{
    do {
        struct port_range range = {0};
        if (!scan_port(scanner, 0, &range.first))
            return false;
        range.last = range.first;
        if (accept(scanner, '-') && !scan_port(scanner, range.first, &range.last))
            return false;
        VECTOR_PUSH(&term->ports, range);
    } while (accept_port_comma(scanner));
    return true;
}

static struct spec_term *add_term(struct spec *spec, const char *pattern, size_t length)
{
    VECTOR_PUSH(spec, (struct spec_term){.pattern = memory_format("%.*s", (int)length, pattern)});
    return &spec->items[spec->count - 1];
}

static bool scan_term(struct scanner *scanner, struct spec *spec)
{
    const size_t length = strcspn(scanner->at, ":;, \t\r\n");
    if (!length)
        return fail(scanner, "expected a device name");
    struct spec_term *term = add_term(spec, scanner->at, length);
    scanner->at += length;
    if (!accept(scanner, ':'))
        return true;
    if (!scan_ports(scanner, term))
        return false;
    const bool spaced = strchr(blanks, scanner->at[-1]) != NULL;
    const char next = peek(scanner);
    const bool name_follows = spaced && next != ':' && next != '-' && (next < '0' || next > '9');
    return !next || next == ';' || next == ',' || name_follows ||
           fail(scanner, "expected ',' or ';'");
}

bool spec_parse(struct spec *spec, const char *text, struct error *error)
{
    struct scanner scanner = {text, text, error};
    const size_t terms_before = spec->count;
    if (strlen(text) > SPEC_LENGTH_MAX)
        return error_usage(error, "a port list can have %d characters; use a glob such as 'mlx5_*'",
                           SPEC_LENGTH_MAX);
    while (peek(&scanner))
        if (!accept(&scanner, ';') && !accept(&scanner, ',') && !scan_term(&scanner, spec))
            return false;
    return spec->count > terms_before || fail(&scanner, "expected a device name");
}

bool spec_add_ports(struct spec *spec, const char *pattern, const char *ports, struct error *error)
{
    struct spec_term *term = add_term(spec, pattern, strlen(pattern));
    struct scanner scanner = {ports, ports, error};
    term->first_port_only = !ports;
    if (!ports)
        return true;
    if (!scan_ports(&scanner, term))
        return false;
    accept(&scanner, ',');
    return !peek(&scanner) || fail(&scanner, "expected a port number");
}

bool spec_term_is_glob(const struct spec_term *term)
{
    return strpbrk(term->pattern, "*?[") != NULL;
}

bool spec_term_matches_name(const struct spec_term *term, const char *name)
{
    return *name && fnmatch(term->pattern, name, 0) == 0;
}

bool spec_term_matches_port(const struct spec_term *term, uint32_t port, bool is_first_port)
{
    VECTOR_EACH (range, &term->ports)
        if (port >= range->first && port <= range->last)
            return true;
    return !term->ports.count && (is_first_port || !term->first_port_only);
}

void spec_free(struct spec *spec)
{
    VECTOR_EACH (term, spec) {
        free(term->pattern);
        VECTOR_FREE(&term->ports);
    }
    VECTOR_FREE(spec);
}
