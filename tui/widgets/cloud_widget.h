/* One or two plots of the same points, with one camera and one cursor. */
#pragma once

#include "report/cloud.h"
#include "tui/canvas.h"
#include "tui/keys.h"

/* It starts as zeros with a camera. */
typedef struct CloudWidget {
    Camera camera;
    bool has_cursor, hides_beside;
    size_t row; /* under the cursor */
} CloudWidget;

/* Rows of a view's table of actions, whose function calls cloud_widget_press. */
/* clang-format off */
#define CLOUD_ACTIONS(press)                                                                       \
    {{PRESS_ENTER}, "cursor", "Show or hide the cursor", press},                                   \
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL,                                        \
     "Move the cursor; without it, turn or pan", press},                                           \
    {{'t'}, "3-D", "Switch between two components and three that turn", press},                    \
    {{'+', '-', '='}, "zoom", "Zoom in or out, on the cursor if it is shown", press},              \
    {{'H', 'J', 'K', 'L'}, NULL, "Pan left, down, up or right", press},                            \
    {{'0'}, NULL, "Put the camera back", press},                                                   \
    {{'|'}, NULL, "Show or hide the second plot", press}
/* clang-format on */

/* `projection` is that of the plot in which the cursor moves, or NULL while there is none. */
void cloud_widget_press(CloudWidget *widget, const Projection *projection, int key);

/* For Esc: hides the cursor. False if it was hidden already. */
bool cloud_widget_back(CloudWidget *widget);

/* The camera to make the plots with. It keeps the cursor in view. */
Camera cloud_widget_camera(const CloudWidget *widget);

/* Adds the cursor to a plot, if it is shown. With no projection it is only in the legend. */
void cloud_widget_add_cursor(const CloudWidget *widget, Plot *plot, const Projection *projection);

/* Both are arrays of Plot. `details`, such as a spectrum or thumbnails, show what is under the
 * cursor, and take the second plot's place in a small window. They and the caption may be NULL. */
void cloud_widget_draw(const CloudWidget *widget, const Canvas *canvas, Rect rect,
                       const GPtrArray *plots, const GPtrArray *details, const char *caption,
                       bool has_focus);
