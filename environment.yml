# The compiler and libraries for building earmap without root. ./bootstrap installs them.
name: earmap
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - make
  - autoconf
  - automake
  - pkg-config
  - glib >=2.72
  - openblas
  - liblapacke
  - gsl
  - fftw
  - arpack
  - suitesparse
  - zlib
  - hdf5
  - libnetcdf
  - libmatio
  - libarchive
  - libcurl
  - ca-certificates
  - jansson >=2.13
  - uchardet
  - ncurses
  - cairo
  - pango
  - libsndfile
  - soxr
  - cmocka
  # The pkg-config files of cairo and Pango name these.
  - expat
  - xorg-xorgproto
