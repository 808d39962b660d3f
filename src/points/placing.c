#include "points/placing.h"

#include "manifold/quality.h"
#include "points/selection.h"
#include "points/shading.h"

#include <math.h>

const Setting SETTING_NEW_TABLE = {.name = "new-table", .kind = &KIND_TEXT, .initial = ""};

/* The new points, and what the fitted ones say of them whatever the embedding. */
typedef struct Judging {
    const PointSet *set;
    const Shading *classes;
    const PointTable *table;
    size_t count, size; /* of the neighbours, and of a sample of the new points */
    uint32_t *rows;     /* that the sample has */
    Ranked *truth;      /* [sample][count] */
} Judging;

static void judging_clear(Judging *judging)
{
    g_free(judging->rows);
    g_free(judging->truth);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judging, judging_clear)

static bool find_truth(Judging *judging, Matrix fresh, const Work *work, GError **error)
{
    const PointSet *set = judging->set;
    g_auto(Matrix) unit_rows = {0};
    const size_t size = judging->size = MIN(fresh.rows, QUALITY_SAMPLES);
    judging->count = MIN(QUALITY_LOCAL_NEIGHBOURS, set->points.rows / 2);
    judging->rows = g_new(uint32_t, size);
    for (size_t i = 0; i < size; i++)
        judging->rows[i] = (uint32_t)(i * fresh.rows / size);
    const Points queries = {
        distance_prepare(set->metric, fresh, (Matrix){0}, &unit_rows).rounded.matrix, judging->rows,
        size};
    judging->truth =
        distance_nearest(set->metric, &set->measured, &queries, judging->count, work, error);
    return judging->truth != NULL;
}

static double accuracy_of(const Judging *judging, const Ranked *nearest)
{
    const Shading *classes = judging->classes;
    const size_t column =
        classes->categories ? point_table_find_column(judging->table, classes->label) : SIZE_MAX;
    if (column >= judging->table->label_count)
        return NAN;
    g_autofree uint32_t *numbers = shading_class_numbers(classes, judging->set->points.rows);
    double right = 0, voted = 0;
    for (size_t i = 0; i < judging->size; i++) {
        g_autofree char *own = point_table_text(judging->table, judging->rows[i], column);
        const uint32_t winner = quality_vote(numbers, nearest + i * judging->count, judging->count);
        voted += *own != '\0';
        right += winner != QUALITY_NO_CLASS && g_str_equal(own, classes->categories->pdata[winner]);
    }
    return voted > 0 ? right / voted : NAN;
}

/* Each has a row for each point, and only the columns that count. */
static bool judge(const Judging *judging, Matrix fitted, Matrix placed, const Work *work, Fit *fit,
                  GError **error)
{
    const size_t count = judging->count;
    const Points points = points_of(fitted), queries = {placed, judging->rows, judging->size};
    g_autofree Ranked *nearest =
        distance_nearest(DISTANCE_EUCLIDEAN, &points, &queries, count, work, error);
    if (!nearest)
        return false;
    size_t shared = 0;
    for (size_t first = 0; first < queries.count * count; first += count)
        shared += quality_shared(nearest + first, judging->truth + first, count);
    *fit = (Fit){(double)shared / (double)(queries.count * count), accuracy_of(judging, nearest)};
    return true;
}

static Matrix gather(Matrix coordinates, bool is_held_out)
{
    g_autoptr(GArray) points = selection_held_out(coordinates.rows, is_held_out);
    const Matrix part = matrix_new(points->len, coordinates.cols);
    for (size_t i = 0; i < points->len; i++)
        memcpy(matrix_row(part, i), matrix_row(coordinates, g_array_index(points, uint32_t, i)),
               part.cols * sizeof(float));
    return part;
}

static const void *get_for_part(const Call *call, const char *part, const Stage *stage,
                                GError **error)
{
    Call other = *call;
    other.settings = settings_with(call->settings, &SETTING_PART, part);
    return stage_get(&other, stage, error);
}

static bool judge_leak(const Call *call, const Judging *judging, Fit *fit, GError **error)
{
    const EmbeddingResult *together = get_for_part(call, PART_ALL, &STAGE_EMBEDDING_RESULT, error);
    if (!together)
        return false;
    g_auto(Matrix) fitted = gather(embedding_result_coordinates(together), false),
                   placed = gather(embedding_result_coordinates(together), true);
    return judge(judging, fitted, placed, &call->work, fit, error);
}

static void placing_free(Placement *placing)
{
    embedding_clear(&placing->embedding);
    g_free(placing->shades);
    g_free(placing);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placement, placing_free)

static const PointTable *new_table(const Call *call, GError **error)
{
    const PointTable *given = stage_data(call, &SETTING_NEW_TABLE);
    if (given)
        return given;
    const PointSet *held_out = get_for_part(call, PART_TEST, &STAGE_POINT_SET, error);
    return held_out ? held_out->table : NULL;
}

static void *place(const Call *call, size_t *bytes, GError **error)
{
    const Work *work = &call->work;
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    const EmbeddingResult *result = set ? stage_get(call, &STAGE_EMBEDDING_RESULT, error) : NULL;
    g_auto(Judging) judging = {.set = set,
                               .classes = result ? stage_get(call, &STAGE_CLASSES, error) : NULL};
    judging.table = judging.classes ? new_table(call, error) : NULL;
    const Shading *shading = judging.table ? stage_get(call, &STAGE_SHADING, error) : NULL;
    if (!shading)
        return NULL;
    g_autoptr(Placement) placing = g_new(Placement, 1);
    *placing = (Placement){.table = judging.table,
                           .shades = shading_extend(shading, judging.table),
                           .has_shades =
                               point_table_find_column(judging.table, shading->label) != SIZE_MAX,
                           .leaked = {NAN, NAN}};
    const RowSource source = scaled_points_source(&placing->table->coordinates);
    g_auto(ScaledPoints) fresh = {0};
    if (!scaled_points_fill(&fresh, &source, (Scaling){.like = set->scaled}, NULL, work, error) ||
        !embed_new_points(result, set->points, set->remainders, fresh.points, fresh.remainders,
                          work, &placing->embedding, error))
        return NULL;
    g_auto(Matrix) fitted = matrix_copy(embedding_result_coordinates(result)),
                   placed =
                       matrix_copy(matrix_cols(placing->embedding.coordinates, 0, fitted.cols));
    if (!find_truth(&judging, fresh.points, work, error) ||
        !judge(&judging, fitted, placed, work, &placing->fit, error) ||
        (settings_is_default(call->settings, &SETTING_NEW_TABLE) &&
         !judge_leak(call, &judging, &placing->leaked, error)))
        return NULL;
    *bytes = matrix_bytes(placing->embedding.coordinates);
    return g_steal_pointer(&placing);
}

const Stage STAGE_PLACING = {
    .phase = "placing",
    .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS, &SETTING_COLOUR, &SETTING_NEW_TABLE),
    .compute = place,
    .free = (GDestroyNotify)placing_free,
    .points_into_inputs = true};
