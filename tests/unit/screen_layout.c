// SPDX-License-Identifier: GPL-2.0-or-later
/* The parts of the screen that are pure: layout, the canvas, figures, graphs and the trend. */
#include "unit/unit.h"

#include "base/clock.h"
#include "tui/figure.h"
#include "tui/graph.h"
#include "tui/layout.h"

#include <locale.h>
#include <string.h>

static int random_int(uint64_t *seed, int limit)
{
    return (int)random_below(seed, (uint64_t)limit);
}

TEST(parts_of_the_screen_fill_it_without_overlap)
{
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        const int least = random_int(&seed, 8);
        const struct layout_needs needs = {
            1 + random_int(&seed, 300),    1 + random_int(&seed, 100),
            1 + random_int(&seed, 140),    least,
            least + random_int(&seed, 20), random_int(&seed, 12),
            random_int(&seed, 2),          random_int(&seed, 2)};
        const struct layout layout = layout_screen(&needs);
        const struct rect parts[] = {layout.title,    layout.tabs,    layout.list,
                                     layout.detail,   layout.gallery, layout.findings,
                                     layout.timeline, layout.keys};
        int y = 0;
        for (size_t i = 0; i < LENGTH(parts); y += parts[i++].height) {
            assert_int_equal(parts[i].y, y);
            assert_int_equal(parts[i].width, needs.width);
            assert_true(parts[i].height >= 0);
        }
        assert_int_equal(y, needs.height);
        assert_true(!layout.detail.height || layout.detail.height >= least);
        assert_true(!layout.gallery.height || layout.list.height >= needs.list_lines);
        assert_true(needs.height < 10 || layout.list.height >= int_min(needs.list_lines, 6));
    }
}

TEST(eight_ports_get_a_graph_at_80x24_and_a_gallery_at_250x70)
{
    struct layout_needs needs = {80, 24, 10, 6, 20, 9, true, false};
    struct layout layout = layout_screen(&needs);
    assert_int_equal(layout.list.height, 10);
    assert_int_equal(layout.detail.height, 8);
    assert_int_equal(layout.findings.height, 3);
    needs.width = 250;
    needs.height = 70;
    layout = layout_screen(&needs);
    assert_int_equal(layout.list.height, 10);
    assert_int_equal(layout.gallery.height, 29);
    const struct grid grid = layout_grid(layout.gallery, 8, 26, 5);
    assert_int_equal(grid.across, 4);
    assert_int_equal(grid.down, 2);
}

TEST(columns_never_pass_the_edge_and_are_never_squeezed)
{
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        struct column_size sizes[12];
        int widths[LENGTH(sizes)], used = -1;
        const int width = random_int(&seed, 200);
        for (size_t i = 0; i < LENGTH(sizes); i++) {
            const int least = random_int(&seed, 12), full = least + random_int(&seed, 6);
            sizes[i] = (struct column_size){least, full, random_int(&seed, 30),
                                            i ? random_int(&seed, 10) : 0};
        }
        layout_columns(sizes, LENGTH(sizes), width, widths);
        for (size_t i = 0; i < LENGTH(sizes); i++) {
            used += widths[i] ? widths[i] + 1 : 0;
            assert_true(!i || !widths[i] || widths[i] >= sizes[i].least);
            assert_true(widths[i] <= (sizes[i].least ? int_max(sizes[i].full, sizes[i].most) : 0));
            assert_true(width < 160 || widths[i] >= sizes[i].least);
        }
        assert_true(used <= width);
    }
}

TEST(columns_of_one_rank_go_together)
{
    const struct column_size sizes[] = {{8, 8, 0, 0}, {6, 9, 0, 1}, {6, 9, 0, 1}, {3, 3, 50, 2}};
    int widths[LENGTH(sizes)];
    layout_columns(sizes, LENGTH(sizes), 21, widths);
    assert_memory_equal(widths, ((int[]){8, 0, 0, 12}), sizeof(widths));
    layout_columns(sizes, LENGTH(sizes), 31, widths);
    assert_memory_equal(widths, ((int[]){8, 6, 6, 8}), sizeof(widths));
    layout_columns(sizes, LENGTH(sizes), 32, widths);
    assert_memory_equal(widths, ((int[]){8, 9, 9, 3}), sizeof(widths));
}

TEST(scrolling_moves_no_further_than_it_must)
{
    assert_int_equal(layout_scroll(10, 15, 128, 10), 10);
    assert_int_equal(layout_scroll(10, 20, 128, 10), 11);
    assert_int_equal(layout_scroll(10, 3, 128, 10), 3);
    assert_int_equal(layout_scroll(125, 127, 128, 10), 118);
    assert_int_equal(layout_scroll(4, 4, 5, 10), 0);
}

static void assert_line(const struct canvas *canvas, int y, const wchar_t *expected)
{
    wchar_t line[64] = {0}, *end = line;
    for (int x = 0; x < canvas->width; x++)
        if (canvas->glyphs[y * canvas->width + x].code)
            *end++ = canvas->glyphs[y * canvas->width + x].code;
    if (wcscmp(line, expected) != 0)
        fail_msg("'%ls' is not '%ls'", line, expected);
}

static void assert_drawn(bool unicode, enum align align, const char *text, const wchar_t *expected)
{
    struct canvas canvas = {.unicode = unicode};
    canvas_reset(&canvas, 9, 1);
    canvas_put(&canvas, 8, 0, L'|', INK_PLAIN);
    canvas_text(&canvas, (struct rect){0, 0, 8, 1}, align, INK_PLAIN, text);
    assert_line(&canvas, 0, expected);
    canvas_free(&canvas);
}

TEST(text_keeps_to_its_column)
{
    assert_drawn(true, ALIGN_RIGHT, "网卡0", L"   网卡0|");
    assert_drawn(true, ALIGN_LEFT, "网卡网卡网卡", L"网卡网 …|");
    assert_drawn(true, ALIGN_NAME, "gpu017/mlx5_3:1", L"gpu…_3:1|");
    assert_drawn(true, ALIGN_LEFT, "a\033[2J\r\xc2\x9b\xff", L"a?[2J???|");
    assert_drawn(true, ALIGN_LEFT, "e\xcc\x81\xe2\x80\x8bx", L"ex      |");
    assert_drawn(false, ALIGN_LEFT, "网卡0", L"??0     |");
    assert_drawn(false, ALIGN_LEFT, "mlx5_bond_0", L"mlx5_bo~|");
}

TEST(text_wraps_at_spaces_and_shows_where_it_is_cut)
{
    struct canvas canvas = {.unicode = true};
    canvas_reset(&canvas, 12, 2);
    assert_int_equal(canvas_wrap(&canvas, (struct rect){0, 0, 12, 2}, INK_PLAIN,
                                 "reseat the cable, or replace it"),
                     3);
    assert_line(&canvas, 0, L"reseat the  ");
    assert_line(&canvas, 1, L"cable, or…  ");
    canvas_free(&canvas);
}

TEST(figures_fit_and_stay_true)
{
    char text[NUMBER_TEXT_SIZE];
    uint64_t seed = 3;
    assert_string_equal(figure_of_metric(text, METRIC_TX_BYTES, UNITS_MB, 25e9, 10), "23841.86");
    assert_string_equal(figure_of_metric(text, METRIC_TX_BYTES, UNITS_MB, 25e9, 6), "23842");
    assert_string_equal(figure_of_metric(text, METRIC_TX_PACKETS, UNITS_MB, 11505210, 7), "11.5M");
    assert_string_equal(figure_of_metric(text, METRIC_SYMBOL_ERRORS, UNITS_MB, 0.0003, 4), "<0.1");
    assert_string_equal(figure_fit(text, 999999, 0, 4), "1.0M");
    assert_string_equal(figure_fit(text, 516000, 0, 3), "#");
    for (int round = 0; round < 20000; round++) {
        const double value = pow(10, (double)random_below(&seed, 19000) / 1000);
        const int width = 4 + random_int(&seed, 8);
        char *end = NULL;
        double read = strtod(figure_fit(text, value, 2, width), &end);
        for (const char *prefix = "kMGTPE"; *end && (read *= 1000, *prefix != *end);)
            prefix++;
        assert_true((int)strlen(text) <= width);
        assert_near(read, value, value * 0.05);
    }
}

TEST(an_axis_ends_at_a_round_number)
{
    assert_near(graph_round_up(47683), 50000, 1e-6);
    assert_near(graph_round_up(400), 400, 1e-6);
    assert_near(graph_round_up(0.081), 0.1, 1e-9);
    assert_near(graph_round_up(0), 1, 0);
}

static void add_period(struct trend *trend, struct monitor *monitor, const struct subject *subject,
                       double percent)
{
    struct sample sample = {.wall_ns = monitor->wall_ns + NS_PER_S, .baseline = percent < 0};
    sample_add_reading(&sample, subject);
    if (percent >= 0)
        sample_put_gauge(&sample, METRIC_IFUTIL, percent);
    monitor_apply(monitor, &sample);
    trend_add(trend, monitor);
    sample_free(&sample);
}

TEST(a_plot_tells_zero_from_unknown_from_a_gap)
{
    static const double percents[] = {-1, 100, 0, NAN, 0.01, -1, 50};
    struct subject *subject = subject_new(SUBJECT_PORT, "port");
    struct canvas canvas = {.unicode = true};
    struct monitor monitor = {0};
    struct trend trend = {0};
    for (size_t i = 0; i < LENGTH(percents); i++)
        add_period(&trend, &monitor, subject, percents[i]);
    canvas_reset(&canvas, 9, 2);
    graph_plot(&canvas, (struct rect){0, 0, 9, 2},
               &(struct plot){&trend, monitor.rows.items[0], SERIES_USE, 100, INK_RX});
    assert_line(&canvas, 0, L" █    ┊  ");
    assert_line(&canvas, 1, L" █▁·▁ ┊ █");
    assert_int_equal(canvas.glyphs[9 + 2].ink, INK_DIM);
    assert_int_equal(canvas.glyphs[9 + 4].ink, INK_RX);
    canvas_free(&canvas);
    trend_free(&trend);
    monitor_free(&monitor);
    subject_release(subject);
}

TEST(the_trend_keeps_its_values_and_its_bound_as_rows_come)
{
    struct subject *subject = subject_new(SUBJECT_PORT, "a");
    struct monitor monitor = {0};
    struct trend trend = {0};
    struct sample sample = {.wall_ns = 1};
    double value = 0;
    for (int i = 0; i < 600; i++)
        add_period(&trend, &monitor, subject, i % 100);
    for (unsigned i = 0; i < 45000; i++) {
        char name[NUMBER_TEXT_SIZE] = "b";
        number_format_u64(name, i);
        struct subject *other = subject_new(SUBJECT_LINK, name);
        sample_add_reading(&sample, other);
        subject_release(other);
    }
    monitor_apply(&monitor, &sample);
    trend_add(&trend, &monitor);
    assert_true(trend.rows * trend.depth * sizeof(*trend.points) <= TREND_BYTES);
    for (size_t age = 1; age < TREND_DEPTH_MIN; age++) {
        assert_true(trend_value(&trend, monitor_find(&monitor, "a"), SERIES_USE, age, &value));
        assert_near(value, 100 - (double)age, 0);
        assert_false(trend_value(&trend, monitor_find(&monitor, "0"), SERIES_USE, age, &value));
    }
    sample_free(&sample);
    trend_free(&trend);
    monitor_free(&monitor);
    subject_release(subject);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_of_the_screen_fill_it_without_overlap),
        cmocka_unit_test(eight_ports_get_a_graph_at_80x24_and_a_gallery_at_250x70),
        cmocka_unit_test(columns_never_pass_the_edge_and_are_never_squeezed),
        cmocka_unit_test(columns_of_one_rank_go_together),
        cmocka_unit_test(scrolling_moves_no_further_than_it_must),
        cmocka_unit_test(text_keeps_to_its_column),
        cmocka_unit_test(text_wraps_at_spaces_and_shows_where_it_is_cut),
        cmocka_unit_test(figures_fit_and_stay_true),
        cmocka_unit_test(an_axis_ends_at_a_round_number),
        cmocka_unit_test(a_plot_tells_zero_from_unknown_from_a_gap),
        cmocka_unit_test(the_trend_keeps_its_values_and_its_bound_as_rows_come),
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
