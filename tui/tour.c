#include "tui/tour.h"

#include "report/findings.h"
#include "report/lesson_plots.h"
#include "report/manifold_plots.h"
#include "report/score_plots.h"
#include "scores/sd.h"

#include <math.h>

typedef struct Step Step;

/* What a kind of step runs, draws and finds. */
typedef struct Kind {
    const Study *study; /* NULL for a toy */
    void (*add_requests)(const Experiment *experiment, GArray *requests);
    GPtrArray *(*plots)(const Experiment *experiment, const Step *step, const Run *run,
                        const Camera *camera);
    char *(*finding)(const Experiment *experiment, const Step *step, const Run *run);
} Kind;

struct Step {
    const char *title;
    const Kind *kind;
    LessonStep lesson_step;
    const char *settings[6]; /* names and values in turn */
    const char *text;        /* the run's finding follows it */
};

static GPtrArray *toy_plots(G_GNUC_UNUSED const Experiment *experiment, const Step *step,
                            const Run *run, const Camera *camera)
{
    return lesson_plots(run_value(run, 0), step->lesson_step, camera);
}

static char *toy_finding(G_GNUC_UNUSED const Experiment *experiment, const Step *step,
                         const Run *run)
{
    return lesson_caption(run_value(run, 0), step->lesson_step);
}

static void add_embedding(const Experiment *experiment, GArray *requests)
{
    embedding_requests(experiment, method_named("intra-iso"), 0,
                       (void *)g_array_set_size(requests, EMBEDDING_REQUESTS)->data);
}

static void add_study(const Experiment *experiment, GArray *requests)
{
    experiment_add_requests(experiment, false, requests);
}

static GPtrArray *graph_plots(G_GNUC_UNUSED const Experiment *experiment,
                              G_GNUC_UNUSED const Step *step, const Run *run,
                              G_GNUC_UNUSED const Camera *camera)
{
    const FoldEmbedding embedding = fold_embedding(run, 0);
    const Camera flat = camera_flat();
    return plots_of(manifold_plot(&embedding, &flat, COLOUR_ELEVATION), NULL);
}

static char *graph_finding(G_GNUC_UNUSED const Experiment *experiment,
                           G_GNUC_UNUSED const Step *step, const Run *run)
{
    const Reduction *reduction = fold_embedding(run, 0).reduction;
    const double *r = reduction->correlations.r[WITH_ELEVATION];
    return g_strdup_printf("The graph is in %zu piece%s. Components 1 and 2 follow elevation with "
                           "|r| = %.2f and %.2f.",
                           reduction->graph.components, reduction->graph.components > 1 ? "s" : "",
                           fabs(r[0]), fabs(r[1]));
}

static GPtrArray *mean_plots(const Experiment *experiment, G_GNUC_UNUSED const Step *step,
                             const Run *run, G_GNUC_UNUSED const Camera *camera)
{
    g_autoptr(Result) result = result_of_run(experiment, run);
    return STUDY_PLOTS[PLOTS_BY_BAND].make(result);
}

static char *mean_finding(const Experiment *experiment, G_GNUC_UNUSED const Step *step,
                          const Run *run)
{
    g_autoptr(Result) result = result_of_run(experiment, run);
    g_autofree char *findings = result_findings(result);
    GString *text = g_string_new("The errors are");
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++)
        g_string_append_printf(text, " %.2f dB for %s%c",
                               result_estimate(result, (Row){methods->pdata[i], 0}, METRIC_SD).mean,
                               result_label(result, methods->pdata[i]),
                               i + 1 == methods->len ? '.' : ',');
    g_string_append_printf(text, " %s", findings ? findings : "");
    return g_string_free(text, false);
}

static GPtrArray *sparse_plots(const Experiment *experiment, G_GNUC_UNUSED const Step *step,
                               const Run *run, G_GNUC_UNUSED const Camera *camera)
{
    g_autoptr(Result) result = result_of_run(experiment, run);
    return plots_of(count_plot(result, quantity_named(KEY_SD)), NULL);
}

static char *sparse_finding(const Experiment *experiment, G_GNUC_UNUSED const Step *step,
                            const Run *run)
{
    g_autoptr(Result) result = result_of_run(experiment, run);
    Row shown = {"lmmse", counts_most(&result->counts)};
    for (size_t i = 0; i < result->counts.length && !result_is_leaked(result); i++) {
        const Row row = {"lmmse", result->counts.values[i]};
        if (result_estimate(result, row, METRIC_SD).mean >
            result_estimate(result, shown, METRIC_SD).mean)
            shown = row;
    }
    return g_strdup_printf(
        "With %zu measurements lmmse's error is %.2f dB%s, and the mean's %.2f dB.", shown.count,
        result_estimate(result, shown, METRIC_SD).mean, result_is_leaked(result) ? " (leaked)" : "",
        result_estimate(result, (Row){"mean", shown.count}, METRIC_SD).mean);
}

static const Kind TOY = {NULL, NULL, toy_plots, toy_finding},
                  GRAPH = {&STUDY_FROM_MEASURES, add_embedding, graph_plots, graph_finding};
static const Kind MEAN = {&STUDY_FROM_MEASURES, add_study, mean_plots, mean_finding},
                  SPARSE = {&STUDY_FROM_MEASUREMENTS, add_study, sparse_plots, sparse_finding};

static const Step STEPS[] = {
    {"A rolled-up sheet",
     &TOY,
     LESSON_POINTS,
     {NULL},
     "These points lie on a flat sheet that has been rolled up; turn it with the arrows."},
    {"Trust only short distances",
     &TOY,
     LESSON_GRAPH,
     {NULL},
     "Close by, a straight line stays on the sheet, so Isomap links each point to its K nearest."},
    {"Measure along the sheet",
     &TOY,
     LESSON_GEODESICS,
     {NULL},
     "The shortest path through those links is the geodesic. It goes round the roll, not through "
     "it."},
    {"Why PCA fails",
     &TOY,
     LESSON_EMBEDDING,
     {NULL},
     "PCA can only cast a shadow, so the layers stay wound. Isomap keeps the geodesics, which "
     "unrolls them."},
    {"Too many neighbours",
     &TOY,
     LESSON_EMBEDDING,
     {"k", "40"},
     "With a high K some links jump between layers, and the roll folds back on itself."},
    {"Too few neighbours",
     &TOY,
     LESSON_GRAPH,
     {"k", "2"},
     "With a low K the graph falls apart, and paths must detour through the joins."},
    {"HRTFs by nearness alone",
     &GRAPH,
     0,
     {"criteria", "none"},
     "Now each point is one ear's spectrum from one direction. Unlike directions can sound alike, "
     "so the nearest neighbours are full of short circuits."},
    {"Criterion 3: neighbouring directions",
     &GRAPH,
     0,
     {"criteria", "3"},
     "Linking only neighbouring directions gives each ear a sheet of its own, with nothing to line "
     "the sheets up."},
    {"Criterion 1: other subjects",
     &GRAPH,
     0,
     {"criteria", "1,3"},
     "Linking the same direction across subjects stacks the sheets, the left ears in one pile and "
     "the right in another."},
    {"Criterion 2: the mirrored ear",
     &GRAPH,
     0,
     {"criteria", "1,2,3"},
     "Linking each ear to the mirror image of the other lays the piles together. The graph was "
     "told the directions, so it finds them."},
    {"Always show the mean",
     &MEAN,
     0,
     {"conditions", "intra-iso,intra-pca,ridge"},
     "A fine manifold is not yet a fine prediction. Only the population mean shows whether body "
     "measures helped at all."},
    {"Too good to be true",
     &SPARSE,
     0,
     {"methods", "mean,lmmse", "leak", "on"},
     "Here a listener's set is completed from a few measurements, with that listener left in the "
     "training data. Enough measurements then just look the listener up."},
    {"The same without the leak",
     &SPARSE,
     0,
     {"methods", "mean,lmmse"},
     "Held out, the same method is worst where the measurements equal the training subjects in "
     "number."},
};

size_t tour_length(void)
{
    return G_N_ELEMENTS(STEPS);
}

const char *tour_title(size_t step)
{
    return STEPS[step].title;
}

bool tour_add_requests(Engine *engine, size_t step, Settings settings, Experiment *experiment,
                       GArray *requests, GError **error)
{
    const Kind *kind = STEPS[step].kind;
    for (const char *const *pair = STEPS[step].settings; *pair; pair += 2)
        settings = settings_with(
            settings,
            setting_named(kind->study ? kind->study->settings : STAGE_LESSON.reads, pair[0]),
            pair[1]);
    if (!kind->study)
        requests_add(requests, (Request){.stage = &STAGE_LESSON, .settings = settings});
    else if (experiment_prepare(experiment, engine, kind->study, settings, error))
        kind->add_requests(experiment, requests);
    return requests->len > 0;
}

GPtrArray *tour_plots(const Experiment *experiment, size_t step, const Run *run,
                      const Camera *camera)
{
    return STEPS[step].kind->plots(experiment, &STEPS[step], run, camera);
}

char *tour_text(const Experiment *experiment, size_t step, const Run *run)
{
    g_autofree char *finding = STEPS[step].kind->finding(experiment, &STEPS[step], run);
    return g_strconcat(STEPS[step].text, " ", finding, NULL);
}
