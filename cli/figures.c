#include "cli/figures.h"

#include "base/files.h"
#include "report/export.h"
#include "report/figure.h"

/* The text of an A4 sheet is about 245 mm tall. */
enum { MOST_PANELS = 15, SHEET_HEIGHT_PT = 695 };

const Option OPTION_FIGURES = {"figures", "DIR", .help = "Write the plots into this folder"};
const Option OPTION_FIGURE_FORMAT = {"figure-format", "NAME", "svg, the default, pdf or png",
                                     .words = WORD_LIST("svg", "pdf", "png")};
const Option OPTION_FIGURE_SIZE = {"figure-size", "SIZE",
                                   "slide, the default, column, page, or such as 85x60mm",
                                   .words = WORD_LIST("slide", "column", "page")};

static bool read_options(const Invocation *invocation, size_t *format, FigureSize *size,
                         GError **error)
{
    return invocation_word(invocation, OPTION_FIGURE_FORMAT.name, OPTION_FIGURE_FORMAT.words,
                           format, error) &&
           figure_size_parse(invocation_text(invocation, OPTION_FIGURE_SIZE.name), size, error);
}

bool figures_prepare(const Invocation *invocation, GError **error)
{
    const char *folder = invocation_text(invocation, OPTION_FIGURES.name);
    if (!read_options(invocation, &(size_t){0}, &(FigureSize){0}, error))
        return false;
    if (!folder)
        return !invocation_text(invocation, OPTION_FIGURE_SIZE.name) ||
               fail(error, ERROR_USAGE, "--figure-size needs --figures and a folder");
    if (!*folder)
        return fail(error, ERROR_USAGE, "--figures needs a folder's name");
    g_autofree char *path = g_build_filename(folder, "any", NULL);
    return file_make_folder_for(path, error);
}

static bool write_page(const Invocation *invocation, const char *source, const char *name,
                       const GPtrArray *plots, size_t format, FigureSize size, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s.%s", invocation_text(invocation, OPTION_FIGURES.name), name,
                        OPTION_FIGURE_FORMAT.words[format]);
    g_autoptr(GError) cause = NULL;
    if (export_plots_sized(plots, source, path, size, &cause))
        return true;
    /* One size serves all of a command's figures, and some have many panels. */
    if (!error_is(cause, ERROR_USAGE) || size.height_pt == 0) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!export_plots_sized(plots, source, path, (FigureSize){.width_pt = size.width_pt}, error))
        return false;
    remark("%s is taller than was asked for, so that its text can be read", path);
    return true;
}

/* A new array of the plots from `first` that go on one page. Where it grows in height, those are
 * no more than fit on a sheet, in whole rows. */
static GPtrArray *next_page(const GPtrArray *plots, size_t first, FigureSize size)
{
    GPtrArray *page = g_ptr_array_new();
    for (size_t i = first; i < MIN(first + MOST_PANELS, plots->len); i++)
        g_ptr_array_add(page, plots->pdata[i]);
    const size_t row = MAX(((const Plot *)page->pdata[0])->row_length, 1);
    while (size.height_pt == 0 && page->len > MAX(row, 3) &&
           figure_height_pt(page, size) > SHEET_HEIGHT_PT)
        g_ptr_array_set_size(page, (int)((page->len - 1) / row * row));
    return page;
}

bool figures_write(const Invocation *invocation, const char *source, const char *name,
                   GPtrArray *plots, GError **error)
{
    g_autoptr(GPtrArray) owned = plots;
    size_t format = 0;
    FigureSize size;
    if (!read_options(invocation, &format, &size, error))
        return false;
    for (size_t first = 0, number = 1; first < owned->len; number++) {
        g_autoptr(GPtrArray) page = next_page(owned, first, size);
        g_autofree char *numbered = g_strdup_printf("%s-%zu", name, number);
        if (!write_page(invocation, source, first ? numbered : name, page, format, size, error))
            return false;
        first += page->len;
    }
    return true;
}
