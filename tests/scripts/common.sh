# What the script tests share: a copy of the scripts in a folder with a space in its name, and assertions.
# shellcheck shell=bash
set -euo pipefail

checkout=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
copy="$work/my heed"
mkdir "$copy"
cp -R "$checkout/run" "$checkout/scripts" "$copy"
cd "$work"
output=""

failed() {
    printf 'FAILED: %s\nLast output:\n%s\n' "$1" "$output"
    exit 1
}

succeeds() { output=$("$@" 2>&1 </dev/null) || failed "$* should succeed"; }
refuses() { ! output=$("$@" 2>&1 </dev/null) || failed "$* should fail"; }
says() { [[ $output == *"$1"* ]] || failed "the output should mention: $1"; }
omits() { [[ $output != *"$1"* ]] || failed "the output should not mention: $1"; }
