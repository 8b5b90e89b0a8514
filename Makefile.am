# Every tracked file is named in one of the lists at the end; `./dev lint` checks that.

# The sources do not include config.h, so that none can forget it.
AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(NCURSES_CFLAGS) $(YAML_CFLAGS) $(YAJL_CFLAGS) \
	$(ZLIB_CFLAGS) $(LZMA_CFLAGS) $(ZSTD_CFLAGS) $(CAIRO_CFLAGS) $(ELFUTILS_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = $(BASE_CFLAGS)
product_cflags = $(BASE_CFLAGS) $(STRICT_CFLAGS) $(LTO_CFLAGS)
product_libs = libheaptop.a $(NCURSES_LIBS) $(YAML_LIBS) $(YAJL_LIBS) $(ZLIB_LIBS) \
	$(LZMA_LIBS) $(ZSTD_LIBS) $(CAIRO_LIBS) $(ELFUTILS_LIBS)

# ---- The program ----

bin_PROGRAMS = heaptop
heaptop_SOURCES = src/app/main.c
heaptop_CFLAGS = $(product_cflags)
heaptop_LDADD = $(product_libs)

noinst_LIBRARIES = libheaptop.a
libheaptop_a_SOURCES = $(library_sources)
libheaptop_a_CFLAGS = $(product_cflags)
libheaptop_a_SHORTNAME = lib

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
	export HAVE_ELFUTILS="$(with_elfutils)"; \
	export HAVE_LIBIBERTY="$(with_libiberty)"; \
	export HEAPTOP_SOURCE="$$(cd "$(srcdir)" && pwd)";

# A unit test is the .c file of its name, linked with LDADD.
LDADD = libsupport.a $(product_libs) $(CMOCKA_LIBS) $(NO_LTO_LDFLAGS)

check_PROGRAMS = tests/programs/take-census
tests_programs_take_census_LDADD = $(product_libs) $(NO_LTO_LDFLAGS)

if HAVE_CMOCKA
TESTS += $(unit_tests)
check_PROGRAMS += $(unit_tests)
check_LIBRARIES = libsupport.a
libsupport_a_SOURCES = $(unit_support)
endif

# ---- Built on demand by ./dev ----

EXTRA_PROGRAMS = $(bench_programs) $(fuzz_targets)
CLEANFILES = $(EXTRA_PROGRAMS) compile_flags.txt

.PHONY: bench-programs fuzz-targets
bench-programs: $(bench_programs)
fuzz-targets: $(fuzz_targets)

# Read by clang-tidy and clangd.
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' -I. $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) >$@

EXTRA_DIST = $(system_tests) $(test_data) $(development_files)

# ---- The files ----

library_sources = \
	src/analysis/aliases.c src/analysis/aliases.h \
	src/analysis/align.c src/analysis/align.h \
	src/analysis/baseline.c src/analysis/baseline.h \
	src/analysis/budget.c src/analysis/budget.h \
	src/analysis/budget_each.c src/analysis/budget_each.h \
	src/analysis/causes.c src/analysis/causes.h \
	src/analysis/climb.c src/analysis/climb.h \
	src/analysis/compare.c src/analysis/compare.h \
	src/analysis/evidence.c src/analysis/evidence.h \
	src/analysis/explain.c src/analysis/explain.h \
	src/analysis/finding.h \
	src/analysis/findings.c src/analysis/findings.h \
	src/analysis/fit.c src/analysis/fit.h \
	src/analysis/floor.c src/analysis/floor.h \
	src/analysis/frames.c src/analysis/frames.h \
	src/analysis/glossary.c src/analysis/glossary.h \
	src/analysis/growth.c src/analysis/growth.h \
	src/analysis/holders.c src/analysis/holders.h \
	src/analysis/leak.c src/analysis/leak.h \
	src/analysis/leak_count.c src/analysis/leak_count.h \
	src/analysis/limit.c src/analysis/limit.h \
	src/analysis/match.c src/analysis/match.h \
	src/analysis/noise.c src/analysis/noise.h \
	src/analysis/off_heap.c src/analysis/off_heap.h \
	src/analysis/place.c src/analysis/place.h \
	src/analysis/rank.c src/analysis/rank.h \
	src/analysis/rise.c src/analysis/rise.h \
	src/analysis/source_file.c src/analysis/source_file.h \
	src/analysis/steady.c src/analysis/steady.h \
	src/analysis/subjects.c src/analysis/subjects.h \
	src/app/baseline_file.c src/app/baseline_file.h \
	src/app/batch.c src/app/batch.h \
	src/app/check.c src/app/check.h \
	src/app/command_line.c src/app/command_line.h \
	src/app/config.c src/app/config.h \
	src/app/feed.c src/app/feed.h \
	src/app/load.c src/app/load.h \
	src/app/merge_part.c src/app/merge_part.h \
	src/app/merger.c src/app/merger.h \
	src/app/monitor/monitor.c src/app/monitor/monitor.h \
	src/app/monitor/recorder.c src/app/monitor/recorder.h \
	src/app/monitor/subject.c src/app/monitor/subject.h \
	src/app/options.c src/app/options.h \
	src/app/output_feed.c src/app/output_feed.h \
	src/app/producer.c src/app/producer.h \
	src/app/producers/build.c \
	src/app/producers/compilation.c src/app/producers/compilation.h \
	src/app/producers/launch.c \
	src/app/producers/malloc_heap.c src/app/producers/malloc_heap.h \
	src/app/producers/pid.c \
	src/app/producers/profile_files.c src/app/producers/profile_files.h \
	src/app/producers/stream.c \
	src/app/producers/streams.c src/app/producers/streams.h \
	src/app/prof_beside.c src/app/prof_beside.h \
	src/app/report.c src/app/report.h \
	src/app/session.c src/app/session.h \
	src/app/settings.c src/app/settings.h \
	src/app/signals.c src/app/signals.h \
	src/app/waits.h \
	src/app/watch.c src/app/watch.h \
	src/app/writing.c src/app/writing.h \
	src/app/yaml_file.c src/app/yaml_file.h \
	src/base/alloc.c src/base/alloc.h \
	src/base/bounds.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/calendar.c src/base/calendar.h \
	src/base/job.c src/base/job.h \
	src/base/merge_sort.c src/base/merge_sort.h \
	src/base/names.c src/base/names.h \
	src/base/number.c src/base/number.h \
	src/base/paths.c src/base/paths.h \
	src/base/pattern.c src/base/pattern.h \
	src/base/progress.c src/base/progress.h \
	src/base/quickselect.c src/base/quickselect.h \
	src/base/scan.h \
	src/base/sorter.c src/base/sorter.h \
	src/base/spill.c src/base/spill.h \
	src/base/str.c src/base/str.h \
	src/base/system.c src/base/system.h \
	src/base/units.c src/base/units.h \
	src/base/utf8.c src/base/utf8.h \
	src/cells/areas.c src/cells/areas.h \
	src/cells/axes.c src/cells/axes.h \
	src/cells/costliest.c src/cells/costliest.h \
	src/cells/dashboard.c src/cells/dashboard.h \
	src/cells/detail.c src/cells/detail.h \
	src/cells/flame.c src/cells/flame.h \
	src/cells/graph.c src/cells/graph.h \
	src/cells/grid.c src/cells/grid.h \
	src/cells/legend.c src/cells/legend.h \
	src/cells/lines.c src/cells/lines.h \
	src/cells/list.c src/cells/list.h \
	src/cells/spark.c src/cells/spark.h \
	src/cells/strata.c src/cells/strata.h \
	src/cells/style.c src/cells/style.h \
	src/cells/targets.h \
	src/cells/title.c src/cells/title.h \
	src/export/cairo.c \
	src/export/csv.c \
	src/export/export.c src/export/export.h \
	src/export/folded.c \
	src/export/hp.c \
	src/export/json.c \
	src/export/json_writer.c src/export/json_writer.h \
	src/export/markdown.c \
	src/export/memplot.c \
	src/export/outfile.c src/export/outfile.h \
	src/export/passes.c \
	src/export/path_walk.c src/export/path_walk.h \
	src/export/report.c \
	src/export/report_writer.c src/export/report_writer.h \
	src/export/svg.c \
	src/export/text.c \
	src/export/trace.c \
	src/format/band_facts.h \
	src/format/band_name.c src/format/band_name.h \
	src/format/compilers/coq_time.c \
	src/format/compilers/firefox.c \
	src/format/compilers/lean.c \
	src/format/compilers/lean_line.c src/format/compilers/lean_line.h \
	src/format/compilers/lean_owner.c src/format/compilers/lean_owner.h \
	src/format/compilers/passes.c \
	src/format/decode.c src/format/decode.h \
	src/format/demangle.c src/format/demangle.h \
	src/format/foreign.c src/format/foreign.h \
	src/format/format.c src/format/format.h \
	src/format/frame_kind.c src/format/frame_kind.h \
	src/format/ghc/cost_centre.c src/format/ghc/cost_centre.h \
	src/format/ghc/eventlog.c src/format/ghc/eventlog.h \
	src/format/ghc/eventlog_census.c \
	src/format/ghc/eventlog_gc.c \
	src/format/ghc/eventlog_ticks.c \
	src/format/ghc/hp.c \
	src/format/ghc/prof.c \
	src/format/ghc/prof_json.c \
	src/format/ghc/prof_line.c src/format/ghc/prof_line.h \
	src/format/ghc/prof_run.c src/format/ghc/prof_run.h \
	src/format/ghc/rate.h \
	src/format/ghc/stats.c \
	src/format/ghc/stats_row.c src/format/ghc/stats_row.h \
	src/format/json_stream.c src/format/json_stream.h \
	src/format/lines.c src/format/lines.h \
	src/format/memory/allocators.c src/format/memory/allocators.h \
	src/format/memory/heaptrack.c \
	src/format/memory/heaptrack_stacks.c src/format/memory/heaptrack_stacks.h \
	src/format/memory/ledger.c src/format/memory/ledger.h \
	src/format/memory/massif.c \
	src/format/memory/memlog.c \
	src/format/memory/process.c src/format/memory/process.h \
	src/format/parser.c src/format/parser.h \
	src/format/place_text.c src/format/place_text.h \
	src/format/placed_name.c src/format/placed_name.h \
	src/format/reader.c src/format/reader.h \
	src/format/resend.h \
	src/format/sample.c src/format/sample.h \
	src/format/sink.h \
	src/format/stacks.c src/format/stacks.h \
	src/format/table/axis.c src/format/table/axis.h \
	src/format/table/cell.c src/format/table/cell.h \
	src/format/table/columns.c \
	src/format/table/custom.c \
	src/format/table/exported.c \
	src/format/table/fields.c src/format/table/fields.h \
	src/format/table/header.c src/format/table/header.h \
	src/format/table/instant.c src/format/table/instant.h \
	src/format/table/layout.c src/format/table/layout.h \
	src/format/table/pivot.c src/format/table/pivot.h \
	src/format/table/records.c src/format/table/records.h \
	src/format/table/schema.c src/format/table/schema.h \
	src/format/table/sources.c src/format/table/sources.h \
	src/format/trace/clang.c src/format/trace/clang.h \
	src/format/trace/coq.c src/format/trace/coq.h \
	src/format/trace/folded.c \
	src/format/trace/subtimes.c src/format/trace/subtimes.h \
	src/format/trace/trace.c \
	src/format/trace/trace_counters.c src/format/trace/trace_counters.h \
	src/format/trace/trace_fields.c src/format/trace/trace_fields.h \
	src/format/trace/trace_nesting.c src/format/trace/trace_nesting.h \
	src/format/trace/trace_scan.c src/format/trace/trace_scan.h \
	src/ghcheap/applied.c src/ghcheap/applied.h \
	src/ghcheap/bands.c src/ghcheap/bands.h \
	src/ghcheap/blocks.c src/ghcheap/blocks.h \
	src/ghcheap/census.c src/ghcheap/census.h \
	src/ghcheap/closure.c src/ghcheap/closure.h \
	src/ghcheap/count.c src/ghcheap/count.h \
	src/ghcheap/haskell_name.c src/ghcheap/haskell_name.h \
	src/ghcheap/holders.c src/ghcheap/holders.h \
	src/ghcheap/kinds.c src/ghcheap/kinds.h \
	src/ghcheap/maps.c src/ghcheap/maps.h \
	src/ghcheap/object_file.c src/ghcheap/object_file.h \
	src/ghcheap/pace.c src/ghcheap/pace.h \
	src/ghcheap/probe.c src/ghcheap/probe.h \
	src/ghcheap/process.c src/ghcheap/process.h \
	src/ghcheap/runtime.c src/ghcheap/runtime.h \
	src/ghcheap/status.c src/ghcheap/status.h \
	src/ghcheap/survey.c src/ghcheap/survey.h \
	src/ghcheap/symbols.c src/ghcheap/symbols.h \
	src/ghcheap/target.h \
	src/ghcheap/walker.c src/ghcheap/walker.h \
	src/ghcheap/watcher.c src/ghcheap/watcher.h \
	src/ghcheap/window.c src/ghcheap/window.h \
	src/input/fifo_lock.c src/input/fifo_lock.h \
	src/input/relay.c src/input/relay.h \
	src/input/search.c src/input/search.h \
	src/input/source.c src/input/source.h \
	src/input/spool.c src/input/spool.h \
	src/input/tail.c src/input/tail.h \
	src/input/unpack.c src/input/unpack.h \
	src/model/activity.c src/model/activity.h \
	src/model/annex.c src/model/annex.h \
	src/model/call_log.c src/model/call_log.h \
	src/model/calls.c src/model/calls.h \
	src/model/calls_merge.c src/model/calls_merge.h \
	src/model/calls_sum.c \
	src/model/carry.c src/model/carry.h \
	src/model/grouping.c src/model/grouping.h \
	src/model/history.c src/model/history.h \
	src/model/journal.c src/model/journal.h \
	src/model/measurements.c src/model/measurements.h \
	src/model/merge.c src/model/merge.h \
	src/model/profile.c src/model/profile.h \
	src/model/range_calls.c \
	src/model/range_query.c src/model/range_query.h \
	src/model/range_series.c \
	src/model/run.c src/model/run.h \
	src/model/sample_walk.c src/model/sample_walk.h \
	src/model/scope.h \
	src/model/series.c src/model/series.h \
	src/model/sketch.c src/model/sketch.h \
	src/model/small_frames.c src/model/small_frames.h \
	src/model/template_sets.c src/model/template_sets.h \
	src/model/threads.c src/model/threads.h \
	src/model/tree.c src/model/tree.h \
	src/model/tree_arrange.c src/model/tree_arrange.h \
	src/model/tree_source.c src/model/tree_source.h \
	src/model/wall_clock.c src/model/wall_clock.h \
	src/model/whole_stacks.c src/model/whole_stacks.h \
	src/panes/action_id.h \
	src/panes/band_table.c \
	src/panes/bands.c src/panes/bands.h \
	src/panes/changes.c \
	src/panes/findings.c src/panes/findings.h \
	src/panes/flame.c \
	src/panes/frame_table.c \
	src/panes/graph.c \
	src/panes/output.c \
	src/panes/pane.c src/panes/pane.h \
	src/panes/panes.c src/panes/panes.h \
	src/picture/canvas.h \
	src/picture/changes.c \
	src/picture/flame.c \
	src/picture/graph.c \
	src/picture/page.c src/picture/page.h \
	src/picture/picture.c src/picture/picture.h \
	src/process/child.c src/process/child.h \
	src/process/compiler.c src/process/compiler.h \
	src/process/compiler_call.c src/process/compiler_call.h \
	src/process/compiler_clang.c \
	src/process/heaptrack.c src/process/heaptrack.h \
	src/process/output_filter.c src/process/output_filter.h \
	src/process/pty.c src/process/pty.h \
	src/process/role.c src/process/role.h \
	src/process/rts_plan.c src/process/rts_plan.h \
	src/process/rts_probe.c src/process/rts_probe.h \
	src/process/sandbox.c src/process/sandbox.h \
	src/process/stats_filter.c src/process/stats_filter.h \
	src/process/sweeper.c src/process/sweeper.h \
	src/process/tree.c src/process/tree.h \
	src/query/axis.c src/query/axis.h \
	src/query/band_label.c src/query/band_label.h \
	src/query/band_notes.c src/query/band_notes.h \
	src/query/cache.c src/query/cache.h \
	src/query/caption.c src/query/caption.h \
	src/query/caption_shorten.c \
	src/query/change_list.c src/query/change_list.h \
	src/query/colours.c src/query/colours.h \
	src/query/costliest.c src/query/costliest.h \
	src/query/curve.c src/query/curve.h \
	src/query/finding_text.c src/query/finding_text.h \
	src/query/flame.c src/query/flame.h \
	src/query/flame_key.c src/query/flame_key.h \
	src/query/meters.c src/query/meters.h \
	src/query/plot.h \
	src/query/plot_bands.c src/query/plot_bands.h \
	src/query/plot_choose.c \
	src/query/plot_sample.c \
	src/query/plot_scale.c \
	src/query/query.c src/query/query.h \
	src/query/query_bands.c \
	src/query/query_baseline.c \
	src/query/query_findings.c \
	src/query/query_search.c \
	src/query/query_trees.c \
	src/query/remarks.c src/query/remarks.h \
	src/query/rgb.c src/query/rgb.h \
	src/query/theme.c src/query/theme.h \
	src/query/view.c src/query/view.h \
	src/query/zoom.c src/query/zoom.h \
	src/ui/actions.c src/ui/actions.h \
	src/ui/commands.c src/ui/commands.h \
	src/ui/commands_dialog.c \
	src/ui/commands_leak.c \
	src/ui/dialog.c src/ui/dialog.h \
	src/ui/editor.c src/ui/editor.h \
	src/ui/guard.c src/ui/guard.h \
	src/ui/help.c src/ui/help.h \
	src/ui/hints.c src/ui/hints.h \
	src/ui/input.c src/ui/input.h \
	src/ui/key_map.c src/ui/key_map.h \
	src/ui/keys.c src/ui/keys.h \
	src/ui/overlays.c src/ui/overlays.h \
	src/ui/screen.c src/ui/screen.h \
	src/ui/tabs.c src/ui/tabs.h \
	src/ui/terminal.c src/ui/terminal.h \
	src/ui/viewer.c src/ui/viewer.h \
	src/ui/waiting.c src/ui/waiting.h

manuals = \
	man/heaptop-formats.7 \
	man/heaptop.1 \
	man/heaptop.yaml.5

documents = \
	COPYING \
	README \
	docs/architecture.md \
	docs/census.md \
	docs/contributing.md \
	docs/exported.png \
	docs/finding-a-leak.md \
	docs/leak-finder.md \
	docs/performance.md \
	docs/screen.png \
	docs/slow-builds.md

samples = \
	samples/Demo.hs \
	samples/Hits.hs \
	samples/Leak.hs \
	samples/Life.hs \
	samples/README \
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

unit_tests = \
	tests/unit/test_bands \
	tests/unit/test_base \
	tests/unit/test_calls \
	tests/unit/test_census \
	tests/unit/test_charts \
	tests/unit/test_containers \
	tests/unit/test_corpus \
	tests/unit/test_damage \
	tests/unit/test_dashboard \
	tests/unit/test_layers \
	tests/unit/test_findings \
	tests/unit/test_formats \
	tests/unit/test_large \
	tests/unit/test_leak \
	tests/unit/test_leak_benchmark \
	tests/unit/test_panes \
	tests/unit/test_process \
	tests/unit/test_scan \
	tests/unit/test_splits \
	tests/unit/test_timeline \
	tests/unit/test_watcher

unit_support = \
	tests/unit/heap_image.c tests/unit/heap_image.h \
	tests/unit/random.c tests/unit/random.h \
	tests/unit/screen.c tests/unit/screen.h \
	tests/unit/shapes.c tests/unit/shapes.h \
	tests/unit/support.c tests/unit/support.h

system_tests = \
	tests/any-key.test \
	tests/attach.test \
	tests/budgets.test \
	tests/cases.test \
	tests/census.test \
	tests/compilers.test \
	tests/compilers.test \
	tests/config.test \
	tests/consumers.test \
	tests/corpus.test \
	tests/detail.test \
	tests/findings.test \
	tests/formats.test \
	tests/ghc.test \
	tests/keys.test \
	tests/heaptrack.test \
	tests/launch.test \
	tests/malloc.test \
	tests/limits.test \
	tests/other-users.test \
	tests/partial.test \
	tests/live.test \
	tests/manual.test \
	tests/merge.test \
	tests/options.test \
	tests/outputs.test \
	tests/prof.test \
	tests/promises.test \
	tests/saved-files.test \
	tests/slow-builds.test \
	tests/tables.test \
	tests/traces.test \
	tests/writer.test

fuzz_targets = \
	tests/fuzz/fuzz_heap \
	tests/fuzz/fuzz_profile \
	tests/fuzz/fuzz_settings

fuzz_support = \
	tests/fuzz/exercise.h

tests_fuzz_fuzz_heap_SOURCES = tests/fuzz/fuzz_heap.c tests/unit/heap_image.c
tests_fuzz_fuzz_heap_LDADD = $(product_libs)
tests_fuzz_fuzz_heap_LDFLAGS = -fsanitize=fuzzer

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
	bench/screen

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

test_data = \
	tests/cases/after.hp \
	tests/cases/bad-bytes.hp \
	tests/cases/before.hp \
	tests/cases/corrupt.eventlog \
	tests/cases/cut-mid-number.hp \
	tests/cases/cut.eventlog \
	tests/cases/decimal-comma.hp \
	tests/cases/end-marker-sample.hp \
	tests/cases/gc-sawtooth.stat \
	tests/cases/job-quotes-newline.hp \
	tests/cases/long-names.hp \
	tests/cases/no-data.hp \
	tests/cases/numeric-names.hp \
	tests/cases/out-of-order.eventlog \
	tests/cases/rank-swap.hp \
	tests/cases/restart.hp \
	tests/cases/small-leak.hp \
	tests/cases/small.heaptrack \
	tests/cases/still-open.json \
	tests/cases/unsorted.json \
	tests/faults/other/gcc12-ftime-report.txt \
	tests/faults/other/idle-gap.log \
	tests/faults/other/lfs-pointer.eventlog \
	tests/faults/other/long31.hp.zst \
	tests/faults/other/ltac-profile.txt \
	tests/faults/other/ocamlc-one-dash.txt \
	tests/faults/other/oxcaml-one-dash.txt \
	tests/faults/other/perf-script.txt \
	tests/faults/other/program-arg-G5.stat \
	tests/faults/other/recursion.folded \
	tests/faults/other/retainers.prof \
	tests/faults/other/rts-summary-only.txt \
	tests/faults/other/zero-passes.txt \
	tests/faults/tables/comma-blank.csv \
	tests/faults/tables/date-prefix.log \
	tests/faults/tables/free-repeat.txt \
	tests/faults/tables/late-column.csv \
	tests/faults/tables/mprof-children.dat \
	tests/faults/tables/mprof-plain.dat \
	tests/faults/tables/newline-in-text.csv \
	tests/faults/tables/numeric-frames.folded \
	tests/faults/tables/sar-ampm.txt \
	tests/faults/tables/short-hour.csv \
	tests/faults/tables/space-after-separator.csv \
	tests/faults/tables/spaced-header.log \
	tests/faults/tables/syslog-date.log \
	tests/faults/tables/thousands-spaces.csv \
	tests/faults/tables/top-one-pid.txt \
	tests/faults/tables/top-suffix.txt \
	tests/faults/tables/two-sources.csv \
	tests/faults/tables/unit-cells.csv \
	tests/faults/traces/array-unclosed.json \
	tests/faults/traces/bazel-zero-counter.json \
	tests/faults/traces/clang-old-totals.json \
	tests/faults/traces/clang19-includes.json \
	tests/faults/traces/counter-big-and-fraction.json \
	tests/faults/traces/counters-300.json \
	tests/faults/traces/counters-id.json \
	tests/faults/traces/counters-string.json \
	tests/faults/traces/counters-two-pids.json \
	tests/faults/traces/dur-null.json \
	tests/faults/traces/rocq-1000ms.json \
	tests/faults/traces/trailing-comma.json \
	tests/fuzz/findings/README \
	tests/fuzz/findings/heaptrack-no-frames \
	tests/fuzz/run \
	tests/fuzz/words.dict \
	tests/inputs.sh \
	tests/leaks/README \
	tests/leaks/bsslice-fixed-hc.hp.xz \
	tests/leaks/bsslice-leak-A32m-S.stat.xz \
	tests/leaks/bsslice-leak-hT.hp.xz \
	tests/leaks/doubling-leak-S.stat.xz \
	tests/leaks/doubling-leak-hT.hp.xz \
	tests/leaks/doubling-leak-hc.hp.xz \
	tests/leaks/foldl-fixed-A32m-S.stat.xz \
	tests/leaks/foldl-leak-hT.hp.xz \
	tests/leaks/hlint-healthy-hT.hp.xz \
	tests/leaks/intern-healthy-S.stat.xz \
	tests/leaks/intern-healthy-hT.hp.xz \
	tests/leaks/intern-healthy-hc.hp.xz \
	tests/leaks/lazymap-fixed-hT.hp.xz \
	tests/leaks/lazymap-leak-S.stat.xz \
	tests/leaks/lazymap-leak-hc.hp.xz \
	tests/leaks/lru-healthy-S.stat.xz \
	tests/leaks/lru-healthy-hc.hp.xz \
	tests/leaks/mean-leak-S.stat.xz \
	tests/leaks/mean-leak-hT.hp.xz \
	tests/leaks/mean-leak-hc.hp.xz \
	tests/leaks/phases-healthy-hT.hp.xz \
	tests/leaks/sawtooth-fixed-S.stat.xz \
	tests/leaks/sawtooth-fixed-hT.hp.xz \
	tests/leaks/sawtooth-leak-hT.hp.xz \
	tests/leaks/sawtooth-leak-hc.hp.xz \
	tests/leaks/service-fixed-hc.hp.xz \
	tests/leaks/service-leak-hT.hp.xz \
	tests/leaks/service-leak-hc.hp.xz \
	tests/leaks/service-leak-hr.hp.xz \
	tests/leaks/service.census.xz \
	tests/leaks/sortjob-healthy-hT.hp.xz \
	tests/leaks/src/Bsslice.hs \
	tests/leaks/src/Doubling.hs \
	tests/leaks/src/Foldl.hs \
	tests/leaks/src/Intern.hs \
	tests/leaks/src/Lazymap.hs \
	tests/leaks/src/Lru.hs \
	tests/leaks/src/Mean.hs \
	tests/leaks/src/Phases.hs \
	tests/leaks/src/Sawtooth.hs \
	tests/leaks/src/Service.hs \
	tests/leaks/src/Sortjob.hs \
	tests/leaks/src/Subscribers.hs \
	tests/leaks/src/Svc/App.hs \
	tests/leaks/src/Svc/Metrics.hs \
	tests/leaks/src/Svc/Session.hs \
	tests/leaks/src/Threads.hs \
	tests/leaks/src/Tqueue.hs \
	tests/leaks/src/Workloads.hs \
	tests/leaks/subscribers-leak-hT.hp.xz \
	tests/leaks/subscribers-leak-hc.hp.xz \
	tests/leaks/threads-leak-A32m-S.stat.xz \
	tests/leaks/threads-leak-hT.hp.xz \
	tests/leaks/tqueue-leak-hT.hp.xz \
	tests/leaks/truth.tsv \
	tests/leaks/wordcount-leak-hT.hp.xz \
	tests/lib.sh \
	tests/recordings/svc-pj.prof.gz \
	tests/recordings/svc.prof.gz \
	tests/programs/Busy.hs \
	tests/programs/Foreign.hs \
	tests/programs/Grow.hs \
	tests/programs/hoard.c \
	tests/programs/Keep.hs \
	tests/programs/compiler.sh \
	tests/programs/embedding.c \
	tests/programs/Resting.hs \
	tests/programs/serve.pl \
	tests/programs/speedscope.js \
	tests/released/60b26b5/budget.yaml \
	tests/released/60b26b5/cases \
	tests/released/60b26b5/corrections \
	tests/released/60b26b5/every-key.yaml \
	tests/released/60b26b5/frames.yaml \
	tests/released/60b26b5/heaptop.yaml \
	tests/released/60b26b5/outputs.tar.xz \
	tests/released/60b26b5/statuses \
	tests/released/changes.jq \
	tests/released/record \
	tests/released/run \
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
	bench/run \
	debian/changelog \
	debian/control \
	debian/copyright \
	debian/rules \
	debian/source/format \
	dev \
	docs/make-pictures \
	scripts/bench.sh \
	scripts/build.sh \
	scripts/check.sh \
	scripts/circles.awk \
	scripts/common.sh \
	scripts/deb.sh \
	scripts/demo.sh \
	scripts/fuzz.sh \
	scripts/layers.awk \
	scripts/lint.sh \
	scripts/packages.sh \
	scripts/test.sh
