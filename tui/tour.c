#include "tui/tour.h"

#include "complete/sparse_study.h"
#include "report/lesson_plots.h"
#include "report/manifold_plots.h"
#include "report/sparse_report.h"
#include "report/study_plots.h"
#include "report/study_tables.h"
#include "study/study.h"

#include <math.h>

typedef struct Step Step;

/* What a kind of step runs, draws and finds. */
typedef struct Kind {
    GArray *(*jobs)(const Dataset *dataset, const Settings *settings, GError **error);
    GPtrArray *(*plots)(const Dataset *dataset, const Step *step, const Run *run,
                        const Camera *camera);
    char *(*finding)(const Dataset *dataset, const Step *step, const Run *run);
} Kind;

struct Step {
    const char *title;
    const Kind *kind;
    LessonStep lesson_step;
    const char *settings[6]; /* names and values in turn */
    const char *text;        /* the run's finding follows it */
};

static GArray *one_job(Job job)
{
    return g_array_append_val(g_array_new(false, false, sizeof job), job);
}

static GArray *toy_jobs(G_GNUC_UNUSED const Dataset *dataset,
                        G_GNUC_UNUSED const Settings *settings, G_GNUC_UNUSED GError **error)
{
    return one_job((Job){{0}, {&STAGE_LESSON}});
}

static GPtrArray *toy_plots(G_GNUC_UNUSED const Dataset *dataset, const Step *step, const Run *run,
                            const Camera *camera)
{
    return lesson_plots(run_value(run, 0, &STAGE_LESSON), step->lesson_step, camera);
}

static char *toy_finding(G_GNUC_UNUSED const Dataset *dataset, const Step *step, const Run *run)
{
    return lesson_caption(run_value(run, 0, &STAGE_LESSON), step->lesson_step);
}

static GArray *graph_jobs(const Dataset *dataset, const Settings *settings, GError **error)
{
    return study_check(dataset, settings, error)
               ? one_job(study_embedding_job(condition_named("intra-iso"), 0))
               : NULL;
}

static GPtrArray *graph_plots(G_GNUC_UNUSED const Dataset *dataset, G_GNUC_UNUSED const Step *step,
                              const Run *run, G_GNUC_UNUSED const Camera *camera)
{
    const FoldEmbedding embedding = fold_embedding(run, 0);
    const Camera flat = camera_flat();
    return plots_of(manifold_plot(&embedding, &flat, COLOUR_ELEVATION), NULL);
}

static char *graph_finding(G_GNUC_UNUSED const Dataset *dataset, G_GNUC_UNUSED const Step *step,
                           const Run *run)
{
    const Shape *shape = fold_embedding(run, 0).shape;
    const double *r = shape->correlation[WITH_ELEVATION];
    return g_strdup_printf("The graph is in %zu piece%s. Components 1 and 2 follow elevation with "
                           "|r| = %.2f and %.2f.",
                           shape->graph.components, shape->graph.components > 1 ? "s" : "",
                           fabs(r[0]), fabs(r[1]));
}

static GPtrArray *mean_plots(const Dataset *dataset, G_GNUC_UNUSED const Step *step, const Run *run,
                             G_GNUC_UNUSED const Camera *camera)
{
    g_autoptr(StudyResult) result = result_of_run(dataset, run);
    return STUDY_PLOTS[PLOTS_BY_BAND].make(result);
}

static char *mean_finding(const Dataset *dataset, G_GNUC_UNUSED const Step *step, const Run *run)
{
    g_autoptr(StudyResult) result = result_of_run(dataset, run);
    g_autofree char *findings = study_findings(result);
    GString *text = g_string_new("The errors are");
    for (size_t i = 0; i < condition_count(); i++) {
        if (condition_is_chosen(run_settings(run), i))
            g_string_append_printf(
                text, " %.2f dB for %s%c", result_estimate(result, i, METRIC_SD, BAND_ALL).mean,
                condition_at(i)->choice.label, i == condition_of_mean() ? '.' : ',');
    }
    g_string_append_printf(text, " %s", findings ? findings : "");
    return g_string_free(text, false);
}

static GPtrArray *sparse_plots(const Dataset *dataset, G_GNUC_UNUSED const Step *step,
                               const Run *run, G_GNUC_UNUSED const Camera *camera)
{
    g_autoptr(SparseResult) result = sparse_result_of_run(dataset, run);
    return plots_of(sparse_curve_plot(result), NULL);
}

static char *sparse_finding(const Dataset *dataset, G_GNUC_UNUSED const Step *step, const Run *run)
{
    g_autoptr(SparseResult) result = sparse_result_of_run(dataset, run);
    const size_t lmmse = method_named("lmmse");
    size_t shown = result->counts.length - 1;
    for (size_t i = 0; i < result->counts.length && !run_settings(run)->leak; i++)
        shown = sparse_estimate(result, lmmse, i).mean > sparse_estimate(result, lmmse, shown).mean
                    ? i
                    : shown;
    return g_strdup_printf(
        "With %zu measurements lmmse's error is %.2f dB%s, and the mean's %.2f dB.",
        result->counts.values[shown], sparse_estimate(result, lmmse, shown).mean,
        run_settings(run)->leak ? " (leaked)" : "",
        sparse_estimate(result, method_named("mean"), shown).mean);
}

static const Kind TOY = {toy_jobs, toy_plots, toy_finding},
                  GRAPH = {graph_jobs, graph_plots, graph_finding};
static const Kind MEAN = {study_jobs, mean_plots, mean_finding},
                  SPARSE = {sparse_jobs, sparse_plots, sparse_finding};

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

GArray *tour_jobs(const Dataset *dataset, size_t step, Settings *settings, GError **error)
{
    for (const char *const *pair = STEPS[step].settings; *pair; pair += 2)
        setting_parse(setting_named(pair[0]), pair[1], settings, NULL);
    return STEPS[step].kind->jobs(dataset, settings, error);
}

GPtrArray *tour_plots(const Dataset *dataset, size_t step, const Run *run, const Camera *camera)
{
    return STEPS[step].kind->plots(dataset, &STEPS[step], run, camera);
}

char *tour_text(const Dataset *dataset, size_t step, const Run *run)
{
    g_autofree char *finding = STEPS[step].kind->finding(dataset, &STEPS[step], run);
    return g_strconcat(STEPS[step].text, " ", finding, NULL);
}
