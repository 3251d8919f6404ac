// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/tally.h"

const char *const ping_status_names[PING_STATUS_COUNT] = {"untested", "ok", "failed"};

struct ping_tally *ping_tally_new(const struct hostfile *file, const struct strings *sender_names)
{
    struct ping_tally *tally = memory_new(1, sizeof(*tally));
    const size_t rails = file->rail_count;
    tally->file = file;
    tally->by_target = memory_new(file->names.count * rails, sizeof(*tally->by_target));
    tally->by_port = memory_new(sender_names->count * rails, sizeof(*tally->by_port));
    VECTOR_EACH (name, sender_names)
        VECTOR_PUSH(&tally->senders,
                    (struct sender){.name = memory_copy_text(*name),
                                    .own_row = NO_ROW,
                                    .rails = memory_new(rails, sizeof(struct local_rail))});
    return tally;
}

void ping_tally_add(struct ping_tally *tally, size_t sender, const struct ping_link *link)
{
    const size_t rails = tally->file->rail_count;
    tally->total.of[link->status]++;
    if (link->status == PING_UNTESTED && link->cause)
        tally->untested_cause = link->cause;
    if (link->is_own && link->status == PING_OK)
        return;
    tally->by_target[link->host * rails + link->to].of[link->status]++;
    tally->by_port[sender * rails + link->from].of[link->status]++;
    tally->by_rails[link->from][link->to].of[link->status]++;
    if (link->status == PING_FAILED)
        VECTOR_PUSH(&tally->faults,
                    (struct fault){.sender = (uint32_t)sender,
                                   .host = link->host,
                                   .from = link->from,
                                   .to = link->to,
                                   .cause = (int16_t)link->cause,
                                   .loss_percent = (float)ping_link_loss_percent(link)});
}

bool ping_tally_has_peer(const struct ping_tally *tally)
{
    for (size_t i = 0; i < tally->file->addresses.count; i++)
        if (link_counts_tested(&tally->by_target[i]) || tally->by_target[i].of[PING_UNTESTED])
            return true;
    return false;
}

bool ping_tally_is_clean(const struct ping_tally *tally)
{
    VECTOR_EACH (sender, &tally->senders)
        if (sender->problem)
            return false;
    return ping_tally_has_peer(tally) && !tally->total.of[PING_FAILED] &&
           !tally->total.of[PING_UNTESTED];
}

void ping_tally_free(struct ping_tally *tally)
{
    if (!tally)
        return;
    VECTOR_EACH (sender, &tally->senders) {
        free(sender->name);
        free(sender->rails);
        free(sender->problem);
    }
    VECTOR_FREE(&tally->senders);
    VECTOR_FREE(&tally->faults);
    free(tally->by_target);
    free(tally->by_port);
    free(tally);
}
