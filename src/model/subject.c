// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/subject.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

const char *const subject_kind_names[] = {"port", "link", "gpu"};
const char *const fact_names[] = {
    [FACT_HOST] = "host",
    [FACT_DEVICE] = "device",
    [FACT_PORT] = "port",
    [FACT_DRIVER] = "driver",
    [FACT_MODEL] = "model",
    [FACT_FIRMWARE] = "firmware",
    [FACT_GUID] = "guid",
    [FACT_NETDEV] = "netdev",
    [FACT_ADDRESSES] = "addresses",
    [FACT_PCI] = "pci",
    [FACT_PCIE] = "pcie",
    [FACT_NUMA] = "numa",
    [FACT_SOURCE] = "source",
    [FACT_NEAREST_PORT] = "nearest_port",
    [FACT_NODE] = "node",
    [FACT_NODE_KIND] = "node_kind",
    [FACT_PEER_NODE] = "peer_node",
    [FACT_PEER_PORT] = "peer_port",
    [FACT_PEER_KIND] = "peer_kind",
    [FACT_PEER_LID] = "peer_lid",
    [FACT_BEST_RATE] = "best_rate",
    [FACT_BOARD] = "board",
    [FACT_CLOCK_SKEW] = "clock_skew",
};

static char *keep_text(struct subject *subject, const char *text)
{
    const size_t size = strlen(text) + 1;
    if (size > sizeof(subject->store) - subject->stored)
        return memory_copy_text(text);
    char *kept = memcpy(subject->store + subject->stored, text, size);
    subject->stored += (uint32_t)size;
    return kept;
}

static void drop_text(const struct subject *subject, char *text)
{
    if (text && (uintptr_t)text - (uintptr_t)subject->store >= sizeof(subject->store))
        free(text);
}

struct subject *subject_new(enum subject_kind kind, const char *name)
{
    struct subject *subject = memory_new(1, sizeof(*subject));
    subject->name = text_make_word(keep_text(subject, *name ? name : "?"));
    subject->kind = kind;
    atomic_init(&subject->references, 1);
    return subject;
}

struct subject *subject_copy(const struct subject *subject)
{
    struct subject *copy = subject_new(subject->kind, subject->name);
    copy->named = subject->named;
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        subject_set(copy, fact, subject->facts[fact]);
    return copy;
}

void subject_set(struct subject *subject, enum fact fact, const char *value)
{
    char *old = subject->facts[fact];
    subject->facts[fact] = value && *value ? text_make_safe(keep_text(subject, value)) : NULL;
    drop_text(subject, old);
}

const char *subject_fact(const struct subject *subject, enum fact fact)
{
    return subject->facts[fact] ? subject->facts[fact] : "";
}

bool subject_equals(const struct subject *left, const struct subject *right)
{
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (strcmp(subject_fact(left, fact), subject_fact(right, fact)) != 0)
            return false;
    return left->kind == right->kind && strcmp(left->name, right->name) == 0;
}

const struct subject *subject_hold(const struct subject *subject)
{
    atomic_fetch_add_explicit(&((struct subject *)subject)->references, 1, memory_order_relaxed);
    return subject;
}

void subject_release(const struct subject *subject)
{
    struct subject *owned = (struct subject *)subject;
    if (!owned || atomic_fetch_sub(&owned->references, 1) != 1)
        return;
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        drop_text(owned, owned->facts[fact]);
    drop_text(owned, owned->name);
    free(owned);
}
