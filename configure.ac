AC_INIT([earmap], [3.0])
m4_syscmd([./list-sources])dnl
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([cli/main.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

dnl Homebrew keeps these apart from its other libraries, since macOS has older ones.
AS_IF([brew_prefix=$(brew --prefix 2>/dev/null)], [
  for formula in openblas ncurses libarchive curl; do
    PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$brew_prefix/opt/$formula/lib/pkgconfig
  done
  export PKG_CONFIG_PATH
  AS_IF([test "$(uname)" = Darwin], [
    CPPFLAGS="$CPPFLAGS -isystem $brew_prefix/include"
    LDFLAGS="$LDFLAGS -L$brew_prefix/lib"])])

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing])])
PKG_CHECK_EXISTS([glib-2.0 >= 2.72], [], [AC_MSG_ERROR([GLib 2.72 or later is missing])])
missing= LIBRARIES_CFLAGS= LIBRARIES_LIBS=
EARMAP_LIBRARY([GLib], [gio-2.0], [], [gio/gio.h], [g_subprocess_new])
dnl Fedora's plain OpenBLAS is not safe for threads; its openblasp is.
EARMAP_LIBRARY([OpenBLAS], [openblasp openblas], [openblasp openblas], [cblas.h],
               [openblas_get_parallel], [openblas])
EARMAP_LIBRARY([LAPACKE], [], [none lapacke], [lapacke.h], [LAPACKE_dsyevr], [lapacke], [],
  [EARMAP_LIBRARY([LAPACKE by pkg-config], [lapacke], [], [lapacke.h], [LAPACKE_dsyevr])])
EARMAP_LIBRARY([GSL], [gsl], [gsl], [gsl/gsl_cdf.h], [gsl_cdf_tdist_P])
EARMAP_LIBRARY([FFTW], [fftw3f], [fftw3f], [fftw3.h], [fftwf_execute])
EARMAP_LIBRARY([ARPACK], [arpack], [arpack], [arpack.h], [dsaupd_c], [arpack])
EARMAP_LIBRARY([CHOLMOD], [CHOLMOD], [cholmod], [cholmod.h], [cholmod_analyze], [suitesparse])
EARMAP_LIBRARY([zlib], [zlib], [z], [zlib.h], [uncompress])
EARMAP_LIBRARY([HDF5], [hdf5 hdf5-serial], [hdf5], [hdf5.h], [H5Dget_chunk_storage_size])
EARMAP_LIBRARY([netCDF], [netcdf], [netcdf], [netcdf.h], [nc_open])
EARMAP_LIBRARY([matio], [matio], [matio], [matio.h], [Mat_Open])
EARMAP_LIBRARY([libarchive], [libarchive], [archive], [archive.h], [archive_read_new])
EARMAP_LIBRARY([libcurl], [libcurl], [curl], [curl/curl.h], [curl_easy_init])
EARMAP_LIBRARY([Jansson], [jansson], [jansson], [jansson.h], [json_object_update_recursive])
EARMAP_LIBRARY([uchardet], [uchardet], [uchardet], [uchardet.h], [uchardet_new], [uchardet])
EARMAP_LIBRARY([ncurses], [ncursesw], [ncursesw], [curses.h], [newterm], [ncursesw])
EARMAP_LIBRARY([Pango], [pangocairo], [], [pango/pangocairo.h], [pango_cairo_create_layout])
EARMAP_LIBRARY([libsndfile], [sndfile], [sndfile], [sndfile.h], [sf_open])
EARMAP_LIBRARY([libsoxr], [soxr], [soxr], [soxr.h], [soxr_create])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([missing:${missing%,}; see docs/install.md])])
dnl GSL is to use OpenBLAS, and not the slow BLAS of its own.
LIBRARIES_LIBS=$(echo "$LIBRARIES_LIBS" | sed 's/ -lgslcblas//')

AC_ARG_WITH([libmysofa],
  [AS_HELP_STRING([--without-libmysofa], [do not prove that players can load a written SOFA file])])
AS_IF([test "$with_libmysofa" != no], [
  EARMAP_LIBRARY([libmysofa], [libmysofa], [mysofa], [mysofa.h], [mysofa_load], [],
    [AC_DEFINE([HAVE_LIBMYSOFA], [1], [Whether libmysofa can load a written file.])], [:])])
AC_ARG_WITH([libpulse], [AS_HELP_STRING([--without-libpulse], [do not play sound])])
AS_IF([test "$with_libpulse" != no], [
  EARMAP_LIBRARY([libpulse], [libpulse], [pulse], [pulse/pulseaudio.h], [pa_context_new], [],
    [AC_DEFINE([HAVE_LIBPULSE], [1], [Whether libpulse can play sound.])], [:])])
EARMAP_RUN_PATHS
AC_SUBST([LIBRARIES_CFLAGS])
AC_SUBST([LIBRARIES_LIBS])
PKG_CHECK_MODULES([TESTING], [cmocka], [], [AC_MSG_WARN([make check needs cmocka])])

dnl What macOS lacks.
AC_CHECK_HEADERS([pty.h])
saved_libs=$LIBS
LIBS="$LIBRARIES_LIBS $LIBS"
AC_CHECK_FUNCS([blas_memory_alloc])
LIBS=$saved_libs

AC_ARG_ENABLE([kernel-clones],
  [AS_HELP_STRING([--disable-kernel-clones], [compile the loops outside src/base/kernels for one processor only])])
AC_MSG_CHECKING([which processors get their own kernels])
kernel_targets=none
dnl GCC 11 cannot choose a clone by the level x86-64-v3.
AS_IF([test "$enable_kernel_clones" != no], [
  for target in arch=x86-64-v3 avx2; do
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
        #ifdef __clang__
        #error Clang 14 gives a cloned function no plain symbol, so other files cannot call it.
        #endif
        __attribute__((target_clones("$target", "default"))) int one(void) { return 1; }
      ]], [[return one();]])], [
      kernel_targets=$target
      AC_DEFINE_UNQUOTED([KERNEL_TARGETS], ["$target", "default"], [The clones of each vector kernel.])
      break])
  done])
AC_MSG_RESULT([$kernel_targets])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
