#include "hrtf/itd.h"
#include "datasets/locate.h"
#include "tests/support/test.h"

/* A click with an echo, sampled from one continuous curve whatever the rate. */
static void put_click(const Responses *responses, Ear ear, double onset_us, double gain)
{
    for (size_t time = 0; time < responses->samples.cols; time++) {
        const double since_us = (double)time * 1e6 / responses->rate_hz - onset_us;
        const double direct = since_us / 60, echo = (since_us - 250) / 60;
        responses_at(responses, ear, 0)[time] =
            (float)(gain * (direct * exp(-direct * direct) + 0.4 * echo * exp(-echo * echo)));
    }
}

static double itd_of_clicks(double rate_hz, size_t length, double first_us, double itd_us)
{
    g_autoptr(Responses) responses = responses_new(g_new0(Direction, 1), 1, length, rate_hz);
    put_click(responses, EAR_LEFT, first_us + MAX(itd_us, 0), 0.001);
    put_click(responses, EAR_RIGHT, first_us + MAX(-itd_us, 0), 3);
    float found_us;
    itds_of(responses, &found_us);
    return found_us;
}

TEST(a_known_delay_is_found_at_any_rate_and_length)
{
    static const double rates_hz[] = {32000, 44100, 48000, 88200, 96000, 192000};
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t trial = 0; trial < 240; trial++) {
        const double rate_hz = rates_hz[trial % G_N_ELEMENTS(rates_hz)];
        const double first_us = 200 + 1000 * gsl_rng_uniform(random);
        const double itd_us = 2000 * gsl_rng_uniform(random) - 1000;
        const double seconds = 0.003 * pow(20, gsl_rng_uniform(random));
        check_near(itd_of_clicks(rate_hz, (size_t)(seconds * rate_hz), first_us, itd_us), itd_us,
                   1.5);
    }
}

TEST(stored_delays_count_even_in_the_shortest_responses)
{
    for (size_t length = 1; length < 10; length++) {
        g_autoptr(Responses) responses = responses_new(g_new0(Direction, 1), 1, length, 48000);
        responses_at(responses, EAR_LEFT, 0)[length - 1] = 1;
        responses_at(responses, EAR_RIGHT, 0)[length - 1] = -2;
        responses->delays[EAR_LEFT] = 30;
        responses->delays[EAR_RIGHT] = 6;
        g_autoptr(ItdMeter) meter = itd_meter_new(responses);
        check_near(itd_meter_read_us(meter, 0), 500, 0.01);
    }
}

/* Woodworth's sphere is only roughly a head, but a false onset is 400 microseconds or more away. */
TEST(ringing_in_the_far_ear_does_not_mislead)
{
    g_autofree char *path = real_data("sofa/listen_1004_ringing.sofa");
    g_autoptr(Responses) responses = locate_read_file(path, NULL);
    g_autofree float *itds_us = g_new0(float, responses->direction_count);
    itds_of(responses, itds_us);
    for (size_t i = 0; i < responses->direction_count; i++) {
        const double rightward = -responses->directions[i].y;
        check_near(itds_us[i], 0.0875 / 343 * 1e6 * (asin(rightward) + rightward), 150);
    }
}

RUN_TESTS(CASE(a_known_delay_is_found_at_any_rate_and_length),
          CASE(stored_delays_count_even_in_the_shortest_responses),
          CASE(ringing_in_the_far_ear_does_not_mislead))
