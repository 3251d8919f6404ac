// SPDX-License-Identifier: GPL-2.0-or-later
/* What a rule is, and what it works with. A rule reads facts and adds results: it does no I/O. */
#ifndef IBTOP_CHECK_JUDGE_H
#define IBTOP_CHECK_JUDGE_H

#include "check/result.h"
#include "config/site.h"
#include "model/inventory.h"
#include "model/spec.h"

#define KIND(name) (1U << PART_##name)
#define NO_SITE_VALUE "any (the configuration sets none)"

struct judge;

struct rule {
    const char *name;
    unsigned kinds; /* the parts that `apply` is called for */
    void (*apply)(struct judge *judge, const struct part *part);
    const char *summary;
};

/* Each ends with a rule without a name. */
extern const struct rule port_rules[], pcie_rules[], roce_rules[], gpu_rules[], host_rules[],
    log_rules[], advice_rules[], cluster_rules[];

enum {
    SAID_COUNT = 16,
    SAID_SIZE = 1024
};

struct judge {
    struct report *report;
    /* Only among several hosts: for results that the others may overturn, and values to compare. */
    struct report *undecided, *values;
    const struct site *site;
    const struct spec *devices; /* the site's, parsed; empty if it names none */
    const char *host;
    const struct inventory *inventory;
    /* Set by port_use_survey. */
    const struct part *fastest_port, *fastest_ethernet;
    /* What is being judged. */
    const struct rule *rule;
    const char *subject;
    char said[SAID_COUNT][SAID_SIZE];
    size_t said_count;
};

/* Text for a result. It lasts until SAID_COUNT more have been made. */
const char *judge_say(struct judge *judge, const char *format, ...) PRINTF_LIKE(2);
/* The same for a name in a command, which is quoted if a shell would read more into it. */
const char *judge_quote(struct judge *judge, const char *name);
const char *judge_quote_trait(struct judge *judge, const struct part *part, enum trait trait);
/* "on for priority 3,5", or "off". */
const char *judge_say_priorities(struct judge *judge, uint64_t mask);
/* "mlx5_0 (0000:3b:00.0)" for a PCI device with a label; otherwise the part's name. */
const char *judge_name(struct judge *judge, const struct part *part);

/* Adds a result. A pass has no fix, whatever is given. */
void judge_add(struct judge *judge, enum result_status status, const char *found,
               const char *expected, const char *fix);
/* Whether the trait is known. If not, adds a SKIP with the cause and what it needed. */
bool judge_needs(struct judge *judge, const struct part *part, enum trait trait);
/* Passes or fails `value` by the site's; returns false, and adds nothing, if the site has none. */
bool judge_by_site(struct judge *judge, enum site_key key, uint64_t value, const char *fix);
/* As the INI file has it: the key's word for `value`, or the number. */
const char *judge_site_text(struct judge *judge, enum site_key key, uint64_t value);
/* The value of a key whose word is `text`; a value without a word if there is none. */
uint32_t judge_site_value(enum site_key key, const char *text);

static inline enum result_status pass_or(bool passes, enum result_status otherwise)
{
    return passes ? RESULT_PASS : otherwise;
}

#endif
