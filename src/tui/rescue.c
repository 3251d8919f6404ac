// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/rescue.h"

#include "base/text.h"
#include "tui/palette.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int fatal[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT,
                            SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
static struct sigaction earlier[LENGTH(fatal)];
static struct termios settings;
static char farewell[256];
static volatile sig_atomic_t is_on_screen;
static bool is_armed;

/* Curses can't be called from a signal handler, so what it would send was written down before. */
static void rescue(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (is_on_screen && write(STDOUT_FILENO, farewell, strlen(farewell)) < 0)
        is_on_screen = false;
    tcsetattr(STDOUT_FILENO, TCSANOW, &settings);
    rescue_disarm();
    /* A fault comes again by itself, with its address, for a core dump or a sanitizer. */
    if (info->si_code <= 0 || info->si_code == SI_KERNEL)
        raise(number);
}

static const char *capability(const char *name)
{
    const char *sequence = tigetstr(name);
    return sequence ? sequence : "";
}

void rescue_arm(const struct termios *found)
{
    const struct sigaction handler = {.sa_sigaction = rescue, .sa_flags = SA_SIGINFO};
    settings = *found;
    text_format(farewell, sizeof(farewell), "%s%s%s%s%s\r\n", has_mouse() ? "\033[?1006;1000l" : "",
                capability("sgr0"), capability("cnorm"), capability("rmkx"), capability("rmcup"));
    is_on_screen = is_armed = true;
    for (size_t i = 0; i < LENGTH(fatal); i++)
        if (sigaction(fatal[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            sigaction(fatal[i], &handler, NULL);
}

void rescue_set_on_screen(bool on_screen)
{
    is_on_screen = on_screen;
}

void rescue_disarm(void)
{
    for (size_t i = 0; i < LENGTH(fatal) && is_armed; i++)
        sigaction(fatal[i], &earlier[i], NULL);
    is_armed = false;
}
