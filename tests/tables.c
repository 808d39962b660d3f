/* Tables in files and on a canvas. */
#include "report/table_formats.h"
#include "tests/support/canvases.h"
#include "tui/widgets/table_widget.h"

static Table *sample_table(void)
{
    Table *table = table_new("Scores");
    table_headings(table, (const char *[]){"method", "sd", "paper", "change", "p"}, 5);
    for (int i = 0; i < 2; i++) {
        table_row(table, TONE_PLAIN, "%s", i ? "a_b" : "mean");
        table_interval(table, i ? TONE_STRONG : TONE_PLAIN, 2, 5.25 - i, 0.14);
        table_figure(table, TONE_PLAIN, 2, NAN);
        table_change(table, TONE_PLAIN, 1, 0.5 - i);
        table_p(table, TONE_PLAIN, i ? 2e-5 : 0.25);
    }
    table_note(table,
               "This note is long enough to need three lines of a narrow pane, and it ends here.");
    return table;
}

static void check_format(void (*format)(const Table *, GString *), const char *expected)
{
    g_autoptr(Table) table = sample_table();
    g_autoptr(GString) text = g_string_new(NULL);
    format(table, text);
    check_contains(text->str, expected);
}

TEST(each_format_has_its_own_intervals_and_p_values)
{
    check_format(table_as_text, "4.25 +/-0.14");
    check_format(table_as_csv, "method,sd,sd_margin,paper,change,p\nmean,5.25,0.14,,0.5,0.25\n"
                               "a_b,4.25,0.14,,-0.5,2e-05\n");
    check_format(table_as_markdown, "| a\\_b | **4.25 ± 0.14** | -0.5 | \\<0.001\\* |");
    check_format(table_as_latex, "{lrrr}");
    check_format(table_as_latex, "a\\_b & \\textbf{\\boldmath $4.25 \\pm 0.14$} & $-0.5$ & "
                                 "${<}0.001$\\rlap{$^*$} \\\\");
}

static char *shown(const Table *table, int height, Scroll scroll)
{
    Canvas *canvas = canvas_new(40, height, (Display){false, 0});
    table_widget_draw(canvas, canvas->area, table, &scroll, false);
    return text_of_canvas(canvas);
}

TEST(a_note_is_whole_or_reached_by_scrolling)
{
    g_autoptr(Table) table = sample_table();
    for (int height = 5; height < 10; height++) {
        g_autofree char *top = shown(table, height, (Scroll){0});
        check_contains(top, "4.25 ±0.14");
        const bool is_whole = strstr(top, "here.");
        check(is_whole == (strstr(top, "This note") != NULL), "%s", top);
        check(is_whole == (strstr(top, "↓") == NULL), "%s", top);
        g_autofree char *end = shown(table, height, (Scroll){.row = 99});
        check_contains(end, "This note");
        check_contains(end, "here.");
    }
}

RUN_TESTS(CASE(each_format_has_its_own_intervals_and_p_values),
          CASE(a_note_is_whole_or_reached_by_scrolling))
