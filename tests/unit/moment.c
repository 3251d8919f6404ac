// SPDX-License-Identifier: GPL-2.0-or-later
/* Times as they are typed, in a zone with daylight saving. */
#include "unit/unit.h"

#include "base/clock.h"
#include "base/compiler.h"
#include "record/moment.h"

#include <stdlib.h>

static struct moment parsed(const char *text)
{
    struct moment moment;
    if (!moment_parse(text, &moment))
        fail_msg("'%s' was refused", text);
    return moment;
}

static int64_t at(const char *text)
{
    return parsed(text).ns;
}

TEST(every_spelling_gives_the_same_instant)
{
    static const char *const spellings[] = {"2027-01-02T14:30:00+01:00",
                                            "2027-01-02 14:30",
                                            "2027/1/2 2:30 PM",
                                            "2027-01-02t13:30:00.000z",
                                            "2027-01-02 08:30-05",
                                            "2027-01-02T19:00+0530",
                                            "@1798896600",
                                            "1798896600.0"};
    for (size_t i = 0; i < LENGTH(spellings); i++)
        assert_int_equal(at(spellings[i]), 1798896600 * NS_PER_S);
    assert_int_equal(at("12:00:01.25 am"), 1250 * NS_PER_MS);
}

TEST(what_is_no_time_or_is_ambiguous_is_refused)
{
    static const char *const bad[] = {
        "",           "14",         "25:00",      "14:60",  "1430", "2027-02-30",
        "2027-13-01", "2027-00-10", "01/02/2027", "14:30x", "@",    "@99999999999999999999"};
    struct moment moment;
    for (size_t i = 0; i < LENGTH(bad); i++)
        if (moment_parse(bad[i], &moment))
            fail_msg("'%s' was taken", bad[i]);
}

static void assert_next(const char *clock, const char *earliest, const char *expected)
{
    const struct moment moment = parsed(clock);
    assert_int_equal(moment_next(&moment, at(earliest)), at(expected));
}

TEST(a_time_of_day_comes_next_across_midnight_and_daylight_saving)
{
    assert_next("00:00:03", "2027-01-02 23:59:58", "2027-01-03 00:00:03");
    assert_next("03:00:03", "2027-03-28T01:59:58+01:00", "2027-03-28T03:00:03+02:00");
    assert_next("02:00:03", "2027-10-31T02:59:58+02:00", "2027-10-31T02:00:03+01:00");
    assert_next("06:00", "2027-10-30 22:00", "2027-10-31T06:00+01:00");
}

TEST(a_time_of_day_is_placed_in_the_night_or_next_to_it)
{
    static const char *const cases[][2] = {{"23:00", "2027-01-02 23:00"},
                                           {"02:00", "2027-01-03 02:00"},
                                           {"21:00", "2027-01-02 21:00"},
                                           {"07:00", "2027-01-03 07:00"},
                                           {"22:00", "2027-01-02 22:00"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct moment moment = parsed(cases[i][0]);
        assert_int_equal(moment_place(&moment, at("2027-01-02 22:00:00.4"), at("2027-01-03 06:00")),
                         at(cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_instant),
        cmocka_unit_test(what_is_no_time_or_is_ambiguous_is_refused),
        cmocka_unit_test(a_time_of_day_comes_next_across_midnight_and_daylight_saving),
        cmocka_unit_test(a_time_of_day_is_placed_in_the_night_or_next_to_it),
    };
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
