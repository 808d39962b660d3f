#include "tui/learn/captions.h"

#include "report/embedding_tables.h"
#include "report/naming.h"

#include <math.h>

enum { MOST_LABELS = 3, MOST_VALUES = 12, MOST_NAMES = 5, LONGEST_LABEL = 30 };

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
    if (set->remarks->len == 0)
        g_string_append_printf(text, "%zu points in %zu dimensions.", set->points.rows,
                               set->points.cols);
    for (size_t i = 0; i < set->remarks->len; i++)
        add_sentence(text, set->remarks->pdata[i]);
    if (!outline_is_whole(set))
        add_sentence(text, "this view is of their first three principal components");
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
    } else if ((toy->has_ends || toy->picture) &&
               settings_count(bench->settings, &SETTING_PICTURE_DIMS) > 1) {
        g_string_append_printf(text,
                               "Components 1 and 2 follow the true %s and %s with |r| = "
                               "%.2f and %.2f for %s, %.2f and %.2f for %s.",
                               toy->picture ? toy->varies[0] : "length",
                               toy->picture ? toy->varies[1] : "width", left->position_r,
                               left->width_r, side_name(bench, 0), right->position_r,
                               right->width_r, side_name(bench, 1));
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

static void compare_accuracies(GString *text, const Workbench *bench)
{
    const Accuracy *left = workbench_value(bench, 0, &STAGE_ACCURACY),
                   *right = workbench_value(bench, 1, &STAGE_ACCURACY);
    const Shading *classes = feed_value(&bench->points, &STAGE_CLASSES);
    if (!left || !right || !classes->categories)
        return;
    g_string_append_printf(text, "Nearest-neighbour accuracy for '%s' is ", classes->label);
    add_pair(text, bench, 3, left->embedded, right->embedded);
    if (!isnan(left->original))
        g_string_append_printf(text, " Before embedding it is %.3f.", left->original);
}

char *fidelity_caption(const Workbench *bench)
{
    const Fidelity *left = workbench_value(bench, 0, &STAGE_FIDELITY),
                   *right = workbench_value(bench, 1, &STAGE_FIDELITY);
    if (!left || !right)
        return NULL;
    const PointSet *set = workbench_set(bench);
    GString *text = g_string_new(NULL);
    if (set->toy)
        compare_toys(text, bench, left, right);
    if (text->len == 0)
        compare_accuracies(text, bench);
    if (text->len == 0) {
        g_string_append(text, "Trustworthiness is ");
        add_pair(text, bench, 3, left->quality.trustworthiness, right->quality.trustworthiness);
    }
    if (left->quality.sampled < set->points.rows)
        g_string_append_printf(text, " Neighbours are ranked for a sample of %zu points.",
                               left->quality.sampled);
    const EmbeddingResult *result = workbench_value(bench, 0, &STAGE_EMBEDDING_RESULT);
    g_autoptr(GPtrArray) remarks = embedding_result_remarks(set, result);
    for (size_t i = 0; i < remarks->len && !(set->toy && set->toy->scatters); i++)
        add_sentence(text, remarks->pdata[i]);
    return g_string_free(text, false);
}

char *distances_caption(const Workbench *bench)
{
    const Distances *left = workbench_value(bench, 0, &STAGE_DISTANCES),
                    *right = workbench_value(bench, 1, &STAGE_DISTANCES);
    if (!left || !right)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Against %s, r^2 is ",
                    left->are_geodesic ? "geodesics" : "direct distances");
    add_pair(text, bench, 3, 1 - left->residual_variance, 1 - right->residual_variance);
    g_string_append(text, " With the axes rescaled it is ");
    add_pair(text, bench, 3, 1 - left->rescaled_variance, 1 - right->rescaled_variance);
    return g_string_free(text, false);
}

char *curve_caption(const Workbench *bench)
{
    const Curve *left = workbench_value(bench, 0, &STAGE_CURVE),
                *right = workbench_value(bench, 1, &STAGE_CURVE);
    if (!left || !right)
        return NULL;
    const double *dimension = feed_value(&bench->points, &STAGE_DIMENSION);
    GString *text = g_string_new(NULL);
    if (*dimension > 0)
        g_string_printf(text, "From the neighbours, the dimension is estimated at %.1f. ",
                        *dimension);
    g_string_append(text, "Nine tenths of the fall are reached at");
    for (size_t side = 0; side < 2; side++) {
        const Curve *curve = side ? right : left;
        const Yardstick yardstick = curve_best_yardstick(curve);
        g_string_append_printf(
            text, " d = %zu for %s (%s)%s", curve_elbow(curve, yardstick), side_name(bench, side),
            yardstick == YARDSTICK_GEODESIC ? "geodesics" : "direct", side ? "." : " and");
    }
    return g_string_free(text, false);
}

char *ranking_caption(const Workbench *bench)
{
    const Fidelity *trusted = NULL, *continuous = NULL;
    size_t most_trusted = 0, most_continuous = 0;
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const Fidelity *own = workbench_value(bench, i, &STAGE_FIDELITY);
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
    g_string_append_printf(text, ", %s=%s", short_name, short_value);
}

char *cursor_caption(const Workbench *bench)
{
    const Nearest *nearest = workbench_nearest(bench);
    if (!nearest)
        return NULL;
    const PointSet *set = workbench_set(bench);
    const PointTable *table = set->table;
    const Shading *shading = feed_value(&bench->points, &STAGE_SHADING),
                  *classes = feed_value(&bench->points, &STAGE_CLASSES);
    const size_t values =
        set->items == ITEM_VALUES && set->metric != DISTANCE_PRECOMPUTED ? set->points.cols : 0;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Row %zu", point_table_number(table, nearest->row));
    for (size_t column = 0; column < table->column_count; column++) {
        const bool is_shown = column < table->label_count
                                  ? column < MOST_LABELS
                                  : column - table->label_count < MIN(values, MOST_VALUES);
        if (is_shown || column == shading->column)
            add_cell(text, set, nearest->row, column);
    }
    if (values > MOST_VALUES)
        g_string_append_printf(text, " and %zu more", values - MOST_VALUES);
    g_string_append(text, ". True neighbours:");
    size_t alike = 0;
    for (size_t i = 0; i < nearest->count; i++) {
        g_autofree char *name = item_name(table, nearest->rows[i]);
        if (name && i < MOST_NAMES)
            g_string_append_printf(text, "%s %s", i ? "," : "", name);
        else if (!name)
            g_string_append_printf(text, "%s %zu", i ? "," : " rows",
                                   point_table_number(table, nearest->rows[i]));
        alike += classes->categories &&
                 classes->shades[nearest->rows[i]] == classes->shades[nearest->row];
    }
    if (classes->categories)
        g_string_append_printf(text, "; %zu of the %zu nearest are in its class", alike,
                               nearest->count);
    return g_string_free(g_string_append_c(text, '.'), false);
}

char *placing_caption(const Workbench *bench)
{
    const Placement *placing = workbench_value(bench, 0, &STAGE_PLACING);
    if (!placing)
        return NULL;
    g_autofree char *placed = fit_text(placing->fit), *leaked = fit_text(placing->leaked);
    if (isnan(placing->leaked.kept))
        return g_strdup_printf("The new points keep %s.", placed);
    return g_strdup_printf(
        "Placed afterwards, they keep %s. Fitted with the others, they would keep %s.", placed,
        leaked);
}
