#include "tui/learn/captions.h"

#include "report/embedding_tables.h"
#include "report/naming.h"

#include <math.h>

enum { MOST_LABELS = 3, LONGEST_LABEL = 30 };

static const double ENOUGH_OF_THE_GAIN = 0.9;

static void add_sentence(GString *text, const char *clause)
{
    g_autofree char *named = naming_in_quotes(clause);
    g_string_append_printf(text, "%s%c%s.", text->len ? " " : "", g_ascii_toupper(*named),
                           named + 1);
}

char *points_caption(const Workbench *bench)
{
    const PointSet *set = workbench_set(bench);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "%zu points in %zu dimension%s%s%s.", set->points.rows, set->points.cols,
        set->points.cols == 1 ? "" : "s",
        !set->toy && settings_switch(bench->settings, &SETTING_STANDARDIZE) ? ", standardized" : "",
        set->points.cols > OUTLINE_DIMS ? ", seen by their first three principal components" : "");
    for (size_t i = 0; i < set->remarks->len; i++)
        add_sentence(text, set->remarks->pdata[i]);
    return g_string_free(text, false);
}

/* Two panels of one method are told apart by their sides. */
static const char *side_name(const Workbench *bench, size_t side)
{
    const Embedder *own = embedder_of(workbench_panel_settings(bench, side));
    if (own != embedder_of(workbench_panel_settings(bench, 1 - side)))
        return own->choice.label;
    return side == 0 ? "the left" : "the right";
}

static void add_pair(GString *text, const Workbench *bench, int decimals, double left, double right)
{
    g_string_append_printf(text, "%.*f for %s and %.*f for %s.", decimals, left,
                           side_name(bench, 0), decimals, right, side_name(bench, 1));
}

static void compare_toys(GString *text, const Workbench *bench, const Fidelity *left,
                         const Fidelity *right)
{
    const Toy *toy = workbench_set(bench)->toy;
    if (toy->groups) {
        g_string_append_printf(text, "The widest %s is %.1f times the narrowest, and looks ",
                               toy->group_noun, left->truly.sizes);
        add_pair(text, bench, 1, left->shown.sizes, right->shown.sizes);
    } else if (toy->has_ends && settings_count(bench->settings, &SETTING_PICTURE_DIMS) > 1) {
        g_string_append_printf(text,
                               "Components 1 and 2 follow the true length and width with |r| = "
                               "%.2f and %.2f for %s, %.2f and %.2f for %s.",
                               left->position_r, left->width_r, side_name(bench, 0),
                               right->position_r, right->width_r, side_name(bench, 1));
    } else if (toy->has_ends) {
        g_string_append(text, "Component 1 follows the true length with |r| = ");
        add_pair(text, bench, 2, left->position_r, right->position_r);
    }
    if (toy->groups > 2) {
        g_string_append_printf(text, " The longest gap is %.1f times the shortest, and looks ",
                               left->truly.gaps);
        add_pair(text, bench, 1, left->shown.gaps, right->shown.gaps);
    }
}

char *fidelity_caption(const Workbench *bench)
{
    const Fidelity *left = feed_value(workbench_panel(bench, 0), PANEL_OWN),
                   *right = feed_value(workbench_panel(bench, 1), PANEL_OWN);
    if (!left || !right)
        return NULL;
    const PointSet *set = workbench_set(bench);
    GString *text = g_string_new(NULL);
    if (set->toy)
        compare_toys(text, bench, left, right);
    if (text->len == 0) {
        g_string_append(text, "Trustworthiness is ");
        add_pair(text, bench, 3, left->quality.trustworthiness, right->quality.trustworthiness);
    }
    if (left->quality.sampled < set->points.rows)
        g_string_append_printf(text, " Neighbours are ranked for a sample of %zu points.",
                               left->quality.sampled);
    const EmbeddingResult *result = feed_value(workbench_panel(bench, 0), PANEL_RESULT);
    g_autoptr(GPtrArray) remarks = embedding_result_remarks(set, result);
    for (size_t i = 0; i < remarks->len && !(set->toy && set->toy->scatters); i++)
        add_sentence(text, remarks->pdata[i]);
    return g_string_free(text, false);
}

char *distances_caption(const Workbench *bench)
{
    const Distances *left = feed_value(workbench_panel(bench, 0), PANEL_OWN),
                    *right = feed_value(workbench_panel(bench, 1), PANEL_OWN);
    if (!left || !right)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Against %s, r^2 is ",
                    left->are_geodesic ? "geodesics" : "straight distances");
    add_pair(text, bench, 3, 1 - left->residual_variance, 1 - right->residual_variance);
    return g_string_free(text, false);
}

/* The first d that has nearly all of the fall in residual variance. */
static size_t elbow_of(const Curve *curve)
{
    double least = 1;
    for (size_t dim = 0; dim < curve->count; dim++)
        least = fmin(least, curve->by_dims[dim].residual_variance);
    const double first = curve->by_dims[0].residual_variance;
    size_t dim = 0;
    while (dim + 1 < curve->count &&
           first - curve->by_dims[dim].residual_variance < ENOUGH_OF_THE_GAIN * (first - least))
        dim++;
    return dim + 1;
}

char *curve_caption(const Workbench *bench)
{
    const Curve *left = feed_value(workbench_panel(bench, 0), 0),
                *right = feed_value(workbench_panel(bench, 1), 0);
    if (!left || !right)
        return NULL;
    GString *text =
        g_string_new("Nine tenths of the fall in residual variance are reached at d = ");
    add_pair(text, bench, 0, (double)elbow_of(left), (double)elbow_of(right));
    return g_string_free(text, false);
}

char *ranking_caption(const Workbench *bench)
{
    const Fidelity *trusted = NULL, *continuous = NULL;
    size_t most_trusted = 0, most_continuous = 0;
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const Fidelity *own = feed_value(workbench_panel(bench, i), PANEL_OWN);
        if (own && (!trusted || own->quality.trustworthiness > trusted->quality.trustworthiness)) {
            trusted = own;
            most_trusted = i;
        }
        if (own && (!continuous || own->quality.continuity > continuous->quality.continuity)) {
            continuous = own;
            most_continuous = i;
        }
    }
    if (!trusted || !continuous || !workbench_is_settled(bench))
        return NULL;
    return g_strdup_printf("The most trustworthy is %s (%.4f), and the most continuous %s (%.4f).",
                           embedder_choice(most_trusted)->label, trusted->quality.trustworthiness,
                           embedder_choice(most_continuous)->label, continuous->quality.continuity);
}

static void add_cell(GString *text, const PointSet *set, size_t row, size_t column)
{
    g_autofree char *name = point_table_column_name(set->table, column),
                    *value = point_table_text(set->table, row, column);
    g_autofree char *short_name =
                        g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_LABEL)),
                    *short_value =
                        g_utf8_substring(value, 0, MIN(g_utf8_strlen(value, -1), LONGEST_LABEL));
    g_string_append_printf(text, ", %s %s", short_name, short_value);
}

char *cursor_caption(const Workbench *bench)
{
    const Nearest *nearest = workbench_nearest(bench);
    if (!nearest)
        return NULL;
    const PointSet *set = workbench_set(bench);
    const Shading *shading = feed_value(&bench->points, POINTS_SHADING);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Row %zu", nearest->row + 1);
    for (size_t column = 0; column < set->table->column_count; column++) {
        if (column < MIN(set->table->label_count, MOST_LABELS) || column == shading->column)
            add_cell(text, set, nearest->row, column);
    }
    g_string_append(text, ". True neighbours: rows");
    size_t alike = 0;
    for (size_t i = 0; i < nearest->count; i++) {
        g_string_append_printf(text, "%s %u", i ? "," : "", nearest->rows[i] + 1);
        alike += shading->shades[nearest->rows[i]] == shading->shades[nearest->row];
    }
    if (shading->categories)
        g_string_append_printf(text, "; %zu of them in its category", alike);
    return g_string_free(g_string_append_c(text, '.'), false);
}
