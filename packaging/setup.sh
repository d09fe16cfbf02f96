# shellcheck shell=bash
# What packaging/run, tests/run and .ci/run share. Every message goes to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

build_packages=(
  ccache fonts-dejavu-core g++ libcli11-dev libexpat1-dev libfast-float-dev libfmt-dev libgl-dev libgsf-1-dev
  libhwy-dev libmagic-dev libmatio-dev libnlopt-dev libopenblas-pthread-dev libqt6opengl6-dev libtbb-dev libzip-dev
  ninja-build nlohmann-json3-dev pkgconf qt6-base-dev qt6-charts-dev qt6-qpa-plugins qt6-svg-dev qt6-wayland zlib1g-dev
)

# install_missing PACKAGE...
install_missing() {
  command -v dpkg-query >/dev/null || return 0  # elsewhere, CMake names what is missing
  local installed missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | sed -n 's/^installed//p' | tr ',\n' '  ')
  for package in "$@"; do
    [[ $installed == *" $package "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq || echo "Some package lists could not be updated."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# Everything that tests/run needs. Arguments go to CMake.
build_tests() {
  install_missing "${build_packages[@]}" catch2 locales python3-dev python3-venv
  local tools=$root/build/python-tools requirements=$root/tests/requirements.txt
  if ! cmp -s "$requirements" "$tools/requirements.txt"; then
    echo "Installing into $tools: $(xargs <"$requirements")"
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
    cp "$requirements" "$tools"
  fi
  if [[ $(grep -csE '^GPSCOPE_(PYTHON|TESTS):BOOL=ON' "$root/build/CMakeCache.txt") != 2 ]]; then
    set -- "$@" -DGPSCOPE_TESTS=ON -DGPSCOPE_PYTHON=ON -DPython_EXECUTABLE="$tools/bin/python"
  fi
  build tests "$@"
} >&2

# build TARGET [CMAKE OPTION...]: silent when there is nothing to do.
build() (
  target=$1
  shift
  cd "$root" || exit
  mkdir -p build
  exec 9>build/lock
  flock 9
  if [[ ! -f build/build.ninja ]] || (($# > 0)); then cmake --preset default --log-level=WARNING "$@"; fi
  [[ $(ninja -C build -n "$target") == *"no work to do"* ]] || cmake --build build --target "$target" --parallel "$(nproc)"
) >&2 </dev/null
