/* A step is a stride through an axis's names, a ratio on a logarithmic axis, and otherwise a
 * difference of readings. Steps are tried from the smallest up, each on a numbered rung. */
#include "report/ticks.h"

#include <math.h>

enum { MOST_NUMBERS = 16, NUMBER_RUNGS = 14 };

/* The less usual ones serve where they fill more of a ruler of characters. */
static const double MANTISSAS[] = {1, 2, 2.5, 3, 4, 5};
enum { MANTISSA_COUNT = G_N_ELEMENTS(MANTISSAS) };

static const double ANGLE_STEPS_DEG[] = {15, 30, 45, 90, 180};

typedef struct TickStep {
    double size;
    bool is_usual;
} TickStep;

static double unit_of(const Axis *axis)
{
    return axis->unit != 0 ? axis->unit : 1;
}

static double span_of(const Axis *axis)
{
    return axis_scaled(axis, axis->max) - axis_scaled(axis, axis->min);
}

/* How much of that span a step is. */
static double step_span(const Axis *axis, double step)
{
    return axis->is_log ? log(step) : step / fabs(unit_of(axis));
}

static int rung_count(const Axis *axis)
{
    if (axis->is_angle)
        return G_N_ELEMENTS(ANGLE_STEPS_DEG);
    return axis->names ? AXIS_MAX_TICKS : NUMBER_RUNGS;
}

static TickStep step_at(const Axis *axis, int rung)
{
    if (axis->names)
        return (TickStep){ceil(axis->names->len / (double)AXIS_MAX_TICKS) * (rung + 1), true};
    if (axis->is_log)
        return (TickStep){rung < 2 ? 2 << rung : pow(10, rung - 1), rung != 1};
    if (axis->is_angle)
        return (TickStep){ANGLE_STEPS_DEG[rung], true};
    const double least =
        fmax(span_of(axis) * fabs(unit_of(axis)) / MOST_NUMBERS, axis->is_whole ? 1 : 0);
    double decade = pow(10, floor(log10(least)));
    for (int i = 0; i < MANTISSA_COUNT; i++)
        rung += MANTISSAS[i] * decade < least;
    for (; rung >= MANTISSA_COUNT; rung -= MANTISSA_COUNT)
        decade *= 10;
    const double mantissa = MANTISSAS[rung];
    return (TickStep){mantissa * decade, mantissa <= 2 || mantissa == 5};
}

static void add_names(Ticks *ticks, const Axis *axis, size_t stride)
{
    for (size_t i = 0; i < axis_name_count(axis); i += stride) {
        Tick *tick = &ticks->at[ticks->count++];
        tick->value = (double)i;
        g_strlcpy(tick->text, axis_name(axis, i), sizeof tick->text);
    }
}

/* Doublings go through a power of ten, as in 5, 10, 20, 40. */
static void add_ratios(Ticks *ticks, const Axis *axis, double ratio, double anchor)
{
    const double first = anchor * pow(ratio, ceil(log(axis->min / anchor) / log(ratio) - 1e-9));
    for (; ticks->count < AXIS_MAX_TICKS; ticks->count++) {
        Tick *tick = &ticks->at[ticks->count];
        tick->value = first * pow(ratio, (double)ticks->count);
        if (!(tick->value <= axis->max * (1 + 1e-9)))
            return;
        g_snprintf(tick->text, sizeof tick->text, "%g", tick->value);
    }
}

static void add_multiples(Ticks *ticks, const Axis *axis, double step)
{
    const double from = axis_reading(axis, axis->min), to = axis_reading(axis, axis->max);
    step = copysign(step, to - from);
    /* Far from zero, neighbouring ticks differ only in late digits. */
    const double largest = fmax(fabs(from), fabs(to));
    const int digits = (int)fmin(fmax(log10(largest / fmin(fabs(step), 1)) + 3, 6), 15);
    const double first = ceil(from / step - 1e-9), last = floor(to / step + 1e-9);
    for (; ticks->count < AXIS_MAX_TICKS && first + (double)ticks->count <= last; ticks->count++) {
        const double reading = (first + (double)ticks->count) * step + 0.0; /* never -0 */
        Tick *tick = &ticks->at[ticks->count];
        tick->value = (reading - axis->origin) / unit_of(axis);
        g_snprintf(tick->text, sizeof tick->text, "%.*g", digits, reading);
    }
}

/* Over the range of `shown`, which is the axis or a widened copy. */
static Ticks ticks_by(const Axis *axis, const Axis *shown, double step)
{
    Ticks ticks = {0};
    if (axis->names)
        add_names(&ticks, axis, (size_t)step);
    else if (axis->is_log)
        add_ratios(&ticks, shown, step, pow(10, floor(log10(2 * axis->min) + 0.5)));
    else if (!axis->is_whole || step == floor(step))
        add_multiples(&ticks, shown, step);
    return ticks;
}

static bool labels_fit(const Axis *axis, const Ruler *ruler, const Ticks *ticks)
{
    double end = -INFINITY;
    for (const Tick *tick = ticks->at; tick < ticks->at + ticks->count; tick++) {
        const double width = ruler->measure ? ruler->measure(ruler->context, tick->text) : 0;
        const double centred = axis_share(axis, tick->value) * ruler->length - width / 2,
                     start = fmin(centred, ruler->length - width);
        if (start < end + ruler->gap - 1e-6)
            return false;
        end = start + width;
    }
    return true;
}

static bool is_roomy(const Axis *axis, const Ruler *ruler, double step)
{
    return axis->names ||
           step_span(axis, step) / span_of(axis) * ruler->length > ruler->spacing - 1e-6;
}

Ticks axis_ticks(const Axis *axis, const Ruler *ruler)
{
    Ticks best = {0};
    for (int rung = 0; rung < rung_count(axis); rung++) {
        const TickStep step = step_at(axis, rung);
        const Ticks ticks = ticks_by(axis, axis, step.size);
        if (ticks.count == 0)
            continue;
        /* One number alone gives no scale. */
        if (ticks.count < 2 && best.count > 0)
            break;
        if (!step.is_usual || !labels_fit(axis, ruler, &ticks))
            continue;
        best = ticks;
        if (is_roomy(axis, ruler, step.size))
            break;
    }
    return best;
}

/* The axis with `cell` to a character and `tick` in the middle of one, as centred as that allows.
 */
static Axis snapped(const Axis *axis, double length, double cell, double tick)
{
    const double middle = axis_scaled(axis, axis->min) + span_of(axis) / 2,
                 before = round((axis_scaled(axis, tick) - middle) / cell + length / 2 - 0.5) + 0.5,
                 low = axis_scaled(axis, tick) - before * cell, high = low + length * cell;
    Axis wide = *axis;
    wide.min = axis->is_log ? exp(low) : low;
    wide.max = axis->is_log ? exp(high) : high;
    return wide;
}

/* Most of all, the data should fill the axis. */
static double merit_of(const Axis *axis, const Axis *wide, const Ruler *ruler, TickStep step,
                       size_t count)
{
    const double fill = span_of(axis) / span_of(wide);
    if (axis->names)
        return fill + (double)count;
    return fill + 0.1 * step.is_usual + 0.15 * is_roomy(wide, ruler, step.size) +
           0.04 * (double)MIN(count, 5) + (count > 1);
}

Ticks axis_snap_ticks(Axis *axis, const Ruler *ruler, double cell)
{
    const Axis given = *axis;
    Ticks best = {0};
    double best_merit = 0;
    for (int rung = 0; rung < rung_count(&given); rung++) {
        const TickStep step = step_at(&given, rung);
        const Ticks inside = ticks_by(&given, &given, step.size);
        /* One character is spared for moving the ticks to the middles. */
        const double span = step_span(&given, step.size),
                     cells = cell > 0 ? span / cell
                                      : floor((ruler->length - 1) * span / span_of(&given));
        if (inside.count == 0 || !(cells > 0.5) || fabs(cells - round(cells)) > 1e-6)
            continue;
        const Axis wide = snapped(&given, ruler->length, span / cells, inside.at[0].value);
        const Ticks ticks = ticks_by(&given, &wide, step.size);
        const double merit = merit_of(&given, &wide, ruler, step, ticks.count);
        if (merit > best_merit + 1e-6 && labels_fit(&wide, ruler, &ticks)) {
            best_merit = merit;
            best = ticks;
            *axis = wide;
        }
    }
    return best;
}
