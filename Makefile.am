AM_CPPFLAGS = -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -DNCURSES_WIDECHAR -I$(srcdir) -I$(srcdir)/src \
	$(LIBRARIES_CFLAGS:-I%=-isystem %) $(TESTING_CFLAGS)
# Clang would warn of each simd hint that it does not take.
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings \
	-Wformat=2 -Wundef -Wvla -Wno-psabi -Wno-pass-failed
AM_CFLAGS = -std=c11 -pthread -ffp-contract=fast -fno-math-errno -fopenmp-simd $(WARNINGS)

bin_PROGRAMS = earmap
earmap_SOURCES = cli/main.c
earmap_LDADD = libfaces.a libcore.a $(LIBRARIES_LIBS) -lm

noinst_LIBRARIES = libcore.a libfaces.a
ARFLAGS = cr

# Every source file, test and page that there is. ./list-sources writes it.
include $(srcdir)/sources.am

dist_man_MANS = man/earmap.1
nobase_dist_doc_DATA = README.md NEWS.md CONTRIBUTING.md COPYING environment.yml $(doc_pages) $(examples) docs/screenshot.png
EXTRA_DIST = bootstrap list-sources docs/screenshot docs/screen_to_png.py .clang-format .clang-tidy \
	$(other_files)
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = completion/earmap

# The tests read real data from the folder in EARMAP_TEST_DATA, and skip what needs it otherwise.
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = EARMAP_PROGRAM='$(abs_builddir)/earmap' EARMAP_SOURCE='$(abs_srcdir)'; \
	export EARMAP_PROGRAM EARMAP_SOURCE;
LDADD = tests/libsupport.a $(earmap_LDADD) $(TESTING_LIBS) -lutil
check_LIBRARIES = tests/libsupport.a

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
# The folder that relative paths in the benchmark's variables start from.
FROM = .
bench: earmap
	cd '$(FROM)' && EARMAP_PROGRAM='$(abs_builddir)/earmap' \
		$(PYTHON) -B '$(abs_srcdir)/bench/bench.py' $(SECTIONS)

.PHONY: bench lint-flags
