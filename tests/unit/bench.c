// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/unit.h"

#include "bench/limit.h"
#include "bench/readout.h"
#include "bench/tournament.h"

static double rate(const char *text)
{
    struct limit limit = {0};
    struct error error;
    return limit_parse_rate(text, &limit, &error) ? limit.value : -1;
}

TEST(limits_are_decimal_and_never_guess_bits_or_bytes)
{
    static const char *const unclear[] = {"20",    "20G",    "20gb/s", "20GiB/s",
                                          "0Gb/s", "-1GB/s", "%",      ""};
    assert_near(rate("20GB/s"), 160e9, 0);
    assert_near(rate("180Gb/s"), 180e9, 0);
    assert_near(rate("1.5 gbps"), 1.5e9, 0);
    assert_near(rate("800 Mbit/s"), 800e6, 0);
    assert_near(rate("85%"), 0.85, 0);
    for (size_t i = 0; i < LENGTH(unclear); i++)
        assert_near(rate(unclear[i]), -1, 0);
}

/* The last figure, or -1 for an error. */
static double last(bool (*read)(const char *, struct curve *, struct error *), const char *output)
{
    struct curve curve = {0};
    struct error error;
    const double value = read(output, &curve, &error) ? curve.items[curve.count - 1].value : -1;
    VECTOR_FREE(&curve);
    return value;
}

#define BANDWIDTH(unit) " #bytes #iterations BW peak[" unit "] BW average[" unit "] MsgRate[Mpps]\n"

TEST(perftest_is_read_by_its_headings)
{
    assert_near(last(readout_perftest, BANDWIDTH("Gb/sec") " 65536 9 0.00 391.20\t0.74\n"), 391.2e9,
                1);
    assert_near(last(readout_perftest, BANDWIDTH("MB/sec") " 65536 9 0.00 1024.00 0.01\n"), 0x1p33,
                1);
    assert_near(last(readout_perftest, BANDWIDTH("Gb/sec") " 2 9 0.00 0.00 0.100000\n"), 1.6e6, 1);
    assert_near(last(readout_perftest,
                     " #bytes #iterations t_min[usec] t_max[usec] t_typical[usec] "
                     "t_avg[usec] 99% percentile[usec]\n 2 9 1.1 9.0 1.5 1.7 3.0\n"),
                1.5e-6, 1e-12);
    assert_near(
        last(readout_perftest, " #bytes #iterations t_avg[usec] tps average\n 2 9 1.8 5.0\n"),
        1.8e-6, 1e-12);
    assert_near(last(readout_perftest, BANDWIDTH("Gb/sec")), -1, 0);
    assert_near(last(readout_perftest, BANDWIDTH("Gb/sec") " 65536 9 0.00 39"), -1, 0);
    assert_near(last(readout_perftest, BANDWIDTH("Gb/sec") " 65536 0 0.00 -nan -nan\n"), -1, 0);
    assert_near(last(readout_perftest, BANDWIDTH("Tb/sec") " 65536 9 0.00 1.00 1.0\n"), -1, 0);
}

static bool read_two_streams(const char *output, struct curve *curve, struct error *error)
{
    return readout_iperf(output, 2, curve, error);
}

TEST(iperf_counts_each_receiver_once)
{
#define STREAM(id, kbits, side)                                                                    \
    "[" id "]  0.00-1.00  sec  1.0 MBytes  " kbits " Kbits/sec  " side "\n"
    assert_near(last(read_two_streams,
                     STREAM("  5", "900", "0 sender") STREAM("  5", "800", "receiver")
                         STREAM("  7][RX-C", "700", "receiver") STREAM("SUM", "1500", "receiver")),
                1.5e6, 0);
    assert_near(last(read_two_streams, STREAM("  5", "800", "receiver")), -1, 0);
}

#define TAG "[1,0]<stdout>:"
#define UNITS "# (B) (elements) (us) (GB/s) (GB/s) (us) (GB/s) (GB/s)\n"
#define NEW "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n" UNITS
#define OLD "# size count type redop time algbw busbw error time algbw busbw error\n" UNITS
#define END "# Out of bounds values : 0 OK\n"

TEST(allreduce_is_read_in_each_version_and_behind_each_launcher)
{
    assert_near(last(readout_allreduce, NEW "1024 256 float sum -1 9 50 90.5 0 9 51 91 N/A\n" END),
                90.5 * 8e9, 1);
    assert_near(last(readout_allreduce, OLD "1024 256 float sum 9 50 90 2e-07 9 45 80 2e-07\n" END),
                80 * 8e9, 1);
    assert_near(last(readout_allreduce,
                     TAG NEW " 0: 1024 256 half sum -1 9 50 70 0 N/A N/A N/A N/A\n" TAG END),
                70 * 8e9, 1);
    assert_near(last(readout_allreduce, NEW TAG "1073741824 256 int8 sum -1 9 5 6 0 9 5 7 0\n" END),
                6 * 8e9, 1);
    assert_near(last(readout_allreduce, NEW "1024 256 float sum -1 9 50 90 3 9 51 91 0\n" END), -1,
                0);
    assert_near(last(readout_allreduce, NEW "1024 256 float sum -1 n1:7 NCCL INFO a b c d e\n" END),
                -1, 0);
    assert_near(last(readout_allreduce, NEW "1024 256 float sum -1 9 50 90 0 9 51 91 0\n"), -1, 0);
    assert_near(last(readout_allreduce, NEW END), -1, 0);
}

TEST(a_transferbench_table_must_be_whole)
{
#define HEAD                                                                                       \
    "Unidirectional copy peak bandwidth GB/s\nSRC+EXE\\DST,CPU 00,GPU 00,\nCPU 00 ->,9.0,N/A,\n"
    static const char *const outputs[] = {HEAD "GPU 00 ->,5.5,900,\n", HEAD, HEAD "GPU 00 -> 5.5\n",
                                          HEAD "GPU 00 -> nan 900\n", "Segmentation fault\n"};
    for (size_t i = 0; i < LENGTH(outputs); i++) {
        struct copy_paths paths = {0};
        struct error error;
        assert_int_equal(readout_transferbench(outputs[i], &paths, &error), i == 0);
        if (i == 0)
            assert_near(paths.items[2].bits_per_s, 44e9, 0);
        VECTOR_FREE(&paths);
    }
}

static void play(struct tournament *tournament, const bool *is_bad)
{
    struct matches matches = {0};
    for (tournament_next(tournament, &matches); matches.count;
         tournament_next(tournament, &matches)) {
        uint64_t busy = 0;
        VECTOR_EACH (match, &matches) {
            const uint64_t ends = UINT64_C(1) << match->client | UINT64_C(1) << match->server;
            assert_false(busy & ends);
            busy |= ends;
            if (tournament->rounds == 1)
                assert_int_equal(match->server, match->client + tournament->count / 2);
            tournament_record(tournament, *match, !is_bad[match->client] && !is_bad[match->server],
                              0);
        }
        assert_true(tournament->rounds <= 8);
    }
    VECTOR_FREE(&matches);
}

TEST(retries_name_the_bad_ends_and_no_other)
{
    uint64_t seed = 3;
    for (int i = 0; i < 3000; i++) {
        const size_t count = 3 + random_below(&seed, 60);
        struct tournament tournament = tournament_new(count);
        bool is_bad[64] = {0};
        for (size_t bad = random_below(&seed, count / 4 + 2); bad > 0; bad--)
            is_bad[random_below(&seed, count)] = true;
        play(&tournament, is_bad);
        for (size_t end = 0; end < count; end++)
            assert_int_equal(tournament.ends[end].standing, is_bad[end] ? END_AT_FAULT : END_GOOD);
        tournament_free(&tournament);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_are_decimal_and_never_guess_bits_or_bytes),
        cmocka_unit_test(perftest_is_read_by_its_headings),
        cmocka_unit_test(iperf_counts_each_receiver_once),
        cmocka_unit_test(allreduce_is_read_in_each_version_and_behind_each_launcher),
        cmocka_unit_test(a_transferbench_table_must_be_whole),
        cmocka_unit_test(retries_name_the_bad_ends_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
