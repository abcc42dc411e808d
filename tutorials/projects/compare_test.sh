#!/usr/bin/env bash
# tutorials/projects/compare.py and `projects sample`, on a few pairs. The argument is the program `projects`.
# shellcheck source=tests/scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../tests/scripts/common.sh"
program=$1
compare() {
    python3 "$checkout/tutorials/projects/compare.py" --program "$program" --corpus . --out runs --threads 1 "$@"
}

refuses compare
says "./run fetch multi30k"
for part in train val; do
    printf 'the %s sleeps all day .\n' cat dog cat dog cat dog >$part.lc.norm.tok.en
    printf 'le %s dort tout le jour .\n' chat chien chat chien chat chien >$part.lc.norm.tok.fr
done
refuses compare lsmt
says "there is no lsmt"

# A second sitting keeps the first one's work.
first=$(compare lstm 2>/dev/null | grep lstm)
touch between
succeeds compare
says "$first"
says "| \`transformer\` |"
says "| temperature 0.5 |"
[[ ! runs/lstm/valid.json -nt between ]] || failed "a finished run should not be evaluated again"
refuses compare lstm --epochs 2

# Sampling is line for line, and the seed decides it.
sample() { printf 'the cat\n\nthe dog\n' | "$program" sample runs/transformer --temperature 5 "$@"; }
output=$(sample)
[[ $(sample | wc -l) -eq 3 && -z $(sample | sed -n 2p) ]] || failed "an empty line should stay empty"
[[ $(sample) == "$output" && $(sample --seed 2) != "$output" ]] || failed "the seed should decide the draws"
refuses "$program" sample runs/baseline --temperature 0
says "--temperature"
succeeds "$program" --help
says "drawing each word at random"
