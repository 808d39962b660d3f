/* Points seen through a camera: two of their coordinates, or three that can be turned. */
#pragma once

#include "report/plot.h"

typedef struct Camera {
    size_t axes[3]; /* the coordinates that go across, up and inwards */
    bool is_turnable;
    double yaw_deg, pitch_deg;
    double zoom, pan_x, pan_y; /* zoom is a power of two; a pan of 1 is half the unzoomed view */
    bool has_focus;
    size_t focus; /* the row that zooming closes in on, and that never leaves the view */
} Camera;

Camera camera_flat(void);
Camera camera_turned(void);

/* A camera aimed at one matrix. */
typedef struct Projection {
    Matrix points;
    size_t axes[3];
    float across[3], up[3]; /* weights of the three coordinates */
    const float *heights;   /* optional: for each row, in place of what they give upwards */
} Projection;

/* `signs` flips coordinates, and may be NULL. */
Projection projection_new(Matrix points, const double *signs, const Camera *camera);

INLINE PlotPoint project(const Projection *projection, size_t row)
{
    PlotPoint point = {0};
    for (size_t i = 0; i < 3; i++) {
        const float value = matrix_row(projection->points, row)[projection->axes[i]];
        point.x += projection->across[i] * value;
        point.y += projection->up[i] * value;
    }
    if (projection->heights)
        point.y = projection->heights[row];
    return point;
}

/* Takes the title. `shades` has a value on the plot's scale for each point. A turned view may show
 * its three axes as a tripod. */
Plot *cloud_plot(char *title, const Projection *projection, const Camera *camera,
                 const float *shades, bool has_tripod);

void series_add_row(const Series *series, const Projection *projection, size_t row);

/* The row nearest to a short step from another, `right` and `up` being -1, 0 or 1; the same row if
 * none lies that way. */
size_t cloud_step(const Projection *projection, const Camera *camera, size_t from, int right,
                  int up);

/* Adds a path through rows, an array of uint32_t, and the straight line between its ends. */
void cloud_add_route(Plot *plot, const Projection *projection, const GArray *route);
