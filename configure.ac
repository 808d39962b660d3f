AC_INIT([earmap], [2.0])
m4_syscmd([./list-sources])dnl
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([cli/main.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

dnl GSL's own pkg-config entry would bring in gslcblas; it is linked to OpenBLAS instead.
PKG_CHECK_MODULES([LIBRARIES],
  [glib-2.0 >= 2.72 gio-2.0 openblas lapacke fftw3f matio libcurl jansson >= 2.13 ncursesw
   cairo pangocairo chafa libarchive libpulse hdf5 netcdf sndfile soxr libmysofa uchardet arpack zlib])
AC_CHECK_HEADER([gsl/gsl_cdf.h], [], [AC_MSG_ERROR([GSL is missing])])
AC_CHECK_HEADER([suitesparse/cholmod.h], [], [AC_MSG_ERROR([CHOLMOD is missing])])
AC_CHECK_HEADER([csv.h], [], [AC_MSG_ERROR([libcsv is missing])])
PKG_CHECK_MODULES([TESTING], [cmocka], [], [AC_MSG_WARN([make check needs cmocka])])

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
