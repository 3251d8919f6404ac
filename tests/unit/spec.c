// SPDX-License-Identifier: GPL-2.0-or-later
/* Port specs and link rates. */
#include "unit/unit.h"

#include "base/buffer.h"
#include "base/text.h"
#include "model/link.h"
#include "model/spec.h"

#include <string.h>

enum {
    DEVICES = 4,
    PORTS = 12
};

static bool picks(const struct spec *spec, const char *device, uint32_t port)
{
    VECTOR_EACH (term, spec)
        if (spec_term_matches_name(term, device) && spec_term_matches_port(term, port, port == 1))
            return true;
    return false;
}

static const char *blank(uint64_t *seed)
{
    return (const char *const[]){"", "", " ", " \t"}[random_below(seed, 4)];
}

static void add_random_term(uint64_t *seed, struct buffer *text, bool wanted[DEVICES][PORTS])
{
    const uint64_t device = random_below(seed, DEVICES), ranges = random_below(seed, 4);
    buffer_format(text, "%smlx5_%u%s", blank(seed), (unsigned)device, blank(seed));
    if (!ranges)
        memset(wanted[device], true, PORTS);
    for (uint64_t i = 0; i < ranges; i++) {
        const uint64_t first = random_below(seed, PORTS),
                       last = first + random_below(seed, PORTS - first);
        buffer_format(text, "%c%s%u%s", i ? ',' : ':', blank(seed), (unsigned)first, blank(seed));
        if (last > first)
            buffer_format(text, "-%s%u", blank(seed), (unsigned)last);
        memset(&wanted[device][first], true, last - first + 1);
    }
    buffer_add(text, ";");
}

TEST(a_spec_picks_exactly_what_it_lists)
{
    uint64_t seed = 3;
    for (int round = 0; round < 3000; round++) {
        bool wanted[DEVICES][PORTS] = {0};
        struct buffer text = {0};
        struct spec spec = {0};
        struct error error;
        for (uint64_t terms = 1 + random_below(&seed, 5); terms; terms--)
            add_random_term(&seed, &text, wanted);
        buffer_truncate(&text, text.length - (size_t)(round % 2));
        assert_true(spec_parse(&spec, buffer_text(&text), &error));
        for (unsigned i = 0; i < DEVICES * PORTS; i++)
            assert_int_equal(
                picks(&spec, text_format((char[16]){0}, 16, "mlx5_%u", i / PORTS), i % PORTS),
                wanted[i / PORTS][i % PORTS]);
        spec_free(&spec);
        buffer_free(&text);
    }
}

TEST(commas_and_spaces_separate_devices_too)
{
    struct spec spec = {0};
    struct error error;
    assert_true(spec_parse(&spec, "a:1,2,b:3 c:4 d*,e", &error));
    assert_int_equal(spec.count, 5);
    assert_true(picks(&spec, "a", 2) && picks(&spec, "b", 3) && picks(&spec, "c", 4) &&
                picks(&spec, "d7", 9) && picks(&spec, "e", 1));
    assert_false(picks(&spec, "a", 3));
    spec_free(&spec);
}

TEST(an_error_points_at_its_character)
{
    static const char *const cases[][2] = {
        {"a:", "number at character 3"},       {"a:1-", "number at character 5"},
        {"a:3-1", "backwards at character 5"}, {":1", "name at character 1"},
        {"a:1x", "';' at character 4"},        {"a:1:2", "';' at character 4"},
        {"a:1 2", "';' at character 5"},       {"a:65536", "65535 at character 3"},
        {" ; ", "name at character 4"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct spec spec = {0};
        struct error error;
        assert_false(spec_parse(&spec, cases[i][0], &error));
        assert_true(error.usage);
        if (!strstr(error.text, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error.text);
        spec_free(&spec);
    }
}

TEST(each_generation_has_its_data_rate)
{
    static const struct {
        enum link_layer layer;
        const char *text;
        double gbits;
    } cases[] = {
        {LAYER_INFINIBAND, "2.5 Gb/sec (1X SDR)", 2},
        {LAYER_INFINIBAND, "10 Gb/sec (4X)", 8},
        {LAYER_INFINIBAND, "20 Gb/sec (4X DDR)", 16},
        {LAYER_INFINIBAND, "40 Gb/sec (4X QDR)", 32},
        {LAYER_INFINIBAND, "40 Gb/sec (4X FDR10)", 40},
        {LAYER_INFINIBAND, "56 Gb/sec (4X FDR)", 54.545},
        {LAYER_INFINIBAND, "104 Gb/sec (4X EDR)", 100},
        {LAYER_INFINIBAND, "100 GB/sec (2X HDR)", 100},
        {LAYER_INFINIBAND, "400 Gb/sec (4X NDR)", 400},
        {LAYER_INFINIBAND, "800 Gb/sec (4X XDR)", 800},
        {LAYER_INFINIBAND, "120 Gb/sec (12X QDR)", 96},
        {LAYER_INFINIBAND, "1600 Gb/sec (4X GDR)", 1600},
        {LAYER_INFINIBAND, "200 Gb/sec", 200},
        {LAYER_INFINIBAND, "56 Gb/sec", 54.545},
        {LAYER_INFINIBAND, "0 GB/sec", 0},
        {LAYER_INFINIBAND, "", 0},
        {LAYER_INFINIBAND, "N/A", 0},
        {LAYER_ETHERNET, "40 Gb/sec (4X QDR)", 40},
        {LAYER_UNKNOWN, "100 Gb/sec (4X EDR)", 100},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct link link = {.layer = cases[i].layer};
        link_parse_rate(&link, cases[i].text);
        assert_near((double)link.bits_per_s / 1e9, cases[i].gbits, 0.001);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spec_picks_exactly_what_it_lists),
        cmocka_unit_test(commas_and_spaces_separate_devices_too),
        cmocka_unit_test(an_error_points_at_its_character),
        cmocka_unit_test(each_generation_has_its_data_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
