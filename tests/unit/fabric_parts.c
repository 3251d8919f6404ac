// SPDX-License-Identifier: GPL-2.0-or-later
/* The fabric's parsers and its pacing of surveys. */
#include "unit/unit.h"

#include "base/clock.h"
#include "fabric/description.h"
#include "fabric/name_map.h"
#include "fabric/resurvey.h"
#include "fabric/smp.h"

#include <string.h>
#include <unistd.h>

static bool read_map(const char *text, struct name_map *map, struct error *error)
{
    int fds[2];
    assert_int_equal(pipe(fds), 0);
    assert_int_equal(write(fds[1], text, strlen(text)), strlen(text));
    close(fds[1]);
    const bool good = name_map_read(map, fds[0], error);
    close(fds[0]);
    return good;
}

TEST(a_name_map_reads_as_people_write_it)
{
    static const char *const texts[] = {
        "# switches\n\n0x0002c90300001000 \"rack 1\"\n0x0002c90300001000 \"later\"\n",
        "\xef\xbb\xbf  0X2C90300001000\t\"rack 1\" # top\r\n",
        "0x0002c90300001000 rack 1 # no quotes",
        "GUID,Name\n,\n0002c90300001000,rack 1\n",
        "\"0002:c903:0000:1000\";\"rack 1\"\n0x5\n",
        "0002c90300001000,rack 1,checked\n",
        "0002c90300001000\track 1\t\tchecked\n",
        "783964675510272 \"rack 1\"\n",
        "sep=;\nHall 2 switches;\n;\nguid;name\n0002c90300001000;rack 1\n",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) {
        struct name_map map = {0};
        struct error error;
        assert_true(read_map(texts[i], &map, &error));
        assert_string_equal(name_map_find(&map, 0x0002c90300001000), "rack 1");
        assert_null(name_map_find(&map, 5));
        name_map_free(&map);
    }
}

TEST(a_bad_name_map_names_its_line)
{
    static const char *const texts[] = {"0x1 \"a\"\nleaf01 0x2\n", "\n0x10002c90300001000 \"a\"\n",
                                        "#\n-1 \"a\"\n", "\nOx1 \"a\"\n\n0x2 \"b\"\nguid\n",
                                        "#\n0x1 \"a\"\r0x2 \"b\"\r"};
    for (size_t i = 0; i < LENGTH(texts); i++) {
        struct name_map map = {0};
        struct error error;
        assert_false(read_map(texts[i], &map, &error));
        assert_memory_equal(error.text, "line 2: ", 8);
        name_map_free(&map);
    }
}

TEST(a_description_gives_host_and_rail)
{
    static const char *const cases[][3] = {
        {"gpu17 mlx5_3", "gpu17", "mlx5_3"},
        {" gpu17.example.org  HCA-4 ", "gpu17.example.org", "HCA-4"},
        {"node007-mlx5_3", "node007", "mlx5_3"},
        {"gpu-ib3_HCA-1", "gpu-ib3", "HCA-1"},
        {"gpu-ib3 ibp12s0", "gpu-ib3", "ibp12s0"},
        {"storage-1", "storage-1", ""},
        {"MT4129 ConnectX7   Mellanox Technologies", "", ""},
        {"Mellanox Technologies Aggregation Node", "", ""},
        {"  ", "", ""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct placement place = description_place(cases[i][0]);
        assert_string_equal(place.host, cases[i][1]);
        assert_string_equal(place.device, cases[i][2]);
    }
}

/* The bytes are at PortInfo's own offsets, so libibmad's field table is checked too. */
static const char *rate_of(uint8_t capabilities, uint8_t width, uint8_t extended, uint8_t extended2)
{
    static char text[LINK_TEXT_SIZE];
    const uint8_t info[SMP_DATA_SIZE] = {
        [22] = capabilities, [31] = width,     [32] = 0x04, [33] = 0x50,
        [35] = 0x40,         [56] = extended2, [60] = 0x08, [62] = (uint8_t)(extended << 4)};
    const struct link link = smp_link(info, smp_speed_fields(info));
    assert_int_equal(link.state, LINK_UP);
    return link_format_rate(text, &link);
}

TEST(extended_speeds_count_only_where_a_node_has_them)
{
    assert_string_equal(rate_of(0x00, 2, 8, 0), "32G QDR");
    assert_string_equal(rate_of(0x40, 2, 0, 0), "32G QDR");
    assert_string_equal(rate_of(0x40, 2, 1, 0), "54.5G FDR");
    assert_string_equal(rate_of(0x40, 1, 2, 0), "25G EDR 1X");
    assert_string_equal(rate_of(0x40, 16, 4, 0), "100G HDR 2X");
    assert_string_equal(rate_of(0x40, 2, 8, 0x40), "400G NDR");
    assert_string_equal(rate_of(0xc0, 2, 8, 0x40), "800G XDR");
}

TEST(the_best_rate_is_what_both_ends_support)
{
    const uint8_t hdr[SMP_DATA_SIZE] = {[30] = 0x13, [32] = 0x70, [62] = 0x07};
    const uint8_t split_ndr[SMP_DATA_SIZE] = {[30] = 0x11, [32] = 0x70, [62] = 0x0f};
    const struct speed_fields fields = {.extended = true};
    assert_int_equal(
        port_support_best_rate(smp_support(hdr, fields), smp_support(split_ndr, fields)), 100e9);
}

static size_t surveys_in_an_hour(size_t riddles, int64_t duration_ns, bool help)
{
    struct resurvey resurvey = {0};
    size_t count = 0;
    for (int64_t now_ns = NS_PER_S; now_ns < 3600 * NS_PER_S; now_ns += NS_PER_S) {
        if (now_ns > NS_PER_S && !resurvey_is_due(&resurvey, riddles, now_ns))
            continue;
        resurvey_started(&resurvey, riddles, now_ns);
        resurvey_ended(&resurvey, help, duration_ns, false);
        count++;
    }
    return count;
}

TEST(surveys_are_rare)
{
    assert_int_equal(surveys_in_an_hour(0, NS_PER_S, true), 1);
    assert_in_range(surveys_in_an_hour(3, NS_PER_S, false), 6, 15);
    assert_in_range(surveys_in_an_hour(3, 10 * NS_PER_S, true), 70, 72);
}

TEST(news_and_booting_hosts_bring_a_survey_forward)
{
    struct resurvey resurvey = {.backoff_ns = 600 * NS_PER_S};
    resurvey_started(&resurvey, 3, NS_PER_S);
    resurvey_ended(&resurvey, false, NS_PER_S, true);
    assert_false(resurvey_is_due(&resurvey, 4, 2 * NS_PER_S));
    assert_false(resurvey_is_due(&resurvey, 3, 20 * NS_PER_S));
    assert_true(resurvey_is_due(&resurvey, 4, 20 * NS_PER_S));
    assert_false(resurvey_is_due(&resurvey, 0, 200 * NS_PER_S));
    assert_true(resurvey_is_due(&resurvey, 0, 302 * NS_PER_S));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_map_reads_as_people_write_it),
        cmocka_unit_test(a_bad_name_map_names_its_line),
        cmocka_unit_test(a_description_gives_host_and_rail),
        cmocka_unit_test(extended_speeds_count_only_where_a_node_has_them),
        cmocka_unit_test(the_best_rate_is_what_both_ends_support),
        cmocka_unit_test(surveys_are_rare),
        cmocka_unit_test(news_and_booting_hosts_bring_a_survey_forward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
