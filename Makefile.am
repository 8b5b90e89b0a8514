# Every tracked file, or its folder, is named at the end or in a files.am. `./dev lint` checks that.

# The sources do not include config.h, so that none can forget it.
AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(NCURSES_CFLAGS) $(YAML_CFLAGS) $(YAJL_CFLAGS) \
	$(ZLIB_CFLAGS) $(LZMA_CFLAGS) $(ZSTD_CFLAGS) $(LZ4_CFLAGS) $(CAIRO_CFLAGS) $(ELFUTILS_CFLAGS) \
	$(CMOCKA_CFLAGS)
AM_CFLAGS = $(BASE_CFLAGS)
product_cflags = $(BASE_CFLAGS) $(STRICT_CFLAGS) $(LTO_CFLAGS)
product_libs = libheaptop.a $(NCURSES_LIBS) $(YAML_LIBS) $(YAJL_LIBS) $(ZLIB_LIBS) \
	$(LZMA_LIBS) $(ZSTD_LIBS) $(LZ4_LIBS) $(CAIRO_LIBS) $(ELFUTILS_LIBS)

# ---- The program ----

bin_PROGRAMS = heaptop
heaptop_SOURCES = src/app/main.c
heaptop_CFLAGS = $(product_cflags)
heaptop_LDADD = $(product_libs)

noinst_LIBRARIES = libheaptop.a
libheaptop_a_SOURCES = $(library_sources)
libheaptop_a_CFLAGS = $(product_cflags)
libheaptop_a_SHORTNAME = lib

# The style and the scripts of the HTML page are compiled in. A script uses those before it.
page_style = \
	src/export/html/page.css \
	src/export/html/chart.css \
	src/export/html/lists.css \
	src/export/html/flame.css \
	src/export/html/media.css
page_scripts = \
	src/export/html/dom.js \
	src/export/html/plot.js \
	src/export/html/chart.js \
	src/export/html/flame.js \
	src/export/html/page.js

nodist_libheaptop_a_SOURCES = page_assets.c preload_image.c
page_assets.c: $(page_style) $(page_scripts) scripts/embed.sh
	$(AM_V_GEN)(cd $(srcdir) && echo '#include "export/html/sections.h"' && \
	    scripts/embed.sh html_style $(page_style) && \
	    scripts/embed.sh html_script $(page_scripts)) >$@.new && mv $@.new $@

# The library for build tools is kept inside the program. It is loaded into other people's
# programs, so it gets none of the CFLAGS, which may have sanitizers.
preload_sources = $(srcdir)/preload/preload.c $(srcdir)/src/watch/build/programs.c

preload.so: $(preload_sources) $(srcdir)/src/watch/build/programs.h config.h
	$(AM_V_CCLD)$(CC) -include config.h -I$(srcdir)/src $(CPPFLAGS) $(BASE_CFLAGS) -O2 -s -fPIC \
	    -fvisibility=hidden -shared -Wl,-z,now -o $@ $(preload_sources) -ldl

preload_image.c: preload.so scripts/embed.sh
	$(AM_V_GEN)(echo '#include "watch/build/preload_image.h"' && \
	    $(srcdir)/scripts/embed.sh preload_image preload.so && \
	    echo 'const size_t preload_image_size = sizeof preload_image - 1;') >$@.new && mv $@.new $@

# ---- What is installed beside it ----

bashcompletiondir = $(datadir)/bash-completion/completions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
zshcompletiondir = $(datadir)/zsh/site-functions

dist_bashcompletion_DATA = completions/heaptop
dist_fishcompletion_DATA = completions/heaptop.fish
dist_zshcompletion_DATA = completions/_heaptop
dist_man_MANS = $(manuals)
nobase_dist_doc_DATA = $(documents)
nobase_dist_pkgdata_DATA = $(samples)

uninstall-hook:
	for dir in "$(DESTDIR)$(pkgdatadir)" "$(DESTDIR)$(docdir)"; do \
	    test ! -d "$$dir" || find "$$dir" -depth -type d -empty -exec rmdir {} \; ; \
	done

# ---- Tests ----

TESTS = $(system_tests)
AM_TESTS_ENVIRONMENT = \
	export HEAPTOP="$(abs_builddir)/heaptop$(EXEEXT)"; \
	export TAKE_CENSUS="$(abs_builddir)/tests/programs/take-census$(EXEEXT)"; \
	export HEAPTOP_FIXTURES="$${HEAPTOP_FIXTURES:-$(abs_builddir)/tests/fixtures}"; \
	export HAVE_ELFUTILS="$(with_elfutils)"; \
	export HAVE_LIBIBERTY="$(with_libiberty)"; \
	export HEAPTOP_SOURCE="$$(cd "$(srcdir)" && pwd)";

clean-local:
	rm -rf tests/fixtures

# A unit test is the .c file of its name, linked with LDADD.
LDADD = libsupport.a $(product_libs) $(CMOCKA_LIBS) $(NO_LTO_LDFLAGS)

# Programs that the tests in shell run.
test_drivers = tests/programs/take-census
check_PROGRAMS = $(test_drivers)
tests_programs_take_census_LDADD = $(product_libs) $(NO_LTO_LDFLAGS)

if HAVE_CMOCKA
TESTS += $(unit_tests)
check_PROGRAMS += $(unit_tests)
check_LIBRARIES = libsupport.a
libsupport_a_SOURCES = $(unit_support)
endif

# ---- Built on demand by ./dev ----

EXTRA_PROGRAMS = $(bench_programs) $(fuzz_targets)
CLEANFILES = $(EXTRA_PROGRAMS) compile_flags.txt page_assets.c preload.so preload_image.c

.PHONY: bench-programs fuzz-targets
bench-programs: $(bench_programs)
fuzz-targets: $(fuzz_targets)

# Read by clang-tidy and clangd.
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' -I. $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) >$@

EXTRA_DIST = $(system_tests) $(test_data) $(development_files) $(page_style) $(page_scripts) \
	preload/preload.c

# ---- The files ----

library_sources =
include src/base/files.am
include src/input/files.am
include src/target/files.am
include src/graph/files.am
include src/ghc/files.am
include src/format/files.am
include src/model/files.am
include src/leaks/files.am
include src/compare/files.am
include src/query/files.am
include src/present/files.am
include src/panes/files.am
include src/export/files.am
include src/ui/files.am
include src/watch/files.am
include src/app/files.am

manuals = \
	man/heaptop-formats.7 \
	man/heaptop.1 \
	man/heaptop.yaml.5

documents = \
	COPYING \
	NEWS \
	README \
	docs/architecture.md \
	docs/budgets.md \
	docs/census.md \
	docs/compilers.md \
	docs/contributing.md \
	docs/exported.png \
	docs/finding-a-leak.md \
	docs/leak-finder.md \
	docs/performance.md \
	docs/screen.png \
	docs/slow-builds.md \
	docs/snapshots.md \
	docs/unattended.md

samples = \
	samples/Demo.hs \
	samples/Hits.hs \
	samples/Leak.hs \
	samples/Life.hs \
	samples/README \
	samples/Tickets.hs \
	samples/Words.hs \
	samples/budget.yaml \
	samples/clang.json \
	samples/coq.json.gz \
	samples/coq.timing \
	samples/demo.hp \
	samples/heaptop.yaml \
	samples/heaptrack.folded \
	samples/hits-fixed.hp \
	samples/hits-leaky.hp \
	samples/hits.census \
	samples/leak-hi.eventlog.gz \
	samples/leak.eventlog \
	samples/leak.stat \
	samples/leaky.c \
	samples/leaky.heaptrack.gz \
	samples/lean-firefox.json \
	samples/lean.txt \
	samples/life.hp \
	samples/massif.out \
	samples/memory.log.gz \
	samples/ocaml.txt \
	samples/service.census.gz \
	samples/tickets.census.gz \
	samples/shop-traces/new/cart.json.gz \
	samples/shop-traces/new/log.json.gz \
	samples/shop-traces/new/main.json.gz \
	samples/shop-traces/new/pay.json.gz \
	samples/shop-traces/new/tax.json.gz \
	samples/shop-traces/old/cart.json.gz \
	samples/shop-traces/old/main.json.gz \
	samples/shop-traces/old/pay.json.gz \
	samples/shop-traces/old/tax.json.gz \
	samples/shop/Makefile \
	samples/shop/budget.yaml \
	samples/shop/cart.cpp \
	samples/shop/fix.patch \
	samples/shop/log.h \
	samples/shop/main.cpp \
	samples/shop/pay.cpp \
	samples/shop/shop.h \
	samples/shop/tax.cpp \
	samples/vmstat.txt \
	samples/words-exact.prof \
	samples/words-json.prof \
	samples/words.eventlog.gz \
	samples/words.hp \
	samples/words.prof

# The longest comes first, so that it is not left to run alone at the end.
unit_tests = \
	tests/unit/test_large \
	tests/unit/test_bands \
	tests/unit/test_base \
	tests/unit/test_calls \
	tests/unit/test_census \
	tests/unit/test_charts \
	tests/unit/test_containers \
	tests/unit/test_core \
	tests/unit/test_corpus \
	tests/unit/test_cuts \
	tests/unit/test_damage \
	tests/unit/test_dashboard \
	tests/unit/test_declarations \
	tests/unit/test_layers \
	tests/unit/test_findings \
	tests/unit/test_formats \
	tests/unit/test_gauge \
	tests/unit/test_graph \
	tests/unit/test_kernels \
	tests/unit/test_leak \
	tests/unit/test_leak_benchmark \
	tests/unit/test_owners \
	tests/unit/test_panes \
	tests/unit/test_pause \
	tests/unit/test_process \
	tests/unit/test_recordings \
	tests/unit/test_provenance \
	tests/unit/test_room \
	tests/unit/test_scan \
	tests/unit/test_segments \
	tests/unit/test_snapshot \
	tests/unit/test_snapshot_views \
	tests/unit/test_splits \
	tests/unit/test_thinning \
	tests/unit/test_timeline \
	tests/unit/test_watcher

unit_support = \
	tests/unit/heap_image.c tests/unit/heap_image.h \
	tests/unit/heap_roots.c tests/unit/heap_roots.h \
	tests/unit/random.c tests/unit/random.h \
	tests/unit/screen.c tests/unit/screen.h \
	tests/unit/shapes.c tests/unit/shapes.h \
	tests/unit/support.c tests/unit/support.h

# For what takes snapshots of damaged heaps. tests/unit/stand_ins.h says why the linker is involved.
damage_support = \
	tests/unit/heap_damage.c tests/unit/heap_damage.h \
	tests/unit/stand_ins.c tests/unit/stand_ins.h
stand_in_flags = -Wl,--wrap=clock_now,--wrap=sleep_seconds,--wrap=pages_grow,--wrap=pages_free

tests_unit_test_kernels_LDFLAGS = -Wl,--wrap=access,--wrap=read_file,--wrap=process_vm_readv
tests_unit_test_snapshot_SOURCES = tests/unit/test_snapshot.c $(damage_support)
tests_unit_test_snapshot_LDFLAGS = $(stand_in_flags)

# The longest come first, so that none is left to run alone at the end.
system_tests = \
	tests/ghc.test \
	tests/census.test \
	tests/snapshot.test \
	tests/toolchains.test \
	tests/verdicts.test \
	tests/endings.test \
	tests/unattended.test \
	tests/slow-builds.test \
	tests/any-key.test \
	tests/attach.test \
	tests/budgets.test \
	tests/builds.test \
	tests/cases.test \
	tests/compilers.test \
	tests/config.test \
	tests/consumers.test \
	tests/core.test \
	tests/corpus.test \
	tests/detail.test \
	tests/findings.test \
	tests/formats.test \
	tests/harm.test \
	tests/keys.test \
	tests/heaptrack.test \
	tests/html.test \
	tests/launch.test \
	tests/layout.test \
	tests/malloc.test \
	tests/limits.test \
	tests/other-users.test \
	tests/partial.test \
	tests/live.test \
	tests/manual.test \
	tests/merge.test \
	tests/metrics.test \
	tests/options.test \
	tests/outputs.test \
	tests/prof.test \
	tests/promises.test \
	tests/reported.test \
	tests/saved-files.test \
	tests/tables.test \
	tests/traces.test \
	tests/writer.test

fuzz_targets = \
	tests/fuzz/fuzz_heap \
	tests/fuzz/fuzz_profile \
	tests/fuzz/fuzz_settings

fuzz_support = \
	tests/fuzz/exercise.h

tests_fuzz_fuzz_heap_SOURCES = tests/fuzz/fuzz_heap.c tests/unit/heap_image.c \
	tests/unit/heap_roots.c $(damage_support)
tests_fuzz_fuzz_heap_LDADD = $(product_libs)
tests_fuzz_fuzz_heap_LDFLAGS = -fsanitize=fuzzer $(stand_in_flags)

tests_fuzz_fuzz_profile_SOURCES = tests/fuzz/fuzz_profile.c $(fuzz_support)
tests_fuzz_fuzz_profile_LDADD = $(product_libs)
tests_fuzz_fuzz_profile_LDFLAGS = -fsanitize=fuzzer

tests_fuzz_fuzz_settings_SOURCES = tests/fuzz/fuzz_settings.c $(fuzz_support)
tests_fuzz_fuzz_settings_LDADD = $(product_libs)
tests_fuzz_fuzz_settings_LDFLAGS = -fsanitize=fuzzer

bench_programs = \
	bench/attach \
	bench/census \
	bench/compare \
	bench/frames \
	bench/generate \
	bench/screen \
	bench/snapshot

bench_support = \
	bench/measure.h \
	bench/pty.h

bench_attach_SOURCES = bench/attach.c $(bench_support)
bench_attach_LDADD = $(product_libs)
bench_census_SOURCES = bench/census.c $(bench_support)
bench_census_LDADD = $(product_libs)
bench_compare_SOURCES = bench/compare.c $(bench_support)
bench_compare_LDADD = $(product_libs)
bench_frames_SOURCES = bench/frames.c $(bench_support)
bench_frames_LDADD = $(product_libs)
bench_generate_SOURCES = bench/generate.c $(bench_support)
bench_generate_LDADD = $(product_libs)
bench_screen_SOURCES = bench/screen.c $(bench_support)
bench_screen_LDADD = $(product_libs)
bench_snapshot_SOURCES = bench/snapshot.c $(bench_support)
bench_snapshot_LDADD = $(product_libs)

test_data = \
	tests/browser.test \
	tests/arm.test \
	tests/cases \
	tests/cores \
	tests/expected-skips \
	tests/faults \
	tests/fuzz/findings \
	tests/fuzz/run \
	tests/fuzz/words.dict \
	tests/heaps.sh \
	tests/inputs.sh \
	tests/leaks \
	tests/lib.sh \
	tests/pages.sh \
	tests/programs \
	tests/recordings \
	tests/released \
	tests/scale.test \
	tests/terminal.sh

development_files = \
	.ci/run \
	.clang-format \
	.clang-tidy \
	.gitignore \
	.shellcheckrc \
	bench/Busy.hs \
	bench/Churn.hs \
	bench/Fill.hs \
	bench/Hold.hs \
	bench/Measure.hs \
	bench/Shapes.hs \
	bench/open.js \
	bench/run \
	biome.jsonc \
	debian/changelog \
	debian/control \
	debian/copyright \
	debian/rules \
	debian/source/format \
	dev \
	docs/make-pictures \
	scripts/arm.sh \
	scripts/bench.sh \
	scripts/build.sh \
	scripts/check.sh \
	scripts/circles.awk \
	scripts/common.sh \
	scripts/conda.sh \
	scripts/deb.sh \
	scripts/demo.sh \
	scripts/embed.sh \
	scripts/fuzz.sh \
	scripts/layers.awk \
	scripts/lint.sh \
	scripts/packages.sh \
	scripts/test.sh \
	scripts/thorough.sh \
	src/export/html/tsconfig.json
