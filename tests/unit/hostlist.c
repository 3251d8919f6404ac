// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/unit.h"

#include "base/text.h"
#include "cluster/hostlist.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The names, or the error. */
static const char *outcome(struct hostlist *list, bool succeeded, const struct error *error)
{
    static char text[2048];
    struct buffer names = {0};
    VECTOR_EACH (name, &list->names)
        buffer_join(&names, " ", *name);
    text_copy(text, sizeof(text), succeeded ? buffer_text(&names) : error->text);
    buffer_free(&names);
    hostlist_free(list);
    return text;
}

static const char *parsed(const char *text)
{
    struct hostlist list = {0};
    struct error error;
    return outcome(&list, hostlist_parse(&list, text, &error), &error);
}

static const char *read_from(const char *text)
{
    struct hostlist list = {0};
    struct error error;
    const int fd = memfd_create("hosts", 0);
    assert_int_equal(pwrite(fd, text, strlen(text), 0), strlen(text));
    const bool read = hostlist_read(&list, fd, &error);
    close(fd);
    return outcome(&list, read, &error);
}

static void assert_folds(const char *names, const char *expected)
{
    struct hostlist list = {0};
    struct buffer folded = {0};
    struct error error;
    assert_true(hostlist_parse(&list, names, &error));
    hostlist_fold(list.names.items, list.names.count, &folded);
    assert_string_equal(buffer_text(&folded), expected);
    buffer_free(&folded);
    hostlist_free(&list);
}

TEST(ranges_expand_in_order_and_once)
{
    assert_string_equal(parsed("gpu[08-10,3],login1"), "gpu08 gpu09 gpu10 gpu3 login1");
    assert_string_equal(parsed("r[1-2]n[9-10].ib"), "r1n9.ib r1n10.ib r2n9.ib r2n10.ib");
    assert_string_equal(parsed(" b, a;b\nn[1, 3 - 4],"), "b a n1 n3 n4");
}

TEST(bad_lists_are_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"gpu[1-", "no ']'"},          {"gpu[5-1]", "backwards"},
        {"gpu[a-c]", "write numbers"}, {"gpu[]", "write numbers"},
        {"-v", "can't start with"},    {"gpu$1", "only letters"},
        {"root@gpu1", ".ssh/config"},  {" , ", "no host"},
        {"n[0-16384]", "more than"},   {"n[0-99999999999999]", "more than"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_non_null(strstr(parsed(cases[i][0]), cases[i][1]));
}

TEST(files_read_as_people_keep_them)
{
    static const char *const files[] = {
        "gpu1\ngpu2",
        "node,ports\ngpu1,8\ngpu2,8\nTotal,16\n",
        "\xef\xbb\xbfgpu1\r\n\r\ngpu2\r\n",
        "gpu1\rgpu2\r",
        "# rack 7\n  gpu1 slots=8 # new\n\tgpu2 slots=8\n#gpu3\n",
        "gpu1:8\ngpu1:8\ngpu2:8\n",
        "gpu1 10.0.0.1 10.1.0.1\ngpu2 10.0.0.2 10.1.0.2\n",
        "sep=;\nRack 7 in March;;\n;;\n\"Host\";\"ip\"\n\"gpu1\";\"10.0.0.1\"\ngpu2;10.0.0.2\n",
        "gpu[1-2] gpu1-ib\n",
        "Server IP1 IP2\ngpu1 10.0.0.1 10.1.0.1\ngpu2 10.0.0.2 10.1.0.2\n",
    };
    for (size_t i = 0; i < LENGTH(files); i++)
        assert_string_equal(read_from(files[i]), "gpu1 gpu2");
    assert_string_equal(read_from("login\ngpu1\nnode\n"), "login gpu1 node");
}

TEST(ambiguous_files_are_refused_with_their_line)
{
    assert_non_null(strstr(read_from("gpu1\ngpu2,gpu3\n"), "line 2: 'gpu2' and 'gpu3' both"));
    assert_non_null(strstr(read_from("Training hosts\ngpu1\n"), "line 1: is 'Training' a host"));
    assert_non_null(strstr(read_from("ip,rack,host\n10.0.0.1,7,gpu1\n"), "in the first column"));
    assert_non_null(strstr(read_from("gpu[1-4],login\n"), "'gpu[1-4]' and 'login' both"));
    assert_non_null(strstr(read_from("a1\ngpu1 cpu[1-2]\n"), "line 2: 'gpu1' and 'cpu[1-2]' both"));
    assert_non_null(strstr(read_from("1,gpu1\n"), "line 1: '1' is a number"));
    assert_non_null(strstr(read_from("# none\nhost\n"), "names no host"));
}

TEST(names_fold_into_ranges)
{
    assert_folds("gpu10 gpu09 gpu12 login gpu08", "gpu[08-10,12],login");
    assert_folds("n9 n10 n1 n01", "n[1,9,01,10]");
    assert_folds("n9 n10 n11", "n[9-11]");
    assert_folds("gpu1-ib0 gpu2-ib0 gpu3-ib0", "gpu[1-3]-ib0");
    assert_folds("gpu7", "gpu7");
}

TEST(what_is_folded_parses_to_the_same_names)
{
    uint64_t seed = 5;
    for (int round = 0; round < 300; round++) {
        struct hostlist list = {0}, again = {0};
        struct buffer folded = {0};
        struct error error;
        for (uint64_t left = 1 + random_below(&seed, 40); left; left--) {
            char name[8] = "n";
            for (uint64_t i = random_below(&seed, 5); i; i--)
                name[strlen(name)] = "00119-"[random_below(&seed, 6)];
            assert_true(hostlist_parse(&list, name, &error));
        }
        hostlist_fold(list.names.items, list.names.count, &folded);
        assert_true(hostlist_parse(&again, buffer_text(&folded), &error));
        assert_int_equal(again.names.count, list.names.count);
        VECTOR_EACH (name, &list.names)
            assert_true(hostlist_find(&again, *name, &(size_t){0}));
        hostlist_free(&list);
        hostlist_free(&again);
        buffer_free(&folded);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_expand_in_order_and_once),
        cmocka_unit_test(bad_lists_are_refused_with_the_cause),
        cmocka_unit_test(files_read_as_people_keep_them),
        cmocka_unit_test(ambiguous_files_are_refused_with_their_line),
        cmocka_unit_test(names_fold_into_ranges),
        cmocka_unit_test(what_is_folded_parses_to_the_same_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
