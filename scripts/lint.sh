#!/usr/bin/env bash
# ./run lint [FILES]: every static check, on the named files or on all. It runs them all before it fails.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"

need git python3 clang-format-19 shellcheck

# Debian 12 has no ruff, so the Python checkers come from conda-forge unless they are on the PATH.
PATH=$PATH:$root/build-lint/bin
if ! has ruff || ! has mypy; then conda_install build-lint ruff=0.16 mypy=1.20; fi

cpp=() sources=() python=() shell=() markdown=() css=() javascript=()
[[ $# -gt 0 ]] || cd "$root"
listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard --full-name -- "$@") ||
    fail "lint works on files in Heed's git checkout; run it from there"
[[ -n $listing ]] || fail "no such files in the checkout: $*"
cd "$root"
while IFS= read -r file; do
    [[ -f $file ]] || continue
    case $file in
    *.hpp | tests/main.cpp) cpp+=("$file") ;;  # clang-tidy sees a header through its sources
    *.cpp) cpp+=("$file") sources+=("$file") ;;
    *.py) python+=("$file") ;;
    *.sh | run | .ci/run) shell+=("$file") ;;
    *.md) markdown+=("$file") ;;
    *.css) css+=("$file") ;;
    *.vue) css+=("$file") javascript+=("$file") ;;
    *.js | *.mjs | *.ts | *.mts) javascript+=("$file") ;;
    esac
done <<<"$listing"

failed=""
check() {
    echo "== $1" >&2
    "${@:2}" || failed="$failed $1"
}

# Precompiled headers hide a missing #include of one of them, so they are used only for many sources,
# and not with HEED_LINT_INCLUDES=1.
tidy() {
    local file status=0 plain=() quick=() precompiled=$root/build-tidy/precompiled.pch
    for file in "$@"; do
        # The flags of the kernels, which some other sources share, do not suit those headers.
        if [[ -n ${HEED_LINT_INCLUDES:-} || $# -le 20 ]] ||
            grep -qE -- "(-fno-math-errno|-march=|-mcpu=).*/$file" build-tidy/compile_commands.json; then
            plain+=("$file")
        else
            quick+=("$file")
        fi
    done
    if [[ ${#plain[@]} -gt 0 ]]; then printf '%s\0' "${plain[@]}" | tidy_each || status=1; fi
    if [[ ${#quick[@]} -gt 0 ]]; then
        build-clang/bin/clang++-22 -std=c++20 -fpch-instantiate-templates -x c++-header scripts/precompiled.hpp \
            -o "$precompiled" || return
        printf '%s\0' "${quick[@]}" | tidy_each --extra-arg={-O0,-include-pch,"$precompiled"} || status=1
    fi
    return "$status"
}

tidy_each() {
    xargs -0 -n 1 -P "$(job_count)" build-clang/bin/clang-tidy --quiet -p build-tidy "$@" \
        --extra-arg=-fno-caret-diagnostics  # or it counts the warnings that it hid in system headers
}

if [[ ${#shell[@]} -gt 0 ]]; then check shellcheck shellcheck -x "${shell[@]}"; fi
if [[ ${#markdown[@]} -gt 0 ]]; then
    check links python3 scripts/check_links.py "${markdown[@]}"
    check listings python3 tutorials/tools/listings.py --check "${markdown[@]}"
fi
if [[ ${#markdown[@]} -gt 0 || ${#cpp[@]} -gt 0 ]]; then check limits python3 scripts/check_limits.py docs/limits.md; fi
if [[ ${#python[@]} -gt 0 ]]; then
    check ruff ruff check --quiet "${python[@]}"
    check ruff-format ruff format --quiet --check "${python[@]}"
    check mypy mypy "${python[@]}"
fi
if [[ ${#css[@]} -gt 0 || ${#javascript[@]} -gt 0 ]]; then npm_install; fi
if [[ ${#css[@]} -gt 0 ]]; then check stylelint stylelint "${css[@]}"; fi
if [[ ${#javascript[@]} -gt 0 ]]; then
    check eslint eslint --max-warnings 0 "${javascript[@]}"
    check tsc vue-tsc  # on all that tsconfig.json names; in a .js file, the types are the JSDoc comments
fi
if [[ ${#cpp[@]} -gt 0 ]]; then
    check includes python3 scripts/check_includes.py "${cpp[@]}"
    check clang-format clang-format-19 --dry-run --Werror "${cpp[@]}"
fi
if [[ ${#sources[@]} -gt 0 ]]; then
    need "${tools[@]}" "${libraries[@]/#/:}" mpicxx:libopenmpi-dev
    # Debian 12's clang-tidy checks the system's headers too, and takes nearly twice as long.
    conda_install build-clang clang-tools=22 clang-22
    # Each source alone, so that a missing #include of Heed's own headers shows too.
    cmake -B build-tidy -G Ninja --log-level=WARNING -DHEED_QUICK_BUILD=OFF -DHEED_MPI=ON >/dev/null
    check clang-tidy tidy "${sources[@]}"
fi
[[ -z $failed ]] || fail "these checks failed:$failed"
