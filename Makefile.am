AM_CPPFLAGS = -D_DEFAULT_SOURCE -DNCURSES_WIDECHAR -I$(srcdir) -I$(srcdir)/src \
	$(LIBRARIES_CFLAGS:-I%=-isystem %) $(TESTING_CFLAGS)
# Clang would warn of each simd hint that it does not take.
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings \
	-Wformat=2 -Wundef -Wvla -Wno-psabi -Wno-pass-failed
AM_CFLAGS = -std=c11 -pthread -ffp-contract=fast -fno-math-errno -fopenmp-simd $(WARNINGS)

bin_PROGRAMS = earmap
earmap_SOURCES = cli/main.c
earmap_LDADD = libfaces.a libcore.a -lgsl -lcsv $(LIBRARIES_LIBS) -lm

noinst_LIBRARIES = libcore.a libfaces.a
ARFLAGS = cr

libcore_a_SOURCES = \
	src/base/choice.c src/base/choice.h \
	src/base/cholesky.c src/base/cholesky.h \
	src/base/eigen.c src/base/eigen.h \
	src/base/error.c src/base/error.h \
	src/base/files.c src/base/files.h \
	src/base/fourier.c src/base/fourier.h \
	src/base/lanczos.c src/base/lanczos.h \
	src/base/library_lock.c src/base/library_lock.h \
	src/base/matrix.c src/base/matrix.h \
	src/base/memory.c src/base/memory.h \
	src/base/pool.c src/base/pool.h \
	src/base/random.c src/base/random.h \
	src/base/rank.c src/base/rank.h \
	src/base/simd.h \
	src/base/work.c src/base/work.h \
	src/manifold/adjacency.c src/manifold/adjacency.h \
	src/manifold/dimension.c src/manifold/dimension.h \
	src/manifold/embedding.c src/manifold/embedding.h \
	src/manifold/exact_mds.c src/manifold/exact_mds.h \
	src/manifold/geodesic.c src/manifold/geodesic.h \
	src/manifold/geodesic_search.c \
	src/manifold/graph.c src/manifold/graph.h \
	src/manifold/isomap.c src/manifold/isomap.h \
	src/manifold/join.c src/manifold/join.h \
	src/manifold/kd_order.c src/manifold/kd_order.h \
	src/manifold/kd_tree.c src/manifold/kd_tree.h \
	src/manifold/landmark_mds.c src/manifold/landmark_mds.h \
	src/manifold/neighbours.c src/manifold/neighbours.h \
	src/manifold/pca.c src/manifold/pca.h \
	src/manifold/reconstruct.c src/manifold/reconstruct.h \
	src/manifold/route.c src/manifold/route.h \
	src/manifold/search.c src/manifold/search.h \
	src/manifold/tiling.c src/manifold/tiling.h \
	src/manifold/unfolding.c src/manifold/unfolding.h \
	src/learn/curvature.c src/learn/curvature.h \
	src/learn/kernel_ridge.c src/learn/kernel_ridge.h \
	src/learn/network.c src/learn/network.h \
	src/learn/statistics.c src/learn/statistics.h \
	src/learn/training.c src/learn/training.h \
	src/hrtf/anthropometry.c src/hrtf/anthropometry.h \
	src/hrtf/cohort.c src/hrtf/cohort.h \
	src/hrtf/criteria.c src/hrtf/criteria.h \
	src/hrtf/dataset.c src/hrtf/dataset.h \
	src/hrtf/decomposition.c src/hrtf/decomposition.h \
	src/hrtf/direction.c src/hrtf/direction.h \
	src/hrtf/distortion.c src/hrtf/distortion.h \
	src/hrtf/grid.c src/hrtf/grid.h \
	src/hrtf/interpolation.c src/hrtf/interpolation.h \
	src/hrtf/matching.c src/hrtf/matching.h \
	src/hrtf/onset.c src/hrtf/onset.h \
	src/hrtf/responses.c src/hrtf/responses.h \
	src/hrtf/spectrum.c src/hrtf/spectrum.h \
	src/hrtf/standard.c src/hrtf/standard.h \
	src/hrtf/stretch.c src/hrtf/stretch.h \
	src/engine/activity.h \
	src/engine/cache.c src/engine/cache.h \
	src/engine/engine.c src/engine/engine.h \
	src/engine/engine_private.h \
	src/engine/run.c src/engine/run.h \
	src/engine/settings.c src/engine/settings.def src/engine/settings.h \
	src/engine/stage.c src/engine/stage.h \
	src/audio/comparison.c src/audio/comparison.h \
	src/audio/convolver.c src/audio/convolver.h \
	src/audio/profile.c src/audio/profile.h \
	src/audio/render.c src/audio/render.h \
	src/audio/sofa_read.c src/audio/sofa_read.h \
	src/audio/sofa_write.c src/audio/sofa_write.h \
	src/audio/sound.c src/audio/sound.h \
	src/audio/synthesis.c src/audio/synthesis.h \
	src/study/condition.c src/study/condition.h \
	src/study/fold.c src/study/fold.h \
	src/study/fold_graph.c src/study/fold_graph.h \
	src/study/origin.c src/study/origin.h \
	src/study/paper.c src/study/paper.h \
	src/study/reduction.c src/study/reduction.h \
	src/study/regression.c src/study/regression.h \
	src/study/result.c src/study/result.h \
	src/study/ridge.c src/study/ridge.h \
	src/study/score.c src/study/score.h \
	src/study/setting.c src/study/setting.h \
	src/study/setting_kinds.c \
	src/study/shape.c src/study/shape.h \
	src/study/study.c src/study/study.h \
	src/study/sweep.c src/study/sweep.h \
	src/complete/completion.c src/complete/completion.h \
	src/complete/database.c src/complete/database.h \
	src/complete/hybrid.c src/complete/hybrid.h \
	src/complete/hybrid_krige.c \
	src/complete/hybrid_mix.c \
	src/complete/latent.c src/complete/latent.h \
	src/complete/layout.c src/complete/layout.h \
	src/complete/lmmse.c \
	src/complete/lookup.c \
	src/complete/method.c src/complete/method.h \
	src/complete/naive.c \
	src/complete/planner.c src/complete/planner.h \
	src/complete/selection.c \
	src/complete/sparse_result.c src/complete/sparse_result.h \
	src/complete/sparse_study.c src/complete/sparse_study.h \
	src/personal/delivery.c src/personal/delivery.h \
	src/personal/itd.c src/personal/itd.h \
	src/personal/listener.c src/personal/listener.h \
	src/personal/prediction.c src/personal/prediction.h

libfaces_a_SOURCES = \
	datasets/anthro_mat.c datasets/anthro_mat.h \
	datasets/cipic.c datasets/cipic.h \
	datasets/cipic_manifest.c datasets/cipic_manifest.h \
	datasets/csv_records.c datasets/csv_records.h \
	datasets/fetch.c datasets/fetch.h \
	datasets/folder_measures.c datasets/folder_measures.h \
	datasets/layout_file.c datasets/layout_file.h \
	datasets/lesson.c datasets/lesson.h \
	datasets/locate.c datasets/locate.h \
	datasets/matfile.c datasets/matfile.h \
	datasets/measure_table.c datasets/measure_table.h \
	datasets/point_file.c datasets/point_file.h \
	datasets/sheet.c datasets/sheet.h \
	datasets/simulated.c datasets/simulated.h \
	datasets/sofa_folder.c datasets/sofa_folder.h \
	datasets/toys.c datasets/toys.h \
	report/cloud.c report/cloud.h \
	report/export.c report/export.h \
	report/figure.c report/figure.h \
	report/figure_marks.c report/figure_marks.h \
	report/json.c report/json.h \
	report/lesson_plots.c report/lesson_plots.h \
	report/manifold_plots.c report/manifold_plots.h \
	report/measure_form.c report/measure_form.h \
	report/palette.c report/palette.h \
	report/plot.c report/plot.h \
	report/record.c report/record.h \
	report/record_figures.c report/record_figures.h \
	report/runs_report.c report/runs_report.h \
	report/session.c report/session.h \
	report/sparse_report.c report/sparse_report.h \
	report/spectrum_plots.c report/spectrum_plots.h \
	report/store.c report/store.h \
	report/study_json.c report/study_json.h \
	report/study_plots.c report/study_plots.h \
	report/study_tables.c report/study_tables.h \
	report/sweep_report.c report/sweep_report.h \
	report/table.c report/table.h \
	report/table_formats.c report/table_formats.h \
	report/text.c report/text.h \
	tui/app.c tui/app.h \
	tui/camera_keys.c tui/camera_keys.h \
	tui/canvas.c tui/canvas.h \
	tui/explorer.c tui/explorer.h \
	tui/export_prompt.c tui/export_prompt.h \
	tui/folds_widget.c tui/folds_widget.h \
	tui/frame.c tui/frame.h \
	tui/keys.c tui/keys.h \
	tui/layout.c tui/layout.h \
	tui/plot_widget.c tui/plot_widget.h \
	tui/probe.c tui/probe.h \
	tui/progress_widget.c tui/progress_widget.h \
	tui/prompt.c tui/prompt.h \
	tui/raster.c tui/raster.h \
	tui/request.c tui/request.h \
	tui/settings_pane.c tui/settings_pane.h \
	tui/sweeper.c tui/sweeper.h \
	tui/table_widget.c tui/table_widget.h \
	tui/terminal.c tui/terminal.h \
	tui/tour.c tui/tour.h \
	tui/track.c tui/track.h \
	tui/view.c tui/view.h \
	tui/view_learn.c \
	tui/view_manifold.c \
	tui/view_runs.c \
	tui/view_sparse.c \
	tui/view_spectra.c \
	tui/view_study.c \
	tui/view_you.c \
	tui/welcome.c tui/welcome.h \
	cli/command.c cli/command.h \
	cli/compare.c \
	cli/embed.c \
	cli/expectation.c cli/expectation.h \
	cli/explore.c \
	cli/fetch.c \
	cli/info.c \
	cli/invocation.c cli/invocation.h \
	cli/output.c cli/output.h \
	cli/personalize.c \
	cli/render.c \
	cli/run.c \
	cli/run_files.c cli/run_files.h \
	cli/sparse.c \
	cli/sweep.c \
	cli/workspace.c cli/workspace.h

dist_man_MANS = man/earmap.1
nobase_dist_doc_DATA = README.md NEWS.md CONTRIBUTING.md COPYING docs/data.md docs/files.md \
	docs/lab.md docs/methods.md docs/performance.md docs/results.md docs/screenshot.png
EXTRA_DIST = bootstrap docs/screenshot docs/screen_to_png.py .clang-format .clang-tidy \
	bench/bench.py bench/harness.py bench/screen.py bench/sklearn_isomap.py
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = completion/earmap

# The tests read real data from the folder in EARMAP_TEST_DATA, and skip what needs it otherwise.
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = EARMAP_PROGRAM='$(abs_builddir)/earmap' EARMAP_SOURCE='$(abs_srcdir)'; \
	export EARMAP_PROGRAM EARMAP_SOURCE;
LDADD = tests/libsupport.a $(earmap_LDADD) $(TESTING_LIBS) -lutil
check_LIBRARIES = tests/libsupport.a

check_PROGRAMS = \
	tests/base \
	tests/cipic_files \
	tests/cipic_sparse \
	tests/cipic_study \
	tests/completion \
	tests/criteria \
	tests/csv \
	tests/docs \
	tests/embed \
	tests/embedding \
	tests/engine \
	tests/fetch \
	tests/fuzz \
	tests/geodesic \
	tests/layout \
	tests/leakage \
	tests/manual \
	tests/measure_tables \
	tests/neighbours \
	tests/network \
	tests/personalize \
	tests/render \
	tests/saved_runs \
	tests/screen_faults \
	tests/screen_study \
	tests/screen_views \
	tests/sofa \
	tests/spectra \
	tests/statistics \
	tests/storm \
	tests/usage

tests_libsupport_a_SOURCES = \
	tests/support/pty.c tests/support/pty.h \
	tests/support/server.c tests/support/server.h \
	tests/support/shell.c tests/support/shell.h \
	tests/support/sofa_files.c tests/support/sofa_files.h \
	tests/support/test.c tests/support/test.h \
	tests/support/tmux.c tests/support/tmux.h

# The installed program does its main job in an empty folder.
installcheck-local:
	folder=$$(mktemp -d) && cd "$$folder" && XDG_STATE_HOME=$$folder '$(DESTDIR)$(bindir)/earmap' \
		run --simulated --subjects 6 --folds 2 --hidden 3 >table && grep -q Intra-ISO table && \
		rm -r "$$folder"

# What clang-tidy needs to read a file, when it is run from the top of the source.
lint-flags:
	@echo -std=c11 -I. -Isrc -I$(abs_builddir) $(AM_CPPFLAGS)





# See docs/performance.md.
PYTHON = /usr/bin/python3
bench: earmap
	$(PYTHON) -B $(srcdir)/bench/bench.py '$(abs_builddir)/earmap' $(SECTIONS)

.PHONY: bench lint-flags
