AC_INIT([ibtop], [1.0.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([CORE], [ncursesw libibumad libibmad libibverbs], [],
  [AC_MSG_ERROR([$CORE_PKG_ERRORS
Install the development packages of ncurses and rdma-core, or run contrib/quickstart.])])
AC_SEARCH_LIBS([dlopen], [dl])

AC_ARG_WITH([optional],
  [AS_HELP_STRING([--with-optional=yes|no|check], [the default for each library below (check)])],
  [], [with_optional=check])
IBTOP_OPTIONAL([jansson], [JANSSON], [jansson], [JSON, --hosts])
IBTOP_OPTIONAL([sqlite], [SQLITE], [sqlite3 >= 3.25], [recordings])
IBTOP_OPTIONAL([microhttpd], [MICROHTTPD], [libmicrohttpd], [--listen])
IBTOP_OPTIONAL([inih], [INIH], [inih], [the configuration file])
IBTOP_OPTIONAL([mnl], [MNL], [libmnl], [processes, PFC, neighbour table])
IBTOP_OPTIONAL([pci], [PCI], [libpci], [PCI configuration space checks])
IBTOP_OPTIONAL([ibnetdisc], [IBNETDISC], [libibnetdisc], [--fabric])
AC_SUBST([OPTIONAL_CFLAGS])
AC_SUBST([OPTIONAL_LIBS])
IBTOP_OPTIONAL_TESTS=yes
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [IBTOP_OPTIONAL_TESTS=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$IBTOP_OPTIONAL_TESTS" = yes])

AC_ARG_WITH([systemdunitdir], [AS_HELP_STRING([--with-systemdunitdir=DIR], [for the units])],
  [], [with_systemdunitdir='${prefix}/lib/systemd/system'])
AC_SUBST([systemdunitdir], [$with_systemdunitdir])
AC_ARG_WITH([zshcompletiondir], [AS_HELP_STRING([--with-zshcompletiondir=DIR], [for _ibtop])],
  [], [with_zshcompletiondir='${datadir}/zsh/site-functions'])
AC_SUBST([zshcompletiondir], [$with_zshcompletiondir])

WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes"
WARNING_CFLAGS="$WARNING_CFLAGS -Wwrite-strings -Wformat=2 -Wno-format-nonliteral -Wundef -Wvla"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([optional libraries:$ibtop_summary])
