# Each file in mk/ adds one feature's sources, tests and documents to the lists begun here.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -DSYSCONFDIR='"$(sysconfdir)"' -I$(srcdir)/src -I$(srcdir)/tests \
	$(filter-out -D_XOPEN_SOURCE% -D_DEFAULT_SOURCE,$(CORE_CFLAGS)) $(OPTIONAL_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNING_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
AM_DEFAULT_SOURCE_EXT = .c

noinst_LIBRARIES = libibtop.a
libibtop_a_SOURCES =
LDADD = libibtop.a $(CORE_LIBS) $(OPTIONAL_LIBS) $(CMOCKA_LIBS) -lm

bin_PROGRAMS = ibtop
ibtop_SOURCES = src/main.c

dist_man_MANS =
dist_doc_DATA = README.md ChangeLog
EXTRA_DIST = .clang-format .clang-tidy .shellcheckrc
CLEANFILES =

# unit_tests are cmocka programs, script_tests are bats files, bed_tests are bats files that need a
# test bed or servers, test_tools are programs that tests and benchmarks call.
unit_tests =
script_tests =
bed_tests =
test_tools =
benchmarks =

include mk/core.am
include mk/health.am
include mk/tui.am
include mk/record.am
include mk/export.am
include mk/fabric.am
include mk/cluster.am
include mk/check.am
include mk/ping.am
include mk/bench.am
include mk/packaging.am
include mk/fuzz.am

check_PROGRAMS = $(test_tools)
quick_tests = $(script_tests)
if HAVE_CMOCKA
check_PROGRAMS += $(unit_tests)
quick_tests += $(unit_tests)
endif
# BEDS= leaves the beds out, of distcheck too.
BEDS = $(bed_tests)
TESTS = $(quick_tests) $(BEDS)
EXTRA_DIST += $(script_tests) $(bed_tests) $(benchmarks)

TEST_EXTENSIONS = .bats
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_DRIVER = $(LOG_DRIVER)
BATS_LOG_COMPILER = $(top_srcdir)/tests/run-bats
AM_TESTS_ENVIRONMENT = export IBTOP_BUILD='$(abs_builddir)' CMOCKA_MESSAGE_OUTPUT=TAP;

.PHONY: check-quick check-beds check-threads bench tidy-flags
check-quick:
	$(MAKE) check TESTS='$(quick_tests)'
check-beds:
	$(MAKE) check TESTS='$(bed_tests)'

# What ThreadSanitizer runs.
thread_tests = tests/unit/sampler tests/cli/stream.bats tests/cli/adapters.bats
check-threads:
	$(MAKE) check TESTS='$(thread_tests)' check_PROGRAMS='$(filter-out %.bats,$(thread_tests))'

# BENCH='monitor fabric' runs only those.
BENCH = $(notdir $(benchmarks))
bench: ibtop $(test_tools)
	@status=0; for name in $(BENCH); do \
		IBTOP_BUILD='$(abs_builddir)' $(srcdir)/bench/$$name || status=1; \
	done; exit $$status

tidy-flags:
	@printf '%s\n' $(DEFS) -I$(abs_builddir) $(subst -I$(srcdir),-I$(abs_srcdir),$(AM_CPPFLAGS)) -std=c11
