#include "tests/support/test.h"

#include "base/files.h"

#include <gsl/gsl_randist.h>
#include <stdlib.h>
#include <unistd.h>

const Work ALONE = {0};

void check_failed(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_printerr("%s\n", message);
    g_free(message);
    _fail(file, line);
    abort();
}

void check_range(const char *file, int line, const char *name, double actual, double low,
                 double high)
{
    if (!(actual >= low && actual <= high))
        check_failed(file, line, "%s is %.9g, not from %.9g to %.9g", name, actual, low, high);
}

int scratch_enter(void **state)
{
    char *folder = *state = g_dir_make_tmp("earmap-test-XXXXXX", NULL);
    static const char *const unset[] = {
        "EARMAP_DATA", "XDG_DATA_HOME", "XDG_STATE_HOME", "NO_COLOR", "TMUX", "LINES", "COLUMNS"};
    for (size_t i = 0; i < G_N_ELEMENTS(unset); i++)
        g_unsetenv(unset[i]);
    g_setenv("LC_ALL", "C.UTF-8", true);
    /* No test may reach the user's own sound server. */
    g_autofree char *no_server = g_strdup_printf("unix:%s/pulse.socket", folder);
    g_setenv("PULSE_SERVER", no_server, true);
    g_setenv("no_proxy", "127.0.0.1", true);
    return !folder || chdir(folder) != 0 || !g_setenv("HOME", folder, true);
}

int scratch_leave(void **state)
{
    g_autofree char *folder = *state;
    const char *remove[] = {"rm", "-rf", folder, NULL};
    return chdir("/") != 0 || !g_spawn_sync(NULL, (char **)remove, NULL, G_SPAWN_SEARCH_PATH, NULL,
                                            NULL, NULL, NULL, NULL, NULL);
}

char *real_data(const char *relative)
{
    const char *folder = g_getenv("EARMAP_TEST_DATA");
    if (!folder || !*folder)
        skip();
    return g_build_filename(folder, relative, NULL);
}

int patience_ms(void)
{
    const char *seconds = g_getenv("EARMAP_TEST_PATIENCE");
    return 1000 * (seconds ? (int)strtol(seconds, NULL, 10) : 120);
}

char *source_path(const char *relative)
{
    return g_build_filename(g_getenv("EARMAP_SOURCE"), relative, NULL);
}

char *read_text(const char *path)
{
    char *text = NULL;
    check(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

void write_text(const char *path, const char *text)
{
    check_that(file_make_folder_for(path, NULL) && g_file_set_contents(path, text, -1, NULL));
}

Matrix random_matrix(gsl_rng *random, size_t rows, size_t cols)
{
    const Matrix matrix = matrix_new(rows, cols);
    for (size_t i = 0; i < rows * cols; i++)
        matrix_row(matrix, i / cols)[i % cols] = (float)gsl_ran_ugaussian(random);
    return matrix;
}

double distance_between(const float *a, const float *b, size_t dims)
{
    double sum = 0;
    for (size_t i = 0; i < dims; i++)
        sum += ((double)a[i] - b[i]) * ((double)a[i] - b[i]);
    return sqrt(sum);
}

double shape_error(Matrix a, Matrix b)
{
    double worst = 0, largest = 0;
    for (size_t i = 0; i < a.rows; i++) {
        for (size_t j = i % 7; j < i; j += 7) {
            const double wanted = distance_between(matrix_row(a, i), matrix_row(a, j), a.cols);
            const double gap =
                fabs(wanted - distance_between(matrix_row(b, i), matrix_row(b, j), b.cols));
            worst = gap > worst || isnan(gap) ? gap : worst;
            largest = MAX(largest, wanted);
        }
    }
    return worst / largest;
}

bool matrices_are_equal(Matrix a, Matrix b)
{
    return matrix_bytes(a) == matrix_bytes(b) && memcmp(a.data, b.data, matrix_bytes(a)) == 0;
}
