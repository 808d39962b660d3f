#include "report/coordinates.h"

Table *coordinates_table(const Fold *fold, const Reduction *reduction, const Shape *shape,
                         size_t dims)
{
    static const char *const headings[] = {"subject", "ear", "azimuth", "elevation"};
    const Grid *grid = &fold->cohort->grid;
    Table *table = table_new("Coordinates of the training points");
    table->text_columns = 2;
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t dim = 0; dim < dims; dim++)
        table_text(table, TONE_PLAIN, "component%zu", dim + 1);
    for (size_t node = 0; node < reduction->embedding.coordinates.rows; node++) {
        const FoldPoint point = fold_point(fold, node);
        table_row(table, TONE_PLAIN, "%s", cohort_subject(fold->cohort, point.subject)->name);
        table_text(table, TONE_PLAIN, "%s", EAR_NAMES[point.ear]);
        table_exact(table, grid_azimuth_deg(grid, point.direction));
        table_exact(table, grid_elevation_deg(grid, point.direction));
        for (size_t dim = 0; dim < dims; dim++)
            table_exact(table, shape->orientation[dim] *
                                   matrix_row(reduction->embedding.coordinates, node)[dim]);
    }
    return table;
}
