#include "datasets/sofa/sofa_data.h"

#include "base/fourier.h"
#include "base/memory.h"
#include "datasets/sofa/sofa_read.h"

#include <math.h>
#include <netcdf.h>
#include <string.h>

/* Sound takes less than this to cross a measuring room, and than that to cross a head. */
static const double LONGEST_FLIGHT_S = 0.1, LONGEST_ITD_S = 0.002;

static bool check_kind(const SofaFile *file)
{
    if (sofa_file_has(file, "Data.SOS"))
        return fail(file->error, ERROR_DATA,
                    "%s holds second-order sections; convert it to SimpleFreeFieldHRIR",
                    file->path);
    g_autofree char *emitter = sofa_file_attribute(file, "EmitterPosition", "Type");
    return !strstr(emitter, "harmonic") ||
           fail(file->error, ERROR_DATA,
                "%s holds spherical harmonics; convert it to SimpleFreeFieldHRIR", file->path);
}

/* SOFA 2 puts the emitters last, and earlier conventions put them before the time. */
static bool read_shape(const SofaFile *file, SofaData *data)
{
    const size_t *sizes = data->variable.sizes;
    const bool has_emitters_first = data->variable.rank == 4 && data->variable.axes[2] == 'E';
    const size_t emitters = sizes[has_emitters_first ? 2 : 3];
    data->count = sizes[0];
    data->length = data->stored = sizes[has_emitters_first ? 3 : 2];
    if (sizes[1] != EAR_COUNT)
        return fail(file->error, ERROR_DATA, "%s has %zu receivers, not two ears", file->path,
                    sizes[1]);
    return emitters == 1 ||
           fail(file->error, ERROR_DATA,
                "%s has %zu emitters, and only one can be read; convert it to SimpleFreeFieldHRIR",
                file->path, emitters);
}

static bool check_size(const SofaFile *file, const SofaData *data)
{
    if (data->count < 1 || data->count > SOFA_MAX_DIRECTIONS || data->length < 1 ||
        data->length > SOFA_MAX_LENGTH)
        return fail(file->error, ERROR_DATA,
                    "%s has %zu directions of %zu samples; the limits are %d and %d", file->path,
                    data->count, data->length, SOFA_MAX_DIRECTIONS, SOFA_MAX_LENGTH);
    const double megabytes =
        1e-6 * (double)(data->count * EAR_COUNT * data->length * sizeof(double));
    return megabytes <= SOFA_MAX_MEGABYTES ||
           fail(file->error, ERROR_DATA,
                "%s holds %.0f MB of samples, and the limit is %d; keep fewer or shorter responses",
                file->path, megabytes, SOFA_MAX_MEGABYTES);
}

static bool read_rate(const SofaFile *file, SofaData *data)
{
    g_autofree double *rates_hz = sofa_file_rows(file, "Data.SamplingRate", 1);
    if (!rates_hz)
        return false;
    data->rate_hz = rates_hz[0];
    for (size_t i = 1; i < file->count; i++) {
        if (rates_hz[i] != data->rate_hz)
            return fail(file->error, ERROR_DATA,
                        "%s has sampling rates of %g and %g Hz; it must have one rate", file->path,
                        data->rate_hz, rates_hz[i]);
    }
    return true;
}

/* The highest is taken for half the rate. Mesh2HRTF leaves out the lowest. */
static bool read_frequencies(const SofaFile *file, SofaData *data)
{
    SofaVariable variable;
    g_autofree double *hz =
        sofa_file_find(file, "N", &variable) ? sofa_file_values(file, &variable) : NULL;
    if (!hz)
        return false;
    const size_t last = data->stored - 1;
    bool is_even = variable.sizes[0] == data->stored && last > 0 && hz[0] >= 0 && hz[last] > hz[0];
    const double step_hz = is_even ? (hz[last] - hz[0]) / (double)last : 1;
    const double first = rint(hz[0] / step_hz);
    for (size_t i = 0; is_even && i <= last; i++)
        is_even = fabs(hz[i] / step_hz - first - (double)i) < 0.05;
    if (!is_even || first > (double)last / 8)
        return fail(
            file->error, ERROR_DATA,
            "%s: the frequencies in N are not evenly spaced from near 0 Hz, so they give no "
            "impulse responses; convert it to SimpleFreeFieldHRIR",
            file->path);
    data->first_bin = (size_t)first;
    data->length = 2 * (data->first_bin + last);
    data->rate_hz = rint(2 * hz[last]);
    return check_size(file, data);
}

bool sofa_data_find(SofaFile *file, SofaData *data)
{
    *data = (SofaData){.is_spectra =
                           !sofa_file_has(file, "Data.IR") && sofa_file_has(file, "Data.Real")};
    if (!check_kind(file) ||
        !sofa_file_find(file, data->is_spectra ? "Data.Real" : "Data.IR", &data->variable) ||
        !read_shape(file, data) || !check_size(file, data))
        return false;
    file->count = data->count;
    data->fill = (float)sofa_file_fill(file, &data->variable);
    if (!(data->is_spectra ? read_frequencies(file, data) : read_rate(file, data)))
        return false;
    return (data->rate_hz >= SOFA_LEAST_RATE_HZ && data->rate_hz <= SOFA_MOST_RATE_HZ) ||
           fail(file->error, ERROR_DATA,
                "%s has a sampling rate of %g Hz; it must have one rate, from %d to %d", file->path,
                data->rate_hz, SOFA_LEAST_RATE_HZ, SOFA_MOST_RATE_HZ);
}

/* [measurement and ear][sample or frequency]. Free with g_free. */
static float *read_floats(const SofaFile *file, const SofaData *data, const SofaVariable *variable)
{
    if (memcmp(variable->sizes, data->variable.sizes, sizeof variable->sizes) != 0)
        return fail_null(file->error, ERROR_DATA, "%s: %s and %s differ in size", file->path,
                         data->variable.name, variable->name);
    g_autofree float *values = array_new(float, (data->count * EAR_COUNT * data->stored));
    if (!sofa_file_check(file, nc_get_var_float(file->id, variable->id, values), variable->name))
        return NULL;
    return g_steal_pointer(&values);
}

static size_t count_equal(const float *values, size_t count, float wanted)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += values[i] == wanted || (isnan(values[i]) && isnan(wanted));
    return found;
}

/* Below the lowest frequency the level is held, and the phase runs straight to 0. */
static void invert(const SofaData *data, const float *real, const float *imaginary,
                   const Fourier *fourier, float *samples)
{
    for (size_t bin = 0; bin < data->stored; bin++)
        fourier->bins[data->first_bin + bin] = real[bin] + I * imaginary[bin];
    const float complex lowest = fourier->bins[data->first_bin];
    for (size_t bin = 0; bin < data->first_bin; bin++)
        fourier->bins[bin] =
            cabsf(lowest) * cexpf(I * cargf(lowest) * (float)bin / (float)data->first_bin);
    fourier_backward(fourier);
    for (size_t time = 0; time < data->length; time++)
        samples[time] = fourier->samples[time] / (float)data->length;
}

/* A transfer function that was never written stays silent. */
static bool read_spectra(const SofaFile *file, const SofaData *data, const float *reals,
                         const Responses *responses)
{
    SofaVariable variable;
    g_autofree float *imaginaries =
        sofa_file_find(file, "Data.Imag", &variable) ? read_floats(file, data, &variable) : NULL;
    if (!imaginaries)
        return false;
    const float imaginary_fill = (float)sofa_file_fill(file, &variable);
    g_autoptr(Fourier) fourier = fourier_new(data->length);
    for (size_t row = 0; row < data->count * EAR_COUNT; row++) {
        const float *real = reals + row * data->stored,
                    *imaginary = imaginaries + row * data->stored;
        const size_t gaps = count_equal(real, data->stored, data->fill);
        if (gaps == data->stored)
            continue;
        if (gaps > 0 || count_equal(imaginary, data->stored, imaginary_fill) > 0)
            return fail(file->error, ERROR_DATA,
                        "%s: transfer function %zu has a fill value (a mark for missing data) in "
                        "place of a number; export "
                        "the file again",
                        file->path, row / EAR_COUNT + 1);
        invert(data, real, imaginary, fourier,
               responses_at(responses, row % EAR_COUNT, row / EAR_COUNT));
    }
    return true;
}

bool sofa_data_read_samples(const SofaFile *file, const SofaData *data, const Responses *responses)
{
    g_autofree float *values = read_floats(file, data, &data->variable);
    if (!values)
        return false;
    if (data->is_spectra)
        return read_spectra(file, data, values, responses);
    for (size_t row = 0; row < data->count * EAR_COUNT; row++)
        memcpy(responses_at(responses, row % EAR_COUNT, row / EAR_COUNT),
               values + row * data->length, data->length * sizeof *values);
    return true;
}

/* SOFA's delays are in samples, but ffmpeg takes them for seconds, and files are made to suit it.
 * As samples, such delays would be too small for anyone to store. */
static bool are_in_seconds(const SofaFile *file, const double *delays, double rate_hz)
{
    g_autofree char *units = sofa_file_attribute(file, "Data.Delay", "Units");
    double longest = 0, widest = 0;
    for (size_t i = 0; i < file->count * EAR_COUNT; i++) {
        longest = MAX(longest, fabs(delays[i]));
        widest = MAX(widest, fabs(delays[i] - delays[i ^ 1]));
    }
    if (g_str_has_prefix(units, "sec") || strcmp(units, "s") == 0)
        return longest < 1;
    return longest * rate_hz >= 1 && longest < LONGEST_FLIGHT_S && widest < LONGEST_ITD_S;
}

bool sofa_data_read_delays(const SofaFile *file, Responses *responses)
{
    if (!sofa_file_sets(file, "Data.Delay"))
        return true;
    g_autofree double *delays = sofa_file_rows(file, "Data.Delay", EAR_COUNT);
    if (!delays)
        return false;
    double samples_per_unit = 1;
    if (are_in_seconds(file, delays, responses->rate_hz)) {
        samples_per_unit = responses->rate_hz;
        responses_add_remark(responses, "its delays were taken to be in seconds, not samples");
    }
    for (size_t row = 0; row < file->count * EAR_COUNT; row++) {
        const double delay = delays[row] * samples_per_unit;
        if (fabs(delay) > SOFA_MAX_DELAY)
            return fail(file->error, ERROR_DATA, "%s has a delay of %g samples; the limit is %d",
                        file->path, delay, SOFA_MAX_DELAY);
        responses->delays[row % EAR_COUNT * file->count + row / EAR_COUNT] = (float)delay;
    }
    return true;
}
