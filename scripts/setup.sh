# shellcheck shell=bash
# What the scripts in this folder share. They source it from the project's root.

say() { echo "==> $*" >&2; }

# missing_packages PURPOSE...   the Debian packages for these purposes that are not installed
missing_packages() {
  local purpose names name
  while read -r purpose names; do
    [[ " $* " == *" $purpose "* ]] || continue
    for name in $names; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || echo "$name"
    done
  done <scripts/debian-packages.txt
}

# install_from_debian PURPOSE...   fails where that takes rights that the user lacks
install_from_debian() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  command -v apt-get >/dev/null || return 1
  if ((EUID != 0)); then
    command -v sudo >/dev/null || return 1
    sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; } || return 1
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    "${missing[@]}" >/dev/null
}

# Debian 12's own compiler and CMake are too old.
has_toolchain() {
  local compiler cmake
  compiler=$("${CXX:-c++}" -dumpversion 2>/dev/null) && cmake=$(cmake --version 2>/dev/null) || return 1
  ((${compiler%%.*} >= 16)) && printf '%s\n' "cmake version 4.4" "${cmake%%$'\n'*}" | sort --check=quiet --version-sort
}

# rerun_in_conda COMMAND...   returns only if there is no conda
rerun_in_conda() {
  local conda prefix=$PWD/build-env
  conda=$(type -P micromamba mamba conda | head -n 1) || true
  [[ -n $conda ]] || return 0
  if ! cmp -s environment.yml "$prefix/environment.yml"; then
    say "GCC 16, CMake 4.4 or Debian's packages are out of reach; installing conda-forge's into build-env/"
    # An earlier build would remember the other compiler and libraries.
    rm -rf "$prefix" build/CMakeCache.txt build/CMakeFiles
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$conda" env create --quiet --prefix "$prefix" --file environment.yml
    cp environment.yml "$prefix/environment.yml"
  fi
  CC=$prefix/bin/gcc CXX=$prefix/bin/g++ FLATLAND_NO_INSTALL=1 exec "$conda" run --prefix "$prefix" "$@"
}

# provide "PURPOSE..." COMMAND...   COMMAND is the calling script, which may be started again inside conda
provide() {
  local purposes
  read -ra purposes <<<"$1"
  shift
  [[ -z ${FLATLAND_NO_INSTALL:-} ]] || return 0
  has_toolchain && install_from_debian "${purposes[@]}" && return
  rerun_in_conda "$@"
  cat >&2 <<END
flatland needs GCC 16, CMake 4.4 and libraries that this script could not provide. Do one of these, and run it again:
  - on Debian, with those two on the PATH, as root: apt-get install $(missing_packages "${purposes[@]}" | xargs)
  - anywhere, without root: put micromamba, mamba or conda on the PATH
  - with your own libraries (see docs/cluster.md): set FLATLAND_NO_INSTALL=1
END
  exit 1
}

# configure FOLDER CMAKE_OPTION...
configure() {
  local folder=$1 fresh=()
  shift
  # From nothing, one source for each folder of src/ builds several times faster.
  [[ -f $folder/CMakeCache.txt ]] || fresh=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
  if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then fresh+=(-G Ninja); fi
  cmake -S . -B "$folder" --log-level=WARNING "${fresh[@]}" "$@"
}

# build CMAKE_OPTION...
build() {
  say "Building"
  configure build "$@"
  cmake --build build --parallel "$(nproc)"
}
