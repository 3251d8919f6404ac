// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a port's traffic by MAD or from sysfs, and moves between the two as they fail and recover.
 */
#ifndef IBTOP_SOURCE_PORT_READER_H
#define IBTOP_SOURCE_PORT_READER_H

#include "source/link_poll.h"
#include "source/port_agent.h"
#include "source/traffic_sysfs.h"

struct port_reader {
    struct sysroot root;
    struct port port;
    enum source_choice choice;
    struct link_poll link;
    struct port_agent agent; /* open while it is the source */
    struct backoff agent_backoff;
    struct traffic agent_failure;
    struct traffic_sysfs files;
    bool has_files;
    uint32_t epoch;         /* changes with the source */
    const char *move_cause; /* why it last changed; NULL if nothing failed */
    int64_t usual_ns;       /* how long a reading takes */
    bool is_open;
};

void port_reader_init(struct port_reader *reader, const struct sysroot *root,
                      const struct port *port, enum source_choice choice);
/* Reads the link and picks the source. False if the port isn't there. */
bool port_reader_open(struct port_reader *reader, int64_t now_ns);
void port_reader_close(struct port_reader *reader);
/* False if it is not read by MAD now. */
bool port_reader_ask(struct port_reader *reader);
/* A failed MAD moves it to sysfs; a lost device is opened again if it is back. */
void port_reader_read(struct port_reader *reader, int64_t now_ns, struct traffic *traffic);
/* Follows a change of state or LID, and goes back to MADs when it can. True if the source changed.
 */
bool port_reader_revise(struct port_reader *reader, int64_t now_ns);
/* "mad", "sysfs" or "none". */
const char *port_reader_source(const struct port_reader *reader);

#endif
