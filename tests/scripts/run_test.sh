#!/usr/bin/env bash
# ./run's set-up and dispatch. Its PATH holds stand-ins that print their arguments, so nothing is installed.
# shellcheck source=tests/scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

mkdir path
for tool in bash env cat dirname getconf nproc sysctl; do
    if real=$(command -v $tool); then ln -s "$real" path/; fi
done
# stand_in PATH [BODY]
stand_in() {
    # shellcheck disable=SC2016  # the stand-in expands it
    local print_arguments='echo "${0##*/} $*."'
    printf '#!/usr/bin/env bash\n%s\n' "${2:-$print_arguments}" >"$1"
    chmod +x "$1"
}
run() { PATH=$work/path CONDA_PREFIX=${conda:-} CMAKE_BUILD_PARALLEL_LEVEL='' "$copy/run" "$@"; }

succeeds run
says "chapter N"
refuses run trian
says "unknown command 'trian'"

# Without apt, the packages are named.
refuses run build
says "please install: g++ cmake ninja-build python3"
says "brew install"

# With apt, only what is missing is installed: as root, through sudo, or not at all.
for tool in c++ cmake ninja python3 apt-get; do stand_in path/$tool; done
stand_in path/dpkg-query '[[ $* != *libfmt-dev ]] && echo installed'
stand_in path/id 'echo 0'
succeeds run build
says "apt-get install -y -q --no-install-recommends libfmt-dev."
says "-G Ninja"
says "--target all."

stand_in path/id 'echo 1000'
refuses run build
says "as root, run: apt-get install libfmt-dev"
stand_in path/sudo
succeeds run build
says "sudo env DEBIAN_FRONTEND=noninteractive apt-get install"

# A conda environment stops that only if it has the libraries.
mkdir -p environment/include/CLI
conda=$work/environment succeeds run build
says apt-get
touch environment/include/{openblas_config.h,CLI/CLI.hpp}
conda=$work/environment succeeds run build
omits apt-get

# A configured folder is left as it is.
mkdir -p "$copy/build/bin" "$copy/tutorials/08-title"
touch "$copy/build/Makefile"
succeeds run build heed
omits apt-get
omits "-G Ninja"
says "--target heed."

# A chapter gets its arguments whole, in the caller's folder.
stand_in "$copy/build/bin/tutorial-08" 'printf "[%s]" "$@"; [[ -d environment ]]'
for number in 8 08; do
    succeeds run chapter $number --quick "my corpus.tsv"
    says "--target tutorial-08."
    says "[--quick][my corpus.tsv]"
done
refuses run chapter 15
says "there is no chapter 15"
refuses run chapter
says "give a chapter's number"
