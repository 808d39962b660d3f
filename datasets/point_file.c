#include "datasets/point_file.h"

#include "datasets/arrays/array_file.h"
#include "datasets/csv/point_sheet.h"
#include "datasets/csv/unpack.h"
#include "datasets/point_arrays.h"

static const Choice *header_choice(size_t index)
{
    static const Choice choices[] = {[HEADER_AUTO] = {"auto", "auto", NULL},
                                     [HEADER_YES] = {"yes", "yes", NULL},
                                     [HEADER_NO] = {"no", "no", NULL}};
    return CHOICE_AT(choices, index);
}

static char *parse_as_typed(G_GNUC_UNUSED const Setting *setting, const char *text)
{
    return g_strdup(text);
}

static char *describe_columns(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("headings, numbers or ranges such as 2-5, with commas between");
}

static const SettingKind KIND_COLUMNS = {
    .parse = parse_as_typed, .describe = describe_columns, .placeholder = "LIST", .is_list = true};

static char *describe_path(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("the name of a file, with no line break in it");
}

static const SettingKind KIND_PATH = {
    .parse = parse_as_typed, .describe = describe_path, .placeholder = "FILE"};

const Setting SETTING_FILE = {.name = "file",
                              .kind = &KIND_PATH,
                              .initial = "",
                              .section = "Your file",
                              .label = "File",
                              .help = "A table of points, with a row for each point"};
const Setting SETTING_TRANSFORM = {
    .name = "transform",
    .kind = &KIND_PATH,
    .initial = "",
    .label = "New points",
    .help = "A file of new points, to place in the embedding without fitting it to them"};
const Setting SETTING_ARRAY = {.name = "array",
                               .kind = &KIND_TEXT,
                               .initial = "",
                               .label = "Array",
                               .help = "Which matrix of a .npz or .mat file holds the points"};
const Setting SETTING_HEADER = {.name = "header",
                                .kind = &KIND_CHOICE,
                                .initial = "auto",
                                .label = "Header",
                                .help = "Whether the first row names the columns: yes, no or auto",
                                .choice = header_choice};
const Setting SETTING_COLUMNS = {.name = "columns",
                                 .kind = &KIND_COLUMNS,
                                 .initial = "",
                                 .label = "Columns",
                                 .help =
                                     "The only columns that are coordinates, such as x,y or 2-5"};
const Setting SETTING_LABELS = {.name = "labels",
                                .kind = &KIND_COLUMNS,
                                .initial = "",
                                .label = "Labels",
                                .help =
                                    "Columns of numbers that are labels, by name, number or range"};

PointTable *point_file_read(const char *path, Settings settings, const PointTable *fitted,
                            const Work *work, GError **error)
{
    const PointOptions options = {.header =
                                      (HeaderChoice)settings_choice(settings, &SETTING_HEADER),
                                  .labels = settings_text(settings, &SETTING_LABELS),
                                  .columns = settings_text(settings, &SETTING_COLUMNS),
                                  .fitted = fitted};
    if (array_file_is_named(path))
        return point_arrays_read(path, settings_text(settings, &SETTING_ARRAY), &options, work,
                                 error);
    GString *bytes = table_file_read(path, error);
    if (!bytes)
        return NULL;
    g_autoptr(Sheet) sheet = sheet_of(bytes, table_file_name(path), work, error);
    return sheet ? point_sheet_read(sheet, &options, work, error) : NULL;
}
