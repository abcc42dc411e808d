#!/usr/bin/env bash
# Opens and resumes the stored runs, with the programs in the folder $1.
# shellcheck source=tests/scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../scripts/common.sh"
programs=$1
# shellcheck source=tests/stored/runs.sh
source "$checkout/tests/stored/runs.sh"
cp -R "$checkout/tests/stored/." .

# matches FILE: standard input has its words. Numbers may differ by another processor's rounding.
matches() {
    output=$(paste <(tr -s ' \t' '\n') <(tr -s ' \t' '\n' <"$1"))
    awk -F '\t' '$1 != $2 && !($2 ~ /[0-9]/ && ($1 - $2) ^ 2 < 4e-6) { bad = 1 } END { exit bad }' <<<"$output" ||
        failed "the results should be those of $1"
}

resumed() { { use "$1" && losses "$1"; } | matches "$1.finished"; }

use half.safetensors | matches half.paused
for run in "${runs[@]}"; do
    use "$run" | matches "$run.paused"
    succeeds train "$run" --resume
    resumed "$run"
    [[ -f $run/settings.toml ]] || continue

    # Again from the run's own settings, and with a pause, after which the checkpoint is today's.
    rm -r "$run" && cp -R "$checkout/tests/stored/$run" .
    succeeds "$programs/heed" train --out "$run" --resume --stop-after 2 --threads 1
    succeeds "$programs/heed" train --out "$run" --resume --threads 1
    use "$run" | matches <(head -n 8 "$run.finished")
done
