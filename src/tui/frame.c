// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/frame.h"

#include "tui/actions.h"
#include "tui/columns.h"
#include "tui/detail.h"
#include "tui/timeline.h"

enum {
    SIGN_WIDTH = 3
};

/* A line under the view: the latest message, or a finding. */
struct remark {
    const char *sign, *text;
    enum ink ink;
};

static size_t count_remarks(const struct ui *ui)
{
    return (journal_news(&ui->journal) != NULL) + ui->overview.findings.current.count;
}

static struct remark remark_at(const struct ui *ui, size_t index)
{
    static const char *const signs[] = {
        [SEVERITY_NOTE] = " i", [SEVERITY_WARNING] = " !", [SEVERITY_FAULT] = "!!"};
    const struct findings *findings = &ui->overview.findings.current;
    const struct note *news = journal_news(&ui->journal);
    if (news && !index)
        return (struct remark){" *", news->text,
                               news->level == MESSAGE_NOTE ? INK_ACCENT : INK_WARNING};
    index -= news != NULL;
    if (index >= findings->count)
        return (struct remark){"", "", INK_PLAIN};
    const struct finding *finding = &findings->items[index];
    return (struct remark){signs[finding->severity], finding->text,
                           ink_of_mark((uint8_t)(1 + finding->severity))};
}

static int lines_of(struct ui *ui, size_t index)
{
    return canvas_wrap(&ui->canvas, (struct rect){0, 0, ui->canvas.width - SIGN_WIDTH, 0},
                       INK_PLAIN, remark_at(ui, index).text);
}

static int count_remark_lines(struct ui *ui)
{
    const int most = layout_finding_lines(ui->canvas.height);
    int lines = 0;
    for (size_t i = 0; i < count_remarks(ui) && lines < most; i++)
        lines += lines_of(ui, i);
    return ui_view(ui)->hides_findings ? 0 : int_max(lines, 1);
}

/* The worst run on to their next step: the first if there are three lines, others if any is spare.
 */
static void draw_remarks(struct ui *ui, struct rect area)
{
    const size_t count = count_remarks(ui);
    int spare =
        int_max(count < (size_t)area.height ? area.height - (int)count : 0, area.height > 2);
    ui_add_target(ui, area, action_show_tab, TAB_FINDINGS);
    if (!count && ui->trend->count && ui->overview.census.ports)
        canvas_text(&ui->canvas, area, ALIGN_LEFT, INK_DIM, "   No findings");
    for (size_t i = 0; i < count && area.height; i++) {
        const struct remark remark = remark_at(ui, i);
        const int further = int_clamp(lines_of(ui, i) - 1, 0, spare);
        struct rect part = rect_take_top(&area, 1 + further);
        spare -= further;
        canvas_text(&ui->canvas, rect_take_left(&part, SIGN_WIDTH), ALIGN_LEFT, remark.ink,
                    remark.sign);
        if (!area.height && i + 1 < count && part.width >= 50) {
            struct rect more = rect_take_right(&part, count < 100 ? 8 : 11);
            canvas_add(&ui->canvas, &more, INK_STRONG, " +%zu more", count - i - 1);
        }
        if (further)
            canvas_wrap(&ui->canvas, part, remark.ink, remark.text);
        else
            canvas_text(&ui->canvas, part, ALIGN_LEFT, remark.ink, remark.text);
    }
}

static const char *explain_emptiness(const struct ui *ui)
{
    if (ui->list.unfiltered)
        return "Nothing matches the filter. Esc clears it.";
    if (!ui->monitor->period)
        return *ui->progress ? ui->progress : "Waiting for the first sample";
    return ui_view(ui)->explain_emptiness ? ui_view(ui)->explain_emptiness(ui)
                                          : "There is nothing to list.";
}

static void draw_emptiness(struct ui *ui, struct rect area)
{
    const char *text = explain_emptiness(ui);
    const int width = int_min(canvas_measure(&ui->canvas, text), int_min(area.width - 2, 76));
    ui->list.page = ui->list.stride = 0;
    rect_take_top(&area, area.height / 3);
    rect_take_left(&area, (area.width - width) / 2);
    canvas_wrap(&ui->canvas, rect_take_left(&area, width), INK_PLAIN, text);
}

static struct layout arrange(struct ui *ui)
{
    const struct view *view = ui_view(ui);
    const int count = (int)ui->list.count;
    return layout_screen(
        &(struct layout_needs){.width = ui->canvas.width,
                               .height = ui->canvas.height,
                               .list_lines = 1 + count + (view->has_totals && count > 1),
                               .detail_least = count ? view->detail_least : 0,
                               .detail_most = view->detail_most,
                               .finding_lines = count_remark_lines(ui),
                               .has_gallery = view->has_gallery,
                               .has_timeline = ui_playback(ui)});
}

void frame_draw(struct ui *ui, int width, int height)
{
    canvas_reset(&ui->canvas, width, height);
    ui->targets.count = 0;
    ui_refresh(ui);
    const struct view *view = ui_view(ui);
    struct layout layout = arrange(ui);
    if (ui->list.count == 1)
        layout.detail.height += rect_take_top(&layout.gallery, height).height;
    frame_draw_title(ui, layout.title, !layout.tabs.height);
    if (layout.tabs.height)
        frame_draw_tabs(ui, layout.tabs);
    if (!ui->list.count)
        draw_emptiness(ui, layout.list);
    else if (layout.list.height)
        (view->draw_list ? view->draw_list : list_draw)(ui, layout.list);
    if (layout.detail.height)
        view->draw_detail(ui, layout.detail, list_selected(ui));
    detail_draw_gallery(ui, layout.gallery);
    draw_remarks(ui, layout.findings);
    if (layout.timeline.height)
        timeline_draw(ui, layout.timeline);
    if (layout.keys.height)
        frame_draw_keys(ui, layout.keys);
}
