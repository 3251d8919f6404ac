// SPDX-License-Identifier: GPL-2.0-or-later
/* Threads that leave every signal to the main thread. */
#ifndef IBTOP_BASE_THREAD_H
#define IBTOP_BASE_THREAD_H

#include "base/error.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
bool thread_start_detached(void *(*run)(void *), void *argument);
/* Sets the error for a start that failed, and returns false. */
bool thread_explain_failure(struct error *error);
/* Notes that a thread which doesn't end is left behind; main asks before it exits. */
void thread_note_abandoned(void);
bool thread_is_any_abandoned(void);
/* Its timed waits go by the monotonic clock. */
void thread_init_condition(pthread_cond_t *condition);
pid_t thread_id(void);
/* Whether one of this process's threads wants a CPU, and so waits for nothing else. False if
 * unknown. */
bool thread_is_runnable(pid_t id);
/* From now on this thread, and what it starts, preempts nothing when it wakes. Its share stays. */
void thread_give_way(void);

#endif
