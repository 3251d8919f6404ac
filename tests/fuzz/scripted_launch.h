// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Takes the place of cluster/launch.c, so that whole commands can be fuzzed with no program
 * started. Each step of the loop plays one line of a script: N TEXT    host N of the latest open
 * launch prints TEXT N!TEXT    the same on stderr <N TEXT   the same for the launch before it
 *   -         the latest launch's hosts end well
 * When the script is over, every host is lost.
 */
#ifndef IBTOP_TESTS_FUZZ_SCRIPTED_LAUNCH_H
#define IBTOP_TESTS_FUZZ_SCRIPTED_LAUNCH_H

/* It is cut up as it is played. */
void scripted_launch_play(char *script);

#endif
