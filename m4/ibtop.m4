# IBTOP_OPTIONAL(NAME, VARIABLE, PKG-CONFIG MODULE, WHAT IT BRINGS)
# Adds --with-NAME=yes|no|check and the automake conditional HAVE_VARIABLE.
AC_DEFUN([IBTOP_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=yes|no|check], [$4])], [], [with_$1=$with_optional])
  AS_CASE([$with_$1],
    [no], [],
    [yes], [PKG_CHECK_MODULES([$2], [$3])],
    [PKG_CHECK_MODULES([$2], [$3], [with_$1=yes], [with_$1=no])])
  AM_CONDITIONAL([HAVE_$2], [test "$with_$1" = yes])
  AS_IF([test "$with_$1" = yes], [
    OPTIONAL_CFLAGS="$OPTIONAL_CFLAGS $$2_CFLAGS"
    OPTIONAL_LIBS="$OPTIONAL_LIBS $$2_LIBS"])
  ibtop_summary="$ibtop_summary
$(printf '  %-4s %-16s %s' "$with_$1" "$3" "$4")"
])
