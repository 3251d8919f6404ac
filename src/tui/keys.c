// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/keys.h"

#include "tui/actions.h"

#include <limits.h>
#include <string.h>

static bool can_open(const struct ui *ui)
{
    return ui_view(ui)->open != NULL;
}

static bool can_go_back(const struct ui *ui)
{
    return ui->trail_length || *ui->states[ui->view].filter;
}

static bool is_on_health(const struct ui *ui)
{
    return !ui->overview.census.has_links && (ui->view == VIEW_HEALTH || ui->view == VIEW_COUNTERS);
}

static bool is_on_fabric(const struct ui *ui)
{
    return ui->tab == TAB_FABRIC && !ui->trail_length;
}

// clang-format off
#define TAB_STROKE(n) {{'1' + (n)}, action_show_tab, n}

const struct binding bindings[] = {
    {"F1 h ?", "this help", .strokes = {{{PRESS_F1, 'h', '?'}, action_toggle_help, 0}}, "F1", "Help", 0},
    {"Up Down k j", "select; so do a click and the wheel", .strokes = {
        {{PRESS_UP, 'k'}, action_move, -1}, {{PRESS_DOWN, 'j'}, action_move, 1},
        {{PRESS_WHEEL_UP}, action_move, -3}, {{PRESS_WHEEL_DOWN}, action_move, 3}}},
    {"PgUp PgDn Home End", "by a page; to the first or the last", .strokes = {
        {{PRESS_PAGE_UP}, action_turn_page, -1}, {{PRESS_PAGE_DOWN}, action_turn_page, 1},
        {{PRESS_HOME}, action_go_to_end, -1}, {{PRESS_END}, action_go_to_end, 1}}},
    {"1 to 6", "go to a screen", .strokes = {
        TAB_STROKE(0), TAB_STROKE(1), TAB_STROKE(2), TAB_STROKE(3), TAB_STROKE(4), TAB_STROKE(5)}},
    {"Tab Shift-Tab", "the next screen, the one before", .strokes = {
        {{PRESS_TAB}, action_cycle_tab, 1}, {{PRESS_BACK_TAB}, action_cycle_tab, -1}}},
    {"Left Right", "the same; across the map; in a replay, step", .strokes = {
        {{PRESS_LEFT}, action_move_sideways, -1}, {{PRESS_RIGHT}, action_move_sideways, 1}}},
    {"Enter", "open: a port's counters and identity, a switch's links", .strokes = {
        {{PRESS_ENTER}, action_open, 0}}, "Enter", "Open", 6, can_open},
    {"Esc", "clear the filter; go back", .strokes = {
        {{PRESS_ESCAPE, PRESS_ERASE}, action_go_back, 0}}, "Esc", "Back", 1, can_go_back},
    {"d", "the driver's other counters for the selected port", .strokes = {
        {{'d'}, action_toggle_driver, 0}}, "d", "Driver", 2, is_on_health},
    {"g", "group: links, switches, hosts, the map of hosts by rails", SCOPE_CLUSTER, .strokes = {
        {{'g'}, action_cycle_grouping, 0}}, "g", "Group", 2, is_on_fabric},
    {"m", "measure: rank and map by utilisation, wait or errors", SCOPE_CLUSTER, .strokes = {
        {{'m'}, action_cycle_measure, 0}}, "m", "Measure", 2, is_on_fabric},
    {"o", "open the switch at the link's other end", SCOPE_FABRIC, .strokes = {{{'o'}, action_open_switch, 0}}},
    {"F4 /", "filter by name or state; a|b matches either", .strokes = {
        {{PRESS_F4, '/'}, action_ask_filter, 0}}, "F4", "Filter", 3},
    {"F6 > <", "sort by the next column, the one before; or click it", .strokes = {
        {{PRESS_F6, '>'}, action_cycle_sort, 1}, {{'<'}, action_cycle_sort, -1}}, "F6", "Sort", 4},
    {"r", "reverse the order", .strokes = {{{'r', 'I'}, action_reverse_sort, 0}}},
    {"Space", "hold the screen still, while sampling goes on", SCOPE_LIVE, .strokes = {
        {{' '}, action_toggle_pause, 0}}, "Space", "Pause", 5},
    {"+ -", "a longer or shorter interval", SCOPE_LIVE, .strokes = {
        {{'+', '='}, action_change_pace, 1}, {{'-'}, action_change_pace, -1}}, "+/-", "Interval", 7},
    {"Space", "play, pause", SCOPE_REPLAY, .strokes = {{{' '}, action_toggle_pause, 0}}, "Space", "Play", 1},
    {". ,", "one sample on, one back", SCOPE_REPLAY, .strokes = {
        {{'.'}, action_step, 1}, {{','}, action_step, -1}}, ", .", "Step", 2},
    {"] [", "a twentieth of the recording on or back; or click its line", SCOPE_REPLAY, .strokes = {
        {{']'}, action_skip, 1}, {{'['}, action_skip, -1}}, "[ ]", "Skip", 3},
    {"t", "go to a time: 14:30, 2027-01-02 14:30:15, +10m, -1h", SCOPE_REPLAY, .strokes = {
        {{'t'}, action_ask_time, 0}}, "t", "Time", 3},
    {"+ -", "play faster or slower", SCOPE_REPLAY, .strokes = {
        {{'+', '='}, action_change_pace, 1}, {{'-'}, action_change_pace, -1}}, "+/-", "Speed", 4},
    {"u", "units: MB, Mbit, Gbit", .strokes = {{{'u'}, action_cycle_units, 0}}, "u", "Units", 8},
    {"z", "count averages, peaks and totals from now", .strokes = {{{'z'}, action_zero, 0}}, "z", "Zero", 9},
    {"s", "switch to the SAR stream, and back", .strokes = {{{'s'}, action_stream, 0}}, "s", "Stream", 5},
    {"Ctrl-L", "draw the screen again", .strokes = {{{PRESS_REPAINT}, action_repaint, 0}}},
    {"q F10", "quit", .strokes = {{{'q', 'Q', PRESS_F10}, action_quit, 0}}, "q", "Quit", 0},
};
// clang-format on
const size_t binding_count = LENGTH(bindings);

bool keys_apply_here(const struct ui *ui, const struct binding *binding)
{
    const bool in_scope[] = {[SCOPE_ALWAYS] = true,
                             [SCOPE_LIVE] = !ui_playback(ui),
                             [SCOPE_REPLAY] = ui_playback(ui),
                             [SCOPE_CLUSTER] = ui_has_tab(ui, TAB_FABRIC),
                             [SCOPE_FABRIC] = ui->overview.census.has_links};
    return in_scope[binding->scope];
}

static const struct stroke *find_stroke(const struct ui *ui, int key)
{
    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
        for (size_t i = 0; i < LENGTH(binding->strokes) && keys_apply_here(ui, binding); i++)
            for (size_t j = 0; j < LENGTH(binding->strokes[i].keys); j++)
                if (key && binding->strokes[i].keys[j] == key)
                    return &binding->strokes[i];
    return NULL;
}

static void click(struct ui *ui, int x, int y)
{
    VECTOR_EACH (target, &ui->targets) {
        const struct rect *area = &target->area;
        if (x >= area->x && x < area->x + area->width && y >= area->y &&
            y < area->y + area->height) {
            target->act(ui, target->argument);
            return;
        }
    }
}

static void edit(char text[FILTER_SIZE], int key)
{
    size_t length = strlen(text);
    char bytes[MB_LEN_MAX];
    mbstate_t state = {0};
    if (key == PRESS_ESCAPE || key == PRESS_ERASE_LINE) {
        length = 0;
    } else if (key == PRESS_ERASE) {
        while (length && (text[--length] & 0xc0) == 0x80)
            continue;
    } else if (key >= ' ') {
        const size_t size = wcrtomb(bytes, (wchar_t)key, &state);
        if (size <= sizeof(bytes) && length + size < FILTER_SIZE) {
            memcpy(text + length, bytes, size);
            length += size;
        }
    }
    text[length] = '\0';
}

static void type_into_prompt(struct ui *ui, int key)
{
    const enum prompt prompt = ui->prompt;
    edit(prompt == PROMPT_FILTER ? ui_state(ui)->filter : ui->typed_time, key);
    ui->list_is_stale |= prompt == PROMPT_FILTER && key != PRESS_ENTER;
    if (key == PRESS_ENTER || key == PRESS_ESCAPE)
        ui->prompt = PROMPT_NONE;
    if (key == PRESS_ENTER && prompt == PROMPT_TIME && *ui->typed_time)
        action_jump_to_typed(ui);
}

void keys_handle(struct ui *ui, struct input input)
{
    *ui->hint = '\0';
    if (ui->prompt && input.key < PRESS_UP) {
        type_into_prompt(ui, input.key);
        return;
    }
    ui->prompt = PROMPT_NONE;
    ui_refresh(ui);
    const struct stroke *stroke = find_stroke(ui, input.key);
    if (stroke)
        stroke->act(ui, stroke->argument);
    else if (input.key == PRESS_CLICK)
        click(ui, input.x, input.y);
}
