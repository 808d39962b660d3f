#include "datasets/audio/hesuvi.h"

#include "audio/loudspeakers.h"
#include "datasets/audio/audio_write.h"

#include <math.h>

enum { LOUDSPEAKERS = 7, CHANNELS = EAR_COUNT * LOUDSPEAKERS };

/* The first seven channels go from the left round to the centre, and the rest are their mirror
 * image: there the right ear comes first. */
static const struct {
    int azimuth_deg;
    size_t channels[EAR_COUNT];
} PLACES[LOUDSPEAKERS] = {
    {LOUDSPEAKER_FRONT_DEG, {0, 1}},   {LOUDSPEAKER_SIDE_DEG, {2, 3}},
    {LOUDSPEAKER_BACK_DEG, {4, 5}},    {0, {6, 13}},
    {-LOUDSPEAKER_FRONT_DEG, {8, 7}},  {-LOUDSPEAKER_SIDE_DEG, {10, 9}},
    {-LOUDSPEAKER_BACK_DEG, {12, 11}},
};

Head *hesuvi_head(const Head *sphere)
{
    uint32_t places[LOUDSPEAKERS];
    for (size_t i = 0; i < LOUDSPEAKERS; i++)
        places[i] = (uint32_t)direction_nearest(sphere->directions, sphere->count,
                                                direction_from_spherical(PLACES[i].azimuth_deg, 0));
    return head_select(sphere, places, LOUDSPEAKERS);
}

bool hesuvi_write(const Responses *responses, const char *path, GError **error)
{
    const size_t length = responses->samples.cols;
    const double gain = pow(10, (HESUVI_GAIN_DB - stereo_gain_db(responses)) / 20);
    g_autofree float *frames = g_new(float, (length * CHANNELS));
    for (size_t i = 0; i < LOUDSPEAKERS; i++) {
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            for (size_t time = 0; time < length; time++)
                frames[time * CHANNELS + PLACES[i].channels[ear]] =
                    (float)(gain * responses_at(responses, ear, i)[time]);
        }
    }
    const SF_INFO info = {.samplerate = (int)lround(responses->rate_hz),
                          .channels = CHANNELS,
                          .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    g_autoptr(AudioWriter) writer = audio_writer_new(path, info, 0, error);
    return writer && audio_writer_add(writer, frames, length, error) &&
           audio_writer_commit(writer, error);
}
