#include "study/shape.h"

#include "base/memory.h"
#include "learn/statistics.h"
#include "study/condition.h"

#include <math.h>
#include <string.h>

const CorrelateName CORRELATE_NAMES[CORRELATE_COUNT] = {
    {"elevation", "elevation"},
    {"azimuth_left", "azimuth, left"},
    {"azimuth_right", "azimuth, right"},
};

static void correlate(const Grid *grid, Matrix coordinates, Correlate with, double *r)
{
    g_autofree uint32_t *rows = array_new(uint32_t, coordinates.rows);
    g_autofree float *angles_deg = array_new(float, coordinates.rows);
    const size_t size = grid_size(grid), ear_step = with == WITH_ELEVATION ? 1 : EAR_COUNT;
    size_t count = 0;
    for (size_t ear = with == WITH_RIGHT_AZIMUTH; ear < coordinates.rows / size; ear += ear_step) {
        for (size_t direction = 0; direction < size; direction++, count++) {
            rows[count] = (uint32_t)(ear * size + direction);
            angles_deg[count] = (float)(with == WITH_ELEVATION ? grid_elevation_deg(grid, direction)
                                                               : grid_azimuth_deg(grid, direction));
        }
    }
    correlate_columns(&(Points){coordinates, rows, count}, angles_deg, r);
}

static void orient(Shape *shape)
{
    for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++) {
        const double elevation = shape->correlation[WITH_ELEVATION][dim];
        const double azimuth = shape->correlation[WITH_LEFT_AZIMUTH][dim];
        shape->orientation[dim] =
            (fabs(elevation) >= fabs(azimuth) ? elevation : azimuth) < 0 ? -1 : 1;
        for (size_t with = 0; with < CORRELATE_COUNT; with++)
            shape->correlation[with][dim] *= shape->orientation[dim];
    }
}

static void *describe(const Call *call, size_t *bytes, GError **error)
{
    const Reduction *reduction =
        stage_get(call, condition_at(call->task.method)->reducer->stage, error);
    if (!reduction)
        return NULL;
    Shape *shape = g_new0(Shape, 1);
    *bytes = sizeof *shape;
    for (Correlate with = 0; with < CORRELATE_COUNT; with++)
        correlate(&call->dataset->grid, reduction->embedding.coordinates, with,
                  shape->correlation[with]);
    orient(shape);
    memcpy(shape->residual_variance, reduction->embedding.residual_variance,
           sizeof shape->residual_variance);
    double kept = 0;
    for (size_t dim = 0; dim < EMBEDDING_DIMS && reduction->pca; dim++) {
        kept += reduction->pca->axes.values[dim];
        shape->variance_kept[dim] = kept / MAX(reduction->pca->total_variance, G_MINDOUBLE);
    }
    shape->graph = reduction->graph;
    return shape;
}

const Stage STAGE_SHAPE = {"embedding", REDUCTION_DEPENDS, describe, .free = g_free};
