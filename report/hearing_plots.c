#include "report/hearing_plots.h"

#include "experiment/layout.h"

#include <math.h>

/* An answer's chance at the top of the scale. Own ears reach about this. */
static const double HIGHEST_PERCENT = 8;

static size_t nearest_target(const PolarAnswers *answers, double polar_deg)
{
    size_t nearest = 0;
    for (size_t i = 1; i < answers->chances.rows; i++) {
        if (fabs(answers->targets_deg[i] - polar_deg) <
            fabs(answers->targets_deg[nearest] - polar_deg))
            nearest = i;
    }
    return nearest;
}

/* A heat map has even steps, and a database's targets may not. */
static Plot *answers_plot(char *title, const PolarAnswers *answers)
{
    Plot *plot = plot_new(title, "Target polar angle (°)", "Heard (°)");
    plot->x.is_angle = plot->y.is_angle = true;
    plot->x.min = answers->targets_deg[0] - POLAR_STEP_DEG / 2.0;
    plot->x.max = answers->targets_deg[answers->chances.rows - 1] + POLAR_STEP_DEG / 2.0;
    plot->y.min = polar_answer_deg(0) - POLAR_STEP_DEG / 2.0;
    plot->y.max = polar_answer_deg(POLAR_ANSWERS - 1) + POLAR_STEP_DEG / 2.0;
    const size_t columns = (size_t)lround((plot->x.max - plot->x.min) / POLAR_STEP_DEG);
    plot->heat = matrix_new(POLAR_ANSWERS, columns);
    for (size_t column = 0; column < columns; column++) {
        const double share = ((double)column + 0.5) / (double)columns;
        const size_t target =
            nearest_target(answers, plot->x.min + share * (plot->x.max - plot->x.min));
        for (size_t answer = 0; answer < POLAR_ANSWERS; answer++)
            matrix_row(plot->heat, answer)[column] =
                100 * matrix_row(answers->chances, target)[answer];
    }
    plot_set_scale(plot, "% of modelled answers; degrees: 0 ahead, 90 up, 180 behind", 0,
                   HIGHEST_PERCENT);
    return plot;
}

GPtrArray *hearing_plots(const Experiment *experiment, const Run *run, size_t subject)
{
    const SubjectHearing *hearing = (const void *)((const GArray *)run_value(run, 0))->data;
    while (hearing->subject != subject)
        hearing++;
    const Settings settings = run_request(run, 0)->settings;
    const Choice *method = &method_of(settings)->choice;
    g_autofree char *predicted =
        !experiment->study->counts
            ? g_strdup(method->label)
            : g_strdup_printf("%s from %s%s", method->name,
                              settings_text(settings, &SETTING_MEASUREMENTS),
                              settings_switch(settings, &SETTING_LEAK) ? " (leaked)" : "");
    const char *const names[THROUGH_COUNT] = {"Own ears", "Mean", predicted};
    GPtrArray *plots = plots_new();
    for (size_t i = 0; i < THROUGH_COUNT; i++) {
        Plot *plot = answers_plot(g_strdup(names[i]), hearing->answers[i]);
        plot_set_subtitle(plot, "%s, fold %d: %.1f%% quadrant errors",
                          cohort_subject(experiment->cohort, subject)->name,
                          settings_number(settings, &SETTING_FOLD) + 1,
                          hearing->quadrant_percent[i]);
        g_ptr_array_add(plots, plot);
    }
    return plots;
}
