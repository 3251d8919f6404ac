// SPDX-License-Identifier: GPL-2.0-or-later
/* Numbers, text, lines and the pacer. */
#include "unit/unit.h"

#include "base/clock.h"
#include "base/lines.h"
#include "base/number.h"
#include "base/ranking.h"
#include "base/text.h"
#include "sample/pacer.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

TEST(fixed_numbers_read_back_within_half_a_digit)
{
    uint64_t seed = 4;
    char text[NUMBER_TEXT_SIZE];
    for (unsigned i = 0; i < 20000; i++) {
        const double value = (double)(random_next(&seed) >> (i % 64)) / 1000;
        const size_t length = number_format_fixed(text, value, i % 4);
        assert_int_equal(length, strlen(text));
        assert_int_equal(length - strcspn(text, "."), i % 4 ? i % 4 + 1 : 0);
        assert_near(strtod(text, NULL), value, 0.5 * pow(10, -(double)(i % 4)) + value * 1e-15);
    }
    number_format_fixed(text, 0.046, 2);
    assert_string_equal(text, "0.05");
}

TEST(durations_take_units_and_nothing_else)
{
    static const char *const bad[] = {"",    "-1", "1e3", "inf",  "0x10",
                                      "1,5", "m",  "5x",  "1h30", "999999d"};
    int64_t ns = 0;
    assert_true(number_parse_duration(".001", &ns) && ns == NS_PER_MS);
    assert_true(number_parse_duration("1h30m", &ns) && ns == 5400 * NS_PER_S);
    assert_true(number_parse_duration("250ms", &ns) && ns == 250 * NS_PER_MS);
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_false(number_parse_duration(bad[i], &ns));
}

TEST(summer_time_moves_the_label_and_its_offset_together)
{
    const int64_t change_ns = 1806195600 * NS_PER_S;
    char text[TIME_TEXT_SIZE];
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
    assert_string_equal(clock_format(text, change_ns - NS_PER_MS, TIME_ISO, true),
                        "2027-03-28T01:59:59.999+01:00");
    assert_string_equal(clock_format(text, change_ns, TIME_ISO, false),
                        "2027-03-28T03:00:00+02:00");
    assert_string_equal(clock_format(text, change_ns + NS_PER_S, TIME_HMS, false), "03:00:01");
}

TEST(names_sort_naturally)
{
    static const char *const sorted[] = {"a:1",      "a:2",       "a:10",
                                         "mlx5_2:1", "mlx5_10:1", "mlx5_bond_0:1",
                                         "node009",  "node010",   "node100"};
    for (size_t i = 0; i < LENGTH(sorted); i++)
        for (size_t j = 0; j < LENGTH(sorted); j++)
            assert_int_equal(text_compare(sorted[i], sorted[j]) < 0, i < j);
}

TEST(foreign_text_is_made_harmless)
{
    char text[] = "a\033[2J b\xc2\x9b\xff\xe6\x97\xb6\n";
    assert_string_equal(text_make_word(text), "a?[2J_b???\xe6\x97\xb6?");
}

TEST(lines_lose_their_endings_and_report_their_faults)
{
    FILE *file = tmpfile();
    fprintf(file, "\xef\xbb\xbfone\r\n%*s\nthree\ntorn", 3 * LINE_LENGTH_MAX, "two");
    rewind(file);
    struct lines lines = {.fd = fileno(file)};
    assert_string_equal(lines_next(&lines), "one");
    assert_int_equal(strlen(lines_next(&lines)), LINE_LENGTH_MAX);
    assert_true(lines.overlong);
    assert_string_equal(lines_next(&lines), "three");
    assert_true(lines.number == 3 && !lines.overlong && !lines.unfinished);
    assert_string_equal(lines_next(&lines), "torn");
    assert_true(lines.unfinished);
    assert_null(lines_next(&lines));
    lines_free(&lines);
    fclose(file);
}

/* Returns the number of samples; the one numbered `late` is taken `late_ms` late. */
static int pace(int64_t interval_ms, int64_t duration_ms, int late, int64_t late_ms,
                int64_t *last_ms)
{
    struct pacer pacer;
    int count = 0;
    pacer_start(&pacer,
                &(struct schedule){.interval_ns = interval_ms * NS_PER_MS,
                                   .duration_ns = duration_ms * NS_PER_MS},
                NS_PER_S);
    for (int64_t taken_ns = NS_PER_S; !pacer.done; pacer_advance(&pacer, taken_ns)) {
        assert_true(pacer.due_ns > taken_ns);
        taken_ns = pacer.due_ns + (++count == late ? late_ms * NS_PER_MS : 0);
        *last_ms = (taken_ns - NS_PER_S) / NS_PER_MS;
    }
    return count;
}

TEST(a_timed_run_has_its_exact_samples_and_ends_on_time)
{
    int64_t last_ms = 0;
    assert_true(pace(5000, 60000, 0, 0, &last_ms) == 12 && last_ms == 60000);
    assert_true(pace(5000, 60000, 3, 900, &last_ms) == 12 && last_ms == 60000);
    assert_true(pace(5000, 300, 0, 0, &last_ms) == 1 && last_ms == 300);
    assert_true(pace(5000, 7000, 0, 0, &last_ms) == 2 && last_ms == 7000);
    assert_true(pace(3330, 10000, 0, 0, &last_ms) == 3 && last_ms == 9990);
    assert_true(pace(10, 120, 4, 35, &last_ms) == 12 && last_ms < 200);
    /* Stopped for half a minute: the missed samples are not made up for. */
    assert_true(pace(5000, 60000, 3, 30000, &last_ms) == 6 && last_ms == 60000);
}

TEST(ranks_come_in_order_and_equal_ones_stay_in_theirs)
{
    static const double special[] = {0.0, -0.0, HUGE_VAL, -HUGE_VAL, 1, -1, 5e-324};
    static struct rank ranks[3000];
    uint64_t seed = 3;
    size_t sum = 0;
    for (size_t i = 0; i < LENGTH(ranks); i++)
        ranks[i] = (struct rank){
            i % 3 ? ldexp((double)random_below(&seed, 2001) - 1000, (int)(i % 90) - 45) / 3
                  : special[random_below(&seed, LENGTH(special))],
            i};
    ranks_sort(ranks, LENGTH(ranks));
    for (size_t i = 0; i < LENGTH(ranks); i++) {
        sum += ranks[i].place;
        assert_true(!i || ranks[i - 1].value < ranks[i].value ||
                    (ranks[i - 1].value == ranks[i].value && ranks[i - 1].place < ranks[i].place));
    }
    assert_int_equal(sum, LENGTH(ranks) * (LENGTH(ranks) - 1) / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_numbers_read_back_within_half_a_digit),
        cmocka_unit_test(durations_take_units_and_nothing_else),
        cmocka_unit_test(summer_time_moves_the_label_and_its_offset_together),
        cmocka_unit_test(names_sort_naturally),
        cmocka_unit_test(ranks_come_in_order_and_equal_ones_stay_in_theirs),
        cmocka_unit_test(foreign_text_is_made_harmless),
        cmocka_unit_test(lines_lose_their_endings_and_report_their_faults),
        cmocka_unit_test(a_timed_run_has_its_exact_samples_and_ends_on_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
