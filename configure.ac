AC_PREREQ([2.69])
AC_INIT([heaptop], [0.2.0])
AC_CONFIG_SRCDIR([src/base/alloc.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is needed to generate configure])])
PKG_PROG_PKG_CONFIG

dnl HEAPTOP_TRY_FLAGS(VARIABLE, FLAGS): appends FLAGS if they compile and link without a warning.
AC_DEFUN([HEAPTOP_TRY_FLAGS], [
    AC_MSG_CHECKING([whether $CC accepts $2])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $2"
    AC_LINK_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
                   [accepted=yes; $1="$$1 $2"], [accepted=no])
    CFLAGS=$saved_CFLAGS
    AC_MSG_RESULT([$accepted])
])

dnl HEAPTOP_OPTIONAL(NAME, PREFIX, MODULES, PURPOSE): used if found; --with-NAME insists on it.
AC_DEFUN([HEAPTOP_OPTIONAL], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without $4])], [], [with_$1=auto])
    AS_IF([test "$with_$1" != no], [
        PKG_CHECK_MODULES([$2], [$3],
            [with_$1=yes
             AC_DEFINE([HAVE_$2], [1], [Define to build with $4.])],
            [AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 needs $3])])
             with_$1=no])
    ])
])

dnl ---- Libraries ----

AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([iconv_open], [iconv])
AC_SEARCH_LIBS([pthread_create], [pthread])
PKG_CHECK_MODULES([NCURSES], [ncursesw])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([YAJL], [yajl >= 2])
PKG_CHECK_MODULES([ZLIB], [zlib])
dnl xxHash is used inline, so there is nothing to link.
AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxhash.h is missing (Debian: libxxhash-dev)])])

HEAPTOP_OPTIONAL([lzma], [LZMA], [liblzma], [xz input])
HEAPTOP_OPTIONAL([zstd], [ZSTD], [libzstd], [zstd input])
HEAPTOP_OPTIONAL([lz4], [LZ4], [liblz4], [lz4 input])
HEAPTOP_OPTIONAL([cairo], [CAIRO], [cairo cairo-pdf cairo-png], [PNG and PDF output])
HEAPTOP_OPTIONAL([elfutils], [ELFUTILS], [libdw libelf], [names and source lines in a census])
AC_SUBST([with_elfutils])
dnl libiberty has no pkg-config file, and distributions differ in where its header is.
AC_ARG_WITH([libiberty], [AS_HELP_STRING([--without-libiberty], [build without demangled C++ names])],
    [], [with_libiberty=auto])
AS_IF([test "$with_libiberty" != no], [
    found=no
    AC_CHECK_HEADERS([libiberty/demangle.h demangle.h],
        [AC_SEARCH_LIBS([cplus_demangle_v3_callback], [iberty], [found=yes])
         break])
    AS_IF([test "$found" = yes],
        [AC_DEFINE([HAVE_LIBIBERTY], [1], [Define to build with demangled C++ names.])],
        [test "$with_libiberty" = yes], [AC_MSG_ERROR([--with-libiberty needs libiberty])])
    with_libiberty=$found
])
AC_SUBST([with_libiberty])
HEAPTOP_OPTIONAL([cmocka], [CMOCKA], [cmocka], [the unit tests])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$with_cmocka" = yes])

dnl ---- Compiler flags ----

HEAPTOP_TRY_FLAGS([BASE_CFLAGS], [-std=c11])
HEAPTOP_TRY_FLAGS([BASE_CFLAGS], [-Wall -Wextra])
dnl Tables leave out the trailing members that are zero, as C allows.
HEAPTOP_TRY_FLAGS([BASE_CFLAGS], [-Wno-missing-field-initializers])
for flag in -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
    -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings; do
    HEAPTOP_TRY_FLAGS([STRICT_CFLAGS], [$flag])
done

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings in src/ errors])])
AS_IF([test "$enable_werror" = yes], [STRICT_CFLAGS="$STRICT_CFLAGS -Werror"])

dnl The parsers' hot paths cross files. Fat objects work with any ar, and let each unit test
dnl link without optimising the whole library again.
AC_ARG_ENABLE([lto], [AS_HELP_STRING([--disable-lto], [do not optimise across files])])
AS_IF([test "$enable_lto" != no], [HEAPTOP_TRY_FLAGS([LTO_CFLAGS], [-flto=auto -ffat-lto-objects])])
AS_IF([test -n "$LTO_CFLAGS"], [enable_lto=yes NO_LTO_LDFLAGS=-fno-lto], [enable_lto=no])

AC_SUBST([BASE_CFLAGS])
AC_SUBST([STRICT_CFLAGS])
AC_SUBST([LTO_CFLAGS])
AC_SUBST([NO_LTO_LDFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([xz: $with_lzma, zstd: $with_zstd, lz4: $with_lz4, PNG and PDF: $with_cairo, dnl
names in a census: $with_elfutils, C++ names: $with_libiberty, dnl
unit tests: $with_cmocka, link-time optimisation: $enable_lto])
