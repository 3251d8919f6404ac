// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/unit.h"

#include "cluster/protocol.h"
#include "cluster/replies.h"

#include <string.h>

static void on_line(void *context, size_t host, char *text)
{
    buffer_format(context, "%zu<%s> ", host, text);
}

static void on_ended(void *context, size_t host, const struct outcome *outcome)
{
    buffer_format(context, "%zu:%s[%.*s] ", host, outcome_kind_names[outcome->kind],
                  (int)strcspn(outcome->text, ";"), outcome->text);
}

/* The launcher prints `output` for the hosts a and b, and ends. */
static void assert_events(enum launcher launcher, const char *output, const char *expected)
{
    struct hostlist hosts = {0};
    struct buffer events = {0};
    struct replies replies;
    char *copy = memory_copy_text(output);
    assert_true(hostlist_parse(&hosts, "a,b", &(struct error){0}));
    replies_init(&replies, launcher, &hosts,
                 &(struct launch_listener){.line = on_line, .ended = on_ended, .context = &events});
    for (char *rest = copy; rest;)
        replies_take(&replies, strsep(&rest, "\n"));
    replies_end_all(&replies, OUTCOME_LOST);
    assert_string_equal(buffer_text(&events), expected);
    replies_free(&replies);
    hostlist_free(&hosts);
    buffer_free(&events);
    free(copy);
}

TEST(a_login_script_adds_nothing_to_the_output)
{
    assert_events(LAUNCHER_PDSH,
                  "a: Welcome\na: ~>early.\na: ~=0\nb: ~n\na: ~n\na: ~s\nb: ~s\na: ~+one .\n"
                  "b: ~>.\na: ~>two .\na: ~=0\na: ~>late.\nb: ~=137",
                  "1<> 0<one two > 0:exited[] 1:exited[ibtop ended with signal 9] ");
}

TEST(srun_tasks_are_matched_to_nodes_in_any_order)
{
    assert_events(LAUNCHER_SRUN,
                  " 0: \n 0: ~nb\n 1: ~na\n 0: ~s\n 0: ~>from b.\n 1: sh: ibtop: not found\n"
                  " 1: ~=127\nsrun: Job step aborted",
                  "1<from b> 0:no_ibtop[ibtop is not installed there] "
                  "1:lost[the connection was lost (Job step aborted)] ");
}

TEST(a_launcher_that_fails_by_itself_is_quoted)
{
    assert_events(LAUNCHER_PDSH, "pdsh@login: No such rcmd module",
                  "0:not_started[ibtop did not start (No such rcmd module)] "
                  "1:not_started[ibtop did not start (No such rcmd module)] ");
}

TEST(a_missing_library_or_an_old_version_is_not_called_a_missing_ibtop)
{
    assert_events(LAUNCHER_CLUSH,
                  "a: ~n\na: error while loading shared libraries\na: ~=127\n"
                  "b: ~n\nb: ibtop: error: unknown option --agent\nb: ~=2",
                  "0:not_started[ibtop did not start (error while loading shared libraries)] "
                  "1:not_started[ibtop did not start (unknown option --agent)] ");
}

TEST(a_ticket_carries_every_byte_in_plain_characters)
{
    char all[256] = "";
    struct ticket sent = {.timeout_ns = 5, .payload = all}, received;
    struct buffer text = {0};
    struct error error;
    for (size_t i = 1; i < sizeof(all); i++)
        all[i - 1] = (char)i;
    strings_add(&sent.arguments, all);
    strings_add(&sent.arguments, "");
    ticket_write(&sent, &text);
    assert_null(strpbrk(text.data, "'\\!%\n\x7f\x80"));
    assert_true(ticket_parse(&received, text.data, &error));
    assert_int_equal(received.timeout_ns, 5);
    assert_string_equal(received.payload, all);
    assert_int_equal(received.arguments.count, 2);
    assert_string_equal(received.arguments.items[0], all);
    ticket_free(&received);
    assert_false(ticket_parse(&received, "2|0||check", &error));
    ticket_free(&received);
    strings_free(&sent.arguments);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_login_script_adds_nothing_to_the_output),
        cmocka_unit_test(srun_tasks_are_matched_to_nodes_in_any_order),
        cmocka_unit_test(a_launcher_that_fails_by_itself_is_quoted),
        cmocka_unit_test(a_missing_library_or_an_old_version_is_not_called_a_missing_ibtop),
        cmocka_unit_test(a_ticket_carries_every_byte_in_plain_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
