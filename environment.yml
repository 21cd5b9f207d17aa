# Everything that builds and tests flatland without root. scripts/debian-packages.txt is the same for Debian.
name: flatland
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc>=16
  - gxx>=16
  # For ar, which the compilers do not bring.
  - binutils
  - cmake>=4.4
  - ninja
  - pkg-config
  # Unless it is named, the solver picks MPICH.
  - openmpi>=5
  - libboost-devel
  - libboost-mpi
  - hdf5=*=mpi_openmpi*
  - eigen
  - libhwy
  - fmt
  - xxhash
  - cli11
  - tomlplusplus
  - nlohmann_json
  - fast_float
  - zlib
  - liblzf
  - cairo
  - pango
  - libpng
  - font-ttf-dejavu-sans-mono
  # The pkg-config files of cairo and pango require these.
  - expat
  - freetype
  - glib
  - harfbuzz
  - xorg-xorgproto
  # Tests
  - catch2
  - pytest
  - numpy
  - h5py
  - scikit-learn
