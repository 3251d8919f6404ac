// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/thread.h"
#include "cli/command.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* A closed standard stream must not become the next file that is opened. Writes to it still fail.
 */
static void reserve_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

int main(int argc, char **argv)
{
    reserve_standard_streams();
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const int status = command_dispatch(argc, argv);
    if (!thread_is_any_abandoned())
        return status;
    /* exit would run the libraries' destructors, which may wait for the thread that hangs. */
    fflush(stdout);
    _exit(status);
}
