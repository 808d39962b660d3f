/* Array files, against those of NumPy and SciPy. */
#include "datasets/arrays/array_write.h"
#include "tests/support/interpreters.h"
#include "tests/support/shell.h"

#include <unistd.h>

static ArrayFile *open_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    ArrayFile *file = array_file_open(path, &error);
    check(file, "%s", error->message);
    return file;
}

/* Each number is its place in C's order, modulo 101. */
static void check_counts_up(const ArrayFile *file, const ArrayInfo *array)
{
    enum { FIRST = 5000, PART = 100 };
    g_autofree double *numbers = array_read_numbers(file, array, NULL);
    g_autoptr(ArrayNumbers) stored = array_numbers_open(file, array, NULL);
    check(numbers && stored, "cannot read %s", array->name);
    for (size_t i = 0; i < array->count; i++)
        check(numbers[i] == (double)(i % 101), "%s in %s is %g at %zu", array->name, file->path,
              numbers[i], i);
    double part[PART];
    array_numbers_get(stored, FIRST, PART, part);
    assert_memory_equal(part, numbers + FIRST, sizeof part);
}

TEST(every_type_order_and_endianness_gives_the_same_numbers)
{
    run_python("numpy, scipy", "import scipy.io\n"
                               "a = (np.arange(7 * 3 * 50 * 37) % 101).reshape(7, 3, 50, 37)\n"
                               "types = 'f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8'.split()\n"
                               "all = {t + o + 'lb'[e == '>']: a.astype(e + t, order=o)\n"
                               "       for t in types for o in 'CF' for e in '<>'}\n"
                               "np.savez('plain.npz', **all)\n"
                               "np.savez_compressed('small.npz', **all)\n"
                               "np.save('one.npy', np.asfortranarray(a.reshape(-1, 37)))\n"
                               "np.save('long.npy', a.astype('f4'))\n"
                               "np.save('swapped.npy', a.astype('>f4'))\n"
                               "scipy.io.savemat('all.mat', {t: a.astype(t) for t in types[1:]},\n"
                               "                 do_compression=True)\n");
    const char *const paths[] = {"plain.npz", "small.npz",   "one.npy",
                                 "long.npy",  "swapped.npy", "all.mat"};
    const unsigned counts[] = {44, 44, 1, 1, 1, 10};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(ArrayFile) file = open_file(paths[i]);
        assert_int_equal(file->arrays->len, counts[i]);
        for (size_t j = 0; j < file->arrays->len; j++) {
            const ArrayInfo *array = file->arrays->pdata[j];
            check_that(array->rows == 1050 && array->cols == 37);
            check_counts_up(file, array);
        }
    }
}

static void check_texts(const char *path, const char *name, const char *expected)
{
    g_autoptr(ArrayFile) file = open_file(path);
    g_auto(GStrv) texts = array_read_texts(file, array_file_find(file, name), NULL);
    check(texts, "cannot read %s in %s", name, path);
    g_autofree char *joined = g_strjoinv("|", texts);
    assert_string_equal(joined, expected);
}

TEST(texts_are_read_as_each_program_stores_them)
{
    run_python("numpy, scipy",
               "import scipy.io\n"
               "n = np.array(['a', 'Zo\\xeb', 'b c'])\n"
               "np.savez('t.npz', n=n, big=n.astype('>U3'), raw=np.array([b'x', b'yz']),\n"
               "         ids=[3, 10], half=np.array([-0.5, 2.0**-24, np.inf], 'f2'))\n"
               "scipy.io.savemat('t.mat', {'n': n, 'cells': n.astype(object)})\n");
    check_texts("t.npz", "n", "a|Zoë|b c");
    check_texts("t.npz", "big", "a|Zoë|b c");
    check_texts("t.npz", "raw", "x|yz");
    check_texts("t.npz", "ids", "3|10");
    check_texts("t.npz", "half", "-0.5|5.9604645e-08|inf");
    check_texts("t.mat", "n", "a|Zoë|b c");
    check_texts("t.mat", "cells", "a|Zoë|b c");
}

static void check_unreadable(const char *path, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ArrayFile) file = array_file_open(path, &error);
    g_autofree double *numbers =
        file ? array_read_numbers(file, file->arrays->pdata[0], &error) : NULL;
    check(!numbers, "%s was read", path);
    check_contains(error->message, part);
    check_contains(error->message, path);
}

TEST(pickles_damage_and_huge_claims_are_refused)
{
    run_python("numpy", "np.savez('pickle.npz', a=np.array([{}], dtype=object))\n"
                        "np.save('complex.npy', np.ones(3) * 1j)\n"
                        "np.save('record.npy', np.zeros(3, 'f4,i4'))\n"
                        "np.savez('good.npz', a=np.ones(5000))\n"
                        "np.save('good.npy', np.ones(5000))\n"
                        "z, y = open('good.npz', 'rb').read(), open('good.npy', 'rb').read()\n"
                        "open('cut.npz', 'wb').write(z[:9000])\n"
                        "open('cut.npy', 'wb').write(y[:9000])\n"
                        "open('flipped.npz', 'wb').write(z[:9000] + b'x' + z[9001:])\n"
                        "for name, shape in ('huge', (10**7, 10**7)), ('wraps', (2**63, 2, 0)):\n"
                        "    with open(name + '.npy', 'wb') as f:\n"
                        "        np.lib.format.write_array_header_1_0(\n"
                        "            f, dict(descr='<f8', fortran_order=False, shape=shape))\n");
    shell_do("echo text >text.npz; echo text >text.mat; : >empty.npy; mkfifo pipe.npz");
    check_unreadable("pickle.npz", "pickled");
    check_unreadable("complex.npy", "complex");
    check_unreadable("record.npy", "records");
    for (const char *const *path =
             (const char *[]){"cut.npz", "cut.npy", "flipped.npz", "text.npz", "empty.npy", NULL};
         *path; path++)
        check_unreadable(*path, "damaged");
    check_unreadable("huge.npy", "smaller array");
    check_unreadable("wraps.npy", "too large");
    check_unreadable("text.mat", "not a MATLAB file");
    check_unreadable("pipe.npz", "not a regular file");
}

TEST(a_file_that_is_cut_while_it_is_read_is_refused)
{
    run_python("numpy", "np.save('long.npy', np.ones((50, 200)))\n");
    g_autoptr(ArrayFile) file = open_file("long.npy");
    g_autoptr(ArrayNumbers) numbers = array_numbers_open(file, file->arrays->pdata[0], NULL);
    check_that(truncate("long.npy", 9000) == 0);
    double value = 0;
    array_numbers_get(numbers, 5000, 1, &value);
    check_that(isnan(value) && !array_numbers_check(numbers, NULL));
    check_unreadable("long.npy", "damaged");
}

TEST(what_is_written_is_what_numpy_and_scipy_read)
{
    g_auto(Matrix) floats = matrix_new(12, 5);
    for (size_t i = 0; i < 60; i++)
        matrix_row(floats, i / 5)[i % 5] = (float)i;
    const NamedArray arrays[] = {
        {"floats",
         4,
         {2, 2, 3, 5},
         .floats = (Matrix[]){matrix_rows(floats, 0, 6), matrix_rows(floats, 6, 6)}},
        {"doubles", 2, {2, 3}, .doubles = (double[]){0, 1, 2, 3, 4, 0.1}},
        {"integers", 1, {2}, .integers = (int64_t[]){7, -1}},
        {"texts", 1, {2}, .texts = (const char *[]){"Zoë", "a"}}};
    check_that(arrays_write(arrays, 4, "w.npz", "w.npz", NULL));
    check_that(arrays_write(arrays, 4, "w.mat", "w.mat", NULL));
    run_python("numpy, scipy",
               "import scipy.io\n"
               "for f in np.load('w.npz'), scipy.io.loadmat('w.mat'):\n"
               "    assert f['floats'].dtype == np.float32\n"
               "    assert (f['floats'] == np.arange(60).reshape(2, 2, 3, 5)).all()\n"
               "    assert f['doubles'].tolist() == [[0, 1, 2], [3, 4, 0.1]]\n"
               "    assert f['integers'].ravel().tolist() == [7, -1]\n"
               "    assert [t.strip() for t in f['texts']] == ['Zo\\xeb', 'a']\n");
    check_texts("w.mat", "texts", "Zoë|a");
    check_that(!arrays_write(arrays, 4, "/dev/full", "w.npz", NULL));
}

RUN_TESTS(CASE(every_type_order_and_endianness_gives_the_same_numbers),
          CASE(texts_are_read_as_each_program_stores_them),
          CASE(pickles_damage_and_huge_claims_are_refused),
          CASE(a_file_that_is_cut_while_it_is_read_is_refused),
          CASE(what_is_written_is_what_numpy_and_scipy_read))
