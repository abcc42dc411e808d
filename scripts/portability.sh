#!/usr/bin/env bash
# Tries Heed on other systems, as far as one Debian machine can. Name any of these (by default all):
#   newest  the README's two commands, in the conda environment that docs/install.md describes
#   oldest  the same, with GCC 11, fmt 8, CMake 3.22 and Python 3.10
#   bare    the same, in a new Debian 12 root where ./run installs what it needs; this needs root
#   macos   every source through clang and libc++, with the int64_t of macOS; then the library's and the
#           command's tests, with the small stacks of its threads
#   shell   the scripts against what macOS's bash 3.2 and BSD tools lack
#   blas    the products with Debian's three builds of OpenBLAS
#   arm     the tests of the library and the command, built for arm64 and run under qemu
# The first three test the last commit. The work stays in build-portability/NAME/, so a second run builds only
# what has changed. Delete that folder to start again from today's packages.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"
work=$root/build-portability

run_tests() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(job_count)" -L 'library|command'
}

# check_out FOLDER: a clone at the last commit. Git touches only the files that differ.
check_out() {
    need git
    git init -q "$1"
    git -C "$1" fetch -q "$root" HEAD
    git -C "$1" checkout -q --force --detach FETCH_HEAD
}

readme_commands='./run demo && ./run test'

# in_conda NAME ENVIRONMENT_FILE
in_conda() {
    local folder=$work/$1 conda
    conda=$(find_conda)
    if ! cmp -s "$2" "$folder/environment.yml"; then
        rm -rf "$folder"
        "$conda" env create -y -q -p "$folder/env" -f "$2"
        cp "$2" "$folder/environment.yml"
    fi
    check_out "$folder/heed"
    (cd "$folder/heed" && "$conda" run -p "$folder/env" bash -c "$readme_commands" </dev/null)
    grep -qF "compiler=$folder/env/" "$folder/heed/build/course/toolchain.txt" ||
        fail "the build did not use the environment's compiler"
}

check_newest() { in_conda newest "$root/scripts/environment.yml"; }

check_oldest() { in_conda oldest "$root/scripts/environment-oldest.yml"; }

check_bare() {
    [[ $(id -u) -eq 0 ]] || fail "the check 'bare' needs root, for debootstrap and chroot"
    need debootstrap
    local system=$work/bare
    if [[ ! -f $system/etc/apt/apt.conf.d/host ]]; then
        rm -rf "$system"
        debootstrap --variant=minbase bookworm "$system"
        # The new system reaches Debian's packages as this one does.
        cp /etc/hosts "$system/etc/"
        apt-config dump Acquire >"$system/etc/apt/apt.conf.d/host"
    fi
    check_out "$system/root/heed"
    # The mounts are private, and end with the commands.
    # shellcheck disable=SC2016  # the inner shell expands these
    unshare --mount bash -c 'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" &&
        exec chroot "$1" env -i -C /root/heed HOME=/root PATH=/usr/sbin:/usr/bin bash -c "$2"' \
        - "$system" "$readme_commands" </dev/null
}

check_macos() {
    need "${tools[@]}" "${libraries[@]/#/:}" clang++-19:clang-19 :libc++-19-dev :libc++abi-19-dev
    local folder=$work/macos bits=/usr/include/$HOSTTYPE-linux-gnu/bits
    if [[ ! -f $folder/build.ninja ]]; then
        # Linux makes int64_t a long, like the result of std::ssize; macOS makes it a long long.
        mkdir -p "$folder/include/bits"
        sed 's/typedef __int64_t/typedef long long/' "$bits/stdint-intn.h" \
            >"$folder/include/bits/stdint-intn.h"
        sed 's/typedef __uint64_t/typedef unsigned long long/' "$bits/stdint-uintn.h" \
            >"$folder/include/bits/stdint-uintn.h"
        printf '#include <cstdint>\nlong long* same_type = (std::int64_t*)nullptr;\n' |
            clang++-19 -stdlib=libc++ -isystem "$folder/include" -fsyntax-only -x c++ -
        # The book and the benchmarks are not run, so check their sources and leave empty files for Ninja.
        cat >"$folder/syntax-only" <<'END'
[[ $* =~ -o\ (tutorials/|CMakeFiles/bench-) && $* != *-emit-pch* ]] || exec "$@"
"$@" -fsyntax-only -Qunused-arguments || exit
while [[ $1 != -o ]]; do shift; done
touch "$2"
END
        # Debian's fmt and Catch2 are built for libstdc++, so only their headers are used.
        echo 'add_library(Catch2::Catch2 INTERFACE IMPORTED GLOBAL)' >"$folder/Catch2Config.cmake"
        CXX=clang++-19 CXXFLAGS="-stdlib=libc++ -isystem \"$folder/include\" -DFMT_HEADER_ONLY" LDFLAGS=-Wl,--as-needed \
            cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DHEED_WARNINGS_AS_ERRORS=ON \
            -DCMAKE_CXX_COMPILER_LAUNCHER="bash;$folder/syntax-only" -DCatch2_DIR="$folder"
    fi
    ninja -C "$folder" build.ninja
    ninja -C "$folder" -t targets all | sed -n 's/\.o: CXX_COMPILER.*/.o/p' |
        xargs ninja -C "$folder" -j "$(job_count)" -k 0 library-tests test-cli
    (ulimit -s 512 && run_tests "$folder")
}

check_shell() {
    need git python3 curl
    local script
    (cd "$root" && git ls-files -z run '*.sh' ':!scripts/portability.sh' | xargs -0 python3 scripts/check_old_shell.py)
    # This brings back 3.2's ways of quoting and matching, but takes no newer feature away.
    for script in "$root"/tests/scripts/*_test.sh; do BASH_COMPAT=32 bash "$script"; done
}

# unpack FOLDER PACKAGE_FILE...: installs nothing. Links to absolute paths are made to stay inside FOLDER.
unpack() {
    local file
    for file in "${@:2}"; do dpkg-deb --extract "$file" "$1"; done
    find "$1" -lname '/*' | while read -r file; do ln -sfnr "$1$(readlink "$file")" "$file"; done
}

check_blas() {
    build test-autograd
    local kind folder library output notices
    for kind in pthread openmp serial; do
        folder=$work/blas/$kind
        if [[ ! -d $folder/usr ]]; then
            mkdir -p "$folder"
            (cd "$folder" && apt-get download -qq "libopenblas0-$kind")
            unpack "$folder" "$folder"/*.deb
        fi
        echo "-- $kind"
        library=$(echo "$folder"/usr/lib/*/"openblas-$kind")
        [[ $(LD_LIBRARY_PATH=$library ldd "$root/build/bin/test-autograd") == *"$library/"* ]] ||
            fail "test-autograd does not load OpenBLAS from $library"
        output=$(LD_LIBRARY_PATH=$library OMP_NUM_THREADS=4 "$root/build/bin/test-autograd" '[blas]' 2>&1) ||
            fail "$output"
        echo "$output"
        # A race may hide, so see too that threads have met at the lock, and only where it is needed.
        [[ $kind == serial ]] && notices=1 || notices=0
        [[ $(grep -c "take turns" <<<"$output") -eq $notices ]] || fail "expected $notices notices of taking turns"
    done
}

check_arm() {
    need "${tools[@]}" aarch64-linux-gnu-g++:g++-aarch64-linux-gnu qemu-aarch64:qemu-user
    local folder=$work/arm system=$work/arm/system
    if [[ ! -d $system ]]; then
        # apt with lists of its own, for an arm64 machine on which nothing is installed yet.
        local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
            -o "Dir::State::Lists=$folder/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$folder/apt")
        mkdir -p "$folder"/{lists,apt/archives}/partial
        "${apt[@]}" update || true # as in apt_install
        "${apt[@]}" install -y --download-only --no-install-recommends "${libraries[@]}" libc6-dev libstdc++6
        unpack "$system" "$folder"/apt/archives/*.deb
    fi
    [[ -f $folder/build.ninja ]] || cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
        -DCMAKE_SYSROOT="$system" -DCMAKE_LIBRARY_PATH=/usr/lib/aarch64-linux-gnu/openblas-pthread \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
        -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-cpu;cortex-a72;-L;$system" \
        -DHEED_BUILD_TUTORIALS=OFF -DHEED_BUILD_BENCHMARKS=OFF
    cmake --build "$folder" --parallel "$(job_count)" --target library-tests test-cli
    run_tests "$folder"
}

[[ $# -gt 0 ]] || set -- newest oldest bare macos shell blas arm
for name in "$@"; do
    has "check_$name" || fail "unknown check '$name': choose from newest, oldest, bare, macos, shell, blas and arm"
    echo "== $name"
    "check_$name"
done
