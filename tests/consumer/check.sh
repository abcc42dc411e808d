#!/usr/bin/env bash
# Uses Heed as other people do. Run it after ./run build, with any of these (by default all):
#   installed   cmake --install, then the command and find_package(heed) from a prefix that was moved
#   fetched     FetchContent from this checkout's last commit
#   packaged    the .tar.gz and the .deb, of build/ if that is for any processor, or else of the package preset
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts/setup.sh"

work=$(mktemp -d "${TMPDIR:-/tmp}/heed consumer.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CXXFLAGS CMAKE_BUILD_TYPE
heeds_flags=' -(O[23]|Wshadow|march|mcpu|DHEED_VERSION)|eigen3'

# try_project FOLDER CMAKE_OPTION...
try_project() {
    cmake -S "$root/tests/consumer" -B "$1" -G Ninja --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
    if grep '"command".*/student\.dir/' "$1/compile_commands.json" | grep -E -- "$heeds_flags"; then
        fail "Heed's flags reached the outside project"
    fi
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' "$1/CMakeCache.txt" || fail "Heed set the outside project's build type"
    # Without optimisation, a fetched Heed builds in half the time.
    cmake "$1" --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=
    cmake --build "$1" --parallel "$(job_count)"
    "$1/student" | grep . || fail "the outside project printed no translation"
}

try_command() {
    "$1" train --train builtin:train --valid none --preset tiny --max-steps 30 --out run --overwrite
    echo "The cat sleeps." | "$1" translate run | grep . || fail "$1 printed no translation"
}

installed() {
    cmake --install "$root/build" --prefix "$work/first place" >/dev/null
    mv "first place" "second place"
    if grep -rIlF "$root/" "second place"; then fail "these installed files name the checkout"; fi
    local header
    while read -r header; do
        [[ -f "second place/include/heed/$header" ]] || fail "an installed header includes $header, which is not installed"
    done < <(grep -rh '^#include "' "second place/include" | cut -d '"' -f 2 | sort -u)
    try_command "second place/bin/heed"
    try_project installed -DCMAKE_PREFIX_PATH="$work/second place;${CONDA_PREFIX:-}"
}

fetched() {
    try_project fetched -DHEED_URL="file://$root" -DHEED_TAG="$(git -C "$root" rev-parse HEAD)" \
        -DCMAKE_PREFIX_PATH="${CONDA_PREFIX:-}"
    if grep -E '"file".*/heed-src/(tests|tutorials|bench)/' fetched/compile_commands.json; then
        fail "as a dependency, Heed must build its library only"
    fi
}

packaged() {
    if grep -qx HEED_NATIVE:BOOL=OFF "$root/build/CMakeCache.txt"; then
        cpack --config "$root/build/CPackConfig.cmake" -B "$work/packaged"
    else
        cmake -S "$root" -B packaged --preset package --log-level=WARNING -DHEED_WARNINGS_AS_ERRORS=ON
        cmake --build packaged --parallel "$(job_count)" --target package
    fi
    tar -xzf packaged/heed-*.tar.gz
    try_command heed-*/bin/heed
    has dpkg-deb || return 0
    dpkg-deb --field packaged/heed_*.deb Depends | grep 'libstdc++6' | grep libopenblas0 ||
        fail "the .deb does not depend on the libraries that heed loads"
    dpkg-deb --extract packaged/heed_*.deb deb
    try_command deb/usr/bin/heed
}

[[ $# -gt 0 ]] || set -- installed fetched packaged
for way in "$@"; do
    echo "== $way"
    case $way in
    installed) installed ;;
    fetched) fetched ;;
    packaged) packaged ;;
    *) fail "unknown check '$way': choose from installed, fetched and packaged" ;;
    esac
done
