dnl Finding libraries wherever a system keeps them: with or without a pkg-config file, and with
dnl their headers in a folder of their own or not.

dnl EARMAP_INCLUDE_ROOTS sets include_roots to the folders in which the compiler looks for headers.
AC_DEFUN([EARMAP_INCLUDE_ROOTS], [
  include_roots=$(LC_ALL=C $CC $CPPFLAGS $LIBRARIES_CFLAGS -E -v -xc /dev/null 2>&1 |
    sed -n '/search starts here/,/^End of search list/s/^ //p')])

dnl EARMAP_TRY_LIBRARY(HEADER, SYMBOL, HEADER FOLDER) tests $try_cflags and $try_libs, and sets found.
AC_DEFUN([EARMAP_TRY_LIBRARY], [
  CPPFLAGS="$saved_cppflags $LIBRARIES_CFLAGS $try_cflags"
  LIBS="$try_libs $LIBRARIES_LIBS $saved_libs -lm"
  m4_ifnblank([$3], [
    AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <$1>]])], [], [
      EARMAP_INCLUDE_ROOTS
      for root in $include_roots; do
        AS_IF([test -f "$root/$3/$1"], [
          try_cflags="$try_cflags -I$root/$3"
          CPPFLAGS="$CPPFLAGS -I$root/$3"
          break])
      done])])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <stdio.h>
                                    #include <$1>]], [[return printf("%p", (void *)$2);]])],
                 [found=yes])])

dnl EARMAP_LIBRARY(NAME, PKG-CONFIG NAMES, LIBRARY NAMES, HEADER, SYMBOL, [HEADER FOLDER],
dnl                [IF FOUND], [IF MISSING])
dnl adds the first of the names that works to LIBRARIES_CFLAGS and LIBRARIES_LIBS. The library name
dnl "none" stands for those found so far. By default a missing library joins $missing.
AC_DEFUN([EARMAP_LIBRARY], [
  AC_MSG_CHECKING([for $1])
  saved_cppflags=$CPPFLAGS saved_libs=$LIBS found=no
  for candidate in m4_map_args_w([$2], [pkg-config:], [ ]) $3; do
    try_cflags= try_libs=
    AS_CASE([$candidate],
      [pkg-config:*], [
        try_cflags=$($PKG_CONFIG --cflags "${candidate@%:@*:}" 2>&AS_MESSAGE_LOG_FD) || continue
        try_libs=$($PKG_CONFIG --libs "${candidate@%:@*:}")],
      [none], [],
      [try_libs=-l$candidate])
    EARMAP_TRY_LIBRARY([$4], [$5], [$6])
    test $found = no || break
  done
  CPPFLAGS=$saved_cppflags LIBS=$saved_libs
  AC_MSG_RESULT([$found])
  AS_IF([test $found = yes], [
    EARMAP_ADD_WORDS([LIBRARIES_CFLAGS], [$try_cflags])
    EARMAP_ADD_WORDS([LIBRARIES_LIBS], [$try_libs])
    $7], [m4_default([$8], [missing="$missing $1,"])])])

dnl EARMAP_ADD_WORDS(VARIABLE, WORDS) appends the -I, -L and -l options that it lacks, and all others.
AC_DEFUN([EARMAP_ADD_WORDS], [
  for word in $2; do
    AS_CASE(["$word: $$1 "], [-[[ILl]]*" $word "*], [], [$1="$$1 $word"])
  done])

dnl EARMAP_RUN_PATHS records in the program where its libraries are, so that it runs with no module
dnl loaded and no environment active.
AC_DEFUN([EARMAP_RUN_PATHS], [
  run_paths=
  for folder in $(for word in $LDFLAGS $LIBRARIES_LIBS; do echo "$word"; done | sed -n 's/^-L//p') \
      $(echo "$LIBRARY_PATH:$LD_LIBRARY_PATH" | tr : ' '); do
    AS_CASE([$folder], [/lib* | /usr/lib* | */stubs], [], [/*], [
      AS_CASE(["$run_paths "], [*",$folder "*], [], [run_paths="$run_paths -Wl,-rpath,$folder"])])
  done
  AS_IF([test -n "$run_paths"], [
    dnl The older kind of record also serves the libraries that these libraries need.
    saved_ldflags=$LDFLAGS
    LDFLAGS="$LDFLAGS -Wl,--disable-new-dtags"
    AC_LINK_IFELSE([AC_LANG_PROGRAM], [run_paths="$run_paths -Wl,--disable-new-dtags"])
    LDFLAGS=$saved_ldflags
    LIBRARIES_LIBS="$LIBRARIES_LIBS$run_paths"])])
