// SPDX-License-Identifier: GPL-2.0-or-later
/* port_events DEVICE: prints "listening", then "changed" at the port's first verbs event. */
#include "source/port_events.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static struct ports ports;
    struct port_events events = {0};
    if (argc == 2)
        ports_list_device(&(struct sysroot){.path = ""}, argv[1], &ports);
    if (!ports.count || !port_events_open(&events, &ports.items[0]))
        return 1;
    puts("listening");
    fflush(stdout);
    for (int tries = 0; tries < 200; tries++, usleep(50000))
        if (port_events_take(&events)) {
            puts("changed");
            break;
        }
    port_events_close(&events);
    return 0;
}
