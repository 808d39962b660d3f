#include "cli/figures.h"

#include "base/files.h"
#include "report/export.h"
#include "report/figure.h"
#include "report/plot_table.h"

#include <math.h>

/* The text of an A4 sheet is about 245 mm tall. */
enum { MOST_PANELS = 15, SHEET_HEIGHT_PT = 695 };

const Option OPTION_FIGURES = {"figures", "DIR", .help = "Write the plots into this folder"};
const Option OPTION_FIGURE_FORMAT = {
    "figure-format", "NAME", "svg, pdf, png, or csv for the plots' numbers", .initial = "svg",
    .words = WORD_LIST("svg", "pdf", "png", "csv")};
const Option OPTION_FIGURE_SIZE = {"figure-size",
                                   "SIZE",
                                   "slide, or a size for print, which has no titles: column, page, "
                                   "or width and height as in 85x60mm",
                                   .initial = "slide",
                                   .words = WORD_LIST("slide", "column", "page"),
                                   .takes_other_words = true,
                                   .needs = &OPTION_FIGURES};
const Option OPTION_FIGURE_SUBJECT = {"figure-subject", "NAME",
                                      "The subject whose spectra and fold are plotted",
                                      .initial = "the first", .needs = &OPTION_FIGURES};
const Option OPTION_FIGURE_EAR = {"figure-ear",
                                  "EAR",
                                  "The ear that is plotted: left or right",
                                  .initial = "left",
                                  .words = WORD_LIST("left", "right"),
                                  .needs = &OPTION_FIGURES};
const Option OPTION_FIGURE_DIRECTION = {
    "figure-direction", "AZ:EL",
    "The direction that is plotted, as azimuth:elevation in degrees; 90:0 is on the left",
    .initial = "0:0", .needs = &OPTION_FIGURES};

static bool parse_direction(const char *text, Direction *direction, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^ *([-+]?[0-9]*\\.?[0-9]+) *[:,] *([-+]?[0-9]*\\.?[0-9]+) *$", text, G_REGEX_RAW, 0);
    const bool is_pair = g_strv_length(parts) >= 3;
    const double azimuth_deg = is_pair ? g_ascii_strtod(parts[1], NULL) : 0,
                 elevation_deg = is_pair ? g_ascii_strtod(parts[2], NULL) : 0;
    if (!is_pair || fabs(azimuth_deg) > 360 || fabs(elevation_deg) > 90)
        return fail(error, ERROR_USAGE,
                    "--%s cannot be '%s': give an azimuth from -360 to 360 and an elevation from "
                    "-90 to 90, such as 90:0 for the left",
                    OPTION_FIGURE_DIRECTION.name, text);
    *direction = direction_from_spherical(azimuth_deg, elevation_deg);
    return true;
}

bool figures_read_focus(const Invocation *invocation, FigureFocus *focus, GError **error)
{
    const char *direction = option_text(invocation, &OPTION_FIGURE_DIRECTION);
    focus->subject = option_text(invocation, &OPTION_FIGURE_SUBJECT);
    focus->ear = (Ear)option_choice(invocation, &OPTION_FIGURE_EAR, EAR_LEFT);
    return parse_direction(direction ? direction : OPTION_FIGURE_DIRECTION.initial,
                           &focus->direction, error);
}

bool figures_prepare(const Invocation *invocation, GError **error)
{
    const char *folder = option_text(invocation, &OPTION_FIGURES);
    if (!figure_size_parse(option_text(invocation, &OPTION_FIGURE_SIZE), &(FigureSize){0}, error) ||
        !figures_read_focus(invocation, &(FigureFocus){0}, error))
        return false;
    if (!folder)
        return true;
    if (!*folder)
        return fail(error, ERROR_USAGE, "--figures needs a folder's name");
    g_autofree char *path = g_build_filename(folder, "any", NULL);
    return file_make_folder_for(path, error);
}

static char *path_for(const Invocation *invocation, const char *name)
{
    return g_strdup_printf(
        "%s/%s.%s", option_text(invocation, &OPTION_FIGURES), name,
        OPTION_FIGURE_FORMAT.words[option_choice(invocation, &OPTION_FIGURE_FORMAT, 0)]);
}

static bool write_page(const char *path, const char *source, const GPtrArray *plots,
                       FigureSize size, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (export_plots(plots, source, path, size, &cause))
        return true;
    /* One size serves all of a command's figures, and some have many panels. */
    if (!error_is(cause, ERROR_USAGE) || size.height_pt == 0) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!export_plots(plots, source, path, (FigureSize){.width_pt = size.width_pt}, error))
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
    FigureSize size;
    if (!figure_size_parse(option_text(invocation, &OPTION_FIGURE_SIZE), &size, error))
        return false;
    g_autofree char *path = path_for(invocation, name);
    if (export_is_table(path) && owned->len > 0) {
        g_autoptr(Table) table = plots_as_table(owned);
        return export_table(table, source, path, error);
    }
    for (size_t first = 0, number = 1; first < owned->len; number++) {
        g_autoptr(GPtrArray) page = next_page(owned, first, size);
        g_autofree char *numbered = g_strdup_printf("%s-%zu", name, number),
                        *further = path_for(invocation, numbered);
        if (!write_page(first ? further : path, source, page, size, error))
            return false;
        first += page->len;
    }
    return true;
}
