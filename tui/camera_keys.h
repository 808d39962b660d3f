/* Steering a camera from the keyboard. */
#pragma once

#include "report/cloud.h"

/* Arrows turn it, or pan if it is flat; w a s d pan; + and - zoom; 0 puts it back. */
void camera_steer(Camera *camera, int key);

#define CAMERA_ACTIONS(steer)                                                                      \
    {{'+', '-', '='}, NULL, "Zoom in or out", steer}, {{'w', 'a', 's', 'd'}, NULL, "Pan", steer},  \
    {                                                                                              \
        {'0'}, NULL, "Put the camera back", steer                                                  \
    }
