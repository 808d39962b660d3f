#include "tui/camera_keys.h"

#include "tui/keys.h"

#include <math.h>

enum { TURN_DEG = 8, MAX_ZOOM = 10 };

void camera_steer(Camera *camera, int key)
{
    const int right = (key == PRESS_RIGHT || key == 'd') - (key == PRESS_LEFT || key == 'a');
    const int up = (key == PRESS_UP || key == 'w') - (key == PRESS_DOWN || key == 's');
    if (camera->is_turnable && key >= PRESS_UP) {
        camera->yaw_deg = remainder(camera->yaw_deg + TURN_DEG * right, 360);
        camera->pitch_deg = CLAMP(camera->pitch_deg + TURN_DEG * up, -90, 90);
    } else {
        camera->pan_x = fmax(fmin(camera->pan_x + right / 4.0 / exp2(camera->zoom), 1), -1);
        camera->pan_y = fmax(fmin(camera->pan_y + up / 4.0 / exp2(camera->zoom), 1), -1);
    }
    const double zoom = camera->zoom + ((key == '+' || key == '=') - (key == '-')) / 2.0;
    camera->zoom = CLAMP(zoom, -1, MAX_ZOOM);
    if (key == '0') {
        Camera fresh = camera_flat();
        memcpy(fresh.axes, camera->axes, sizeof fresh.axes);
        fresh.is_turnable = camera->is_turnable;
        *camera = fresh;
    }
}
