#include "tui/widgets/table_widget.h"

#include "report/text.h"
#include "tui/keys.h"

enum { PAGE_ROWS = 10, WIDEST_GAP = 3 };

void scroll_by_key(Scroll *scroll, int key)
{
    scroll->row += (key == PRESS_DOWN) - (key == PRESS_UP) +
                   PAGE_ROWS * ((key == PRESS_PAGE_DOWN) - (key == PRESS_PAGE_UP));
    scroll->column += (key == PRESS_RIGHT) - (key == PRESS_LEFT);
}

static bool is_linked(const Table *table, int row, int column)
{
    return table_cell(table, (size_t)row, (size_t)column)->link.method;
}

/* The nearest to `wanted` in a row that has a link; 0 if none has. */
static int linked_column(const Table *table, int row, int wanted)
{
    int nearest = 0;
    for (int column = 1; column < (int)table_columns(table); column++) {
        if (is_linked(table, row, column) &&
            (!nearest || ABS(column - wanted) < ABS(nearest - wanted)))
            nearest = column;
    }
    return nearest;
}

/* The first from `row` on, going by `step`, that has a link; 0 if none has. */
static int linked_row(const Table *table, int row, int step)
{
    for (; row >= 1 && row < (int)table->rows->len; row += step) {
        if (linked_column(table, row, 1))
            return row;
    }
    return 0;
}

/* On the nearest row with a link, looking first in the direction `step`. */
static void place_cursor(Scroll *scroll, const Table *table, int row, int step)
{
    row = MAX(MIN(row, (int)table->rows->len - 1), 1);
    const int ahead = linked_row(table, row, step);
    scroll->selected = ahead ? ahead : linked_row(table, row, -step);
    scroll->cell =
        scroll->selected ? linked_column(table, scroll->selected, scroll->wanted_cell) : 0;
}

static void move_sideways(Scroll *scroll, const Table *table, int step)
{
    for (int column = scroll->cell + step; column > 0 && column < (int)table_columns(table);
         column += step) {
        if (is_linked(table, scroll->selected, column)) {
            scroll->cell = column;
            break;
        }
    }
    scroll->wanted_cell = scroll->cell;
}

const FigureLink *table_cursor_move(Scroll *scroll, const Table *table, int key)
{
    place_cursor(scroll, table, scroll->wanted_row, 1);
    if (!scroll->selected) {
        scroll_by_key(scroll, key);
        return NULL;
    }
    Scroll step = {0};
    scroll_by_key(&step, key);
    if (step.row)
        place_cursor(scroll, table, scroll->selected + step.row, step.row < 0 ? -1 : 1);
    if (step.column)
        move_sideways(scroll, table, step.column);
    if (step.row || step.column)
        scroll->wanted_row = scroll->selected;
    return &table_cell(table, (size_t)scroll->selected, (size_t)scroll->cell)->link;
}

int table_widget_width(const Table *table)
{
    int width = 0;
    for (size_t i = 0; i < table_columns(table); i++) {
        const ColumnWidth own = table_column_width(table, i);
        width += (int)own.text + (own.margin ? (int)own.margin + 2 : 0) + 2;
    }
    return width;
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
    int *widths, *margins; /* a width includes what the margins take of it */
    size_t first, end;
    size_t tail; /* a last column of remarks, such as "old", which shows too; or 0 */
    int gap;
} Columns;

static int span(const Columns *columns, size_t first, size_t end, int gap)
{
    int width = columns->widths[0];
    for (size_t i = first; i < end; i++)
        width += columns->widths[i] ? gap + columns->widths[i] : 0;
    return width;
}

static const char *margin_sign(const Canvas *canvas)
{
    return canvas->display.is_ascii ? " +/-" : " ±";
}

static Columns fit_columns(const Canvas *canvas, const Table *table, int width, Scroll *scroll)
{
    size_t count = table_columns(table);
    Columns columns = {g_new0(int, count + 1), g_new0(int, count + 1), 1, count, 0, WIDEST_GAP};
    for (size_t i = 0; i < count; i++) {
        const ColumnWidth own = table_column_width(table, i);
        columns.margins[i] = own.margin ? (int)(own.margin + text_width(margin_sign(canvas))) : 0;
        columns.widths[i] = (int)own.text + columns.margins[i];
    }
    if (count > 2 && !*table_cell(table, 0, count - 1)->text && columns.widths[count - 1] > 0) {
        columns.tail = columns.end = --count;
        width -= columns.widths[columns.tail] + 1;
    }
    while (columns.gap > 1 && span(&columns, 1, count, columns.gap) > width)
        columns.gap--;
    if (scroll->cell > 0) {
        const size_t cell = MIN((size_t)scroll->cell, count - 1);
        scroll->column = MIN(scroll->column, (int)cell - 1);
        while (span(&columns, (size_t)scroll->column + 1, cell + 1, 1) > width &&
               scroll->column + 1 < (int)cell)
            scroll->column++;
    }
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
                     const Columns *columns, const Scroll *cursor)
{
    const bool is_selected = cursor && row == (size_t)cursor->selected;
    canvas_print(canvas, &line, TONE_ACCENT, "%c", is_selected ? '>' : ' ');
    for (size_t column = 0; column < columns->end; column = column ? column + 1 : columns->first) {
        const Cell *cell = table_cell(table, row, column);
        Style style = style_of(row == 0 ? TONE_FAINT : cell->tone);
        style.flags |= is_selected && column == (size_t)cursor->cell ? STYLE_REVERSE : 0;
        Rect field = rect_cut_left(&line, columns->widths[column]);
        Rect margin = rect_cut_right(&field, columns->margins[column]);
        if (cell->margin)
            canvas_print(canvas, &margin, TONE_FAINT, "%s%s", margin_sign(canvas), cell->margin);
        (column < table->text_columns ? canvas_write : canvas_write_right)(canvas, &field, style,
                                                                           cell->text);
        if (columns->widths[column])
            rect_cut_left(&line, column + 1 < columns->end || !columns->tail ? columns->gap : 1);
    }
    if (columns->tail) {
        const Cell *remark = table_cell(table, row, columns->tail);
        canvas_write(canvas, &line, style_of(remark->tone), remark->text);
    }
}

/* Draws the notes that fit whole, after `skipped` of their lines. One that is taller than the pane
 * is shown as far as it goes. Returns whether anything is left below. */
static bool draw_notes(const Canvas *canvas, Rect *area, const Table *table, int skipped, int pane)
{
    Rect room = *area;
    rect_cut_left(&room, 1);
    for (size_t i = 0; i < table->notes->len; i++) {
        g_autoptr(GPtrArray) lines = text_wrap(table->notes->pdata[i], (size_t)MAX(room.width, 1));
        const int count = (int)lines->len;
        if (count - skipped > room.height && count <= pane)
            return true;
        for (int j = skipped; j < count; j++) {
            if (room.height == 0)
                return true;
            Rect line = rect_cut_top(&room, 1);
            canvas_write(canvas, &line, style_of(TONE_FAINT), lines->pdata[j]);
        }
        skipped = MAX(skipped - count, 0);
    }
    return false;
}

/* The notes scroll as if they were further rows. Returns arrows towards what is out of sight. */
static char *draw_body(const Canvas *canvas, Rect *area, const Table *table, Scroll *scroll,
                       bool has_focus)
{
    const Columns columns = fit_columns(canvas, table, area->width - 1, scroll);
    draw_row(canvas, rect_cut_top(area, 1), table, 0, &columns, NULL);
    const int rows = (int)table->rows->len - 1, pane = area->height;
    const int lines = table_widget_height(table, area->width) - 2;
    if (scroll->selected > 0) {
        const bool is_last =
            scroll->cell ? !linked_row(table, scroll->selected + 1, 1) : scroll->selected == rows;
        const int last = is_last ? lines : scroll->selected;
        scroll->row = MIN(MAX(scroll->row, last - pane), scroll->selected - 1);
    }
    scroll->row = CLAMP(scroll->row, 0, MAX(lines - pane, 0));
    for (int row = scroll->row + 1; row <= MIN(scroll->row + pane, rows); row++)
        draw_row(canvas, rect_cut_top(area, 1), table, (size_t)row, &columns,
                 has_focus || !scroll->cell ? scroll : NULL);
    const bool has_more = scroll->row + pane < rows ||
                          draw_notes(canvas, area, table, MAX(scroll->row - rows, 0), pane);
    g_free(columns.widths);
    g_free(columns.margins);
    return g_strconcat(scroll->column > 0 ? "←" : "", scroll->row > 0 ? "↑" : "",
                       has_more ? "↓" : "",
                       columns.end + (columns.tail > 0) < table_columns(table) ? "→" : "", NULL);
}

void table_widget_draw(const Canvas *canvas, Rect rect, const Table *table, Scroll *scroll,
                       bool has_focus)
{
    Rect area = canvas_pane(canvas, rect, table->title, has_focus);
    g_autofree char *arrows = draw_body(canvas, &area, table, scroll, has_focus);
    g_autofree char *more = g_strconcat(" more ", arrows, " ", NULL);
    Rect rule = rect_cut_top(&rect, 1);
    rect_cut_right(&rule, 1);
    if (*arrows)
        canvas_write_right(canvas, &rule, style_of(TONE_FAINT), more);
}
