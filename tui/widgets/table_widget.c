#include "tui/widgets/table_widget.h"

#include "tui/keys.h"

enum { PAGE_ROWS = 10, WIDEST_GAP = 3 };

void scroll_by_key(Scroll *scroll, int key)
{
    scroll->row += (key == PRESS_DOWN) - (key == PRESS_UP) +
                   PAGE_ROWS * ((key == PRESS_PAGE_DOWN) - (key == PRESS_PAGE_UP));
    scroll->column += (key == PRESS_RIGHT) - (key == PRESS_LEFT);
}

int table_widget_height(const Table *table, int width)
{
    int height = 1 + (int)table->rows->len;
    for (size_t i = 0; i < table->notes->len; i++)
        height += paragraph_height(table->notes->pdata[i], width - 1);
    return height;
}

/* The first column always shows; of the others, those from `first` up to `end`. */
typedef struct Columns {
    int *widths;
    size_t first, end;
    int gap;
} Columns;

static int span(const Columns *columns, size_t first, size_t end, int gap)
{
    int width = columns->widths[0];
    for (size_t i = first; i < end; i++)
        width += columns->widths[i] ? gap + columns->widths[i] : 0;
    return width;
}

static Columns fit_columns(const Table *table, int width, Scroll *scroll)
{
    const size_t count = table_columns(table);
    Columns columns = {g_new0(int, count + 1), 1, count, WIDEST_GAP};
    for (size_t i = 0; i < count; i++)
        columns.widths[i] = (int)table_column_width(table, i);
    while (columns.gap > 1 && span(&columns, 1, count, columns.gap) > width)
        columns.gap--;
    while ((int)columns.first <= scroll->column && columns.first + 1 < count &&
           span(&columns, columns.first, count, 1) > width)
        columns.first++;
    scroll->column = (int)columns.first - 1;
    /* A column of text may be cut short, but a figure may not. */
    while (columns.end > MAX(columns.first + 1, table->text_columns) &&
           span(&columns, columns.first, columns.end, 1) > width)
        columns.end--;
    return columns;
}

static void draw_row(const Canvas *canvas, Rect line, const Table *table, size_t row,
                     const Columns *columns, bool is_selected)
{
    canvas_print(canvas, &line, TONE_ACCENT, "%c", is_selected ? '>' : ' ');
    for (size_t column = 0; column < columns->end; column = column ? column + 1 : columns->first) {
        const Cell *cell = table_cell(table, row, column);
        Style style = style_of(row == 0 ? TONE_FAINT : cell->tone);
        style.flags |= is_selected && column == 0 ? STYLE_REVERSE : 0;
        Rect field = rect_cut_left(&line, columns->widths[column]);
        (column < table->text_columns ? canvas_write : canvas_write_right)(canvas, &field, style,
                                                                           cell->text);
        rect_cut_left(&line, columns->widths[column] ? columns->gap : 0);
    }
}

char *table_widget_draw_rows(const Canvas *canvas, Rect *area, const Table *table, Scroll *scroll)
{
    const Columns columns = fit_columns(table, area->width - 1, scroll);
    draw_row(canvas, rect_cut_top(area, 1), table, 0, &columns, false);
    const int rows = (int)table->rows->len - 1, shown = MIN(rows, area->height);
    if (scroll->selected > 0)
        scroll->row = MAX(MIN(scroll->row, scroll->selected - 1), scroll->selected - shown);
    scroll->row = CLAMP(scroll->row, 0, rows - shown);
    for (int row = scroll->row + 1; row <= scroll->row + shown; row++)
        draw_row(canvas, rect_cut_top(area, 1), table, (size_t)row, &columns,
                 row == scroll->selected);
    g_free(columns.widths);
    return g_strconcat(scroll->column > 0 ? "←" : "", scroll->row > 0 ? "↑" : "",
                       scroll->row + shown < rows ? "↓" : "",
                       columns.end < table_columns(table) ? "→" : "", NULL);
}

void table_widget_draw(const Canvas *canvas, Rect rect, const Table *table, Scroll *scroll,
                       bool has_focus)
{
    Rect area = canvas_pane(canvas, rect, table->title, has_focus);
    g_autofree char *arrows = table_widget_draw_rows(canvas, &area, table, scroll);
    g_autofree char *more = g_strconcat(" more ", arrows, " ", NULL);
    Rect rule = rect_cut_top(&rect, 1);
    rect_cut_right(&rule, 1);
    if (*arrows)
        canvas_write_right(canvas, &rule, style_of(TONE_FAINT), more);
    rect_cut_left(&area, 1);
    for (size_t i = 0; i < table->notes->len; i++)
        canvas_paragraph(canvas, &area, TONE_FAINT, table->notes->pdata[i]);
}
