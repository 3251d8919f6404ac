// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/selection.h"

#include "base/buffer.h"

static bool term_matches(const struct spec_term *term, const struct port *port)
{
    if (spec_term_matches_name(term, port->device))
        return spec_term_matches_port(term, port->number, port->is_first);
    return spec_term_matches_name(term, port->netdev) &&
           spec_term_matches_port(term, port->number, true);
}

static bool term_matches_real_port(const struct spec_term *term, const struct ports *ports)
{
    VECTOR_EACH (port, ports)
        if (port->role == ROLE_REAL && term_matches(term, port))
            return true;
    return false;
}

bool selection_takes(const struct selection *selection, const struct ports *ports,
                     const struct port *port, enum port_standing *standing)
{
    bool matched = !selection->spec.count, wanted = selection->all || port->role == ROLE_REAL;
    *standing = STANDING_NAMED;
    VECTOR_EACH (term, &selection->spec) {
        if (!term_matches(term, port))
            continue;
        if (!spec_term_is_glob(term))
            return true;
        matched = true;
        /* A glob that fits nothing else, such as 'smi*', must mean these. */
        wanted = wanted || !term_matches_real_port(term, ports);
    }
    *standing = wanted ? STANDING_MATCHED : STANDING_DORMANT;
    return matched && (wanted || port->role == ROLE_VIRTUAL_FUNCTION);
}

static bool range_is_served(const struct spec_term *term, struct port_range range,
                            const struct ports *ports)
{
    const struct spec_term narrow = {.pattern = term->pattern, .ports = {&range, 1, 1}};
    VECTOR_EACH (port, ports)
        if (term_matches(&narrow, port))
            return true;
    return false;
}

/* Adds the runs of numbers in `range` that the device lacks. */
static void add_absent_ports(const struct spec_term *term, struct port_range range,
                             const struct ports *ports, struct buffer *absent)
{
    const struct spec_term narrow = {.pattern = term->pattern, .ports = {&range, 1, 1}};
    uint32_t next = range.first;
    for (size_t i = 0; i <= ports->count; i++) {
        if (i < ports->count && !term_matches(&narrow, &ports->items[i]))
            continue;
        const uint32_t found = i < ports->count ? ports->items[i].number : range.last + 1;
        if (found > next)
            buffer_format(absent, found - 1 > next ? "%s%s:%u-%u" : "%s%s:%u",
                          absent->length ? ", " : "", term->pattern, next, found - 1);
        next = found + 1;
    }
}

static void add_absent(const struct spec_term *term, const struct ports *ports,
                       struct buffer *absent)
{
    const struct port_range any = {0, SPEC_PORT_MAX};
    if (!range_is_served(term, any, ports)) {
        buffer_join(absent, ", ", term->pattern);
        return;
    }
    VECTOR_EACH (range, &term->ports)
        if (!spec_term_is_glob(term) || !range_is_served(term, *range, ports))
            add_absent_ports(term, *range, ports, absent);
}

static void describe_absent(const struct spec *spec, const struct ports *ports, struct buffer *text)
{
    enum {
        MOST_LISTED = 24,
        LONGEST_LIST = 300
    };
    struct buffer absent = {0};
    VECTOR_EACH (term, spec)
        if (absent.length < LONGEST_LIST)
            add_absent(term, ports, &absent);
    if (absent.length) {
        buffer_format(text, "no such port: %.*s; this host has", LONGEST_LIST,
                      buffer_text(&absent));
        for (size_t i = 0; i < ports->count && i < MOST_LISTED; i++)
            buffer_format(text, " %s", ports->items[i].name);
        if (ports->count > MOST_LISTED)
            buffer_format(text, " and %zu more ('ibtop --list-ports --all')",
                          ports->count - MOST_LISTED);
    }
    buffer_free(&absent);
}

bool selection_resolve(const struct selection *selection, const struct sysroot *root,
                       struct ports *picked, struct strings *warnings, struct error *error)
{
    struct ports ports = {0};
    struct buffer absent = {0};
    enum port_standing standing = STANDING_NAMED;
    if (!ports_list(root, &ports, error))
        return false;
    VECTOR_EACH (port, &ports)
        if (selection_takes(selection, &ports, port, &standing))
            VECTOR_PUSH(picked, *port);
    describe_absent(&selection->spec, &ports, &absent);
    if (!picked->count)
        error_set(error, "%s",
                  absent.length
                      ? buffer_text(&absent)
                      : "this host has only representors and smi devices; --all shows them");
    else if (absent.length)
        strings_add(warnings, buffer_text(&absent));
    buffer_free(&absent);
    VECTOR_FREE(&ports);
    return picked->count > 0;
}
