#include "methods/anthropometric/bands.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { HIGHEST_KHZ = 20, LEAST_BINS = 2 };

/* The papers' band, which spectral distortion covers. */
#define PAPER_BAND "0.2-15"
static const double PAPER_LOW_KHZ = 0.2, PAPER_HIGH_KHZ = 15;

static const double BIN_HZ = (double)SPECTRUM_RATE_HZ / SPECTRUM_TRANSFORM;

typedef struct Range {
    double low_khz, high_khz;
} Range;

/* Not a number unless the text is LO-HI. */
static Range range_of(const char *text)
{
    const Range invalid = {NAN, NAN};
    if (!g_regex_match_simple("^\\s*(\\d+\\.?\\d*|\\.\\d+)\\s*-\\s*(\\d+\\.?\\d*|\\.\\d+)\\s*$",
                              text, G_REGEX_RAW, 0))
        return invalid;
    return (Range){g_ascii_strtod(text, NULL), g_ascii_strtod(strchr(text, '-') + 1, NULL)};
}

static size_t bins_below(double khz)
{
    size_t count = 0;
    while (count < FULL_BINS && spectrum_frequency_hz(FULL_BINS, count) < 1000 * khz)
        count++;
    return count;
}

/* The lower edge is included, as in the scores' bands. */
static Bins bins_of(Range range)
{
    const size_t first = bins_below(range.low_khz);
    return (Bins){first, bins_below(range.high_khz) - first};
}

static bool is_valid(Range range)
{
    return range.low_khz < range.high_khz && range.high_khz <= HIGHEST_KHZ &&
           range.low_khz < PAPER_HIGH_KHZ && range.high_khz > PAPER_LOW_KHZ &&
           bins_of(range).count >= LEAST_BINS;
}

static char *parse_band(const Setting *setting, const char *text)
{
    g_autofree char *word = g_strstrip(g_ascii_strdown(text, -1));
    if (g_str_equal(word, setting->initial))
        return g_steal_pointer(&word);
    g_auto(GStrv) parts = g_strsplit(word, "+", 0);
    g_autoptr(GString) band = g_string_new(NULL);
    double end_khz = 0;
    for (char **part = parts; *part; part++) {
        const Range range = range_of(*part);
        if (!is_valid(range) || range.low_khz < end_khz)
            return NULL;
        end_khz = range.high_khz;
        g_string_append_printf(band, "%s%.*g-%.*g", band->len ? "+" : "", DBL_DIG, range.low_khz,
                               DBL_DIG, range.high_khz);
    }
    return band->len ? g_strdup(band->str) : NULL;
}

static char *describe_band(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup_printf(
        "LO-HI in kHz, such as 4-8: up to %d, at least 0.2 wide, and partly within " PAPER_BAND
        "; or rising sub-bands, such as 0.2-4+4-15; or auto",
        HIGHEST_KHZ);
}

/* Through the bands of the paper's tables. */
static char *step_band(G_GNUC_UNUSED const Setting *setting, const char *value, int direction)
{
    static const char *const steps[] = {"auto", "0.2-1", "1-2",   "2-4",
                                        "4-8",  "8-15",  "0.2-8", "0.2-8+8-15"};
    const size_t count = G_N_ELEMENTS(steps);
    size_t now = count - 1;
    while (now > 0 && !g_str_equal(steps[now], value))
        now--;
    return g_strdup(steps[(now + (direction < 0 ? count - 1 : 1)) % count]);
}

static const SettingKind KIND_BAND = {
    .parse = parse_band, .describe = describe_band, .step = step_band, .placeholder = "LO-HI"};

const Setting SETTING_BAND = {
    .name = "band",
    .kind = &KIND_BAND,
    .initial = "auto",
    .section = "Spectra",
    .label = "Band, kHz",
    .help = "Embed and predict only this band, in kHz; the mean stands in for the rest"};

const Setting SETTING_SUB_BAND = {.name = "sub-band", .kind = &KIND_TEXT, .initial = PAPER_BAND};

char **sub_bands(Settings settings)
{
    if (settings_is_default(settings, &SETTING_BAND))
        return g_strsplit(PAPER_BAND, "+", 0);
    return g_strsplit(settings_text(settings, &SETTING_BAND), "+", 0);
}

Bins sub_band_bins(Settings settings)
{
    return bins_of(range_of(settings_text(settings, &SETTING_SUB_BAND)));
}

static void fill_bins(Matrix mean_db, size_t first, size_t end, const Heads *heads)
{
    for (size_t row = 0; row < heads->spectra_db.rows; row++)
        memcpy(matrix_row(heads->spectra_db, row) + first,
               matrix_row(mean_db, row % mean_db.rows) + first, (end - first) * sizeof(float));
}

void fill_outside_band(Settings settings, Matrix mean_db, const Heads *heads)
{
    g_auto(GStrv) parts = sub_bands(settings);
    size_t first = 0;
    for (char **part = parts; *part; part++) {
        const Bins bins = bins_of(range_of(*part));
        fill_bins(mean_db, first, bins.first, heads);
        first = bins.first + bins.count;
    }
    fill_bins(mean_db, first, FULL_BINS, heads);
}

static const Choice *smoothing_choice(size_t index)
{
    static const Choice choices[] = {{"none", "none", NULL}, {"erb", "ERB", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_SMOOTHING = {
    .name = "smoothing",
    .kind = &KIND_CHOICE,
    .initial = "none",
    .label = "Smoothing",
    .help = "Smooth the training spectra over the ear's own bandwidth (erb), or not (none)",
    .choice = smoothing_choice};

/* The mean in dB over one equivalent rectangular bandwidth (Glasberg and Moore, Hearing Research
 * 47, 1990). A bin weighs as much of it as lies in the window. */
static void set_erb_weights(size_t centre, float *weights)
{
    const double centre_hz = spectrum_frequency_hz(FULL_BINS, centre),
                 half_hz = 24.7 * (1 + 0.00437 * centre_hz) / 2;
    double total = 0;
    for (size_t bin = 0; bin < FULL_BINS; bin++) {
        const double gap_hz = spectrum_frequency_hz(FULL_BINS, bin) - centre_hz;
        weights[bin] = (float)fmax(
            fmin(gap_hz + BIN_HZ / 2, half_hz) - fmax(gap_hz - BIN_HZ / 2, -half_hz), 0);
        total += weights[bin];
    }
    for (size_t bin = 0; bin < FULL_BINS; bin++)
        weights[bin] = (float)(weights[bin] / total);
}

BandFilter band_filter_new(Settings settings, Bins bins)
{
    BandFilter filter = {.bins = bins};
    if (settings_is_default(settings, &SETTING_SMOOTHING))
        return filter;
    filter.weights = matrix_new(bins.count, FULL_BINS);
    for (size_t i = 0; i < bins.count; i++)
        set_erb_weights(bins.first + i, matrix_row(filter.weights, i));
    return filter;
}

void band_filter_clear(BandFilter *filter)
{
    matrix_clear(&filter->weights);
}

void band_filter_apply(const BandFilter *filter, Matrix spectra_db, Matrix taken_db)
{
    const Bins bins = filter->bins;
    if (filter->weights.data)
        matrix_multiply(PRODUCT_A_BT, 1, spectra_db, filter->weights, 0, taken_db);
    for (size_t row = 0; row < taken_db.rows; row++) {
        float *taken = matrix_row(taken_db, row);
        if (!filter->weights.data)
            memcpy(taken, matrix_row(spectra_db, row) + bins.first, bins.count * sizeof(float));
        memset(taken + bins.count, 0, (taken_db.stride - bins.count) * sizeof(float));
    }
}
