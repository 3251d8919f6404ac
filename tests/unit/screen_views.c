// SPDX-License-Identifier: GPL-2.0-or-later
/* Every view, without a terminal or a clock: on the demo's story, and on a made-up cluster. */
#include "unit/unit.h"

#include "base/text.h"
#include "source/demo.h"
#include "tools/made_up_cluster.h"
#include "tui/frame.h"
#include "tui/keys.h"

#include <limits.h>
#include <locale.h>
#include <regex.h>
#include <stdio.h>

enum scene {
    SCENE_DEMO,
    SCENE_FABRIC,
    SCENE_HOSTS,
    SCENE_COUNT
};

static struct {
    struct session session;
    struct feed feed;
    struct style style;
    struct ui ui;
    struct probe *demo;
    struct made_up_cluster cluster;
    struct buffer text;
    int64_t seconds;
    int width, height;
    int steps; /* of work before each frame */
    void (*alter)(struct sample *sample);
} stage;

static void draw(void)
{
    const struct canvas *canvas = &stage.ui.canvas;
    for (int steps = stage.steps; steps > 0 && ui_work(&stage.ui);)
        steps--;
    frame_draw(&stage.ui, stage.width, stage.height);
    buffer_truncate(&stage.text, 0);
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        char bytes[MB_LEN_MAX];
        const wchar_t code = canvas->glyphs[i].code;
        assert_true(canvas->unicode ? !code || wcwidth(code) > 0 : code >= ' ' && code <= '~');
        if (code)
            buffer_add_bytes(&stage.text, bytes, wcrtomb(bytes, code, &(mbstate_t){0}));
        if ((i + 1) % canvas->width == 0)
            buffer_add_char(&stage.text, '\n');
    }
}

/* One sample for each second, of the groups that the screen asks for. */
static void run_until(int64_t seconds)
{
    for (; stage.seconds <= seconds; stage.seconds++) {
        const struct tick tick = {.due_ns = (stage.seconds + 1) * NS_PER_S,
                                  .groups = columns_groups(&stage.style.columns) |
                                            ui_slow_groups(&stage.ui) | GROUP_BIT(GROUP_GPU)};
        struct sample sample = {.wall_ns = tick.due_ns, .baseline = !stage.seconds};
        if (stage.demo)
            stage.demo->ops->read(stage.demo, &tick, &sample);
        made_up_cluster_read(&stage.cluster, tick.due_ns, true, &sample);
        if (stage.alter)
            stage.alter(&sample);
        monitor_apply(&stage.session.monitor, &sample);
        ui_take_sample(&stage.ui, &sample);
        sample_free(&sample);
    }
    draw();
}

static void begin(enum scene scene, int width, int height)
{
    static const struct feed_ops no_ops;
    struct error error;
    stage = (__typeof__(stage)){.feed = {.ops = &no_ops, .is_local = scene == SCENE_DEMO},
                                .width = width,
                                .height = height,
                                .steps = INT_MAX};
    stage.session = (struct session){.feed = &stage.feed, .schedule.interval_ns = NS_PER_S};
    columns_add_group(&stage.style.columns, GROUP_TRAFFIC);
    ui_init(&stage.ui, &stage.session, &stage.style, false);
    stage.ui.canvas.unicode = true;
    if (scene == SCENE_DEMO)
        stage.demo = demo_new(&(struct spec){0}, &error);
    else
        made_up_cluster_init(&stage.cluster, 12, scene == SCENE_FABRIC);
}

static int end(void **state)
{
    (void)state;
    if (stage.demo)
        stage.demo->ops->close(stage.demo);
    made_up_cluster_free(&stage.cluster);
    ui_free(&stage.ui);
    monitor_free(&stage.session.monitor);
    buffer_free(&stage.text);
    stage = (__typeof__(stage)){0};
    return 0;
}

static void press(int key)
{
    keys_handle(&stage.ui, (struct input){.key = key});
    draw();
}

static void type(const char *keys)
{
    while (*keys)
        press(*keys++);
}

static void expect(const char *pattern, bool wanted)
{
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    const bool found = regexec(&expression, buffer_text(&stage.text), 0, NULL, 0) == 0;
    regfree(&expression);
    if (found == wanted)
        return;
    fputs(buffer_text(&stage.text), stderr);
    fail_msg("the screen %s '%s'", wanted ? "lacks" : "has", pattern);
}

#define assert_shows(pattern) expect(pattern, true)
#define assert_hides(pattern) expect(pattern, false)

TEST(the_demo_starts_healthy_and_then_has_findings)
{
    begin(SCENE_DEMO, 80, 24);
    run_until(7);
    assert_shows("PORT +STATE +LINK +rxpck/s +txpck/s +rxMB/s +txMB/s +%ifutil +HISTORY");
    assert_shows("demo7:1 up +400G .* 8[0-9]\\.[0-9]{2} ━+");
    assert_shows("rx avg [0-9]+ peak [0-9]+ (sum|total) [0-9.]+ GB");
    assert_shows("No findings");
    run_until(17);
    assert_shows("7/8 up");
    assert_shows("!demo2:1 down +- +0 +0 +0.00 +0.00 +0.00");
    run_until(34);
    assert_shows("!demo2:1 up +100G 1X .* 99.00");
    assert_shows("^!! demo2:1 ");
    type("6");
    assert_shows("demo5:1 .*PortXmitWait");
    run_until(132);
    type("/demo5\r");
    assert_shows("Nothing matches");
}

TEST(bursts_add_two_columns)
{
    begin(SCENE_DEMO, 80, 24);
    columns_add_group(&stage.style.columns, GROUP_BURST);
    run_until(9);
    assert_shows("%ifutil .*%peak +%busy");
    assert_shows("demo0:1 .* [0-9]{1,2}\\.[0-9]{2} .* 99.50 +[0-9]{1,2}\\.[0-9]{2}");
}

TEST(health_shows_growth_stuck_counters_and_pauses)
{
    begin(SCENE_DEMO, 80, 24);
    type("2");
    run_until(55);
    assert_shows("demo0:1 up( +0){5} .*nothing");
    assert_shows("demo2:1 up +\\+258 +2.00 +258 +\\+1 .*symbol_errors");
    assert_shows("demo4:1 up +0 +0 +stuck");
    type("jjjj");
    assert_shows("vl15_dropped +- +- *stuck");
    assert_shows("To clear: perfquery -C '?demo4'? -P 1 -R 12 1 0x800");
    type("jjj\r/pause_3\r");
    assert_shows("rx_pause_3 +[0-9]+ +\\+[0-9]+");
    assert_shows("tx_pause_3 +0 +0 +0");
    type("2z");
    run_until(56);
    assert_shows("demo2:1 up +\\+[23] +[0-9.]+ +26[0-9] +0 ");
}

TEST(only_what_is_shown_is_asked_for)
{
    const metric_groups for_findings = FINDING_GROUPS & ~GROUP_BIT(GROUP_TRAFFIC);
    begin(SCENE_DEMO, 80, 24);
    run_until(1);
    assert_int_equal(ui_slow_groups(&stage.ui), for_findings);
    type("3");
    assert_int_equal(ui_slow_groups(&stage.ui), for_findings | GROUP_BIT(GROUP_PROCESSES));
    assert_shows("No list of processes yet");
    run_until(2);
    assert_shows("41203 demo +demo-train +demo3:1 +28 job 4711");
    type("1d");
    assert_int_equal(ui_slow_groups(&stage.ui), for_findings | GROUP_BIT(GROUP_DRIVER));
    run_until(6);
    assert_shows("rx_write_requests +[0-9]+ +\\+[0-9]+");
    type("3");
    assert_hides("demo-train");
    run_until(12);
    type("1d");
    assert_shows("rx_write_requests +- ");
}

TEST(gpus_show_their_health_and_their_port)
{
    begin(SCENE_DEMO, 80, 24);
    run_until(60);
    type("4");
    assert_shows("%gpu .*memGB +gpuW +%power +gpuC +%enc +%dec +HEALTH +NEAREST");
    assert_shows("demogpu2 .*/80 .* ok +demo2:1");
    assert_shows("demogpu3 .* remap +demo3:1");
}

TEST(a_pause_holds_every_screen_and_loses_nothing)
{
    begin(SCENE_DEMO, 80, 24);
    run_until(5);
    type(" ");
    run_until(30);
    assert_shows("PAUSED");
    assert_shows("demo2:1 up +400G ");
    type("2");
    assert_shows("demo2:1 up +0 +0 +0 ");
    type("1 ");
    assert_shows("demo2:1 up +100G 1X");
    assert_int_equal(stage.ui.trend->count, 30);
}

TEST(the_cursor_stays_on_its_port_as_the_order_changes)
{
    begin(SCENE_DEMO, 80, 24);
    run_until(5);
    type("<");
    assert_shows("▼%ifutil");
    run_until(25);
    assert_shows("^>demo2:1");
    press(PRESS_END);
    assert_shows("^>demo5:1");
    run_until(75);
    assert_shows("^>demo5:1");
    assert_shows("^.demo7:1.*\n total");
    type("r");
    assert_shows("^>demo7:1");
}

static void lose_a_port(struct sample *sample)
{
    subject_release(sample->readings.items[7].subject);
    sample->readings.items[7] = sample->readings.items[--sample->readings.count];
}

TEST(an_overdue_port_shows_no_old_number_and_totals_say_so)
{
    begin(SCENE_DEMO, 100, 24);
    run_until(2);
    stage.alter = lose_a_port;
    run_until(6);
    assert_shows("demo7:1 late +400G +- +- +- +- +- ");
    assert_shows("total of 7 known");
    assert_shows("rx >[0-9]+");
}

TEST(a_fabric_is_ranked_grouped_and_opened)
{
    begin(SCENE_FABRIC, 100, 30);
    text_copy(stage.ui.progress, sizeof(stage.ui.progress), "found 40 nodes");
    draw();
    assert_shows("^ +found 40 nodes +$");
    run_until(3);
    assert_shows("links up +found 40 nodes");
    assert_shows("192 of 192 links up");
    assert_hides("1 Ports");
    assert_shows("^> ?[^ ]+ +[^ ]+ +up .* 89.90 ");
    type("m");
    assert_shows("^> ?gpu0002_mlx5_6:1 +leaf006:3 .* 40(000000|.0M) ");
    type("m");
    assert_shows("^> ?gpu0007_mlx5_1:1 +leaf001:8 .* \\+150");
    type("g");
    assert_shows("^> ?leaf001 +24/24 .* \\+150");
    type("/leaf003\r\r");
    /* The adapter sends 5e9 bytes a second, which the switch receives. */
    assert_shows("leaf003:6 +gpu0005_mlx5_3:1 .* 4768(.37)? +2384(.19)? +10.00");
    press(PRESS_END);
    type("o");
    assert_shows("spine011:4 +leaf003:44");
    type("\033\033\033g");
    assert_shows("gpu0005 +8/8 .* 10.00 ");
}

static void silence_a_host(struct sample *sample)
{
    for (size_t i = 8; i < 16; i++) {
        struct reading *reading = &sample->readings.items[i];
        *reading = (struct reading){.subject = reading->subject,
                                    .link.state = LINK_SILENT,
                                    .problem = memory_copy_text("no route to it")};
    }
    sample->readings.items[17].link.state = LINK_DOWN;
}

TEST(hosts_start_on_the_map)
{
    begin(SCENE_HOSTS, 80, 24);
    stage.alter = silence_a_host;
    run_until(3);
    assert_shows("gpu0005( +[0-9]{2}){3} +10( +[0-9]{2}){4}");
    assert_shows("gpu0001 silent");
    assert_shows("gpu0002 +[0-9]+ down");
    type("j");
    assert_shows("gpu0001 +no route to it");
    type("mm");
    assert_shows("gpu0007 +0 +150( +0){6}");
    stage.width = 40;
    stage.height = 10;
    stage.ui.canvas.unicode = false;
    type("m");
    assert_shows("gpu0005 [o#]{3}:[o#]{4}");
    type("\r");
    assert_shows("^>gpu0001~lx5_0:1");
}

TEST(a_large_fabric_answers_keys_while_it_catches_up_and_while_it_freezes)
{
    begin(SCENE_FABRIC, 100, 30);
    made_up_cluster_free(&stage.cluster);
    made_up_cluster_init(&stage.cluster, 320, true);
    run_until(1);
    type("mm");
    stage.steps = 1;
    run_until(2);
    assert_true(ui_has_work(&stage.ui));
    assert_shows("5120 of 5120 links up");
    type(" jkjkj");
    assert_true(ui_has_work(&stage.ui));
    /* One sample in the way doesn't make it hold up the keys; a second does, or it might never end.
     */
    run_until(3);
    assert_true(ui_has_work(&stage.ui));
    run_until(4);
    assert_false(ui_has_work(&stage.ui));
    run_until(6);
    assert_shows("PAUSED +00:00:05");
    assert_shows("gpu0007_mlx5_1:1 +leaf001:8 .* \\+200");
}

static int random_key(uint64_t *seed)
{
    static const char keys[] = "123456\t\r\r\033\033jjkdgggmo/<>r uz?+-1|";
    return random_below(seed, 3) ? keys[random_below(seed, sizeof(keys) - 1)]
                                 : PRESS_UP + (int)random_below(seed, PRESS_OTHER - PRESS_UP);
}

/* draw() checks that each cell can be sent; a sanitizer checks the rest. */
TEST(any_keys_at_any_size_draw_only_what_a_terminal_can_show)
{
    uint64_t seed = 4;
    for (enum scene scene = 0; scene < SCENE_COUNT; scene++) {
        begin(scene, 80, 24);
        for (int round = 0; round < 1500; round++) {
            const bool is_tiny = !random_below(&seed, 3);
            stage.width = 1 + (int)random_below(&seed, is_tiny ? 30 : 160);
            stage.height = 1 + (int)random_below(&seed, is_tiny ? 12 : 50);
            stage.ui.canvas.unicode = random_below(&seed, 2);
            stage.steps = (int)random_below(&seed, 4);
            keys_handle(&stage.ui, (struct input){random_key(&seed), (int)random_below(&seed, 80),
                                                  (int)random_below(&seed, 24)});
            run_until(round / 20 - 1);
        }
        end(NULL);
    }
}

#define STAGED(name) cmocka_unit_test_teardown(name, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(the_demo_starts_healthy_and_then_has_findings),
        STAGED(bursts_add_two_columns),
        STAGED(health_shows_growth_stuck_counters_and_pauses),
        STAGED(only_what_is_shown_is_asked_for),
        STAGED(gpus_show_their_health_and_their_port),
        STAGED(a_pause_holds_every_screen_and_loses_nothing),
        STAGED(the_cursor_stays_on_its_port_as_the_order_changes),
        STAGED(an_overdue_port_shows_no_old_number_and_totals_say_so),
        STAGED(a_fabric_is_ranked_grouped_and_opened),
        STAGED(hosts_start_on_the_map),
        STAGED(a_large_fabric_answers_keys_while_it_catches_up_and_while_it_freezes),
        STAGED(any_keys_at_any_size_draw_only_what_a_terminal_can_show),
    };
    setenv("TZ", "UTC", 1);
    setlocale(LC_CTYPE, "C.UTF-8");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
