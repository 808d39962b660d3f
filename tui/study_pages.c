/* The pages that both studies have. */
#include "report/hearing_plots.h"
#include "report/score_plots.h"
#include "tui/study_view.h"

/* The quantities that have bands come first: both ears, each ear, and Middlebrooks' metric. */
enum { BAND_VARIANTS = 4 };

static Table *bands_table(G_GNUC_UNUSED App *app, const StudyView *view, const Report *report)
{
    return band_table(report, quantity_at(view->variant));
}

static GPtrArray *bands_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    return plots_of(band_plot_at(study_view_result(view), study_view_count(view)), NULL);
}

const StudyPage PAGE_BANDS = {.name = "Bands",
                              .about = "Spectral distortion in each band of frequencies. Its "
                                       "variants have each ear alone, and Middlebrooks' metric.",
                              .picks = PICKS_COUNT | PICKS_PAPER,
                              .variant_count = BAND_VARIANTS,
                              .keeps_settings = true,
                              .table = bands_table,
                              .plots = bands_plots};

static void add_hearing(const StudyView *view, size_t fold, GArray *requests)
{
    requests_add(requests, hearing_request(study_view_experiment(view), view->method, fold,
                                           study_view_count(view)));
}

static GPtrArray *heard_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const Experiment *experiment = study_view_experiment(view);
    return hearing_plots(experiment, view->run,
                         experiment->cohort->first_tested + study_view_tested(view));
}

const StudyPage PAGE_HEARD = {
    .name = "Heard",
    .about = "Where a model of this subject's hearing places each sound of the median plane: "
             "through own ears, the "
             "mean and the prediction. Marks far from the diagonal are quadrant errors.",
    .picks = PICKS_METHOD | PICKS_SUBJECT | PICKS_COUNT,
    .add_requests = add_hearing,
    .plots = heard_plots,
    .note = "The diagonal is heard right; marks across it are front for back."};
