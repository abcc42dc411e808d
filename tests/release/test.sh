#!/usr/bin/env bash
# Opens and resumes the runs in files/, and the files of format 1. $1 is `heed`, and $2 is built from main.cpp.
# shellcheck source=tests/scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../scripts/common.sh"
cp -R "$checkout/tests/release/files/." "$checkout/tests/models/format-1" .
pairs=(format-1/pairs.en format-1/pairs.fr)

# scores FILE MARGIN MODEL...: the margin is for another processor's rounding. Another batch changes far more.
scores() {
    output=$(paste <("$program" score "${@:3}" "${pairs[@]}") "$1")
    awk -v most="$2" 'NF != 2 || ($1 - $2) ^ 2 > most ^ 2 { bad = 1 } END { exit bad }' <<<"$output" ||
        failed "$3 should give the scores in $1"
}

program=$1
for name in model bpe; do
    scores format-1/$name.scores 1e-3 format-1/$name.safetensors
    scores format-1/$name.scores 1e-3 --reference format-1/$name.safetensors
done
succeeds "$program" train --train "${pairs[@]}" --valid "${pairs[@]}" --max-steps 40 --batch-size 8 --rate 0.03 \
    --min-count 1 --dropout 0 --threads 1 --reference --embedding 6 --hidden 8 --maxout 5 --alignment 7 --average 0.3 \
    --out format-1 --resume
scores format-1/resumed.scores 1e-2 format-1

for run in rnnsearch lstm transformer; do
    [[ $run == rnnsearch ]] || program=$2
    scores $run.paused 1e-3 $run
    succeeds "$program" train --config $run/settings.toml --out again-$run
    scores $run.finished 1e-2 again-$run
    succeeds "$program" train --resume --out $run
    scores $run.finished 1e-2 $run
    grep -q '"step": 4,.*"perplexity"' $run/log.jsonl || failed "$run should keep its earlier log"
done
